"""A real PostgreSQL and a real nginx on loopback, with two servers between them."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from .server import ROOT, Server

NAME = "lab.test"
# PostgreSQL refuses to run as root.
USER = {"user": 65534, "group": 65534} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}


def program(name):
    folders = [
        os.environ["PATH"],
        "/usr/sbin",
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
    ]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return found or pytest.skip("needs PostgreSQL and nginx; install them, with `initdb` on PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def patiently(attempt, errors):
    for _ in range(300):
        try:
            return attempt()
        except errors:
            time.sleep(0.1)
    return attempt()


class Postgres:
    def __init__(self):
        initdb, self.port = program("initdb"), free_port()
        self.folder = tempfile.mkdtemp()
        self.url = f"postgresql://lab@127.0.0.1:{self.port}/postgres"
        if USER:
            os.chown(self.folder, *USER.values())
        command = [
            initdb,
            "-D",
            self.folder,
            "-U",
            "lab",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C",
            "--no-sync",
        ]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, **USER)
        self.start()

    def start(self):
        command = [
            program("postgres"),
            "-D",
            self.folder,
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
        ]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=self.folder, **USER)
        patiently(lambda: psycopg.connect(self.url).close(), psycopg.OperationalError)

    def crash(self):
        """An immediate shutdown: the next start has to recover from the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)


class Campus(ExitStack):
    """The proxy's configuration is the one that is shipped."""

    def __init__(self):
        super().__init__()
        nginx, port = program("nginx"), free_port()
        with ExitStack() as parts:
            self.database = parts.enter_context(Postgres())
            env = {"BOUNDARY_LAB_DATABASE": self.database.url, "FORWARDED_ALLOW_IPS": "127.0.0.1"}
            self.servers = [parts.enter_context(Server(env=env)) for _ in range(2)]
            self.folder = Path(parts.enter_context(tempfile.TemporaryDirectory()))
            self.folder.chmod(0o755)
            site = (
                (ROOT / "deploy" / "nginx.conf")
                .read_text()
                .replace("listen 8080", f"listen 127.0.0.1:{port}")
            )
            site = site.replace(
                "server replica:8000;", "".join(f"server 127.0.0.1:{s.port};" for s in self.servers)
            )
            scratch = "".join(
                f"{kind}_temp_path {kind};"
                for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
            )
            (self.folder / "nginx.conf").write_text(
                "daemon off; pid pid; events {} http {"
                f"log_format which $upstream_addr; access_log served which; {scratch}\n{site}}}"
            )
            proxy = subprocess.Popen([nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "errors"])
            parts.callback(proxy.wait)
            parts.callback(proxy.terminate)
            patiently(lambda: socket.create_connection(("127.0.0.1", port)).close(), OSError)
            self.enter_context(parts.pop_all())
        self.url, self.loopback_url = (f"http://{host}:{port}/lab" for host in (NAME, "127.0.0.1"))

    def served_by_both(self):
        served = (self.folder / "served").read_text()
        return all(f":{server.port}" in served for server in self.servers)
