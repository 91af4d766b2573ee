"""A mapping from scores to probabilities: a few numbers that can be applied, saved and passed on."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from evaluator.notices import InputError
from evaluator.stats.arrays import Floats, lowest_float

Method = Literal["logistic", "isotonic"]
METHODS: tuple[Method, ...] = ("logistic", "isotonic")


class _Mapping(ABC):
    @property
    @abstractmethod
    def rises(self) -> bool: ...

    @abstractmethod
    def apply(self, scores: ArrayLike) -> Floats:
        """The probability for each score."""

    def scores_reaching(self, probabilities: ArrayLike) -> Floats:
        """For a rising mapping, the lowest score that gets at least each. Infinite if none or all do.

        Cutting either scale then flags the very same cases.
        """
        wanted = np.asarray(probabilities, dtype=np.float64)
        return lowest_float(lambda scores: self.apply(scores) >= wanted, wanted.shape)


@dataclass(frozen=True, kw_only=True)
class Logistic(_Mapping):
    """1 / (1 + exp(-(intercept + slope × x))), where x is the score or its log-odds."""

    method: Literal["logistic"]
    slope: float
    intercept: float
    #: Set where x is the log-odds, of the score clipped to this range, since 0 and 1 have none.
    log_odds_within: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        low, high = self.log_odds_within or (0.5, 0.5)
        if not (math.isfinite(self.slope + self.intercept) and 0 < low <= high < 1):
            raise InputError("A logistic mapping needs finite numbers, and a range inside 0 to 1.")

    @property
    def rises(self) -> bool:
        return self.slope > 0

    def apply(self, scores: ArrayLike) -> Floats:
        return np.asarray(expit(self.intercept + self.slope * regressor(scores, self.log_odds_within)))


def regressor(scores: ArrayLike, log_odds_within: tuple[float, float] | None) -> Floats:
    values = np.asarray(scores, dtype=np.float64)
    return values if log_odds_within is None else np.asarray(logit(np.clip(values, *log_odds_within)))


@dataclass(frozen=True, kw_only=True)
class Isotonic(_Mapping):
    """Straight lines between these points, and level beyond the first and the last."""

    method: Literal["isotonic"]
    scores: tuple[float, ...]
    probabilities: tuple[float, ...]

    def __post_init__(self) -> None:
        rises = all(a < b for a, b in pairwise((-math.inf, *self.scores, math.inf)))
        never_falls = all(a <= b for a, b in pairwise((0, *self.probabilities, 1)))
        if not (rises and never_falls and len(self.scores) == len(self.probabilities) > 0):
            raise InputError(
                "An isotonic mapping needs rising scores, each with a probability that never falls."
            )

    @property
    def rises(self) -> bool:
        return self.probabilities[0] < self.probabilities[-1]

    def apply(self, scores: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(scores, dtype=np.float64), self.scores, self.probabilities))


ScoreMapping = Logistic | Isotonic
