"""From a dataset of all the rows to the one that is evaluated, with what is known of how they belong."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from evaluator.inputs.dataset import Dataset, SameKind, noting, take, with_predictions, with_source
from evaluator.inputs.limits import NeedsRows
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.structure.conditions import Condition, column_named, filter_notice, rows_meeting
from evaluator.inputs.structure.folds import may_be_folds, with_folds
from evaluator.inputs.structure.record import ROLES, Structure
from evaluator.inputs.structure.rows import coded, free_columns, named_values
from evaluator.inputs.structure.splits import NO_VALUE, Plan, may_be_split
from evaluator.inputs.structure.stacks import unstacked
from evaluator.inputs.structure.subjects import find_subject, with_subjects
from evaluator.inputs.structure.times import days_in, may_be_time, time_rank, undated_notice, with_periods
from evaluator.notices import InputError, Notice, Option, quoted

Check = Callable[[pd.Series], bool]
#: The options that a table of counts cannot honour.
NEED_ROWS = ("where", *ROLES, "per_subject", "period", "models_in", "model")


def refuse_without_rows(options: ReadOptions, *names: str) -> None:
    for name in names:
        if getattr(options, name):
            raise NeedsRows("this option, which needs single rows", "Go without ", Option(name))


def joined_then_structured(join: Callable[[ReadOptions], Dataset], options: ReadOptions) -> Dataset:
    """Several files are joined whole, so that their validation rows are paired too."""
    plain: dict[str, Any] = dict.fromkeys((*ROLES, "per_subject", "period")) | {
        f"no_{r}": True for r in ROLES
    }
    joined = join(replace(options, **plain))
    given = {name: getattr(options, name) for name in plain}
    return structured(with_source(joined, options=replace(joined.source.options, **given)))


def structured(dataset: SameKind, unlabelled: SameKind | None = None) -> SameKind:
    """`unlabelled` are the rows that were left out for no label alone."""
    rows, options = dataset.source.needed_rows(), dataset.source.options
    columns = find_columns(rows, options)
    dataset = noting(dataset, columns={role: columns[role] for role in columns.keys() & {"split"}})
    row_keys = [columns[role] for role in ("split", "fold", "time") if role in columns]
    free = free_columns(rows, options)
    dataset = unstacked(dataset, free, columns.get("models_in"), row_keys)
    if stacked_by := dataset.source.structure.columns.get("models_in"):
        unlabelled = unlabelled and _as_models(unlabelled, dataset, stacked_by, row_keys)
    elif options.model:
        raise InputError(
            Option("model"), " picks among stacked models. For a column, use ", Option("scores"), "."
        )
    if "subject" not in columns and not options.no_subject:
        subject = find_subject(dataset, (c for c in free if c not in (*row_keys, stacked_by)))
        columns |= {"subject": subject} if subject else {}
    check_found(columns, options)
    if "split" in columns:
        return _split(dataset, columns, unlabelled)
    return described(dataset, columns, unlabelled)


def check_found(columns: dict[str, str], options: ReadOptions) -> None:
    for option, role, what in (
        ("per_subject", "subject", "an id that repeats"),
        ("period", "time", "a date"),
    ):
        if getattr(options, option) and role not in columns:
            text = f" needs {what}, and none was found. Name it with "
            raise InputError(Option(option), text, Option(role), ".")


def narrowed(dataset: SameKind, condition: str) -> SameKind:
    """A dataset without splits, cut down as one more `where` would have done on reading it."""
    source, unlabelled = dataset.source, dataset.source.structure.unlabelled
    kept = np.flatnonzero(rows_meeting(source.needed_rows(), (condition,)))
    options = replace(source.options, where=(*source.options.where, condition))
    part = take(dataset, kept)
    renewed = ("subjects", "folds", "time", "rows_filtered")
    bare = with_source(
        with_predictions(part, lambda rows: replace(rows, subject=None, fold=None)),
        options=options,
        dropped=source.dropped + dataset.predictions.rows - part.predictions.rows,
        notices=(
            *(each for each in source.notices if each.code not in renewed),
            filter_notice(options.where),
        ),
        structure=Structure(),
    )
    if unlabelled:
        rows = unlabelled.source.needed_rows()
        meets = Condition.read(condition, list(rows.columns))
        later = np.flatnonzero(meets.holds(rows[meets.column]))
        unlabelled = take(unlabelled, later) if len(later) else None
    columns = dict(source.structure.columns)
    stacked = {role: columns[role] for role in columns.keys() & {"models_in"}}
    return described(noting(bare, columns=stacked), columns, cast(SameKind | None, unlabelled))


def find_columns(
    rows: pd.DataFrame, options: ReadOptions, is_split: Check = may_be_split, is_folds: Check = may_be_folds
) -> dict[str, str]:
    """By role: those that were given, and then any split, folds and time that the values show."""
    options.check_agreement()
    columns = {}
    for role in (*ROLES, "models_in"):
        if (name := getattr(options, role)) is not None:
            columns[role] = column_named(name, list(rows.columns), role)
    free = {name: rows[name] for name in free_columns(rows, options) if name not in columns.values()}
    for role, fits in (("split", is_split), ("fold", is_folds), ("time", may_be_time)):
        if role not in columns and not getattr(options, f"no_{role}"):
            names = sorted(free, key=time_rank) if role == "time" else free
            if found := next(
                (name for name in names if name not in columns.values() and fits(free[name])), None
            ):
                columns[role] = found
    return columns


def _as_models(unlabelled: SameKind, like: SameKind, column: str, row_keys: list[str]) -> SameKind | None:
    """Unlabelled rows count only where they have every model's score."""
    free = free_columns(unlabelled.source.needed_rows(), unlabelled.source.options)
    try:
        found = unstacked(unlabelled, free, column, row_keys)
    except InputError:
        return None
    is_alike = (
        isinstance(found, Dataset) and isinstance(like, Dataset) and found.models.keys() == like.models.keys()
    )
    return found if is_alike else None


