"""Numbers as people write them: decimal commas, grouped thousands, percent signs and vectors in a cell."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evaluator.inputs.cells.decimals import from_percent, widened
from evaluator.inputs.cells.text import TEXT, as_arrow, as_pandas, first_filled, is_text
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.effort import in_parallel

#: What tools write in place of a value, in lower case.
MISSING_WORDS = frozenset(
    {"", "na", "n/a", "nan", "-nan", "null", "none", "<na>", "nat", "\\n", "?", "-", "–", "—", "."}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
    | {"#nv", "#wert!", "#bezug!", "#zahl!"}
)
#: How far rounding or smoothing takes a probability past its bounds: fastText writes 1.00001.
OVERSHOOT = 1e-3
_MISSING = pa.array(MISSING_WORDS, pa.large_string())
_ROWS_AT_A_TIME = 2**15
_PLAIN = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_GROUPED = r"^[+-]?[1-9]\d{{0,2}}([{marks} '’]\d{{3}})+({decimal}\d*)?$"
_DECIMAL = (
    r"^[+-]?((0?|\d{{4,}}|[\d{other} ]+[{other} ]\d{{3}})[{sign}]\d+|\d+[{sign}](\d\d?|\d{{4,}}))"
    r"(e[+-]?\d+)? ?%?$"
)
#: How PyTorch, Spark and NumPy print a number or a vector: tensor(0.9, device='cuda:0').
_WRAPPED = r"(?s)^(?:tensor|densevector|array|np\.float\d\d)\((\[.*\]|[^,]*)(?:,.*)?\)$"
_SIGNS = {"point": ".", "comma": ","}
_OTHER = {"point": "comma", "comma": "point"}


@dataclass(frozen=True, eq=False)
class Numbers:
    #: NaN where a cell is missing or unreadable. Vectors give one row a cell.
    values: Floats
    #: Which cells hold something that is not a number. None where no cell does.
    unreadable: Bools | None = None
    percent: bool = False
    #: The decimal mark that was used, where it made a difference.
    decimal: str | None = None
    #: A cell such as 1,234 that nothing tells how to read.
    doubtful: str | None = None


def parse_numbers(cells: pd.Series, decimal: str | None = None, likely: str | None = None) -> Numbers:
    """`decimal` is the user's choice of mark. `likely` settles only what the cells themselves leave open."""
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.categories.dtype.kind == "f":
        cells = cells.astype(cells.cat.categories.dtype)
    if cells.dtype.kind in "biuf":
        if isinstance(cells.dtype, np.dtype):
            return Numbers(widened(cells.to_numpy()))
        kind = cells.dtype.numpy_dtype if cells.dtype.kind == "f" else np.float64
        return Numbers(widened(cells.to_numpy(kind, na_value=np.nan)))
    first = first_filled(cells)
    if isinstance(first, list | tuple | np.ndarray):
        return _from_lists(cells)
    if (decimal or likely) != "comma" and (plain := plain_numbers(cells)) is not None:
        return Numbers(plain)
    is_comma = len(cells) > _ROWS_AT_A_TIME and (decimal or decimal_mark(cells.iloc[:1000])) == "comma"
    if is_comma and (plain := plain_numbers(cells, ",")) is not None:
        return Numbers(plain, decimal="comma")
    text = _normal(cells)
    if _share(text[:100], _WRAPPED):
        text = pc.replace_substring_regex(text, _WRAPPED, r"\1")
    if isinstance(first, str) and _share(text[:100], r"^(\[|\(.*, )") > 0.5:
        return _from_vector_text(text)
    return _from_text(text, decimal, likely)


def are_shares(scores: Floats) -> bool:
    return bool(scores.size and scores.min() >= 0 and scores.max() <= 1)


def overshoots(low: float, high: float) -> bool:
    """Whether scores with this range are probabilities, but for a hair."""
    return (low < 0 or high > 1) and low >= -OVERSHOOT and 0.5 < high <= 1 + OVERSHOOT


def plain_numbers(cells: pd.Series, mark: str = ".") -> Floats | None:
    """The usual case, many times faster: text in which each cell is a bare number, or missing."""
    if not is_text(cells):
        return None
    text, values = as_arrow(cells), np.empty(len(cells))

    def fill(start: int) -> None:
        part = _with_points(text.slice(start, _ROWS_AT_A_TIME), mark)
        try:
            numbers = part.cast(pa.float64())
        except pa.ArrowInvalid:
            numbers = _without_missing(part).cast(pa.float64())
        values[start : start + len(part)] = numbers.to_numpy()

    try:
        if len(text) > _ROWS_AT_A_TIME:  # a cast that fails is slow, so try a few first
            _without_missing(_with_points(text[:20], mark)).cast(pa.float64())
        in_parallel(fill, range(0, len(text), _ROWS_AT_A_TIME), len(text))
    except pa.ArrowInvalid:
        return None
    return values


