"""Frames that stay in their engine. First rows show which column is which; the counts settle the rest."""

from dataclasses import replace

import narwhals as nw
import numpy as np
import pandas as pd

from evaluator.inputs.building import build_dataset
from evaluator.inputs.counting import Query, count
from evaluator.inputs.dataset import Dataset, MulticlassDataset
from evaluator.inputs.engines import Lazy, by_position, engine_errors, fetch
from evaluator.inputs.limits import NeedsRows, check_width
from evaluator.inputs.names import rules_for
from evaluator.inputs.numbers import parse_numbers
from evaluator.inputs.options import Question, ReadOptions, listed, quoted
from evaluator.inputs.roles import Roles
from evaluator.inputs.table import Counted, Table, distinct_names, without_blank_rows
from evaluator.notices import InputError, Notice
from evaluator.stats.predictions import Tally

_FIRST_ROWS = 2_000


def from_lazy(frame: Lazy, options: ReadOptions, name: str = Table.name) -> Dataset | MulticlassDataset:
    notices: list[Notice] = []
    with engine_errors():
        names = distinct_names(frame.collect_schema(), notices)
        check_width(len(names))
        frame = by_position(frame)
        schema = frame.collect_schema()
    places = dict(zip(names, schema, strict=True))
    nested = [
        column
        for column in names
        if schema[places[column]].is_nested() or schema[places[column]] == nw.Unknown
    ]
    _refuse_vectors(nested, options)
    plain = [column for column in names if column not in nested]
    first = fetch(frame.select(places[column] for column in plain).head(_FIRST_ROWS)).set_axis(plain, axis=1)
    if first.empty:
        raise InputError("There are no rows of data.")
    roles = _roles(Table(frame=first, name=name), options)
    options, notices = replace(roles.options, id=None), notices + roles.notices

    assert options.truth
    labels = [options.truth, *filter(None, [options.predicted])]
    score, weight = next(iter(options.scores), None), options.weight or options.count
    used = [*labels, *filter(None, [score, weight])]
    if len(set(used)) < len(used):
        raise NeedsRows("one column in two roles", "Give each role a column of its own")
    if weight and not (schema[places[weight]].is_numeric() or schema[places[weight]] == nw.Boolean):
        raise NeedsRows("weights as text", f"Cast {quoted(weight)} to numbers")
    query = Query(
        frame, [places[label] for label in labels], score and places[score], weight and places[weight]
    )
    lines = count(query)
    # In a fixed order, so that a tie between two spellings does not go by which thread came first.
    lines = lines.sort_values([places[column] for column in used], ignore_index=True)
    cells = pd.DataFrame({column: lines[places[column]] for column in used})
    if len(used) == len(names):  # only then is a line of empty cells known to be a blank row
        cells = without_blank_rows(cells)
    counted = _counted(lines.loc[cells.index], sampled=options.weight is not None)
    table = Table(frame=cells.reset_index(drop=True), name=name, notices=tuple(notices), counted=counted)
    return build_dataset(table, options)


def _refuse_vectors(nested: list[str], options: ReadOptions) -> None:
    for column in nested:
        is_wanted = not (options.scores or options.predicted) and any(
            rule.role == "score" for rule in rules_for(column)
        )
        if is_wanted or column in (*options.scores, options.truth, options.predicted):
            raise NeedsRows(
                f"vectors or other nested values, as {quoted(column)} has",
                "Put the positive class's score in a column of its own and give that as --score",
            )


def _roles(first: Table, options: ReadOptions) -> Roles:
    if options.group is not None:
        raise NeedsRows("groups (--group)", "Filter it to one group at a time")
    roles = Roles(first, options)
    roles.settle_columns()
    settled = roles.options
    if len(settled.scores) > 1 or settled.score_means == "classes":
        raise NeedsRows(
            f"several scores a row ({listed(settled.scores)})",
            "Choose one with --score; among several classes, give its class as --positive",
        )
    # Sorted data shows one class in its first rows, where any two-valued feature would pass for the labels.
    others = [
        name for name, column in first.columns.items() if column.role is None and column.holds("labels")
    ]
    for option, what in (("truth", "true"), ("predicted", "predicted")):
        guess = roles.column(option) if getattr(options, option) is None else None
        if guess and guess.role is None and len(others) > 1 and len(first.frame) == _FIRST_ROWS:
            raise Question(f"Which column holds the {what} labels?", option, others, guess.name)
    roles.settle_extras()
    return roles


def _counted(lines: pd.DataFrame, sampled: bool) -> Counted:
    def numbers(column: str) -> np.ndarray | None:
        return parse_numbers(lines[column], "point").values if column in lines else None

    rows, total = lines["rows"].to_numpy(np.float64), numbers("total")
    tally = Tally(rows, numbers("squares") if sampled else None, numbers("highest"))
    return Counted(tally, rows if total is None else total)
