"""The server listens first, and loads the libraries while the browser is opening. So this imports none."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from pkgutil import walk_packages

import streamlit as st

from evaluator import ui

PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"
#: Defines `loadPlotly`.
PLOTLY_LOADER = Path(__file__).with_name("plotly.js").read_text("utf-8")


@cache
def warm_up() -> Future[None]:
    """Whatever imports more waits for this: threads that import one package at once can get half of it."""
    return ThreadPoolExecutor(1).submit(_load)


def _load() -> None:
    from evaluator.inputs.examples import demo
    from evaluator.ui.session import ahead, links

    if links.opening:  # its sorting needs only the other core
        ahead.prepare(links.opening[0])
    for module in walk_packages(ui.__path__, f"{ui.__name__}."):
        import_module(module.name)
    demo.train(demo.DemoSettings())


def wait_for_libraries() -> None:
    """Meanwhile the browser loads plotly.js, which takes it about as long."""
    place = st.empty()  # on every run, so that what follows keeps its position
    if not warm_up().done():
        with place:
            script = f"{PLOTLY_LOADER}export default () => void loadPlotly({PLOTLY_FILE!r});"
            st.components.v2.component("plotly", js=script)()
    warm_up().result()
    place.empty()
