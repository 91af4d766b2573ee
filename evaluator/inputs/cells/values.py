"""What a column of text stands for, once it is sorted, split or priced: numbers, amounts or dates."""

import warnings
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from evaluator.inputs.cells.numbers import MISSING_WORDS, Numbers, parse_numbers, plain_numbers
from evaluator.inputs.cells.text import as_arrow, is_text
from evaluator.stats.arrays import Floats

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₩₹₽₺￦￥원円元]|USD|EUR|GBP|JPY|KRW|CNY|CHF|CAD|AUD|INR)"
#: What would lose something as a number: 007, a 16-digit id, a telephone number, and 50E5.
_CODE = r"0\d+|\d{16,}|\+\d{7,}|\d+[eE]\d+"
#: Among numbers, cells such as "unknown" may be this share, and still the column is one of numbers.
_MOST_WORDS = 0.25
_ROWS_JUDGED = 1_000
_PADDING = " \t\r\n\xa0\0"


def parse_amounts(cells: pd.Series, decimal: str | None = None, likely: str | None = None) -> Numbers:
    """As `parse_numbers`, but also $1,008.41 and (12.50). A few words among them count as blank."""
    if is_text(cells) and _judged(cells).str.contains(rf"{_CURRENCY}|^\(.*\d\)$").any():
        likely = likely or ("point" if _judged(cells).str.contains("[$£¥₩₹원円]").any() else None)
        cells = cells.str.replace(rf"[\s\xa0]*{_CURRENCY}[\s\xa0]*", "", regex=True)
        cells = cells.str.replace(r"^\s*\((.*)\)\s*$", r"-\1", regex=True)
    numbers = parse_numbers(cells, decimal, likely)
    if numbers.unreadable is None or not is_text(cells) or numbers.unreadable.mean() > _MOST_WORDS:
        return numbers
    unreadable = numbers.unreadable & cells.str.contains(r"\d").to_numpy(bool, na_value=False)
    return replace(numbers, unreadable=unreadable if unreadable.any() else None)


def values_of(cells: pd.Series, decimal: str | None = None, likely: str | None = None) -> pd.Series:
    """Numbers or times where the text is such, and otherwise the text without padding."""
    if not is_text(cells):
        return cells
    if (judged := _judged(cells)).empty or judged.str.fullmatch(_CODE).any():
        return cells.str.strip(_PADDING)
    if (values := _as_numbers(cells, judged, decimal, likely)) is None:
        return _times(cells.str.strip(_PADDING), judged)
    is_whole = bool((np.abs(values) < 2**53).all() and (values % 1 == 0).all())
    return pd.Series(values.astype(np.int64) if is_whole else values, cells.index, name=cells.name)


def _as_numbers(
    cells: pd.Series, judged: pd.Series, decimal: str | None, likely: str | None
) -> Floats | None:
    if (decimal or likely) != "comma" and (plain := plain_numbers(cells)) is not None:
        return plain
    for part in (judged, cells):
        numbers = parse_amounts(part, decimal, likely)
        if numbers.unreadable is not None or numbers.doubtful or numbers.values.ndim > 1:
            return None
    return None if np.isnan(numbers.values).all() else numbers.values


def exact_numbers(cells: pd.Series) -> pd.Series:
    """As numbers where those print as the very same text, and otherwise as they are."""
    for kind in (pa.int64(), pa.float64()) if is_text(cells) else ():
        with suppress(pa.ArrowInvalid):
            text = as_arrow(cells)
            text[:20].cast(kind)  # a cast that fails is slow, so try a few first
            numbers = text.cast(kind)
            bare = as_arrow(cells.str.removesuffix(".0")) if kind == pa.float64() else text
            if numbers.cast(text.type).equals(bare):
                is_gapped = kind == pa.int64() and numbers.null_count
                values = numbers.to_pandas(types_mapper={kind: pd.Int64Dtype()}.get if is_gapped else None)
                return values.set_axis(cells.index).rename(cells.name)
    return cells


def _judged(cells: pd.Series) -> pd.Series:
    text = as_arrow(cells)
    head = text[:_ROWS_JUDGED].drop_null()
    head = pc.utf8_trim_whitespace(head if len(head) else text.drop_null()[:_ROWS_JUDGED])
    is_missing = pc.is_in(pc.ascii_lower(head), pa.array(MISSING_WORDS, head.type))
    return pd.Series(cells.dtype.__from_arrow__(head.filter(pc.invert(is_missing))))


def _times(cells: pd.Series, judged: pd.Series) -> pd.Series:
    """Where both day first and month first fit every cell, only dots tell which is meant."""
    dated = judged[judged.str.contains(r"\d")]
    if len(dated) < (1 - _MOST_WORDS) * len(judged) or len(first := dated.iloc[0]) > 40:
        return cells
    with warnings.catch_warnings(action="ignore"):  # that a guess has the day first, or has not
        guesses = [guess_datetime_format(first, dayfirst=dayfirst) for dayfirst in (True, False)]
    forms = [form for form in dict.fromkeys(guesses) if form and "%Y" in form]
    if forms and forms[0].startswith("%Y"):  # the day never follows the year
        forms = ["ISO8601" if first[4] == "-" else forms[-1]]
    if not forms:
        return cells
    codes, distinct = pd.factorize(cells)
    has_digits, found = distinct.str.contains(r"\d"), []
    for form in forms:
        times = pd.to_datetime(distinct.str.strip(), format=form, utc=True, errors="coerce")
        if not (times.isna() & has_digits).any():
            found.append(times if "%z" in str(guesses[0]) else times.tz_localize(None))
    if not found or (len(found) > 1 and "." not in first[:3] and not found[0].equals(found[1])):
        return cells
    return pd.Series(found[0].take(codes, fill_value=pd.NaT), cells.index, name=cells.name)
