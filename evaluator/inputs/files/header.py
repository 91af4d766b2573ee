"""Where the table starts in a grid of cells: under titles, over a row of units, or with no header at all."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, takewhile

import numpy as np
import pandas as pd

from evaluator.inputs.cells.names import rules_for
from evaluator.inputs.cells.numbers import MISSING_WORDS
from evaluator.inputs.limits import check_width
from evaluator.inputs.options import Question
from evaluator.inputs.table import Table, numbered
from evaluator.notices import InputError, Notice, Option, listed

HEAD_ROWS = 200
_NUMBER = re.compile(r"[\[(]*\s*[+−-]?[.,]?\d[\d\s.,;'’e+-]*%?[\])]*|[+-]?inf", re.IGNORECASE)
_UNIT = re.compile(r"[\[(].*[\])]|[-=:+%]+|\w+/\w+")
_TYPE = re.compile(r"continuous|discrete|string|time|class|meta|ignore")
_RULED = re.compile(r"[-=:+]{3,}")

Row = list[str]


@dataclass(frozen=True)
class Header:
    names: list[str]
    #: The number of rows above the first case.
    start: int
    notices: list[Notice]

    def table(self, cases: pd.DataFrame) -> Table:
        """The rows from `start` on, under their names and with their numbers in the file."""
        frame = cases.set_axis(self.names, axis=1).set_axis(cases.index + self.start + 1)
        return Table(frame=frame, notices=tuple(self.notices))


def find_header(head: list[Row], header: str | None) -> Header:
    """`head` is the first rows of the grid, and `header` the user's word on whether it has one, or where."""
    check_width(max(map(len, head), default=0))
    grid = _Grid([list(map(str.strip, row)) for row in head])
    if header and header.isdigit():
        place: int | None = int(header) - 1
        if int(header) > len(head) or not any(head[int(header) - 1]):
            raise InputError(
                Option("header"), f" is {header}, which is empty or not among the first {len(head)} rows."
            )
    else:
        place = None if header == "no" else grid.header_place(header)
    if place is None:
        start = grid.wide[0]
        names = [f"column {number + 1}" for number in range(grid.width)]
        text = "The first row is read as a case, not as column names (see "
        notices = [Notice("no_header", text, Option("header"), ").")]
    else:
        units = takewhile(lambda row: grid.is_units(grid.rows[row]), range(place + 1, len(head)))
        start = max(units, default=place) + 1
        names, notices = _names(grid, place, start), []
    if skipped := [row + 1 for row in range(start) if row != place and any(grid.rows[row])]:
        text = f"Skipped {numbered(skipped)} above the data, as titles or units (see "
        notices.append(Notice("not_cases", text, Option("header"), ")."))
    return Header(names, start, notices)


def without_footer(cases: pd.DataFrame, footer: str | None) -> pd.DataFrame:
    """`footer` counts rows up from the last that has anything in it."""
    if not int(footer or 0):
        return cases
    filled = np.flatnonzero(cases.replace("", None).notna().any(axis=1))
    return cases.iloc[: max(0, filled.max(initial=0) + 1 - int(footer or 0))]


