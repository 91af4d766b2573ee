"""Which column holds the true labels. A name proposes one, and it must not behave like a prediction."""

from collections.abc import Iterable

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import IS_POSITIVE, observed_classes
from evaluator.inputs.cells.names import ClassFinder, says, words
from evaluator.inputs.limits import MAX_CLASSES
from evaluator.inputs.options import Question
from evaluator.inputs.roles import evidence
from evaluator.inputs.roles.class_columns import total_of
from evaluator.inputs.roles.evidence import ENOUGH_ROWS, MOST_CHECKED, has_classes, is_copy, share_of_classes
from evaluator.inputs.roles.known import Roles, best_named, names_of, none_found
from evaluator.notices import InputError, Option, Part, quoted

_OUTPUTS = ("score", "predicted")
_WHICH = "Which column holds the true labels?"
_MOST_WEIGHED = 50
#: With this many rows, a model's output is plainly related to what it predicts.
_ENOUGH_TO_SHOW = 50
_ELSEWHERE = (" True labels can also come from a second file: see ", Option("truth_file"), ".")


def settle_truth(roles: Roles) -> None:
    if (truth := roles.column("truth")) is None:
        joined = [column for column in roles.free if column.name in roles.table.truth_columns]
        truth = _find_truth(joined or roles.free, roles.table.columns.values())
        roles.set(truth=truth.name)
        if truth.role is None:
            roles.note_guess("truth", truth, "the true labels")
    if truth.holds("fractions") and len(truth.keys) >= min(10, max(3, len(truth.sample))):
        text = f"Column {quoted(truth.name)} holds measurements or scores, not true labels ("
        raise InputError(text, Option("truth"), ").")
    roles.truth, roles.classes = truth, observed_classes(truth.labels.counts)
    roles.finder = ClassFinder(roles.classes, truth.name)


def _find_truth(free: list[Column], columns: Iterable[Column]) -> Column:
    """`free` may be the truth. The other columns are taken, but can speak for one that is."""
    every = list(dict.fromkeys([*free, *columns]))
    outputs = [column for column in every if column.role in _OUTPUTS]
    if named := best_named(free, "truth"):
        if all(is_copy(column, named[0]) for column in named[1:]):
            return _in_the_words_of(best_named(every, "predicted"), named[0], free)
        raise Question(_WHICH, "truth", names_of(named), _likeliest(named, outputs).name)
    unexplained = [column for column in free if column.role is None]
    labels = [column for column in unexplained if column.holds("labels")]
    labels = [c for c in labels if len(c.labels.counts) > 1 and c.class_count <= MAX_CLASSES] or labels
    speaking = [column for column in every if column.role in _OUTPUTS or column.holds("shares")]
    if len(backed := [column for column in labels[:_MOST_WEIGHED] if _is_spoken_for(column, speaking)]) == 1:
        return backed[0]
    for predicted in best_named(every, "predicted")[:1]:
        labels = [
            c
            for c in labels
            if c.keys & predicted.keys
            or share_of_classes(predicted, observed_classes(dict.fromkeys(c.keys, 1)))
        ]
    labels = [column for column in labels if column.class_count == 2] or labels
    if not labels:
        listing = (" If this file lists only positive cases, see ", Option("negatives_file"), ".")
        raise none_found("truth", free, "No column looks like the true labels.", *_ELSEWHERE, *listing)
    if len(labels) > 1:
        raise Question(_WHICH, "truth", names_of(labels), _likeliest(labels[::-1], outputs or speaking).name)
    # Among a model's features, one that happens to have two values need not be what it predicts.
    features = [column for column in unexplained if column not in labels and column.holds("numbers")]
    if not outputs and (len(features) == 1 or total_of(features)):
        features = []  # they are the scores
    (only,) = labels
    if features and len(only.sample) >= _ENOUGH_TO_SHOW and _relation(only, outputs or features) < 2:
        raise _no_truth(only, "has nothing to do with the predictions")
    return only


def check_truth(roles: Roles) -> None:
    """Against each model's output. A column that fails loses its role."""
    models = [roles.scores] if roles.options.score_means == "classes" else [[s] for s in roles.scores]
    if not models:  # a score that its name hides gives a prediction away just as well
        unnamed = [column for column in roles.free if column.role is None and column.holds("fractions")]
        models = [[], *([c] for c in unnamed[:MOST_CHECKED] if len(c.sample) >= ENOUGH_ROWS)]
    try:
        for scores in models:
            check_is_truth(roles, scores, roles.column("predicted"))
    except InputError:
        roles.set(truth=None, predicted=roles.given.predicted)
        raise


