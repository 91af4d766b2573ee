"""A model's predictions, row by row. Inputs are checked before they get here."""

from dataclasses import dataclass, field, replace
from typing import Self

from evaluator.stats.arrays import Bools, Floats, Ints, arrays_at
from evaluator.stats.origin import Origin


@dataclass(frozen=True, eq=False)
class Tally:
    """What is left of rows that were counted together, for each entry that stands for them."""

    rows: Floats
    #: The sum of the rows' squared weights. Only sampling weights have it.
    squares: Floats | None = None
    #: The top of the entry's bin, whose bottom is its score. None where no bin holds two different scores.
    highest: Floats | None = None

    def take(self, entries: Ints | Bools) -> Self:
        return replace(self, **arrays_at(self, entries))


@dataclass(frozen=True, eq=False)
class Predictions:
    """Aligned rows of a two-class problem. Scores are finite, and weights are finite and not negative."""

    is_positive: Bools
    score: Floats
    weight: Floats | None = None
    #: Whether weights are sampling weights. Otherwise each is a number of identical rows.
    sampled: bool = False
    #: Set where rows were counted together. An entry is then a class in one bin, with its rows' total weight.
    tally: Tally | None = None
    #: Each row's subject, as a code from 0. Rows of one subject are not independent of each other.
    subject: Ints | None = None
    #: Each row's cross-validation fold, as a code from 0.
    fold: Ints | None = None
    origin: Origin = field(default_factory=Origin)

    def __len__(self) -> int:
        return len(self.score)

    @property
    def rows(self) -> int:
        return int(self.tally.rows.sum()) if self.tally else len(self)

    @property
    def repeats(self) -> Floats | None:
        """The number of rows in each entry, where that is not one."""
        return self.tally.rows if self.tally else None

    @property
    def squares(self) -> Floats | None:
        """Each entry's sum of squared sampling weights."""
        if self.tally:
            return self.tally.squares
        return self.weight**2 if self.sampled and self.weight is not None else None

    @property
    def case_squares(self) -> Floats | None:
        """Each entry's sum of its cases' squared weights, of either kind. None where that is 1."""
        return self.weight if (squares := self.squares) is None else squares

    @property
    def highest(self) -> Floats:
        return self.score if self.tally is None or self.tally.highest is None else self.tally.highest

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, tally=self.tally.take(rows) if self.tally else None, **arrays_at(self, rows))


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
    #: As in `Predictions`.
    subject: Ints | None = None
    fold: Ints | None = None
    #: Like `probabilities`, where the model gives scores on another scale, such as logits.
    raw_scores: Floats | None = None
    origin: Origin = field(default_factory=Origin)

    @property
    def class_scores(self) -> Floats | None:
        return self.raw_scores if self.probabilities is None else self.probabilities

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def rows(self) -> int:
        return len(self)

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, **arrays_at(self, rows))

    def as_binary(self, is_positive: Bools, score: Floats) -> Predictions:
        """A two-class question about the same rows."""
        return Predictions(
            is_positive, score, self.weight, self.sampled, subject=self.subject, fold=self.fold
        )