class _Grid:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        filled = [sum(map(bool, row)) for row in rows]
        if not any(filled):
            raise InputError("The file is empty.")
        fewest = min(2, max(filled))
        usual = Counter(count for count in reversed(filled) if count >= fewest).most_common(1)[0][0]
        #: The rows that are about as full as the cases, unlike a title.
        self.wide = [place for place, count in enumerate(filled) if count >= max(fewest, usual / 2)]
        self.width = Counter(len(rows[place]) for place in reversed(self.wide)).most_common(1)[0][0]
        lower = [rows[place] for place in self.wide[len(self.wide) // 2 :][-20:]]
        self._lower = [[row[column] for row in lower if column < len(row)] for column in range(self.width)]
        self._numeric = [_mostly_numbers(cells) for cells in self._lower]
        self._uses = Counter(map(str.casefold, chain.from_iterable(rows)))

    def header_place(self, header: str | None) -> int | None:
        above = takewhile(lambda place: not self._is_case(self.rows[place]), self.wide[:50])
        headings = [
            place
            for place in above
            if self._is_heading(self.rows[place]) and not self._declares_types(self.rows[place])
        ]
        if headings:
            if len(headings) == 1:
                return headings[0]
            # Of rows that are alike the lowest has the names, since titles are commoner than units.
            return max(headings, key=lambda place: (*self._likeness(self.rows[place]), place))
        first = self.rows[self.wide[0]]
        if header is None and self._is_numbering(first):
            raise Question(
                f"Is the first row ({listed(first)}) column names?", "header", ("yes", "no"), "yes"
            )
        return self.wide[0] if header else None

    def is_units(self, row: Row) -> bool:
        """Words, dashes or nothing wherever the cases have numbers, and no label that they have."""
        cells = [cell for cell in row if cell]
        if all(map(_RULED.fullmatch, cells)):
            return True
        in_numeric = self._in_numeric_columns(row)
        if "continuous" in in_numeric or self._declares_types(row):
            return True
        return (
            not any(map(_NUMBER.fullmatch, cells))
            and any(_is_word(cell) or cell == "-" for cell in in_numeric)
            and not any(
                _is_word(cell) and cell in lower for cell, lower in zip(row, self._lower, strict=False)
            )
        )

    def _declares_types(self, row: Row) -> bool:
        """As Orange's two rows do: each column's type or its classes, and then its role."""
        return any(row) and all(
            cell not in lower
            and (_TYPE.fullmatch(cell) or (" " in cell and set(cell.split()) >= set(lower) - {"", "?"}))
            for cell, lower in zip(row, self._lower, strict=False)
            if cell
        )

    def _in_numeric_columns(self, row: Row) -> Row:
        return [cell for cell, numeric in zip(row, self._numeric, strict=False) if numeric]

    def _known_names(self, row: Iterable[str]) -> int:
        return sum(
            self._uses[cell.casefold()] == 1 and bool(rules_for(cell)) for cell in row if _is_word(cell)
        )

    def _likeness(self, row: Row) -> tuple[int, int]:
        """To column names, which are many and known, and mostly single words where a title is a phrase."""
        names = {cell for cell in row if cell and not _UNIT.fullmatch(cell)}
        phrases = {name for name in names if " " in name}
        return len(names) + self._known_names(names - phrases), self._known_names(names) - len(phrases)

    def _is_heading(self, row: Row) -> bool:
        if not any(self._numeric):
            return True
        in_numeric = self._in_numeric_columns(row)
        # Score columns may be named 0, 1, 2 after their classes, but not 0.91.
        return any(map(_is_word, in_numeric)) or (self._known_names(row) > 0 and self._is_numbering(row))

    def _is_case(self, row: Row) -> bool:
        if any(self._numeric):
            repeats = all(self._uses[cell.casefold()] > 1 for cell in row if _is_word(cell))
            return repeats and any(map(_NUMBER.fullmatch, row)) and not self._is_heading(row)
        return not self._known_names(row) and any(
            _is_word(cell) and self._uses[cell.casefold()] > 1 and self._recurs(row, column)
            for column, cell in enumerate(row)
        )

    def _recurs(self, row: Row, column: int) -> bool:
        """Whether a cell is found again in another row, other than a repeat of the header."""
        others = [other for other in self.rows if other is not row and row[column] in other]
        return any(other != row for other in others) or len(others) > len(self.rows) / 2

    def _is_numbering(self, row: Row) -> bool:
        """0, 1, 2 over a column of fractions, as pandas writes columns that have no names."""
        columns = [column for column, cell in enumerate(row[: self.width]) if _NUMBER.fullmatch(cell)]
        numbers = [row[column] for column in columns]
        counts_up = any(numbers == [str(first + n) for n in range(len(numbers))] for first in (0, 1))
        over_fractions = any(
            all(re.search("[.,]", cell) for cell in self._lower[column]) for column in columns
        )
        return len(numbers) > 1 and counts_up and over_fractions


def _is_word(cell: str) -> bool:
    return cell.casefold() not in MISSING_WORDS and not _NUMBER.fullmatch(cell)


def _mostly_numbers(cells: Row) -> bool:
    numbers = sum(_NUMBER.fullmatch(cell) is not None for cell in cells)
    return numbers > 0 and numbers >= sum(map(_is_word, cells))


def _names(grid: _Grid, place: int, start: int) -> list[str]:
    names = grid.rows[place]
    cases = [grid.rows[row] for row in grid.wide if row >= start]
    # R and pandas print row names under no heading.
    has_row_names = (
        len(cases) > 2
        and all(len(row) == len(names) + 1 for row in cases)
        and any(row[-1] for row in cases)
        and len({row[0] for row in cases}) == len(cases)
    )
    return ["", *names] if has_row_names else names
