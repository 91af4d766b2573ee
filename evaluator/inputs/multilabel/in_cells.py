"""A case's labels in one cell: as a list, as text such as "red,tall", or as a vector of 0 and 1."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import from_one_line, in_order, label_key, spelling
from evaluator.inputs.cells.names import rules_for, words
from evaluator.inputs.cells.numbers import MISSING_WORDS
from evaluator.inputs.cells.text import is_text
from evaluator.inputs.limits import MAX_CLASSES
from evaluator.inputs.multilabel.layout import Layout, ask_if_multilabel, outputs
from evaluator.inputs.multilabel.wide import best_output, parted
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.roles.unpacking import as_nested, as_scores
from evaluator.inputs.table import Table
from evaluator.notices import InputError, Notice, Option, listed, quoted
from evaluator.stats.arrays import Floats

_MARKS = r"\s*[,;|]\s*"
_CELLS_JUDGED = 300


def cell_layout(table: Table, options: ReadOptions) -> Layout | None:
    for truth in _named(table, options.truth, "truth"):
        if truth.cells.dtype.kind != "O":
            continue
        if truth.is_vector and np.isin(truth.sample[~np.isnan(truth.sample)], (0, 1)).all():
            return _vectors(table, truth, options)
        if separator := _separator(truth, options):
            return _sets(table, truth, separator, options)
    return None


def _named(table: Table, given: str | None, role: str) -> list[Column]:
    """By name alone, since cells that hold several values fit no role."""
    if given:
        return [column for name, column in table.columns.items() if label_key(name) == label_key(given)]
    found = []
    for name, column in table.columns.items():
        ranks = {rule.role: rule.rank for rule in reversed(rules_for(name))}
        is_output = bool(ranks.keys() & {"predicted", "score"})
        if role == "truth" and words(name)[-1:] in (("tags",), ("topics",), ("genres",), ("findings",)):
            ranks.setdefault(role, 9)
        if role in ranks and is_output == (role != "truth"):
            found.append((ranks[role], column))
    return [column for _, column in sorted(found, key=lambda pair: pair[0])]


def _vectors(table: Table, truth: Column, options: ReadOptions) -> Layout | None:
    width, given = truth.sample.shape[1], next(iter(options.scores), options.predicted)
    alike = [c for c in _named(table, given, "score") if c is not truth and c.sample.shape[1:] == (width,)]
    if not (output := min(alike, key=lambda column: np.isin(column.sample, (0, 1)).all(), default=None)):
        return None
    stated = from_one_line(options.class_order or "") or table.class_order
    return Layout(
        labels=stated if len(set(stated)) == len(stated) == width else tuple(map(str, range(width))),
        truth=truth.numbers(None).values,
        scores=output.numbers(None).values,
        rows=table.frame,
        options=replace(options, truth=truth.name, scores=(output.name,)),
    )


def _members(cell: object, separator: str) -> tuple[str, ...]:
    if isinstance(found := as_nested(cell), list):
        return tuple(map(spelling, found))
    parts = () if pd.isna(cell) is True else re.split(separator, str(cell).strip("{}() "))
    return tuple(part.strip("'\" ") for part in parts if label_key(part) not in MISSING_WORDS)


def _separator(truth: Column, options: ReadOptions) -> str | None:
    """What parts a cell's labels, if it lists several. One class can have a comma or a space in its name."""
    judged = truth.sampled_cells.iloc[:_CELLS_JUDGED].dropna()
    cells = list(judged.unique() if is_text(judged) else judged)
    for separator in (_MARKS, r"\s+"):
        lists = {_members(cell, separator) for cell in cells}
        uses = Counter(label for each in set(map(frozenset, lists)) for label in each)
        if max(map(len, lists), default=0) < 2 or all(len(each) == len(uses) for each in lists):
            continue  # which includes lists of every class, in the order of their scores
        is_plain = any(isinstance(as_nested(cell), list) for cell in cells) or options.multilabel == "yes"
        is_reordered = len(set(map(frozenset, lists))) < len(lists)
        stand_alone = separator == _MARKS and any(len(each) == 1 and uses[each[0]] > 1 for each in lists)
        if is_plain or is_reordered or stand_alone:
            return separator
        if np.median(list(uses.values())) > 2:
            example = quoted(max(map(str, cells), key=len))
            raise ask_if_multilabel(f"{example} in {quoted(truth.name)} may be one class or a list", "yes")
    return None


