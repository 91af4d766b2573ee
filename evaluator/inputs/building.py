"""From a table with settled roles to a dataset."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.inputs.class_columns import whole
from evaluator.inputs.columns import Column
from evaluator.inputs.conversions import LABELS_ONLY, one_vs_rest, one_vs_rest_notice, reversed_scores
from evaluator.inputs.dataset import Dataset, MulticlassDataset, Source
from evaluator.inputs.decimals import complement, from_percent
from evaluator.inputs.labels import MISSING, STRAY, negative_name
from evaluator.inputs.limits import NeedsRows
from evaluator.inputs.meaning import is_lone_confidence
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.roles import Roles
from evaluator.inputs.table import Table, numbered
from evaluator.notices import InputError, Notice, listed, quoted
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.bins import pooled
from evaluator.stats.predictions import ClassPredictions, Predictions


def build_dataset(table: Table, options: ReadOptions) -> Dataset | MulticlassDataset:
    """Raises a `Question` where the options leave two readings open."""
    dataset = _build(table, options)
    return dataset if table.counted is None else _with_tally(dataset, table)


def _with_tally(dataset: Dataset | MulticlassDataset, table: Table) -> Dataset:
    """The lines of a counted table have been read as rows. Give each what it stands for."""
    if not isinstance(dataset, Dataset):
        raise NeedsRows("more than two classes", "Set one against the rest with --positive")
    counted, source, lines = table.counted, dataset.source, dataset.predictions
    assert counted and source.rows is not None
    kept, ends = source.rows.index.to_numpy(), [lines.score] * 2
    if counted.tally.highest is not None:  # whatever converted the bins' bottoms converts their tops
        frame = table.frame.assign(**{source.options.scores[0]: counted.tally.highest})
        tops = _build(replace(table, frame=frame), source.options)
        assert isinstance(tops, Dataset)
        ends[1] = tops.predictions.score
    tally = replace(counted.tally.take(kept), highest=np.maximum(*ends))
    predictions = pooled(
        Predictions(
            lines.is_positive, np.minimum(*ends), counted.weight[kept], tally.squares is not None, tally
        )
    )
    source = replace(source, rows=None, id_column=None, dropped=table.dropped + table.rows - predictions.rows)
    return replace(dataset, models=dict.fromkeys(dataset.models, predictions), source=source)


def _build(table: Table, options: ReadOptions) -> Dataset | MulticlassDataset:
    roles = Roles(table, options)
    roles.settle()
    cases, options = _Cases(roles), roles.options
    if len(roles.classes.names) <= 2 or (options.scores and options.score_means in ("positive", "negative")):
        return _two_class(cases)
    dataset = _multiclass(cases)
    return dataset if options.positive is None else one_vs_rest(dataset, options.positive)


class _Cases:
    """The columns in use, read in full and then cut down to the rows that have them all."""

    def __init__(self, roles: Roles) -> None:
        self.roles, self.options = roles, roles.options
        self.notices = [*roles.table.notices, *roles.notices]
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
        weight = self._weights(weight_column) if weight_column else None

        self._kept = slice(None) if self._left_out is None else ~self._left_out
        self.truth = truth[self._kept]
        self.predicted = None if predicted is None else predicted[self._kept]
        self.scores = [score[self._kept] for score in values]
        self.weight = None if weight is None else weight[self._kept]
        self.sampled = self.options.weight is not None
        if not len(self.truth):
            raise InputError(f"No rows are left to evaluate. {self.notices[-1].message}")
        if self.weight is not None and not self.weight.any():
            raise InputError("Every row has a weight of zero.")

    def note(self, code: str, message: str) -> None:
        self.notices.append(Notice(code, message))

    def source(self) -> Source:
        table = self.roles.table
        rows = table.typed(self.options)
        return Source(
            name=table.name,
            digest=table.digest,
            rows=rows if self._left_out is None else rows[self._kept],
            id_column=self.options.id,
            group_column=self.options.group,
            dropped=table.dropped + len(table.frame) - len(self.truth),
            notices=tuple(dict.fromkeys(self.notices)),
            options=self.options,
        )

    def confidence(self) -> Floats:
        column, scores = self.roles.scores[0], self.scores[0]
        values = column.numbers(self.options.decimal).values
        column.refuse((values < 0) | (values > 100), "is not a confidence from 0 to 1 (see --score-means)")
        self.note(
            "confidence", f"Column {quoted(column.name)} is read as the confidence in the predicted label."
        )
        return self._as_shares(scores) if scores.max() > 1 else scores

    def class_scores(self) -> tuple[Floats, bool]:
        """A column for each class in order, and whether they are probabilities."""
        places = [self.roles.score_classes.index(name) for name in self.roles.classes.names]
        is_vector = self.scores[0].ndim > 1
        matrix = self.scores[0][:, places] if is_vector else np.array([self.scores[p] for p in places]).T
        if len(matrix) >= 50 and all(
            (matrix[:n].argmax(axis=1) == self.truth[:n]).all() for n in (1000, None)
        ):
            text = f"{quoted(self.options.truth)} is always the class with the highest score."
            self.note("truth_matches_scores", f"{text} Check that it holds true labels, not predicted ones.")
        total = whole(matrix[:: max(1, len(matrix) // 10_000)])
        if total is None or matrix.min() < 0 or matrix.max() > total:
            return matrix, False
        return (self._as_shares(matrix) if total == 100 else matrix), True

    def _as_shares(self, percent: Floats) -> Floats:
        self.note("percent", "The scores run to 100, and are read as percentages.")
        return from_percent(percent)

    def _labels(self, column: Column) -> NDArray[np.int16]:
        codes = column.labels.coded(self.roles.classes)
        if codes.min() < 0:
            self._leave_out(codes == MISSING, f"no label in {quoted(column.name)}")
            strays = [value for value in column.labels.counts if self.roles.classes.code(value) == STRAY]
            self._leave_out(codes == STRAY, f"a stray label in {quoted(column.name)} ({listed(strays)})")
        return codes

    def _numbers(self, column: Column) -> Floats:
        numbers = column.numbers(self.options.decimal)
        if numbers.percent:
            self.note("percent", f"The percentages in {quoted(column.name)} are read as shares: 29% is 0.29.")
        if numbers.decimal and not self.options.decimal:
            self.note("decimal_mark", f"Numbers are read with a decimal {numbers.decimal}.")
        missing: Any = np.isnan(numbers.values)
        self._leave_out(
            missing.any(axis=1) if missing.ndim > 1 else missing, f"no number in {quoted(column.name)}"
        )
        return numbers.values

    def _weights(self, column: Column) -> Floats:
        weights = self._numbers(column)
        if weights.ndim > 1:
            raise InputError(f"Column {quoted(column.name)} holds vectors, not one weight a row.")
        column.refuse(weights < 0, "is negative, which a weight cannot be")
        if self.options.count is not None:
            column.refuse(
                weights % 1 > 0, "is not a whole number of cases. For sampling weights, use --weight"
            )
        return weights

    def _leave_out(self, rows: Bools, reason: str) -> None:
        if self._left_out is not None:
            rows = rows & ~self._left_out
        if count := int(np.count_nonzero(rows)):
            table = self.roles.table
            if table.counted:
                count = int(table.counted.tally.rows[rows].sum())
            else:
                reason += f": {numbered(table.frame.index[rows], count)}"
            self.note("rows_dropped", f"Left out {count:,} of {table.rows:,} rows for {reason}.")
            self._left_out = rows if self._left_out is None else rows | self._left_out


def _two_class(cases: _Cases) -> Dataset:
    classes, positive = cases.roles.classes, str(cases.options.positive)
    place = classes.names.index(positive) if positive in classes.names else len(classes.names)
    is_positive = cases.truth == place
    if len(classes.names) > 2:
        cases.notices.append(one_vs_rest_notice(positive, len(classes.names)))
    scores = _positive_scores(cases, place)
    return Dataset(
        positive=positive,
        negative=negative_name(classes.names, positive),
        models={name: Predictions(is_positive, s, cases.weight, cases.sampled) for name, s in scores.items()},
        labels_only=not cases.scores,
        source=cases.source(),
    )


def _positive_scores(cases: _Cases, place: int) -> dict[str, Floats]:
    """Each model's score for the positive class, which is at `place` among the classes."""
    roles, options = cases.roles, cases.options
    if not cases.scores:
        cases.notices.append(LABELS_ONLY)
        return {str(options.predicted): np.where(cases.predicted == place, 1.0, 0.0)}
    if options.score_means == "predicted":
        confidence = cases.confidence()
        cases.note("scores_converted", "Where the negative class was predicted, the score is 1 - confidence.")
        return {options.scores[0]: np.where(cases.predicted == place, confidence, complement(confidence))}
    if options.score_means == "classes":
        matrix, are_probabilities = cases.class_scores()
        name = options.scores[roles.score_classes.index(str(options.positive)) % len(options.scores)]
        if are_probabilities:
            return {name: np.ascontiguousarray(matrix[:, place])}
        cases.note(
            "score_difference", "The two classes' scores do not add up to 1, so their difference is used."
        )
        return {name: matrix[:, place] - matrix[:, 1 - place]}
    scores = dict(zip(options.scores, cases.scores, strict=True))
    if options.score_means == "negative":
        named_so = [c.name for c in roles.scores if roles.class_of(c) not in (None, options.positive)]
        for name in named_so or options.scores:
            scores[name], notice = reversed_scores(name, scores[name])
            cases.notices.append(notice)
    elif roles.column("predicted") is None:
        for column in filter(
            lambda column: is_lone_confidence(column.name, scores[column.name]), roles.scores
        ):
            text = f"Column {quoted(column.name)} is read as the score of the positive class."
            cases.note("confidence_unused", f"{text} If it belongs to a predicted label, give --predicted.")
    return scores


