"""Buttons that save the result, each file made only when it is asked for."""

from functools import partial
from typing import Any

import streamlit as st

from evaluator.notices import InputError
from evaluator.report.boards import sections_on_offer
from evaluator.report.exports import EXPORTS, RULE_EXPORTS
from evaluator.report.rule_code import has_code
from evaluator.tasks.result import Result
from evaluator.tasks.settings import LONGEST_TITLE, SECTIONS
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import settings_file
from evaluator.ui.widgets.download import download_button
from evaluator.ui.widgets.fields import live_text
from evaluator.ui.widgets.text import explain, say

_REFUSAL = "settings-refusal"
_MOST_WANTED = ("predictions", "metrics", "settings")
_FOR_A_PAPER = ("figures", "methods", "table")
_TABLE_BUTTONS = {".html": "For Word", ".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}
_APART = ("report", *RULE_EXPORTS)
_WIDTH = 520


def buttons(visitor: Visitor) -> None:
    shown = visitor.result
    with st.popover("Export", icon=":material/ios_share:", key="export"), st.container(width=_WIDTH):
        _exports(visitor, shown)
    with st.popover("Load settings", icon=":material/upload:", key="load"):
        settings_file.loader(partial(_load, visitor))
        if refusal := st.session_state.pop(_REFUSAL, None):
            explain(InputError(*refusal, " Nothing was changed."), "error")
        say(
            "They apply to the data in view. To read a new file with their columns, use the Data page.",
            "quiet",
        )
    _download("report", "Download report", shown, type="primary", icon=":material/download:")


def _exports(visitor: Visitor, shown: Result) -> None:
    names = [name for name, export in EXPORTS.items() if name not in _APART and export.applies(shown)]
    data, report, paper, *code = st.tabs(["Data", "Report", "For a paper", *["Code"] * has_code(shown)])
    with data:
        _rows([name for name in _MOST_WANTED if name in names], shown)
        with st.expander("More exports"):
            _rows([name for name in names if name not in (*_MOST_WANTED, *_FOR_A_PAPER)], shown)
            say("To save a chart as PNG or SVG, point at it on any page.", "quiet")
    with report:
        _report_choices(visitor, shown)
    with paper:
        _rows([name for name in _FOR_A_PAPER if name in names and name != "table"], shown)
        if "table" in names:
            _table_formats(shown)
    for tab in code:
        with tab:
            _rule_tabs(shown)


def _report_choices(visitor: Visitor, shown: Result) -> None:
    settings, offered = visitor.settings, sections_on_offer(shown)
    key = f"sections-{visitor.edition}-{offered}"

    def pick() -> None:
        picked = st.session_state[key]
        visitor.change(sections=None if len(picked) == len(offered) else tuple(picked))

    live_text(
        visitor,
        "Title of the report",
        settings.title,
        lambda title: visitor.change(title=title),
        LONGEST_TITLE,
        "Such as: Fraud reviews from March",
    )
    st.pills(
        "After its first page",
        offered,
        selection_mode="multi",
        default=[name for name in offered if settings.sections is None or name in settings.sections],
        format_func=SECTIONS.__getitem__,
        key=key,
        on_change=pick,
    )


def _rule_tabs(shown: Result) -> None:
    tabs = st.tabs([export.title.removesuffix(" code") for export in RULE_EXPORTS.values()])
    for tab, (name, export) in zip(tabs, RULE_EXPORTS.items(), strict=True):
        with tab:
            _download(name, f"Save {export.file_name}", shown)
            st.code(export.make(shown).decode(), "sql" if name == "sql" else "python", wrap_lines=True)


def _rows(names: list[str], shown: Result) -> None:
    for name in names:
        button, text = st.columns([3, 7], vertical_alignment="center")
        with button:
            _download(name, EXPORTS[name].title, shown, width="stretch")
        with text:
            say(EXPORTS[name].description, "quiet")


def _table_formats(shown: Result) -> None:
    say("A table of sensitivity, specificity, predictive values, likelihood ratios and AUC:", "quiet")
    with st.container(horizontal=True):
        for suffix, make in EXPORTS["table"].formats.items():
            download_button(_TABLE_BUTTONS[suffix], f"table{suffix}", partial(make, shown))


def _download(name: str, label: str, shown: Result, **look: Any) -> None:
    export = EXPORTS[name]
    download_button(label, export.file_name, partial(export.make, shown), **look)


def _load(visitor: Visitor) -> None:
    try:
        if saved := settings_file.pending():
            visitor.apply(saved)
    except InputError as error:
        st.session_state[_REFUSAL] = error.parts
