"""Recent rows often have a score but no label yet. They still count towards the workload."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from evaluator.inputs.dataset import Dataset, SameKind, take
from evaluator.inputs.multilabel.assembling import labelled_dataset
from evaluator.inputs.multilabel.layout import Layout
from evaluator.inputs.multilabel.one_label import one_label
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.structure.rows import coded
from evaluator.inputs.structure.steps import find_columns
from evaluator.inputs.table import Table


def unlabelled_rows(
    table: Table, dataset: SameKind, build: Callable[[Table, ReadOptions], SameKind]
) -> SameKind | None:
    """They are given any label and read as the rest were, so that their scores are converted alike."""
    rows, options = dataset.source.needed_rows(), dataset.source.options
    if len(rows) == len(table.frame) or options.truth not in table.frame:
        return None
    if "time" not in find_columns(rows, options):
        return None
    truth = table.frame[options.truth]
    is_blank = (coded(truth)[0] < 0) & ~truth.index.isin(rows.index)
    if not is_blank.any():
        return None
    frame = table.frame.assign(**{str(options.truth): truth.mask(is_blank, truth[rows.index[0]])})
    return _added(build(replace(table, frame=frame), options), dataset)


def unlabelled_for_label(layout: Layout, table: Table, dataset: Dataset) -> Dataset | None:
    """The same for a dataset that is one label of several."""
    if not dataset.source.dropped or "time" not in find_columns(dataset.source.needed_rows(), layout.options):
        return None
    filled = labelled_dataset(replace(layout, truth=layout.truth == 1), table)
    return _added(one_label(filled, dataset.positive), dataset)


def _added(filled: SameKind, dataset: SameKind) -> SameKind | None:
    added = np.flatnonzero(~filled.source.needed_rows().index.isin(dataset.source.needed_rows().index))
    return take(filled, added) if len(added) else None
