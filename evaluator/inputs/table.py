"""A parsed table, before any column has a role."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import pandas as pd

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import find_name
from evaluator.inputs.cells.numbers import decimal_mark
from evaluator.inputs.cells.text import is_text
from evaluator.inputs.options import Question, ReadOptions
from evaluator.notices import InputError, Notice, Option, listed, quoted
from evaluator.stats.arrays import Floats
from evaluator.stats.predictions import Tally

#: The name of true labels that no one column of a file held.
TRUE_CLASS = "true class"
_COLUMNS_JUDGED = 50


@dataclass(frozen=True, eq=False)
class Counted:
    """What each line of a table stands for, where rows were counted together. Lines are numbered from 0."""

    tally: Tally
    weight: Floats
    #: What the counting settled, which holds wherever the reader's options are silent.
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """Keep it between reruns: what it learns about its columns is remembered."""

    #: Its columns have distinct names, and its index is each row's number in the file.
    frame: pd.DataFrame
    name: str = "Predictions"
    digest: str | None = None
    #: A workbook's sheets, and the one that was read.
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notices: tuple[Notice, ...] = ()
    #: Cases that a join left out, and the columns that it brought from a file of true labels.
    dropped: int = 0
    truth_columns: tuple[str, ...] = ()
    counted: Counted | None = None
    guessed_encoding: str | None = None
    #: The classes in the order of their scores, where the file states that once.
    class_order: tuple[str, ...] = ()
    #: Once it is unpacked, the columns that stand for something other than their cells.
    read_as: Mapping[str, Column] | None = None

    @property
    def rows(self) -> int:
        return int(self.counted.tally.rows.sum()) if self.counted else len(self.frame)

    @cached_property
    def likely_decimal(self) -> str | None:
        """The mark that most numbers in the first rows prove."""
        text = [cells for _, cells in self.frame.iloc[:100, :_COLUMNS_JUDGED].items() if is_text(cells)]
        return decimal_mark(pd.concat(text)) if text else None

    @cached_property
    def columns(self) -> dict[str, Column]:
        repeats = self.counted.tally.rows if self.counted else None
        plain = {
            name: Column(name, cells, self.likely_decimal, repeats) for name, cells in self.frame.items()
        }
        return {**plain, **(self.read_as or {})}

    def column(self, name: str, option: str) -> Column:
        """The column that an option names, in any letter case."""
        if (found := find_name(name, self.columns)) is None:
            raise Question(f"{quoted(self.name)} has no column {quoted(name)}.", option, self.columns)
        return self.columns[found]

    def typed(self, options: ReadOptions) -> pd.DataFrame:
        """The frame, with its scores and weights as the numbers that were read. The rest stays as written."""
        used = [self.columns[name] for name in (*options.scores, options.weighed_by) if name]
        numbers = {
            c.name: c.parsed(options.decimal).values for c in used if is_text(c.cells) and not c.is_vector
        }
        cells = {name: numbers.get(name, cells) for name, cells in self.frame.items()}
        return pd.DataFrame(cells, self.frame.index, copy=False) if numbers else self.frame


@contextmanager
def naming_guess(encoding: str | None) -> Iterator[None]:
    """A wrong encoding can cause any fault, so an error after a guessed one names it."""
    try:
        yield
    except InputError as error:
        if encoding and Option("encoding") not in error.parts:
            text = f" The text was read as {encoding}; if that is wrong, set "
            error.parts += (text, Option("encoding"), ".")
        raise


def stacked_lists(lists: Mapping[str, pd.Series]) -> Table:
    """One list of scores for each class, by its name, as rows."""
    parts = [pd.DataFrame({TRUE_CLASS: name, "score": scores}) for name, scores in lists.items()]
    frame = pd.concat(parts, ignore_index=True)
    return Table(frame=frame.set_axis(frame.index + 1))


def submitted(name: str) -> str:
    """What a column of predictions is called where the file of true labels has its name too."""
    return f"predicted {name}"


def numbered(rows: Collection[object]) -> str:
    """'row 7' or 'rows 7, 9 and 12 more'."""
    shown, total = list(map(str, islice(rows, 5))), len(rows)
    rest = f" and {total - len(shown):,} more" if total > len(shown) else ""
    return f"{'row' if total == 1 else 'rows'} {', '.join(shown)}{rest}"


def distinct_names(names: Iterable[str], notices: list[Notice]) -> list[str]:
    distinct: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for name in names:
        base = candidate = " ".join(name.split()) or "Unnamed"
        while candidate in distinct:
            uses[base] += 1
            candidate = f"{base} #{uses[base] + 1}"
        distinct[candidate] = None
    if repeated := [name for name in uses if name != "Unnamed"]:
        notices.append(
            Notice("repeated_names", f"Columns that share a name got a number: {listed(repeated)}.")
        )
    return list(distinct)
