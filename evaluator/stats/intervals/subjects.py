"""Rows of one subject err together. A *design effect* is how many times that multiplies a variance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.effort import in_parallel, once_each
from evaluator.stats.sums import earlier_in_subject, weight_by

#: The cells, from a subject's flagged positives, flagged negatives, positives and negatives.
_TO_CELLS = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [-1, 0, 1, 0], [0, -1, 0, 1]])


class Likeness(NamedTuple):
    """How alike a class's rows are within a subject. Both figures are 1 for independent rows."""

    #: The design effect in the middle of the class's scores, where there is most data to judge it by.
    typical_effect: float
    #: What a variance must be multiplied by because few subjects estimate it. It is part of the above.
    allowance: float


@once_each
def likeness(side: ClassScores) -> Likeness:
    if side.subjects is None or not len(side):
        return Likeness(1, 1)
    # The effect if a subject's rows were all the same.
    most = max(side.effective_size / side.effective_subjects, 1)
    median = side.quantiles(np.array(0.5))
    cuts = np.array([np.searchsorted(side.scores, median, end) for end in ("left", "right")])
    shares = side.weight_from(cuts) / side.total
    nearer = np.abs(shares - 0.5).argmin()
    residuals = (np.arange(len(side)) >= cuts[nearer]) - shares[nearer]
    apart = np.sum(residuals**2 if side.case_squares is None else side.case_squares * residuals**2)
    together = np.square(side.by_subject(residuals) / side.scale).sum()
    # One more subject, whose rows are all the same, decides where ties leave nothing to go by.
    imagined = most * (side.total / side.scale / side.effective_size) ** 2 / 4
    effect = float(np.clip((together + most * imagined) / (apart + imagined), 1, most))
    allowance = _few_cases_factor(side.effective_subjects) / _few_cases_factor(side.effective_size)
    allowance = float(np.clip(allowance, 1, most / effect)) if side.effective_subjects >= 2 else most / effect
    return Likeness(effect * allowance, allowance)


def _few_cases_factor(cases: float) -> float:
    """Bessel's correction and Student's t in place of the normal quantile, as a factor of a variance."""
    freedom = max(cases - 1, 1)
    return float((1 + 1 / freedom) * (stdtrit(freedom, 0.975) / ndtri(0.975)) ** 2)


def design_effect(
    table: CountTable, slopes: Floats, variances: Floats, products: Floats, case_weights: Floats
) -> Floats:
    """For a figure with these slopes by the four cells, which are the first axis of every argument.

    A cell that few subjects reach understates the effect, so each gains an imagined, typical subject.
    """
    across = (4, *[1] * (slopes.ndim - 1))
    typical, allowance = np.tile(np.transpose([likeness(side) for side in table.classes]), 2)
    typical, widened = typical.reshape(across), slopes * np.sqrt(allowance).reshape(across)
    imagined = typical * (slopes * case_weights.reshape(across)) ** 2
    together = np.einsum("i...,ij...,j...->...", widened, products, widened) + (typical * imagined).sum(0)
    effect = ratio(together, (slopes**2 * variances + imagined).sum(0))
    return np.where(np.isnan(effect), typical.max(), np.maximum(effect, 1))


def cell_products(table: CountTable, thresholds: ArrayLike) -> Floats:
    """For each pair of cells (the first two axes), the sum over subjects of their two counts multiplied."""
    cuts = np.asarray(thresholds, dtype=np.float64)
    running = _running_products(table)
    (tp_tp, tp_fp, tp_p, tp_n), (fp_tp, fp_fp, fp_p, fp_n) = (
        sums[:, len(side) - np.searchsorted(side.scores, cuts)]
        for sums, side in zip(running, table.classes, strict=True)
    )
    p_p, p_n, n_n = (np.full(cuts.shape, whole) for whole in (*running[0][2:, -1], running[1][3, -1]))
    products = [
        [tp_tp, tp_fp + fp_tp, tp_p, tp_n],
        [tp_fp + fp_tp, fp_fp, fp_p, fp_n],
        [tp_p, fp_p, p_p, p_n],
        [tp_n, fp_n, p_n, n_n],
    ]
    to_cells = _TO_CELLS * np.tile([side.scale for side in table.classes], 2)
    return np.asarray(np.einsum("ik,jl,kl...->ij...", to_cells, to_cells, np.array(products)))


@once_each
def _running_products(table: CountTable) -> list[Floats]:
    """By class, from the top score down: its flagged count times each of the four counts of `_TO_CELLS`.

    As the threshold passes a row, a product grows by the row's weight times its subject's other count so
    far. So a subject's k-th row adds 2k - 1 to the square of its own count.
    """
    positives = len(table.positives)
    subjects = np.concatenate([np.asarray(side.subjects) for side in table.classes])
    weight = np.concatenate([side.entry_weights for side in table.classes])
    by_class = np.zeros((2, len(weight)))
    by_class[0, :positives], by_class[1, positives:] = weight[:positives], weight[positives:]
    descending = np.argsort(np.concatenate([side.scores for side in table.classes]), stable=True)[::-1]
    above = earlier_in_subject(subjects, descending, by_class)
    totals = [weight_by(subjects, 0, own) for own in by_class]

    def running(side: int) -> Floats:
        entries = np.s_[positives:] if side else np.s_[:positives]
        own, sums = weight[entries], np.zeros((4, len(table.classes[side]) + 1))
        others = [*above[:, entries], *(total[subjects[entries]] for total in totals)]
        others[side] = 2 * others[side] + own
        for row, other in zip(sums, others, strict=True):
            np.cumsum((own * other)[::-1], out=row[1:])
        return sums

    return in_parallel(running, range(2), len(table))


def bin_products(table: CountTable, edges: Floats) -> Floats:
    """As `cell_products`, but as though just the scores from one edge to the next were flagged."""
    totals = table.by_subject()
    entries = [np.searchsorted(side.scores, edges) for side in table.classes]

    def of_bin(index: int) -> Floats:
        inside = np.zeros_like(totals)
        for sums, side, ends in zip(inside, table.classes, entries, strict=True):
            sums += side.take(slice(*ends[index : index + 2])).by_subject(size=len(sums))
        cells = np.concatenate([inside, totals - inside])
        return cells @ cells.T

    return np.stack(list(map(of_bin, range(len(edges) - 1))), -1)
