"""Parquet on disk: a folder of it, or a file too large to load, which DuckDB then counts in place."""

import glob
import os
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import narwhals.stable.v2 as nw
import pyarrow as pa
import pyarrow.dataset

from evaluator.inputs.dataset import AnyDataset
from evaluator.inputs.engines.dialects import engine_errors
from evaluator.inputs.engines.lazy import from_lazy
from evaluator.inputs.files.frames import from_arrow
from evaluator.inputs.files.parsing import Progress
from evaluator.inputs.files.tidying import tidied
from evaluator.inputs.limits import BYTES_A_CELL, MAX_BYTES, NeedsRows, check_size
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Table
from evaluator.notices import InputError, quoted

#: With more rows than this, counting in place is much the faster.
MOST_ROWS_LOADED = 20_000_000
#: Tables that keep removed and rewritten files beside the live ones: what marks each, and how to read it.
_MANAGED = {
    "Delta Lake": ("_delta_log", "polars.scan_delta(path)"),
    "Iceberg": ("metadata/*.metadata.json*", "polars.scan_iceberg(its newest metadata file)"),
    "Hudi": (".hoodie", 'spark.read.format("hudi").load(path)'),
}


def _refuse_managed_tables(folder: Path) -> None:
    """The folder may be such a table, one of its partitions, or hold one."""
    inside = [Path(parent) for parent, _, _ in os.walk(folder)]
    for place, (kind, (mark, reader)) in product([*inside, *folder.parents], _MANAGED.items()):
        if any(place.glob(mark)):
            raise InputError(
                f"{quoted(place.name)} is a table of {kind}, whose folder also keeps deleted "
                f"rows. In Python, give {reader} to evaluate_frame, or save that as plain Parquet."
            )


class Parquet:
    """Only the files' footers are read until the rows are asked for."""

    def __init__(self, path: Path) -> None:
        self.name, self._is_folder = path.resolve().name, path.is_dir()
        if self._is_folder:
            _refuse_managed_tables(path.resolve())
        self._open = partial(
            pyarrow.dataset.dataset, path.resolve(), partitioning="hive" if self._is_folder else None
        )
        with engine_errors():
            self._parts = self._open()
            if not self._parts.files:
                raise InputError(f"The folder {quoted(self.name)} has no Parquet files.")
            footers = [part.metadata for part in self._parts.get_fragments()]
        self._rows = sum(footer.num_rows for footer in footers)
        stored = sum(
            footer.row_group(group).total_byte_size
            for footer in footers
            for group in range(footer.num_row_groups)
        )
        self._size = max(stored, self._rows * len(self._parts.schema) * BYTES_A_CELL)

    def load(self) -> Table:
        check_size(self._size)
        with engine_errors():  # Arrow would otherwise go by the first file's columns and types alone
            schemas = [self._parts.schema, *(part.physical_schema for part in self._parts.get_fragments())]
            whole = self._open(schema=pa.unify_schemas(schemas, promote_options="permissive"))
            return tidied(Table(frame=from_arrow(whole.to_table()), name=self.name))

    def counted(self, options: ReadOptions, progress: Progress | None) -> AnyDataset | None:
        """None where it is better loaded."""
        has_engine = find_spec("duckdb") is not None
        if self._size <= MAX_BYTES:
            with suppress(NeedsRows):
                if has_engine and self._rows > MOST_ROWS_LOADED:
                    return self._count(options, progress)
            return None
        if not has_engine:
            raise InputError(
                f"{quoted(self.name)} is too large to load, and counting it in place needs DuckDB. "
                "Install it with: pip install duckdb"
            )
        return self._count(options, progress)

    def _count(self, options: ReadOptions, progress: Progress | None) -> AnyDataset:
        import duckdb

        files = list(map(glob.escape, self._parts.files))
        # Each file is read once or twice, so keeping its pages would only fill memory.
        with (
            duckdb.connect(config={"enable_external_file_cache": False}) as engine,
            ThreadPoolExecutor(1) as pool,
        ):
            engine.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
            with engine_errors():
                frame = engine.read_parquet(files, hive_partitioning=self._is_folder, union_by_name=True)
            counting = pool.submit(from_lazy, nw.from_native(frame), options, self.name)
            done = 0.0  # the count is the long query among several, and each reports from 0
            try:
                while wait([counting], timeout=0.2).not_done:
                    done = max(done, min(engine.query_progress() / 100, 0.99))
                    if progress:
                        progress(done)
            finally:
                engine.interrupt()  # so that Ctrl+C need not wait for the count
            return counting.result()
