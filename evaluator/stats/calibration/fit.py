"""Whether scores can be read as probabilities: Brier score, log loss, calibration intercept and slope."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, log_expit, logit

from evaluator.stats.arrays import Floats, Ints, blocks, lowest_float
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.effort import in_parallel

NOT_PROBABILITIES = "the scores are not probabilities: some lie outside 0 to 1"
_KEYS = ("brier", "log_loss", "calibration_intercept", "calibration_slope")
_CLIP = float(np.finfo(np.float64).eps)  # as scikit-learn clips the log loss of float64
_FLOAT32_CLIP = float(np.finfo(np.float32).eps)
_GROUPS = 1 << 13
_MOST_STEPS = 200


@dataclass(frozen=True)
class Calibration:
    """NaN where undefined, with the reason in `undefined` under the same name."""

    brier: float
    log_loss: float
    #: On the log-odds scale, with the slope held at 1. Above 0, the scores are too low.
    calibration_intercept: float
    #: Below 1, the scores are too extreme.
    calibration_slope: float
    undefined: dict[str, str]


def calibration(table: CountTable) -> Calibration:
    if not table.holds_probabilities:
        return Calibration(np.nan, np.nan, np.nan, np.nan, dict.fromkeys(_KEYS, NOT_PROBABILITIES))
    sides = zip(table.classes, (1, 0), strict=True)
    pieces = [(side.take(entries), truth) for side, truth in sides for entries in blocks(len(side))]
    losses = in_parallel(lambda piece: _losses(*piece), pieces, len(table))
    brier, log_loss = (np.sum(losses, 0) / table.total).tolist()
    fits: list[float | str] = ["there is only one class"] * 2
    if table.has_both_classes:
        positives, negatives = in_parallel(_LogOdds.of, table.classes, len(table))
        fits = [_intercept(positives, negatives), _slope(positives, negatives)]
    intercept, slope = (np.nan if isinstance(fit, str) else fit for fit in fits)
    reasons = {key: fit for key, fit in zip(_KEYS[2:], fits, strict=True) if isinstance(fit, str)}
    return Calibration(brier, log_loss, intercept, slope, reasons)


def _losses(side: ClassScores, truth: int) -> tuple[float, float]:
    """The summed squared error and log loss of some of a class."""
    chances = np.clip(side.scores if truth else 1 - side.scores, _CLIP, 1 - _CLIP)
    return side.sum((side.scores - truth) ** 2), -side.sum(np.log(chances))


def log_loss_lost_in_float32(table: CountTable) -> float:
    """How much lower log loss is with scores clipped as scikit-learn clips float32."""
    positives, negatives = table.classes
    low = positives.take(slice(np.searchsorted(positives.scores, _FLOAT32_CLIP)))
    high = negatives.take(slice(np.searchsorted(negatives.scores, 1 - _FLOAT32_CLIP), None))
    lost = (
        side.sum(np.log(_FLOAT32_CLIP / np.maximum(chances, _CLIP)))
        for side, chances in ((low, low.scores), (high, 1 - high.scores))
    )
    return sum(lost) / table.total


@dataclass(frozen=True, eq=False)
class _LogOdds:
    """A class's log-odds, in groups too narrow to move a fit."""

    values: Floats
    weights: Floats
    #: The scores that have log-odds, and the weight of those that do not.
    scores: Floats
    at_zero: float
    at_one: float

    @classmethod
    def of(cls, side: ClassScores) -> Self:
        inner = side.take(entries := side.with_log_odds)
        values, weights = group_means(inner, logit(inner.scores), group_starts(inner.scores))
        at_zero, at_one = (
            side.weight_before(np.array(entries.start)),
            side.weight_from(np.array(entries.stop)),
        )
        return cls(values, weights, inner.scores, float(at_zero), float(at_one))


def group_starts(scores: Floats) -> Ints:
    """Groups are narrow both in rank and in log-odds."""
    low, high = logit(scores[[0, -1]]) if len(scores) else (0, 0)
    return narrow_groups(scores, expit(np.linspace(low, high, _GROUPS)))


