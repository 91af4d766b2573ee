"""Results as data frames, and data frames as CSV that is safe to open in a spreadsheet."""

from collections.abc import Iterable

import pandas as pd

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
    columns = [defused(column) for _, column in frame.items()]
    names = defused(pd.Series(frame.columns, dtype=str)).tolist()
    return str(pd.concat(columns, axis=1).to_csv(index=False, header=names, lineterminator="\r\n")).encode(
        "utf-8-sig"
    )


def defused(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biufmM":
        return column
    text = column.astype(str)
    return text.mask(text.str.match(_FORMULA) & ~text.str.fullmatch(_NUMBER), "'" + text)
