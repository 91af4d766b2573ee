"""Datasets from arrays that are already in memory."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.decimals import widened
from evaluator.inputs.cells.labels import spelling
from evaluator.inputs.cells.numbers import overshoots
from evaluator.inputs.cells.text import as_pandas
from evaluator.inputs.dataset import AnyDataset, Dataset, noting, with_source
from evaluator.inputs.multilabel.assembling import labelled_dataset
from evaluator.inputs.multilabel.layout import Layout, is_multilabel
from evaluator.inputs.multilabel.one_label import one_label
from evaluator.inputs.multilabel.wide import parted
from evaluator.inputs.options import Question, ReadOptions
from evaluator.inputs.roles.building import build_dataset
from evaluator.inputs.table import Table, distinct_names
from evaluator.inputs.weights import checked_weights
from evaluator.notices import InputError, Notice
from evaluator.stats.origin import Origin
from evaluator.stats.predictions import Predictions


def from_arrays(
    y_true: Any,
    y_score: Any,
    positive: object = None,
    sample_weight: Any = None,
    stray_labels: str | None = None,
    multilabel: str | None = None,
) -> AnyDataset:
    """Lists, arrays or Series, paired by position. 2-D scores have a column per class, in sorted order.

    2-D truth has a column for each label or, if it is one-hot, for each class.
    """
    given = {"y_true": y_true, "y_score": y_score, "sample_weight": sample_weight}
    arrays = {
        name: _as_array(name, values)
        for name, values in given.items()
        if values is not None or name != "sample_weight"
    }
    check_lengths({name: len(array) for name, array in arrays.items()})
    dataset: AnyDataset | None
    name = None if positive is None else spelling(positive)
    options = ReadOptions(positive=name, stray_labels=stray_labels, multilabel=multilabel)
    if arrays["y_true"].ndim == 2:
        dataset = _from_matrices(arrays, _headings(y_true), _headings(y_score), options)
    else:
        dataset = _from_clean(**arrays) if name in (None, "1", "True") else None
        dataset = dataset or _by_the_rules(arrays, _headings(y_score), options)
    return noting(with_source(dataset, rows=None), *order_notices(y_true, y_score))


def check_lengths(lengths: Mapping[str, int]) -> None:
    if len(set(lengths.values())) > 1:
        each = ", ".join(f"{name} has {rows:,}" for name, rows in lengths.items())
        raise InputError(f"The numbers of rows differ: {each}.")
    if not any(lengths.values()):
        raise InputError("There are no rows of data.")


def _as_array(name: str, values: Any) -> Any:
    """A NumPy array, except for a Series of text or categories, which is faster left as it is."""
    if hasattr(values, "to_arrow") and not hasattr(values, "columns"):  # Polars
        values = as_pandas(values.to_arrow())
    if isinstance(values, pd.Series) and not isinstance(values.dtype, np.dtype):
        return values.reset_index(drop=True).copy()
    try:
        # Scores and weights are kept, and must not follow the caller's later changes. Work goes by column.
        array = np.asarray(values) if name == "y_true" else np.array(values, order="F")
    except ValueError as error:
        raise InputError(f"The rows of {name} differ in length.") from error
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 and (array.ndim != 2 or name == "sample_weight"):
        raise InputError(f"{name} needs one value a row, but its shape is {array.shape}.")
    if np.ma.is_masked(values):
        return values.astype(object).filled(np.nan).reshape(array.shape)
    return array.astype(str) if array.dtype.kind == "S" else array


def _from_clean(y_true: Any, y_score: Any, sample_weight: Any = None) -> Dataset | None:
    """The usual input, for which the rules have nothing to decide: 0 and 1, and finite numbers."""
    if not (_is_plain(y_true) and _is_plain(y_score)):
        return None
    kind = y_true.dtype.kind
    is_positive = y_true.copy() if kind == "b" else y_true == 1
    if kind == "f" and np.count_nonzero(y_true) != np.count_nonzero(is_positive):
        return None
    if kind in "iu" and not 0 <= np.bitwise_or.reduce(y_true) <= 1:
        return None
    low, high = float(y_score.min()), float(y_score.max())
    if not np.isfinite([low, high]).all() or overshoots(low, high):
        return None
    weight = None
    if sample_weight is not None:
        if not (_is_plain(sample_weight) and np.isfinite(sample_weight).all()):
            return None
        column = Column("sample_weight", pd.Series(sample_weight, copy=False))
        weight = checked_weights(column, widened(sample_weight), False, slice(None))
    positive, negative = ("True", "False") if kind == "b" else ("1", "0")
    origin = Origin(values=y_score if y_score.dtype == np.float32 else None)
    predictions = Predictions(is_positive, widened(y_score), weight, weight is not None, origin=origin)
    return Dataset(positive=positive, negative=negative, models={"y_score": predictions})


def _is_plain(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.ndim == 1 and array.dtype.kind in "biuf"


def _headings(values: Any) -> tuple[str, ...]:
    """Numbers as headings are pandas' default, and say nothing of the classes."""
    columns = getattr(values, "columns", ())
    return () if isinstance(columns, pd.RangeIndex) else tuple(map(str, columns))