def check_is_truth(roles: Roles, scores: list[Column], predicted: Column | None) -> None:
    """Many tools call their prediction `label` or `class`. The score then gives it away."""
    truth, rank = roles.truth, roles.truth.rule and roles.truth.rule.rank
    is_repeated = predicted is not None and is_copy(predicted, truth)
    is_cut = evidence.follows(truth, scores) if scores else is_repeated
    has_calls = predicted and predicted.role == "predicted" and not is_repeated
    may_be_calls = truth.role is None or (says(truth.name, "labels?|class") and (rank or 0) > 1)
    is_sure = (
        len(scores) == 1 and may_be_calls and not has_calls and evidence.is_confidence_in(truth, scores[0])
    )
    if not (is_cut or is_sure):
        return
    doubt = (
        f"may be a prediction, and {quoted(scores[0].name)} how sure it is"
        if is_sure and not is_cut
        else "follows the model's output exactly, as a prediction does"
    )
    rivals = [
        column
        for column in filter(None, [predicted, *roles.free])
        if (column.role == "truth" or (column.role is None and rank != 1)) and _could_stand_for(column, truth)
    ]
    if not is_cut and evidence.rises_with(truth, scores[0]):  # as a similarity does, so a rival needs more
        rivals = [column for column in rivals if column.role or evidence.relation(column, truth) > 2]
    if rivals:
        text = f"Column {quoted(truth.name)} {doubt}. {_WHICH}"
        raise Question(text, "truth", names_of([*rivals, truth]), _likeliest(rivals, [truth]).name)
    # Beside 0 and 1, scores above a half are as often similarities.
    is_worded = truth.class_count == 2 and not truth.holds("numbers")
    if is_sure and is_worded and len(truth.sample) >= ENOUGH_ROWS:
        raise _no_truth(truth, doubt)


def _no_truth(column: Column, doubt: str) -> InputError:
    opening: Part = f"Column {quoted(column.name)} {doubt}. If it does hold the true labels, give it as "
    return InputError(opening, Option("truth"), ".", *_ELSEWHERE)


def _could_stand_for(column: Column, labels: Column) -> bool:
    """Whether it has the same classes, or about as many that go with them."""
    has_few = column.holds("labels") and 1 < len(column.keys) <= 2 * labels.class_count + 1
    if not has_few or is_copy(column, labels):
        return False
    return (
        has_classes(column, observed_classes(labels.labels.counts))
        or column.role == "truth"
        or evidence.relation(column, labels) > 2
    )


def _relation(column: Column, outputs: list[Column]) -> float:
    return max(
        (evidence.relation(column, output) for output in outputs[:5] if output is not column), default=0
    )


def _likeliest(columns: list[Column], outputs: list[Column]) -> Column:
    """The one that goes best with the model's output, without being made from it."""
    scores = [output for output in outputs if output.holds("fractions")][:5]

    def weight(column: Column) -> tuple[bool, float]:
        return not any(evidence.follows(column, [score]) for score in scores), _relation(column, outputs)

    return max(columns[:_MOST_WEIGHED], key=weight)


def _in_the_words_of(predicted: list[Column], truth: Column, free: list[Column]) -> Column:
    """Of the truth and its copies under other labels, the one that shares most with the predictions."""
    if not predicted or predicted[0].keys <= truth.keys:
        return truth
    alike = [c for c in free if c.role in (None, "truth") and len(c.keys) == len(truth.keys)]
    copies = [column for column in alike if column.keys & predicted[0].keys and is_copy(column, truth)]
    return max([truth, *copies], key=lambda column: len(column.keys & predicted[0].keys))


def _is_spoken_for(column: Column, outputs: list[Column]) -> bool:
    """Whether a model's output is named after the column (churn_score), or after its classes."""
    name = set(words(column.name))
    if name and any(name < set(words(output.name)) for output in outputs if output.role in _OUTPUTS):
        return True
    try:
        finder = ClassFinder(observed_classes(column.labels.counts), column.name)
    except InputError:
        return False
    mentions = (finder.mention(output.name) for output in outputs if output is not column)
    telling = column.keys - IS_POSITIVE.keys()
    return not column.holds("numbers") and any(each and each.label.casefold() in telling for each in mentions)
