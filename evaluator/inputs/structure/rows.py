"""What the steps share: the columns that are free, and their distinct values."""

import numpy as np
import pandas as pd

from evaluator.inputs.cells.labels import spelling
from evaluator.inputs.cells.numbers import MISSING_WORDS
from evaluator.inputs.cells.text import TEXT, sample_of
from evaluator.inputs.dataset import AnyDataset, Dataset, MultilabelDataset
from evaluator.inputs.options import ReadOptions
from evaluator.stats.arrays import Bools, Ints

#: Enough to meet some id twice among ten million rows, if many repeat.
_ROWS_SAMPLED = 20_000


def free_columns(rows: pd.DataFrame, options: ReadOptions) -> list[str]:
    """Those that hold neither the truth, a model's output nor weights."""
    taken = {options.truth, options.predicted, options.weight, options.count, *options.scores}
    return [name for name in rows.columns if name not in taken]


def coded(cells: pd.Series) -> tuple[Ints, pd.Index]:
    """Each row as an index into the distinct values, or -1 where it has none."""
    codes, values = pd.factorize(cells.astype(TEXT) if cells.dtype.kind == "O" else cells)
    if cells.dtype.kind == "O":
        text = values.str.strip()
        merged, values = pd.factorize(text.where(~text.str.lower().isin(MISSING_WORDS)))
        codes = np.append(merged, -1)[codes]
    return codes.astype(np.intp, copy=False), values


def named_values(cells: pd.Series, blank: str | None = None) -> tuple[Ints, list[str]]:
    """The same as text, for a column of few values. With `blank`, any rows that have none have that, last."""
    codes, values = coded(cells)
    merged, names = pd.factorize(np.array([spelling(value) for value in values], dtype=object))
    if blank is not None and (codes < 0).any():
        return np.append(merged, len(names))[codes], [*names, blank]
    return np.append(merged, -1)[codes], names.tolist()


def sampled_values(cells: pd.Series, size: int = _ROWS_SAMPLED) -> int:
    """How many distinct values a sample has."""
    return len(coded(sample_of(cells, size))[1])


def repeats(cells: pd.Series) -> bool:
    if cells.dtype.kind in "iu" and cells.is_monotonic_increasing:
        return not cells.is_unique
    codes, values = coded(sample_of(cells, _ROWS_SAMPLED))
    return int(np.count_nonzero(codes >= 0)) > len(values)


def truth_of(dataset: AnyDataset) -> Ints | Bools:
    """A code for each row, equal where the truth is."""
    if isinstance(dataset, MultilabelDataset):
        return np.asarray(
            pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(dataset.predictions.truth), index=False))[0]
        )
    return dataset.predictions.is_positive if isinstance(dataset, Dataset) else dataset.predictions.truth
