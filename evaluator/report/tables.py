"""Results as data frames, and data frames as CSV that is safe to open in a spreadsheet."""

import codecs
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from evaluator.inputs.cells.text import TEXT
from evaluator.inputs.table import distinct_names
from evaluator.stats.arrays import Bools
from evaluator.stats.effort import in_parallel
from evaluator.tasks.result import Result
from evaluator.tasks.task import Summary

#: In Arrow's syntax: pandas would match these row by row in Python. Any invisible letters may come first.
_FORMULA = r"^([\pZ\pC]*[=+\-@]|[\t\r])"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?$"
_ROWS_AT_A_TIME = 125_000


def with_calls(result: Result) -> pd.DataFrame:
    """The source's columns, then the task's `calls`. A source column of the same name is renamed."""
    calls, source = result.task.calls(result.rule), result.task.source.rows
    added = pd.DataFrame({name: values for name, values in calls.items() if values is not None})
    if source is None:
        return added
    names = [f"{name} (source)" if name.casefold() in added else name for name in source.columns]
    return pd.concat(
        [source.reset_index(drop=True).set_axis(distinct_names(names, []), axis=1), added], axis=1
    )


def one_row_each(parts: Summary, name: str) -> pd.DataFrame:
    """The JSON's models, groups or periods. Each metric is followed by its `_low` and `_high` limits."""

    def flat(part: Summary) -> Summary:
        row = {key: value for key, value in part.items() if not isinstance(value, dict)}
        row |= part["counts"]
        for key, value in part["metrics"].items():
            row[key] = value
            row |= zip((f"{key}_low", f"{key}_high"), part["intervals"].get(key, ()), strict=False)
        return row

    return pd.DataFrame(map(flat, parts.values()), pd.Index(list(parts), name=name))


def safe_csv(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe. The mark tells Excel it is UTF-8."""
    names = defused(pd.Series(frame.columns, dtype=TEXT)).tolist()
    names = names if len(set(names)) == len(names) else distinct_names(names, [])
    table = pa.table(in_parallel(_cells, [column for _, column in frame.items()], len(frame)), names=names)

    def written(start: int) -> pa.Buffer:
        file = pa.BufferOutputStream()
        options = pyarrow.csv.WriteOptions(include_header=not start, batch_size=32_768)
        pyarrow.csv.write_csv(table.slice(start, _ROWS_AT_A_TIME), file, options)
        return file.getvalue()

    parts = in_parallel(written, range(0, len(table) or 1, _ROWS_AT_A_TIME), len(table))
    return b"".join([codecs.BOM_UTF8, *parts])


def _cells(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        return _cells(pd.Series(column.cat.categories)).take(pa.array(codes, mask=codes < 0))
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if column.dtype == np.float64 and ((column % 1 == 0) & (column.abs() < 2**53) | column.isna()).all():
        column = column.astype("Int64")  # ids beside a blank, which Arrow would write with an exponent
    return pa.array(column if column.dtype.kind in "iuf" else defused(column), from_pandas=True)


def defused(column: pd.Series) -> pd.Series:
    text = column.astype(TEXT)
    cells = pa.array(text)
    if _is_harmless(cells):
        return text

    def matches(pattern: str) -> Bools:
        return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))

    is_formula = matches(_FORMULA)
    return text.mask(is_formula & ~matches(_NUMBER), "'" + text) if is_formula.any() else text


def _is_harmless(cells: pa.Array) -> bool:
    """Whether each cell starts with a letter or digit, or is a number. Far quicker than the patterns."""
    starts = pc.utf8_slice_codeunits(cells, 0, 1)
    others = cells.filter(pc.invert(pc.ascii_is_alnum(starts)))
    with suppress(pa.ArrowInvalid):
        others[:100].cast(pa.float64())  # Arrow is slow to refuse a long column
        return bool(np.isfinite(others.cast(pa.float64())).all())  # a spreadsheet would run -inf
    return False