def narrow_groups(ascending: Floats, marks: Floats) -> Ints:
    """Where groups start: at each mark, and at as many even ranks. Few values each stay on their own."""
    if len(ascending) <= len(marks):
        return np.arange(len(ascending))
    by_rank = np.arange(0, len(ascending), len(ascending) // len(marks))
    starts = np.union1d(np.searchsorted(ascending, marks), by_rank)
    return starts[starts < len(ascending)]


def group_means(side: ClassScores, values: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """Of a value for each entry, with each group's weight."""
    weights = side.entry_weights
    totals = np.add.reduceat(weights, starts)
    return np.add.reduceat(weights * values, starts) / totals, side.scale * totals


def best_shift(log_odds: Floats, weights: Floats, positives: float) -> float:
    """What to add to these log-odds for their chances to add up to so many positives."""
    return float(lowest_float(lambda shift: (weights * expit(log_odds + shift)).sum() >= positives))


def fitted_chances(
    log_odds: Floats, weights: Floats, positives: float, slope: float
) -> tuple[Floats, Floats]:
    """Under this slope and its best intercept. With the log-odds net of the intercept: the slope's lever."""
    chances = expit(slope * log_odds + best_shift(slope * log_odds, weights, positives))
    return chances, log_odds - np.average(log_odds, weights=weights * chances * (1 - chances))


def _joined(positives: _LogOdds, negatives: _LogOdds) -> tuple[Floats, Floats]:
    return np.append(positives.values, negatives.values), np.append(positives.weights, negatives.weights)


def _intercept(positives: _LogOdds, negatives: _LogOdds) -> float | str:
    """The shift that makes the scores add up to the number of positives. It cannot move a score of 0 or 1."""
    values, weights = _joined(positives, negatives)
    owed = positives.weights.sum() + positives.at_zero - negatives.at_one
    if not 0 < owed < weights.sum() * (1 - 1e-12):
        return "too many scores are exactly 0 or 1, which have no log-odds"
    return best_shift(values, weights, owed)


def _slope(positives: _LogOdds, negatives: _LogOdds) -> float | str:
    if positives.at_zero or negatives.at_one:
        return "a score of exactly 0 or 1 turned out wrong, and has no log-odds"
    yes, no = positives.scores, negatives.scores
    if len(yes) and len(no) and yes[0] == yes[-1] == no[0] == no[-1]:
        return "the scores do not vary"
    if not (len(yes) and len(no) and yes[0] < no[-1] and no[0] < yes[-1]):
        return "the scores separate the classes, so no finite slope fits best"
    values, weights = _joined(positives, negatives)
    if not np.ptp(values):
        return "the scores do not vary"
    return _fitted_slope(values, np.repeat([1, -1], [len(positives.values), len(negatives.values)]), weights)


def _fitted_slope(values: Floats, signs: Ints, weights: Floats) -> float:
    """Logistic regression by Newton's method, since loading SciPy's optimisers slows a command by a third."""

    def loss(log_odds: Floats) -> float:
        return -float((weights * log_expit(signs * log_odds)).sum())

    slope, fit = 0.0, np.full(len(values), np.log(weights[signs > 0].sum() / weights[signs < 0].sum()))
    for _ in range(_MOST_STEPS):
        residuals = weights * signs * expit(-signs * fit)
        information = weights * np.maximum(expit(fit) * expit(-fit), 1e-100)
        lever = values - np.average(values, weights=information)  # which parts the slope from the intercept
        rise = float((residuals * lever).sum() / (information * lever**2).sum())
        step = residuals.sum() / information.sum() + rise * lever
        while np.abs(step).max() > 10 + np.ptp(fit) or loss(fit + step) > loss(fit) * (1 + 1e-12):
            step, rise = step / 2, rise / 2
        slope, fit = slope + rise, fit + step
        if np.abs(step).max() < 1e-9:
            break
    return slope
