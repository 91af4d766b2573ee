"""Leaves out what is no case: blank rows, repeated headers, totals and footnotes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evaluator.inputs.cells.columns import single_letters
from evaluator.inputs.cells.labels import label_key
from evaluator.inputs.cells.text import TEXT, is_text, with_text
from evaluator.inputs.limits import check_width
from evaluator.inputs.table import Table, distinct_names, numbered
from evaluator.notices import InputError, Notice, Private, quoted
from evaluator.stats.arrays import Bools

_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg|overall|totale|합계|총계|평균|合計|合计"
    r"|summe|gesamt|insgesamt|(gesamt)?ergebnis|mittelwert|durchschnitt)( ?[:(].*)?"
)
_MOST_CLOSING_ROWS = 5


def tidied(table: Table) -> Table:
    """With distinct names, and only the rows that are cases."""
    frame, notices = table.frame, list(table.notices)
    check_width(frame.shape[1])
    names = [str(name).strip() for name in frame.columns]
    filled = [place for place, name in enumerate(names) if name or not _blank(frame.iloc[:, place]).all()]
    frame = frame.iloc[:, filled].set_axis(distinct_names((names[n] for n in filled), notices), axis=1)
    frame = without_blank_rows(with_text(frame))
    frame = _without_closing_rows(_without_repeated_header(frame, notices), notices)
    if frame.empty:
        raise InputError("There are no rows of data.")
    return replace(table, frame=frame, notices=tuple(notices))


def without_blank_rows(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty or any(dtype == np.int64 for dtype in frame.dtypes):  # which has no empty cell
        return frame
    numbers_first = np.argsort([dtype.kind == "O" for dtype in frame.dtypes], kind="stable")  # the quickest
    blank = _in_every(_blank(frame[name]) for name in frame.columns[numbers_first])
    return frame if blank is None else frame[~blank]


def _blank(cells: pd.Series) -> Bools:
    if not is_text(cells):
        return np.asarray(cells.isna())
    if (letters := single_letters(cells)) is not None:
        return letters <= ord(" ")
    blank = np.array(pc.less(pa.array(cells), "!").fill_null(True))  # quick, and few start with a space
    if blank.any():
        blank[blank] = cells[blank].fillna("").str.strip() == ""
    return blank


def _without_repeated_header(frame: pd.DataFrame, notices: list[Notice]) -> pd.DataFrame:
    """Files that were strung together keep their headers."""
    names = [name for name in frame.columns if not name.startswith("Unnamed")]
    if len(names) < 2 or not all(isinstance(dtype, pd.StringDtype) for dtype in frame.dtypes[names]):
        return frame
    if (repeats := _in_every(frame[name].eq(name).to_numpy(bool, na_value=False) for name in names)) is None:
        return frame
    text = f"Left out {numbered(frame.index[repeats])}, where the header is repeated."
    notices.append(Notice("not_cases", text))
    return frame[~repeats]


def _in_every(columns: Iterable[Bools]) -> Bools | None:
    """The rows that every column marks, or None as soon as there can be none."""
    marked: Bools
    for marked in accumulate(columns, np.logical_and):
        if not marked.any():
            return None
    return marked


def _without_closing_rows(frame: pd.DataFrame, notices: list[Notice]) -> pd.DataFrame:
    """Totals and footnotes under the data."""
    text = [name for name, dtype in frame.dtypes.items() if dtype.kind == "O"]
    for _ in range(_MOST_CLOSING_ROWS if text else 0):
        if len(frame) < 2:
            break
        row = {name: cells.array[-1] for name, cells in frame.items()}
        filled = [name for name, cell in row.items() if pd.isna(cell) is not True and str(cell).strip()]
        first = row[filled[0]] if filled and filled[0] in text else None
        totals = [
            name for name in text if isinstance(row[name], str) and _TOTAL.fullmatch(label_key(row[name]))
        ]
        is_note = (
            len(filled) == 1 and isinstance(first, str) and (" " in first or not re.search(r"\w", first))
        )
        # A class may be called "average" too, but then other rows have it.
        marks = [row[name] for name in (filled if is_note else totals)]
        if not marks or any(frame[name].iloc[:-1].astype(TEXT).isin(marks).any() for name in text):
            break
        mark = Private(f" ({quoted(marks[0])})")
        notices.append(Notice("not_cases", f"Row {frame.index[-1]}", mark, " is not a case."))
        frame = frame.iloc[:-1]
    return frame
