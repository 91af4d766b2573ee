"""95% intervals for the calibration intercept and slope. See docs/methods.md."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from evaluator.stats.arrays import Floats, Ints
from evaluator.stats.calibration.fit import fitted_chances, group_starts
from evaluator.stats.counts import ClassScores, CountTable, assumes_prevalence
from evaluator.stats.intervals.bounds import t_quantile
from evaluator.stats.intervals.influence import Steps, centred
from evaluator.stats.intervals.variances import case_weight, clump_weight, variances_of

_UNSEEN_CASES = 0.5


@dataclass(frozen=True, eq=False)
class _Groups:
    """A class's entries in narrow groups, each standing at its middle entry. 0 and 1 stay apart."""

    edges: Ints
    log_odds: Floats
    weights: Floats

    @classmethod
    def of(cls, side: ClassScores) -> Self:
        inner = side.with_log_odds
        edges = np.union1d(inner.start + group_starts(side.scores[inner]), [0, inner.stop, len(side)])
        middles = side.scores[(edges[:-1] + edges[1:]) // 2]
        return cls(edges, logit(middles), -np.diff(side.weight_from(edges)))


def intercept_limits(table: CountTable, intercept: float) -> tuple[float, float]:
    groups = list(map(_Groups.of, table.classes))
    chances = [expit(own.log_odds + intercept) for own in groups]
    return _limits(table, intercept, groups, chances, [np.ones(len(own)) for own in chances])


def slope_limits(table: CountTable, slope: float) -> tuple[float, float]:
    groups = list(map(_Groups.of, table.classes))
    log_odds = np.concatenate([own.log_odds for own in groups])
    weights = np.concatenate([own.weights for own in groups])
    has_odds, positives = np.isfinite(log_odds), len(groups[0].weights)
    log_odds, weights = np.where(has_odds, log_odds, 0), weights * has_odds
    chances, lever = fitted_chances(log_odds, weights, weights[:positives].sum(), slope)
    return _limits(
        table, slope, groups, np.split(chances, [positives]), np.split(has_odds * lever, [positives])
    )


def _limits(
    table: CountTable, value: float, groups: list[_Groups], chances: list[Floats], levers: list[Floats]
) -> tuple[float, float]:
    """For a coefficient of a logistic fit, whose regressor is `levers`, net of any other."""
    if not table.has_two_of_each:
        return np.nan, np.nan
    chance, lever = np.concatenate(chances), np.concatenate(levers)
    weight = np.concatenate([own.weights for own in groups])
    informations = weight * chance * (1 - chance) * lever**2
    influence = [
        Steps((truth - own_chance) * own_lever / informations.sum(), own.edges)
        for truth, own, own_chance, own_lever in zip((1, 0), groups, chances, levers, strict=True)
    ]
    # Residuals know nothing of the surprises that the sample happens to lack, but the fitted chances do.
    yes, no = map(case_weight, table.classes)
    expected = informations @ ((1 - chance) * yes + chance * no) / informations.sum() ** 2
    if assumes_prevalence(table):  # what a class's cases share does not vary
        influence = centred(table, influence)
        shared = (weight * chance * (1 - chance)) @ lever / informations.sum()
        expected -= shared**2 * (yes / table.positives.total + no / table.negatives.total)
    variance = max(variances_of(table, [influence]).sum(), expected)
    # A sample often lacks the worst surprises: cases, or whole subjects, that score like the other class.
    for other, truth in enumerate((0, 1)):
        surprise = (truth - chances[other]) * levers[other] / informations.sum()
        typical = np.average(surprise**2, weights=groups[other].weights)
        variance += _UNSEEN_CASES * clump_weight(table.classes[1 - other]) ** 2 * typical
    reach = t_quantile(max(table.fewest_subjects - 1, 1)) * float(np.sqrt(variance))
    return value - reach, value + reach
