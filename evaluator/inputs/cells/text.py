"""The one type that text has in a table, and quick ways to look at a long column of it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

#: What pandas 3 calls "str". By that name pandas 2 gives Python objects, and a blank becomes "nan".
TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
_AS_TEXT = dict.fromkeys([pa.string(), pa.large_string(), pa.string_view()], TEXT)


def is_text(cells: pd.Series) -> bool:
    return isinstance(cells.array, pd.arrays.ArrowStringArray)


def as_arrow(text: pd.Series) -> pa.ChunkedArray:
    """With no copy."""
    chunks = text.array.__arrow_array__()
    return chunks if isinstance(chunks, pa.ChunkedArray) else pa.chunked_array([chunks])


def hashable(cells: pd.Series) -> pd.Series:
    """Cells of mixed or nested types, as text."""
    is_nested = isinstance(cells.dtype, pd.ArrowDtype) and cells.dtype.kind == "O"
    if cells.dtype == object or is_nested:
        return cells.astype(TEXT)
    return cells.astype(np.float32) if cells.dtype == np.float16 else cells


def mapped(cells: pd.Series, read: Callable[[Any], Any]) -> NDArray[Any]:
    """What each cell is read as, worked out once for each distinct value. An empty cell is given as None."""
    codes, values = pd.factorize(hashable(cells))
    return np.asarray(np.take([*map(read, values), read(None)], codes))


def first_filled(cells: pd.Series) -> object:
    if len(cells) and isinstance(first := cells.array[0], str):  # usual, and far quicker
        return first
    filled = cells.notna().to_numpy()
    return cells.iloc[int(filled.argmax())] if filled.any() else None


def sample_of(cells: pd.Series, size: int) -> pd.Series:
    """The same rows of every column, from all over the table."""
    if len(cells) <= size:
        return cells
    rows, is_sampled = _sampled(len(cells), size)
    if not is_text(cells):
        return cells.iloc[rows]
    # To take rows by their numbers, Arrow would first copy all its chunks into one.
    taken = as_arrow(cells).filter(is_sampled).combine_chunks()
    return pd.Series(cells.dtype.__from_arrow__(taken), name=cells.name, copy=False)


@lru_cache(maxsize=8)
def _sampled(rows: int, size: int) -> tuple[NDArray[np.intp], pa.BooleanArray]:
    is_sampled = np.zeros(rows, dtype=bool)
    is_sampled[np.random.default_rng(0).choice(rows, size, replace=False)] = True
    return np.flatnonzero(is_sampled), pa.array(is_sampled)


def with_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Columns of Python strings, as pandas 2 makes them, become text."""
    objects = [name for name, dtype in frame.dtypes.items() if dtype == np.dtype(object)]
    strings = [name for name in objects if pd.api.types.infer_dtype(frame[name]) == "string"]
    return frame.astype(dict.fromkeys(strings, TEXT), errors="ignore") if strings else frame


def as_pandas(data: Any) -> Any:
    """An Arrow table as a frame, or an array as a Series."""
    if isinstance(data, pa.Table):
        data = pa.Table.from_arrays(
            list(map(_signed, data.columns)), data.column_names, None, data.schema.metadata
        )
    else:
        data = _signed(data)
    return data.to_pandas(types_mapper=_AS_TEXT.get)


def _signed(cells: Any) -> Any:
    """Polars gives categories unsigned codes, which Arrow before version 23 cannot hand to pandas."""
    kind = cells.type
    if pa.types.is_dictionary(kind) and pa.types.is_unsigned_integer(kind.index_type):
        return cells.cast(pa.dictionary(pa.int32(), kind.value_type, kind.ordered))
    return cells
