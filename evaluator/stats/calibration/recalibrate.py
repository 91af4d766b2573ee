"""scikit-learn's logistic and isotonic fits of outcome to score."""

import numpy as np
from scipy.special import logit

from evaluator.stats.arrays import Floats, run_starts
from evaluator.stats.calibration.fit import group_means, narrow_groups
from evaluator.stats.calibration.mapping import Isotonic, Logistic, Method, ScoreMapping, regressor
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.intervals.variances import case_weight

#: Beyond so many entries, a class is fitted in groups that are too narrow to move a logistic fit.
_GROUPS = 1 << 11
_EPSILON = float(np.finfo(np.float64).eps)


def fit_mapping(table: CountTable, method: Method, probabilities: bool) -> ScoreMapping:
    """`probabilities` says whether the scores are meant as such, which a part of them cannot tell."""
    return _isotonic(table) if method == "isotonic" else _logistic(table, probabilities)


def _logistic(table: CountTable, probabilities: bool) -> Logistic:
    """Platt's method. As in scikit-learn, labels are softened by one case, which keeps the slope finite."""
    from sklearn.linear_model import LogisticRegression

    within = _log_odds_range(table) if probabilities else None
    groups = [_grouped(side, regressor(side.scores, within)) for side in table.classes]
    values, weights = (np.concatenate(part) for part in zip(*groups, strict=True))
    case = min(map(case_weight, table.classes))
    yes, no = (case / (side.total + 2 * case) for side in table.classes)
    target = np.repeat([1 - yes, no], [len(own) for own, _ in groups])
    centre = float(np.average(values, weights=weights))
    if not np.ptp(values):
        return Logistic(method="logistic", slope=0, intercept=float(logit(table.prevalence)))
    spread = float(np.abs(values - centre).max())
    rarer = min(table.prevalence, 1 - table.prevalence)  # so that the tolerance suits any prevalence
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8 * rarer)
    model.fit(
        np.tile((values - centre) / spread, 2)[:, None],
        np.repeat([1, 0], len(values)),
        np.append(weights * target, weights * (1 - target)),
    )
    slope = float(model.coef_.item()) / spread
    intercept = float(model.intercept_.item()) - slope * centre
    return Logistic(method="logistic", slope=slope, intercept=intercept, log_odds_within=within)


def _log_odds_range(table: CountTable) -> tuple[float, float]:
    """A score of exactly 0 or 1 stands halfway to the nearest other, where it cannot dominate the fit."""
    inner = [0.5]
    for side in table.classes:
        between = side.scores[side.with_log_odds]
        inner += [*between[:1].tolist(), *between[-1:].tolist()]
    lowest, highest = table.score_range
    low = min(inner) / 2 if lowest == 0 else min(lowest, _EPSILON)
    high = (1 + max(inner)) / 2 if highest == 1 else 1
    return low or min(inner), min(high, 1 - _EPSILON / 2)


def _grouped(side: ClassScores, ascending: Floats) -> tuple[Floats, Floats]:
    """Means and weights of groups that are narrow both in rank and in value."""
    marks = np.linspace(ascending[0], ascending[-1], _GROUPS, endpoint=False)
    return group_means(side, ascending, narrow_groups(ascending, marks))


def _isotonic(table: CountTable) -> Isotonic:
    from sklearn.isotonic import IsotonicRegression

    # Between two positives the fit is level, so those negatives need only their first and last score.
    positives, negatives = (side.scores for side in table.classes)
    distinct = positives[run_starts(positives)]
    ends = [np.searchsorted(negatives, distinct) - 1, np.searchsorted(negatives, distinct, "right")]
    scores = np.union1d(distinct, negatives.take(np.append(ends, [0, -1]) % len(negatives)))
    edges = [np.append(np.searchsorted(side.scores, scores), len(side)) for side in table.classes]
    yes, no = (
        side.scale * np.diff(np.cumulative_sum(side.entry_weights, include_initial=True)[own])
        for side, own in zip(table.classes, edges, strict=True)
    )
    kept = yes + no > 0  # a tiny weight can be lost to rounding beside huge ones
    scores, yes, weights = scores[kept], yes[kept], (yes + no)[kept]
    # By rank, since scikit-learn takes scores within 1e-15 of each other for one.
    ranks = np.arange(len(scores), dtype=np.float64)
    model = IsotonicRegression(y_min=0, y_max=1).fit(ranks, yes / weights, weights)
    knots, levels = model.X_thresholds_.astype(np.intp), model.y_thresholds_
    # No sample shows that an outcome is impossible, so a step at 0 or 1 is given half a case of the other
    # class, which may take it as far as the next step.
    at_zero, at_one = (weights[np.interp(ranks, knots, levels) == end].sum() for end in (0, 1))
    positive, negative = (case_weight(side) / 2 for side in table.classes)
    floor = levels[levels > 0].min(initial=positive / (at_zero + positive))
    ceiling = levels[levels < 1].max(initial=at_one / (at_one + negative))
    return Isotonic(
        method="isotonic",
        scores=tuple(scores[knots].tolist()),
        probabilities=tuple(np.clip(levels, floor, ceiling).tolist()),
    )
