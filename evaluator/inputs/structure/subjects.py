"""Rows of one patient or customer, and one case for each."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from evaluator.inputs.cells.names import is_named, says
from evaluator.inputs.dataset import AnyDataset, Dataset, SameKind, noting, take, with_predictions
from evaluator.inputs.structure.rows import coded, repeats, truth_of
from evaluator.notices import InputError, Notice, Option, needs_two_classes, quoted
from evaluator.stats.arrays import Bools, Floats, Ints
from evaluator.stats.predictions import Predictions

_ID = r"(id|uid|uuid|no|nr|num|number|key|code|hash|번호)"
_PERSON = (
    r"(patient|pat|pt|subject|subj|participant|person|individual|customer|cust|client|user|member|account"
    r"|student|speaker|donor|animal|mouse|household|family|employee|borrower|driver|환자|고객|회원|사용자)"
)
_OTHER_WHOLE = (
    r"(case|study|exam|scan|slide|lesion|series|video|recording|session|document|doc|query|card|cluster)"
)
PERSON_ID = rf"(\w+ )*{_PERSON} ?{_ID}|pid|uid|mrn|eid|usubjid"
#: The names of ids, likeliest subject first, each with the fewest values that it takes to be one.
_NAMES = (
    (PERSON_ID, 3),
    (rf"{_PERSON}( name)?", 10),  # or it may be a kind of customer, or a school subject
    (r"id|uuid|아이디|(sample|record|example|instance|image|row|obs|observation) ?id", 3),
    (rf"(\w+ )*{_OTHER_WHOLE} ?(instance )?{_ID}", 20),
)
#: Row numbers, which also repeat where tables were strung together.
ROW_NUMBER = r"row( (index|idx|number|no))?|index|idx|unnamed( 0)?"


def find_subject(dataset: AnyDataset, columns: Iterable[str]) -> str | None:
    rows, columns = dataset.source.needed_rows(), list(columns)
    for pattern, fewest in _NAMES:
        for column in columns:
            if is_named(column, pattern) and _identifies(rows[column], fewest):
                return column
    # Any other id, where the label bears out that it names the same case each time.
    for column in columns:
        is_id = column == dataset.source.id_column or is_named(column, ROW_NUMBER)
        if not is_id or says(column, "class|label|target|category") or not _identifies(rows[column], 20):
            continue
        if has_one_label(subject_codes(rows[column]), truth_of(dataset)):
            return column
    return None


def _identifies(cells: pd.Series, fewest: int) -> bool:
    if not repeats(cells):
        return False
    values = coded(cells.iloc[:10_000])[1]
    if values.dtype.kind == "f" and (values % 1 != 0).any():
        return False
    return len(values) >= fewest or len(coded(cells)[1]) >= fewest


def subject_codes(cells: pd.Series) -> Ints:
    """A row without an id is a subject of its own."""
    codes, values = coded(cells)
    is_blank = codes < 0
    return np.where(is_blank, len(values) + is_blank.cumsum() - 1, codes) if is_blank.any() else codes


def has_one_label(codes: Ints, truth: Ints | Bools) -> bool:
    label = np.empty(codes.max() + 1, truth.dtype)
    label[codes] = truth
    return bool((label[codes] == truth).all())


def with_subjects(dataset: SameKind, column: str) -> SameKind:
    codes = subject_codes(dataset.source.needed_rows()[column])
    subjects, how = int(codes.max()) + 1, dataset.source.options.per_subject
    dataset = noting(dataset, columns={"subject": column}, subjects=subjects)
    if subjects == len(codes):
        return dataset
    opening = f"Going by {quoted(column)}, the {len(codes):,} rows are of {subjects:,} subjects"
    if how:
        return _one_case_each(dataset, codes, how, opening)
    notice = Notice(
        "subjects",
        f"{opening}, which intervals, tests and guarantees allow for. For one case a subject, use ",
        *(Option("per_subject"), ". If the rows are independent, use ", Option("no_subject"), "."),
    )
    return noting(with_predictions(dataset, lambda predictions: replace(predictions, subject=codes)), notice)


def _one_case_each(dataset: SameKind, codes: Ints, how: str, opening: str) -> SameKind:
    if not isinstance(dataset, Dataset):
        raise needs_two_classes(Option("per_subject"))
    if dataset.labels_only and how == "mean":
        raise InputError(Option("per_subject"), ": predicted labels have no mean. Use max, or give scores.")
    first = dataset.predictions
    weight = np.ones(len(first)) if first.weight is None else first.weight
    is_positive = np.bincount(codes, first.is_positive) > 0

    def combined(score: Floats) -> Floats:
        by_subject = pd.Series(score).groupby(codes)
        if how == "max":
            return np.asarray(by_subject.max())
        if first.weight is None:
            mean = by_subject.mean().to_numpy()
        else:
            share = np.where(np.bincount(codes, weight)[codes] > 0, weight, 1)
            mean = np.bincount(codes, share * score) / np.bincount(codes, share)
        # Rounding must not put the mean of equal scores on the other side of a threshold.
        return np.asarray(np.clip(mean, by_subject.min().to_numpy(), by_subject.max().to_numpy()))

    mean_weight = np.bincount(codes, weight) / np.bincount(codes) if first.sampled else None
    models = {
        name: Predictions(is_positive, combined(model.score), mean_weight, first.sampled, origin=model.origin)
        for name, model in dataset.models.items()
    }
    text = f"{opening}. Each is one case, with its {'highest' if how == 'max' else 'mean'} score."
    if mixed := np.count_nonzero(is_positive & (np.bincount(codes, ~first.is_positive) > 0)):
        text += f" The {mixed:,} with rows of both classes count as positive."
    text += " Other columns are those of its highest-scoring row."
    top_rows = pd.Series(first.score).groupby(codes).idxmax().to_numpy()
    return noting(replace(take(dataset, top_rows), models=models), Notice("per_subject", text))
