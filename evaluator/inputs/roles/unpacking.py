"""Cells that hold more than one value: nested fields, scores with their classes, and one-hot labels."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
import pandas as pd

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.decimals import complement
from evaluator.inputs.cells.labels import BITS, in_order, label_key, spelling
from evaluator.inputs.cells.names import CLASS_LIST, may_have_role, rules_for, says, words
from evaluator.inputs.cells.text import first_filled, mapped
from evaluator.inputs.options import COLUMN_OPTIONS, ReadOptions
from evaluator.inputs.table import TRUE_CLASS, Table, submitted
from evaluator.stats.arrays import Floats
from evaluator.stats.effort import once_each

_STEP = re.compile(r"\[(\d+)\]|\.([^.\[]+)")
_ROWS_JUDGED = 20

Scores = dict[str, Any]


def unpacked(table: Table, options: ReadOptions) -> Table:
    """With the columns that the options name by a path, and with what the table's own columns stand for."""
    if table.read_as is not None:
        return table
    named = (*options.scores, *(getattr(options, option) for option in COLUMN_OPTIONS))
    paths = tuple(name for name in named if name and name not in table.columns and _STEP.search(name))
    return _unpacked(table, paths, options.truth in (None, TRUE_CLASS)) or table


@once_each
def _unpacked(table: Table, paths: tuple[str, ...], may_lack_truth: bool) -> Table | None:
    """None where there is nothing to unpack."""
    if table.counted:
        return None
    added = {path: cells for path in paths if (cells := _at_path(table, path)) is not None}
    read_as = {column.name: column for column in _stated_scores(table)}
    for name, column in table.columns.items():
        if name not in read_as and (classes := _one_hot_cells(column, table)) is not None:
            read_as[name] = Column(name, classes)
    truth_columns = table.truth_columns
    if may_lack_truth and TRUE_CLASS not in table.columns and (one_hot := _one_hot_columns(table)):
        parts, added[TRUE_CLASS] = one_hot
        read_as |= {name: Column(name, table.frame[name], role="part") for name in parts}
        truth_columns += (TRUE_CLASS,) if truth_columns else ()
    if not (added or read_as):
        return None
    return replace(table, frame=table.frame.assign(**added), read_as=read_as, truth_columns=truth_columns)


def _is_nested(column: Column) -> bool:
    first = first_filled(column.cells) if column.cells.dtype.kind == "O" else None
    return first.lstrip().startswith(("[", "{")) if isinstance(first, str) else as_nested(first) is not None


def as_nested(cell: object) -> Any:
    """A list or a record, whether as such or as JSON or Python prints it. None for any other cell."""
    if isinstance(cell, str) and cell.lstrip()[:1] in ("[", "{"):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(cell)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(re.sub(r"'\s+'", "', '", cell.strip()))  # NumPy prints no commas
    if isinstance(cell, np.ndarray | tuple):
        return list(cell)
    return cell if isinstance(cell, list | dict) else None


def _at_path(table: Table, path: str) -> pd.Series | None:
    """`choices[0].score` or `choices.0.score`."""
    start = max(
        (name for name in table.columns if path.startswith((f"{name}.", f"{name}["))), key=len, default=None
    )
    if start is None:
        return None
    steps = [place or key for place, key in _STEP.findall(path[len(start) :])]

    def follow(cell: Any) -> Any:
        for step in steps:
            cell = as_nested(cell)
            if isinstance(cell, list):
                cell = cell[int(step)] if step.isdecimal() and int(step) < len(cell) else None
            else:
                cell = cell.get(step) if isinstance(cell, dict) else None
        return cell

    column = table.columns[start]
    if column.is_vector and len(steps) == 1 and steps[0].isdecimal():
        return pd.DataFrame(column.parsed(None).values, column.cells.index).get(int(steps[0]))
    cells = pd.Series(list(map(follow, column.cells)), column.cells.index)
    return cells if cells.notna().any() else None


def _stated_scores(table: Table) -> Iterator[Column]:
    """Scores whose classes each row names, as vectors in one order. A column that named them has no role."""
    nested = [column for column in table.columns.values() if _is_nested(column)]
    vectors = [column for column in nested if column.is_vector]
    vectors = [c for c in vectors if c.holds("shares")] or [c for c in vectors if c.role == "score"]
    for column in nested:
        head = column.cells.iloc[:_ROWS_JUDGED].dropna()
        if len(head) and all(map(as_scores, head)):
            yield _aligned(column, list(map(as_scores, column.cells)))
        elif says(column.name, rf"{CLASS_LIST}|names|keys"):
            for scores in (each for each in vectors if each is not column and _lists_classes(column, each)):
                labels = (map(spelling, as_nested(cell) or ()) for cell in column.cells)
                pairs = map(zip, labels, scores.numbers(None).values.tolist())
                yield _aligned(scores, list(map(dict, pairs)))
                yield Column(column.name, column.cells, role="part")


def _lists_classes(labels: Column, scores: Column) -> bool:
    """As opposed to one-hot or several true labels. Of 0 and 1, only scores from the highest down tell."""
    cells = map(as_nested, labels.sampled_cells.iloc[: 5 * _ROWS_JUDGED])
    lists = [tuple(map(spelling, cell)) for cell in cells if isinstance(cell, list)]
    if not lists or not all(len(set(each)) == len(each) == scores.sample.shape[1] for each in lists):
        return False
    may_be_one_hot = set(lists) == {("0", "1"), ("1", "0")}
    return not may_be_one_hot or not (np.diff(scores.sample) > 0).any()