def _from_matrices(
    arrays: dict[str, Any], labels: tuple[str, ...], scored: tuple[str, ...], options: ReadOptions
) -> AnyDataset:
    truth, scores = arrays["y_true"], arrays["y_score"]
    if truth.shape != scores.shape:
        raise InputError(
            f"y_true has the shape {truth.shape}, so y_score needs the same, not {scores.shape}."
        )
    try:
        truth, scores = (
            each
            if each.dtype.kind in "biuf"
            else pd.DataFrame(each).astype("Float64").to_numpy(float, na_value=np.nan)
            for each in (truth, scores)
        )
    except (ValueError, TypeError) as error:
        raise InputError("With a column for each label, y_true and y_score must hold numbers.") from error
    scores, marks = widened(scores), truth[truth.astype(bool)]
    if not ((marks == 1) | (marks == -1) | np.isnan(marks)).all() or np.isinf(scores).any():
        raise InputError(
            "With a column for each label, y_true must hold 0 and 1, and y_score finite numbers."
        )
    stems = [[parted(name)[0] for name in names] for names in (labels, scored)]
    if sorted(stems[0]) == sorted(stems[1]) and len(set(stems[0])) == len(labels) > 0:
        scores = scores[:, list(map(stems[1].index, stems[0]))]
    labels = tuple(distinct_names(labels or scored or map(str, range(truth.shape[1])), []))
    weights = {name: array for name, array in arrays.items() if name == "sample_weight"}
    layout = Layout(
        labels=labels,
        truth=truth,
        scores=scores,
        rows=pd.DataFrame(weights) if weights else None,
        options=replace(options, weight=next(iter(weights), None)),
    )
    if not is_multilabel(layout):
        classes = pd.Series(np.array(labels, dtype=object)[np.argmax(truth == 1, axis=1)]).where(
            (truth == 1).sum(axis=1) == 1
        )
        return _by_the_rules(
            arrays | {"y_true": classes, "y_score": scores}, labels, replace(options, multilabel="no")
        )
    dataset = labelled_dataset(layout, Table(frame=pd.DataFrame()))
    return dataset if options.positive is None else one_label(dataset, options.positive)


def _by_the_rules(arrays: dict[str, Any], headings: Any, options: ReadOptions) -> AnyDataset:
    scores = {"y_score": arrays["y_score"]}
    options = replace(options, truth="y_true", weight="sample_weight" if "sample_weight" in arrays else None)
    if arrays["y_score"].ndim == 2:
        matrix = arrays["y_score"]
        names = headings or (f"y_score column {n}" for n in range(matrix.shape[1]))
        scores = dict(zip(names, matrix.T, strict=True))
        options = replace(options, score_means="classes")
    columns = {name: array for name, array in arrays.items() if name != "y_score"} | scores
    table = Table(frame=pd.DataFrame(columns, copy=False))
    if (output := table.columns.get("y_score")) and output.holds("labels"):
        is_class_numbers = (
            table.columns["y_true"].class_count > 2 and output.keys <= table.columns["y_true"].keys
        )
        if is_class_numbers or not output.holds("numbers"):
            return build_dataset(table, replace(options, predicted="y_score"))
    options = replace(options, scores=tuple(scores))
    try:
        return build_dataset(table, options)
    except Question as question:
        if question.option != "class_order":
            raise
        # The caller's order is the documented one, so a doubt about it does not stop them.
        dataset = build_dataset(table, replace(options, class_order=question.choices[-1]))
        text = " They are read in the sorted order of the classes."
        return noting(dataset, Notice("class_order", *question.asked.parts, text))


def order_notices(y_true: Any, y_score: Any) -> list[Notice]:
    if not (isinstance(y_true, pd.Series) and isinstance(y_score, pd.Series | pd.DataFrame)):
        return []
    if y_true.index.equals(y_score.index) or not y_true.index.isin(y_score.index).all():
        return []
    return [Notice("index_order", "The two indexes are in different orders. Rows are paired by position.")]
