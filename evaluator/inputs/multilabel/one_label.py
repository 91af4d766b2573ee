"""Two-class datasets from a multilabel one."""

from dataclasses import replace
from functools import partial

import numpy as np

from evaluator.inputs.cells.labels import find_name
from evaluator.inputs.dataset import Dataset, MultilabelDataset
from evaluator.notices import InputError, listed, quoted
from evaluator.stats.arrays import Bools
from evaluator.stats.labels.label_rows import UNKNOWN
from evaluator.stats.labels.together import any_label
from evaluator.stats.origin import Origin


def place_of_label(wanted: str, labels: tuple[str, ...]) -> int:
    if (label := find_name(wanted, labels)) is None:
        raise InputError(f"There is no label {quoted(wanted)}, only {listed(labels)}.")
    return labels.index(label)


def one_label(dataset: MultilabelDataset, name: str) -> Dataset:
    """On the cases for which it is known."""
    rows, source = dataset.predictions, dataset.source
    index = place_of_label(name, rows.labels)
    name = rows.labels[index]
    if len(predictions := rows.of_label(index)) < len(rows):
        known = np.flatnonzero(rows.truth[:, index] != UNKNOWN)
        source = replace(
            source,
            rows=None if source.rows is None else source.rows.iloc[known],
            dropped=source.dropped + rows.rows - predictions.rows,
            structure=source.structure.of_rows(known),
        )
    predictions = replace(predictions, origin=Origin(columns=(score_columns(dataset)[name],)))
    structure = source.structure.converted(partial(one_label, name=name))
    return Dataset(
        positive=name,
        negative=f"not {name}",
        models={name: predictions},
        labels_only=dataset.labels_only,
        source=replace(source, options=replace(source.options, positive=name), structure=structure),
    )


def score_columns(dataset: MultilabelDataset) -> dict[str, str]:
    """By label. Where the table has no column for each, they go by the labels' names."""
    labels, columns = dataset.predictions.labels, dataset.source.options.scores
    return dict(zip(labels, columns if len(columns) == len(labels) else labels, strict=True))


def any_of(dataset: MultilabelDataset, fired: Bools) -> Dataset:
    """Whether a case has any label, against whether any fired."""
    calls = any_label(dataset.predictions, fired.any(axis=1).astype(float))
    return Dataset(positive="any label", negative="clean", models={"any label": calls}, labels_only=True)
