"""Differences between models, corrected for how many pairs were compared, and the verdict on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from evaluator.notices import InputError
from evaluator.stats.arrays import ROUNDING, Floats, Ints, ratio
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import in_parallel
from evaluator.stats.intervals.bounds import LEVEL
from evaluator.stats.predictions import Predictions

#: How often chance alone may produce a finding, across everything that is tested together.
FALSE_ALARMS = round(1 - LEVEL, 10)


def corrected(p: ArrayLike, tests: int) -> Floats:
    """Bonferroni's correction, which holds however the tests are related and has intervals to match."""
    return np.minimum(np.asarray(p, dtype=np.float64) * tests, 1)


@dataclass(frozen=True, eq=False)
class Difference:
    """Model `a` minus model `b`, with an entry for each stop where there are several. NaN where undefined."""

    a: int
    b: int
    value: Floats
    #: Wide enough for the intervals of all pairs to hold together.
    low: Floats
    high: Floats
    z: Floats
    p: Floats
    p_corrected: Floats

    @property
    def winner(self) -> Ints:
        """The index of the model that is clearly higher, or -1 where it is too close to call."""
        return np.where(self.p_corrected < FALSE_ALARMS, np.where(self.value > 0, self.a, self.b), -1)


@dataclass(frozen=True)
class Verdict:
    #: The model with the best value. None where no value is defined.
    leader: int | None
    #: The models that it clearly beats, and those too close to call or impossible to test.
    beaten: tuple[int, ...]
    too_close: tuple[int, ...]

    @property
    def is_clear(self) -> bool:
        return not self.too_close


@dataclass(frozen=True, eq=False)
class Comparison:
    key: str
    paired: bool
    #: One row a model.
    values: Floats
    #: Every pair, in the order given: (0, 1), (0, 2), (1, 2).
    differences: Sequence[Difference]
    higher_is_better: bool = True

    def verdict(self, stop: int = 0) -> Verdict:
        values = self.values.reshape(len(self.values), -1)[:, stop]
        if np.isnan(values).all():
            return Verdict(None, (), tuple(range(len(values))))
        leader = int(np.nanargmax(values if self.higher_is_better else -values))
        beaten, too_close = list[int](), list[int]()
        for pair in self.differences:
            if leader in (pair.a, pair.b):
                is_clear = pair.p_corrected.flat[stop] < FALSE_ALARMS
                (beaten if is_clear else too_close).append(pair.b if pair.a == leader else pair.a)
        return Verdict(leader, tuple(beaten), tuple(too_close))


@dataclass(frozen=True, eq=False)
class Contest:
    """The models to compare, with their count tables."""

    models: Sequence[Predictions]
    tables: Sequence[CountTable]
    paired: bool
    #: How many more models these were picked from by their results, which the correction allows for.
    passed_over: int = 0

    @classmethod
    def of(cls, models: Sequence[Predictions], *, same_rows: bool, prevalence: float | None = None) -> Self:
        """Only the caller can know that rows are the same cases; other labels or weights overrule it."""
        paired = same_rows and all(_aligned(models[0], model) for model in models[1:])
        if paired and (known := [model.subject for model in models if model.subject is not None]):
            # The same rows have the same subjects, even if only one file names them.
            models = [
                each if each.subject is known[0] else replace(each, subject=known[0]) for each in models
            ]
        tables = in_parallel(CountTable.of, models, len(models[0]))
        if prevalence is not None:
            if not all(table.has_both_classes for table in tables):
                raise InputError("An assumed prevalence needs cases of both classes.")
            tables = [table.with_prevalence(prevalence) for table in tables]
        return cls(models, tables, paired)

    def among(self, picked: Sequence[int]) -> Self:
        models, tables = [self.models[index] for index in picked], [self.tables[index] for index in picked]
        return replace(self, models=models, tables=tables, passed_over=len(self.models) - len(picked))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.models)), 2))

    def by_pair(self, by_model: ArrayLike) -> Floats:
        """Two rows: the figure of each pair's first model, and of its second."""
        return np.asarray(by_model, dtype=np.float64).take(np.transpose(self.pairs))

    def t_tests(self, key: str, values: Floats, variances: Floats, freedom: ArrayLike) -> Comparison:
        """Given each model's value, and the variance and degrees of freedom of each pair's difference."""

        def test(pair: tuple[int, int], se: Floats, freedom: float) -> Difference:
            value = values[pair[0]] - values[pair[1]]
            value = np.where(abs(value) < ROUNDING, 0.0, value)
            z = ratio(value, np.where(value == 0, se + 1, se))
            return self.difference(pair, value, value, se, z, 2 * stdtr(freedom, -abs(z)), freedom)

        differences = map(test, self.pairs, np.sqrt(variances), np.broadcast_to(freedom, len(variances)))
        return Comparison(key, self.paired, values, list(differences))

    def difference(
        self,
        pair: tuple[int, int],
        value: Floats,
        centre: Floats,
        se: Floats,
        z: Floats,
        p: Floats,
        freedom: float = np.inf,
    ) -> Difference:
        """A pair's test, corrected, with the interval `centre` ± so many `se`."""
        tests = math.comb(len(self.models) + self.passed_over, 2)
        reach, p_corrected = stdtrit(freedom, 1 - FALSE_ALARMS / (2 * tests)) * se, corrected(p, tests)
        # An interval always holds the estimate, and never claims more than the test does.
        held = np.where(p_corrected < FALSE_ALARMS, value, 0)
        low = np.clip(centre - reach, -1, np.minimum(value, held))
        high = np.clip(centre + reach, np.maximum(value, held), 1)
        return Difference(*pair, value, low, high, z, p, p_corrected)


def _aligned(first: Predictions, second: Predictions) -> bool:
    if first.weight is None or second.weight is None:
        same_weights = first.weight is second.weight
    else:
        same_weights = first.sampled == second.sampled and np.array_equal(first.weight, second.weight)
    return same_weights and np.array_equal(first.is_positive, second.is_positive)
