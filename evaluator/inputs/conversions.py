"""Datasets made from counts or from other datasets."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from evaluator.inputs.cells.decimals import complement
from evaluator.inputs.cells.labels import Classes, choose_positive, negative_name
from evaluator.inputs.cells.numbers import are_shares
from evaluator.inputs.dataset import AnyDataset, Dataset, MulticlassDataset, Source
from evaluator.notices import InputError, Notice, Option, listed, quoted
from evaluator.stats.arrays import Floats
from evaluator.stats.bins import in_shared_bins
from evaluator.stats.classes import class_probabilities
from evaluator.stats.origin import Step
from evaluator.stats.predictions import Predictions

LABELS_ONLY = Notice(
    "labels_only", "There are predicted labels but no scores, so there is no threshold or curve."
)
#: Closer to 0 than this, probabilities can no longer be told apart in 1 - p.
_LOST_BESIDE_ONE = 1e-15


def from_counts(tp: float, fp: float, fn: float, tn: float) -> Dataset:
    """A typed confusion matrix, as four rows with counts."""
    counts = {"TP": tp, "FP": fp, "FN": fn, "TN": tn}
    for cell, count in counts.items():
        if not (math.isfinite(count) and count >= 0 and count % 1 == 0):
            raise InputError(f"{cell} is {count}, but a count is a whole number from 0 up.")
    if not any(counts.values()):
        raise InputError("All four counts are zero.")
    weight = np.array([*counts.values()], dtype=np.float64)
    predictions = Predictions(np.array([True, False, True, False]), np.array([1.0, 1.0, 0.0, 0.0]), weight)
    return Dataset(
        positive="positive",
        negative="negative",
        models={"counts": predictions},
        labels_only=True,
        source=Source(name="Typed counts", notices=(LABELS_ONLY,)),
    )


def one_vs_rest(dataset: MulticlassDataset, class_name: str) -> Dataset:
    """One class against all the others, scored by its own score where there is one."""
    many, source = dataset.predictions, dataset.source
    sizes = np.bincount(many.truth, minlength=len(many.classes))
    positive = choose_positive(Classes(many.classes, tuple(sizes)), class_name)
    notices = [one_vs_rest_notice(positive, len(many.classes))]
    if many.class_scores is None:
        notices.append(LABELS_ONLY)
    options = replace(source.options, positive=positive)
    structure = source.structure.converted(lambda rows: one_vs_rest(rows, positive))
    predictions = class_probabilities.one_vs_rest(many, index := many.classes.index(positive))
    if many.class_scores is not None:
        predictions = replace(predictions, origin=replace(many.origin.of_class(index), predicted=None))
    return Dataset(
        positive=positive,
        negative=negative_name(many.classes, positive),
        models={positive: predictions},
        labels_only=many.class_scores is None,
        source=replace(source, notices=(*source.notices, *notices), options=options, structure=structure),
    )


def one_vs_rest_notice(positive: str, classes: int) -> Notice:
    return Notice("one_vs_rest", f"Of {classes:,} classes, {quoted(positive)} stands against all the others.")


def can_be_inverted(dataset: AnyDataset) -> bool:
    """A subject's highest score, turned around, would be its lowest."""
    return dataset.source.options.per_subject != "max"


def with_reversed(dataset: AnyDataset, names: Collection[str]) -> AnyDataset:
    """A model that is called after its class or label may also be named by the column of its scores."""
    if not names:
        return dataset
    if not isinstance(dataset, Dataset) or dataset.labels_only:
        raise InputError(Option("reverse"), " needs scores for one positive class.")
    if len(dataset.models) == 1:
        names = [
            next(iter(dataset.models)) if (n,) == dataset.predictions.origin.columns else n for n in names
        ]
    return reduce(inverted, dict.fromkeys(names), dataset)


def inverted(dataset: Dataset, name: str) -> Dataset:
    """One model's scores turned around: the repair for scores where lower means positive."""
    if name not in dataset.models:
        raise InputError(
            Option("reverse"), f" names {quoted(name)}, which is not one of {listed(dataset.models)}."
        )
    if not can_be_inverted(dataset):
        raise InputError(
            "Scores must be turned around before each subject's highest is taken. In place of ",
            *(Option("reverse"), ", use ", Option("score_means"), " negative."),
        )
    model, source = dataset.models[name], dataset.source
    origin = model.origin.then(reversal(model.score, model.highest), model.score)
    if (tally := model.tally) and tally.highest is not None:  # a bin's top becomes its bottom
        (score, highest), notice = reversed_scores(name, np.array([tally.highest, model.score]))
        model = in_shared_bins(replace(model, score=score, tally=replace(tally, highest=highest)))
    else:
        score, notice = reversed_scores(name, model.score)
        model = replace(model, score=score)
    model = replace(model, origin=origin)
    options = replace(source.options, reverse=_toggled(source.options.reverse, name))
    structure = source.structure.converted(lambda rows: _inverted_like(rows, name, dataset))
    source = replace(source, notices=_toggled(source.notices, notice), options=options, structure=structure)
    own_calls = {other: calls for other, calls in dataset.own_calls.items() if other != name}
    return replace(dataset, models={**dataset.models, name: model}, own_calls=own_calls, source=source)


def _inverted_like(rows: Dataset, name: str, evaluated: Dataset) -> Dataset:
    """Rows set aside take 1 - p or minus the score as the evaluated rows do, whatever their own range."""
    model, theirs = rows.models[name], evaluated.models[name]
    if model.tally:
        return inverted(rows, name)
    score = complement(model.score) if are_shares(theirs.score) else 0.0 - model.score
    return replace(rows, models={**rows.models, name: replace(model, score=score)})


def _toggled(items: tuple[Any, ...], item: object) -> tuple[Any, ...]:
    """Scores that are turned twice are as they were."""
    return tuple(other for other in items if other != item) if item in items else (*items, item)


def reversal(*scores: Floats) -> Step:
    """What `reversed_scores` does to these."""
    return "complement" if all(map(are_shares, scores)) else "minus"


def reversed_scores(name: str, scores: Floats) -> tuple[Floats, Notice]:
    text = f"Lower {quoted(name)} means positive, so the score used is"
    if not are_shares(scores):
        return 0.0 - scores, Notice("scores_inverted", f"{text} minus its value.")
    ties = len(np.unique(scores[scores < _LOST_BESIDE_ONE])) > 1
    rounding = f" Values below {_LOST_BESIDE_ONE:g} may then tie." if ties else ""
    return complement(scores), Notice("scores_inverted", f"{text} 1 - p.{rounding}")
