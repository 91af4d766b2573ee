"""CSV and its relatives. Arrow parses them all, and every cell comes as the text that was written."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from evaluator.inputs.cells.text import as_pandas
from evaluator.inputs.files.header import HEAD_ROWS, Row, find_header, without_footer
from evaluator.inputs.files.quoting import find_separator, is_single_spaced, standardised, with_tabs
from evaluator.inputs.limits import BYTES_A_CELL, check_size, check_width
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Table
from evaluator.notices import InputError, Notice, Option
from evaluator.stats.arrays import Ints

_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


def read_delimited(text: bytes, options: ReadOptions) -> Table:
    """`text` is UTF-8."""
    if declared := _SEPARATOR_LINE.match(text):
        text = text[declared.end() :]
    if options.separator:
        separator = _NAMED_SEPARATORS.get(options.separator, options.separator).encode()
    else:
        separator = declared[1] if declared else find_separator(text)
    if separator == b" " and not is_single_spaced(text):
        text, separator = with_tabs(text), b"\t"
    text, stray_quote = standardised(text, separator)
    head, ends = _head(text, separator)
    header = find_header(head, options.header)
    if not (cases := head[header.start :]):
        raise InputError("There is a header, but no rows of data.")
    width, usual = len(header.names), Counter(map(len, cases)).most_common(1)[0][0]
    cells, lengths = _rows(memoryview(text)[ends[header.start] :], separator, usual, text.find(b'"') >= 0)
    frame = without_footer(as_pandas(cells), options.footer)
    # Short rows lack their last cells. Long rows are a fault, unless their extra cells are empty.
    overflows = frame.iloc[:, width:].notna().to_numpy(bool).any(axis=1)
    if stray_quote and (overflows.any() or (lengths is not None and lengths[: len(frame)].min() < width)):
        raise InputError(f"A quote opens in row {stray_quote} and never closes, or closes inside a cell.")
    if overflows.any():
        raise InputError(
            f"Row {header.start + int(overflows.argmax()) + 1} has more cells than the {width} columns. "
            "A cell that holds the separator, such as a decimal comma, needs quotes around it. See also ",
            *(Option("separator"), ", ", Option("header"), " and ", Option("footer"), "."),
        )
    table = header.table(frame.reindex(columns=[str(place) for place in range(width)]))
    if stray_quote:
        note = f"A quote in row {stray_quote} does not enclose its cell, so such quotes are read as text."
        return replace(table, notices=(*table.notices, Notice("quotes_as_text", note)))
    return table


def _head(text: bytes, separator: bytes) -> tuple[list[Row], list[int]]:
    """The first rows, and the offset in bytes at which each starts."""
    quoted = rb'"(?<![^%b\r\n]")(?:[^"]++|"")*+"' % re.escape(separator)
    rows = re.finditer(rb'(?!\Z)(?:[^"\r\n]++|%b|")*+(?:\r\n?|\n|\Z)' % quoted, text)
    ends = [0, *(row.end() for row in islice(rows, HEAD_ROWS))]
    if len(ends) == 1:
        return [], ends
    widths = [re.sub(quoted, b"", text[start:end]).count(separator) + 1 for start, end in pairwise(ends)]
    check_width(max(widths))
    cells, _ = _rows(memoryview(text)[: ends[-1]], separator, Counter(widths).most_common(1)[0][0], True)
    grid = zip(*(column.fill_null("").to_pylist() for column in cells.columns), strict=True)
    return [list(row[:width]) for row, width in zip(grid, widths, strict=True)], ends


def _rows(body: memoryview, separator: bytes, usual: int, is_quoted: bool) -> tuple[pa.Table, Ints | None]:
    """Every row, and the number of cells in each unless they all have the `usual` one."""

    def read(text: bytes | memoryview, width: int, on_odd_row: Any = None) -> pa.Table:
        check_width(width)
        names = [str(place) for place in range(width)]
        # Only one thread knows the rows' numbers, and only one block is sure to hold the longest cell.
        block_size = len(text) + 1 if on_odd_row else max(2**20, width * 2**14)
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)),
            pyarrow.csv.ReadOptions(column_names=names, block_size=block_size, use_threads=not on_odd_row),
            pyarrow.csv.ParseOptions(
                delimiter=separator.decode(),
                quote_char=is_quoted and '"',
                newlines_in_values=is_quoted,
                ignore_empty_lines=False,
                invalid_row_handler=on_odd_row,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    with suppress(pa.ArrowInvalid):
        return read(body, usual), None
    odd: dict[int, dict[int, str]] = defaultdict(dict)  # by their number of cells, then by their place

    def set_aside(row: Any) -> str:
        odd[row.actual_columns][row.number - 1] = row.text
        return "skip"

    parts = [read(body, usual, set_aside)]
    rows = len(parts[0]) + sum(map(len, odd.values()))
    check_size(rows * max([usual, *odd]) * BYTES_A_CELL)
    lengths = np.full(rows, usual)
    for width, texts in odd.items():
        parts.append(read("\n".join([*texts.values(), ""]).encode(), width, set_aside))
        lengths[list(texts)] = width
    places = np.concatenate([np.flatnonzero(lengths == width) for width in (usual, *odd)])
    return pa.concat_tables(parts, promote_options="default").take(np.argsort(places)), lengths
