"""Importing this turns away a Python that is too old, in syntax that every Python can read."""

import platform
import sys

OLDEST = (3, 11)

if sys.version_info < OLDEST:
    sys.exit(
        "Boundary Lab needs Python 3.11 or newer, and this is " + platform.python_version() + ".\n"
        "Install a newer one and start the script with it, as in: python3.13 " + sys.argv[0]
    )
