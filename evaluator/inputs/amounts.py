"""A column of amounts to take costs from, and what becomes of the rows that lack one."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from evaluator.inputs.cells.labels import find_name
from evaluator.inputs.cells.numbers import parse_numbers
from evaluator.inputs.dataset import Dataset, Source
from evaluator.inputs.limits import NeedsRows
from evaluator.inputs.table import numbered
from evaluator.notices import InputError, Notice, Option, quoted
from evaluator.stats.arrays import Floats
from evaluator.stats.choice.costs import amount_table
from evaluator.stats.choice.scenario import LARGEST, SMALLEST
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each

#: With more of a class blank, a blank may as well mean 0, and the choice between the two would matter.
_MOST_BLANK = 0.05
_CLASSES = ("positive", "negative")


@dataclass(frozen=True, eq=False)
class Amounts:
    column: str
    #: Where a blank counts as the average of its class.
    table: CountTable
    #: For the positives and the negatives: how many rows are blank, of how many, and which if that is known.
    blanks: list[tuple[int, int, str]]

    @classmethod
    def of(cls, dataset: Dataset, column: str) -> Self:
        rows, (values, squares, numbers) = dataset.predictions, _read(dataset.source, column)
        is_blank, blanks = np.isnan(values), []
        for members in (rows.is_positive, ~rows.is_positive):
            blank = members & is_blank
            missing, size = (
                int(np.count_nonzero(part) if rows.repeats is None else rows.repeats @ part)
                for part in (blank, members)
            )
            blanks.append((missing, size, "" if numbers is None else f" ({numbered(numbers[blank])})"))
            if blank.any():
                known = members & ~is_blank
                weight = np.ones(np.count_nonzero(known)) if rows.weight is None else rows.weight[known]
                average = values[known] @ weight / (weight.sum() or 1)
                values = np.where(blank, average, values)
        squares = None if squares is None else np.where(is_blank, values**2, squares)
        return cls(column, amount_table(rows, values, squares), blanks)

    def notices(self, side: int) -> list[Notice]:
        """For costs of the positives (0) or the negatives (1). Raises `InputError` if too many are blank."""
        missing, size, which = self.blanks[side]
        if not missing:
            return []
        cases = f"{missing:,} of the {size:,} {_CLASSES[side]} cases"
        text = f"Column {quoted(self.column)} is blank for {cases}{which}."
        if missing > _MOST_BLANK * size:
            raise InputError(f"{text} To take costs from it, fill those in, with 0 where there is none.")
        return [Notice("amounts_filled", f"{text} Their costs use the average of the others.")]


@once_each  # for all the models
def _read(source: Source, column: str) -> tuple[Floats, Floats | None, pd.Index | None]:
    """The amounts. Then their mean squares if rows were counted together, and else the rows' numbers."""
    if source.lines is None:
        return _from_cells(source, column), None, source.needed_rows().index
    summed = source.lines.amounts
    if (name := find_name(column, summed)) is None:
        raise NeedsRows(f"costs from {quoted(column)} afterwards", "Read it with that as ", Option("amount"))
    means, squares = (part[source.needed_rows().index] for part in summed[name])
    return means, squares, None


def _from_cells(source: Source, column: str) -> Floats:
    written, parsed = source.written(column), source.column(column)
    values = parse_numbers(parsed).values if parsed.dtype.kind in "iuf" else None  # the usual case
    if values is None or np.isinf(values).any():  # for the reason to refuse it, if there is one
        values = written.amounts(source.options.decimal).values
    if values.ndim > 1:
        raise InputError(f"Column {quoted(column)} holds vectors, not one amount a row.")
    sizes = np.abs(values)
    written.refuse(sizes > LARGEST, f"is over the limit of {LARGEST:g} for an amount")
    is_tiny = (sizes < SMALLEST) & (sizes > 0)
    return np.where(is_tiny, 0, values) if is_tiny.any() else values
