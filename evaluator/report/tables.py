"""Results as data frames, and data frames as CSV that is safe to open in a spreadsheet."""

import codecs
import io
from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from evaluator.stats.arrays import Floats
from evaluator.stats.counts import CELLS, CountTable
from evaluator.stats.metrics import METRICS

_FORMULA = r"\s*[=+\-@]|[\t\r]"
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?%?"


def threshold_table(table: CountTable, thresholds: Floats, keys: Iterable[str] = METRICS) -> pd.DataFrame:
    counts = table.at(thresholds)
    metrics = {key: METRICS[key].compute(counts) for key in keys}
    return pd.DataFrame(
        {"threshold": thresholds, **metrics, **{cell: getattr(counts, cell) for cell in CELLS}}
    )


def safe_csv(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe. The mark tells Excel it is UTF-8."""
    names = defused(pd.Series(frame.columns, dtype=str)).tolist()
    table = pa.table([_cells(column) for _, column in frame.items()], names=names)
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(eol="\r\n"))
    return file.getvalue()


def _cells(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        return _cells(pd.Series(column.cat.categories)).take(pa.array(codes, mask=codes < 0))
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    return pa.array(column if column.dtype.kind in "iuf" else defused(column), from_pandas=True)


def defused(column: pd.Series) -> pd.Series:
    text = column.astype(str)
    is_formula = text.str.match(_FORMULA)
    return text.mask(is_formula & ~text.str.fullmatch(_NUMBER), "'" + text) if is_formula.any() else text
