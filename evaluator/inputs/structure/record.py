"""How a dataset's rows belong together, and the rows that were set aside."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from evaluator.stats.arrays import Ints
from evaluator.stats.groups.grouping import Grouping
from evaluator.stats.periods.calendar import Days, Periods

if TYPE_CHECKING:
    from evaluator.inputs.dataset import AnyDataset, Dataset

#: The roles that a column may have here. Each is an option, which `no_` before it turns off.
ROLES = ("subject", "split", "fold", "time")


@dataclass(frozen=True, eq=False, kw_only=True)
class Structure:
    #: By role, and under "models_in" the one that names stacked models. Those that were only proposed stay
    #: out of the saved options, so that the settings also fit a file without them.
    columns: Mapping[str, str] = field(default_factory=dict)
    subjects: int | None = None
    folds: Grouping | None = None
    #: Each row's date, and the periods of these and the unlabelled rows.
    days: Days | None = None
    periods: Periods | None = None
    #: The rows of each value of the split column, and the values whose rows are evaluated.
    splits: Mapping[str, "AnyDataset"] = field(default_factory=dict)
    evaluated: tuple[str, ...] = ()
    #: The number of rows with each other value, and how many of those are for tuning.
    aside: Mapping[str, int] = field(default_factory=dict)
    tuning_rows: int = 0
    #: Where goals are tuned, if not on the rows that are evaluated.
    validation: "AnyDataset | None" = None
    #: Dated rows that have a score but no label yet. The class that they stand in means nothing.
    unlabelled: "AnyDataset | None" = None

    def of_rows(self, rows: Ints) -> Self:
        folds = self.folds and replace(self.folds, codes=self.folds.codes[rows])
        return replace(self, folds=folds, days=None if self.days is None else self.days[rows])

    def converted(self, convert: Callable[[Any], "Dataset"]) -> Self:
        """Whatever is done to a dataset's scores or classes must be done to the rows set aside too."""
        return replace(
            self,
            splits={name: convert(rows) for name, rows in self.splits.items()},
            validation=self.validation and convert(self.validation),
            unlabelled=self.unlabelled and convert(self.unlabelled),
        )
