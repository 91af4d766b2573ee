"""One column: what a sample says it holds, and all of it read as labels or as numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evaluator.inputs.cells.labels import MISSING, Classes, is_whole_number, label_key, spelling
from evaluator.inputs.cells.names import NameRule, rules_for
from evaluator.inputs.cells.numbers import MISSING_WORDS, OVERSHOOT, Numbers, parse_numbers
from evaluator.inputs.cells.text import as_arrow, hashable, is_text, mapped, sample_of
from evaluator.inputs.cells.values import parse_amounts
from evaluator.inputs.limits import MAX_CLASSES
from evaluator.inputs.options import Question
from evaluator.notices import InputError, Part, quoted
from evaluator.stats.arrays import Bools, Floats, Ints
from evaluator.stats.effort import in_parallel

_SAMPLE_ROWS = 1_000
#: Fewer rows than this can all differ by chance.
_ENOUGH_TO_REPEAT = 20


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row as an index into the distinct values, so that rules run once a value and not once a row."""

    values: list[Any]
    #: -1 for an empty cell.
    codes: NDArray[np.signedinteger]
    counts: dict[Any, int]

    def coded(self, classes: Classes) -> NDArray[np.int16]:
        """Each row's class, or else MISSING or STRAY."""
        return np.array([*map(classes.code, self.values), MISSING], dtype=np.int16).take(self.codes)


