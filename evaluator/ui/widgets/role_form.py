"""Shows how a draft is read, over a preview, and lets the visitor correct it."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

import streamlit as st

from evaluator.inputs.cells.labels import opposite
from evaluator.inputs.cells.text import TEXT
from evaluator.inputs.options import COLUMN_OPTIONS, ReadOptions
from evaluator.notices import Notice, Option
from evaluator.ui.session.draft import Reading
from evaluator.ui.widgets import rows_form
from evaluator.ui.widgets.read_option import WORDING, select, showing
from evaluator.ui.widgets.text import OPTION_LABELS, explain

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 6, 30
_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp949",
    "cp1250",
    "cp1251",
    "cp932",
    "gb18030",
    "big5",
    "mac-roman",
)
_FIXED_CHOICES = {option.name: option.metadata["choices"] for option in fields(ReadOptions)}


class RoleForm:
    def __init__(self, reading: Reading, choose: Callable[..., None], has_truth_file: bool = False) -> None:
        self.has_truth_file = has_truth_file
        self.reading, self.options, self.choose = reading, reading.options, choose
        self.columns = list(reading.table.frame.columns) if reading.table else []
        # Some stand for several of the file's, such as the class of one-hot labels.
        self.columns += [
            name
            for name in (self.options.truth, *self.options.scores)
            if name and reading.dataset and name not in self.columns
        ]

    def show(self) -> None:
        """The main roles and whatever is in question stay in sight; the rest folds away."""
        reading, asked = self.reading, {question.option: question for question in self.reading.questions}
        # Always there, so that the controls keep their place and focus as messages come and go.
        problems, controls, notices = st.container(), st.container(), st.container()
        with problems:
            for question in asked.values():
                checked = " Check the proposal below." if question.proposal else ""
                explain(Notice(question.option, *question.asked.parts, checked), "warning")
            if reading.error:
                explain(reading.error, "error")
        main = ["truth", "scores", "positive"] if reading.proposal else []
        main += ["predicted"] if reading.proposal and not self.options.scores else []
        main += ["more_scores"] if len(self.options.scores) > 1 or "scores" in asked else []
        main += ["score_means"] if self.options.score_means not in (None, "positive") else []
        main = ["multilabel", "positive"] if self.options.multilabel == "yes" else main
        main += ["sheet"] if reading.table and len(reading.table.sheets) > 1 else []
        main += ["truth_sheet"] if reading.truth_table and len(reading.truth_table.sheets) > 1 else []
        main += ["pair_rows"] if self.has_truth_file and self.options.pair_rows else []
        if not reading.table and not asked:
            main += ["encoding", "separator", "header", "footer"]
        # The controls that an error names are the way out of it.
        named = [
            part.field for part in (reading.error.parts if reading.error else ()) if isinstance(part, Option)
        ]
        main += [option for option in named if option in self._offered()]
        main = list(dict.fromkeys([*main, *(option for option in asked if option != "where")]))
        with controls:
            self._row(main)
        if reading.dataset and (found := reading.dataset.source.notices):
            with notices:
                explain(
                    Notice("all", *[part for notice in found for part in ("\n", *notice.parts)][1:]), "info"
                )
        if reading.table:
            rows_form.show(reading, self.choose)
            self._preview()
            with st.expander("Weights, groups and other ways to read the file", key="more-roles"):
                self._row([option for option in self._offered() if option not in main])

    def _offered(self) -> list[str]:
        """Sheets, and an order of the classes, are shown only where there is a choice."""
        of_truth = ["truth_id", "truth_encoding", "pair_rows"] if self.has_truth_file else []
        idle = ["sheet"] if self.options.score_means == "classes" else ["sheet", "class_order"]
        return [option for option in OPTION_LABELS if option not in idle] + of_truth

    def _row(self, options: Sequence[str]) -> None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for option in options:
                value = getattr(self.options, option, None)
                apply = partial(_chosen, self.choose, self.options, option)
                if option == "more_scores":
                    self._more_scores(apply)
                elif option == "pair_rows":
                    st.toggle(**showing(option, value, apply))
                else:
                    value = next(iter(self.options.scores), None) if option == "scores" else value
                    unset = "None" if option in COLUMN_OPTIONS else "Automatic"
                    select(option, value, self._choices(option), apply, unset, width=250)

    def _choices(self, option: str) -> list[str | None]:
        reading = self.reading
        if option == "positive":
            classes = reading.proposal.classes if reading.proposal else ()
            if len(classes) > 2 or self.options.multilabel == "yes":
                return [None, *classes]
            absent = map(opposite, classes) if len(classes) == 1 else ()
            return [*dict.fromkeys([*classes, *absent, self.options.positive])]
        asked = [choice for each in reading.questions if each.option == option for choice in each.choices]
        if option in ("sheet", "truth_sheet"):
            table = reading.table if option == "sheet" else reading.truth_table
            return [*(table.sheets if table else asked)]
        if option == "truth":
            return self.columns
        if option == "truth_id":
            return [None, *(reading.truth_table.columns if reading.truth_table else ())]
        if option in ("scores", "labels_in", *COLUMN_OPTIONS):
            return [None, *self.columns]
        usual = (
            _ENCODINGS if option.endswith("encoding") else _FIXED_CHOICES[option] or WORDING.get(option, ())
        )
        return [*dict.fromkeys([None, *asked, *usual, getattr(self.options, option)])]

    def _more_scores(self, apply: Callable[[Any], None]) -> None:
        scores = self.options.scores
        others = [column for column in self.columns if column not in (*scores[:1], self.options.truth)]
        chosen = [column for column in scores[1:] if column in others]
        st.multiselect(options=others, placeholder="None", width=380, **showing("more_scores", chosen, apply))

    def _preview(self) -> None:
        assert self.reading.table
        roles = {getattr(self.options, option): option for option in COLUMN_OPTIONS}
        roles |= dict.fromkeys(self.options.scores, "scores")
        shown = sorted(self.columns, key=lambda column: column not in roles)[:_PREVIEW_COLUMNS]
        head = self.reading.table.frame.head(_PREVIEW_ROWS)[shown].astype(TEXT)
        names = {name: f"{name} → {OPTION_LABELS[roles[name]].lower()}" for name in shown if name in roles}
        st.dataframe(head.rename_axis("Row"), column_config=names, placeholder="")


def _chosen(choose: Callable[..., None], options: ReadOptions, option: str, choice: Any) -> None:
    if option == "more_scores":
        choose(scores=(*options.scores[:1], *choice))
    elif option == "scores":
        choose(**({"scores": (choice,)} if choice else {"scores": (), "predicted": options.predicted}))
    else:
        choose(**{option: choice})
