"""The demo's logistic regression on a table of measurements, which gives it scores out of fold."""

import hashlib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import Classes, find_classes
from evaluator.inputs.cells.text import TEXT, is_text
from evaluator.inputs.cells.values import values_of
from evaluator.inputs.dataset import Dataset, Source
from evaluator.inputs.estimators import folds_of, out_of_fold_scores
from evaluator.inputs.examples.demo import DemoSettings, logistic_regression
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.structure.subjects import find_subject, subject_codes
from evaluator.inputs.table import Table, distinct_names
from evaluator.notices import InputError, Notice, listed, quoted
from evaluator.stats.arrays import Ints
from evaluator.stats.predictions import Predictions

FOLDS = 5
#: Of a target, and of the commonest words that a text feature tells apart.
_MOST_KINDS = 20
#: Rows times the model's inputs. It takes a few seconds, during which other visitors wait.
_MOST_CELLS = 5_000_000


@dataclass(frozen=True, eq=False)
class Trained:
    target: str
    features: tuple[str, ...]
    #: With a column of probabilities for each class, and how to read that.
    table: Table
    options: ReadOptions


def possible_targets(table: Table) -> list[str]:
    return [
        name
        for name, column in table.columns.items()
        if column.holds("labels") and 2 <= len(column.keys) <= _MOST_KINDS and column.role != "id"
    ]


def likely_features(table: Table, target: str) -> list[str]:
    """Numbers, and text of a few kinds. Ids, names and dates say nothing of a new case."""
    return [
        name
        for name, column in table.columns.items()
        if name != target
        and column.role != "id"
        and len(column.keys) > 1
        and not column.is_vector
        and column.cells.dtype.kind not in "mM"
        and (column.holds("numbers") or len(column.keys) <= min(_MOST_KINDS, table.rows / 2))
    ]


def train(table: Table, target: str, features: Sequence[str]) -> Trained:
    """Rows with no target are not trained on, and get no score."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    if not features or target in features:
        raise InputError("Pick at least one feature, other than the column to predict.")
    _check_size(table.rows, len(features))
    labels = table.columns[target].labels
    classes = find_classes(labels.counts, stray_labels="keep")
    _check(classes, target)
    codes = labels.coded(classes)
    known = codes >= 0
    rows, truth = table.frame[known], codes[known].astype(np.intp)
    inputs = pd.DataFrame({name: _measured(rows[name], table) for name in features})

    subject = _subject(rows.drop(columns=[target, *features]), truth)
    splitter = (StratifiedGroupKFold if subject else StratifiedKFold)(FOLDS, shuffle=True, random_state=0)
    folds = folds_of(splitter, inputs, truth, subject_codes(rows[subject]) if subject else None)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the scores stay honest
        scores = out_of_fold_scores(_pipeline(inputs), inputs, truth, folds).matrix

    # The new columns keep their names, by which they are matched to classes.
    names = distinct_names([*(f"p_{name}" for name in classes.names), *table.frame.columns], [])
    score_names, own_names = names[: len(classes.names)], names[len(classes.names) :]
    renamed = dict(zip(table.frame.columns, own_names, strict=True))
    frame = table.frame.rename(columns=renamed).join(pd.DataFrame(scores, rows.index, score_names))
    # A feature called weight or score is a measurement, and takes no role.
    roleless = {name: Column(name, frame[name], table.likely_decimal, role="feature") for name in own_names}
    kept = [renamed[target], *(renamed[name] for name, c in table.columns.items() if c.role == "id")]
    whole = f", which keep each {quoted(subject)} together" if subject else ""
    notice = Notice(
        "trained",
        f"A logistic regression on {listed(features)} gave these scores. Each row was scored by a fit "
        f"that did not see it, in {FOLDS} folds{whole}.",
    )
    scored = replace(
        table,
        frame=frame,
        name=f"{table.name} (logistic regression)",
        digest=hashlib.sha256(repr((table.digest, target, features)).encode()).hexdigest(),
        notices=(*table.notices, notice),
        read_as={name: column for name, column in roleless.items() if name not in kept},
    )
    options = ReadOptions(
        truth=renamed[target],
        scores=tuple(score_names),
        subject=subject,
        multilabel="no",
        no_split=True,
        no_fold=True,
    )
    return Trained(target, tuple(features), scored, options)


def _check(classes: Classes, target: str) -> None:
    if not 2 <= len(classes.names) <= _MOST_KINDS:
        raise InputError(f"Training needs 2 to {_MOST_KINDS} classes in {quoted(target)}.")
    if few := [name for name, size in zip(classes.names, classes.sizes, strict=True) if size < FOLDS]:
        raise InputError(
            f"Training needs {FOLDS} rows of each class, one for each fold, and {quoted(target)} has fewer "
            f"of {listed(few)}. If that is a slip of the pen, mend it in the file."
        )


def _check_size(rows: int, inputs: int) -> None:
    if rows * inputs > _MOST_CELLS:
        raise InputError(
            f"{rows:,} rows of {inputs:,.0f} inputs are too many to train on here. Pick fewer features or "
            f"rows: there is room for {_MOST_CELLS:,} cells."
        )


def _measured(cells: pd.Series, table: Table) -> pd.Series:
    """Floats, or else text in one letter case. A blank is NaN among numbers, and a kind of text."""
    values = values_of(cells, likely=table.likely_decimal)
    if values.dtype.kind in "biuf":
        return values.astype(float).replace([np.inf, -np.inf], np.nan)
    if is_text(values) and table.columns[str(cells.name)].holds("fractions"):
        table.columns[str(cells.name)].numbers(None)  # names the cell that keeps it from being numbers
    return values.astype(TEXT).fillna("").str.casefold().astype(object)


def _subject(rows: pd.DataFrame, truth: Ints) -> str | None:
    """The column that says which rows are of one person, who must not be both trained on and tested."""
    unscored = {"": Predictions(truth == 0, np.zeros(len(truth)))}
    return find_subject(Dataset(positive="", negative="", models=unscored, source=Source(rows=rows)), rows)


def _pipeline(inputs: pd.DataFrame) -> Any:
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    is_number = (inputs.dtypes == np.float64).to_numpy()
    width = is_number.sum() + inputs.loc[:, ~is_number].nunique().clip(upper=_MOST_KINDS).sum()
    _check_size(len(inputs), width)
    numbers = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler())
    words = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=_MOST_KINDS)
    return make_pipeline(
        make_column_transformer((numbers, is_number), (words, ~is_number)),
        logistic_regression(DemoSettings().c),
    )
