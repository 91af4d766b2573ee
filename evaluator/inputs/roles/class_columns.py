"""One score column per class: finding such a set, and matching its columns to the classes."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import (
    Classes,
    from_one_line,
    in_one_line,
    in_order,
    is_whole_number,
    spelling,
)
from evaluator.inputs.cells.names import ClassFinder, Mention, Words, says, words
from evaluator.inputs.cells.numbers import OVERSHOOT
from evaluator.inputs.options import Question
from evaluator.inputs.roles.evidence import better_matching
from evaluator.inputs.roles.known import Roles
from evaluator.notices import InputError, Option, listed, quoted
from evaluator.stats.arrays import Floats


def probability_total(scores: Floats) -> int | None:
    """What the rows add up to, 1 or 100, if they are probabilities that were at most rounded."""
    known = scores[np.isfinite(scores).all(axis=1)]
    if not len(known) or known.min() < -OVERSHOOT:
        return None
    slack = min(0.1, 0.0051 * scores.shape[1])
    sums = known.sum(axis=1)
    return next((total for total in (1, 100) if np.mean(np.abs(sums / total - 1) <= slack) >= 0.9), None)


def total_of(columns: Sequence[Column]) -> int | None:
    """As `probability_total`, of the samples of several columns."""
    return probability_total(np.column_stack([c.sample for c in columns])) if len(columns) > 1 else None


def find_class_columns(candidates: list[Column], roles: Roles) -> list[list[Column]]:
    """Each set of columns that is one model's scores for every class."""
    candidates = [column for column in candidates if not column.is_vector]
    named: dict[tuple[Words, Words], list[Column]] = defaultdict(list)
    for column in candidates:
        if mention := roles.finder.mention(column.name):
            named[mention.before, mention.after].append(column)
    found = []
    for (before, after), columns in named.items():
        # A class that has no rows is known only by a column like the others.
        alike = [
            column
            for column in candidates
            if column in columns
            or (_between(column, before, after) and (before or after or column.holds("shares")))
        ]
        if (before or after or not total_of(columns)) and total_of(alike):
            found.append(alike)
        elif are_class_columns(columns, roles):
            found.append(columns)
    if found:
        return [columns for columns in found if total_of(columns)] or found
    by_stem: dict[Words, list[Column]] = defaultdict(list)
    for column in candidates:
        by_stem[words(column.name)[:1]].append(column)
    shares = [column for column in candidates if column.holds("shares") and column.holds("fractions")]
    found = [columns for columns in by_stem.values() if total_of(columns) or _are_logits(columns, roles)]
    return found or ([shares] if total_of(shares) else [])


def are_class_columns(columns: Sequence[Column], roles: Roles) -> bool:
    """As opposed to several models, which score_0 and score_1 may be as well."""
    labels = [mention.label for column in columns if (mention := roles.finder.mention(column.name))]
    if len(labels) != len(set(labels)) or len(columns) < 2:
        return False
    if total_of(columns):
        return bool(labels) or len(columns) > 2
    covers = len(labels) == len(columns) == len(roles.classes.names)
    return covers and (
        len(columns) > 2 or not all(map(is_whole_number, labels)) or _are_logits(columns, roles)
    )


def match_classes(roles: Roles) -> list[str]:
    """The class of each column, or of each place in a vector. Some may be classes that have no rows.

    The order is chosen by the user, stated by the file, or else assumed and checked against the values.
    """
    columns, classes, truth, chosen = roles.scores, roles.classes, roles.truth, roles.options.class_order
    names = [column.name for column in columns]
    if is_vector := columns[0].is_vector:
        names = [f"{names[0]}[{place}]" for place in range(columns[0].sample.shape[1])]
    if chosen is not None:
        order = sorted(_numbered(classes, len(names))) if chosen == "text" else from_one_line(chosen)
        if not (labels := _as_classes(order, classes, len(names))):
            text = f" must name a class for each of the {len(names)} scores, among them"
            raise InputError(Option("class_order"), f"{text} {listed(classes.names)}.")
        return labels
    if own := columns[0].class_order:
        if not (labels := _as_classes(own, classes, len(names))):
            raise InputError(
                f"The scores in {quoted(columns[0].name)} are for {listed(own)}, "
                f"but the classes of {quoted(truth.name)} are {listed(classes.names)}."
            )
        return labels
    finder = ClassFinder(classes, truth.name)
    mentions = [None] * len(names) if is_vector else [finder.mention(name) for name in names]
    by_name = _by_name(columns, mentions, classes)
    # A number in a name may be only the column's place, in an order that is not that of the numbers.
    if by_name and (len(names) == 2 or not all(map(is_whole_number, by_name))):
        return by_name

    def noted(labels: list[str], code: str, how: str) -> list[str]:
        pairs = [f"{quoted(name)} is {quoted(label)}" for name, label in zip(names, labels, strict=True)]
        text = ", ".join(pairs[:6]) + (", and so on" if len(pairs) > 6 else "")
        roles.note(code, f"Scores are matched to classes {how}: {text}.")
        return labels

    if labels := _as_classes(roles.table.class_order, classes, len(names)):
        return noted(labels, "classes_as_stated", "in the order that the file states")
    labels = by_name or _by_position(names, mentions, classes)
    scores, predicted = np.column_stack([column.sample for column in columns]), roles.column("predicted")
    if not (found := predicted and _as_predicted(scores, predicted, classes)):
        _check_order(scores, labels, truth, classes)
    elif found != labels:
        return noted(found, "classes_by_calls", "by the predicted labels")
    return by_name or noted(labels, "classes_by_position", "by position")


