"""Awkward data on the Diagnose and Compare pages, run without a browser."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from evaluator.inputs.dataset import Source
from evaluator.inputs.examples.samples import APP_FOLDER
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import from_frame

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame(
    {
        "label": np.arange(60) % 2,
        "a": RANDOM.random(60),
        "b": RANDOM.normal(500, 100, 60),
        "predicted": RANDOM.integers(2, size=60),
        "w": RANDOM.random(60),
        "site": ["north", "south", None] * 20,
    }
)
TWO = ReadOptions(scores=("a", "b"), positive="1")
CLASSES = from_frame(pd.DataFrame({"label": list("abc") * 9, "predicted": list("acc") * 9}), ReadOptions())
DATA = {
    "two scales": from_frame(ROWS, TWO),
    "weighted": from_frame(ROWS, replace(TWO, weight="w")),
    "one class": from_frame(ROWS.assign(label=1), TWO),
    "labels only": from_frame(ROWS[["label", "predicted", "site"]], ReadOptions()),
    "no columns": from_frame(ROWS[["label", "a"]], ReadOptions()),
    "no rows": replace(from_frame(ROWS, TWO), source=Source()),
    "classes": CLASSES,
    "classes, no rows": replace(CLASSES, source=Source()),
}


@pytest.fixture(autouse=True)
def no_page_links(monkeypatch):
    """They are relative to app.py, which AppTest does not run."""
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)


def script(path):
    import runpy

    import streamlit as st

    from evaluator.ui.session import store
    from evaluator.ui.widgets import frame

    with frame.around_page():
        if dataset := st.session_state.pop("data", None):
            store.visitor().load(dataset)
        runpy.run_path(path)


def visit(data, page, **address):
    app = AppTest.from_function(script, args=(str(APP_FOLDER / f"pages/{page}.py"),), default_timeout=60)
    app.session_state["data"] = DATA[data]
    app.query_params.update(address)
    return app.run()


def text(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize(
    ("data", "errors", "groups", "compare"),
    [
        ("two scales", "Every mistake: ", "Searched", "60 cases"),
        ("weighted", "Every mistake: ", "Searched", "60 rows, weighted to"),
        ("one class", "Missed", "Searched", "needs cases of both classes"),
        ("labels only", "Every mistake: ", "Searched", "Comparing needs scores"),
        ("no columns", "Every mistake: ", "no column to split by", "one model so far"),
        ("no rows", "needs the rows", "needs the rows", "60 cases"),
        ("classes", "Mistakes: 9 rows", "3 classes", "3 classes"),
        ("classes, no rows", "needs the rows", "3 classes", "3 classes"),
    ],
)
def test_each_view_works_or_says_why_not(data, errors, groups, compare):
    assert errors in text(visit(data, "diagnose", view="errors"))
    assert groups in text(visit(data, "diagnose", view="groups"))
    assert compare in text(visit(data, "compare"))


def test_a_model_on_another_scale_starts_by_flagging_as_many():
    app = visit("two scales", "diagnose")
    next(box for box in app.selectbox if "cases" in box.label).select("models").run()
    start = float(next(box for box in app.text_input if box.label == "At its threshold").value)
    assert (ROWS.b >= start).sum() == (ROWS.a >= 0.5).sum()
    assert f"Calls that flip: {((ROWS.b >= start) != (ROWS.a >= 0.5)).sum()} rows" in text(app)
