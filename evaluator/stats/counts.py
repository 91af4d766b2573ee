"""The count table: each class's scores, sorted once, so that counts at any threshold are a binary search."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evaluator.stats.arrays import ROUNDING, Bools, Floats, Ints, arrays_at, run_starts
from evaluator.stats.effort import in_parallel, once_each
from evaluator.stats.predictions import Predictions

CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True, eq=False)
class Counts:
    """Confusion matrices, one for each threshold asked for. Floats, so that products cannot overflow."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats

    def stacked(self) -> Floats:
        """With the cells, in the order of `CELLS`, as a first axis."""
        return np.array([getattr(self, cell) for cell in CELLS])

    def sum(self, cells: Iterable[str] = CELLS) -> Floats:
        return np.asarray(sum(getattr(self, cell) for cell in cells), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class ClassScores:
    """One class's scores in ascending order. An entry is a row, or several rows that were aggregated."""

    scores: Floats
    #: Each entry's weight, above zero. None where every entry is one case.
    weights: Floats | None = None
    #: Each entry's sum of squared weights. Only sampling weights have them.
    squares: Floats | None = None
    #: Multiplies every count, to assume another prevalence. It leaves `effective_size` alone.
    scale: float = 1.0
    #: Where scores are in bins, each entry's top. Its score is its bottom, and the classes share their bins.
    highest: Floats | None = None
    #: Each entry's subject and cross-validation fold, as in `Predictions`.
    subjects: Ints | None = None
    folds: Ints | None = None

    def __len__(self) -> int:
        return len(self.scores)

    def times(self, factor: float) -> Self:
        scaled = copy(self)  # unlike `replace`, this keeps the sums that are worked out, which have no scale
        object.__setattr__(scaled, "scale", self.scale * factor)
        return scaled

    def take(self, entries: Ints | slice) -> Self:
        return replace(self, **arrays_at(self, entries))

    @property
    def entry_weights(self) -> Floats:
        """Without the scale."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def case_squares(self) -> Floats | None:
        """As in `Predictions`, and without the scale."""
        return self.weights if self.squares is None else self.squares

    @property
    def with_log_odds(self) -> slice:
        """The entries above 0 and below 1."""
        return slice(np.searchsorted(self.scores, 0, "right"), np.searchsorted(self.scores, 1))

    @property
    def tops(self) -> Floats:
        """The highest score in each entry."""
        return self.scores if self.highest is None else self.highest

    @property
    def total(self) -> float:
        return float(self.weight_from(np.zeros(1, dtype=np.intp))[0])

    @property
    @once_each
    def effective_size(self) -> float:
        """The number of real cases, or Kish's equivalent of it under sampling weights."""
        if self.weights is None or not len(self):
            return float(len(self))
        weight = float(self.weights.sum())
        return weight if self.squares is None else weight**2 / float(self.squares.sum())

    @property
    def effective_subjects(self) -> float:
        """Kish's equivalent number of equal subjects, or `effective_size` where rows are independent."""
        return self._subject_counts[1]

    @property
    def independent_cases(self) -> float:
        """What to count in judging whether there are enough: subjects, where rows share them."""
        return self._subject_counts[0]

    @property
    @once_each
    def _subject_counts(self) -> tuple[float, float]:
        if self.subjects is None or not len(self):
            return self.effective_size, self.effective_size
        totals = self.by_subject()
        counted, effective = np.count_nonzero(totals), totals.sum() ** 2 / np.square(totals).sum()
        return min(float(counted), self.effective_size), min(float(effective), self.effective_size)

    def by_subject(self, values: Floats | None = None, size: int = 0) -> Floats:
        """Each subject's weight, or its weighted sum of a value for each entry."""
        assert self.subjects is not None
        if values is None or self.weights is None:
            weighted = self.weights if values is None else values
        else:
            weighted = values * self.weights
        return np.float64(self.scale) * np.bincount(self.subjects, weighted, size)

    def weight_from(self, entry: Ints) -> Floats:
        """The weight of this entry and all higher ones."""
        unscaled = len(self) - entry if self.weights is None else self._running_weight[1][entry]
        return np.float64(self.scale) * unscaled

    def weight_before(self, entry: Ints) -> Floats:
        return np.float64(self.scale) * (entry if self.weights is None else self._running_weight[0][entry])

    def sum(self, values: Floats, entries: slice = np.s_[:]) -> float:
        """The weighted sum of a value for each entry."""
        weighted = values[entries] if self.weights is None else values[entries] * self.weights[entries]
        return self.scale * float(weighted.sum())

    def quantiles(self, shares: Floats) -> Floats:
        """The highest score at or above which lies each share of the class."""
        if not len(self):
            return self.scores
        if self.weights is None:
            from_top = np.ceil(shares * len(self)).astype(np.intp)
        else:
            running = self._running_weight[1][::-1]
            from_top = np.searchsorted(running, shares * running[-1])
        return self.scores[len(self) - np.clip(from_top, 1, len(self))]

    @property
    @once_each
    def _running_weight(self) -> tuple[Floats, Floats]:
        """Sums from each end, since subtracting one from the total would lose a small tail to rounding."""
        assert self.weights is not None
        before, onward = np.zeros((2, len(self) + 1))
        np.cumsum(self.weights, out=before[1:])
        np.cumsum(self.weights[::-1], out=onward[-2::-1])
        return before, onward


@dataclass(frozen=True, eq=False)
class CountTable:
    """A two-class evaluation. Predicted positive means `score >= threshold`."""

    positives: ClassScores
    negatives: ClassScores
    #: Under an assumed prevalence, the table without it, which keeps the work that any prevalence can use.
    observed: "CountTable | None" = field(default=None, kw_only=True)

    @staticmethod
    @once_each
    def of(predictions: Predictions) -> "CountTable":
        if any(part is not None for part in (predictions.weight, predictions.subject, predictions.fold)):
            return CountTable.ranked(predictions)

        def side(members: Bools) -> ClassScores:
            scores = np.compress(members, predictions.score)
            scores.sort()  # values in place: several times faster than ranking the rows
            return ClassScores(scores)

        members = (predictions.is_positive, ~predictions.is_positive)
        return CountTable(*in_parallel(side, members, len(predictions)))

    @classmethod
    def ranked(cls, predictions: Predictions) -> Self:
        """The same table by way of `ranked_rows`, for rows that carry more than a score."""

        def side(rows: Ints) -> ClassScores:
            found = predictions.take(rows)
            highest = found.tally.highest if found.tally else None
            return ClassScores(
                found.score,
                found.weight,
                found.squares,
                highest=highest,
                subjects=found.subject,
                folds=found.fold,
            )

        return cls(*in_parallel(side, ranked_rows(predictions), len(predictions)))

    def __len__(self) -> int:
        return len(self.positives) + len(self.negatives)

    def at(self, thresholds: ArrayLike) -> Counts:
        cuts = np.asarray(thresholds, dtype=np.float64)
        return self._from_entries(*(np.asarray(np.searchsorted(side.scores, cuts)) for side in self.classes))

    def candidates(self, every_score: bool, more: ArrayLike) -> tuple[Floats, Counts]:
        """The thresholds that a search tries, and their counts: all scores or the positives', then these."""
        if every_score:
            return (cuts := np.append(self.distinct_scores(), more)), self.at(cuts)
        pairs = zip(self.classes, (self.observed or self)._below_positives(), strict=True)
        entries = (np.append(below, np.searchsorted(side.scores, more)) for side, below in pairs)
        return np.append(self.positives.scores, more), self._from_entries(*entries)

    @once_each  # for every goal, cost and prevalence
    def _below_positives(self) -> list[Ints]:
        return [np.searchsorted(side.scores, self.positives.scores) for side in self.classes]

    def _from_entries(self, positive: Ints, negative: Ints) -> Counts:
        return Counts(
            tp=self.positives.weight_from(positive),
            fp=self.negatives.weight_from(negative),
            fn=self.positives.weight_before(positive),
            tn=self.negatives.weight_before(negative),
        )

    def between(self, edges: Floats) -> Counts:
        """As though just one bin of scores were flagged, which makes its share of positives a precision."""
        at = self.at(edges)
        return Counts(
            at.tp[:-1] - at.tp[1:], at.fp[:-1] - at.fp[1:], at.fn[:-1] + at.tp[1:], at.tn[:-1] + at.fp[1:]
        )

    def with_prevalence(self, prevalence: float) -> Self:
        """The same total, shared between the classes as it is in real use. Needs both classes."""
        positives, negatives = (
            side.times(share * self.total / side.total)
            for side, share in zip(self.classes, (prevalence, 1 - prevalence), strict=True)
        )
        return replace(self, positives=positives, negatives=negatives, observed=self.observed or self)

    def by_subject(self, values: Iterable[Floats | None] = (None, None)) -> Floats:
        """`ClassScores.by_subject` of the positives and the negatives, as two rows."""
        sums = [side.by_subject(own) for side, own in zip(self.classes, values, strict=True)]
        return np.array([np.pad(own, (0, max(map(len, sums)) - len(own))) for own in sums])

    def distinct_scores(self) -> Floats:
        """Every threshold that gives its own counts, ascending, but for the one that flags nobody."""
        merged = np.concatenate([side.scores for side in self.classes])
        merged.sort(kind="stable")  # merges the two sorted runs in one pass
        return merged[run_starts(merged)]

    @property
    def classes(self) -> tuple[ClassScores, ClassScores]:
        return self.positives, self.negatives

    @property
    def total(self) -> float:
        return self.positives.total + self.negatives.total

    @property
    def prevalence(self) -> float:
        return self.positives.total / self.total

    @property
    def has_both_classes(self) -> bool:
        return all(map(len, self.classes))

    @property
    def sampled(self) -> bool:
        return any(side.squares is not None for side in self.classes)

    @property
    def has_subjects(self) -> bool:
        return self.positives.subjects is not None

    @property
    @once_each
    def independent_cases(self) -> float:
        """Of both classes together, in which a subject may have rows of each."""
        apart = sum(side.independent_cases for side in self.classes)
        return min(apart, float(self.by_subject().any(0).sum())) if self.has_subjects else apart

    @property
    def fewest_subjects(self) -> float:
        """The `effective_subjects` of the class that has fewer."""
        return min(side.effective_subjects for side in self.classes)

    @property
    def has_two_of_each(self) -> bool:
        """Which it takes to tell how a figure of the scores varies."""
        return self.fewest_subjects > 1 + ROUNDING

    @property
    def binned(self) -> bool:
        return self.positives.highest is not None

    @property
    def score_range(self) -> tuple[float, float]:
        ends = [float(end) for side in self.classes if len(side) for end in (side.scores[0], side.tops[-1])]
        return min(ends), max(ends)

    @property
    def holds_probabilities(self) -> bool:
        low, high = self.score_range
        return low >= 0 and high <= 1


def assumes_prevalence(table: CountTable) -> bool:
    return any(side.scale != 1 for side in table.classes)


@once_each
def ranked_rows(predictions: Predictions) -> list[Ints]:
    """The positive and the negative rows that have any weight, in the order of their count table."""

    def ranked(members: Bools) -> Ints:
        rows = np.flatnonzero(members if predictions.weight is None else members & (predictions.weight > 0))
        return rows[np.argsort(predictions.score[rows])]

    return in_parallel(ranked, (predictions.is_positive, ~predictions.is_positive), len(predictions))
