"""Rows that belong together, in a frame that stays in its engine. It is asked for whole columns."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from evaluator.inputs.cells.names import is_named, says
from evaluator.inputs.dataset import AnyDataset, noting
from evaluator.inputs.engines.rows import Rows
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.structure.folds import MOST_FOLDS, may_be_folds
from evaluator.inputs.structure.rows import free_columns, named_values
from evaluator.inputs.structure.splits import NO_VALUE, Plan, may_be_split
from evaluator.inputs.structure.stacks import WhichRows, names_layers
from evaluator.inputs.structure.steps import check_found, find_columns, refuse_without_rows
from evaluator.inputs.structure.subjects import PERSON_ID
from evaluator.notices import Notice, listed

#: Up to about this many rows stand for a column, in judging whether it holds folds.
_ROWS_JUDGED = 4_000


def structured_in_place(
    rows: Rows, first: pd.DataFrame, options: ReadOptions, count: Callable[[dict[str, str], Rows], AnyDataset]
) -> AnyDataset:
    """`first` are the first rows. `count` takes the columns of folds and dates, and any part of the rows."""
    refuse_without_rows(options, "subject", "per_subject", "models_in", "model")
    free = free_columns(first, options)
    # Sorted data shows one value in its first rows, so the engine is asked for the others.
    for column in filter(names_layers, free):
        values, sizes = rows.values(column)
        if len(values) > 1 and sizes.min() > 0.9 * sizes.max():
            raise WhichRows(column, named_values(values)[1], options.where)
    columns = find_columns(first, options, partial(_has_split, rows), partial(_has_folds, rows))
    check_found(columns, options)
    counted = partial(count, {role: columns[role] for role in ("fold", "time") if role in columns})
    dataset = _split(rows, columns["split"], counted) if "split" in columns else counted(rows)
    if options.no_subject or not (ids := [name for name in free if is_named(name, PERSON_ID)]):
        return dataset
    text = (
        f"The rows were counted in place, as independent, with no account of {listed(ids)}. "
        "If subjects repeat, intervals and guarantees are too sure. Load a sample to check."
    )
    return noting(dataset, Notice("structure_unused", text))


def _has_split(rows: Rows, first: pd.Series) -> bool:
    is_suspect = may_be_split(first, is_whole=False)
    return is_suspect and (may_be_split(first) or may_be_split(rows.values(str(first.name))[0]))


def _has_folds(rows: Rows, first: pd.Series) -> bool:
    name = str(first.name)
    is_suspect = says(name, "k?fold|cv|resample|split") or says(str(first.iloc[0]), "fold|resample")
    if not (is_suspect or may_be_folds(first)) or first.nunique() > MOST_FOLDS:
        return False
    values, sizes = rows.values(name)
    sizes = np.minimum(sizes, np.ceil(sizes / sizes.sum() * _ROWS_JUDGED).astype(int))
    return may_be_folds(values.repeat(sizes).reset_index(drop=True))


def _split(rows: Rows, column: str, counted: Callable[[Rows], AnyDataset]) -> AnyDataset:
    """Training rows are often the most by far, and are not counted."""
    values, rows_of_each = rows.values(column)
    codes, names = named_values(values, NO_VALUE)
    plan, marks = Plan.of(column, names), np.array(names)[codes]
    sizes = {mark: int(rows_of_each[marks == mark].sum()) for mark in dict.fromkeys(marks.tolist())}
    parts = {
        wanted: counted(rows.having(values, np.isin(marks, wanted)))
        for wanted in dict.fromkeys([plan.evaluated, plan.tuning, *zip((*plan.tuning, *plan.evaluated))])
        if wanted
    }
    return noting(
        plan.noted(parts[plan.evaluated], sizes),
        splits={value: parts[value,] for value in (*plan.tuning, *plan.evaluated)},
        validation=parts.get(plan.tuning),
    )
