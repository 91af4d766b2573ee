"""The variance of a difference between models on the same rows, from each row's influence on each model."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from evaluator.stats.arrays import Floats, blocks
from evaluator.stats.comparison.differences import Contest
from evaluator.stats.counts import CountTable, ranked_rows
from evaluator.stats.effort import in_parallel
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
        by_row = np.zeros(len(model))
        for chunk in influence(table):
            for rows, scale, (values, edges) in zip(ranked_rows(model), scales, chunk, strict=True):
                by_row[rows[edges[0] : edges[1]]] = scale * values[0]  # often most of the class
                by_row[rows[edges[1] : edges[-1]]] = Steps(scale * values[1:], edges[1:]).by_entry()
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


def squared_distances(contest: Contest, deviations: Sequence[Floats]) -> Floats:
    """Between each pair's deviations, which is the variance of their difference."""

    def between(a: Floats, b: Floats) -> float:
        return float(sum(np.square(a[rows] - b[rows]).sum() for rows in blocks(len(a))))

    return np.array([between(deviations[a], deviations[b]) for a, b in contest.pairs])
