"""Which columns hold the model's output, from the names (see `names.RULES`) and the values."""

import numpy as np

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import Classes, find_classes, is_whole_number
from evaluator.inputs.cells.names import CONFIDENCE, says
from evaluator.inputs.options import Question
from evaluator.inputs.roles import evidence
from evaluator.inputs.roles.class_columns import are_class_columns, find_class_columns
from evaluator.inputs.roles.evidence import ENOUGH_ROWS, MOST_CHECKED, follows, is_confidence_in, relation
from evaluator.inputs.roles.known import Roles, best_named, names_of, none_found
from evaluator.notices import InputError, Option, quoted

#: Of a wide table's columns that could be predicted labels.
_MOST_CALLS = 5
_MAY_BE_MEASURED = " It may be a measurement, and no model's output."


def settle_outputs(roles: Roles) -> None:
    given = roles.options
    free = [column for column in roles.free if column.name not in roles.table.truth_columns]
    numeric = [c for c in free if c.role in (None, "score", "predicted") and c.holds("numbers")]
    if not given.scores:
        numeric = _without_leaks(roles, numeric)
        _find_named_scores(roles, numeric)
    elif given.score_means is None and are_class_columns(roles.scores, roles):
        roles.set(score_means="classes")
    unnamed = [] if roles.scores else [column for column in numeric if _may_be_score(column, roles)]
    if given.predicted is None:
        # Options that name the score and what it speaks for leave predicted labels nothing to settle.
        is_settled = given.scores and given.score_means in ("positive", "negative")
        free = best_named(roles.free, "predicted")[:1] if is_settled else roles.free
        if predicted := _find_predicted(roles, free, roles.scores or unnamed[-1:]):
            roles.set(predicted=predicted.name)
            if predicted.role != "predicted":
                roles.note_guess("predicted", predicted, "the predicted labels")
            _find_score_behind(roles, predicted, unnamed)
        elif not roles.scores:
            _find_unnamed_score(roles, unnamed)
    if any(score.is_vector for score in roles.scores):
        if len(roles.scores) > 1:
            raise InputError("A column of vectors must be the only ", Option("scores"), ".")
        roles.set(score_means="classes")


def _without_leaks(roles: Roles, numeric: list[Column]) -> list[Column]:
    doubted = [c for c in numeric if c.role == "score"] + [c for c in numeric if c.role is None]
    others = [c for c in roles.free if c.role in (None, "truth", "predicted") and not c.holds("fractions")]
    calls = [c for c in (roles.column("predicted"), *others) if c and evidence.has_classes(c, roles.classes)]
    leaks = [
        column
        for column in doubted[:MOST_CHECKED]
        if any(
            evidence.is_made_from_truth(column, roles.truth, c, roles.classes) for c in calls[:_MOST_CALLS]
        )
    ]
    for column in (column for column in leaks if column.role == "score"):
        text = f"Column {quoted(column.name)} is not used as a score: it tells right calls from wrong ones"
        roles.note("score_from_truth", f"{text} perfectly, so it was made from the truth.")
    return [column for column in numeric if column not in leaks]


def _find_named_scores(roles: Roles, numeric: list[Column]) -> None:
    by_class = [
        c for c in numeric if c.role is None and c.holds("fractions") and roles.finder.mention(c.name)
    ]
    graded = [c for c in numeric if c.role == "predicted" and _is_graded(c, roles.classes)]
    named = best_named(numeric, "score") + graded or by_class
    if len(named) <= 10:
        named = [c for c in named if not any(evidence.is_confidence_of(c, other) for other in named)]
    sets = find_class_columns(numeric, roles)
    if roles.options.score_means is None and _has_calls_of_two_classes(roles):
        # Predicted labels that were asked for are what is evaluated; only their confidence adds to them.
        sets, named = [], [column for column in named if says(column.name, CONFIDENCE)]
    rivals = [c for c in named if all(c not in s for s in sets) and not says(c.name, CONFIDENCE)]
    if len(sets) == 1 and (len(sets[0]) > 2 or all(_repeats_one_of(rival, sets[0]) for rival in rivals)):
        roles.set(scores=names_of(sets[0]), score_means="classes")
        return
    named = list(dict.fromkeys([*(columns[-1] for columns in sets), *named]))
    if len(named) > 1:
        likeliest = max(named, key=lambda column: column.holds("shares")).name
        text = "Which column holds the scores? Several can be compared as models."
        raise Question(text, "scores", names_of(named), likeliest)
    roles.set(scores=names_of(named))
    if named and not evidence.is_models_output(named[0]):
        text = f"Column {quoted(named[0].name)} is taken as the scores, going by its name (see "
        roles.note("maybe_a_measurement", text, Option("scores"), f").{_MAY_BE_MEASURED}")