def _indicators(column: Column, separator: str) -> pd.DataFrame:
    """A column of 0 and 1 for each label. An empty cell has none of them."""
    is_listed = column.cells.dtype == object
    members = partial(_members, separator=separator)
    codes, distinct = pd.factorize(column.cells.map(members) if is_listed else column.cells)
    sets = list(distinct if is_listed else map(members, distinct))
    labels = in_order({label for each in sets for label in each})
    if len(labels) > MAX_CLASSES:
        raise InputError(
            f"Column {quoted(column.name)} lists {len(labels):,} labels, and the limit is {MAX_CLASSES:,}."
        )
    places = {label: place for place, label in enumerate(labels)}
    held = np.zeros((len(sets) + 1, len(labels)))
    for row, each in enumerate(sets):
        held[row, [places[label] for label in each]] = 1
    return pd.DataFrame(held[codes], columns=list(labels))


def _sets(table: Table, truth: Column, separator: str, options: ReadOptions) -> Layout:
    held, options = _indicators(truth, separator), replace(options, truth=truth.name, multilabel="yes")
    notices = [Notice("multilabel", f"Column {quoted(truth.name)} lists each case's labels.")]
    scores, used = _scores_by_label(table, truth, list(held.columns), options)
    if not used:
        if not (predicted := _named(table, options.predicted, "predicted")):
            raise InputError(
                f"Column {quoted(truth.name)} lists several labels. Give a score column named after each, ",
                *("or a column of predicted labels as ", Option("predicted"), "."),
            )
        scores, options = _indicators(predicted[0], separator), replace(options, predicted=predicted[0].name)
        scores = _with_all(scores, held.columns)
    if unscored := [label for label in held.columns if label not in scores]:
        notices.append(Notice("labels_without_scores", f"Left out for no scores: {listed(unscored)}."))
    return Layout(
        labels=tuple(scores.columns),
        truth=held.reindex(columns=scores.columns, fill_value=0.0).to_numpy(),
        scores=scores.to_numpy(),
        rows=table.frame,
        options=replace(options, scores=used),
        notices=tuple(notices),
    )


def _with_all(scores: pd.DataFrame, labels: Iterable[str]) -> pd.DataFrame:
    return scores.reindex(columns=list(in_order({*scores.columns, *labels})), fill_value=0.0)


def _scores_by_label(
    table: Table, truth: Column, labels: list[str], options: ReadOptions
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """From a column named after each label, or from records of label and score. With the columns used."""
    others = [] if options.predicted else [column for column in table.columns.values() if column is not truth]
    stems: dict[tuple[str, ...], list[Column]] = {}
    for column in others:
        for stem in {words(column.name), parted(column.name)[0]}:
            stems.setdefault(stem, []).append(column)
    named = {label: found for label in labels if (found := best_output(stems.get(words(label), ()), options))}
    if len(named) > 1:
        columns: dict[str, Floats] = {label: outputs(column, options) for label, column in named.items()}
        return pd.DataFrame(columns), tuple(column.name for column in named.values())
    for column in others:
        if column.cells.dtype.kind == "O" and any(map(as_scores, column.cells.iloc[:20])):
            # A label that a case's records leave out is one that the model gave no chance.
            scores = pd.DataFrame(list(map(as_scores, column.cells))).fillna(0.0)
            return _with_all(scores, labels), (column.name,)
    return pd.DataFrame(), ()
