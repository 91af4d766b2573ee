"""Ties a browser tab to its visitor, across reloads, breaks in the connection and restarts of the server."""

import json
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from copy import copy, deepcopy
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from evaluator.notices import InputError
from evaluator.tasks.settings import Settings
from evaluator.ui.session import links
from evaluator.ui.session.data import Memo
from evaluator.ui.session.routes import COOKIE
from evaluator.ui.session.store import VISITS, Visit
from evaluator.ui.session.visitor import Visitor

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_KEY = "tab"
#: Each is shown the visitor whenever a page is complete.
watchers: list[Callable[[Visitor], None]] = []


def arrive() -> Visit:
    """The session's visit. A new session takes up the one that the address names, if it is this browser's."""
    context = get_script_run_ctx()
    assert context
    visit: Visit | None = st.session_state.get("visit")
    if visit is None or visit.session != context.session_id:
        st.session_state["visit"] = visit = _taken_up(st.query_params.to_dict(), context.session_id)
    if st.session_state.get("page") != context.page_script_hash:
        st.session_state["on-page"] = set()
    _note_page()
    if st.session_state.get("has-script") and "visit" not in st.query_params:
        # A change of page has cleared the address, and a reload must not have to wait for the page.
        visit.addresses.append(links.address_of(visit.visitor, visit.name))
        st.query_params.update(visit.addresses[-1])
    return visit


def _note_page() -> None:
    """A session's first run learns which it is only from the navigation."""
    context = get_script_run_ctx()
    assert context
    st.session_state["page"] = context.page_script_hash


def _taken_up(address: dict[str, str], session: str) -> Visit:
    browser = st.context.cookies.get(COOKIE, session)
    name = address.get("visit", "")
    with VISITS.lock:
        visit = VISITS.get((browser, name))
    if visit is None:
        was_visited = st.session_state["asks"] = bool(re.fullmatch("[0-9a-f]{8}", name))
        visit = Visit(browser, name if was_visited else secrets.token_hex(4), Visitor())
    elif runtime.get_instance().is_active_session(visit.session):  # a second tab goes its own way
        visit = Visit(browser, secrets.token_hex(4), copy(visit.visitor), addresses=copy(visit.addresses))
        visit.visitor.course, visit.visitor.example = deepcopy(visit.visitor.course), None
    visit.session = session
    if address not in visit.addresses:  # or else the visitor knows better than the address
        links.restore(visit.visitor, address)
    return visit


def leave(visit: Visit) -> None:
    """Call when the page is complete: it keeps the visitor, and tells the tab what it must know."""
    visitor, state = visit.visitor, st.session_state
    _note_page()
    VISITS.weigh(visit)
    for watcher in watchers:
        watcher(visitor)
    address = links.address_of(visitor, visit.name)
    if address not in visit.addresses:
        visit.addresses.append(address)
    # Until the script is there, Streamlit would make a history entry of this.
    is_first = not state.get("has-script")
    if not is_first and address != st.query_params.to_dict():
        st.query_params.from_dict(address)
    memo = visitor.memo
    data = {
        "visit": visit.name,
        "places": links.PLACES,
        "address": urlencode(address) if is_first else None,
        "watched": bool(visitor.data and visitor.data.is_work),
        "asks": bool(state.get("asks")) and memo is None,
        "memo": memo and json.dumps(vars(memo) | {"settings": memo.settings.to_dict()}),
        "download": state.get("download"),
    }
    component = st.components.v2.component(_KEY, js=_SCRIPT)
    told = component(key=_KEY, data=data, on_woke_change=lambda: None, on_memo_change=lambda: None).get(
        "memo"
    )
    state["has-script"] = True
    if memo or told:
        state["asks"] = False
    if told and data["asks"]:
        _remind(visitor, told)
        st.rerun()


def _remind(visitor: Visitor, told: str) -> None:
    """Of what the tab remembers and the server does not."""
    with suppress(InputError, ValueError, KeyError, TypeError):
        saved = json.loads(told)
        name, added = saved["name"] and str(saved["name"]), tuple(map(str, saved["added"]))
        visitor.lost = Memo(name, saved["digest"], added, Settings.from_dict(saved["settings"]))
