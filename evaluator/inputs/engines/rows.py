"""Rows that stay in their engine, which lists a column's values and filters by them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from evaluator.inputs.engines.counting import Query, count
from evaluator.inputs.engines.dialects import Lazy, fetch
from evaluator.inputs.limits import NeedsRows
from evaluator.inputs.structure.conditions import by_column, meeting
from evaluator.notices import InputError, Option, listed, quoted
from evaluator.stats.arrays import Bools, Ints

_MOST_VALUES = 10_000


@dataclass(frozen=True)
class Rows:
    frame: Lazy
    #: The engine's name for each column.
    places: dict[str, str]
    #: Where there were conditions, how many rows met them, and of how many.
    kept: int = 0
    of: int = 0

    def combinations(self, columns: list[str]) -> tuple[pd.DataFrame, Ints]:
        """The columns' distinct values in order, and the number of rows with each."""
        places = [self.places[column] for column in columns]
        lines = count(Query(self.frame, places)).sort_values(places, ignore_index=True)
        return lines[places].set_axis(columns, axis=1), lines["rows"].to_numpy(np.int64)

    def values(self, column: str) -> tuple[pd.Series, Ints]:
        values, sizes = self.combinations([column])
        return values[column], sizes

    def having(self, values: pd.Series, wanted: Bools) -> "Rows":
        column, chosen = nw.col(self.places[str(values.name)]), values[wanted]
        if len(chosen) > _MOST_VALUES:
            raise NeedsRows(f"a condition on so many values of {quoted(values.name)}", "Filter it first")
        test = column.is_in(chosen.dropna().tolist()) if chosen.notna().any() else nw.lit(False)
        return replace(
            self, frame=self.frame.filter(test | column.is_null() if chosen.isna().any() else test)
        )

    def meeting(self, where: Sequence[str]) -> "Rows":
        rows = self
        for column, conditions in by_column(where, self.places).items():
            values, sizes = self.values(column)
            if not (wanted := meeting(values, conditions)).any():
                raise InputError(f"No row meets {listed(where)} (", Option("where"), ").")
            rows = rows.having(values, wanted)
        if not where:
            return rows
        return replace(rows, kept=int(fetch(rows.frame.select(nw.len())).iloc[0, 0]), of=int(sizes.sum()))
