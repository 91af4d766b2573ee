"""What every multilabel layout comes to: a truth and a score for each case and label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import BITS, label_key
from evaluator.inputs.cells.numbers import MISSING_WORDS, are_shares
from evaluator.inputs.options import Question, ReadOptions
from evaluator.inputs.roles.class_columns import probability_total
from evaluator.notices import Notice
from evaluator.stats.arrays import Floats

#: -1 is no beside 1 alone. Beside 0 as well, it is a code for "not sure".
_BITS = {**BITS, "-1": -1, **dict.fromkeys(MISSING_WORDS, np.nan)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout:
    labels: tuple[str, ...]
    #: One row a case and one column a label, with NaN for a blank.
    truth: Floats
    scores: Floats
    #: The cases, with whatever else the file says of them.
    rows: pd.DataFrame | None
    #: As far as the layout settles them.
    options: ReadOptions
    notices: tuple[Notice, ...] = ()
    #: Where cases were counted together, the number in each row.
    repeats: Floats | None = None
    #: Each label's truth and output, where those are columns of their own.
    columns: tuple[tuple[str, str], ...] = ()


def holds_bits(column: Column) -> bool:
    return not column.is_vector and bool(column.keys - MISSING_WORDS) and column.keys <= _BITS.keys()


def bits(column: Column) -> Floats:
    found = column.labels
    values = np.array([*(_BITS.get(label_key(value), np.inf) for value in found.values), np.nan])[found.codes]
    column.refuse(np.isinf(values), "is not a yes or a no, as the truth of a label must be")
    return np.asarray(values)


def outputs(column: Column, options: ReadOptions) -> Floats:
    """Scores, or predicted labels as 0 and 1."""
    return column.numbers(options.decimal).values if column.holds("numbers") else bits(column).clip(0)


def is_multilabel(layout: Layout) -> bool:
    """As opposed to one class a case, written as a column for each."""
    if layout.options.multilabel:
        return layout.options.multilabel == "yes"
    held = np.count_nonzero(layout.truth == 1, axis=1)[~np.isnan(layout.truth).all(axis=1)]
    if (held > 1).any():
        return True
    sample = layout.scores[:: len(layout.scores) // 10_000 + 1]
    sample = sample[~np.isnan(sample).any(axis=1)]
    add_up = probability_total(sample) is not None
    if held.all() and (add_up or not are_shares(sample)):
        return False
    if not held.all() and not add_up:
        return True
    doubt = (
        "each case has one label, but its scores do not add up to 1"
        if held.all()
        else "the scores add up to 1, but some cases have no label"
    )
    raise ask_if_multilabel(doubt, "no")


def ask_if_multilabel(doubt: str, proposal: str) -> Question:
    return Question(f"Can a case have several labels? Here {doubt}.", "multilabel", ("yes", "no"), proposal)
