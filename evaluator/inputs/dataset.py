"""What reading gives: checked predictions, with the names and notices that every view states."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import pandas as pd

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import find_name
from evaluator.inputs.cells.text import is_text
from evaluator.inputs.cells.values import values_of
from evaluator.inputs.limits import NeedsRows
from evaluator.inputs.options import COLUMN_OPTIONS, ReadOptions
from evaluator.inputs.own_calls import OwnCalls
from evaluator.inputs.structure.record import Structure
from evaluator.inputs.table import Table
from evaluator.notices import InputError, Notice, Option, listed, quoted
from evaluator.stats.arrays import Floats, Ints
from evaluator.stats.effort import once_each
from evaluator.stats.groups.grouping import MAX_GROUPS, Grouping, split
from evaluator.stats.labels.label_rows import LabelPredictions
from evaluator.stats.predictions import ClassPredictions, Predictions

NO_ROWS = "This needs the rows of a file or data frame, and this data came as bare arrays or as counts."


@dataclass(frozen=True, eq=False)
class Lines:
    """What an engine counted. A line is the rows of one class and bin that agree in the columns kept."""

    repeats: Floats
    #: For each column that was summed, the weighted mean of each line's amounts and of their squares.
    amounts: Mapping[str, tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Source:
    """Where predictions came from, and what happened to them on the way."""

    name: str = "Predictions"
    #: The SHA-256 of the file, where there is one.
    digest: str | None = None
    #: The rows that were used, aligned with the predictions. Columns with no role are as written.
    #: The index is each row's number in the file.
    rows: pd.DataFrame | None = None
    #: Set for data counted in place. Any `rows` then hold the columns kept, indexed by these lines.
    lines: Lines | None = None
    #: The numbers of all the file's rows, those left out too.
    file_rows: pd.Index = field(default_factory=lambda: pd.RangeIndex(0))
    #: The decimal mark that the file's numbers show, if they do.
    likely_decimal: str | None = None
    #: The columns of `rows` that identify a case and that split the cases into groups.
    id_column: str | None = None
    group_column: str | None = None
    dropped: int = 0
    notices: tuple[Notice, ...] = ()
    #: The options as they were settled, which read a like file in the same way.
    options: ReadOptions = field(default_factory=ReadOptions)
    structure: Structure = field(default_factory=Structure)

    @classmethod
    def of(
        cls, table: Table, options: ReadOptions, rows: pd.DataFrame | None, notices: Iterable[Notice]
    ) -> Self:
        return cls(
            name=table.name,
            digest=table.digest,
            rows=rows,
            file_rows=table.frame.index,
            likely_decimal=table.likely_decimal,
            id_column=options.id,
            group_column=options.group,
            dropped=table.dropped,
            notices=tuple(dict.fromkeys([*table.notices, *notices])),
            options=options,
        )

    @once_each
    def grouping(self, column: str) -> Grouping:
        values, cells = self.column(column), self.written(column).cells
        # A few values that only numbers would merge, as 1.1 and 1.10 or "unknown" and a blank, stay apart.
        few = is_text(cells) and not is_text(values) and cells.head(1000).nunique() <= MAX_GROUPS
        # Cross-fitting deals a line to several folds, and its rows still count once.
        repeats = self.lines.repeats[cells.index] * ~cells.index.duplicated() if self.lines else None
        return split(
            cells if few and values.nunique() < cells.nunique() <= MAX_GROUPS else values, repeats=repeats
        )

    @once_each
    def column(self, name: str) -> pd.Series:
        """As what it stands for: numbers, times or else text."""
        return values_of(self.written(name).cells, self.options.decimal, self.likely_decimal)

    def written(self, name: str) -> Column:
        """The column with this name, in any letter case."""
        rows = pd.DataFrame() if self.lines and self.rows is None else self.needed_rows()
        if (found := find_name(name, rows.columns)) is not None:
            return Column(found, rows[found], self.likely_decimal)
        if self.lines:
            raise NeedsRows(f"groups by {quoted(name)} afterwards", "Read it with that as ", Option("group"))
        raise InputError(f"There is no column {quoted(name)}. The columns are {listed(rows.columns)}.")

    @property
    def columns(self) -> dict[str, Any]:
        """Which column took which role."""
        roles = {option: getattr(self.options, option) for option in COLUMN_OPTIONS}
        return {"truth": None, "scores": list(self.options.scores)} | roles | dict(self.structure.columns)

    @property
    def columns_used(self) -> str:
        """Those behind every figure, as "truth: label · scores: p". Empty for data that had no columns."""
        # Of several models, the heading names the one in view.
        are_models = self.options.score_means != "classes" and self.options.multilabel != "yes"
        scores = () if are_models and len(self.options.scores) > 1 else self.options.scores
        named = {
            "truth": None,
            "scores": ", ".join(scores) if len(scores) < 5 else f"{scores[0]} to {scores[-1]}",
        }
        named |= {role: getattr(self.options, role) for role in ("truth", "predicted", "weight", "count")}
        return " · ".join(f"{role}: {name}" for role, name in named.items() if name)

    @property
    def interval_caveat(self) -> str | None:
        """To stand beside the intervals, where rows that may belong together were counted without that."""
        if any(notice.code == "structure_unused" for notice in self.notices):
            return "Intervals take the rows as independent. If subjects repeat, they are too narrow."
        return None

    def needed_rows(self) -> pd.DataFrame:
        if self.rows is None:
            raise InputError(NO_ROWS)
        return self.rows


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """A two-class problem."""

    positive: str
    negative: str
    #: By name, all on the same rows. The first is the one that a single-model view shows.
    models: Mapping[str, Predictions]
    #: Only predicted labels were given. They stand as scores of 0 and 1, which have no curves.
    labels_only: bool = False
    #: For each model that has predicted labels beside its scores.
    own_calls: Mapping[str, OwnCalls] = field(default_factory=dict)
    source: Source = field(default_factory=Source)

    @property
    def predictions(self) -> Predictions:
        return next(iter(self.models.values()))


@dataclass(frozen=True, eq=False, kw_only=True)
class MulticlassDataset:
    """A problem with more than two classes."""

    predictions: ClassPredictions
    source: Source = field(default_factory=Source)


@dataclass(frozen=True, eq=False, kw_only=True)
class MultilabelDataset:
    """A problem in which a case can have several labels."""

    predictions: LabelPredictions
    labels_only: bool = False
    source: Source = field(default_factory=Source)


AnyDataset = Dataset | MulticlassDataset | MultilabelDataset
SameKind = TypeVar("SameKind", bound=AnyDataset)


def with_predictions(dataset: SameKind, change: Callable[[Any], Any]) -> SameKind:
    if isinstance(dataset, Dataset):
        return replace(dataset, models={name: change(model) for name, model in dataset.models.items()})
    return replace(dataset, predictions=change(dataset.predictions))


def with_source(dataset: SameKind, **changes: Any) -> SameKind:
    return replace(dataset, source=replace(dataset.source, **changes))


def take(dataset: SameKind, rows: Ints) -> SameKind:
    source, taken = dataset.source, with_predictions(dataset, lambda predictions: predictions.take(rows))
    cells = None if source.rows is None else source.rows.iloc[rows]
    return with_source(taken, rows=cells, structure=source.structure.of_rows(rows))


def noting(dataset: SameKind, *notices: Notice, **found: Any) -> SameKind:
    """With more notices, and more of its `Structure`. Columns are added to those known."""
    source = dataset.source
    found["columns"] = {**source.structure.columns, **found.get("columns", {})}
    return with_source(
        dataset, notices=(*source.notices, *notices), structure=replace(source.structure, **found)
    )
