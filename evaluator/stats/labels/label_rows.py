"""The rows of a multilabel problem."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evaluator.stats.arrays import Bools, Floats, Ints, arrays_at
from evaluator.stats.effort import once_each
from evaluator.stats.predictions import Predictions, Tally

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class LabelPredictions:
    """One row a case and one column a label."""

    labels: tuple[str, ...]
    #: 1, 0 or `UNKNOWN`, which leaves the case out for that label alone.
    truth: NDArray[np.int8]
    #: Minus infinity where there is none, and the truth is then unknown.
    scores: Floats
    #: As in `Predictions`.
    weight: Floats | None = None
    sampled: bool = False
    subject: Ints | None = None
    fold: Ints | None = None
    repeats: Floats | None = None

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def rows(self) -> int:
        return len(self) if self.repeats is None else int(self.repeats.sum())

    def take(self, rows: Ints | Bools) -> Self:
        # Work goes a label at a time, so each label's values are kept side by side.
        columns: dict[str, Any] = {
            name: np.asfortranarray(part) for name, part in arrays_at(self, rows).items()
        }
        return replace(self, **columns)

    def as_binary(self, is_positive: Bools, score: Floats, is_known: Bools) -> Predictions:
        """A two-class question about the rows for which it has an answer."""
        rows = Predictions(
            is_positive, score, self.weight, self.sampled, subject=self.subject, fold=self.fold
        )
        rows = rows if self.repeats is None else replace(rows, tally=Tally(self.repeats))
        return rows if is_known.all() else rows.take(is_known)

    @once_each
    def of_label(self, index: int) -> Predictions:
        truth = self.truth[:, index]
        return self.as_binary(truth == 1, self.scores[:, index], truth != UNKNOWN)

    @property
    @once_each
    def has_a_label(self) -> Bools:
        return np.asarray((self.truth == 1).any(axis=1))

    @property
    @once_each
    def is_clean(self) -> Bools:
        """Known to have no label. A case with none that is known, but a blank, is neither this nor that."""
        return np.asarray((self.truth == 0).all(axis=1))

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self)) if self.weight is None else self.weight
