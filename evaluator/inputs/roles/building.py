"""From a table with settled roles to a dataset."""

from dataclasses import replace
from typing import Any

import numpy as np

from evaluator.inputs.cells.decimals import complement
from evaluator.inputs.cells.labels import negative_name
from evaluator.inputs.conversions import (
    LABELS_ONLY,
    one_vs_rest,
    one_vs_rest_notice,
    reversal,
    reversed_scores,
    with_reversed,
)
from evaluator.inputs.dataset import AnyDataset, Dataset, MulticlassDataset
from evaluator.inputs.limits import NeedsRows
from evaluator.inputs.multilabel.assembling import find_layout, labelled_dataset
from evaluator.inputs.multilabel.one_label import one_label
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.roles.known import Roles
from evaluator.inputs.roles.meaning import is_lone_confidence
from evaluator.inputs.roles.settling import settle
from evaluator.inputs.roles.used_rows import UsedRows, origin_of
from evaluator.inputs.structure.conditions import filtered
from evaluator.inputs.structure.steps import NEED_ROWS, refuse_without_rows, structured
from evaluator.inputs.structure.unlabelled import unlabelled_for_label, unlabelled_rows
from evaluator.inputs.table import Table, naming_guess
from evaluator.notices import InputError, Option, quoted
from evaluator.stats.arrays import Floats
from evaluator.stats.bins import in_shared_bins, pooled
from evaluator.stats.origin import Origin
from evaluator.stats.predictions import ClassPredictions, Predictions


def build_dataset(table: Table, options: ReadOptions) -> AnyDataset:
    """Raises a `Question` where the options leave two readings open."""
    with naming_guess(table.guessed_encoding):
        table = filtered(table, options.where)
        dataset = _read(table, replace(options, reverse=()))
    return with_reversed(dataset, options.reverse)


def _read(table: Table, options: ReadOptions) -> AnyDataset:
    if layout := find_layout(table, options):
        if options.score_means in ("negative", "predicted"):
            raise InputError(
                Option("score_means"),
                f" {options.score_means} is not for several labels. To turn one label's scores round, ",
                *("name it with ", Option("positive"), " and ", Option("reverse"), "."),
            )
        labelled, label = labelled_dataset(layout, table), layout.options.positive
        if label is None:
            return structured(labelled)
        own = one_label(labelled, label)
        return structured(own, unlabelled_for_label(layout, table, own))
    if table.counted:
        refuse_without_rows(options, *NEED_ROWS)
        return without_lines(from_lines(table, options))
    dataset = plain_dataset(table, options)
    return structured(dataset, unlabelled_rows(table, dataset, plain_dataset))


def without_lines(dataset: Dataset) -> Dataset:
    """With one entry for each class and bin, and no columns."""
    models = {name: pooled(model) for name, model in dataset.models.items()}
    return replace(dataset, models=models, source=replace(dataset.source, rows=None))


def from_lines(table: Table, options: ReadOptions, model: int = 0) -> Dataset:
    """Reads the lines of a counted table as rows, and gives each what it stands for.

    They were counted by the scores of one model, and only that one is kept.
    """
    dataset = plain_dataset(table, options)
    if not isinstance(dataset, Dataset):
        raise NeedsRows("more than two classes", "Set one against the rest with ", Option("positive"))
    counted, source, (name, lines) = table.counted, dataset.source, list(dataset.models.items())[model]
    assert counted and source.rows is not None
    kept, ends = source.rows.index.to_numpy(), [lines.score] * 2
    if counted.tally.highest is not None:  # whatever converted the bins' bottoms converts their tops
        frame = table.frame.assign(**{source.options.scores[model]: counted.tally.highest})
        tops = plain_dataset(replace(table, frame=frame), source.options)
        assert isinstance(tops, Dataset)
        ends[1] = tops.models[name].score
    tally = replace(counted.tally.take(kept), highest=np.maximum(*ends))
    lines = replace(lines, score=np.minimum(*ends), weight=counted.weight[kept], tally=tally)
    lines = replace(lines, sampled=tally.squares is not None)
    source = replace(source, id_column=None, dropped=table.dropped + table.rows - lines.rows)
    return replace(dataset, models={name: in_shared_bins(lines)}, source=source)


def plain_dataset(table: Table, options: ReadOptions) -> AnyDataset:
    """With one class a case, and no regard to how the rows belong together."""
    roles = settle(Roles(table, options))
    used, options = UsedRows(roles), roles.options
    if len(roles.classes.names) <= 2 or (options.scores and options.score_means in ("positive", "negative")):
        return _two_class(used)
    dataset = _multiclass(used)
    return dataset if options.positive is None else one_vs_rest(dataset, options.positive)


