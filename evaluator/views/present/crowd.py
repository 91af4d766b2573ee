"""Results for a round number of cases, in whole cases that add up, for people who do not think in rates."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evaluator.stats.arrays import Floats
from evaluator.stats.counts import Counts
from evaluator.stats.intervals.bounds import metric_interval
from evaluator.tasks.aim import Aim
from evaluator.tasks.binary import BinaryTask

#: A round number of cases holds at least this many of the rarer class, so that rounding hides little.
_FEWEST = 50
_FEWEST_OF_A_VOLUME = 2
RATES = {"tp": "recall", "fp": "false_alarm_rate"}


@dataclass(frozen=True, eq=False)
class Crowd:
    task: BinaryTask
    size: int
    positives: int

    @classmethod
    def of(cls, task: BinaryTask, aim: Aim | None = None) -> Self:
        """The volume that costs and a capacity refer to. Where nothing depends on that, a power of ten."""
        scenario, prevalence = task.scenario, task.table.prevalence
        volume, rarer = scenario.volume_of(task.table), min(prevalence, 1 - prevalence) or 1
        has_totals = scenario.has_costs or (aim and any(each.in_cases for each in aim.goal.requirements))
        if scenario.volume is None and not (has_totals and volume * rarer >= _FEWEST_OF_A_VOLUME):
            volume = 10 ** min(math.ceil(math.log10(_FEWEST / rarer)), 12)
        size = max(round(volume), 1)
        return cls(task, size, round(size * prevalence))

    @property
    def volume(self) -> float:
        """What totals refer to. It is the size, unless that many would hold next to none of a class."""
        return self.task.scenario.volume_of(self.task.table)

    @property
    def negatives(self) -> int:
        return self.size - self.positives

    def at(self, thresholds: ArrayLike) -> Counts:
        counts = self.task.table.at(thresholds)
        tp, fp = (np.floor(getattr(counts, cell) * self.size / self.task.table.total + 0.5) for cell in RATES)
        # Where nothing is missed, rounding must not invent a miss.
        tp = np.where(counts.fn, np.minimum(tp, self.positives), self.positives)
        fp = np.where(counts.tn, np.minimum(fp, self.negatives), self.negatives)
        tp, fp = tp * (counts.tp > 0), fp * (counts.fp > 0)
        return Counts(tp=tp, fp=fp, fn=self.positives - tp, tn=self.negatives - fp)

    def likely(self, cell: str, thresholds: ArrayLike) -> tuple[Floats, Floats]:
        """The 95% interval of "tp", "fn" or "fp", rounded outwards."""
        if cell == "fn":
            fewest, most = self.likely("tp", thresholds)
            return self.positives - most, self.positives - fewest
        low, high = metric_interval(self.task.table, RATES[cell], thresholds)
        whole, shown = self.positives if cell == "tp" else self.negatives, getattr(self.at(thresholds), cell)
        return np.fmin(np.floor(low * whole), shown), np.fmax(np.ceil(high * whole), shown)
