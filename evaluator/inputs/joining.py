"""Several files as one: true labels with predictions, negatives with positives, and model with model."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from itertools import islice, product
from pathlib import PurePath

import numpy as np
import pandas as pd

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import label_key
from evaluator.inputs.cells.names import rules_for
from evaluator.inputs.cells.text import TEXT
from evaluator.inputs.cells.values import exact_numbers
from evaluator.inputs.dataset import AnyDataset, Dataset
from evaluator.inputs.files.frames import as_records
from evaluator.inputs.options import Question, ReadOptions
from evaluator.inputs.table import TRUE_CLASS, Table, distinct_names, submitted
from evaluator.notices import InputError, Notice, Option, Part, Private, listed, quoted
from evaluator.stats.arrays import Ints
from evaluator.stats.predictions import Predictions

_OR_BY_ROW = (" If the files list the same cases in the same order, give ", Option("pair_rows"), ".")
_MOST_PAIRS = 400


class NoSharedIds(InputError):
    """A join would leave out every row."""


#: The options that a file of true labels has for itself, by the option that each stands for.
_OF_TRUTH = {"encoding": "truth_encoding", "sheet": "truth_sheet", "id": "truth_id"}


def truth_parsing(options: ReadOptions) -> ReadOptions:
    return ReadOptions(encoding=options.truth_encoding, sheet=options.truth_sheet)


@contextmanager
def in_file(name: str, is_truth: bool = False) -> Iterator[None]:
    """Errors name the file that they are about, and the options that apply to it."""
    opening = f"In {quoted(name)}: "
    try:
        yield
    except Question as question:
        option = _OF_TRUTH.get(question.option, question.option) if is_truth else question.option
        parts = _with_truth_options(question.asked.parts) if is_truth else question.asked.parts
        raise Question((opening, *parts), option, question.choices, question.proposal) from question
    except InputError as error:
        raise InputError(opening, *(_with_truth_options(error.parts) if is_truth else error.parts)) from error


def _with_truth_options(parts: Iterable[Part]) -> tuple[Part, ...]:
    return tuple(Option(_OF_TRUTH.get(p.field, p.field)) if isinstance(p, Option) else p for p in parts)


def _notices_of(table: Table, is_truth: bool = False) -> list[Notice]:
    """Those of a second file, which say so."""
    opening = Private(f"In {quoted(table.name)}: ", "In the other file: ")
    return [
        Notice(n.code, opening, *(_with_truth_options(n.parts) if is_truth else n.parts))
        for n in table.notices
    ]


def join_truth(predictions: Table, truth: Table, options: ReadOptions) -> Table:
    """The predictions with the columns of a file of true labels. Rows keep their numbers in the first."""
    if predictions.counted or truth.counted:
        raise InputError("A count table has its true labels already, and no ids to join on.")
    files, labels = [predictions.name, truth.name], truth.frame
    if options.pair_rows:
        _check_lengths([predictions.rows, truth.rows], files)
        frame, dropped, notices = predictions.frame, 0, list[Notice]()
    else:
        own, theirs = _ids(predictions, truth, options)
        (left, right), dropped, notices = _match([own.cells, theirs.cells], files)
        frame, labels = predictions.frame.iloc[left], labels.drop(columns=theirs.name).iloc[right]
    labels = labels.set_axis(frame.index)
    # No column of either file is lost, unless it is a mere copy. The name stays with the true labels.
    for shared in frame.columns.intersection(labels.columns):
        column = truth.columns[shared]
        may_be_truth = column.role in (None, "truth") and (column.holds("labels") or column.is_vector)
        is_truth = may_be_truth or shared == options.truth or labels.shape[1] == 1
        if not _as_text(frame[shared]).equals(_as_text(labels[shared])):
            if is_truth:  # a submission gives its predictions the name of the truth
                frame = frame.rename(columns={shared: submitted(shared)})
            else:
                labels = labels.rename(columns={shared: f"{shared} (with the truth)"})
        elif is_truth:
            frame = frame.drop(columns=shared)
        else:
            labels = labels.drop(columns=shared)
    if labels.columns.empty:
        raise InputError(f"{quoted(truth.name)} has no column that {quoted(predictions.name)} lacks.")
    names = distinct_names([*frame.columns, *labels.columns], [])
    return replace(
        predictions,
        frame=pd.concat([frame, labels], axis=1).set_axis(names, axis=1),
        digest=_digest([predictions.digest, truth.digest]),
        notices=(*predictions.notices, *_notices_of(truth, is_truth=True), *notices),
        dropped=dropped,
        truth_columns=tuple(names[frame.shape[1] :]),
        class_order=predictions.class_order or truth.class_order,
    )


def join_negatives(positives: Table, negatives: Table) -> Table:
    """Two files that each list the cases of one class. Rows are numbered through both."""
    for table in (positives, negatives):
        if table.counted:
            raise InputError(f"{quoted(table.name)} is a count table, which has its true labels already.")
    first, second = map(_as_column, (positives.frame, negatives.frame))
    if first.shape[1] == second.shape[1] == 1:
        second = second.set_axis(first.columns, axis=1)
    if set(first.columns) != set(second.columns):
        raise InputError(
            f"{quoted(positives.name)} has the columns {listed(first.columns)}, "
            f"but {quoted(negatives.name)} has {listed(second.columns)}."
        )
    if (first.dtypes != second.dtypes[first.columns]).any():
        first, second = first.astype(TEXT), second.astype(TEXT)
    frame = pd.concat([first, second.set_axis(second.index + first.index[-1])])
    truth = distinct_names([*frame.columns, TRUE_CLASS], [])[-1]
    return replace(
        positives,
        frame=frame.assign(**{truth: np.repeat(["positive", "negative"], [len(first), len(second)])}),
        digest=_digest([positives.digest, negatives.digest]),
        notices=(*positives.notices, *_notices_of(negatives)),
        truth_columns=(truth,),
    )


def _as_column(frame: pd.DataFrame) -> pd.DataFrame:
    """A list may be written along one line."""
    is_a_line = len(frame) == 1 and frame.columns[0] == "column 1"
    return as_records(frame.T.set_axis(["column 1"], axis=1)) if is_a_line else frame


def join_models(datasets: Sequence[AnyDataset], options: ReadOptions) -> Dataset:
    """Each file's models, on the cases that all the files have."""
    parts = [part for part in datasets if isinstance(part, Dataset) and not part.labels_only]
    if len(parts) < len(datasets):
        raise InputError(
            "To be compared, every file needs scores, and two classes or ", Option("positive"), "."
        )
    if len({label_key(part.positive) for part in parts}) > 1:
        raise InputError(f"The files differ in their positive class: {listed(p.positive for p in parts)}.")
    frames, ids = zip(*(_rows_and_ids(part, options) for part in parts), strict=True)
    sources = [part.source for part in parts]
    files = [source.name for source in sources]
    if options.pair_rows:
        _check_lengths([len(part.predictions) + part.source.dropped for part in parts], files)
    rows, dropped, notices = _match(ids, files)
    first = parts[0].predictions.take(rows[0])
    models: dict[str, Predictions] = {}
    for part, places in zip(parts, rows, strict=True):
        if (differs := part.predictions.is_positive[places] != first.is_positive).any():
            both = listed([sources[0].name, part.source.name])
            which = Private(f"id {listed(ids[0].iloc[rows[0][differs]])}", "some ids")
            raise InputError(f"The files {both} differ in the true label of ", which, ".")
        for name, predictions in named_after_file(part).items():
            name += f" #{len(models) + 1}" if name in models else ""
            models[name] = replace(first, score=predictions.score[places])
    source = replace(
        sources[0],
        name=", ".join(source.name for source in sources),
        digest=_digest(source.digest for source in sources),
        rows=frames[0].iloc[rows[0]],
        dropped=max(dropped, *(len(p.predictions) + p.source.dropped - len(first) for p in parts)),
        notices=(*dict.fromkeys(notice for source in sources for notice in source.notices), *notices),
    )
    return replace(parts[0], models=models, source=source)


