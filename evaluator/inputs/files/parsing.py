"""From bytes to a table. The content decides the format, since names are often wrong."""

import codecs
import gzip
import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa

from evaluator.inputs.files import weka
from evaluator.inputs.files.delimited import read_delimited
from evaluator.inputs.files.frames import from_arrow
from evaluator.inputs.files.json_text import read_json
from evaluator.inputs.files.named_arrays import NPY, read_npy, read_npz
from evaluator.inputs.files.quoting import as_one_string
from evaluator.inputs.files.workbook import read_workbook, without_far_blanks
from evaluator.inputs.limits import check_size, most_bytes
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Table, naming_guess
from evaluator.notices import InputError, Notice, Option, quoted

_GZIP, _ZIP, PARQUET, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_FENCE = re.compile(rb"\s*```\w*")
# A comment before JSON is an error, but one that the JSON parser words best.
_JSON = re.compile(rb'(\s*(//|#)[^\r\n]*[\r\n])*\s*(\{\s*["}]|\[\s*[\[{\]]|\[[^\[\]]*\]\s*\Z)')
_FORMATS = "CSV or other delimited text, Excel, Parquet, JSON, JSON Lines, ARFF or NumPy"
#: With more to choose from, a few short labels are often taken for another script.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp949"]

Progress = Callable[[float], None]


def parse(data: bytes, options: ReadOptions, progress: Progress) -> Table:
    try:
        return _parse(data, options, progress)
    except InputError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        raise InputError(f"The file is damaged, or is not {_FORMATS}: {quoted(error)}.") from error


def is_packed(data: bytes) -> bool:
    """Whether the table may be far larger than the file."""
    return data.startswith((_GZIP, _ZIP, PARQUET))


def _parse(data: bytes, options: ReadOptions, progress: Progress) -> Table:
    if data.startswith(_GZIP):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most_bytes() + 1)
        check_size(len(data))
    if data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
            if all(name.endswith(".npy") for name in archive.namelist()):
                return read_npz(archive)
            data = without_far_blanks(archive) or data
    if data.startswith(NPY):
        return read_npy(data)
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return read_workbook(data, options)
    if data.startswith(PARQUET):
        return Table(frame=from_arrow(_read_parquet(data, progress)))
    if _PICKLE.match(data):
        raise InputError(f"Pickles are never opened, since they can run code. Save the table as {_FORMATS}.")
    text, guessed = _as_utf8(data, options.encoding)
    with naming_guess(guessed):
        table = _from_text(text, options)
    if guessed:
        guess = Notice(
            "encoding", f"The text is read as {guessed}. If it looks wrong, set ", Option("encoding"), "."
        )
        return replace(table, guessed_encoding=guessed, notices=(guess, *table.notices))
    return table


def _from_text(text: bytes, options: ReadOptions) -> Table:
    if fence := _FENCE.match(text):  # pasted from a chat or a README
        text = text[fence.end() :].rstrip().removesuffix(b"```")
    if _JSON.match(text):
        return read_json(text, options)
    if weka.is_arff(text):
        return weka.read_arff(text)
    return weka.read_prediction_list(text) if weka.is_prediction_list(text) else read_delimited(text, options)


def _as_utf8(data: bytes, chosen: str | None) -> tuple[bytes, str | None]:
    """Also the encoding, where it is a guess."""
    if not chosen and b"\0" not in data[:4]:
        with suppress(pa.ArrowInvalid):  # most files, and nothing to decode
            as_one_string(data, pa.large_string()).validate(full=True)
            return data.removeprefix(codecs.BOM_UTF8), None
    from charset_normalizer import from_bytes

    found = None if chosen else from_bytes(data, cp_isolation=_ENCODINGS).best()
    if not (encoding := chosen or (found and found.encoding)):
        raise InputError(f"The file is not {_FORMATS}. If it is text, name its ", Option("encoding"), ".")
    try:
        text = data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The text is not in the encoding {quoted(encoding)}. Name it with ", Option("encoding"), "."
        ) from error
    return text, None if chosen or (found and found.bom) else encoding


def _read_parquet(data: bytes, progress: Progress) -> pa.Table:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    check_size(about.num_rows * about.num_columns)
    check_size(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
    batches, size, rows = [], 0, 0
    for batch in file.iter_batches():  # repeated values are stored once, so only reading shows the size
        batches.append(batch)
        size, rows = size + batch.nbytes, rows + len(batch)
        check_size(size)
        progress(rows / about.num_rows)
    return pa.Table.from_batches(batches, file.schema_arrow)
