"""Which class is positive, and what a high score speaks for."""

import numpy as np

from evaluator.inputs.cells.labels import choose_positive
from evaluator.inputs.cells.names import CONFIDENCE, says
from evaluator.inputs.options import Question
from evaluator.inputs.roles.evidence import ENOUGH_ROWS, could_be_confidence
from evaluator.inputs.roles.known import Roles
from evaluator.notices import InputError, Option, quoted
from evaluator.stats.arrays import Floats


def settle_meaning(roles: Roles) -> None:
    options, scores, predicted = roles.options, roles.scores, roles.column("predicted")
    means = options.score_means
    if means == "predicted" and (predicted is None or len(scores) != 1):
        text = ", and the labels that it belongs to in "
        raise InputError("A confidence needs one ", Option("scores"), text, Option("predicted"), ".")
    named = set() if means == "classes" else {roles.class_of(score) for score in scores}
    scored = next(iter(named)) if len(named) == 1 else None
    many = len(roles.classes.names) > 2
    if many and predicted and len(scores) == 1 and not (means or scored):
        if options.positive is not None and not says(scores[0].name, CONFIDENCE):
            text = f"Is {quoted(scores[0].name)} the score of the positive class, or of the predicted label?"
            raise Question(text, "score_means", ("positive", "predicted"), "predicted")
        means = "predicted"
        roles.set(score_means=means)
    if many and options.positive is None and (means in ("classes", "predicted") or not scores):
        return
    positive = choose_positive(roles.classes, options.positive, None if means == "negative" else scored)
    roles.set(positive=positive)
    if scores and means is None:
        roles.set(score_means=_by_name(roles, positive) or _by_calls(roles, positive))


def _by_name(roles: Roles, positive: str) -> str | None:
    for score in roles.scores:
        if (label := roles.class_of(score)) not in (None, positive):
            text = (
                f"Column {quoted(score.name)} is named after {quoted(label)}, but the positive class is "
                f"{quoted(positive)}. Which does a high score speak for? 'negative' takes 1 - p."
            )
            raise Question(text, "score_means", ("negative", "positive"), "negative")
    return "positive" if len(roles.scores) > 1 or roles.class_of(roles.scores[0]) else None


def _by_calls(roles: Roles, positive: str) -> str:
    """From the scores of the rows that were predicted positive (`flagged`) and negative (`passed`)."""
    if (predicted := roles.column("predicted")) is None:
        return "positive"
    name, values = roles.scores[0].name, roles.scores[0].parsed(roles.options.decimal).values
    labels = predicted.labels.coded(roles.classes)
    is_known, is_flagged = (labels >= 0) & ~np.isnan(values), labels == roles.classes.find(positive)
    # That they are the model's predictions, and not a feature that looks like them.
    is_certain = predicted.role or roles.given.predicted is not None or not predicted.holds("numbers")
    flagged, passed = values[is_known & is_flagged], values[is_known & ~is_flagged]
    if not passed.size:
        return "positive"
    is_named_so = says(name, CONFIDENCE)
    rises = not flagged.size or flagged.min() >= passed.max()
    falls = bool(flagged.size) and flagged.max() < passed.min()
    if could_be_confidence(values[is_known]):
        if is_named_so or (is_certain and not (rises or falls)):
            return "predicted"
        proposal = "positive" if rises and flagged.size else "predicted"
    elif falls:
        proposal = "negative"
    elif is_named_so and not rises:
        proposal = "predicted"
    else:
        return "positive"
    raise Question(
        f"Does a high {quoted(name)} speak for the positive class ({quoted(positive)}), for the negative, "
        "or for whichever label was predicted?",
        "score_means",
        ("positive", "negative", "predicted"),
        proposal,
    )


def is_lone_confidence(name: str, scores: Floats) -> bool:
    """Whether a score looks like the confidence in a predicted label, though there is none beside it."""
    is_telling = says(name, CONFIDENCE) or len(scores) >= ENOUGH_ROWS
    return is_telling and could_be_confidence(scores[:1000]) and could_be_confidence(scores)