def named_after_file(dataset: Dataset) -> dict[str, Predictions]:
    """Its models, as they are called beside those of other files."""
    stem, several = PurePath(dataset.source.name).stem, len(dataset.models) > 1
    return {f"{stem}: {column}" if several else stem: model for column, model in dataset.models.items()}


def _rows_and_ids(dataset: Dataset, options: ReadOptions) -> tuple[pd.DataFrame, pd.Series]:
    source = dataset.source
    if dataset.predictions.tally:
        raise InputError(f"{quoted(source.name)} holds counts, not rows, so its cases cannot be paired.")
    if source.rows is not None and options.pair_rows:
        return source.rows, pd.Series(source.file_rows.get_indexer(source.rows.index) + 1)
    if source.rows is None or source.id_column is None or not (options.id or _is_id(source.id_column)):
        raise InputError(
            f"{quoted(source.name)} needs an id column (", Option("id"), ") to pair its rows.", *_OR_BY_ROW
        )
    return source.rows, source.rows[source.id_column]


def _is_id(name: str) -> bool:
    """Not a bare row number, which would pair the rows by position: only the user can vouch for that."""
    return any((rule.role, rule.rank) == ("id", 1) for rule in rules_for(name))


def _ids(predictions: Table, truth: Table, options: ReadOptions) -> tuple[Column, Column]:
    """The column of each file that identifies a case."""
    theirs = {label_key(name): column for name, column in truth.columns.items()}
    their_id = truth.column(options.truth_id, "truth_id") if options.truth_id else None
    if options.id:
        own = predictions.column(options.id, "id")
        if not (their_id := their_id or theirs.get(label_key(own.name))):
            text = f"{quoted(truth.name)} has no column {quoted(own.name)}. Which identifies a case there?"
            raise Question(text, "truth_id", truth.columns)
        return own, their_id
    pairs = [
        (c, theirs[label_key(name)]) for name, c in predictions.columns.items() if label_key(name) in theirs
    ]
    pairs = [pair for pair in pairs if their_id in (None, pair[1]) and _may_identify(*pair)]
    named = [pair for pair in pairs if _is_id(pair[0].name)]
    if not pairs:  # under different names, which their values must then bear out
        candidates = product(predictions.columns.values(), [their_id] if their_id else truth.columns.values())
        pairs = [pair for pair in islice(candidates, _MOST_PAIRS) if _may_identify(*pair) and _overlap(*pair)]
        # Any two columns of whole numbers may overlap by chance.
        named = pairs = [pair for pair in pairs if their_id or not pair[0].holds("numbers")]
    if len(named) == 1 or (
        len(pairs) == 1 and (their_id or (pairs[0][0].role is None and not pairs[0][0].holds("numbers")))
    ):
        return (named or pairs)[0]
    if len(pairs) > 1:
        choices = dict.fromkeys(own.name for own, _ in pairs)
        raise Question(
            "Which column identifies a case in both files?", "id", choices, (named or pairs)[0][0].name
        )
    text = (
        f"No column is sure to identify a case in both {quoted(predictions.name)} and {quoted(truth.name)}."
    )
    remedy = (" Name it with ", Option("id"), ", and with ", Option("truth_id"), " if the names differ.")
    raise InputError(text, *remedy, *_OR_BY_ROW)


