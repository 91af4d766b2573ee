"""A list of cases with its search, sorting, pages and download."""

from collections.abc import Callable, Hashable

import streamlit as st

from evaluator import formats
from evaluator.inputs.examples import demo
from evaluator.report.tables import safe_csv
from evaluator.ui.session import links
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import listing
from evaluator.ui.widgets.download import download_button
from evaluator.ui.widgets.fields import of_view
from evaluator.views.diagnose.cases import PAGE, Cases, cases_html, demo_case_html


def show(
    visitor: Visitor,
    key: Hashable,
    build: Callable[[], Cases],
    title: str,
    note: str,
    order: str = "Surest first",
) -> None:
    """`key` stands for all that the list depends on, and `order` names its own order."""
    everything, view = visitor.remember(("cases", key), build), visitor.view
    sort_by = view.sort_by if view.sort_by in everything.names else None
    key = (key, view.search, sort_by, view.descending)
    cases = visitor.remember(
        ("found", key), lambda: everything.matching(view.search).sorted_by(sort_by, view.descending)
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        listing.search(visitor, "Search the cases", "search")
        orders: dict[str | None, str] = {
            None: order,
            **{name: f"Sort by {name}" for name in everything.names},
        }
        listing.order(visitor, "Sort by", "sort_by", sort_by, orders)
        st.toggle("Reverse", **of_view(visitor, "descending"))
        download_button("Download", "cases.csv", lambda: safe_csv(cases.table()), icon=":material/download:")
    size = formats.plural(len(everything), "row")
    title = f"{title}: {size}" if len(cases) == len(everything) else f"{title}: {len(cases):,} of {size}"
    table = st.container()
    number = listing.page_number(visitor, len(cases), PAGE, key)
    table.html(cases_html(cases, number, title, note))
    if cases and (link := visitor.loaded.link) and link["data"] == "demo":
        rows = cases.page(number).iloc[:, 0].tolist()
        row = st.selectbox(
            "Case", rows, format_func="Explain row {}".format, label_visibility="collapsed", width=200
        )
        settings = links.demo_settings(link)
        st.html(demo_case_html(demo.train(settings), row, settings.standardise))