def _two_class(used: UsedRows) -> Dataset:
    classes, positive = used.roles.classes, str(used.options.positive)
    place = classes.names.index(positive) if positive in classes.names else len(classes.names)
    is_positive = used.truth == place
    if len(classes.names) > 2:
        used.roles.notices.append(one_vs_rest_notice(positive, len(classes.names)))
    scores = _positive_scores(used, place)
    model, (first, _) = next(iter(scores.items()))
    has_one_score = bool(used.scores) and len(scores) == 1 and len(classes.names) <= 2
    own_calls = has_one_score and used.own_calls(first, place)
    return Dataset(
        own_calls={model: own_calls} if own_calls else {},
        positive=positive,
        negative=negative_name(classes.names, positive),
        models={
            name: Predictions(is_positive, s, used.weight, used.sampled, origin=origin)
            for name, (s, origin) in scores.items()
        },
        labels_only=not used.scores,
        source=used.source(),
    )


def _positive_scores(used: UsedRows, place: int) -> dict[str, tuple[Floats, Origin]]:
    """Each model's score for the positive class, which is at `place` among the classes."""
    roles, options = used.roles, used.options
    if not used.scores:
        roles.notices.append(LABELS_ONLY)
        return {str(options.predicted): (np.where(used.predicted == place, 1.0, 0.0), Origin())}
    if options.score_means == "predicted":
        confidence, origin = used.confidence(place)
        roles.note("scores_converted", "Where the negative class was predicted, the score is 1 - confidence.")
        score = np.where(used.predicted == place, confidence, complement(confidence))
        return {options.scores[0]: (score, origin)}
    if options.score_means == "classes":
        matrix, origin, are_probabilities = used.class_scores()
        name = options.scores[roles.score_classes.index(str(options.positive)) % len(options.scores)]
        if are_probabilities:
            return {name: (np.ascontiguousarray(matrix[:, place]), origin.of_class(place))}
        roles.note(
            "score_difference", "The two classes' scores do not add up to 1, so their difference is used."
        )
        origin = Origin(columns=(origin.columns[place], origin.columns[1 - place]))
        return {name: (matrix[:, place] - matrix[:, 1 - place], origin)}
    scores = dict(zip(options.scores, used.scores, strict=True))
    came_as = {column.name: origin_of([column]) for column in roles.scores}
    if options.score_means == "negative":
        named_so = [c.name for c in roles.scores if roles.class_of(c) not in (None, options.positive)]
        for name in named_so or options.scores:
            came_as[name] = came_as[name].then(reversal(scores[name]), scores[name])
            scores[name], notice = reversed_scores(name, scores[name])
            roles.notices.append(notice)
    elif roles.column("predicted") is None:
        for name in (name for name, score in scores.items() if is_lone_confidence(name, score)):
            text = f"Column {quoted(name)} is read as the score of the positive class."
            advice = (" If it belongs to a predicted label, give ", Option("predicted"), ".")
            roles.note("confidence_unused", text, *advice)
    return {name: (score, came_as[name]) for name, score in scores.items()}


def _multiclass(used: UsedRows) -> MulticlassDataset:
    predicted: Any = used.predicted
    confidence = probabilities = raw_scores = None
    origin = Origin()
    if used.options.score_means == "classes":
        matrix, origin, are_probabilities = used.class_scores()
        if predicted is None:
            predicted = matrix.argmax(axis=1)
        chosen = matrix[np.arange(len(matrix)), predicted]
        if used.predicted is not None and (differing := np.count_nonzero(chosen < matrix.max(axis=1))):
            text = (
                f"In {differing:,} of the rows the predicted label is not the class with the highest score."
            )
            used.roles.note("predicted_differs", f"{text} The predicted labels are used.")
            origin = replace(origin, predicted=used.options.predicted)
        if are_probabilities:
            confidence, probabilities = chosen, matrix
        else:
            raw_scores = matrix
            text = (
                "The classes' scores do not add up to 1, so they pick the predicted class and rank each class"
            )
            used.roles.note("not_probabilities", f"{text} against the rest, but are not probabilities.")
    elif used.scores:
        confidence, origin = used.confidence()
    predictions = ClassPredictions(
        classes=used.roles.classes.names,
        truth=used.truth.astype(np.intp),
        predicted=predicted.astype(np.intp),
        confidence=confidence,
        probabilities=probabilities,
        raw_scores=raw_scores,
        weight=used.weight,
        sampled=used.sampled,
        origin=origin,
    )
    return MulticlassDataset(predictions=predictions, source=used.source())
