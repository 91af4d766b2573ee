"""From what an engine counted to a dataset, whose entries keep their groups, folds, periods and amounts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from evaluator.inputs.cells.numbers import parse_numbers
from evaluator.inputs.dataset import Dataset, Lines, noting, with_source
from evaluator.inputs.engines.counting import Query, count
from evaluator.inputs.engines.periods import PeriodKey
from evaluator.inputs.engines.rows import Rows
from evaluator.inputs.files.tidying import without_blank_rows
from evaluator.inputs.limits import NeedsRows
from evaluator.inputs.options import DEFAULTS, ReadOptions
from evaluator.inputs.roles.building import from_lines, without_lines
from evaluator.inputs.structure.steps import NEED_ROWS, described
from evaluator.inputs.structure.times import undated_notice
from evaluator.inputs.structure.unlabelled import unlabelled_rows
from evaluator.inputs.table import Counted, Table
from evaluator.notices import InputError, quoted
from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.choice.scenario import LARGEST, SMALLEST
from evaluator.stats.predictions import Predictions, Tally


@dataclass(frozen=True)
class PartCounter:
    """Counts any part of a frame."""

    #: The frame's first rows, with its name and the notices so far.
    first: Table
    #: With the columns settled.
    options: ReadOptions
    #: The columns of folds and dates, by role.
    columns: dict[str, str]

    def dataset(self, rows: Rows) -> Dataset:
        options, period = self.options, None
        if (time := self.columns.get("time")) and time != options.group:
            try:
                period = PeriodKey.of(rows, self.first.frame[time], options.period)
            except InputError as error:
                notice = undated_notice(error, options)
                undated = {role: name for role, name in self.columns.items() if role != "time"}
                return noting(replace(self, columns=undated).dataset(rows), notice)
        kept = list(dict.fromkeys(filter(None, [options.group, *self.columns.values()])))
        self._check(rows, kept)
        counts = [self._lines(rows, score, kept, period) for score in options.scores or [None]]
        lines = pd.concat(counts, keys=range(len(counts)))
        models = lines.index.get_level_values(0)
        lines = lines.reset_index(drop=True)
        keys = pd.DataFrame({name: lines[rows.places[name]] for name in kept}, lines.index)
        parts = [self._read(rows, lines[models == n], keys, n) for n in range(len(counts))]
        dataset = _side_by_side([labelled for labelled, _ in parts])
        amounts = {name: self._means(lines, name, rows.places[name]) for name in options.amount}
        dataset = with_source(dataset, lines=Lines(lines["rows"].to_numpy(np.float64), amounts))
        if not (kept or amounts or len(parts) > 1):
            return without_lines(dataset)
        unlabelled = [part for _, part in parts if part]
        return described(dataset, self.columns, _side_by_side(unlabelled) if unlabelled else None)

    @property
    def _used(self) -> list[str]:
        options = self.options
        return [
            name for name in (options.truth, options.predicted, *options.scores, options.weighed_by) if name
        ]

    def _check(self, rows: Rows, kept: list[str]) -> None:
        if len({*self._used, *kept}) < len(self._used) + len(kept):
            raise NeedsRows("one column in two roles", "Give each role a column of its own")
        schema, options = rows.frame.collect_schema(), self.options
        rivals = options.scores if len(options.scores) > 1 else ()
        for what, names in (
            ("weights", [options.weighed_by]),
            ("amounts", options.amount),
            ("models", rivals),
        ):
            for name in filter(None, names):
                if not ((kind := schema[rows.places[name]]).is_numeric() or kind == nw.Boolean):
                    raise NeedsRows(f"{what} as text", f"Cast {quoted(name)} to numbers")

    def _lines(
        self, rows: Rows, score: str | None, kept: list[str], period: PeriodKey | None
    ) -> pd.DataFrame:
        options, places = self.options, rows.places
        keys = [places[name] for name in (options.truth, options.predicted, *kept) if name]
        query = Query(
            rows.frame.with_columns(period.key) if period else rows.frame,
            keys,
            score and places[score],
            options.weighed_by and places[options.weighed_by],
            sampled=options.weight is not None,
            amounts=[places[name] for name in options.amount],
            rivals=[places[name] for name in options.scores if name != score],
        )
        # In a fixed order, so that a tie between two spellings does not go by which thread came first.
        lines = count(query).sort_values([places[name] for name in (*self._used, *kept)])
        if score and "highest" not in lines and len(options.scores) > 1:  # another model's may be in bins
            lines["highest"] = lines[places[score]]
        return period.dated(lines) if period else lines

    def _read(
        self, rows: Rows, lines: pd.DataFrame, keys: pd.DataFrame, model: int
    ) -> tuple[Dataset, Dataset | None]:
        """One model's lines by the usual rules: those with a label, and any dated ones without."""
        cells = pd.DataFrame({name: lines[rows.places[name]] for name in self._used})
        if len(self._used) == len(rows.frame.collect_schema()):  # only then is an empty line a blank row
            cells = without_blank_rows(cells)
        if cells.empty:
            raise InputError("There are no rows of data.")
        numbers, counted = cells.index, _counted(lines.loc[cells.index], self.options.weight is not None)
        table = replace(self.first, frame=cells.reset_index(drop=True), counted=counted)
        later = (*NEED_ROWS, "group", "reverse")
        plain = replace(self.options, **{option: DEFAULTS[option] for option in later})

        def read(table: Table, options: ReadOptions) -> Dataset:
            dataset = from_lines(table, replace(options, group=None), model)
            used = dataset.source.needed_rows().index
            options = replace(dataset.source.options, **{o: getattr(self.options, o) for o in later[:-1]})
            kept = keys.loc[numbers[used]].set_axis(used)
            return with_source(dataset, rows=kept, options=options, group_column=options.group)

        def renumbered(dataset: Dataset) -> Dataset:
            kept = dataset.source.needed_rows()
            return with_source(dataset, rows=kept.set_axis(numbers[kept.index]))

        dataset, unlabelled = read(table, plain), None
        if "time" in self.columns:
            dated = ReadOptions(time=self.columns["time"]).over(dataset.source.options)
            dated = replace(dated, subject=None, split=None)
            unlabelled = unlabelled_rows(table, with_source(dataset, options=dated), read)
        return renumbered(dataset), unlabelled and renumbered(unlabelled)

    def _means(self, lines: pd.DataFrame, name: str, place: str) -> tuple[Floats, Floats]:
        """Of each line's amounts and of their squares, and NaN for a line of blanks."""

        def numbers(column: str) -> Floats:
            return np.asarray(lines.get(column, lines["rows"]), dtype=np.float64)

        means = ratio(numbers(f"{place}_total"), numbers("total"))
        squares = ratio(numbers(f"{place}_squares"), numbers("squares" if self.options.weight else "total"))
        means = np.nan_to_num(means) + numbers(f"{place}_kind")  # which is 0 unless they are not finite
        if (np.abs(means) > LARGEST).any() or (squares > LARGEST**2).any():
            raise InputError(f"Column {quoted(name)} holds an amount over the limit of {LARGEST:g}.")
        return np.where(np.abs(means) < SMALLEST, 0, means), np.nan_to_num(squares)


