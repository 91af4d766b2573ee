"""From a file to both areas, against a bare read by Polars. The data is synthetic."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from benchmarks.measure import best_seconds, print_table
from evaluator.inputs.from_arrays import from_arrays
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import read_file
from evaluator.report.exports import EXPORTS, save
from evaluator.stats.areas import areas
from evaluator.stats.counts import CountTable
from evaluator.tasks.result import Result, task_of
from evaluator.tasks.settings import Settings
from tests.synthetic import synthetic

#: Rows, columns, and how the file is written.
FILES = (
    (1_000_000, 5, "CSV"),
    (1_000_000, 5, "decimal commas"),
    (1_000_000, 5, "spaces"),
    (1_000_000, 5, "JSON Lines"),
    (1_000_000, 2, "yes/no labels"),
    (10_000_000, 2, "CSV"),
    (20_000, 500, "CSV"),
)
DIALECTS = {"decimal commas": {"separator": ";", "decimal_comma": True}, "spaces": {"separator": " "}}


def table(rows: int, columns: int, text_labels: bool) -> pl.DataFrame:
    is_positive, score = synthetic(rows)
    label = np.where(is_positive, "yes", "no") if text_labels else is_positive.astype(int)
    random = np.random.default_rng(1)
    features = {f"feature_{number}": random.normal(size=rows).round(4) for number in range(columns - 2)}
    return pl.DataFrame({**features, "label": label, "score": score})


def best_in_turn(*works: Callable[[], object]) -> list[float]:
    """Each one's best of five. Taking turns spreads a busy spell of the machine over them all."""
    return np.min([[best_seconds(work, 1) for work in works] for _ in range(5)], axis=0).tolist()


def files(path: Path) -> Iterator[dict[str, object]]:
    for rows, columns, form in FILES:
        frame, dialect = table(rows, columns, form == "yes/no labels"), DIALECTS.get(form, {})
        kind = "ndjson" if form == "JSON Lines" else "csv"
        getattr(frame, f"write_{kind}")(path, **dialect)
        ours, bare = best_in_turn(
            lambda: areas(CountTable.of(read_file(path, ReadOptions()).predictions)),
            partial(getattr(pl, f"read_{kind}"), path, **dialect),
        )
        yield {
            "Rows": f"{rows:,}",
            "Columns": columns,
            "File": form,
            "File to areas": f"{ours * 1000:,.0f} ms",
            "Time over Polars' read": f"{ours / bare:.1f}x",
        }


def exporting(path: Path) -> Iterator[dict[str, object]]:
    table(1_000_000, 5, text_labels=False).write_csv(path)
    result, target = Result.of(task_of(read_file(path, ReadOptions())), Settings()), path.with_name("out.csv")
    ours = best_seconds(lambda: save(EXPORTS["predictions"].of(result), target), 3)
    bare = best_seconds(partial(pl.read_csv(target).write_csv, target), 3)
    yield {"Exporting 1M predictions": f"{ours * 1000:,.0f} ms", "Time over Polars'": f"{ours / bare:.1f}x"}


def arrays() -> Iterator[dict[str, object]]:
    is_positive, score = synthetic(1_000_000)
    inputs = {
        "bool, float64": (is_positive, score),
        "int64, float64": (is_positive.astype(int), score),
        "int64, float32": (is_positive.astype(int), score.astype(np.float32)),
        "text Series, float64": (pd.Series(np.where(is_positive, "yes", "no")), score),
    }
    for name, given in inputs.items():
        seconds = best_seconds(lambda given=given: from_arrays(*given))
        yield {"Labels, scores": name, "Checking 1M rows": f"{seconds * 1000:.1f} ms"}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print_table(files(Path(folder, "predictions.csv")))
        print_table(exporting(Path(folder, "predictions.csv")))
    print_table(arrays())
