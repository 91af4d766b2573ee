"""Whether the prevalence or either class's scores changed over time. See docs/methods.md.

The test uses no threshold of the user's, so its answer can govern how one is chosen.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy.special import ndtri, xlogy

from evaluator.stats.arrays import Bools, Floats, Ints, ratio
from evaluator.stats.comparison.differences import FALSE_ALARMS
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.predictions import Predictions, Tally
from evaluator.stats.sums import weight_by

#: A smaller change in a share's odds does not matter: from 50% to 43%, 90% to 87%, or 1% to 1.3%.
SMALLEST_ODDS_RATIO = 1.3
#: Each class is cut where these shares of it lie above. Thresholds are among the top negatives.
_SHARES_ABOVE = {"positives": (0.9, 0.7, 0.5, 0.25), "negatives": (0.5, 0.1, 0.01)}
#: Up to this many subjects times periods, a full table of sums is much faster than a sparse one.
_MOST_DENSE = 5_000_000

Cause = Literal["prevalence", "positives", "negatives"]


@dataclass(frozen=True)
class Drift:
    #: The periods that differ most clearly from the rest: a single one, or all from some period on.
    changed: range
    #: What moved, and whether it rose.
    rose: dict[Cause, bool]
    #: The first of the latest periods among which there is no drift.
    steady_from: int


@dataclass(frozen=True)
class _Finding:
    z: float
    cause: Cause
    changed: range
    rose: bool


@dataclass(frozen=True, eq=False)
class _Dated:
    rows: Predictions
    period: Ints
    periods: int

    def sums(self, which: Ints | slice) -> Floats:
        """The weight of these rows in each period."""
        weight = None if self.rows.weight is None else self.rows.weight[which]
        return weight_by(self.period[which], self.periods, weight)

    @cached_property
    def totals(self) -> Floats:
        return self.sums(np.s_[:])


def find_drift(predictions: Predictions, period: Ints, periods: int) -> Drift | None:
    """`period` is each row's, from 0. Rows with a code of `periods` have no date."""
    table = CountTable.of(predictions)

    def among(first: int) -> list[_Finding]:
        wanted = (period >= first) & (period < periods)
        if predictions.weight is not None:
            wanted &= predictions.weight > 0
        if wanted.all():
            return _findings(predictions, table, period, periods)
        return _findings(predictions.take(wanted), table, period[wanted], periods)

    if not (found := among(0)):
        return None
    later, steady_from = found, 0
    while later:
        changed = later[0].changed
        steady_from = changed.start if changed.stop == periods else changed.stop
        later = among(steady_from)
    return Drift(found[0].changed, {each.cause: each.rose for each in reversed(found)}, steady_from)


@once_each
def scores_differ(first: Predictions, second: Predictions) -> bool:
    """The same test between two sets of rows. Their prevalence may differ by design, and is passed over."""

    def joined(name: str) -> Any:
        return np.concatenate([getattr(first, name), getattr(second, name)])

    subject = None
    if first.subject is not None and second.subject is not None:
        subject = np.append(first.subject, second.subject + first.subject.max() + 1)
    weight = None if first.weight is None else joined("weight")
    tally = Tally(joined("repeats"), joined("squares")) if first.tally and first.sampled else None
    both = Predictions(joined("is_positive"), joined("score"), weight, first.sampled, tally, subject)
    drift = find_drift(both, np.repeat([0, 1], [len(first), len(second)]), 2)
    return drift is not None and bool(drift.rose.keys() - {"prevalence"})


def _findings(rows: Predictions, table: CountTable, period: Ints, periods: int) -> list[_Finding]:
    """The clearest change in each share that has one, clearest first."""
    used = np.flatnonzero(np.bincount(period, minlength=periods)).tolist()
    if len(used) < 2:
        return []
    spans = [range(first, periods) for first in used[1:]] + [range(one, one + 1) for one in used[1:-1]]
    inside = np.array([[number in span for number in range(periods)] for span in spans], dtype=np.float64)
    tests = [
        (cause, *_compare(members, is_hit, inside))
        for cause, members, hits in _shares(_Dated(rows, period, periods), table)
        for is_hit in hits
    ]
    critical = -ndtri(FALSE_ALARMS / 2 / (len(tests) * len(spans)))  # Bonferroni's
    found = []
    for cause, z, log_odds_ratio in tests:
        z = np.where(np.abs(log_odds_ratio) >= np.log(SMALLEST_ODDS_RATIO), z, 0)
        if z[best := int(z.argmax())] > critical:
            found.append(_Finding(float(z[best]), cause, spans[best], bool(log_odds_ratio[best] > 0)))
    return sorted(found, key=lambda each: -each.z)


