"""Starts the server."""

import asyncio
import errno
import os
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import net_util

from evaluator.folders import APP_FOLDER
from evaluator.notices import InputError
from evaluator.ui.session import startup

_THIS_COMPUTER = ("127.0.0.1", "localhost", "::1")
_opens_browser = False


def serve(host: str, port: int | None, open_browser: bool) -> None:
    """`streamlit run` in this process, which reads the configuration beside app.py from any folder."""
    from streamlit.web.cli import main

    global _opens_browser
    _opens_browser = open_browser
    _check_free(host, port or 0)
    if host in _THIS_COMPUTER:
        # Otherwise a web site could point its own name at this computer, and read the file being served.
        os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", " ".join(_THIS_COMPUTER))
    options = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    main(["run", str(APP_FOLDER / "app.py"), *options], prog_name="streamlit")


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Leave out --port to take a free one.") from error
        raise InputError(f"Cannot listen on {host}: {error.strerror}.") from error


def forbid_address_lookups() -> None:
    """Streamlit asks outside hosts for this computer's address when a page of another origin connects."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        assert hasattr(net_util, lookup), "Streamlit has moved its lookups"
        setattr(net_util, lookup, lambda: None)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Runs once the port is open."""
    forbid_address_lookups()
    _announce()
    startup.warm_up()
    sweeping = asyncio.create_task(_forget_idle_visitors())
    yield
    sweeping.cancel()


async def _forget_idle_visitors() -> None:
    await asyncio.wrap_future(startup.warm_up())
    from evaluator.ui.session.store import VISITS

    while True:
        await asyncio.sleep(60)
        with VISITS.lock:
            VISITS.expire()


def _announce() -> None:
    host, port, prefix = (st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath"))
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}/{prefix.strip('/')}"
    print(f"Threshold Lab is at {url}  (Ctrl+C stops it)", flush=True)
    if host not in _THIS_COMPUTER:
        print(f"Anyone who can reach port {port} of this computer can use it, with no password.", flush=True)
    if _opens_browser:  # Streamlit opens none for an `st.App`
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
