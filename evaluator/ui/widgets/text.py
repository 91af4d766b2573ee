"""Shows text that may hold a user's words. Streamlit's own elements would read them as Markdown."""

from html import escape
from typing import Literal

import streamlit as st

from evaluator.notices import InputError, Notice

Kind = Literal["plain", "title", "quiet", "info", "warning", "error"]

#: What the Data page calls each way of reading a file.
OPTION_LABELS = {
    "truth": "True labels",
    "scores": "Scores",
    "positive": "Positive class",
    "predicted": "Predicted labels",
    "weight": "Sampling weights",
    "count": "Cases in a row",
    "group": "Groups",
    "id": "Case id",
    "score_means": "A high score speaks for",
    "multilabel": "A case can have",
    "labels_in": "Label of each row",
    "stray_labels": "Stray labels",
    "decimal": "Decimal mark",
    "class_order": "Order of the classes",
    "header": "Column names",
    "footer": "Rows to skip at the end",
    "separator": "Separator",
    "encoding": "Text encoding",
    "sheet": "Sheet",
    "more_scores": "More score columns",
}
#: With those for a second file, and for choosing rows.
LABELS = OPTION_LABELS | {
    "truth_file": "True labels in another file",
    "negatives_file": "Negatives in another file",
    "pair_rows": "Pair the files by row",
    "truth_id": "Case id in the true labels",
    "truth_sheet": "Sheet of the true labels",
    "truth_encoding": "Encoding of the true labels",
    "where": "Only rows where",
    "subject": "Subject",
    "per_subject": "For each subject",
    "split": "Split",
    "fold": "Folds",
    "time": "Date",
    "period": "Period",
    "models_in": "Stacked models",
    # Those that turn a role off are worded as the choice that does so.
    "no_subject": "Subject: None",
    "no_split": "Split: None",
    "no_fold": "Folds: None",
    "no_time": "Date: None",
}


def say(message: str, kind: Kind = "plain") -> None:
    role = {"error": ' role="alert"', "warning": ' role="status"'}.get(kind, "")
    st.html(f'<p class="tl-say tl-say-{kind}"{role}>{escape(message)}</p>')


def explain(found: Notice | InputError, kind: Kind = "plain") -> None:
    """A notice or an error, with each option under the name of its control."""
    say(found.worded(labelled), kind)


def labelled(field: str) -> str:
    return f"“{LABELS.get(field, field)}”"
