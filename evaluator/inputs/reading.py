"""The ways in: bytes, files and data frames."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

from evaluator.inputs.building import build_dataset
from evaluator.inputs.dataset import Dataset, MulticlassDataset
from evaluator.inputs.delimited import Progress
from evaluator.inputs.formats import parse, with_index_as_columns
from evaluator.inputs.joining import join_models, join_truth
from evaluator.inputs.limits import MAX_BYTES, check_size
from evaluator.inputs.options import ReadOptions, quoted
from evaluator.inputs.proposal import propose
from evaluator.inputs.table import Table, tidy
from evaluator.notices import InputError

__all__ = ["build_dataset", "from_frame", "propose", "read_file", "read_table"]


def read_table(data: bytes, name: str, options: ReadOptions, progress: Progress | None = None) -> Table:
    """Of the options, only `encoding`, `sheet` and `header` matter. `progress` gets shares from 0 to 1."""
    check_size(len(data))
    report = progress or (lambda share: None)
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(hashlib.sha256, data)
        parsed = parse(data, options, report)
        frame, notices = tidy(parsed.frame)
    report(1.0)
    return Table(
        frame=frame,
        name=name,
        digest=digest.result().hexdigest(),
        sheets=parsed.sheets,
        sheet=parsed.sheet,
        notices=(*parsed.notices, *notices),
    )


def read_file(
    path: str | Path | Sequence[str | Path],
    options: ReadOptions,
    truth_file: str | Path | None = None,
    progress: Progress | None = None,
) -> Dataset | MulticlassDataset:
    """Several paths are several models. They, and a file of true labels, are joined on an id."""
    paths = [path] if isinstance(path, str | Path) else path
    tables = [_open(Path(path), options, progress) for path in paths]
    if truth_file is not None:
        truth = _open(Path(truth_file), options, progress)
        tables = [join_truth(table, truth, options) for table in tables]
    datasets = [build_dataset(table, options) for table in tables]
    return datasets[0] if len(datasets) == 1 else join_models(datasets, options)


def from_frame(frame: pd.DataFrame, options: ReadOptions) -> Dataset | MulticlassDataset:
    """By the same rules as a file. Rows go by the frame's index, or by position where that is no number."""
    frame = with_index_as_columns(frame)
    if frame.index.dtype.kind not in "iu" or not frame.index.is_unique:
        frame = frame.reset_index(drop=True)
    frame, notices = tidy(frame)
    return build_dataset(Table(frame=frame, notices=tuple(notices)), options)


def _open(path: Path, options: ReadOptions, progress: Progress | None) -> Table:
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else file.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot open {quoted(path.name)}: {error.strerror}.") from error
    return read_table(data, path.name, options, progress)
