"""A column as calendar days. The time of day and any time zone are dropped, so each date is as written."""

import time

import numpy as np
import pandas as pd

from evaluator.inputs.cells.text import TEXT
from evaluator.inputs.structure.rows import coded
from evaluator.notices import InputError, quoted
from evaluator.stats.periods.calendar import Days

_DAY_AND_MONTH = [f"{a}{mark}{b}{mark}{year}" for year in ("%Y", "%y") for mark in "/-"
                  for a, b in (("%d", "%m"), ("%m", "%d"))]  # fmt: skip
_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y. %m. %d.", "%Y-%m", "%Y/%m", "%m/%Y", "%d.%m.%Y", "%d.%m.%y"),
    *("%d-%b-%Y", "%d-%b-%y", "%d%b%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %Y", "%B %Y"),
    *_DAY_AND_MONTH,
)
#: Dates of digits alone, by their length.
_DIGIT_FORMATS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d"}
#: Seconds since 1970 that fall from 1989 to 2096.
_EPOCH = 6e8, 4e9
_MOSTLY = 0.95


def as_days(cells: pd.Series) -> Days | None:
    """NaT where a row has no date, and None if the column is not one of dates."""
    if cells.dtype.kind == "M" and hasattr(cells.dt, "tz") and not isinstance(cells.dtype, pd.ArrowDtype):
        return np.asarray(cells.dt.tz_localize(None).to_numpy().astype("datetime64[D]"))
    if cells.dtype.kind in "iuf":
        return _from_numbers(cells)
    text = cells.astype(TEXT)
    first = text.iloc[:1000].dropna()
    if len(first) and first.str.match(r"\d{4}-\d\d-\d\d").all():  # usual, and far quicker than a search
        text = text.str.slice(0, 10)
    elif len(first) and first.str.fullmatch(r"\d+(\.\d+)?|").all():
        return _from_numbers(pd.to_numeric(text, errors="coerce"))
    else:
        text = text.str.replace(r"[T, ]+\d\d?:\d\d.*", "", regex=True)
    codes, values = coded(text)
    return _spread(_parsed(values, _FORMATS, str(cells.name)), codes)


def _from_numbers(cells: pd.Series) -> Days | None:
    numbers = cells.to_numpy(np.float64, na_value=np.nan)
    if not (known := numbers[np.isfinite(numbers)]).size:
        return None
    for a_second in (1, 1e3, 1e6, 1e9):
        if _EPOCH[0] <= known.min() / a_second and known.max() / a_second <= _EPOCH[1]:
            return np.asarray(np.floor(numbers / a_second / 86_400).astype("datetime64[D]"))
    if (known % 1).any() or not (pattern := _DIGIT_FORMATS.get(len(f"{known.max():.0f}"))):
        return None
    codes, values = coded(cells)
    return _spread(_parsed(values.astype("int64").astype(TEXT), (pattern,), str(cells.name)), codes)


def _parsed(values: pd.Index, formats: tuple[str, ...], column: str) -> Days | None:
    if not len(values):
        return None
    if values.str.fullmatch(r"\d{4}[- ]?Q[1-4]").all():
        values = values.str[:4] + "-" + (values.str[-1].astype(int) * 3 - 2).astype(TEXT)
    few = values[:: max(len(values) // 5, 1)].tolist()
    readings = [
        pd.to_datetime(values, format=pattern, errors="coerce").to_numpy().astype("datetime64[D]")
        for pattern in formats
        if any(_fits(value, pattern) for value in few)
    ]
    read = [np.count_nonzero(days > np.datetime64("1800")) for days in readings]
    if max(read, default=0) <= 0 or max(read) < min(_MOSTLY * len(values), max(len(values) - 1, 2)):
        return None
    best, *rivals = (days for days, count in zip(readings, read, strict=True) if count == max(read))
    for rival in rivals:
        if (differs := (rival != best) & ~np.isnat(best)).any():
            raise InputError(
                f"In {quoted(column)}, {quoted(values[differs][0])} could have its day or its month first. "
                "Write the dates as 2026-03-15."
            )
    return np.asarray(best)


def _fits(text: str, pattern: str) -> bool:
    try:
        time.strptime(text, pattern)
    except ValueError:
        return False
    return True


def _spread(distinct: Days | None, codes: np.ndarray) -> Days | None:
    return None if distinct is None else np.append(distinct, np.datetime64("NaT", "D"))[codes]
