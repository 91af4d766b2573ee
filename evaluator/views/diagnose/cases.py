"""The rows behind a count, searched, sorted and shown a page at a time. They never go into a board."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from evaluator import formats
from evaluator.inputs.cells.numbers import parse_numbers
from evaluator.inputs.cells.text import TEXT, as_arrow, as_pandas, is_text
from evaluator.inputs.cells.values import values_of
from evaluator.inputs.examples.demo import Demo
from evaluator.inputs.table import distinct_names
from evaluator.stats.arrays import Bools, Floats, Ints
from evaluator.stats.effort import in_parallel
from evaluator.stats.predictions import ClassPredictions, Predictions
from evaluator.views.panels import OUTCOMES
from evaluator.views.render import render

PAGE = 15
_MOST_COLUMNS = 200
_LONGEST_TEXT = 300
_DIGITS = 6
_NUMBER = re.compile(r"-?(?:[0-9]{1,30}\.?|\.[0-9])[0-9]{0,30}")
_CELLS = {words: cell for cell, (words, _) in OUTCOMES.items()}


@dataclass(frozen=True, eq=False)
class Cases:
    #: Every row of the data: its number, then the model's calls, then the file's own columns.
    columns: Sequence[pd.Series]
    #: How many columns hold an outcome, straight after the row number.
    outcomes: int
    #: The rows in the list, in order.
    positions: Ints

    @classmethod
    def of(cls, rows: pd.DataFrame, calls: Mapping[str, Any], positions: Ints, outcomes: int = 0) -> Self:
        own = [column for _, column in rows.items()]

        def leading(name: str, values: Any) -> pd.Series:
            """A score that stands in the file as it is moves to the front, rather than showing twice."""
            for place, column in enumerate(own):
                if column.dtype.kind == "f" == values.dtype.kind and np.array_equal(column, values):
                    return own.pop(place)
            return pd.Series(values, rows.index, name=name)

        first = [leading(name, values) for name, values in {"Row": rows.index, **calls}.items()]
        names = distinct_names((str(column.name) for column in (*first, *own)), [])
        return cls(
            [c.rename(name) for c, name in zip((*first, *own), names, strict=True)], outcomes, positions
        )

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def names(self) -> list[str]:
        return [str(column.name) for column in self.columns]

    def matching(self, text: str) -> Self:
        """The rows with this text in any column, in any letter case."""
        if not (text := text.strip()):
            return self
        rows = _Rows(self.positions, len(self.columns[0]))

        def has_it(column: pd.Series) -> Ints:
            wanted = text.replace(",", ".") if column.dtype.kind == "f" else text  # as the file may have it
            can_have_it = column.dtype.kind not in "iuf" or _NUMBER.fullmatch(wanted)
            return rows.positions[_contains(rows.of(column), wanted) if can_have_it else np.s_[:0]]

        found = np.zeros(len(self.columns[0]), dtype=bool)
        for positions in in_parallel(has_it, self.columns, len(self) * len(self.columns)):
            found[positions] = True
        return replace(self, positions=self.positions[found[self.positions]])

    def sorted_by(self, column: str | None, descending: bool = False) -> Self:
        """With missing values last. None is the list's own order."""
        if column is None:
            return replace(self, positions=self.positions[::-1]) if descending else self
        values = (
            values_of(self.columns[self.names.index(column)]).take(self.positions).set_axis(self.positions)
        )
        if values.dtype == object:  # a mixture of numbers and text has no order of its own
            values = values.astype(TEXT)
        return replace(
            self, positions=values.sort_values(ascending=not descending, kind="stable").index.to_numpy()
        )

    def table(self, part: slice = slice(None)) -> pd.DataFrame:
        rows = _Rows(self.positions[part], len(self.columns[0]))
        order = np.searchsorted(rows.positions, self.positions[part])
        return pd.concat(
            [rows.of(column).take(order).reset_index(drop=True) for column in self.columns], axis=1
        )

    def page(self, number: int) -> pd.DataFrame:
        """Counted from 1."""
        return self.table(slice((number - 1) * PAGE, number * PAGE))


