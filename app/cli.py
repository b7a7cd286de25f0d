"""The `boundary-lab` command."""

import argparse
import gc
import logging
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

YES, NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port; give a number from 0 to 65535")
    return int(text)


def host_name(text: str) -> str:
    if not text or not text.isascii():  # To a socket, an empty host means every address.
        raise argparse.ArgumentTypeError(f"{text!r} is not a host; give one such as 127.0.0.1")
    return text


def parse(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="boundary-lab",
        description="See how classifiers decide.",
        epilog="Each option can also be set by a variable, such as BOUNDARY_LAB_PORT=9000 or "
        "BOUNDARY_LAB_NO_BROWSER=1.",
    )

    def setting(name: str, default: str) -> str:
        return os.environ.get(f"BOUNDARY_LAB_{name}") or default

    no_browser = setting("NO_BROWSER", "0")
    if no_browser.lower() not in YES + NO:
        parser.error(f"BOUNDARY_LAB_NO_BROWSER is {no_browser!r}; set it to 1 or 0")

    parser.add_argument(
        "--host",
        type=host_name,
        default=setting("HOST", "127.0.0.1"),
        help="the address to listen on; 0.0.0.0 lets other devices in (default: %(default)s)",
    )
    parser.add_argument(
        "--port",
        type=port_number,
        default=setting("PORT", "8000"),
        help="0 takes any free port (default: %(default)s)",
    )
    parser.add_argument(
        "--no-browser",
        action="store_true",
        default=no_browser.lower() in YES,
        help="do not open the page",
    )
    parser.add_argument(
        "--data-dir",
        type=Path,
        default=setting("DATA_DIR", platformdirs.user_data_dir("boundary-lab", appauthor=False)),
        help="the server's own folder; it holds the compiled code when the install is read-only "
        "(default: %(default)s)",
    )
    return parser.parse_args(arguments)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        sys.exit(f"Cannot listen on {host} port {port}: {error}. Try another --port or --host.")


def choose_cache(data_dir: Path) -> None:
    """Numba keeps compiled code beside the source, and needs another folder if that is read-only."""
    if "NUMBA_CACHE_DIR" in os.environ or os.access(Path(__file__).parent, os.W_OK):
        return
    cache = data_dir.absolute() / "compiled"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except OSError as error:
        sys.exit(f"Cannot write to {data_dir}: {error.strerror}. Give another --data-dir.")
    os.environ["NUMBA_CACHE_DIR"] = str(cache)


def prepare() -> None:
    """Load the compiled kernels, and say so if they have to be compiled first."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, _: Any) -> None:
            if not self.said:
                print("Compiling for this machine. Only the first start does this.", flush=True)
            self.said = True

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        from .warm import warm_up

        warm_up()


def on_stop(handler: Callable[[int, Any], None]) -> None:
    """Handle Ctrl+C and SIGTERM alike. Process 1 of a container ignores what it does not handle."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def main() -> None:
    # Nothing needs tidying yet, and an exception raised in one of LLVM's callbacks would be lost.
    on_stop(lambda *_: os._exit(0))
    options = parse()
    listen(options.host, options.port).close()  # Fail now, not after compiling.
    choose_cache(options.data_dir)
    # Matrices here are tiny, and idle BLAS threads spin on cores that frames need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise the worker process would take a `random.py` in the current folder for Python's own.
    os.environ["PYTHONSAFEPATH"] = "1"
    prepare()
    serve(options)


def serve(options: argparse.Namespace) -> None:
    # Imported late: Numba reads its settings on import, and --help should be instant.
    import uvicorn

    from . import limits
    from .web.application import create_app

    config = uvicorn.Config(
        create_app(),
        log_level="warning",
        ws_max_size=limits.MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=3,
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again when it has finished. With Python's own handlers, that would
    # end this process before it had ended the worker.
    on_stop(server.handle_exit)
    # Requests that a stop cuts short are no fault, but Uvicorn logs each with a traceback.
    logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
    gc.freeze()  # Otherwise a full collection walks Numba's many objects in the middle of a drag.
    sys.setswitchinterval(0.001)  # The event loop waits this long for a thread to yield the GIL.

    listener = listen(options.host, options.port)
    # Accepted sockets inherit this. Without it, small replies wait up to 40 ms to be merged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    print(f"Boundary Lab is at {address} (Ctrl+C stops it)", flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run([listener])