def _with_points(text: pa.ChunkedArray, mark: str) -> pa.Array | pa.ChunkedArray:
    """The two marks swap places, so that a point that groups thousands makes no plain number."""
    if mark == ".":
        return text
    cells = pa.concat_arrays(text.chunks)  # with a buffer of its own
    *layout, letters = cells.buffers()
    swapped = pa.py_buffer(letters.to_pybytes().translate(bytes.maketrans(b",.", b".,")))
    return pa.Array.from_buffers(cells.type, len(cells), [*layout, swapped])


def decimal_mark(cells: pd.Series) -> str | None:
    """The mark that these cells prove, if they do."""
    return _proven_mark(_normal(cells))


def _normal(cells: pd.Series) -> pa.Array:
    text = pa.array(cells.astype(TEXT), pa.large_string(), from_pandas=True)
    if isinstance(text, pa.ChunkedArray):
        text = text.combine_chunks()
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    return _without_missing(text)


def _without_missing(text: pa.Array) -> pa.Array:
    text = pc.ascii_lower(pc.ascii_trim(text, " \t\r\n\0\"'*"))  # Weka stars the highest score
    return pc.if_else(pc.is_in(text, _MISSING), None, text)


def _share(text: pa.Array, pattern: str) -> float:
    return float(pc.mean(pc.match_substring_regex(text, pattern)).as_py() or 0)


def _proven_mark(text: pa.Array) -> str | None:
    """A mark is decimal where it cannot be grouping thousands: 0,25 and 1234,567 but not 1,234."""
    shares = {
        mark: _share(text, _DECIMAL.format(sign=_SIGNS[mark], other=_SIGNS[_OTHER[mark]])) for mark in _SIGNS
    }
    return max(shares, key=shares.__getitem__) if any(shares.values()) else None


def _from_text(text: pa.Array, decimal: str | None, likely: str | None) -> Numbers:
    percent = _flags(pc.ends_with(text, "%"))
    if percent.any():
        text = pc.ascii_rtrim(text, "% ")
    has_comma = _flags(pc.match_substring(text, ","))
    mark = decimal or _proven_mark(text[:1000]) or _proven_mark(text) or likely
    doubtful = None
    if not mark and has_comma.any() and _share(text, r"^[+-]?\d+,\d+$"):
        doubtful = text[int(has_comma.argmax())].as_py()
    values, unreadable = _floats(text, mark or "point")
    if percent.any():
        # Beside 91%, a bare 0.62 is a share, but a bare 62 could be either.
        unreadable |= ~percent & (np.abs(values) > 1)
        values = np.where(percent, from_percent(values), values)
    used = mark if mark == "comma" or has_comma.any() else None
    return Numbers(values, unreadable if unreadable.any() else None, bool(percent.any()), used, doubtful)


def _floats(text: pa.Array, mark: str) -> tuple[Floats, Bools]:
    sign, grouping = _SIGNS[mark], _SIGNS[_OTHER[mark]]
    grouped = pc.match_substring_regex(text, _GROUPED.format(marks=grouping, decimal=f"[{sign}]"))
    if pc.any(grouped).as_py():
        text = pc.if_else(grouped, pc.replace_substring_regex(text, f"[{grouping} '’]", ""), text)
    text = pc.replace_substring(text, ",", ".") if pc.any(pc.match_substring(text, ",")).as_py() else text
    readable = pc.match_substring_regex(text, _PLAIN)
    values = pc.if_else(readable, text, None).cast(pa.float64())
    return values.to_numpy(zero_copy_only=False), _flags(pc.invert(readable))


def _flags(matches: pa.Array) -> Bools:
    return np.asarray(matches.fill_null(False))


def _from_vector_text(text: pa.Array) -> Numbers:
    spaced = pc.replace_substring(pc.replace_substring(text, ",", " "), ";", " ")
    if _share(text[:100], r"float\d\d\("):  # how a list of NumPy numbers prints
        spaced = pc.replace_substring_regex(spaced, r"np\.float\d\d\(|\)", "")
    lists = pc.ascii_split_whitespace(pc.ascii_trim(spaced, "[]() \r\n"))
    return _stacked(lists, *_floats(lists.flatten(), "point"))


def _from_lists(cells: pd.Series) -> Numbers:
    try:
        lists = pa.array(cells, from_pandas=True)
        items = parse_numbers(as_pandas(pc.list_flatten(lists))).values
    except (pa.ArrowException, OverflowError):
        items = None
    if items is None or items.ndim > 1:
        return Numbers(np.full(len(cells), np.nan), cells.notna().to_numpy())
    return _stacked(lists, items, np.zeros(len(items), dtype=bool))


def _stacked(lists: pa.Array, items: Floats, unreadable_items: Bools) -> Numbers:
    """Lists as the rows of a matrix. One of an unusual length is unreadable."""
    lengths = np.asarray(pc.list_value_length(lists).fill_null(0))
    width = int(np.bincount(lengths[lengths > 0], minlength=1).argmax()) or 1
    regular = lengths == width
    values = np.full((len(lists), width), np.nan)
    values[regular] = items[np.repeat(regular, lengths)].reshape(-1, width)
    unreadable = ~regular & (lengths > 0)
    unreadable[np.repeat(np.arange(len(lists)), lengths)[unreadable_items]] = True
    return Numbers(values[:, 0] if width == 1 else values, unreadable if unreadable.any() else None)
