"""Keeps one process quick and small while many visitors share it."""

import asyncio
import ctypes
import gc
import platform
import sys
import threading
from contextlib import nullcontext
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import pyarrow as pa
from streamlit import runtime

from evaluator.inputs import demo

_SWEEP_SECONDS = 5
_warming = threading.Lock()


def prepare() -> None:
    """Call before the first visitor arrives."""
    if sys.version_info < (3, 12):
        # Until 3.12 all instances share a property's lock, so one visitor's huge file would stall the rest.
        cached_property.lock = property(lambda _: nullcontext(), lambda *_: None)  # type: ignore[attr-defined]
    gc.freeze()  # what is loaded by now stays for good, so sweeps need not look through it
    threading.Thread(target=warm_up, daemon=True).start()


def warm_up() -> None:
    """Load the slow libraries and train the demo, while the browser is still opening.

    Pages wait for this, because threads that import one package at the same time can get half of it.
    """
    with _warming:
        _load_once()


@cache
def _load_once() -> None:
    demo.train(demo.DemoSettings())
    for module in iter_modules([str(Path(__file__).parent)], f"{__package__}."):
        import_module(module.name)


async def keep_sweeping() -> None:
    """Hand back the memory of replaced data, and of visitors who have been gone too long to reconnect."""
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        # Streamlit drops expired sessions only when another visitor leaves, and has no public call for it.
        sessions: Any = runtime.get_instance()._session_mgr
        with sessions._storage_lock:
            sessions._session_storage._cache.expire()
        gc.collect()
        await asyncio.to_thread(_return_free_memory)


def _return_free_memory() -> None:
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
