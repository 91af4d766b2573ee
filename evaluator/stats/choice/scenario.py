"""How the model will be used: what each outcome costs, how many cases there are, and how many positive."""

from dataclasses import dataclass

from evaluator.notices import InputError
from evaluator.stats.counts import CELLS, CountTable

#: Within these, products of costs, weights and volumes, and their squares, fit in a float.
SMALLEST, LARGEST = 1e-30, 1e30
#: Beyond this, a float no longer counts in ones.
MOST_CASES = 1e15
_LOWEST_RATE = 1e-12


def _check_cost(cost: float) -> None:
    if cost and not SMALLEST <= abs(cost) <= LARGEST:
        raise InputError(f"A cost is 0, or from {SMALLEST:g} to {LARGEST:g} in size, not {cost:g}.")


@dataclass(frozen=True)
class Cost:
    """What one case costs: `fixed`, plus `times` its value in `column`. A gain is a negative cost."""

    fixed: float = 0
    column: str | None = None
    times: float = 1

    def __post_init__(self) -> None:
        _check_cost(self.fixed)
        _check_cost(self.times)

    def __bool__(self) -> bool:
        return bool(self.fixed) or self.column is not None


@dataclass(frozen=True)
class Review:
    """A second look at a case, after which it is acted on or cleared."""

    cost: float = 0
    #: The share of reviews that come to the right call.
    accuracy: float = 1

    def __post_init__(self) -> None:
        _check_cost(self.cost)
        if self.cost < 0:
            raise InputError(f"A review cannot cost less than nothing, as {self.cost:g} is.")
        if not 0.5 <= self.accuracy <= 1:
            raise InputError(
                f"The reviewers' accuracy is from 0.5, a coin's, to 1 (0.9 for 90%), not {self.accuracy:g}."
            )


@dataclass(frozen=True)
class Scenario:
    tp: Cost = Cost()
    fp: Cost = Cost()
    fn: Cost = Cost()
    tn: Cost = Cost()
    currency: str = ""
    #: The number of cases that costs and a review capacity refer to. None for as many as the data has.
    volume: float | None = None
    #: The share of positives in real use. None for the data's own.
    prevalence: float | None = None
    #: The highest false-alarm rate of interest, which partial AUC runs up to.
    max_fpr: float | None = None
    #: Where doubtful cases can go to review, which lets a goal choose two cuts.
    review: Review | None = None

    def __post_init__(self) -> None:
        if self.volume is not None and not SMALLEST <= self.volume <= MOST_CASES:
            raise InputError(
                f"The expected volume must be a number of cases above 0, "
                f"up to {MOST_CASES:g}, not {self.volume:g}."
            )
        if self.max_fpr is not None and not _LOWEST_RATE <= self.max_fpr <= 1:
            raise InputError(
                f"The highest false-alarm rate is above 0 and up to 1 (0.01 for 1%), not {self.max_fpr:g}."
            )
        if self.prevalence is not None and not SMALLEST <= self.prevalence < 1:
            raise InputError(
                f"The prevalence must be above 0 and below 1 (0.05 for 5%), not {self.prevalence:g}."
                + f" The least is {SMALLEST:g}." * (0 < self.prevalence < SMALLEST)
            )

    @property
    def costs(self) -> dict[str, Cost]:
        return {cell: getattr(self, cell) for cell in CELLS}

    @property
    def has_costs(self) -> bool:
        return any(self.costs.values())

    @property
    def prices_both_classes(self) -> bool:
        return bool((self.tp or self.fn) and (self.fp or self.tn))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cost.column for cost in self.costs.values() if cost.column is not None))

    def apply(self, table: CountTable) -> CountTable:
        """The table at the assumed prevalence. Applying it twice changes nothing more."""
        if self.prevalence is None:
            return table
        if not table.has_both_classes:
            raise InputError("Assuming a prevalence needs both positive and negative cases in the data.")
        return table.with_prevalence(self.prevalence)

    def volume_of(self, table: CountTable) -> float:
        return table.total if self.volume is None else self.volume
