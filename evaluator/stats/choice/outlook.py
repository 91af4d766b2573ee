"""What a chosen threshold or band will do on new data, found by choosing again on parts of this data."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evaluator.notices import InputError
from evaluator.stats.arrays import Bools, Floats, ratio
from evaluator.stats.choice.band import RULING_IN, RULING_OUT, Band, review_of
from evaluator.stats.choice.band_search import BandChoice, objective_costs, review_room
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.goals import BOUNDED, Goal, Requirement
from evaluator.stats.choice.pairs import best_pair
from evaluator.stats.choice.resampling import ROUNDS, Bins
from evaluator.stats.choice.search import Choice, best_cut
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.intervals.bounds import Cells, counts_interval
from evaluator.stats.intervals.variances import case_weight
from evaluator.stats.metrics import METRICS
from evaluator.stats.thresholds import shortest_between


@dataclass(frozen=True)
class Expected:
    """A figure for new data with its 95% range. NaN where undefined."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: ArrayLike, limits: ArrayLike) -> Self:
        return cls(*np.append(value, limits).tolist())

    def moved_to(self, value: Floats | float, lowest: float, highest: float) -> Self:
        """With the range stretched by the amount that tuning flattered the figure."""
        value = np.nan if np.isnan(self.value) else float(value)
        low, high = self.low + min(value - self.value, 0), self.high + max(value - self.value, 0)
        return self.of(value, np.clip([low, high], lowest, highest))


@dataclass(frozen=True, eq=False)
class Outlook:
    #: The goal's own objective: for the cost goal, the total cost.
    objective: Expected
    #: Every key of METRICS, and "cost" where the scenario has costs. For a band, `Band.keys`.
    metrics: dict[str, Expected]
    #: The confusion matrix to expect, with the table's class totals.
    counts: Counts
    #: The thresholds that are about as good: the choice falls among them in 98% of resamples.
    thresholds: tuple[float, float] = np.nan, np.nan


def judged(choice: Choice, costs: Costs) -> Outlook:
    """As seen on these rows, which is what to expect if they had no part in the choice."""
    table, threshold, goal = costs.table, choice.threshold, choice.goal
    if isinstance(choice, BandChoice):
        band = Band(costs, choice.review_from, threshold)
        metrics = {key: Expected(band.value(key), *band.interval(key)) for key in band.keys}
        return Outlook(metrics.get(goal.objective, Expected(np.nan, np.nan, np.nan)), metrics, band.above)
    cells = Cells.at(table, threshold)
    metrics = {
        key: Expected.of(each.compute(cells.counts), cells.interval(each)) for key, each in METRICS.items()
    }
    if costs.scenario.has_costs:
        metrics["cost"] = Expected.of(costs.at(threshold), costs.interval(threshold))
    objective = metrics.get(goal.objective_text) or Expected.of(
        goal.measure(cells.counts), np.clip(counts_interval(table, goal.measure, threshold), *_range(goal))
    )
    return Outlook(objective, metrics, cells.counts)


def _range(goal: Goal) -> tuple[float, float]:
    """Of an objective that is no metric."""
    return -1 if goal.objective == "youden" else 0, 1


def outlook(choice: Choice, seed: int = 0) -> Outlook:
    """The figures as seen, less the optimism that cross-validation finds in them."""
    table, goal, is_band = choice.table, choice.goal, isinstance(choice, BandChoice)
    if (smallest := min(side.independent_cases for side in table.classes)) < 3:
        cases = "subjects with" if table.has_subjects else "cases of"
        raise InputError(
            f"Estimating results on new data needs 3 {cases} each class, and one class has {smallest:.2g}."
        )
    random, bins = np.random.default_rng(seed), Bins(table, choice.cuts)
    optimism = np.mean([_optimism(choice, bins, *split) for split in bins.splits(random)], 0)
    flagged = np.clip(table.at(choice.cuts).stacked()[:2] - optimism[:2], 0, bins.totals)
    below, above = (Counts(*flagged[:, cut], *(bins.totals - flagged)[:, cut]) for cut in (0, -1))
    seen = judged(choice, choice.costs)

    def corrected(key: str) -> Floats | float:
        if key == "cost":
            return float(seen.metrics[key].value - optimism[2].sum())
        if key == "reviewed":
            return max(float(below.tp + below.fp - above.tp - above.fp), 0) / table.total
        return METRICS[key].compute(below if key in RULING_OUT else above)

    metrics = {
        key: figure.moved_to(corrected(key), BOUNDED[key].lowest, BOUNDED[key].highest)
        for key, figure in seen.metrics.items()
    }
    objective = metrics.get(goal.objective_text) or seen.objective.moved_to(
        goal.measure(above), *_range(goal)
    )
    if is_band:
        return Outlook(objective, metrics, above)
    gaps = np.hstack([_cut_again(choice, bins, bins.resampled(random)) for _ in range(ROUNDS)])
    return Outlook(objective, metrics, above, _about_as_good(choice, gaps))


