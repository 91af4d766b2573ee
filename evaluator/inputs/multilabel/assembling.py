"""From a table in any multilabel layout to a dataset."""

from dataclasses import replace

import numpy as np

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import find_name
from evaluator.inputs.cells.numbers import overshoots
from evaluator.inputs.conversions import LABELS_ONLY
from evaluator.inputs.dataset import MultilabelDataset, Source
from evaluator.inputs.limits import MAX_CLASSES
from evaluator.inputs.multilabel.in_cells import cell_layout
from evaluator.inputs.multilabel.layout import Layout, is_multilabel
from evaluator.inputs.multilabel.long import long_layout
from evaluator.inputs.multilabel.wide import wide_layout
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Table
from evaluator.inputs.weights import checked_weights
from evaluator.notices import InputError, Notice, Option, listed, quoted
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.effort import once_each
from evaluator.stats.labels.label_rows import UNKNOWN, LabelPredictions


@once_each
def find_layout(table: Table, options: ReadOptions) -> Layout | None:
    """None where each case has one class. Raises a `Question` where the values cannot tell."""
    if table.counted or options.multilabel == "no":
        return None
    layout = wide_layout(table, options) or cell_layout(table, options) or long_layout(table, options)
    if layout and is_multilabel(layout):
        return replace(layout, options=replace(layout.options, multilabel="yes"))
    if options.multilabel == "yes":
        raise InputError(
            Option("multilabel"),
            " needs a truth and a score column for each label (such as toxic and pred_toxic), lists of ",
            *("labels, or a column that names each row's label as ", Option("labels_in"), "."),
        )
    return None


def labelled_dataset(layout: Layout, table: Table) -> MultilabelDataset:
    truth, scores, notices, options = layout.truth, layout.scores, list(layout.notices), layout.options
    if len(layout.labels) > MAX_CLASSES:
        raise InputError(f"There are {len(layout.labels):,} labels, and the limit is {MAX_CLASSES:,}.")
    is_unknown = np.isnan(truth) | np.isnan(scores)
    if truth.dtype.kind in "if" and (is_negative := truth < 0).any() and (truth == 0).any():
        is_unknown |= is_negative
    low, high = np.fmin.reduce(scores, axis=None), np.fmax.reduce(scores, axis=None)
    if is_unknown.any():
        repeats = np.ones(len(truth)) if layout.repeats is None else layout.repeats
        blanks, cells = int(repeats @ is_unknown.sum(axis=1)), int(repeats.sum()) * len(layout.labels)
        text = f"{blanks:,} of the {cells:,} cells have no truth or no score."
        notices.append(Notice("unknown_labels", f"{text} Each is left out for its label alone."))
        scores = np.where(np.isnan(scores), -np.inf, scores)
        if empty := np.array(layout.labels)[is_unknown.all(axis=0)].tolist():
            raise InputError(f"No case has both a truth and a score for {listed(empty)}.")
    if overshoots(low, high):
        scores = np.where(np.isfinite(scores), scores.clip(0, 1), scores)
        text = "The scores pass 0 or 1 by a hair, and are held to that range."
        notices.append(Notice("scores_clipped", text))
    are_calls = all(np.isin(part, (0, 1, -np.inf)).all() for part in (scores[:100], scores))
    coded = np.asfortranarray(truth == 1).view(np.int8)
    coded[is_unknown] = UNKNOWN
    is_known = np.asarray(~is_unknown.all(axis=1))
    weight = _weights(layout, is_known) if layout.repeats is None else layout.repeats
    rows = LabelPredictions(
        layout.labels, coded, np.asfortranarray(scores), weight, bool(options.weight), repeats=layout.repeats
    )
    source = Source.of(table, options, layout.rows, [*notices, *[LABELS_ONLY] * are_calls])
    ids = (name for name, column in table.columns.items() if column.role == "id")
    source = replace(source, id_column=options.id or next(ids, None))
    if not is_known.all():
        kept = None if source.rows is None else source.rows[is_known]
        source = replace(source, rows=kept, dropped=source.dropped + int(repeats @ ~is_known))
        rows = rows.take(is_known)
    return MultilabelDataset(predictions=rows, labels_only=are_calls, source=source)


def _weights(layout: Layout, is_known: Bools) -> Floats | None:
    options, rows = layout.options, layout.rows
    options.check_agreement()
    if rows is None or (wanted := options.weighed_by) is None:
        return None
    if (name := find_name(wanted, rows.columns)) is None:
        text = f"There is no column {quoted(wanted)} with one weight a case"
        raise InputError(f"{text}, only {listed(rows.columns)}.")
    column = Column(name, rows[name])
    weights = column.numbers(options.decimal).values
    column.refuse(np.isnan(weights), "is not a weight from 0 up")
    return checked_weights(column, weights, bool(options.count), is_known)
