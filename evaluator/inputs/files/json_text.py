"""JSON and JSON Lines, in the layouts that tools write."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from evaluator.inputs.cells.text import first_filled
from evaluator.inputs.files.count_file import is_count_file, read_count_file
from evaluator.inputs.files.frames import LARGEST_EXACT, as_records, from_arrow, from_grid
from evaluator.inputs.files.named_arrays import from_named, stated_order
from evaluator.inputs.files.quoting import as_one_string
from evaluator.inputs.limits import MAX_DEPTH, check_room
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Table
from evaluator.notices import InputError

_JSON_VALUE = re.compile(r"[^\s,]")
#: The group is half of an emoji, as is left where text was cut to a length.
_ESCAPE = re.compile(r"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))")
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} deep. Leave out the field that is."
#: As Python's objects, JSON takes this many times what other formats do for their size.
_WEIGHT_OF_OBJECTS = 4


def read_json(text: bytes, options: ReadOptions) -> Table:
    if (lines := _flat_lines(text)) is not None:
        return Table(frame=from_arrow(lines))
    check_room(len(text) * _WEIGHT_OF_OBJECTS)
    return _from_json(_load_json(text.decode()), options)


def _flat_lines(text: bytes) -> pa.Table | None:
    """The usual large file, which Arrow reads many times faster: a flat record a line, of steady types."""
    is_nested = pc.match_substring_regex(as_one_string(text, pa.large_binary()), r":\s*[\[{]")[0].as_py()
    if is_nested or not text.startswith(b"{"):
        return None
    with suppress(pa.ArrowInvalid):
        fields = pyarrow.json.open_json(pa.BufferReader(text)).schema
        # Cells stay as written, so dates stay text.
        schema = pa.schema(f.with_type(pa.string()) if pa.types.is_temporal(f.type) else f for f in fields)
        strictly = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
        table = pyarrow.json.read_json(pa.BufferReader(text), parse_options=strictly)
        floats = (cells for cells in table.columns if pa.types.is_floating(cells.type))
        if not any((pc.max(pc.abs(cells)).as_py() or 0) >= LARGEST_EXACT for cells in floats):
            return table
    return None


def _load_json(text: str) -> Any:
    """Several documents, with or without commas between them, come as a list."""
    decoder = json.JSONDecoder(
        parse_int=lambda digits: int(digits) if abs(int(digits)) <= LARGEST_EXACT else digits
    )
    text = _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)
    documents, place = [], 0
    try:
        while start := _JSON_VALUE.search(text, place):
            document, place = decoder.raw_decode(text, start.start())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON is broken in line {error.lineno}: {error.msg}.") from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error
    _check_depth([each for each in documents if type(each) in (list, dict)])
    return documents[0] if len(documents) == 1 else documents


def _check_depth(level: list[Any]) -> None:
    for _ in range(MAX_DEPTH):
        children = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        level = [child for child in children if type(child) in (list, dict)]
    if level:
        raise InputError(_TOO_DEEP)


def _from_json(content: Any, options: ReadOptions) -> Table:
    if is_count_file(content):
        return read_count_file(content)
    if isinstance(content, dict):
        return _from_object(content, options)
    if content and isinstance(content[0], list) and not any(isinstance(cell, dict) for cell in content[0]):
        return from_grid(content, options)
    if content and not isinstance(content[0], dict):
        return from_named({"column 1": content})
    frame = pd.DataFrame(content)
    is_nested = any(isinstance(first_filled(cells), dict) for _, cells in frame.items())
    return Table(frame=as_records(pd.json_normalize(content) if is_nested else frame))


def _from_object(content: dict[str, Any], options: ReadOptions) -> Table:
    if content.keys() >= {"columns", "data"}:
        return Table(frame=as_records(pd.DataFrame(content["data"], columns=content["columns"])))
    lists = {path: value for path, value in _by_path(content) if isinstance(value, list) and value}
    longest = max(map(len, lists.values()), default=0)
    columns = [value for value in lists.values() if len(value) == longest]
    if len(columns) == 1 and isinstance(columns[0][0], dict):
        others = {path: value for path, value in (content | lists).items() if value is not columns[0]}
        return replace(_from_json(columns[0], options), class_order=stated_order(others))
    nested = {name: value for name, value in content.items() if isinstance(value, list | dict)}
    if not nested:
        return _from_json([content], options)
    parts: list[Any] = list(nested.values())
    is_grid = len(parts) > 1 and all(isinstance(p, dict) and p.keys() == parts[0].keys() for p in parts)
    if lists and not is_grid:
        return from_named(content | lists)
    frame = pd.DataFrame(nested)
    is_by_row = all(map(str.isdecimal, nested)) and not all(map(str.isdecimal, frame.index))
    return Table(frame=as_records(frame.T.infer_objects() if is_by_row else frame))


def _by_path(content: dict[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in content.items():
        if isinstance(value, dict):
            yield from _by_path(value, f"{above}{name}.")
        else:
            yield above + name, value
