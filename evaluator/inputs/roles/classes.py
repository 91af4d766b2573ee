"""Which labels are classes, going by the truth, the predicted labels and the scores."""

from typing import Any

import numpy as np

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import (
    STRAY,
    find_classes,
    in_order,
    is_unlabelled,
    is_whole_number,
    label_key,
)
from evaluator.inputs.cells.numbers import MISSING_WORDS
from evaluator.inputs.roles.class_columns import match_classes
from evaluator.inputs.roles.evidence import better_matching, could_be_confidence, share_of_classes
from evaluator.inputs.roles.known import Roles
from evaluator.notices import InputError, Option, listed, quoted


def settle_classes(roles: Roles) -> None:
    truth, options, predicted = roles.truth, roles.options, roles.column("predicted")
    if is_unlabelled(roles.classes, predicted.keys if predicted else ()) and options.positive is None:
        text = f"Every label in {quoted(truth.name)} is {listed(roles.classes.names)}, a code for none."
        raise InputError(
            f"{text} If it is a class here, name the positive one with ", Option("positive"), "."
        )
    if predicted and _differs_in_labels(roles, predicted):
        _go_without(roles, predicted)
        predicted = None
    width = sum(score.sample[:1].size for score in roles.scores)
    scored = [label for score in roles.scores if (label := roles.class_of(score))]
    if options.score_means == "classes":
        scored += _with_a_score(roles, width)
    counts = _predicted_counts(roles, predicted, width) if predicted else None
    roles.classes = find_classes(truth.labels.counts, counts, scored, options.stray_labels)
    if options.score_means == "classes":
        roles.score_classes = match_classes(roles)
        roles.classes = roles.classes.with_names(roles.score_classes)
    roles.notices += roles.classes.notices


def _with_a_score(roles: Roles, width: int) -> list[str]:
    """The classes that a score for each class vouches for."""
    if width < 2:
        text = " is 'classes', which needs a column for each class in "
        raise InputError(Option("score_means"), text, Option("scores"), ".")
    names, stated = roles.classes.names, map(roles.classes.find, roles.scores[0].class_order)
    # A vector with a place for None as well vouches for it, unless the labels number the places.
    has_room = len(roles.scores) == 1 and width == len(names) and not any(map(is_whole_number, names))
    real = [name for name in names if has_room or name.casefold() not in MISSING_WORDS]
    return (real if width >= roles.truth.class_count else []) + [names[n] for n in stated if n is not None]


def _differs_in_labels(roles: Roles, predicted: Column) -> bool:
    """Whether the two columns have other sets of labels, beyond a class that one happens to lack."""
    classes, keeps_strays = roles.classes, roles.options.stray_labels == "keep"
    if roles.truth.class_count < 2 or (keeps_strays and not roles.scores):
        return False
    if not share_of_classes(predicted, classes):
        return not keeps_strays or len(classes.names) <= 2
    foreign = [value for value in predicted.keys if classes.code(value) == STRAY]
    called = set(map(classes.find, predicted.labels.counts))
    if keeps_strays or not foreign or called >= set(range(len(classes.names))):
        return False
    every = classes.with_names(foreign)
    actual, calls = (column.sample_classes(every) for column in (roles.truth, predicted))
    is_large = len(actual) >= 3 * len(classes.names)
    are_many = min(np.mean(~np.isin(calls, actual)), np.mean(~np.isin(actual, calls))) >= 0.2
    return bool(is_large and are_many) or better_matching(actual, calls, len(every.names)) is not None


def _go_without(roles: Roles, predicted: Column) -> None:
    """Predicted labels that are not the classes, unless the scores mean nothing without them."""
    scores, means = roles.scores, roles.options.score_means
    is_open = len(scores) == 1 and not means
    may_be_confidence = is_open and (roles.truth.class_count > 2 or could_be_confidence(scores[0].sample))
    if means == "predicted" or may_be_confidence or not scores:
        raise InputError(
            f"The predicted labels in {quoted(predicted.name)} ({listed(in_order(predicted.keys))}) "
            f"are not the classes of {quoted(roles.truth.name)} ({listed(roles.classes.names)}). "
            "Write both in the same way, or choose other columns with ",
            *(Option("truth"), " and ", Option("predicted"), ". To score them as they are, set "),
            *(Option("stray_labels"), " to 'keep'."),
        )
    roles.set(predicted=None)


def _predicted_counts(roles: Roles, predicted: Column, width: int) -> dict[Any, int]:
    """The predicted labels' counts, without an NA that only marks the rows that got no score."""
    labels = predicted.labels
    counts = dict(labels.counts)
    for code, value in enumerate(labels.values if roles.scores else ()):
        if label_key(value) in MISSING_WORDS - {""}:
            scores = roles.scores[0].parsed(roles.options.decimal).values[labels.codes == code]
            has_no_column = 1 < width <= roles.truth.class_count
            if has_no_column or np.isnan(scores).all():
                del counts[value]
    return counts
