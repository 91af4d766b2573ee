"""Arrays by name, as `.npy` and `.npz` files and JSON objects hold them."""

import io
import zipfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evaluator.inputs.cells.labels import spelling
from evaluator.inputs.cells.names import CLASS_LIST, says
from evaluator.inputs.limits import check_size
from evaluator.inputs.table import Table, stacked_lists
from evaluator.notices import InputError, Notice, listed

NPY = b"\x93NUMPY"


def read_npy(data: bytes) -> Table:
    array = _loaded(data)
    if array.dtype.names:
        return from_named({name: array[name] for name in array.dtype.names})
    # A matrix is one score for each class or one-hot labels, or else a table whose columns have no names.
    is_one_column = array.ndim < 2 or (array.dtype.kind == "f" and not (array == array.round()).all(0).any())
    if is_one_column or (array.dtype.kind in "biuf" and (array.sum(axis=1) == 1).all()):
        return from_named({"column 1": array})
    return from_named({f"column {place + 1}": column for place, column in enumerate(array.T)})


def read_npz(archive: zipfile.ZipFile) -> Table:
    return from_named({name.removesuffix(".npy"): _loaded(archive.read(name)) for name in archive.namelist()})


def _loaded(data: bytes) -> Any:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise InputError(
            "An array holds Python objects. Pickles are never opened, since they can run code. "
            "Save it with .astype(str) or .astype(float)."
        ) from error
    check_size(array.nbytes)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    return array.astype(str) if array.dtype.kind == "S" else array


def stated_order(named: Mapping[str, Any]) -> tuple[str, ...]:
    """The classes, where one entry lists each of them once."""
    for name, values in named.items():
        if not says(name, CLASS_LIST):
            continue
        if isinstance(values, dict) and all(map(str.isdecimal, values)):  # from place to label
            values = [values[place] for place in sorted(values, key=int)]
        elif isinstance(values, dict):  # from label to place
            values = sorted(values, key=lambda label: str(values[label]).zfill(9))
        if isinstance(values, list | np.ndarray) and getattr(values, "ndim", 1) == 1:
            labels = tuple(map(spelling, values))
            if 1 < len(set(labels)) == len(labels):
                return labels
    return ()


def from_named(named: Mapping[str, Any]) -> Table:
    """Those of the usual length are the columns."""
    arrays = {
        name: values
        for name, values in named.items()
        if isinstance(values, list) or np.ndim(values) in (1, 2)
    }
    if not arrays:
        raise InputError("There is no array with one value or one vector for each case.")
    if len(arrays) == 2 and all(map(_holds_scores, arrays.values())):
        return stacked_lists({name: pd.Series(values) for name, values in arrays.items()})
    sizes = Counter(map(len, arrays.values()))
    rows = max(sizes, key=lambda size: (sizes[size], size))
    columns = {
        name: list(values) if getattr(values, "ndim", 1) > 1 else values
        for name, values in arrays.items()
        if len(values) == rows
    }
    table = Table(frame=pd.DataFrame(columns, pd.RangeIndex(1, rows + 1)))
    order = stated_order({name: values for name, values in named.items() if name not in columns})
    if others := [name for name in arrays if name not in columns and not (order and says(name, CLASS_LIST))]:
        text = f"Left out {listed(others)}, whose length is not the {rows:,} of {listed(columns)}."
        table = replace(table, notices=(Notice("not_cases", text),))
    return replace(table, class_order=order)


def _holds_scores(values: Any) -> bool:
    first = values[:100]
    return (
        all(isinstance(value, int | float | np.floating) for value in first)
        and len({v for v in first if v % 1}) > 1
    )