def as_scores(cell: object) -> Scores:
    """By class: from {"spam": 0.9}, [{"label": "spam", "score": 0.9}] or [("spam", 0.9)]. Else empty."""
    found = as_nested(cell)
    match found:
        case [[dict(), *_] as records]:  # a batch of one
            found = records
        case dict():
            found = [found] if _label_and_score(found) else list(found.items())
    pairs: list[Any] = [_label_and_score(item) if isinstance(item, dict) else item for item in found or ()]
    if not all(
        isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], str | int) for pair in pairs
    ):
        return {}
    with suppress(ValueError, TypeError):
        scores = {spelling(label): float(score) for label, score in pairs}
        if len(scores) == len(pairs) and all(0 <= score <= 1.001 for score in scores.values()):
            return scores
    return {}


def _label_and_score(record: dict[Any, Any]) -> tuple[Any, Any] | None:
    label, score = _fields(tuple(map(str, record)))
    return (record[label], record[score]) if label in record and score in record else None


@lru_cache(maxsize=64)
def _fields(names: tuple[str, ...]) -> tuple[str | None, str | None]:
    labels = (n for n in names if not _names_a_score(n) and says(n, "label|class|name|category|value|tag"))
    return next(labels, None), next(filter(_names_a_score, names), None)


def _names_a_score(name: str) -> bool:
    """Whatever its numbers are, unlike "prediction"."""
    return any(rule.role == "score" and rule.holds == "numbers" for rule in rules_for(name))


def _aligned(column: Column, rows: list[Scores]) -> Column:
    """A class that a row leaves out has no score, unless it is the only one and so has the rest."""
    frame = pd.DataFrame(rows)
    order = in_order(frame.columns)
    matrix = frame[list(order)].to_numpy(float, copy=True)
    absent = np.isnan(matrix)
    rest = np.where(absent.sum(axis=1) == 1, complement(np.nansum(matrix, axis=1)).clip(0), 0)
    matrix = np.where(absent & ~absent.all(axis=1, keepdims=True), rest[:, None], matrix)
    return Column(column.name, pd.Series(list(matrix), column.cells.index), role="score", class_order=order)


def _is_one_hot(matrix: Floats) -> bool:
    known = matrix[~np.isnan(matrix).any(axis=1)]
    return bool(len(known) and np.isin(known, (0, 1)).all() and (known.sum(axis=1) == 1).all())


def _one_hot_cells(column: Column, table: Table) -> pd.Series | None:
    """The class of each row, where its cell is a vector with one 1."""
    if not _is_nested(column) or not column.is_vector or not _is_one_hot(column.sample):
        return None
    if _names_a_score(column.name) or not _is_one_hot(matrix := column.numbers(None).values):
        return None
    stated = len(table.class_order) == matrix.shape[1]
    return _classes(matrix, list(table.class_order if stated else map(str, range(matrix.shape[1]))), column)


def _one_hot_columns(table: Table) -> tuple[list[str], pd.Series] | None:
    """A set of columns with one 1 a row, and the class that each row then has.

    Unlike a one-hot feature, it is named as the truth, or its classes have scores.
    """
    sets: dict[tuple[str, ...], list[Column]] = defaultdict(list)
    for name, column in table.columns.items():
        if label_key(column.cells.array[0]) in BITS and column.role in (None, "truth"):
            sets[()].append(column)
            for length in (1, 2):
                sets[words(name)[:length]].append(column)
    sets[("scored",)] = [column for column in sets[()] if _has_score(column.name, table)]
    for stem, columns in sorted(sets.items(), key=lambda item: -len(item[0])):
        is_truth = may_have_role(" ".join(stem), "truth")
        if len(columns) < 2 or not (is_truth or stem == ("scored",)):
            continue
        if not _is_one_hot(_as_bits([column.sampled_cells for column in columns])):
            continue
        if _is_one_hot(matrix := _as_bits([column.cells for column in columns])):
            names = [column.name for column in columns]
            openings = (names[0][: gap.end()] for gap in re.finditer(r"[\W_]+", names[0]) if is_truth)
            shared = max((each for each in openings if all(n.startswith(each) for n in names)), default="")
            return names, _classes(matrix, [name.removeprefix(shared) for name in names], columns[0])
    return None


def _has_score(name: str, table: Table) -> bool:
    own = words(name)
    return submitted(name) in table.columns or any(
        column.name != name
        and own
        and own in (words(column.name)[-len(own) :], words(column.name)[: len(own)])
        and column.role == "score"
        for column in table.columns.values()
        if name in column.name
    )


def _as_bits(columns: list[pd.Series]) -> Floats:
    return np.column_stack(
        [mapped(cells, lambda v: np.nan if v is None else BITS.get(label_key(v), 2)) for cells in columns]
    )


def _classes(one_hot: Floats, names: list[str], like: Column) -> pd.Series:
    codes = np.where(np.isnan(one_hot).any(axis=1), -1, np.nan_to_num(one_hot).argmax(axis=1))
    return pd.Series(pd.Categorical.from_codes(codes, names), like.cells.index)