def described(dataset: SameKind, columns: dict[str, str], unlabelled: SameKind | None = None) -> SameKind:
    """With the subjects, folds and periods of one set of rows."""
    if "subject" in columns:
        dataset = with_subjects(dataset, columns["subject"])
        if unlabelled and dataset.source.options.per_subject:
            unlabelled = with_subjects(unlabelled, columns["subject"])
    if "fold" in columns:
        dataset = with_folds(dataset, columns["fold"])
    if (time := columns.get("time")) is None:
        return dataset
    dated = [each.source.needed_rows()[[time]] for each in (dataset, unlabelled) if each]
    try:
        days = days_in(pd.concat(dated, ignore_index=True), time)
    except InputError as error:
        return noting(dataset, undated_notice(error, dataset.source.options))
    return with_periods(dataset, time, days, unlabelled)


def _split(dataset: SameKind, columns: dict[str, str], unlabelled: SameKind | None) -> SameKind:
    column = columns["split"]
    codes, values = named_values(dataset.source.needed_rows()[column], NO_VALUE)
    plan = Plan.of(column, values)

    def rows_of(wanted: Sequence[str]) -> SameKind:
        return take(dataset, np.flatnonzero(np.isin(values, wanted)[codes]))

    if unlabelled:
        theirs, names = named_values(unlabelled.source.needed_rows()[column])
        is_new = np.append(~np.isin(names, (*plan.training, *plan.tuning)), True)[theirs]
        unlabelled = take(unlabelled, np.flatnonzero(is_new)) if is_new.any() else None
    parts = {value: rows_of([value]) for value in sorted(values, key=plan.place)}
    sizes = {value: len(part.predictions) for value, part in parts.items()}
    evaluated = noting(plan.noted(rows_of(plan.evaluated), sizes), *_leaks(parts, plan, columns))
    subject = {role: columns[role] for role in columns.keys() & {"subject"}}
    return noting(
        described(evaluated, columns, unlabelled),
        splits={value: described(part, subject) for value, part in parts.items()} if len(parts) > 1 else {},
        validation=described(rows_of(plan.tuning), columns) if plan.tuning else None,
    )


def _leaks(parts: dict[str, SameKind], plan: Plan, columns: dict[str, str]) -> list[Notice]:
    """Under cross-validation every subject is trained on in some fold, which is no fault."""
    earlier = [value for value in (*plan.training, *plan.tuning) if value not in plan.evaluated]
    if "subject" not in columns or "fold" in columns or not earlier:
        return []
    column = columns["subject"]
    tested, seen = (
        coded(pd.concat([parts[value].source.needed_rows()[column] for value in values]))[1]
        for values in (plan.evaluated, earlier)
    )
    if not (shared := np.count_nonzero(tested.isin(seen))):
        return []
    text = (
        f"{shared:,} of the {len(tested):,} values of {quoted(column)} that are evaluated also have "
        "training or validation rows. If they are the same subjects, new ones will do worse than this."
    )
    return [Notice("subjects_shared", text)]
