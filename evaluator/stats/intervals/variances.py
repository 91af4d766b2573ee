"""How much counts and areas vary from sample to sample."""

from collections.abc import Iterable

import numpy as np

from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.counts import ClassScores, CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.influence import Steps, influence
from evaluator.stats.intervals.subjects import likeness


@once_each
def count_variances(table: CountTable) -> CountTable:
    """A table whose counts are the sums of squared case weights, and so the variances of this one's."""
    return CountTable(
        *(ClassScores(side.scores, side.case_squares, scale=side.scale**2) for side in table.classes)
    )


def case_weight(side: ClassScores) -> float:
    """What one more case of this class would typically weigh."""
    return side.total / side.effective_size if len(side) else 1.0


def clump_weight(side: ClassScores) -> float:
    """The weight that typically moves as one: a case, or a subject's cases so far as they are alike."""
    return case_weight(side) * likeness(side).typical_effect


def clumps(side: ClassScores) -> float:
    """How many plain cases would tell as much, given any weights and subjects."""
    return side.total / clump_weight(side)


@once_each
def area_variances(table: CountTable, key: str) -> Floats:
    """For AUC this is DeLong's estimate, or with subjects Obuchowski's. Needs both classes."""
    if key == "roc_auc" and table.observed:  # on which the prevalence has no bearing
        return area_variances(table.observed, key)
    return variances_of(table, influence(table, key))


def variances_of(table: CountTable, chunks: Iterable[list[Steps]]) -> Floats:
    """What the positives and the negatives each bring to a figure's, given their influence on it.

    Each case adds its square. Rows of one subject are summed first, and the classes share their covariance.
    """
    if table.has_subjects:
        by_entry = [np.concatenate([steps.by_entry() for steps in own]) for own in zip(*chunks, strict=True)]
        by_subject = table.by_subject(by_entry) * np.sqrt(bessel_corrections(table))[:, None]
        own = np.square(by_subject).sum(1)
        return np.asarray(own * np.nan_to_num(ratio(np.square(by_subject.sum(0)).sum(), own.sum())))
    squares = count_variances(table).classes
    sums = [
        [steps.sum(side, power=2) for steps, side in zip(chunk, squares, strict=True)] for chunk in chunks
    ]
    return np.asarray(np.sum(sums, 0) * bessel_corrections(table))


def bessel_corrections(table: CountTable) -> Floats:
    """n / (n - 1) for the positives and for the negatives."""
    sizes = np.array([side.effective_subjects for side in table.classes])
    return ratio(sizes, np.maximum(sizes - 1, 0))
