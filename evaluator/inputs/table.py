"""A parsed table, before any column has a role."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evaluator.inputs.cells.columns import Column, single_letters
from evaluator.inputs.cells.labels import find_name, label_key
from evaluator.inputs.cells.numbers import decimal_mark
from evaluator.inputs.cells.text import TEXT, is_text, with_text
from evaluator.inputs.limits import check_width
from evaluator.inputs.options import Question, ReadOptions
from evaluator.notices import InputError, Notice, Option, Private, listed, quoted
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.predictions import Tally

_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg|overall|totale|합계|총계|평균|合計|合计"
    r"|summe|gesamt|insgesamt|(gesamt)?ergebnis|mittelwert|durchschnitt)( ?[:(].*)?"
)
#: The name of true labels that no one column of a file held.
TRUE_CLASS = "true class"
_COLUMNS_JUDGED = 50
_MOST_CLOSING_ROWS = 5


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
            error.parts += (
                f" The text was read as {encoding}; if that is wrong, set ",
                Option("encoding"),
                ".",
            )
        raise


def stacked_lists(lists: Mapping[str, pd.Series]) -> Table:
    """One list of scores for each class, by its name, as rows."""
    parts = [pd.DataFrame({TRUE_CLASS: name, "score": scores}) for name, scores in lists.items()]
    frame = pd.concat(parts, ignore_index=True)
    return Table(frame=frame.set_axis(frame.index + 1))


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


def submitted(name: str) -> str:
    """What a column of predictions is called where the file of true labels has its name too."""
    return f"predicted {name}"


def numbered(rows: Collection[object]) -> str:
    """'row 7' or 'rows 7, 9 and 12 more'."""
    shown, total = list(map(str, islice(rows, 5))), len(rows)
    rest = f" and {total - len(shown):,} more" if total > len(shown) else ""
    return f"{'row' if total == 1 else 'rows'} {', '.join(shown)}{rest}"


def _blank(cells: pd.Series) -> Bools:
    if not is_text(cells):
        return np.asarray(cells.isna())
    if (letters := single_letters(cells)) is not None:
        return letters <= ord(" ")
    blank = np.array(pc.less(pa.array(cells), "!").fill_null(True))  # quick, and few start with a space
    if blank.any():
        blank[blank] = cells[blank].fillna("").str.strip() == ""
    return blank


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


def without_blank_rows(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty or any(dtype == np.int64 for dtype in frame.dtypes):  # which has no empty cell
        return frame
    numbers_first = np.argsort([dtype.kind == "O" for dtype in frame.dtypes], kind="stable")  # the quickest
    blank = _in_every(_blank(frame[name]) for name in frame.columns[numbers_first])
    return frame if blank is None else frame[~blank]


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
