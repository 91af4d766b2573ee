"""The best pair of cuts. What a band costs is a part for each cut, so a sliding minimum finds it exactly."""

import numpy as np

from evaluator.stats.arrays import ROUNDING, Floats, Ints


def best_pair(lower: Floats, upper: Floats, below: Floats, room: float = np.inf) -> tuple[int, int] | None:
    """The `i <= j` with the least `lower[i] + upper[j]`, where `below[j] - below[i]` is at most `room`.

    `below` ascends. An infinite part bars its cut. Of equals it takes a high pair, with no needless review.
    """
    pair = _best_within(lower, upper, np.minimum.accumulate(lower), np.zeros(len(lower), dtype=np.intp))
    room += ROUNDING * below[-1]
    if pair is None or below[pair[1]] - below[pair[0]] <= room:
        return pair
    starts = np.searchsorted(below, below - room)
    return _best_within(lower, upper, _window_minima(lower, starts), starts)


def _best_within(lower: Floats, upper: Floats, minima: Floats, starts: Ints) -> tuple[int, int] | None:
    """`minima` is the least of `lower` from each of `starts` up to its own place."""
    totals = upper + minima
    if np.isinf(least := totals.min()):
        return None
    best = totals.argmin()
    enough = least + ROUNDING * (abs(upper[best]) + abs(minima[best]))
    high = np.flatnonzero(totals <= enough)[-1]
    low = starts[high] + np.flatnonzero(lower[starts[high] : high + 1] + upper[high] <= enough)[-1]
    return int(low), int(low + np.argmax(lower[low] + upper[low : high + 1] <= enough))


def _window_minima(values: Floats, starts: Ints) -> Floats:
    """The least of `values[starts[j] : j + 1]` for each `j`. Two runs of a power of two cover any window."""
    powers = (np.frexp(np.arange(1, len(values) + 1) - starts)[1] - 1).astype(np.int8)
    minima, runs = np.empty(len(values)), values
    for power in range(int(powers.max()) + 1):
        length, ends = 2**power, np.flatnonzero(powers == power)
        minima[ends] = np.minimum(runs[starts[ends]], runs[ends + 1 - length])
        runs = np.minimum(runs[:-length], runs[length:])
    return minima
