"""The variance of a difference between models on the same rows, from each row's influence on each model."""

import weakref
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from evaluator.stats.arrays import Floats, blocks
from evaluator.stats.comparison.differences import Contest
from evaluator.stats.counts import CountTable, ranked_rows
from evaluator.stats.effort import in_parallel, once
from evaluator.stats.intervals.influence import Steps
from evaluator.stats.intervals.variances import bessel_corrections
from evaluator.stats.predictions import Predictions
from evaluator.stats.sums import weight_by


def row_deviations(
    contest: Contest, influence: Callable[[CountTable], Iterable[list[Steps]]]
) -> list[Floats]:
    """By model, each row's influence, scaled for the squares to add up to a variance."""

    def of_model(number: int) -> Floats:
        model, table = contest.models[number], contest.tables[number]
        scales = np.sqrt(bessel_corrections(table)) * [side.scale for side in table.classes]
        chunks = list(influence(table))
        # The lowest run is often most of its class, and filling rows in order is many times quicker.
        by_row: Floats = np.where(model.is_positive, *scales * [steps.values[0] for steps in chunks[0]])
        for place, chunk in enumerate(chunks):
            for rows, scale, (values, edges) in zip(ranked_rows(model), scales, chunk, strict=True):
                rest = np.s_[0 if place else 1 :]
                by_row[rows[edges[rest][0] : edges[-1]]] = Steps(scale * values[rest], edges[rest]).by_entry()
        if model.weight is not None:
            by_row *= model.weight if is_one_case(model) else np.sqrt(model.weight)
        return by_row

    return in_parallel(of_model, range(len(contest.models)), len(contest.models[0]))


def is_one_case(model: Predictions) -> bool:
    """Whether each row is. A count stands for so many independent cases, unless they share a subject."""
    return model.sampled or model.subject is not None


def summed_by_subject(contest: Contest, by_row: Floats) -> Floats:
    subject = contest.models[0].subject
    return by_row if subject is None else weight_by(subject, 0, by_row)


def squared_distances(contest: Contest, figure: Hashable, deviate: Callable[[], Sequence[Floats]]) -> Floats:
    """Between each pair's deviations in a figure, which is the variance of their difference.

    They are kept for any contest of these models at this prevalence, without keeping the other models alive.
    """

    def between(a: Floats, b: Floats) -> float:
        return float(sum(np.square(a[rows] - b[rows]).sum() for rows in blocks(len(a))))

    def of_pairs() -> Floats:
        deviations = deviate()
        return np.array([between(deviations[a], deviations[b]) for a, b in contest.pairs])

    first, *others = contest.models
    scales = tuple(side.scale for side in contest.tables[0].classes)
    return once(first, "squared_distances", (figure, scales, *map(weakref.ref, others)), of_pairs)
