"""The columns that have a role, read in full and cut down to the rows that have them all."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.decimals import from_percent
from evaluator.inputs.cells.labels import MISSING, STRAY
from evaluator.inputs.cells.numbers import OVERSHOOT, overshoots
from evaluator.inputs.dataset import Source
from evaluator.inputs.own_calls import OwnCalls
from evaluator.inputs.roles.class_columns import probability_total
from evaluator.inputs.roles.evidence import follows
from evaluator.inputs.roles.known import Roles, names_of
from evaluator.inputs.table import numbered
from evaluator.inputs.weights import checked_weights
from evaluator.notices import InputError, Option, listed, quoted
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.origin import Origin


def origin_of(columns: list[Column]) -> Origin:
    origin = Origin(columns=names_of(columns))
    if not all(column.cells.dtype == np.float32 for column in columns):
        return origin
    matrix = np.column_stack([column.cells for column in columns])
    return replace(origin, values=matrix if len(columns) > 1 else matrix[:, 0])


class UsedRows:
    def __init__(self, roles: Roles) -> None:
        self.roles, self.options = roles, roles.options
        self._check_truth()
        self._left_out: Bools | None = None
        means, scores = self.options.score_means, roles.scores
        has_predicted = (
            not scores or means == "predicted" or (means == "classes" and len(roles.classes.names) > 2)
        )
        predicted_column = roles.column("predicted") if has_predicted else None
        weight_column = roles.column("weight") or roles.column("count")
        truth = self._labels(roles.truth)
        predicted = self._labels(predicted_column) if predicted_column else None
        values = [self._numbers(column) for column in scores]
        weight = self._numbers(weight_column) if weight_column else None

        self._kept = slice(None) if self._left_out is None else ~self._left_out
        self.truth = truth[self._kept]
        self.predicted = None if predicted is None else predicted[self._kept]
        self.scores = [score[self._kept] for score in values]
        if not len(self.truth):
            raise InputError("No rows are left to evaluate. ", *roles.notices[-1].parts)
        self.scores = list(map(self._within_bounds, scores, self.scores))
        self.weight, self.sampled = None, self.options.weight is not None
        if weight_column and weight is not None:
            self.weight = checked_weights(weight_column, weight, not self.sampled, self._kept)[self._kept]

    def source(self) -> Source:
        table = self.roles.table
        rows = table.typed(self.options)
        source = Source.of(
            table, self.options, rows if self._left_out is None else rows[self._kept], self.roles.notices
        )
        return replace(source, dropped=table.dropped + len(table.frame) - len(self.truth))

    def confidence(self, place: int | None = None) -> tuple[Floats, Origin]:
        """As shares. `place` is the positive class's, if there is one."""
        roles, column, scores = self.roles, self.roles.scores[0], self.scores[0]
        values = column.parsed(self.options.decimal).values
        fault = "is not a confidence from 0 to 1 (see "
        column.refuse((values < -OVERSHOOT) | (values > 100), fault, Option("score_means"), ")")
        roles.note(
            "confidence", f"Column {quoted(column.name)} is read as the confidence in the predicted label."
        )
        predicted, origin = roles.table.columns[str(self.options.predicted)], origin_of([column])
        origin = replace(
            origin,
            values=scores if origin.values is None else origin.values,
            predicted=predicted.name,
            positive_as=tuple(str(v) for v in predicted.labels.values if roles.classes.code(v) == place),
        )
        return self._as_shares(scores, origin) if scores.max() > 1 else (scores, origin)

    def class_scores(self) -> tuple[Floats, Origin, bool]:
        """A column for each class in order, and whether they are probabilities."""
        roles = self.roles
        places = [roles.score_classes.index(name) for name in roles.classes.names]
        if self.scores[0].ndim > 1:  # the places of a vector are named after their classes
            matrix, origin = self.scores[0][:, places], Origin(columns=roles.classes.names)
        else:
            matrix = np.array([self.scores[place] for place in places]).T
            origin = origin_of([roles.scores[place] for place in places])
        total = probability_total(matrix[:: max(1, len(matrix) // 10_000)])
        if total is None or matrix.min() < 0 or matrix.max() > total:
            return matrix, origin, False
        return (*self._as_shares(matrix, origin), True) if total == 100 else (matrix, origin, True)

    def own_calls(self, score: Floats, place: int) -> OwnCalls | None:
        """Where the file's predicted labels lie on the score. `place` is the positive class's."""
        if (column := self.roles.column("predicted")) is None or self.roles.table.counted:
            return None
        codes = column.labels.coded(self.roles.classes)[self._kept]
        passed = score.max(initial=-np.inf, where=(codes >= 0) & (codes != place))
        return OwnCalls(column.name, float(passed), float(score.min(initial=np.inf, where=codes == place)))

    def _check_truth(self) -> None:
        truth, scores = self.roles.truth, self.roles.scores
        scores = scores if self.options.score_means == "classes" else scores[:1]
        rarest = np.bincount(truth.sample_codes + 1, minlength=2)[1:].min()
        is_telling = len(truth.sample) >= 50 and rarest >= 5 and not self.roles.table.counted
        if scores and is_telling and follows(truth, scores):
            text = f"{quoted(truth.name)} follows the scores exactly."
            self.roles.note(
                "truth_matches_scores", f"{text} Check that it holds true labels, not predicted ones."
            )

    def _within_bounds(self, column: Column, scores: Floats) -> Floats:
        if not column.holds("shares") or not overshoots(scores.min(), scores.max()):
            return scores
        text = f"Column {quoted(column.name)} passes 0 or 1 by a hair, so it is read as probabilities"
        self.roles.note("scores_clipped", f"{text} and held to that range.")
        return scores.clip(0, 1)

    def _as_shares(self, percent: Floats, origin: Origin) -> tuple[Floats, Origin]:
        self.roles.note("percent", "The scores run to 100, and are read as percentages.")
        return from_percent(percent), replace(origin, steps=("percent",))

    def _labels(self, column: Column) -> NDArray[np.int16]:
        codes = column.labels.coded(self.roles.classes)
        if codes.min() < 0:
            self._leave_out(codes == MISSING, f"no label in {quoted(column.name)}")
            strays = [value for value in column.labels.counts if self.roles.classes.code(value) == STRAY]
            self._leave_out(codes == STRAY, f"a stray label in {quoted(column.name)} ({listed(strays)})")
        return codes

    def _numbers(self, column: Column) -> Floats:
        numbers = column.numbers(self.options.decimal, self._left_out)
        if numbers.percent:
            self.roles.note(
                "percent", f"The percentages in {quoted(column.name)} are read as shares: 29% is 0.29."
            )
        if numbers.decimal and not self.options.decimal:
            self.roles.note("decimal_mark", f"Numbers are read with a decimal {numbers.decimal}.")
        missing = np.isnan(numbers.values)
        rows = np.asarray(missing.any(axis=1)) if missing.ndim > 1 else missing
        self._leave_out(rows, f"no number in {quoted(column.name)}")
        return numbers.values

    def _leave_out(self, rows: Bools, reason: str) -> None:
        if self._left_out is not None:
            rows = rows & ~self._left_out
        if count := int(np.count_nonzero(rows)):
            table = self.roles.table
            if table.counted:
                count = int(table.counted.tally.rows[rows].sum())
            else:
                reason += f": {numbered(table.frame.index[rows])}"
            self.roles.note("rows_dropped", f"Left out {count:,} of {table.rows:,} rows for {reason}.")
            self._left_out = rows if self._left_out is None else rows | self._left_out
