"""Datasets from scikit-learn classifiers and the rows that they score."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evaluator.inputs.cells.labels import STRAY, Classes, choose_positive, in_one_line, spelling
from evaluator.inputs.dataset import AnyDataset, MultilabelDataset, noting, with_predictions, with_source
from evaluator.inputs.estimators import (
    NO_FOLD,
    ModelScores,
    fitted_scores,
    folds_of,
    label_scores,
    out_of_fold_scores,
    place_of,
)
from evaluator.inputs.features import Features, as_series
from evaluator.inputs.from_arrays import from_arrays, order_notices
from evaluator.inputs.keywords import check_keywords, read_options
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.roles.building import plain_dataset
from evaluator.inputs.structure.conditions import column_named
from evaluator.inputs.structure.folds import MOST_FOLDS
from evaluator.inputs.structure.steps import structured
from evaluator.inputs.structure.subjects import has_one_label, subject_codes
from evaluator.inputs.table import Table
from evaluator.notices import InputError, Notice, Option, about, listed, quoted

#: Keywords that take a column's name or its values, and the other file options that mean something here.
_COLUMNS = ("group", "id", "subject", "time", "split")
_KEYWORDS = (*_COLUMNS, "per_subject", "period", "no_subject", "no_time")


def from_model(
    model: Any,
    X: Any,
    y: Any,
    positive: object,
    cv: Any,
    weight: Any,
    extra: Any,
    keywords: Mapping[str, Any],
) -> AnyDataset:
    """A mapping of models is a comparison. The features take no part in reading the truth and the scores."""
    check_keywords(keywords, ("positive", "cv", "sample_weight", "extra", *_KEYWORDS))
    features = Features(X, y, extra, list(map(str, model)) if isinstance(model, Mapping) else ())
    named = {role: features.named(role, keywords[role]) for role in _COLUMNS if role in keywords}
    options = read_options((), {**keywords, **named, "positive": positive})
    if cv is not None and options.split:
        raise InputError("Give ", Option("cv"), " or ", Option("split"), ", not both.")
    # A feature may be called split or fold, and mean nothing of the kind.
    options = replace(options, no_split=options.split is None, no_fold=True)
    if np.ndim(y) == 2 and np.shape(y)[1] > 1:
        if cv is not None or isinstance(model, Mapping):
            raise InputError("With several labels a case, give one fitted model and no ", Option("cv"), ".")
        dataset = from_arrays(y, label_scores(model, X), positive, weight, multilabel="yes")
        dataset = with_source(dataset, name=_title(model), file_rows=features.index)
        if len(dataset.predictions) < len(features.index):
            return dataset
        own = pd.DataFrame(index=features.index)
    else:
        dataset, options = _scored(model, X, as_series(y, "y"), cv, weight, features, options)
        own = dataset.source.needed_rows()
    dataset = structured(_with_features(dataset, own, features, options))
    # These folds were made here, so there is no reading of a column to doubt.
    notices = [notice for notice in dataset.source.notices if notice.code != "folds"]
    return with_source(dataset, notices=(*notices, *order_notices(y, X), *_leak_notices(dataset)))


def _leak_notices(dataset: AnyDataset) -> list[Notice]:
    rows = dataset.predictions
    if rows.subject is None or rows.fold is None or has_one_label(rows.subject, rows.fold):
        return []
    text = (
        "Some subjects have rows in several folds, so the model was tested on subjects that it had seen, and "
        "new ones will do worse. To keep them whole, give "
    )
    return [Notice("subjects_shared", text, Option("subject"), " and a number of folds.")]


def _scored(
    model: Any, X: Any, truth: pd.Series, cv: Any, weight: Any, features: Features, options: ReadOptions
) -> tuple[AnyDataset, ReadOptions]:
    models = {str(name): each for name, each in model.items()} if isinstance(model, Mapping) else {"": model}
    if not models:
        raise InputError("The dict of models is empty.")
    subjects = None if options.subject is None else subject_codes(features.column(options.subject, "subject"))
    if cv is not None and truth.isna().any():
        raise InputError("Out-of-fold scores need a label in every row of y.")
    labels = np.asarray(truth.tolist()) if cv is not None else None
    folds = None if cv is None else folds_of(cv, X, labels, subjects)
    scores = {}
    for name, each in models.items():
        with about(*[f"Model {quoted(name)}: "] * bool(name)):
            scores[name] = out_of_fold_scores(each, X, labels, folds) if folds else fitted_scores(each, X)
            _check_classes(scores[name], truth)
    first = next(iter(scores.values()))

    columns, read = _score_columns(scores, truth, options.positive, features)
    read = replace(read, truth=features.free(truth.name, "truth", columns), stray_labels="keep")
    columns = {str(read.truth): truth.array, **columns}
    if weight is not None:
        read = replace(read, weight=features.free(None, "sample_weight", columns))
        columns[str(read.weight)] = features.aligned(weight, "sample_weight").array
    table = Table(frame=pd.DataFrame(columns, features.index), name=_title(model))
    dataset = plain_dataset(table, read)
    dataset = _with_methods(dataset, list(scores.values()))
    if first.fold is None:
        return dataset, options
    if first.fold.max() <= min(MOST_FOLDS, len(truth) / 2):  # a fold of one row has no figures of its own
        options = replace(options, fold=features.named("fold", first.fold), no_fold=False)
    untested = " No fold tests the rows that have no score." * bool((first.fold == NO_FOLD).any())
    text = f"Each score is from a copy of the model that was fitted without its fold.{untested}"
    return noting(dataset, Notice("out_of_fold", text)), options


def _classes(scores: ModelScores, truth: pd.Series) -> Classes:
    sizes = {spelling(label): size for label, size in truth.value_counts().items()}
    names = tuple(map(spelling, scores.classes))
    return Classes(names, tuple(sizes.get(name, 0) for name in names))


def _check_classes(scores: ModelScores, truth: pd.Series) -> None:
    classes = _classes(scores, truth)
    if unknown := [label for label in truth.dropna().unique() if classes.code(label) == STRAY]:
        raise InputError(f"y has {listed(unknown)}, but the model's classes are {listed(classes.names)}.")


def _score_columns(
    scores: Mapping[str, ModelScores], truth: pd.Series, positive: str | None, features: Features
) -> tuple[dict[str, Any], ReadOptions]:
    """One for each class of a lone model that has many, and otherwise each model's for the positive class."""
    first = next(iter(scores.values()))
    classes, columns = _classes(first, truth), dict[str, Any]()
    if len(classes.names) > 2 and list(scores) == [""] and positive is None:
        for name, column in zip(classes.names, first.matrix.T, strict=True):
            columns[features.free(None, f"score_{name}", columns)] = column
        order = in_one_line(classes.names)
        return columns, ReadOptions(scores=tuple(columns), score_means="classes", class_order=order)
    positive = choose_positive(classes, positive)
    for name, own in scores.items():
        if (place := place_of(positive, own.classes)) is None:
            raise InputError(f"Model {quoted(name)} has no class {quoted(positive)}.")
        columns[features.free(None, name or "score", columns)] = own.matrix[:, place]
    return columns, ReadOptions(scores=tuple(columns), score_means="positive", positive=positive)


def _with_methods(dataset: AnyDataset, scores: Iterable[ModelScores]) -> AnyDataset:
    """`scores` are in the order of the dataset's models."""
    assert not isinstance(dataset, MultilabelDataset)
    remaining = iter(scores)

    def noted(predictions: Any) -> Any:
        own = next(remaining)
        origin = replace(predictions.origin, method=own.method, classes=tuple(own.classes.tolist()))
        return replace(predictions, origin=origin)

    return with_predictions(dataset, noted)


def _with_features(
    dataset: AnyDataset, own: pd.DataFrame, features: Features, options: ReadOptions
) -> AnyDataset:
    rows = pd.concat([own, features.beside(own)], axis=1)
    group, id_ = (
        None if name is None else column_named(name, list(rows.columns), role)
        for role, name in (("group", options.group), ("id", options.id))
    )
    options = replace(options, positive=None, group=group, id=id_).over(dataset.source.options)
    return with_source(dataset, rows=rows, options=options, group_column=group, id_column=id_)


def _title(model: Any) -> str:
    if isinstance(model, Mapping):
        return "Models"
    return _title(model.steps[-1][1]) if hasattr(model, "steps") else type(model).__name__
