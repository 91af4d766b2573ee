"""Shows text that may hold a user's words. Streamlit's own elements would read them as Markdown."""

from html import escape
from typing import Literal

import streamlit as st


def say(message: str, kind: Literal["plain", "quiet", "info", "warning", "error"] = "plain") -> None:
    role = {"error": ' role="alert"', "warning": ' role="status"'}.get(kind, "")
    st.html(f'<p class="tl-say tl-say-{kind}"{role}>{escape(message)}</p>')
