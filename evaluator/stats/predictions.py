"""A model's predictions, row by row. Inputs are checked before they get here."""

from dataclasses import dataclass, replace
from typing import Self

from evaluator.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Predictions:
    """Aligned rows of a two-class problem. Scores are finite, and weights are finite and not negative."""

    is_positive: Bools
    score: Floats
    weight: Floats | None = None
    #: Whether weights are sampling weights. Otherwise each is a number of identical rows.
    sampled: bool = False

    def __len__(self) -> int:
        return len(self.score)

    def take(self, rows: Ints | Bools) -> Self:
        weight = None if self.weight is None else self.weight[rows]
        return replace(self, is_positive=self.is_positive[rows], score=self.score[rows], weight=weight)


@dataclass(frozen=True, eq=False)
class ClassPredictions:
    """Aligned rows of a problem with more than two classes, each coded as its index in `classes`."""

    classes: tuple[str, ...]
    truth: Ints
    predicted: Ints
    #: How sure the model is of the predicted class, where it says.
    confidence: Floats | None = None
    #: One row a case and one column a class, where the model gives them.
    probabilities: Floats | None = None
    weight: Floats | None = None
    sampled: bool = False

    def __len__(self) -> int:
        return len(self.truth)