def _multiclass(cases: _Cases) -> MulticlassDataset:
    predicted: Any = cases.predicted
    confidence = probabilities = None
    if cases.options.score_means == "classes":
        matrix, are_probabilities = cases.class_scores()
        if predicted is None:
            predicted = matrix.argmax(axis=1)
        chosen = matrix[np.arange(len(matrix)), predicted]
        if cases.predicted is not None and (differing := np.count_nonzero(chosen < matrix.max(axis=1))):
            text = (
                f"In {differing:,} of the rows the predicted label is not the class with the highest score."
            )
            cases.note("predicted_differs", f"{text} The predicted labels are used.")
        if are_probabilities:
            confidence, probabilities = chosen, matrix
        elif cases.options.positive is not None:
            probabilities = matrix  # only on the way to one class's column, which may be on any scale
        else:
            text = "The classes' scores do not add up to 1, so they serve only to pick the predicted class."
            cases.note("not_probabilities", f"{text} For a class's curves, give it as --positive.")
    elif cases.scores:
        confidence = cases.confidence()
    predictions = ClassPredictions(
        classes=cases.roles.classes.names,
        truth=cases.truth.astype(np.intp),
        predicted=predicted.astype(np.intp),
        confidence=confidence,
        probabilities=probabilities,
        weight=cases.weight,
        sampled=cases.sampled,
    )
    return MulticlassDataset(predictions=predictions, source=cases.source())
