"""The controls over a long list: its search, its order and its pages."""

import math
from collections.abc import Hashable, Mapping

import streamlit as st

from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets.fields import Fields, of_view


def search(visitor: Visitor, label: str, field: str) -> None:
    """`field` is the one of the visitor's view that keeps it."""
    st.text_input(
        label,
        placeholder="Search",
        icon=":material/search:",
        label_visibility="collapsed",
        **of_view(visitor, field),
    )


def order(
    visitor: Visitor, label: str, field: str, in_force: str | None, orders: Mapping[str | None, str]
) -> None:
    Fields(f"{field}-{hash(tuple(orders.values()))}").pick(
        label,
        in_force,
        orders,
        lambda to: visitor.look(**{field: to}),
        label_visibility="collapsed",
        width=200,
    )


def page_number(visitor: Visitor, length: int, page: int, key: Hashable) -> int:
    """From 1. It goes back there when `key` changes."""
    pages = math.ceil(length / page)
    return st.pagination(pages, key=f"page-{visitor.edition}-{hash(key)}") if pages > 1 else 1
