"""The date of each row, and the rows that have no label yet."""

import re

import numpy as np
import pandas as pd

from evaluator.inputs.cells.names import says
from evaluator.inputs.cells.text import TEXT, first_filled, sample_of
from evaluator.inputs.dataset import Dataset, SameKind, noting
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.structure.dates import as_days
from evaluator.notices import InputError, Notice, Option, quoted
from evaluator.stats.periods.calendar import Days, Periods

_WHEN = (
    r"date|datetime|time|timestamp|ts|dt|ds|day|week|month|quarter|period|at|datum|\w*날짜|\w*일자|\w*일시"
)
_SCORED = r"^(date|datetime|time|timestamp)$|scor\w+|predict\w*|event|transaction|visit|exam|study"
#: Dates that describe a case, and do not say when it arose.
_OF_THE_CASE = (
    r"birth\w*|dob|born|death|dod|expir\w*|due|sign ?up|join\w*|regist\w*|hired?|since|opened|last|first"
    r"|founded|release\w*|end|churn\w*|cancel\w*|version|생년월일|geburt\w*"
)
#: Dates outside these, such as 9999-12-31, stand for none.
_STAND_INS = np.datetime64("1900-01-01"), np.datetime64("2200-01-01")
_DATE_OPENING = r"\s*(\d{1,4}[-/. A-Za-z]|[A-Za-z]{3,9} \d)"
_NUMBER = r"\s*[+-]?\d*[.,]?\d+([eE][+-]?\d+)?\s*"
_HAS_YEAR = r"\d{4}|\d/\d+/\d"
_ROWS_SAMPLED = 200


def time_rank(name: str) -> tuple[bool, bool]:
    """Of several columns of dates, the lowest is the likeliest to say when a case was scored."""
    return not says(name, _WHEN), not says(name, _SCORED)


def may_be_time(column: pd.Series) -> bool:
    """Numbers pass for dates only under a name that says so."""
    has_name, is_number = says(str(column.name), _WHEN), re.fullmatch(_NUMBER, str(first_filled(column)))
    if says(str(column.name), _OF_THE_CASE) or not (
        has_name or (column.dtype.kind in "MO" and not is_number)
    ):
        return False
    cells = sample_of(column, _ROWS_SAMPLED).dropna()
    text = cells.astype(TEXT)
    if text.str.fullmatch(r"[\d.]*").all() and not text.str.count(r"\.").eq(2).any():
        if not (has_name and text.str.match(r"(19|20)\d{4}|\d{9}").any()):
            return False
    elif not text.str.match(_DATE_OPENING).any() or not (has_name or text.str.contains(_HAS_YEAR).any()):
        return False
    try:
        return as_days(cells) is not None
    except InputError:  # the whole column may settle the order of day and month
        return True


def days_in(rows: pd.DataFrame, column: str) -> Days:
    if (days := as_days(rows[column])) is None:
        raise InputError(
            f"Column {quoted(column)} does not hold dates such as 2026-03-15 (", Option("time"), ")."
        )
    return np.where((days > _STAND_INS[0]) & (days < _STAND_INS[1]), days, np.datetime64("NaT", "D"))


def undated_notice(error: InputError, options: ReadOptions) -> Notice:
    """Dates that cannot be read stop the reading only where they were asked for."""
    if options.time or options.period:
        raise error
    return Notice("time_unused", "The rows are not followed over time. ", *error.parts)


def with_periods(dataset: SameKind, column: str, days: Days, unlabelled: SameKind | None) -> SameKind:
    """`days` are those of the dataset's rows, and then of the unlabelled ones."""
    size, options = len(dataset.predictions), dataset.source.options
    periods = Periods.of(days, options.period)
    if len(periods.labels) < (1 if options.time or options.period else 2):
        return dataset
    text = f"Column {quoted(column)} holds the dates, so results are also given by {periods.unit}"
    text += "." if isinstance(dataset, Dataset) else " once a class is set against the rest."
    if (is_undated := np.isnat(days[:size])).any():
        undated = dataset.predictions.take(is_undated).rows
        text += f" The {undated:,} without a date are in no {periods.unit}."
    if unlabelled:
        waiting = unlabelled.predictions.rows
        text += f" The {waiting:,} without a label count towards each {periods.unit}'s workload."
        unlabelled = noting(unlabelled, days=days[size:])
    notice = Notice("time", f"{text} See ", Option("period"), " and ", Option("no_time"), ".")
    return noting(
        dataset, notice, columns={"time": column}, days=days[:size], periods=periods, unlabelled=unlabelled
    )
