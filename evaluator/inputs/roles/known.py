"""What is known so far of a table's roles. Each step of `settling.py` adds to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import Classes
from evaluator.inputs.cells.names import ClassFinder
from evaluator.inputs.cells.numbers import MISSING_WORDS
from evaluator.inputs.options import COLUMN_OPTIONS, ReadOptions
from evaluator.inputs.roles.unpacking import unpacked
from evaluator.inputs.table import Table
from evaluator.notices import InputError, Notice, Option, Part, listed, quoted


class Roles:
    """`options` fills up as it is settled, so it holds what is known even after an error."""

    truth: Column
    #: Of the classes that the truth shows.
    finder: ClassFinder

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table = unpacked(table, options)
        self.given = options.over(table.counted.options) if table.counted else options
        self.options = replace(self.given, sheet=table.sheet)
        self.notices: list[Notice] = []
        self.classes = Classes((), ())
        #: With one score per class, the class of each.
        self.score_classes: list[str] = []

    def set(self, **settled: Any) -> None:
        self.options = replace(self.options, **settled)

    def column(self, option: str) -> Column | None:
        name = getattr(self.options, option)
        return None if name is None else self.table.columns[name]

    @property
    def scores(self) -> list[Column]:
        return [self.table.columns[name] for name in self.options.scores]

    @property
    def free(self) -> list[Column]:
        taken = {*self.options.scores, *(getattr(self.options, option) for option in COLUMN_OPTIONS)}
        return [column for name, column in self.table.columns.items() if name not in taken]

    def class_of(self, score: Column) -> str | None:
        """The class that a score column is named after."""
        mention = self.finder.mention(score.name)
        return mention.label if mention and self.classes.find(mention.label) is not None else None

    def note(self, code: str, *parts: Part) -> None:
        self.notices.append(Notice(code, *parts))

    def note_guess(self, option: str, column: Column, what: str, caveat: str = "") -> None:
        text = f"Column {quoted(column.name)} is taken as {what}, going by its values (see "
        self.note("role_inferred", text, Option(option), f").{caveat}")


def names_of(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def best_named(columns: Sequence[Column], role: str) -> list[Column]:
    """The columns whose names speak most clearly for a role."""
    ranks = {column: column.rule.rank for column in columns if column.rule and column.rule.role == role}
    best = min(ranks.values(), default=0)
    return [column for column, rank in ranks.items() if rank == best]


def none_found(option: str, free: list[Column], *fault: Part) -> InputError:
    """No question, since it may be that no column is the answer."""
    if empty := [column.name for column in free if not column.keys - MISSING_WORDS]:
        fault += (f" There are no values in {listed(empty)}.",)
    possible = (column.name for column in free if not (option == "truth" and column.holds("fractions")))
    if filled := [name for name in possible if name not in empty]:
        fault += (f" If it is among {listed(filled)} after all, name it with ", Option(option), ".")
    return InputError(*fault)
