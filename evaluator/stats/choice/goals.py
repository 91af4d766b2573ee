"""What a threshold should achieve: one thing to optimise, under any number of requirements."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evaluator.stats.arrays import ROUNDING, Bools, Floats
from evaluator.stats.counts import Counts
from evaluator.stats.metrics import METRICS, Metric, f_beta

WORKLOADS = ("flagged", "reviewed")
REVIEWED = Metric(
    key="reviewed", name="Share reviewed", meaning="Cases reviewed", unit="share", higher_is_better=False
)
#: What a requirement can bound.
BOUNDED: dict[str, Metric] = {
    **METRICS,
    "cost": Metric(
        key="cost", name="Cost", unit="money", higher_is_better=False, lowest=-math.inf, highest=math.inf
    ),
    "reviewed": REVIEWED,
}
_SUPERLATIVES = {
    "cost": "the lowest cost",
    "eer": "equal error rates",
    "error_rate": "the fewest mistakes",
    "flagged": "the fewest flags",
    "reviewed": "the fewest reviews",
}


def is_workload(key: str) -> bool:
    """Which a number of cases can bound. With several labels, that goes for the cases that any flags."""
    return key.removeprefix("any_") in WORKLOADS


def more_is_better(key: str) -> bool:
    return BOUNDED[key].higher_is_better and key not in WORKLOADS


@dataclass(frozen=True)
class Requirement:
    """A bound on a metric, such as recall>=0.9."""

    key: str
    at_least: bool
    bound: float
    #: Whether it was written as a percentage. The bound is a share either way.
    percent: bool = False

    @property
    def in_cases(self) -> bool:
        """Whether the bound is a number of cases, as in flagged<=100, and not a share."""
        return is_workload(self.key) and not self.percent and self.bound % 1 == 0

    def as_share_of(self, volume: float) -> Self:
        return replace(self, bound=min(self.bound / volume, 1), percent=True) if self.in_cases else self

    def holds(self, value: ArrayLike) -> Bools:
        """False where the value is undefined."""
        return self.margin(value) >= -ROUNDING * abs(self.bound)

    def margin(self, value: ArrayLike) -> Floats:
        return (np.asarray(value, dtype=np.float64) - self.bound) * (1 if self.at_least else -1)

    @property
    def limit(self) -> str:
        """The bound as people say it."""
        is_share = BOUNDED[self.key].is_share and not self.in_cases
        return f"{self.bound * 100:.6g}%" if is_share else f"{self.bound:,.12g}"

    @property
    def claim(self) -> str:
        """As a clause: "recall is at least 90%"."""
        if self.key in WORKLOADS:
            return f"at most {self.limit} {'' if self.in_cases else 'of '}cases are {self.key}"
        return (
            f"{BOUNDED[self.key].name_in_sentence} is at {'least' if self.at_least else 'most'} {self.limit}"
        )

    @property
    def phrase(self) -> str:
        """To follow an objective: "at 90% recall or more"."""
        metric = BOUNDED[self.key]
        if self.key in WORKLOADS:
            return f"with at most {self.limit}{'' if self.in_cases else ' of cases'} {self.key}"
        if self.at_least and metric.is_share:
            return f"at {self.limit} {metric.name_in_sentence} or more"
        return f"with {metric.name_in_sentence} at {'least' if self.at_least else 'most'} {self.limit}"

    def __str__(self) -> str:
        number = f"{self.bound * 100:.12g}%" if self.percent else f"{self.bound:.12g}"
        return f"{self.key}{'>=' if self.at_least else '<='}{number}"


@dataclass(frozen=True)
class Goal:
    #: What to make best: f_beta, youden, eer or a key of `BOUNDED`.
    objective: str
    requirements: tuple[Requirement, ...] = ()
    beta: float = 1
    #: Whether the objective was left unsaid, and follows from the requirements.
    implied: bool = False

    @classmethod
    def meeting(cls, *requirements: Requirement) -> Self:
        """With whatever they are traded against as the objective."""
        keys = {wanted.key for wanted in requirements}
        if "recall" in keys:
            return cls("precision", requirements, implied=True)
        return cls("specificity" if keys <= {"npv", "lr_negative"} else "recall", requirements, implied=True)

    @property
    def keys(self) -> tuple[str, ...]:
        """The objective, then whatever is required."""
        return tuple(dict.fromkeys([self.objective, *(wanted.key for wanted in self.requirements)]))

    @property
    def objective_name(self) -> str:
        names = {"f_beta": f"F{self.beta:g}", "youden": "Youden's J", "eer": "Equal error rate"}
        return names.get(self.objective) or BOUNDED[self.objective].name

    @property
    def objective_text(self) -> str:
        return f"f{self.beta:.12g}" if self.objective == "f_beta" else self.objective

    @property
    def name(self) -> str:
        """In words, to follow "the threshold with"."""
        metric = BOUNDED.get(self.objective)
        best = f"the best {metric.name_in_sentence if metric else self.objective_name}"
        limits = " and ".join(wanted.phrase for wanted in self.requirements)
        return f"{_SUPERLATIVES.get(self.objective, best)} {limits}".strip()

    def measure(self, counts: Counts) -> Floats:
        """The objective, for every goal that the counts at one threshold decide."""
        if self.objective == "f_beta":
            return f_beta(counts, self.beta)
        if self.objective in ("youden", "eer"):
            balanced = METRICS["balanced_accuracy"].compute(counts)
            return 2 * balanced - 1 if self.objective == "youden" else 1 - balanced
        return METRICS[self.objective].compute(counts)

    def merit(self, counts: Counts) -> Floats:
        """What the search makes highest."""
        value = self.measure(counts)
        if self.objective == "eer":  # the two rates as close as can be, and only then as low
            gap = METRICS["recall"].compute(counts) - METRICS["specificity"].compute(counts)
            return np.asarray(-np.abs(gap) - 1e-9 * value)
        return -value if self.objective in BOUNDED and not more_is_better(self.objective) else value

    def __str__(self) -> str:
        """Text that `parse_goal` reads back."""
        return " and ".join([self.objective_text] * (not self.implied) + list(map(str, self.requirements)))
