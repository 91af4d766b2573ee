"""Adds a model to the comparison from another file."""

from dataclasses import dataclass, replace
from pathlib import PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from evaluator.inputs.dataset import Dataset
from evaluator.inputs.options import Question, ReadOptions, quoted
from evaluator.inputs.reading import build_dataset, read_table
from evaluator.notices import InputError
from evaluator.ui import rivals
from evaluator.ui.state import Workspace
from evaluator.ui.text import say


@dataclass
class _Added:
    #: A new key empties the uploader.
    files: int = 0


def show(workspace: Workspace, dataset: Dataset) -> None:
    added = workspace.part(_Added)
    file = st.file_uploader(
        "Add a model from a file of true labels and scores. A shared id column pairs the cases.",
        key=f"rival-file-{workspace.edition}-{added.files}",
    )
    if file is None:
        return
    try:
        rival = _read(file, dataset)
    except InputError as error:
        say(str(error), "error")
        return
    if rival:
        rivals.add(workspace, rival)
        added.files += 1
        st.rerun()


def _read(file: UploadedFile, like: Dataset) -> Dataset | None:
    """With the loaded data's positive class and columns, where it has them. None while a question waits."""
    table = read_table(file.getvalue(), file.name, ReadOptions())
    known = like.source.options
    shared = {role: getattr(known, role) for role in ("truth", "id", "weight", "count")}
    options = ReadOptions(
        positive=like.positive, **{role: name for role, name in shared.items() if name in table.frame}
    )
    while True:
        try:
            rival = build_dataset(table, options)
            break
        except Question as question:
            is_class = question.option == "positive"
            say(
                f"Which class of this file stands for {quoted(like.positive)}?"
                if is_class
                else question.text,
                "info",
            )
            answer = st.selectbox(
                "Your answer", question.choices, None, key=f"{file.file_id}-{question.text}"
            )
            if answer is None:
                return None
            options = replace(options, **question.answer(answer))
    if not isinstance(rival, Dataset) or rival.labels_only:
        raise InputError("Comparing needs scores, and this file has only predicted labels.")
    stem, several = PurePath(file.name).stem, len(rival.models) > 1
    models = {f"{stem}: {name}" if several else stem: model for name, model in rival.models.items()}
    return replace(rival, positive=like.positive, models=models)
