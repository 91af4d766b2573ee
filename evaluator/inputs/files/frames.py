"""Arrow tables and grids of cells, as the data frames that every format comes to."""

import re
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evaluator.inputs.cells.text import TEXT, as_pandas
from evaluator.inputs.files.header import HEAD_ROWS, find_header, without_footer
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Table

#: A larger whole number stays text, since as a float it would lose digits.
LARGEST_EXACT = 2**53


def with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index is data, mostly an id."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def as_records(frame: pd.DataFrame) -> pd.DataFrame:
    """Numbered from 1, and with Spark's vectors as plain lists."""
    vectors = [name.removesuffix(".values") for name in map(str, frame.columns) if name.endswith(".values")]
    if vectors:
        parts = [f"{name}.{part}" for name in vectors for part in ("type", "size", "indices")]
        frame = frame.drop(columns=parts, errors="ignore").rename(columns={f"{n}.values": n for n in vectors})
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def from_arrow(table: pa.Table) -> pd.DataFrame:
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten().replace_schema_metadata()
    saved = (table.schema.pandas_metadata or {}).get("columns", [])
    typed = {column.get("field_name") for column in saved if column["numpy_type"] != "object"}
    for place, (name, cells) in enumerate(zip(table.column_names, table.columns, strict=True)):
        if name not in typed and _would_be_rounded(cells):
            table = table.set_column(place, name, cells.cast(pa.string()))
    return as_records(with_index_as_columns(as_pandas(table)))


def _would_be_rounded(cells: pa.ChunkedArray) -> bool:
    """Beside an empty cell pandas makes whole numbers floats, which a long id does not survive."""
    is_gapped = pa.types.is_integer(cells.type) and cells.null_count > 0
    return is_gapped and any(abs(end or 0) > LARGEST_EXACT for end in pc.min_max(cells).as_py().values())


def from_grid(grid: list[list[Any]], options: ReadOptions) -> Table:
    rows = [[_cell_text(cell) for cell in row] for row in grid]
    header = find_header(rows[:HEAD_ROWS], options.header)
    cases = without_footer(pd.DataFrame(rows[header.start :], dtype=TEXT), options.footer)
    cases = cases.reindex(columns=range(len(header.names))).replace("", None)
    for place in cases:  # what the file holds as numbers needs no reading, and has no spelling to keep
        cells = [row[place] if place < len(row) else None for row in grid[header.start :][: len(cases)]]
        if all(type(cell) in (int, float) or cell in ("", None) for cell in cells):
            cases[place] = pd.to_numeric(pd.Series([None if cell == "" else cell for cell in cells]))
    return header.table(cases)


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):  # a fourth decimal shows that 1.234 is not over a thousand
        return re.sub(r"(?<=\.\d{3})$", "0", repr(cell).removesuffix(".0"))
    return "" if cell is None else str(cell)