def _has_calls_of_two_classes(roles: Roles) -> bool:
    """Apart from strays."""
    if (predicted := roles.column("predicted")) is None:
        return False
    truth, strays = roles.truth, roles.options.stray_labels or "drop"
    return (
        truth.class_count <= 2
        or len(find_classes(truth.labels.counts, predicted.labels.counts, (), strays).names) <= 2
    )


def _repeats_one_of(rival: Column, columns: list[Column]) -> bool:
    return any(np.array_equal(rival.sample, column.sample, equal_nan=True) for column in columns)


def _find_predicted(roles: Roles, free: list[Column], scores: list[Column]) -> Column | None:
    """Beside scores, it matters only for what they mean, so the scores must bear out a doubtful column."""
    truth, classes = roles.truth, roles.classes
    named = [column for column in best_named(free, "predicted") if not _is_graded(column, classes)]
    fitting = [column for column in named if evidence.share_of_classes(column, classes) > 0] or named
    if not fitting:
        labels = [column for column in free if column.role in (None, "truth") and column.holds("labels")]
        alike = [c for c in labels if evidence.has_classes(c, classes) and not evidence.is_copy(c, truth)]
        fitting = [column for column in alike if not scores or _goes_with(column, scores, roles)]
    if len(fitting) > 1 and scores:
        fitting = [column for column in fitting if follows(column, scores)] or fitting
        if not (len(scores) == 1 and is_confidence_in(fitting[0], scores[0])):
            return fitting[0] if len(classes.names) <= 2 or follows(fitting[0], scores) else None
    if len(fitting) > 1:
        likeliest = max(fitting, key=lambda column: relation(truth, column)).name
        raise Question("Which column holds the predicted labels?", "predicted", names_of(fitting), likeliest)
    return fitting[0] if fitting else None


def _goes_with(column: Column, scores: list[Column], roles: Roles) -> bool:
    """Any 0/1 feature shares the classes of a 0/1 truth, so that alone says little."""
    if column.role == "truth" or not (roles.classes.sides or all(map(is_whole_number, roles.classes.names))):
        return True
    if len(scores) == 1 and is_confidence_in(column, scores[0]):
        return relation(roles.truth, column) > min(2, relation(roles.truth, scores[0]))
    return len(column.sample) >= ENOUGH_ROWS and follows(column, scores)


def _find_score_behind(roles: Roles, predicted: Column, unnamed: list[Column]) -> None:
    def is_borne_out(score: Column) -> bool:
        if score.holds("shares"):
            return follows(predicted, [score]) or is_confidence_in(predicted, score)
        return len(score.sample) >= ENOUGH_ROWS and follows(predicted, [score])

    found = [
        column for column in unnamed[:MOST_CHECKED] if column.holds("fractions") and is_borne_out(column)
    ]
    if len(found) == 1 and follows(predicted, found):
        roles.set(scores=names_of(found))
        roles.note_guess("scores", found[0], "the scores")
    elif found:
        text = "Is one of these the scores? If not, use the predicted labels alone by giving "
        raise Question((text, Option("predicted"), "."), "scores", names_of(found), found[-1].name)


def _find_unnamed_score(roles: Roles, unnamed: list[Column]) -> None:
    if len(unnamed) > 1:
        likeliest = max(
            unnamed[::-1][:MOST_CHECKED], key=lambda c: (c.holds("shares"), relation(roles.truth, c))
        )
        raise Question("Which column holds the scores?", "scores", names_of(unnamed), likeliest.name)
    # Whole numbers that never repeat are as likely an id.
    if not any(column.holds("fractions") or len(column.keys) < len(column.sample) for column in unnamed):
        fault = ("No column looks like scores or predicted labels (", Option("predicted"), ").")
        raise none_found("scores", roles.free, *fault)
    roles.set(scores=names_of(unnamed))
    roles.note_guess("scores", unnamed[0], "the scores", _MAY_BE_MEASURED)


def _may_be_score(column: Column, roles: Roles) -> bool:
    return column.role is None and (
        column.holds("fractions")
        or (_is_graded(column, roles.classes, fewest_steps=3) and not evidence.is_copy(column, roles.truth))
    )


def _is_graded(column: Column, classes: Classes, fewest_steps: int = 4) -> bool:
    """Whole numbers that are points or grades rather than classes."""
    has_steps = column.holds("numbers") and len(column.keys) >= fewest_steps
    return has_steps and len(classes.names) <= 3 and evidence.share_of_classes(column, classes) < 0.8
