"""What a scenario costs at each threshold."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from evaluator.notices import InputError
from evaluator.stats.arrays import Floats, Ints, ratio
from evaluator.stats.choice.scenario import Cost, Scenario
from evaluator.stats.counts import CELLS, ClassScores, Counts, CountTable, ranked_rows
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.bounds import CLASS_CELLS, count_limits, counts_interval
from evaluator.stats.intervals.subjects import cell_products, design_effect
from evaluator.stats.intervals.variances import count_variances
from evaluator.stats.metrics import METRICS
from evaluator.stats.predictions import Predictions


def amount_table(predictions: Predictions, values: Floats, mean_squares: Floats | None = None) -> CountTable:
    """A table that sums a column of finite numbers in place of counting cases.

    Where rows were counted together, `values` are each entry's mean, and `mean_squares` that of the squares.
    """

    def summed(side: ClassScores, rows: Ints) -> ClassScores:
        amounts = values[rows].astype(np.float64, copy=False)
        weighted = amounts if side.weights is None else amounts * side.weights
        squares = amounts**2 if mean_squares is None else mean_squares[rows]
        squares = squares if side.case_squares is None else squares * side.case_squares
        return ClassScores(side.scores, weighted, squares, subjects=side.subjects)

    return CountTable(*map(summed, CountTable.of(predictions).classes, ranked_rows(predictions)))


@once_each
def _of_classes(table: CountTable, *wanted: bool) -> CountTable:
    """With any other class emptied."""
    pairs = zip(table.classes, wanted, strict=True)
    return CountTable(*(side if is_wanted else side.take(np.s_[:0]) for side, is_wanted in pairs))


@dataclass(frozen=True, eq=False)
class Costs:
    """A scenario's costs on one table, for the scenario's volume."""

    #: At the assumed prevalence already, if there is one.
    table: CountTable
    scenario: Scenario
    #: An `amount_table` for each of the scenario's columns.
    amounts: Mapping[str, CountTable] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for column in self.scenario.columns:
            if column not in self.amounts:
                raise InputError(f"Costs come from column {column!r}, which this data does not have.")

    def at(self, thresholds: ArrayLike) -> Floats:
        """The total. Infinity flags nobody, and minus infinity everybody."""
        return self.by_outcome(thresholds).sum()

    def reached(self, key: str, thresholds: ArrayLike, counts: Counts) -> Floats:
        """What a requirement bounds, the cost or a metric, given the table's counts at these thresholds."""
        return self.by_outcome(thresholds, counts).sum() if key == "cost" else METRICS[key].compute(counts)

    def by_outcome(self, thresholds: ArrayLike, counts: Counts | None = None) -> Counts:
        """`counts` are the table's at these thresholds, if they are at hand."""
        counts = counts or self.table.at(thresholds)
        sums = {column: self._priced(column).at(thresholds) for column in self.scenario.columns}
        parts = {}
        for cell, cost in self.scenario.costs.items():
            parts[cell] = self.to_volume * cost.fixed * getattr(counts, cell)
            if cost.column is not None:
                parts[cell] = parts[cell] + self._per_amount(cell) * getattr(sums[cost.column], cell)
        return Counts(**parts)

    def interval(self, thresholds: ArrayLike) -> tuple[Floats, Floats]:
        """95% limits for the average total over many such volumes, at thresholds fixed in advance."""
        costs = self.scenario.costs

        def fixed(counts: Counts) -> Floats:
            parts = (costs[cell].fixed * getattr(counts, cell) for cell in CELLS)
            return self.to_volume * Counts(*parts).sum()

        extremes = self.volume * np.array([cost.fixed for cost in costs.values()])
        low, high = np.clip(counts_interval(self.table, fixed, thresholds), extremes.min(), extremes.max())
        effects = [np.zeros_like(low)]
        for column in self.scenario.columns:
            effects += self._amount_changes(column, thresholds)
        down, up = (np.linalg.norm(part(effects, 0), axis=0) for part in (np.minimum, np.maximum))
        from_amounts = self.at(thresholds) - fixed(self.table.at(thresholds))
        return np.asarray(low + from_amounts - down), np.asarray(high + from_amounts + up)

    def _amount_changes(self, column: str, thresholds: ArrayLike) -> list[Floats]:
        """What it does to the total to move each cell's sum of a column to each of its limits."""
        amounts = self._priced(column)
        squares = count_variances(amounts)
        summed, spread = amounts.at(thresholds).stacked(), squares.at(thresholds).stacked()
        across = (4, *[1] * (summed.ndim - 1))
        priced = [self._per_amount(cell) * (self.scenario.costs[cell].column == column) for cell in CELLS]
        by_class = [
            whole.total / (max(abs(side.total), whole.total**0.5) or 1)
            for side, whole in zip(amounts.classes, squares.classes, strict=True)
        ]
        slopes, typical = np.reshape(priced, across), np.tile(by_class, 2).reshape(across)
        if amounts.has_subjects:
            effect = design_effect(self.table, slopes, spread, cell_products(amounts, thresholds), typical)
            spread, typical = effect * spread, effect * typical
        # Amounts of both signs may cancel in a sum, and vary no less for it.
        size, factor = np.maximum(np.abs(summed), np.sqrt(spread)), slopes * np.where(summed < 0, -1, 1)
        return [change for limit in count_limits(size, spread, typical) for change in factor * (limit - size)]

    @property
    def ratio(self) -> float:
        """How many false alarms one miss is worth, each against the right call. NaN unless both cost."""
        ends = self.by_outcome([np.inf, -np.inf])
        miss = ratio(ends.fn[0] - ends.tp[1], self.table.positives.total)
        false_alarm = ratio(ends.fp[1] - ends.tn[0], self.table.negatives.total)
        return float(miss / false_alarm) if miss > 0 and false_alarm > 0 else np.nan

    @property
    def false_alarms_may_pay(self) -> bool:
        """Whether flagging a negative might save money. If not, the best cut is at a positive's score."""
        fp, tn = self.scenario.fp, self.scenario.tn
        return fp.fixed < tn.fixed or any(
            (sign * cost.times * amounts < 0).any()
            for cost, sign in ((fp, 1), (tn, -1))
            if cost.column is not None
            and (amounts := self.amounts[cost.column].negatives.weights) is not None
        )

    @property
    def volume(self) -> float:
        return self.scenario.volume_of(self.table)

    @property
    def to_volume(self) -> float:
        """What a count of the table is multiplied by."""
        return self.volume / self.table.total

    def _priced(self, column: str) -> CountTable:
        """A column often prices only the positives, and there is then no need to sum the many negatives."""
        is_priced = (any(self.scenario.costs[cell].column == column for cell in own) for own in CLASS_CELLS)
        return _of_classes(self.amounts[column], *is_priced)

    def _per_amount(self, cell: str) -> float:
        side = self.table.positives if cell in CLASS_CELLS[0] else self.table.negatives
        return self.to_volume * side.scale * self.scenario.costs[cell].times


@once_each
def ratio_range(costs: Costs, threshold: float) -> tuple[float, float]:
    """The values of `Costs.ratio`, from 0 to infinity, at which this threshold is the cheapest.

    NaN if there are none. Where the costs give no ratio, every miss counts alike, as does every false alarm.
    """
    if np.isnan(costs.ratio):
        costs = replace(costs, scenario=Scenario(fp=Cost(1), fn=Cost(1)))
    table = costs.table
    parts = costs.by_outcome(*table.candidates(costs.false_alarms_may_pay, [np.inf, threshold]))
    positives, negatives = (side[:-1] - side[-1] for side in (parts.tp + parts.fn, parts.fp + parts.tn))
    break_even = ratio(-negatives, positives) * costs.ratio
    low = float(break_even.max(where=positives > 0, initial=0))
    high = float(break_even.min(where=positives < 0, initial=np.inf))
    beaten = ((positives == 0) & (negatives < 0)).any() or low > high * (1 + 1e-9)
    return (np.nan, np.nan) if beaten or not table.has_both_classes else (abs(min(low, high)), abs(high))
