"""The Data page's ways to bring one's own predictions: a file, pasted text, or four counts."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from evaluator import formats
from evaluator.inputs.cells import typed
from evaluator.inputs.conversions import from_counts
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Table
from evaluator.notices import InputError
from evaluator.tasks.settings import Settings
from evaluator.ui.screens.train_form import offer_training
from evaluator.ui.session import ahead
from evaluator.ui.session.data import Data
from evaluator.ui.session.draft import Draft
from evaluator.ui.session.loading import use_draft
from evaluator.ui.session.uploads import Upload, uploader
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import settings_file
from evaluator.ui.widgets.role_form import RoleForm
from evaluator.ui.widgets.text import explain, say
from evaluator.views.panels import OUTCOMES


def from_file(visitor: Visitor) -> None:
    uploader(
        "True labels and scores: CSV, TSV, Excel, Parquet, JSON, ARFF or NumPy, plain or gzipped",
        "file",
        partial(_begin, visitor),
    )
    with st.container(horizontal=True):
        with st.popover("Paste text"), st.form("paste", border=False):
            st.text_area(
                "Rows from a spreadsheet or a terminal",
                key="pasted",
                height=200,
                placeholder="label,score\n1,0.91\n0,0.28",
            )
            st.form_submit_button("Read the text", on_click=_paste, args=(visitor,))
        with st.popover("True labels in another file"):
            if visitor.draft:
                uploader(
                    "It is joined to the predictions on an id, or by row",
                    "truth-file",
                    partial(_join, visitor),
                )
            else:
                say("Upload the predictions first.")
        if visitor.draft and _lacks_truth(visitor.draft):
            with st.popover("Negatives in another file"):
                label = "The first file then lists the positive cases"
                uploader(label, "negatives-file", partial(_join, visitor, None))
        with st.popover("Load settings"):
            _saved_settings(visitor)
    _other_file(visitor)
    if visitor.draft:
        with st.container(border=True, key="card-draft"):
            _confirm(visitor, visitor.draft)


def from_four_counts(visitor: Visitor) -> None:
    in_use = {}
    if visitor.data and (task := visitor.binary) and not task.has_scores and task.source.rows is None:
        in_use = {
            cell: f"{count:.0f}"
            for cell, count in vars(task.observed.at(visitor.threshold)).items()
            if cell in OUTCOMES
        }
    with st.form("counts", width=560):
        texts = {}
        for cells in (("tp", "fn"), ("fp", "tn")):
            for column, cell in zip(st.columns(2), cells, strict=True):
                label = "{} ({}s, {})".format(*OUTCOMES[cell], cell.upper())
                texts[cell] = column.text_input(
                    label,
                    in_use.get(cell, ""),
                    key=f"typed-{cell}",
                    placeholder="0",
                    autocomplete="off",
                    persist_state="session",
                )
        if st.form_submit_button("Use these counts", type="primary"):
            try:
                visitor.load(from_counts(**{cell: typed.cases(text or "0") for cell, text in texts.items()}))
            except InputError as error:
                explain(error, "error")
            else:
                st.switch_page("pages/explore.py")


def _begin(visitor: Visitor, file: Upload) -> None:
    """A file that was read well gives way only to one that can be read at all, and can be gone back to."""
    lost = visitor.lost.settings if visitor.lost and visitor.lost.name == file.name else None
    saved = settings_file.pending() or lost
    draft = Draft(file, chosen=saved.read if saved else ReadOptions(), kept=lost)
    good = next(
        (each for each in (visitor.draft, visitor.other_draft) if each and each.reading.dataset), None
    )
    visitor.draft, visitor.other_draft = draft, good
    if good and _is_unreadable(draft):
        _swap_drafts(visitor)


def _lacks_truth(draft: Draft) -> bool:
    return (
        draft.truth_file is None and draft.reading.table is not None and draft.reading.options.truth is None
    )


def _is_unreadable(draft: Draft) -> bool:
    return draft.reading.table is None and draft.reading.error is not None


def _swap_drafts(visitor: Visitor) -> None:
    visitor.draft, visitor.other_draft = visitor.other_draft, visitor.draft


def _other_file(visitor: Visitor) -> None:
    other, draft = visitor.other_draft, visitor.draft
    with st.container(horizontal=True, vertical_alignment="center"):
        if other and (error := other.reading.error) and other.reading.table is None:
            explain(InputError(f"{other.file.name} was not read. ", *error.parts), "error")
            if other.file.data.strip():
                st.button("Try another way", on_click=_swap_drafts, args=(visitor,))
        elif other and draft and other.reading.dataset and not draft.reading.dataset:
            say(f"{other.file.name} is still here, as you left it.", "info")
            st.button("Go back to it", on_click=_swap_drafts, args=(visitor,))


def _paste(visitor: Visitor) -> None:
    _begin(visitor, Upload("Pasted text", st.session_state["pasted"].encode(errors="replace")))


def _redraft(visitor: Visitor, **changes: Any) -> None:
    visitor.draft = visitor.draft and replace(visitor.draft, **changes)


def _join(visitor: Visitor, truth_file: Upload | None, negatives_file: Upload | None = None) -> None:
    visitor.draft = visitor.draft and visitor.draft.beside(truth_file, negatives_file)


def _choose(visitor: Visitor, **choices: Any) -> None:
    visitor.draft = visitor.draft and visitor.draft.choosing(**choices)


def _saved_settings(visitor: Visitor) -> None:
    def reread() -> None:
        if saved := settings_file.pending():
            _redraft(visitor, chosen=saved.read)

    say("Settings saved on the Present page give the next file the same analysis.", "quiet")
    settings_file.loader(reread)
    if (saved := settings_file.pending()) and visitor.data and st.button("Apply to the data in use"):
        try:
            visitor.apply(saved)
        except InputError as error:
            explain(error, "error")
        else:
            st.switch_page("pages/explore.py")


def _confirm(visitor: Visitor, draft: Draft) -> None:
    with st.spinner("Checking the rows"):
        reading = draft.reading
    if reading.dataset:
        ahead.prepare(reading.dataset)
    facts = [draft.file.name]
    if reading.table:
        rows, columns = reading.table.rows, len(reading.table.frame.columns)
        facts += [formats.plural(rows, "row"), formats.plural(columns, "column")]
    with st.container(horizontal=True, vertical_alignment="center"):
        say(" · ".join(facts), "title")
        if second := draft.truth_file or draft.negatives_file:
            say(f"{'True labels' if draft.truth_file else 'Negatives'} from {second.name}", "quiet")
            st.button("Remove them", type="tertiary", on_click=_join, args=(visitor, None))
        if visitor.data and _is_like(reading.table, visitor.data):
            st.toggle(
                "Keep the settings in use",
                draft.kept is not None,
                key=f"keep-{id(draft.file)}",
                on_change=_keep,
                args=(visitor, draft.kept is None),
                help="Its columns, threshold, goal, costs and words.",
            )
        confirmed = st.button("Use this data", type="primary", disabled=reading.dataset is None)
    is_in_use = visitor.data and visitor.data.whole.source.digest == (reading.table and reading.table.digest)
    saved = settings_file.pending() or (None if is_in_use else draft.kept)
    with st.container():
        if reading.dataset and (confirmed or st.session_state.get("without-settings")):
            _use(visitor, draft, saved if confirmed else None)
    offer_training(visitor, draft)
    RoleForm(reading, partial(_choose, visitor), draft.truth_file is not None).show()


def _is_like(table: Table | None, earlier: Data) -> bool:
    """Whether it is another file with the columns of the upload in use, such as a corrected one."""
    source = earlier.whole.source
    if table is None or source.rows is None or earlier.link is not None:
        return False
    return table.digest != source.digest and set(table.frame.columns) == set(source.rows.columns)


def _keep(visitor: Visitor, wanted: bool) -> None:
    kept = visitor.result.settings if wanted else None
    _redraft(visitor, kept=kept, chosen=kept.read if kept else ReadOptions())


def _use(visitor: Visitor, draft: Draft, saved: Settings | None) -> None:
    try:
        use_draft(visitor, draft, saved)
    except InputError as error:
        with st.container(horizontal=True, vertical_alignment="center"):
            explain(InputError("The settings do not fit this file. ", *error.parts), "error")
            st.button("Go on without them", key="without-settings")
    else:
        st.switch_page("pages/explore.py")