def _optimism(choice: Choice, bins: Bins, tuning: Floats, held_out: Floats) -> Floats:
    """`Bins.optimism`, with a column for each cut."""
    if isinstance(choice, BandChoice):
        gaps, prices = _band_again(choice, bins, tuning), _band_prices(choice.costs, bins)
    else:
        gaps, prices = [_cut_again(choice, bins, tuning)], [bins.prices(choice.costs)]
    by_cut = zip(gaps, prices, strict=True)
    return np.transpose([bins.optimism(tuning, held_out, gap.mean(0), own) for gap, own in by_cut])


def _cut_again(choice: Choice, bins: Bins, samples: Floats) -> Floats:
    """For each sample, the gap between its scores in which the goal puts the threshold."""
    goal, (scaled, counts) = choice.goal, bins.counted(samples)
    cost = _cost(scaled, bins.prices(choice.costs))
    merit = -cost if goal.objective == "cost" else goal.merit(counts)
    allowed = ~np.isnan(merit) & _are_distinct(samples)
    for wanted in choice.in_effect:
        reached = cost if wanted.key == "cost" else METRICS[wanted.key].compute(counts)
        allowed = _nearly_meeting(wanted, reached, allowed)
    return bins.gaps(samples, best_cut(goal, merit, allowed))


def _band_again(choice: BandChoice, bins: Bins, samples: Floats) -> list[Floats]:
    """The same for the lower cut, and for the threshold."""
    parts, (scaled, counts) = [], bins.counted(samples)
    by_cut = _band_prices(objective_costs(choice.goal, choice.costs), bins)
    for prices, keys in zip(by_cut, (RULING_OUT, RULING_IN), strict=True):
        allowed = _are_distinct(samples)
        for wanted in (each for each in choice.in_effect if each.key in keys):
            allowed = _nearly_meeting(wanted, METRICS[wanted.key].compute(counts), allowed)
        parts.append(np.where(allowed, _cost(scaled, prices), np.inf)[:, ::-1])
    below, room = ratio(counts.fn + counts.tn, choice.table.total)[:, ::-1], review_room(choice.in_effect)
    pairs = []
    for lower, upper, shares in zip(*parts, below, strict=True):
        pair = best_pair(lower, upper, shares, room) or best_pair(lower, upper, shares)
        pairs.append(pair or (upper.argmin(), upper.argmin()))
    return [bins.gaps(samples, len(bins.cuts) - 1 - places) for places in np.transpose(pairs)]


def _band_prices(costs: Costs, bins: Bins) -> list[Floats]:
    """`Bins.prices` for each of `cost_parts`."""
    whole, review = bins.prices(costs), review_of(costs.scenario)
    lower = whole * np.array([[review.accuracy], [1 - review.accuracy]])
    lower[0] += review.cost * costs.to_volume * bins.weight
    return [lower, whole - lower]


def _cost(samples: Floats, prices: Floats) -> Floats:
    """Of each sample at each cut."""
    flagging, clearing = prices
    added, idle = (samples * (flagging - clearing)).sum(1), (samples * clearing).sum((1, 2))[:, None]
    return np.asarray(idle + np.cumulative_sum(added, axis=-1, include_initial=True))


def _are_distinct(samples: Floats) -> Bools:
    """Whether each cut flags more of its sample than the one before."""
    return np.insert(samples.any(1), 0, True, axis=1)


def _nearly_meeting(wanted: Requirement, reached: Floats, allowed: Bools) -> Bools:
    """A sample that cannot meet the requirement comes as near as it can."""
    margin = np.where(allowed, np.nan_to_num(wanted.margin(reached), nan=-np.inf), -np.inf)
    return np.asarray(allowed & (wanted.holds(reached) | (margin == margin.max(-1, keepdims=True))))


def _about_as_good(choice: Choice, gaps: Floats) -> tuple[float, float]:
    bottom, top = float(np.quantile(gaps[0], 0.01)), float(np.quantile(gaps[1], 0.99))
    bottom, top = _past_a_heavy_case(choice.table, bottom, top)
    # Rounded inwards by a hair, for short numbers.
    hair = (top - bottom) / 50
    if hair > 0:
        bottom, top = shortest_between(bottom, bottom + hair), shortest_between(top - hair, top)
    return min(bottom, choice.threshold), max(top, choice.threshold)


def _past_a_heavy_case(table: CountTable, bottom: float, top: float) -> tuple[float, float]:
    """Where one class's cases outweigh the other's, resamples only ever choose next to one of them.

    So each end moves on by as many light cases as one heavy case outweighs, up to the next heavy case.
    """
    light, heavy = sorted(table.classes, key=case_weight)
    reach = int(case_weight(heavy) / case_weight(light) - 1) * case_weight(light)
    if not reach:
        return bottom, top
    above = light.weight_from(np.searchsorted(light.scores, [bottom, top])) + np.array([reach, -reach])
    lower, higher = light.quantiles(above / light.total)
    below, over = np.searchsorted(heavy.scores, [bottom, top]) + np.array([-1, 0])
    lower = max(lower, heavy.scores[below]) if below >= 0 else lower
    higher = min(higher, heavy.scores[over]) if over < len(heavy) else higher
    return min(bottom, float(lower)), max(top, float(higher))
