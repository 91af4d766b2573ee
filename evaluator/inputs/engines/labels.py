"""Several labels a case. Whether any fires depends on all of a case's scores, so each is a key, unbinned."""

from dataclasses import replace

import numpy as np

from evaluator.inputs.dataset import Lines, MultilabelDataset, noting, with_source
from evaluator.inputs.engines.rows import Rows
from evaluator.inputs.limits import NeedsRows
from evaluator.inputs.multilabel.assembling import labelled_dataset
from evaluator.inputs.multilabel.layout import Layout, bits, outputs
from evaluator.inputs.multilabel.one_label import place_of_label
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.structure.steps import described
from evaluator.inputs.table import Table
from evaluator.notices import Notice, Option

_PICK_ONE = "pick one label with ", Option("positive")


def of_one_label(layout: Layout, options: ReadOptions) -> ReadOptions:
    """Those that read the label that `positive` names as a two-class problem."""
    truth, score = layout.columns[place_of_label(layout.options.positive or "", layout.labels)]
    return replace(options, truth=truth, scores=(score,), positive=None, multilabel="no")


def all_labels(layout: Layout, first: Table, columns: dict[str, str], rows: Rows) -> MultilabelDataset:
    """`layout` is that of the first rows, and `columns` are those of folds and dates, by role."""
    options = layout.options
    for name in ("weight", "count", "group", "amount", "time", "period"):
        if getattr(options, name):
            raise NeedsRows(
                "several labels with this option", "Go without ", Option(name), ", or ", *_PICK_ONE
            )
    folds = {role: columns[role] for role in columns.keys() & {"fold"}}
    names = list(dict.fromkeys(name for pair in (*layout.columns, folds.values()) for name in pair))
    try:
        values, sizes = rows.combinations(names)
    except NeedsRows:
        what = "several labels with so many different scores"
        raise NeedsRows(what, "Round the scores, or ", *_PICK_ONE) from None
    table, repeats = replace(first, frame=values), sizes.astype(np.float64)
    layout = replace(
        layout,
        truth=np.array([bits(table.columns[truth]) for truth, _ in layout.columns]).T,
        scores=np.array([outputs(table.columns[score], options) for _, score in layout.columns]).T,
        rows=table.frame[list(folds.values())],
        repeats=repeats,
    )
    dataset = described(labelled_dataset(layout, table), folds)
    if "time" in columns:
        dataset = noting(dataset, Notice("time_unused", "To follow the rows over time, ", *_PICK_ONE, "."))
    return with_source(dataset, rows=None, id_column=None, lines=Lines(repeats, {}))