class Column:
    def __init__(
        self,
        name: str,
        cells: pd.Series,
        likely_decimal: str | None = None,
        repeats: Floats | None = None,
        *,
        role: str | None = None,
        class_order: tuple[str, ...] = (),
    ) -> None:
        self.name = name
        #: The class of each place in a vector, where the file states it.
        self.class_order = class_order
        self._known_role = role
        self.cells = cells
        #: The number of rows that each cell stands for, where rows were counted together.
        self._repeats = repeats
        self._likely_decimal = likely_decimal
        self._parsed: dict[str | None, Numbers] = {}

    @cached_property
    def rule(self) -> NameRule | None:
        if self._known_role:
            return NameRule(self._known_role, 0, "anything", "")
        return next((rule for rule in rules_for(self.name) if self.holds(rule.holds)), None)

    @property
    def role(self) -> str | None:
        return self.rule.role if self.rule else "id" if self._counts_rows else None

    def holds(self, kind: str) -> bool:
        """Whether the sample is of one of these kinds, or else "anything"."""
        known = self._known_numbers
        match kind:
            case "labels":
                return not self.holds("fractions") and bool(self.keys) and not self.never_repeats
            case "numbers":
                return bool(known.size)
            case "fractions":
                return self.is_vector or bool(known.size and np.mean(known != np.rint(known)) > 0.05)
            case "counts":
                return bool(known.size and known.min() >= 0) and not self.holds("fractions")
            case "codes":
                return not self.holds("fractions")
            case "shares":
                return bool(known.size and known.min() >= -OVERSHOOT and known.max() <= 1 + OVERSHOOT)
        return True

    @cached_property
    def sample(self) -> Floats:
        """The sampled rows as numbers. All NaN unless most of the filled cells are numbers."""
        numbers = parse_numbers(self.sampled_cells, likely=self._likely_decimal)
        readable = np.count_nonzero(~np.isnan(numbers.values.reshape(len(numbers.values), -1)[:, 0]))
        if numbers.unreadable is not None and np.count_nonzero(numbers.unreadable) >= readable:
            return np.full(len(numbers.values), np.nan)
        return numbers.values

    @property
    def is_vector(self) -> bool:
        return self.sample.ndim > 1

    @cached_property
    def sample_codes(self) -> Ints:
        """The sampled rows as numbers that are equal where the labels are, and -1 for no label."""
        codes, values = pd.factorize(hashable(self.sampled_cells))
        keys = [None if (key := label_key(value)) in ("", "?", "nan") else key for value in values]
        return np.asarray(np.append(pd.factorize(np.array(keys, dtype=object))[0], -1)[codes])

    def sample_classes(self, classes: Classes) -> Ints:
        """Each sampled row's class, or else MISSING or STRAY."""
        return mapped(self.sampled_cells, classes.code)

    @cached_property
    def keys(self) -> frozenset[str]:
        """The sample's distinct labels."""
        return frozenset(map(label_key, hashable(self.sampled_cells).dropna().unique())) - {""}

    @cached_property
    def never_repeats(self) -> bool:
        rows = len(self.sampled_cells)
        # With a thousand classes, a sample of a thousand rows may still be one of each.
        return _ENOUGH_TO_REPEAT <= rows == len(self.keys) and (
            rows == len(self.cells) or hashable(self.cells).nunique() > MAX_CLASSES
        )

    @cached_property
    def class_count(self) -> int:
        return len(set(map(label_key, list(self.labels.counts)[: 4 * MAX_CLASSES])) - MISSING_WORDS)

    @cached_property
    def labels(self) -> Labels:
        cells = hashable(self.cells)
        values = hashable(self.sampled_cells).dropna().unique().tolist()
        if len(values) == 2 and self._repeats is None:  # usual, and two comparisons beat hashing every row
            if (letters := single_letters(cells)) is not None:
                matches = [letters == ord(value) for value in values]
            else:
                matches = in_parallel(
                    lambda v: cells.eq(v).to_numpy(bool, na_value=False), values, len(cells)
                )
            sizes = [int(np.count_nonzero(match)) for match in matches]
            if sum(sizes) == len(cells):
                return Labels(values, matches[1].view(np.int8), dict(zip(values, sizes, strict=True)))
        codes, distinct = pd.factorize(cells)
        values, sizes = distinct.tolist(), np.bincount(codes + 1, self._repeats)[1:].astype(int).tolist()
        return Labels(values, codes, dict(zip(values, sizes, strict=True)))

    def parsed(self, decimal: str | None) -> Numbers:
        if decimal not in self._parsed:
            self._parsed[decimal] = self._decided(parse_numbers(self.cells, decimal, self._likely_decimal))
        return self._parsed[decimal]

    def numbers(self, decimal: str | None, left_out: Bools | None = None) -> Numbers:
        """Every row, where each that is not left out is a finite number or missing."""
        return self._checked(self.parsed(decimal), left_out)

    def amounts(self, decimal: str | None) -> Numbers:
        return self._checked(self._decided(parse_amounts(self.cells, decimal, self._likely_decimal)), None)

    def _decided(self, numbers: Numbers) -> Numbers:
        if numbers.doubtful:
            text = f"Which is the decimal mark in {quoted(numbers.doubtful)} (column {quoted(self.name)})?"
            raise Question(text, "decimal", ("point", "comma"), "comma")
        return numbers

    def _checked(self, numbers: Numbers, left_out: Bools | None) -> Numbers:
        faults = {
            "is not a number like the others": numbers.unreadable,
            "is infinite. Give it a large finite value instead": np.isinf(numbers.values),
        }
        for fault, rows in faults.items():
            self.refuse(rows if rows is None or left_out is None else (rows.T & ~left_out).T, fault)
        return numbers

    def refuse(self, faulty: NDArray[np.bool_] | None, *fault: Part) -> None:
        """Name the first faulty row, if there is one."""
        if faulty is not None and faulty.any():
            rows = np.flatnonzero(faulty.reshape(len(faulty), -1).any(axis=1))
            where, count = f"Column {quoted(self.name)}", len(rows)
            if self._repeats is None:
                where += f", row {self.cells.index[rows[0]]}"
            else:
                count = int(self._repeats[rows].sum())
            more = f" The same goes for {count - 1:,} more." if count > 1 else ""
            raise InputError(f"{where}: {quoted(self.cells.iloc[rows[0]])} ", *fault, f".{more}")

    @cached_property
    def sampled_cells(self) -> pd.Series:
        return sample_of(self.cells, _SAMPLE_ROWS)

    @cached_property
    def _known_numbers(self) -> Floats:
        return self.sample[np.isfinite(self.sample)]

    @cached_property
    def _counts_rows(self) -> bool:
        """Whether it runs 1, 2, 3, as an id does whatever its name."""
        start = spelling(self.cells.array[0]) if len(self.cells) > 3 else ""
        return is_whole_number(start) and all(
            spelling(cell) == str(int(start) + row) for row, cell in enumerate(self.cells.iloc[:50])
        )


def single_letters(cells: pd.Series) -> NDArray[np.uint8] | None:
    """Where each cell is one byte, as 0 and 1 are, those bytes. They compare far faster than text."""
    if not is_text(cells) or len(str(cells.iloc[0])) != 1:
        return None
    parts = []
    for chunk in as_arrow(cells).chunks:
        _, ends, letters = chunk.buffers()
        starts = np.frombuffer(ends, np.int64)[chunk.offset : chunk.offset + len(chunk) + 1]
        if chunk.null_count or not (np.diff(starts) == 1).all():
            return None
        parts.append(np.frombuffer(letters or b"", np.uint8)[starts[0] : starts[-1]])
    return np.concatenate(parts)