def _counted(lines: pd.DataFrame, sampled: bool) -> Counted:
    def numbers(column: str) -> Floats | None:
        return parse_numbers(lines[column], "point").values if column in lines else None

    rows, total = lines["rows"].to_numpy(np.float64), numbers("total")
    tally = Tally(rows, numbers("squares") if sampled else None, numbers("highest"))
    return Counted(tally, rows if total is None else total)


def _side_by_side(parts: Sequence[Dataset]) -> Dataset:
    """Models that were counted apart, on all their lines. Another model's lines hold none of its rows."""
    if len(parts) == 1:
        return parts[0]
    owner = np.repeat(range(len(parts)), [len(part.predictions) for part in parts])

    def padded(number: int, own: Predictions) -> Predictions:
        is_own = owner == number
        lines = own.take(np.where(is_own, is_own.cumsum() - 1, 0))
        assert lines.tally and lines.weight is not None
        squares = None if lines.squares is None else lines.squares * is_own
        tally = replace(lines.tally, rows=lines.tally.rows * is_own, squares=squares)
        is_positive = np.concatenate([part.predictions.is_positive for part in parts])
        return replace(lines, is_positive=is_positive, weight=lines.weight * is_own, tally=tally)

    models = {name: padded(n, own) for n, part in enumerate(parts) for name, own in part.models.items()}
    rows = pd.concat([part.source.needed_rows() for part in parts])
    return with_source(replace(parts[0], models=models), rows=rows)
