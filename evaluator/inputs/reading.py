"""The ways in: bytes, files and data frames."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from evaluator.inputs.dataset import AnyDataset, Dataset
from evaluator.inputs.files.frames import from_arrow, with_index_as_columns
from evaluator.inputs.files.parsing import PARQUET, Progress, parse
from evaluator.inputs.files.tidying import tidied
from evaluator.inputs.joining import in_file, join_models, join_negatives, join_truth, truth_parsing
from evaluator.inputs.limits import MAX_BYTES, check_size
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.roles.building import build_dataset
from evaluator.inputs.roles.proposal import propose
from evaluator.inputs.structure.steps import joined_then_structured
from evaluator.inputs.table import Table
from evaluator.notices import InputError, Option, quoted

if TYPE_CHECKING:
    from evaluator.inputs.engines.parquet import Parquet

__all__ = ["build_dataset", "from_frame", "propose", "read_file", "read_table"]


def read_table(data: bytes, name: str, options: ReadOptions, progress: Progress | None = None) -> Table:
    """Of the options, only those for parsing matter. `progress` gets shares from 0 to 1."""
    check_size(len(data))
    report = progress or (lambda share: None)
    with ThreadPoolExecutor(1) as pool:  # hashing takes a fifth as long as parsing
        digest = pool.submit(hashlib.sha256, data)
        table = parse(data, options, report)
        table = table if table.counted else tidied(table)
    report(1.0)
    return replace(table, name=name, digest=digest.result().hexdigest())


def read_file(
    path: str | Path | Sequence[str | Path],
    options: ReadOptions,
    truth_file: str | Path | None = None,
    progress: Progress | None = None,
    negatives_file: str | Path | None = None,
    priced: Iterable[str] = (),
) -> AnyDataset:
    """Several paths are several models. They, and a file of true labels, are joined on an id.

    With a `negatives_file`, the one path lists the positive cases.
    `priced` are columns that costs will come from, which counting in place has to sum.
    """
    paths = [Path(path)] if isinstance(path, str | Path) else list(map(Path, path))
    if len(paths) == 1 and truth_file is None and negatives_file is None:
        summing = replace(options, amount=(*options.amount, *priced))
        return _counted(paths[0], summing, progress) or build_dataset(
            _open(paths[0], options, progress), options
        )

    def opened(path: str | Path, is_truth: bool = False) -> Table:
        with in_file(Path(path).name, is_truth):
            return _open(Path(path), truth_parsing(options) if is_truth else options, progress)

    tables = list(map(opened, paths))
    if negatives_file is not None:
        if len(paths) > 1 or truth_file is not None:
            raise InputError(Option("negatives_file"), " goes with one file of positives, and no other file.")
        tables = [join_negatives(tables[0], opened(negatives_file))]
    if truth_file is not None:
        truth = opened(truth_file, is_truth=True)
        tables = [join_truth(table, truth, options) for table in tables]
    if len(tables) == 1:
        return build_dataset(tables[0], options)
    return joined_then_structured(partial(_joined, tables), options)


def _joined(tables: Sequence[Table], options: ReadOptions) -> Dataset:
    datasets = []
    for table in tables:
        with in_file(table.name):
            datasets.append(build_dataset(table, options))
    return join_models(datasets, options)


def from_frame(frame: Any, options: ReadOptions) -> AnyDataset:
    """By the same rules as a file. Rows go by the frame's index, or by position where that is no number.

    A lazy frame is counted by its own engine, and only the counts come back.
    """
    if not isinstance(frame, pd.DataFrame):
        import narwhals.stable.v2 as nw

        from evaluator.inputs.engines.dialects import engine_errors
        from evaluator.inputs.engines.lazy import from_lazy

        wrapped = nw.from_native(frame, pass_through=True)
        if isinstance(wrapped, nw.LazyFrame):
            return from_lazy(wrapped, options)
        if not isinstance(wrapped, nw.DataFrame):
            raise InputError(
                f"A frame is from pandas, Polars, Arrow, DuckDB or Spark, not {quoted(type(frame).__name__)}."
            )
        with engine_errors():
            frame = from_arrow(wrapped.to_arrow()).reset_index(drop=True)
    frame = with_index_as_columns(frame)
    if frame.index.dtype.kind not in "iu" or not frame.index.is_unique:
        frame = frame.reset_index(drop=True)
    return build_dataset(tidied(Table(frame=frame)), options)


def _counted(path: Path, options: ReadOptions, progress: Progress | None) -> AnyDataset | None:
    """Large Parquet, counted in place. None for whatever is to be loaded instead."""
    with opening(path):
        if path.is_file():
            with path.open("rb") as file:
                is_parquet = file.read(len(PARQUET)) == PARQUET
        else:
            is_parquet = path.is_dir()
    return _parquet(path).counted(options, progress) if is_parquet else None


def _parquet(path: Path) -> "Parquet":
    from evaluator.inputs.engines.parquet import Parquet

    return Parquet(path)


def _open(path: Path, options: ReadOptions, progress: Progress | None) -> Table:
    with opening(path):
        if path.is_dir():
            return _parquet(path).load()
        check_size((before := path.stat()).st_size)
        with path.open("rb") as file:
            data = file.read(-1 if before.st_size else MAX_BYTES + 1)  # a pipe tells no size
        if path.is_file() and path.stat().st_mtime_ns != before.st_mtime_ns:
            raise InputError(f"{quoted(path.name)} changed while it was read. Try again once it is written.")
    return read_table(data, path.name, options, progress)


@contextmanager
def opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot open {str(path)!r}: {error.strerror}.") from error
