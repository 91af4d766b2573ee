"""Cross-validation folds."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from evaluator.inputs.cells.labels import is_whole_number
from evaluator.inputs.cells.names import is_named
from evaluator.inputs.cells.text import sample_of
from evaluator.inputs.dataset import SameKind, noting, with_predictions
from evaluator.inputs.structure.rows import named_values
from evaluator.notices import InputError, Notice, Option, quoted
from evaluator.stats.groups.grouping import Grouping

_NAME = (
    r"((cv|k|outer|test|val|valid|validation) ?)?(fold|split|resample)( (id|no|nr|num|number|idx|index))?|cv"
)
_VALUE = r"(repeat|fold|resample|bootstrap|split|cv) \d+( (rep|fold) \d+)?"
MOST_FOLDS = 200
#: Folds are of much the same size, even those of whole subjects. A measurement's values seldom are.
_MOST_UNEVEN = 4
_ROWS_SAMPLED = 5_000


def may_be_folds(cells: pd.Series) -> bool:
    """Values such as Fold3, or under a fitting name the numbers from 0 or 1 up, in parts of like size."""
    has_name = is_named(str(cells.name), _NAME)
    if not has_name and not (cells.dtype.kind == "O" and is_named(str(cells.iloc[0]), _VALUE)):
        return False
    codes, values = named_values(sample_of(cells, _ROWS_SAMPLED))
    if not 2 <= len(values) <= min(MOST_FOLDS, len(codes) / 2):
        return False
    if all(is_named(value, _VALUE) for value in values):
        return True
    numbers = sorted(int(value) for value in values if is_whole_number(value))
    sizes = np.bincount(codes[codes >= 0])
    are_counted = numbers in ([*range(len(values))], [*range(1, len(values) + 1)])
    return has_name and are_counted and bool(sizes.max() <= _MOST_UNEVEN * sizes.min())


def with_folds(dataset: SameKind, column: str) -> SameKind:
    codes, values = named_values(dataset.source.needed_rows()[column])
    if len(values) > MOST_FOLDS:
        text = f"Column {quoted(column)} has {len(values):,} values, and room for {MOST_FOLDS} folds ("
        raise InputError(text, Option("fold"), ").")
    if len(values) < 2:
        return dataset
    labels = sorted(values, key=_numbers_by_value)
    fold = np.array([*map(labels.index, values), len(labels)])[codes]
    missing = len(labels) if (codes < 0).any() else None
    folds = Grouping(fold.astype(np.uint8), (*labels, *["(missing)"] * bool(missing)), missing=missing)
    text = (
        f"Column {quoted(column)} gives {len(labels)} cross-validation folds. The figures pool them, and "
        "each is also shown apart. If they are not folds, use "
    )
    dataset = with_predictions(dataset, lambda predictions: replace(predictions, fold=fold))
    return noting(
        dataset, Notice("folds", text, Option("no_fold"), "."), columns={"fold": column}, folds=folds
    )


def _numbers_by_value(label: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), label)