def _as_classes(order: Sequence[str], classes: Classes, width: int) -> list[str]:
    """As the truth spells them. Empty unless there is one for each score, and a score for each class."""
    labels = [
        spelling(label) if (place := classes.find(label)) is None else classes.names[place] for label in order
    ]
    return labels if set(labels) >= set(classes.names) and len(set(labels)) == len(labels) == width else []


def _by_name(columns: Sequence[Column], mentions: Sequence[Mention | None], classes: Classes) -> list[str]:
    known = [mention for mention in mentions if mention]
    if not len({mention.label for mention in known}) == len(known) == len(classes.names):
        return []
    pairs = zip(columns, mentions, strict=True)
    labels = [mention.label if mention else _unseen_class(column, known[0]) for column, mention in pairs]
    return labels if len(set(labels)) == len(labels) else []


def _numbered(classes: Classes, width: int) -> Sequence[str]:
    """The classes. Where they number the scores, also those that do not occur."""
    numberings = (in_order(str(first + n) for n in range(width)) for first in (0, 1))
    return next((every for every in numberings if set(every) > set(classes.names)), classes.names)


def _by_position(names: list[str], mentions: Sequence[Mention | None], classes: Classes) -> list[str]:
    labels, numbers = _numbered(classes, len(names)), [name[-1] if name else "" for name in map(words, names)]
    is_numbered = all(map(is_whole_number, numbers))
    if len(names) == 2 and not (is_numbered or any(mentions)):
        raise Question("Which column is the score of the positive class?", "scores", names, names[1])
    named = {name: m.label for name, m in zip(names, mentions, strict=True) if m and not is_numbered}
    if len(labels) != len(names) or len(set(named.values())) < len(named):
        raise InputError(
            f"The {len(names)} scores a row ({listed(names)}) do not match the classes ({listed(labels)}). "
            "List the class of each with ",
            *(Option("class_order"), ", or choose one with ", Option("scores"), "."),
        )
    ordered = sorted(names, key=lambda name: int(words(name)[-1])) if is_numbered else names
    rest = iter(label for label in labels if label not in named.values())
    matched = {name: named.get(name) or next(rest) for name in ordered}
    return [matched[name] for name in names]


def _as_predicted(scores: Floats, predicted: Column, classes: Classes) -> list[str] | None:
    """The label predicted wherever each score is the highest, if that is always one and its own.

    Spark orders classes by frequency, and SageMaker as it met them.
    """
    codes = predicted.sample_classes(classes)
    is_top = scores == scores.max(axis=1, keepdims=True)
    is_clear = (is_top.sum(axis=1) == 1) & (codes >= 0)
    found = [np.unique(codes[is_clear & top]) for top in is_top.T]
    if any(len(distinct) != 1 for distinct in found):
        return None
    labels = [classes.names[distinct[0]] for distinct in found]
    return labels if sorted(labels) == sorted(classes.names) else None


def _check_order(scores: Floats, labels: list[str], truth: Column, classes: Classes) -> None:
    places = np.array([*(labels.index(name) for name in classes.names), -1, -1])  # for MISSING and STRAY
    best = np.where(np.isnan(scores).any(axis=1), -1, np.nan_to_num(scores).argmax(axis=1))
    if (matching := better_matching(places[truth.sample_classes(classes)], best, len(labels))) is None:
        return
    better = [labels[place] for place in matching]
    is_text_order = better == sorted(labels) and all(map(is_whole_number, labels))
    proposal = "text" if is_text_order else in_one_line(better)
    text = (
        f"The scores fit the true labels far better in the order {in_one_line(better)} than in the usual "
        "one. Which order are they in?"
    )
    raise Question(text, "class_order", (proposal, in_one_line(labels)), proposal)


def _between(column: Column, before: Words, after: Words) -> Words:
    """The words of a name between these two, if it has that shape."""
    name = words(column.name)
    end = len(name) - len(after)
    return name[len(before) : end] if name[: len(before)] == before and name[end:] == after else ()


def _unseen_class(column: Column, like: Mention) -> str:
    return " ".join(_between(column, like.before, like.after)) if like.before or like.after else column.name


def _are_logits(columns: Sequence[Column], roles: Roles) -> bool:
    numbered = all(says(column.name, r"^logits? \d+$") for column in columns)
    return numbered and len(columns) == len(roles.classes.names) > 1
