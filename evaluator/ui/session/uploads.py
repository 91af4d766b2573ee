"""Takes a visitor's files out of Streamlit's hands, and parses them without crowding other visitors out."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from evaluator.inputs.files.parsing import is_packed
from evaluator.inputs.limits import room_for
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import read_table
from evaluator.inputs.table import Table
from evaluator.notices import InputError
from evaluator.ui.session import memory

#: A plain CSV file takes 5 times its size in memory, and a ragged one up to 14.
_MEMORY_FOR_A_BYTE = 16
_READING = "Reading the file"
#: Files are read one at a time, so that each can count on the memory that it saw free. Small ones pass.
_LARGE_LANE, _SMALL_LANE, _SMALL = threading.Lock(), threading.Lock(), 2**20


def _room() -> int:
    return memory.available() // _MEMORY_FOR_A_BYTE


@dataclass(eq=False)
class Upload:
    name: str
    data: bytes
    _read: dict[ReadOptions, Table | InputError] = field(default_factory=dict)

    def table(self, options: ReadOptions) -> Table:
        """Parsed once, and again only for options that make another table."""
        wanted = options.for_parsing()
        if wanted not in self._read:
            bar = st.progress(0.0, _READING)
            is_small = len(self.data) < _SMALL and not is_packed(self.data)
            try:
                with _SMALL_LANE if is_small else _LARGE_LANE, room_for(_room()):
                    self._read = {wanted: read_table(self.data, self.name, wanted, partial(_move, bar))}
            except InputError as error:
                self._read = {wanted: error}
            bar.empty()
        if isinstance(found := self._read[wanted], InputError):
            raise found
        return found


def _move(bar: st.delta_generator.DeltaGenerator, share: float) -> None:
    bar.progress(min(share, 1.0), _READING)


def uploader(label: str, key: str, on_upload: Callable[[Upload], None]) -> None:
    """A file picker that hands each file over and then empties itself.

    Streamlit's own forgets its file on a page switch, yet keeps the bytes until the visitor leaves.
    """
    taken = st.session_state.setdefault(f"{key}-taken", 0)
    widget = f"{key}-{taken}"

    def take() -> None:
        # A click made before the picker has emptied names the file again, though it is already taken.
        if not isinstance(file := st.session_state[widget], UploadedFile):
            return
        st.session_state[f"{key}-taken"] += 1
        context = get_script_run_ctx()
        assert context
        assert isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager), (
            "Streamlit keeps uploads elsewhere"
        )
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        on_upload(Upload(file.name, file.getvalue()))

    most = max(1, min(_room() >> 20, st.get_option("server.maxUploadSize")))
    most = st.session_state.setdefault(f"{widget}-most", most)  # steady while a file is on its way
    st.file_uploader(label, key=widget, on_change=take, max_upload_size=most)
