"""The row filter: conditions such as region=north or date>=2026-10."""

import operator
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from evaluator.inputs.cells import typed
from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import find_name, label_key
from evaluator.inputs.cells.text import mapped, sample_of
from evaluator.inputs.structure.dates import as_days
from evaluator.inputs.structure.rows import coded, named_values
from evaluator.inputs.table import Table
from evaluator.notices import InputError, Notice, Option, Private, about, listed, quoted
from evaluator.stats.arrays import Bools
from evaluator.stats.effort import once_each

_MOST_COLUMNS_OFFERED, _MOST_VALUES_OFFERED = 100, 20
_SIGNS = {
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}


def column_named(name: str, columns: Collection[str], option: str) -> str:
    """The column that an option names, in any letter case."""
    if (found := find_name(name, columns)) is None:
        raise InputError(Option(option), f": there is no column {quoted(name)}, only {listed(columns)}.")
    return found


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    @classmethod
    def read(cls, text: str, columns: Collection[str]) -> Self:
        if not (match := re.fullmatch(rf"(.+?)(==|{'|'.join(_SIGNS)})(.*)", text, re.DOTALL)):
            raise InputError(Option("where"), f" takes a column, = and a value, not {quoted(text)}.")
        name, sign, value = (part.strip() for part in match.groups())
        return cls(column_named(name, columns, "where"), sign.replace("==", "="), value)

    def holds(self, cells: pd.Series) -> Bools:
        compare = _SIGNS[self.sign]
        if re.fullmatch(r"\d{4}-\d\d(-\d\d)?", self.value) and (days := as_days(cells)) is not None:
            try:
                date = np.datetime64(self.value)
            except ValueError as error:
                raise InputError(Option("where"), f": {quoted(self.value)} is not a date.") from error
            return np.asarray(compare(days.astype(date.dtype), date))  # a month stands for all its days
        if self.sign not in ("=", "!="):
            with about(Option("where"), f": {self.sign} compares numbers, or dates such as 2026-03-15. "):
                numbers = Column(self.column, cells).numbers(None).values
                return np.asarray(compare(numbers, typed.number(self.value)))
        wanted = label_key(self.value)
        return mapped(cells, lambda value: compare(label_key(value), wanted))


def by_column(where: Iterable[str], columns: Collection[str]) -> dict[str, list[Condition]]:
    found: dict[str, list[Condition]] = {}
    for condition in (Condition.read(text, columns) for text in where):
        found.setdefault(condition.column, []).append(condition)
    return found


def meeting(cells: pd.Series, conditions: Iterable[Condition]) -> Bools:
    """Any of the values that are asked for will do. Every other condition must hold."""
    equal: list[Bools] = []
    others: list[Bools] = []
    for condition in conditions:
        holds = condition.holds(cells)
        if condition.sign == "=" and not holds.any():  # a slip, which another value would hide
            raise InputError(
                f"No row has {quoted(condition.value)} in {quoted(condition.column)} (",
                Option("where"),
                f"). It holds {listed(coded(cells)[1])}.",
            )
        (equal if condition.sign == "=" else others).append(holds)
    return np.asarray(np.all([*others, np.any(equal, 0)] if equal else others, 0))


def rows_meeting(rows: pd.DataFrame, where: tuple[str, ...]) -> Bools:
    each = by_column(where, list(rows.columns))
    kept = np.all([meeting(rows[column], conditions) for column, conditions in each.items()], 0)
    if not kept.any():
        raise InputError(f"No row meets {listed(where)} (", Option("where"), ").")
    return np.asarray(kept)


def filter_notice(where: tuple[str, ...], kept: int = 0, of: int = 0) -> Notice:
    shown = Private(listed(where), listed(map(_without_id, where)))
    among = f" {kept:,} of {of:,}" if of else ""
    return Notice("rows_filtered", f"Only the{among} rows that meet ", shown, " are used.")


def _without_id(condition: str) -> str:
    column = re.split("[!<>=]", condition)[0]
    return f"{column}=…" if Column(column, pd.Series(["a"])).role == "id" else condition


@once_each
def likely_conditions(table: Table) -> list[str]:
    """To pick from: each value of the columns that have few."""
    found = []
    for name, cells in table.frame.iloc[:, :_MOST_COLUMNS_OFFERED].items():
        if len(coded(sample := sample_of(cells, 2_000))[1]) <= _MOST_VALUES_OFFERED:
            found += [f"{name}={value}" for value in sorted(named_values(sample)[1])]
    return found


def filtered(table: Table, where: tuple[str, ...]) -> Table:
    return _filtered(table, where) if where and not table.counted else table


@once_each
def _filtered(table: Table, where: tuple[str, ...]) -> Table:
    frame = table.frame[rows_meeting(table.frame, where)]
    return replace(
        table,
        frame=frame,
        dropped=table.dropped + table.rows - len(frame),
        notices=(*table.notices, filter_notice(where, len(frame), table.rows)),
    )
