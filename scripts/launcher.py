"""Starts the app from the checkout's own files, so that no installed copy can go stale."""

import os
import signal
import subprocess
import sys

import environment


def main() -> None:
    environment.require()
    # The current folder stays the caller's, for relative paths; -P keeps any `app` in it out.
    command = [str(environment.PYTHON), "-P", "-m", "app", *sys.argv[1:]]
    os.environ["PYTHONPATH"] = str(environment.ROOT)
    if os.name == "posix":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl+C reaches the app too, so just wait for it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(subprocess.call(command))
