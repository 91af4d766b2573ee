"""Delimited text in any dialect, rewritten as the standard one: double quotes, doubled inside a cell."""

import re
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evaluator.inputs.files.header import HEAD_ROWS

#: A tie goes to the first, since commas also turn up inside numbers.
_SEPARATORS = (b"\t", b";", b"|", b",")
_HEAD_BYTES = 2**18
_LINE_END = re.compile(rb"\r\n?|\n|\Z")
_DOUBLED, _IN_ONE_LINE = rb'"(?:[^"]|"")*"', rb'"(?:[^"\r\n]|"")*"'
#: As Spark and R write a quote in a cell, and as Weka writes any name with a space.
_BACKSLASHED, _SINGLE = rb'"(?:[^"\\]|\\(?s:.))*"', rb"'(?:[^'\\\r\n]|\\.)*'"


def as_one_string(text: bytes | memoryview, kind: pa.DataType) -> pa.Array:
    """With no copy, for Arrow's fast scans."""
    return pa.Array.from_buffers(kind, 1, [None, pa.py_buffer(np.array([0, len(text)])), pa.py_buffer(text)])


def find_separator(text: bytes) -> bytes:
    """The one that gives the most neighbouring rows the same number of cells."""
    # A quote in the middle of a cell, as in 5" nail, opens nothing.
    quoted = rb'"(?<![^\s,;|]")(?:[^"\\]++|""|\\"(?![\r\n,;|\t])|\\)*+"(?![^\s,;|])'
    bare = re.sub(quoted, b"x", text[:_HEAD_BYTES])
    if len(bare.splitlines()) < 3 or bare.count(b'"') % 2:  # the head ends inside a long cell or row
        bare = re.sub(quoted, b"x", text[: 16 * _HEAD_BYTES])
    lines = list(islice(filter(bytes.strip, bare.splitlines()), HEAD_ROWS))
    whole_parts = [
        found[1] for line in lines if (found := re.fullmatch(rb"(-?\d+),\d+(?:[eE][+-]?\d+)?", line))
    ]
    is_headed = len(whole_parts) == len(lines) - 1 > 0 and not re.search(rb"[,;\t]", lines[0])
    if is_headed or (len(whole_parts) == len(lines) > 0 and set(whole_parts) == {b"0"}):
        return b";"  # one list of numbers with decimal commas

    def agreement(separator: bytes) -> tuple[int, int]:
        counts = [line.count(separator) for line in lines]
        runs = Counter(count for count, following in pairwise(counts) if count == following > 0)
        present = sum(map(bool, counts))
        return (max(runs.values(), default=0), present) if 3 * present > len(lines) else (0, 0)

    best = max(_SEPARATORS, key=agreement)
    return best if any(agreement(best)) else b" "


def is_single_spaced(text: bytes) -> bool:
    """Whether every space stands between two cells without quotes, so that nothing needs rewriting."""
    if b'"' in text or b"'" in text or b"\t" in text or b" " in (text[:1], text[-1:]):
        return False
    codes = np.frombuffer(text, np.uint8)
    for start in range(0, len(codes), _HEAD_BYTES):  # in parts that fit the processor's cache
        part = codes[start : start + _HEAD_BYTES + 1]
        if (np.maximum(part[:-1], part[1:]) == ord(" ")).any():  # beside another, or beside a line's end
            return False
    return True


def with_tabs(text: bytes) -> bytes:
    """Cells that are aligned with spaces."""
    cell = re.compile(_DOUBLED + rb"(?!\S)|\S+")
    ending = _LINE_END.search(text, text.rfind(b'"')) if b'"' in text else None
    end = ending.end() if ending else 0
    quoted = b"".join(b"\t".join(cell.findall(line)) + b"\n" for line in text[:end].splitlines())
    codes = np.frombuffer(text[end:].replace(b" ", b"\t"), np.uint8)
    # Of each run of gaps keep the last, if a cell follows it. Then drop it where it starts a line.
    for side in (1, -1):
        is_gap = codes == ord("\t")
        is_edge = np.append(is_gap | (codes == ord("\n")) | (codes == ord("\r")), True)
        is_spare = is_gap & (is_edge[1:] if side == 1 else np.roll(is_edge, 1)[:-1])
        codes = codes[~is_spare] if is_spare.any() else codes
    return quoted + codes.tobytes()


def standardised(text: bytes, separator: bytes) -> tuple[bytes, int | None]:
    """Also the first line with a quote that does not close its cell, if any. Such quotes are text."""
    mark = re.escape(separator)
    header = re.split(rb"[\r\n]", text[:_HEAD_BYTES], maxsplit=1)[0]
    if b'"' not in header and any(re.fullmatch(_SINGLE, name) for name in header.split(separator)):
        return requoted(text, mark, _SINGLE), None
    if text.find(b'"') < 0 or _is_written_with(text, mark, _IN_ONE_LINE):
        return text, None
    # Where tabs stand between cells, every line may be a row, whatever quotes its text has.
    is_line_by_line = separator != b"," and len({n.count(separator) for n in text.splitlines() if n}) == 1
    if not is_line_by_line and _is_written_with(text, mark, _DOUBLED):
        return text, None
    forms = [_IN_ONE_LINE if is_line_by_line else _DOUBLED] + [_BACKSLASHED] * (text.find(b'\\"') >= 0)
    for quoted in forms:
        if _is_written_with(text, mark, rb" *" + quoted + rb" *"):
            return requoted(text, mark, quoted), None
    whole_cells = rb"(?!)" if is_line_by_line and b'"' not in header else _IN_ONE_LINE
    cells = re.finditer(_cells(mark, whole_cells), text)
    stray = next((cell.start() for cell in cells if cell[1] is None), 0)
    return requoted(text, mark, whole_cells), len(text[: stray + 1].splitlines())


def requoted(text: bytes, mark: bytes = b",", quoted: bytes = _SINGLE + b"|" + _BACKSLASHED) -> bytes:
    def standard(cell: re.Match[bytes]) -> bytes:
        if cell[1] and quoted in (_DOUBLED, _IN_ONE_LINE):
            return cell[1]
        content = re.sub(rb"\\([\\\"'])", rb"\1", cell[1][1:-1]) if cell[1] else cell[0]
        return b'"' + content.replace(b'"', b'""') + b'"'

    return re.sub(_cells(mark, quoted), standard, text)


def _cells(mark: bytes, quoted: bytes) -> bytes:
    """A cell in quotes, which is the group, or one that only starts with a quote."""
    return rb'(?<![^%b\r\n])(?: *(%b) *(?![^%b\r\n])|"[^%b\r\n]*)' % (mark, quoted, mark, mark)


def _is_written_with(text: bytes, mark: bytes, quoted: bytes) -> bool:
    """Whether each cell that starts with a quote is of this form."""
    last = text.rfind(b'"')
    end = _LINE_END.search(text, last)
    assert end
    cell = rb'(?:%b| *(?:[^" %b\r\n][^%b\r\n]*)?)' % (quoted, mark, mark)
    pattern = rb"\A(?:%b[%b\r\n])*%b\z" % (cell, mark, cell)
    quoted_part = as_one_string(memoryview(text)[: end.start()], pa.large_binary())
    return bool(pc.match_substring_regex(quoted_part, pattern.decode())[0].as_py())