class _Rows:
    """Some rows, in the file's order. To take text by position, Arrow would first copy a whole column."""

    def __init__(self, positions: Ints, length: int) -> None:
        is_taken = np.zeros(length, dtype=bool)
        is_taken[positions] = True
        self.positions, self._mask = np.flatnonzero(is_taken), pa.array(is_taken)

    def of(self, column: pd.Series) -> pd.Series:
        if is_text(column):
            return as_pandas(as_arrow(column).filter(self._mask)).rename(column.name)
        return column.take(self.positions)


def _contains(column: pd.Series, text: str) -> Bools:
    if column.dtype.kind == "f":
        return _begins_with(parse_numbers(column).values, text)
    if column.dtype.kind in "iu":  # Arrow writes numbers many times faster than Python does
        column = as_pandas(pa.array(column).cast(pa.string()))
    has_no_case = text.lower() == text.upper()  # a plain search then does, and is quicker
    return np.asarray(column.astype(TEXT).str.contains(text, has_no_case, regex=False, na=False), dtype=bool)


def _begins_with(values: Floats, number: str) -> Bools:
    """49.9 finds 49.95, but not the 49.9 inside 149.9. It also finds what is shown rounded to it."""
    start = abs(Decimal(number))
    end = start + Decimal(1).scaleb(-len(number.partition(".")[2]))
    values = -values if number.startswith("-") else values
    rounding = Decimal(5).scaleb(start.adjusted() - _DIGITS) if 0 < start < 1e5 else 0
    is_within = (values >= float(start - rounding)) & (values < float(end))
    return np.asarray(is_within | (values == float(start)))


def outcome_column(predictions: Predictions, threshold: float) -> pd.Categorical:
    codes = 2 * (~predictions.is_positive).view(np.int8) + (predictions.score < threshold)
    return pd.Categorical.from_codes(codes, [OUTCOMES[cell][0] for cell in ("tp", "fn", "fp", "tn")])


def class_columns(predictions: ClassPredictions) -> dict[str, Any]:
    coded = {"Actual": predictions.truth, "Predicted": predictions.predicted}
    named = {name: pd.Categorical.from_codes(codes, predictions.classes) for name, codes in coded.items()}
    return named if predictions.confidence is None else {**named, "Confidence": predictions.confidence}


def cases_html(cases: Cases, number: int, title: str, note: str) -> str:
    page = cases.page(number)
    shown = page.iloc[:, :_MOST_COLUMNS]
    return render(
        "views/diagnose/cases.html",
        title=title,
        note=note,
        names=list(shown.columns),
        numeric=[values_of(cells).dtype.kind in "iuf" for _, cells in shown.items()],
        rows=[list(map(_written, row)) for row in shown.itertuples(index=False, name=None)],
        outcomes=cases.outcomes,
        cells=_CELLS,
        hidden=page.shape[1] - shown.shape[1],
    )


def _written(value: object) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float):
        exact = formats.exact(value)
        return exact if len(exact) <= 12 or abs(value) >= 1e5 else f"{value:.{_DIGITS}g}"
    text = str(value)
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def demo_case_html(demo: Demo, row: int, standardised: bool) -> str:
    """One demo case's measurements beside the model's coefficients, those that weigh most in it first."""
    dataset, pushes = demo.dataset, demo.pushes.loc[row]
    rows, is_positive = dataset.source.rows, dataset.predictions.is_positive
    assert rows is not None
    measurements = rows[pushes.index]
    features = pd.DataFrame(
        {
            "value": measurements.loc[row],
            "negative": measurements[~is_positive].median(),
            "positive": measurements[is_positive].median(),
            "coefficient": demo.coefficients,
            "push": pushes,
            "reach": pushes.abs() / (pushes.abs().max() or 1),
        }
    ).sort_values("reach", ascending=False)
    return render(
        "views/diagnose/demo_case.html",
        row=row,
        standardised=standardised,
        dataset=dataset,
        features=list(features.itertuples()),
    )