def _shares(dated: _Dated, table: CountTable) -> Iterator[tuple[Cause, _Dated, list[Bools]]]:
    """The rows that each share is of, and which of them it counts."""
    is_positive = dated.rows.is_positive
    yield "prevalence", dated, [is_positive]
    sides: dict[Cause, Bools] = {"positives": is_positive, "negatives": ~is_positive}
    for (cause, is_member), side in zip(sides.items(), table.classes, strict=True):
        if len(members := np.flatnonzero(is_member)):
            cuts = side.quantiles(np.array(_SHARES_ABOVE[cause]))
            # Among tied scores a cut may be the lowest, and then says more with the ties below it.
            cuts = np.unique(np.where(cuts == side.scores[0], np.nextafter(cuts, np.inf), cuts))
            own = _Dated(dated.rows.take(members), dated.period[members], dated.periods)
            yield cause, own, [own.rows.score >= cut for cut in cuts]


def _compare(dated: _Dated, is_hit: Bools, inside: Floats) -> tuple[Floats, Floats]:
    """For each span against the other periods: z, and the log of the odds ratio.

    It is the likelihood-ratio test with Yates' correction, divided by any design effect (Rao and Scott).
    """
    rows, period, hits = dated.rows, dated.period, dated.sums(np.flatnonzero(is_hit))
    by_period = np.column_stack([np.maximum(dated.totals - hits, 0), hits])
    seen = np.array([inside @ by_period, (1 - inside) @ by_period])  # side, span, miss or hit
    sizes, share = seen.sum(2), by_period[:, 1].sum() / by_period.sum()
    expected = sizes[..., None] * np.array([1 - share, share])
    effect = np.ones(len(inside))
    if rows.sampled or rows.subject is not None:
        contrast = inside - (sizes[0] / by_period.sum())[:, None]
        variance = _variance(rows, period, is_hit - share, share, contrast)
        plain = share * (1 - share) * sizes.prod(0) / by_period.sum()
        effect = np.nan_to_num(ratio(variance, plain), nan=1)
    gap = seen - expected
    nearer = expected + np.sign(gap) * np.maximum(np.abs(gap) - effect[:, None] / 2, 0)
    statistic = 2 * xlogy(nearer, np.nan_to_num(ratio(nearer, expected), nan=1)).sum((0, 2))
    log_odds = np.diff(np.log(seen + effect[:, None] / 2 + 1e-300))[..., 0]
    return np.sqrt(np.nan_to_num(ratio(statistic, effect)).clip(0)), log_odds[0] - log_odds[1]


def _variance(rows: Predictions, period: Ints, residual: Floats, share: float, contrast: Floats) -> Floats:
    """Of each contrast between the periods' hits: as seen, but no less than among independent rows."""
    periods, squares = contrast.shape[1], rows.case_squares
    by_period = share * (1 - share) * np.bincount(period, squares, periods)
    independent = contrast**2 @ by_period
    if rows.subject is None:
        assert squares is not None
        seen = contrast**2 @ np.bincount(period, residual**2 * squares, periods)
        return np.asarray(np.maximum(independent, seen))
    weighted = residual if rows.weight is None else residual * rows.weight
    products = _products(rows.subject, period, periods, weighted)
    # A period that happens to lack a rare kind of subject shows no spread, so all periods speak for it.
    typical = independent * np.fmax(ratio(products.trace(), by_period.sum()), 1)
    return np.asarray(np.maximum(typical, ((contrast @ products) * contrast).sum(1)))


def _products(subject: Ints, period: Ints, periods: int, values: Floats) -> Floats:
    """For each two periods, the products of a subject's sums in them, added over subjects."""
    subjects = int(subject.max()) + 1
    if subjects * periods <= _MOST_DENSE:
        dense = np.bincount(subject * periods + period, values, subjects * periods).reshape(-1, periods)
        return np.asarray(dense.T @ dense)
    from scipy.sparse import csr_array  # only now, since it is slow to load

    sums = csr_array((values, (subject, period)), (subjects, periods))
    return np.asarray((sums.T @ sums).toarray())