def _may_identify(*columns: Column) -> bool:
    return all(
        _is_id(c.name) or (c.holds("codes") and len(c.keys) > len(c.sampled_cells) / 2) for c in columns
    )


def _overlap(own: Column, theirs: Column) -> bool:
    return bool(_as_text(own.sampled_cells).isin(_as_text(theirs.cells)).mean() > 0.5)


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype(TEXT).str.strip().str.removesuffix(".0").replace("", None)


def _check_lengths(lengths: Sequence[int], files: list[str]) -> None:
    if len(set(lengths)) > 1:
        sizes = ", ".join(f"{quoted(file)} has {rows:,}" for file, rows in zip(files, lengths, strict=True))
        raise InputError(Option("pair_rows"), f" needs files with as many rows as each other: {sizes}.")


def _match(ids: Sequence[pd.Series], files: list[str]) -> tuple[Ints, int, list[Notice]]:
    """The places in each file of the ids that every file has once, the cases left out, and why."""
    numbers = list(map(exact_numbers, ids))  # which match several times faster than text
    ids = numbers if all(cells.dtype == np.int64 for cells in numbers) else list(map(_as_text, ids))
    ids = [cells.rename("id").reset_index(drop=True).rename_axis(file) for file, cells in enumerate(ids)]
    once = (cells.dropna().drop_duplicates(keep=False).reset_index() for cells in ids)
    places = reduce(partial(pd.merge, on="id"), once).drop(columns="id").to_numpy().T
    rest = [cells.drop(paired) for cells, paired in zip(ids, places, strict=True)]
    # How often each id that is left out occurs, with a column for each file.
    uses = pd.concat([cells.value_counts(sort=False) for cells in rest], axis=1, sort=False).fillna(0)
    unnamed = [int(cells.isna().sum()) for cells in rest]
    notices = []
    for file, without_id, (_, counts) in zip(map(quoted, files), unnamed, uses.items(), strict=True):
        if without_id:
            notices.append(Notice("missing_ids", f"Left out {without_id:,} of the rows of {file} for no id."))
        faults = {
            "duplicate_ids": (uses.index[counts > 1], "that occur more than once in"),
            "unmatched_ids": (uses.index[(counts == 1) & ~uses.all(axis=1)], "that have no match, from"),
        }
        for code, (faulty, fault) in faults.items():
            if len(faulty):
                which = Private(f"{file}: {listed(faulty)}", "one of the files")
                notices.append(Notice(code, f"Left out {len(faulty):,} of the ids {fault} ", which, "."))
    if not places.size:
        reasons = (part for notice in notices for part in (" ", *notice.parts))
        raise NoSharedIds("No id occurs exactly once in every file.", *reasons)
    return places, int(uses.max(axis=1).sum()) + max(unnamed), notices


def _digest(digests: Iterable[str | None]) -> str:
    return hashlib.sha256(" ".join(map(str, digests)).encode()).hexdigest()
