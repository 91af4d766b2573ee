"""The saved count table: JSON with a format version, which opens like any file. See docs/large-data.md."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import orjson
import pandas as pd

from evaluator.inputs.dataset import AnyDataset, Dataset, Source
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Counted, Table
from evaluator.notices import InputError, Notice, Private, needs_two_classes, quoted
from evaluator.stats.arrays import Floats
from evaluator.stats.bins import pooled
from evaluator.stats.predictions import Tally
from evaluator.stored import validated

FORMAT, VERSION = "threshold-lab counts", 1
_DAMAGED = "The count table is damaged"
#: Some saved tables list ids in these notices. This stands for one in a file that is passed on.
_WITHOUT_IDS = {
    "duplicate_ids": "Left out the ids that occur more than once in one of the files.",
    "unmatched_ids": "Left out the ids that have no match, from one of the files.",
}


@dataclass(frozen=True)
class _Entries:
    is_positive: list[float]
    score: list[float]
    rows: list[float]
    weight: list[float]
    highest: list[float] | None = None
    squares: list[float] | None = None


@dataclass(frozen=True)
class _SavedNotice:
    code: str
    message: str

    def opened(self) -> Notice:
        public = _WITHOUT_IDS.get(self.code)
        return Notice(self.code, Private(self.message, public) if public else self.message)


@dataclass(frozen=True)
class _SavedCounts:
    format: str
    version: int
    model: str
    positive: str
    negative: str
    labels_only: bool
    dropped: int
    notices: list[_SavedNotice]
    entries: _Entries


def count_file(dataset: AnyDataset) -> bytes:
    """The first model's counts by class and score. It holds no other column, and no id."""
    if not isinstance(dataset, Dataset):
        raise needs_two_classes("A count table")
    entries, source = pooled(dataset.predictions), dataset.source
    assert entries.tally
    columns = {
        "is_positive": entries.is_positive.astype(np.int8),
        "score": entries.score,
        "highest": entries.tally.highest,
        "rows": entries.tally.rows.astype(np.int64),
        "weight": entries.weight,
        "squares": entries.squares,
    }
    content = {
        "format": FORMAT,
        "version": VERSION,
        "model": next(iter(dataset.models)),
        "positive": dataset.positive,
        "negative": dataset.negative,
        "labels_only": dataset.labels_only,
        "dropped": source.dropped,
        "notices": [notice.without_ids().to_dict() for notice in _still_true(source)],
        "entries": {name: values for name, values in columns.items() if values is not None},
    }
    return orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def _still_true(source: Source) -> list[Notice]:
    """Counts know nothing of subjects, folds, dates or validation rows."""
    notices = [notice for notice in source.notices if notice.code not in ("subjects", "folds", "time")]
    if len(notices) < len(source.notices) or source.structure.validation:
        text = (
            "These counts were saved without their subjects, folds, dates or validation rows. "
            "Intervals, tuning and guarantees take them as one independent set."
        )
        notices.append(Notice("structure_unused", text))
    return notices


def is_count_file(content: object) -> bool:
    return isinstance(content, dict) and content.get("format") == FORMAT


def read_count_file(content: dict[str, Any]) -> Table:
    if content.get("version") != VERSION:
        raise InputError(
            f"This count table has format version {quoted(content.get('version'))}, and this Threshold Lab "
            f"reads version {VERSION}. Upgrade it, or save the table again."
        )
    saved = validated(_SavedCounts, content, _DAMAGED)
    entries = {name: np.array(values) for name, values in vars(saved.entries).items() if values is not None}
    _check(entries, saved.dropped)
    classes, model = np.array([saved.negative, saved.positive]), saved.model
    truth = "true label" if model == "label" else "label"
    output, options = entries["score"], ReadOptions(truth=truth, positive=saved.positive)
    if saved.labels_only:
        output, options = classes[(output > 0).astype(int)], replace(options, predicted=model)
    else:
        options = replace(options, scores=(model,), score_means="positive")
    tally = Tally(entries["rows"], entries.get("squares"), entries.get("highest"))
    return Table(
        frame=pd.DataFrame({truth: classes[entries["is_positive"].astype(int)], model: output}),
        notices=tuple(notice.opened() for notice in saved.notices),
        dropped=saved.dropped,
        counted=Counted(tally, entries["weight"], options),
    )


def _check(entries: dict[str, Floats], dropped: int) -> None:
    score, rows, weight = entries["score"], entries["rows"], entries["weight"]
    if any(len(values) != len(score) for values in entries.values()):
        raise InputError(f"{_DAMAGED}: its lists differ in length.")
    squares = entries.get("squares", weight)
    rules = {
        "is_positive is 0 or 1": np.isin(entries["is_positive"], (0, 1)).all(),
        "rows are whole numbers from 1 up": ((rows >= 1) & (rows % 1 == 0) & (rows < 2**53)).all(),
        "weights are not negative, or all zero": weight.any() and weight.min() >= 0,
        "squares are above zero where weights are": ((squares > 0) == (weight > 0)).all(),
        "highest is at least score": (entries.get("highest", score) >= score).all(),
        "dropped is a count": dropped >= 0,
    }
    if broken := [rule for rule, holds in rules.items() if not holds]:
        raise InputError(f"{_DAMAGED}: it must hold that {broken[0]}.")
