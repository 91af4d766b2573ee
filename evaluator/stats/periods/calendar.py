"""Dates as days, weeks, months, quarters or years."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evaluator.notices import InputError, Option
from evaluator.stats.groups.grouping import Grouping

Days = NDArray[np.datetime64]
UNITS = ("day", "week", "month", "quarter", "year")
MOST_PERIODS = 400
#: Unasked, the unit is the longest that gives at least this many periods.
_FEWEST = {"year": 10, "quarter": 13, "month": 4, "week": 4}


@dataclass(frozen=True, eq=False)
class Periods:
    """Those that have any rows, in order."""

    unit: str
    starts: Days

    @classmethod
    def of(cls, days: Days, unit: str | None = None) -> Self:
        distinct = distinct_days(days)
        starts = {each: np.unique(_start_of(distinct, each)) for each in UNITS}
        unit = unit or _natural_unit(starts)
        if len(starts[unit]) > MOST_PERIODS:
            text = f"There are {len(starts[unit]):,} {unit}s, and room for {MOST_PERIODS}. Give a longer "
            raise InputError(text, Option("period"), ", or fewer rows with ", Option("where"), ".")
        return cls(unit, starts[unit])

    @property
    def labels(self) -> tuple[str, ...]:
        """2026-03-15, 2026-W11 (as in ISO 8601), 2026-03, 2026-Q1 or 2026."""
        patterns = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "quarter": "%Y-Q{}", "year": "%Y"}
        return tuple(
            day.strftime(patterns[self.unit]).format((day.month + 2) // 3) for day in self.starts.tolist()
        )

    def grouping(self, days: Days) -> Grouping:
        """Rows without a date are in a last group, which is always there."""
        first, offsets = _from_the_first(days)
        of_each_day = np.searchsorted(self.starts, first + np.arange(offsets.max(initial=0) + 1), "right") - 1
        codes = np.append(of_each_day, len(self.starts)).astype(np.uint16)[offsets]
        return Grouping(codes, (*self.labels, "(missing)"), missing=len(self.starts))


def distinct_days(days: Days) -> Days:
    """In order, and without NaT."""
    first, offsets = _from_the_first(days)
    return np.asarray(first + np.flatnonzero(np.bincount(offsets + 1)[1:]))


def _from_the_first(days: Days) -> tuple[np.datetime64, NDArray[np.int64]]:
    """The first day, and how many days later each is, or -1. That spares sorting the rows."""
    is_known = ~np.isnat(days)
    numbers = days.view(np.int64)
    first = int(numbers[is_known].min()) if is_known.any() else 0
    return np.datetime64(first, "D"), np.where(is_known, numbers, first - 1) - first


def _natural_unit(starts: dict[str, Days]) -> str:
    unit = next((each for each, fewest in _FEWEST.items() if len(starts[each]) >= fewest), "day")
    # Rows with one date a month are monthly, however few months there are.
    alike = [each for each in UNITS if len(starts[each]) == len(starts[unit])]
    gaps = np.diff(starts["month"]).astype(np.int64)
    if "month" in alike and (not len(gaps) or gaps.min() <= 31):
        return "month"
    return alike[-1]


def _start_of(days: Days, unit: str) -> Days:
    if unit == "week":
        return np.asarray(days - (days.view(np.int64) + 3) % 7)  # day 0 was a Thursday
    if unit == "quarter":
        months = days.astype("datetime64[M]")
        return np.asarray((months - months.view(np.int64) % 3).astype("datetime64[D]"))
    return days.astype(f"datetime64[{unit[0].upper()}]").astype("datetime64[D]")
