"""The columns that come along with a model's scores: its features, and any others of the same rows."""

from collections.abc import Collection, Mapping, Sized
from typing import Any

import numpy as np
import pandas as pd

from evaluator.inputs.cells.text import as_pandas
from evaluator.inputs.files.frames import with_index_as_columns
from evaluator.inputs.from_arrays import check_lengths
from evaluator.inputs.structure.conditions import column_named
from evaluator.inputs.table import distinct_names
from evaluator.notices import InputError

#: A bare array any wider holds pixels or embeddings, which explain no error.
_MOST_UNNAMED = 200


class Features:
    def __init__(self, X: Any, y: Any, extra: Any = None, models: Collection[str] = ()) -> None:
        """The names of any `models` are kept free for their scores."""
        if isinstance(y, str) or not (isinstance(y, Sized) and (isinstance(X, Sized) or hasattr(X, "shape"))):
            raise InputError("Give the model, then its features as X, then the true labels themselves as y.")
        frame, rows = _as_frame(X), len(y)
        check_lengths({"X": X.shape[0] if hasattr(X, "shape") else len(X), "y": rows})
        is_numbered = frame.index.dtype.kind in "iu" and frame.index.is_unique and len(frame) == rows
        #: Each row's number: the frame's own, if it has them.
        self.index = frame.index if is_numbered else pd.RangeIndex(rows)
        others = pd.DataFrame(extra) if isinstance(extra, Mapping) else _as_frame(extra)
        given = [*frame.items(), *(each for each in others.items() if each[0] not in frame)]
        names = distinct_names(
            (f"{name} (feature)" if str(name) in models else str(name) for name, _ in given), []
        )
        self._columns = {
            name: self.aligned(cells, "extra") for name, (_, cells) in zip(names, given, strict=True)
        }

    def aligned(self, values: Any, what: str) -> pd.Series:
        """A copy, paired with the rows by position."""
        cells = as_series(values, what)
        check_lengths({"y": len(self.index), what: len(cells)})
        return cells.set_axis(self.index).copy()

    def free(self, name: object, otherwise: str, taken: Collection[str] = ()) -> str:
        """A name that no column has yet."""
        wanted = name if isinstance(name, str) and name not in self._columns else otherwise
        return distinct_names([*self._columns, *taken, wanted], [])[-1]

    def named(self, role: str, given: Any) -> str | None:
        """The name of a column that was given by its name or as values."""
        if given is None or isinstance(given, str):
            return given
        cells = self.aligned(given, role)
        if cells.name in self._columns and self._columns[cells.name].equals(cells):
            return str(cells.name)
        self._columns[name := self.free(cells.name, role)] = cells
        return name

    def column(self, name: str, role: str) -> pd.Series:
        return self._columns[column_named(name, list(self._columns), role)]

    def beside(self, rows: pd.DataFrame) -> pd.DataFrame:
        frame = pd.DataFrame(self._columns, self.index, copy=False)
        return frame if len(rows) == len(frame) else frame.loc[rows.index]


def as_series(values: Any, what: str) -> pd.Series:
    if isinstance(values, pd.Series):
        return values
    array = np.asarray(values)
    if array.shape[1:] not in ((), (1,)) or not array.ndim:
        raise InputError(f"{what} needs one value a row, but its shape is {array.shape}.")
    return pd.Series(array.ravel(), name=getattr(values, "name", None) or None)


def _as_frame(X: Any) -> pd.DataFrame:
    """With no columns for what a person could not read, such as a sparse matrix."""
    X = X.to_arrow() if hasattr(X, "to_arrow") else X  # Polars
    X = as_pandas(X) if hasattr(X, "to_pandas") else X
    if isinstance(X, list):
        X = pd.Series(X) if X and isinstance(X[0], str) else np.array(X, dtype=object)
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.shape[1] <= _MOST_UNNAMED:
        return pd.DataFrame(X).add_prefix("x").infer_objects()
    if isinstance(X, pd.Series) or (isinstance(X, np.ndarray) and X.ndim == 1):
        X = pd.DataFrame({getattr(X, "name", None) or "text": X})
    return with_index_as_columns(X) if isinstance(X, pd.DataFrame) else pd.DataFrame()
