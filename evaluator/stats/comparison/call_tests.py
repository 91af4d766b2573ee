"""Whether models differ in how many calls they get right. See docs/methods.md."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, ndtr

from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.comparison.differences import Comparison, Contest, Difference
from evaluator.stats.comparison.disagreement import Disagreement, disagreements
from evaluator.stats.comparison.matching import Hold, matched_thresholds
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.bounds import CLASS_CELLS, Cells
from evaluator.stats.intervals.variances import clump_weight
from evaluator.stats.metrics import METRICS

#: Shares of right calls: among all cases, the positives or the negatives.
RightShare = Literal["accuracy", "recall", "specificity"]


@dataclass(frozen=True, eq=False)
class _AdjustedShare:
    """One model's share, with Agresti and Caffo's imaginary case on each side for small samples."""

    value: Floats
    total: Floats
    #: What a typical case weighs.
    case: Floats
    centre: Floats
    variance: Floats

    @classmethod
    def of(cls, table: CountTable, key: str, thresholds: Floats) -> Self:
        metric, cells = METRICS[key], Cells.at(table, thresholds)
        (part, total), (part_squares, squares) = (
            (factor * counts.sum(metric.numerator), factor * counts.sum(metric.denominator))
            for counts, factor in ((cells.counts, 1), (cells.variances, cells.design_effect(metric.compute)))
        )
        case = ratio(squares, total)
        centre = (part + case) / (total + 2 * case)
        rest_squares = squares - part_squares
        scatter = (part_squares + case**2) * (1 - centre) ** 2 + (rest_squares + case**2) * centre**2
        return cls(ratio(part, total), total, case, centre, scatter / (total + 2 * case) ** 2)


@dataclass(frozen=True, eq=False)
class Calls:
    """The models' calls at one stop or many. The rows are passed over once, for all comparisons."""

    contest: Contest
    hold: Hold
    #: One row a model, and one column a stop where there are several.
    thresholds: Floats

    @classmethod
    def of(cls, contest: Contest, hold: Hold, targets: ArrayLike) -> Self:
        return cls(contest, hold, matched_thresholds(contest.tables, hold, targets))

    @property
    @once_each
    def disagreements(self) -> list[Disagreement]:
        """For each pair, and none unless the models are paired."""
        return disagreements(self.contest, self.thresholds) if self.contest.paired else []

    def compare(self, key: RightShare = "accuracy") -> Comparison:
        """McNemar's exact test where the models are paired, and Agresti and Caffo's where they are not."""
        shares, drifts = self._shares(key), self._drifts(key)
        test = self._paired if self.contest.paired else self._unpaired
        differences = [test(index, key, shares, drift) for index, drift in enumerate(drifts)]
        return Comparison(key, self.contest.paired, np.array([share.value for share in shares]), differences)

    def _shares(self, key: str) -> list[_AdjustedShare]:
        return [
            _AdjustedShare.of(table, key, cuts)
            for table, cuts in zip(self.contest.tables, self.thresholds, strict=True)
        ]

    def _paired(self, index: int, key: str, shares: list[_AdjustedShare], drift: Floats) -> Difference:
        found, cells = self.disagreements[index], METRICS[key].numerator
        total, case = shares[0].total, shares[0].case
        won, lost = found.only_a_right.sum(cells), found.only_b_right.sum(cells)
        variance = found.variance(cells) + drift * total**2
        # Weighted cases count as the number of plain ones that would give the same z.
        per_case = np.nan_to_num(ratio(won + lost, variance))
        tail = betainc(np.maximum(won, lost) * per_case, np.minimum(won, lost) * per_case + 1, 0.5)
        z = np.nan_to_num(ratio(won - lost, np.sqrt(variance)))
        z, p = np.where(total > 0, [z, np.fmin(2 * tail, 1)], np.nan)
        padded = total + 2 * case  # Bonett and Price's interval
        centre = (won - lost) / padded
        se = np.sqrt(np.maximum(variance + 2 * case**2 - centre * (won - lost) * case, 0)) / padded
        return self.contest.difference(self.contest.pairs[index], ratio(won - lost, total), centre, se, z, p)

    def _unpaired(self, index: int, _: str, shares: list[_AdjustedShare], drift: Floats) -> Difference:
        pair = self.contest.pairs[index]
        a, b = (shares[model] for model in pair)
        value, centre, se = a.value - b.value, a.centre - b.centre, np.sqrt(a.variance + b.variance + drift)
        z = np.where(value * centre <= 0, 0, centre / se)  # the imaginary cases never pick a winner
        return self.contest.difference(pair, value, centre, se, z, 2 * ndtr(-abs(z)))

    def _drifts(self, key: str) -> Floats:
        """The variance that each pair's difference gains because the thresholds were matched on these rows.

        On other rows the held rates would part, and each model would move along its curve to rejoin them.
        """
        contest = self.contest
        hold = "flagged" if self.hold == "number_flagged" else self.hold
        if hold == "threshold":
            return np.zeros(len(contest.pairs))
        held, metric = self._shares(hold), METRICS[key]
        if contest.paired and hold == "flagged":
            # This only steadies a difference, unless one class's cases each push out many of the other's.
            clumps = np.array([clump_weight(side) for side in contest.tables[0].classes])
            apart = [found.variance(CLASS_CELLS[clumps.argmax()]) for found in self.disagreements]
            excess = 1 - clumps.min() / clumps.max() if contest.tables[0].has_both_classes else 0
            variances = excess * (np.array(apart) + 2 * clumps.max() ** 2) / held[0].total ** 2
        elif contest.paired:
            apart = [found.variance(METRICS[hold].denominator) for found in self.disagreements]
            variances = (np.array(apart) + 2 * held[0].case ** 2) / held[0].total ** 2
        else:
            variances = np.array([held[a].variance + held[b].variance for a, b in contest.pairs])
        # Tied scores can keep a model short of the target. What it would do at the target is not known.
        variances = variances + [(2 * (held[a].value - held[b].value)) ** 2 for a, b in contest.pairs]
        reach = 2 * np.sqrt(variances.mean(0))
        pinned = () if hold == "flagged" else METRICS[hold].denominator

        def slope(table: CountTable, share: _AdjustedShare) -> Floats:
            # A target past 0 or 1 runs to the curve's corner: the last few cases say little about the tail.
            targets = [share.value - reach, share.value + reach]
            ends = table.at(matched_thresholds([table], hold, targets)[0])
            # The held class's own calls are pinned, so only the other's can drift.
            free = [cell for cell in metric.numerator if cell not in pinned]
            rise = ratio(ends.sum(free), ends.sum(metric.denominator))
            return np.nan_to_num(ratio(np.ptp(rise, axis=0), np.ptp(METRICS[hold].compute(ends), axis=0)))

        slopes = list(map(slope, contest.tables, held))
        return np.asarray(variances * [(slopes[a] ** 2 + slopes[b] ** 2) / 2 for a, b in contest.pairs])
