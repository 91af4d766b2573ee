"""Counting in place, against a bare grouped count in DuckDB. The data is synthetic.

python -m benchmarks.large [ROWS]              from a Parquet file, 100 million rows unless told
python -m benchmarks.large ROWS --generated    from rows that DuckDB makes as it goes, and never stores
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb

from benchmarks.measure import print_table

#: One positive in ten, with probabilities from two logistic distributions.
ROWS = """
    SELECT label, 1 / (1 + exp(3 - 2.5 * label - ln(chance / (1 - chance)))) AS score
    FROM (
        SELECT (hash(i, 1) % 10 = 0)::INTEGER AS label, ((hash(i) >> 12) + 0.5::DOUBLE) / 2 ** 52 AS chance
        FROM {numbers}
    )
"""


def generated(rows: int) -> duckdb.DuckDBPyRelation:
    """A single range would keep DuckDB to one thread."""
    halves = f"(FROM range({rows // 2}) UNION ALL FROM range({rows // 2}, {rows})) AS numbers(i)"
    return duckdb.sql(ROWS.format(numbers=halves))


def measure(ours: bool, source: Path | int) -> tuple[float, float, str]:
    """Seconds, peak megabytes and the result. Run it in a fresh process, so that the peak is its own."""
    duckdb.execute("SET enable_progress_bar = false")
    if ours:
        import evaluator

    start = time.perf_counter()
    if not ours:
        frame = generated(source) if isinstance(source, int) else duckdb.read_parquet(str(source))
        found = f"{len(frame.aggregate('label, floor(score * 10000), count(*)').fetchall()):,} counts"
    else:
        is_file = isinstance(source, Path)
        result = evaluator.evaluate_file(source) if is_file else evaluator.evaluate_frame(generated(source))
        found = f"{len(result.analysis.table):,} counts; "
        found += f"AUC {result.roc_auc:.6f}, AP {result.average_precision:.6f}"
    seconds = time.perf_counter() - start
    if ours:
        errors = result.analysis.worst_errors
        found += f", off by at most {errors['roc_auc']:.1e} and {errors['average_precision']:.1e}"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / 2 ** (20 if sys.platform == "darwin" else 10), found


def store(rows: int, path: Path) -> None:
    duckdb.execute("SET enable_progress_bar = false; SET preserve_insertion_order = false")
    generated(rows).write_parquet(str(path))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=100_000_000)
    parser.add_argument("--generated", action="store_true")
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as apart,
    ):
        source = given.rows if given.generated else Path(folder, "predictions.parquet")
        if not given.generated:
            apart.submit(store, given.rows, source).result()
        bare, ours = (
            min(apart.submit(measure, is_ours, source).result() for _ in range(1 if given.generated else 3))
            for is_ours in (False, True)
        )
    print_table(
        {
            f"{given.rows:,} rows": name,
            "Time": f"{seconds:.1f} s",
            "Ratio": f"{seconds / bare[0]:.1f}",
            "Peak memory": f"{megabytes:,.0f} MB",
            "Result": found,
        }
        for name, (seconds, megabytes, found) in {"Bare grouped count": bare, "Threshold Lab": ours}.items()
    )
