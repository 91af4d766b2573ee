"""Frames that stay in their engine. First rows show which column is which; the counts settle the rest."""

from dataclasses import replace
from functools import partial

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from evaluator.inputs.cells.labels import label_key
from evaluator.inputs.cells.names import may_have_role
from evaluator.inputs.cells.numbers import MISSING_WORDS
from evaluator.inputs.conversions import with_reversed
from evaluator.inputs.dataset import AnyDataset, noting, with_source
from evaluator.inputs.engines.dialects import Lazy, by_position, engine_errors, fetch
from evaluator.inputs.engines.labels import all_labels, of_one_label
from evaluator.inputs.engines.lines import PartCounter
from evaluator.inputs.engines.rows import Rows
from evaluator.inputs.engines.structure import structured_in_place
from evaluator.inputs.engines.vectors import with_vector_opened
from evaluator.inputs.limits import NeedsRows, check_width
from evaluator.inputs.multilabel.assembling import find_layout
from evaluator.inputs.options import Question, ReadOptions
from evaluator.inputs.roles.class_columns import total_of
from evaluator.inputs.roles.known import Roles
from evaluator.inputs.roles.settling import settle, settle_columns, settle_extras
from evaluator.inputs.structure.conditions import filter_notice
from evaluator.inputs.table import Counted, Table, distinct_names
from evaluator.notices import InputError, Notice, Option, listed, quoted
from evaluator.stats.predictions import Tally

_FIRST_ROWS = 2_000


def from_lazy(frame: Lazy, options: ReadOptions, name: str = Table.name) -> AnyDataset:
    notices: list[Notice] = []
    with engine_errors():
        names = distinct_names(frame.collect_schema(), notices)
        check_width(len(names))
        frame = by_position(frame)
        schema = frame.collect_schema()
    places = dict(zip(names, schema, strict=True))
    nested = {
        column: place
        for column, place in places.items()
        if schema[place].is_nested() or schema[place] == nw.Unknown
    }
    rows = Rows(frame, {column: place for column, place in places.items() if column not in nested})
    rows, options = with_vector_opened(rows.meeting(options.where), nested, options)
    head = Table(frame=_first_rows(rows), name=name)
    layout = find_layout(head, options)
    if layout and not layout.columns:
        raise NeedsRows("several labels a case in this layout", "Give each label a truth and a score column")
    if layout and layout.options.positive is None:
        taken = [truth for truth, _ in layout.columns]
        counter = partial(all_labels, layout, replace(head, notices=tuple(notices)))
        dataset = structured_in_place(rows, head.frame.drop(columns=taken), layout.options, counter)
    else:
        settled = _settled(rows, head, of_one_label(layout, options) if layout else options, notices)
        noted = replace(head, notices=tuple(notices))
        dataset = structured_in_place(
            rows,
            head.frame,
            settled,
            lambda columns, part: PartCounter(noted, settled, columns).dataset(part),
        )
    if options.where:
        dataset = with_source(dataset, dropped=dataset.source.dropped + rows.of - rows.kept)
        dataset = noting(dataset, filter_notice(options.where, rows.kept, rows.of))
    return with_reversed(dataset, options.reverse)


def _settled(rows: Rows, head: Table, options: ReadOptions, notices: list[Notice]) -> ReadOptions:
    """With a name for each column that is counted."""
    roles = _roles(head, options)
    options = replace(roles.options, id=None)
    notices += roles.notices
    if options.truth not in rows.places:
        raise NeedsRows("true labels that are spread over columns", "Put each row's class in one column")
    if options.score_means == "classes":
        options = _positive_column(rows, roles, notices)
    amounts = dict.fromkeys(head.column(column, "amount").name for column in options.amount)
    return replace(options, amount=tuple(amounts))


def _first_rows(rows: Rows) -> pd.DataFrame:
    """Where a likely column starts empty, as labels do for recent cases, also the first rows to have it."""

    def head(frame: Lazy) -> pd.DataFrame:
        return fetch(frame.select(rows.places.values()).head(_FIRST_ROWS)).set_axis(list(rows.places), axis=1)

    first = head(rows.frame)
    if first.empty:
        raise InputError("There are no rows of data.")
    for column, place in rows.places.items():
        if first[column].isna().all() and may_have_role(column, "truth", "score", "predicted"):
            first = pd.concat([head(rows.frame.drop_nulls(place)), first], ignore_index=True)
    return first


def _roles(first: Table, options: ReadOptions) -> Roles:
    roles = Roles(first, options)
    settle_columns(roles)
    # Of scores for each class one will do, unless they need converting.
    if roles.options.score_means == "classes" and total_of(roles.scores) != 1:
        raise _several_scores(roles.options)
    if (group := roles.column("group")) and group.cells.nunique() > _FIRST_ROWS // 2:
        raise NeedsRows(f"groups by so many values as {quoted(group.name)} has", "Round them first")
    # Sorted data shows one class in its first rows, where any two-valued feature would pass for the labels.
    unnamed = [
        name for name, column in first.columns.items() if column.role is None and column.holds("labels")
    ]
    for option, what in (("truth", "true"), ("predicted", "predicted")):
        guess = None if getattr(options, option) else roles.column(option)
        if guess and guess.role is None and len(unnamed) > 1 and first.rows >= _FIRST_ROWS:
            raise Question(f"Which column holds the {what} labels?", option, unnamed, guess.name)
    settle_extras(roles)
    return roles


def _several_scores(options: ReadOptions) -> NeedsRows:
    what, among = f"several scores a row ({listed(options.scores)})", ", and among several classes give "
    return NeedsRows(what, "Choose one with ", Option("scores"), among, Option("positive"))


def _positive_column(rows: Rows, first: Roles, notices: list[Notice]) -> ReadOptions:
    """Of a probability for each class, the one to count. It takes all the labels to tell which that is."""
    options, (labels, sizes) = first.options, rows.values(first.truth.name)
    # The true labels of all rows, and under them the model's output in the first rows.
    seen = first.table.frame[[*filter(None, [options.predicted]), *options.scores]]
    cells = pd.concat([labels.to_frame(), seen], ignore_index=True)
    repeats = np.append(sizes.astype(np.float64), np.ones(len(seen)))
    table = Table(frame=cells, name=first.table.name, counted=Counted(Tally(repeats), repeats))
    roles = settle(Roles(table, replace(options, weight=None, count=None, id=None)))
    positive, classes = roles.options.positive, roles.classes.names
    # One column cannot tell strays or missing labels from classes.
    is_in_doubt = options.stray_labels == "drop" or any(label_key(name) in MISSING_WORDS for name in classes)
    if positive is None or (len(classes) > 2 and is_in_doubt):
        raise _several_scores(options)
    notices += roles.notices
    return replace(
        options,
        scores=(options.scores[roles.score_classes.index(positive)],),
        score_means="positive",
        positive=positive,
        predicted=None,
        id=None,
        stray_labels=options.stray_labels or ("keep" if len(classes) > 2 else None),
    )
