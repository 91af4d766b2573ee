"""Array types, and the arithmetic that every statistic shares."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
#: Values closer than this share are equal, so that rounding neither breaks a tie nor misses a bound.
ROUNDING = 1e-12


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Divide, with NaN (undefined) wherever the denominator is zero."""
    with np.errstate(all="ignore"):
        return np.where(np.equal(denominator, 0), np.nan, np.divide(numerator, denominator))


def run_starts(ordered: NDArray[np.generic]) -> Ints:
    """Where each run of equal values begins."""
    starts = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return np.flatnonzero(starts)


def below_and_up_to(ordered: Floats, values: Floats) -> tuple[Ints, Ints]:
    """How many of the ordered lie below each value, and at or below it. Only ties are searched twice."""
    below = np.asarray(np.searchsorted(ordered, values))
    up_to = below.copy()
    if len(ordered):
        tied = ordered.take(below, mode="clip") == values
        up_to[tied] = np.searchsorted(ordered, np.asarray(values)[tied], "right")
    return below, up_to


def arrays_at(record: object, places: Ints | Bools | slice) -> dict[str, Any]:
    """Those of a record's fields that are arrays, each at these places."""
    return {name: part[places] for name, part in vars(record).items() if isinstance(part, np.ndarray)}


def blocks(length: int, size: int = 1 << 16) -> list[slice]:
    """At least one. Temporary arrays of this size stay inside the processor's cache."""
    return [slice(start, start + size) for start in range(0, max(length, 1), size)]


def lowest_float(holds: Callable[[Floats], Bools], shape: tuple[int, ...] = ()) -> Floats:
    """The float from which a condition holds, exactly, by bisection. Infinite if it never or always does."""

    def float_at(rank: ArrayLike) -> Floats:
        """A positive float's bits, read as an integer, are its rank among them."""
        return np.asarray(np.copysign(np.asarray(np.abs(rank)).view(np.float64), rank))

    top = np.array(np.finfo(np.float64).max).view(np.int64)
    low, high = np.full(shape, -top), np.full(shape, top)
    with np.errstate(over="ignore"):
        always, ever = holds(float_at(low)), holds(float_at(high))
        for _ in range(65):
            middle = (low >> 1) + (high >> 1) + (low & high & 1)
            does = holds(float_at(middle))
            low, high = np.where(does, low, middle), np.where(does, middle, high)
    return np.where(always, -np.inf, np.where(ever, float_at(high), np.inf))
