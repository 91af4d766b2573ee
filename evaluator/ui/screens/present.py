"""The Present page's board, and the controls for its words and options."""

from dataclasses import replace
from functools import partial

import streamlit as st

from evaluator.board.stops import threshold_label
from evaluator.report.decision import decision
from evaluator.tasks.aim import Aim
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.words import LONGEST_NAME, MOST_OPTIONS, Options, inflected
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import mount
from evaluator.ui.widgets.fields import live_text
from evaluator.ui.widgets.text import say
from evaluator.views.present.band_board import band_words, present_band_board
from evaluator.views.present.present_board import present_board

_QUESTIONS = {
    "case": "One case is a…",
    "positive": "One that we look for is a…",
    "negative": "Any other is a…",
    "action": "When one is flagged, we…",
    "review": "When one is in the review band, we…",
}
#: What each noun's plural is asked as.
_NOUNS = {
    "case": "Several cases are…",
    "positive": "Several of those are…",
    "negative": "Several others are…",
}


def show(visitor: Visitor, task: BinaryTask) -> None:
    settings, rule = visitor.settings, visitor.rule
    aim, is_tuned = Aim.of(task, settings), bool(rule.tuned_for) and task.flatters(rule)
    cuts = rule.cuts if is_tuned else ()
    shown = task, settings.words, settings.options
    if visitor.has_band:
        build = partial(present_band_board, *shown, tuned=cuts, aim=aim)
    else:
        build = partial(present_board, *shown, tuned=rule.threshold if is_tuned else None, aim=aim)
    options = tuple(settings.options.items())
    mount.threshold_board(visitor, "present", build, visitor.has_band, settings.words, options, cuts, aim)


def all_together(visitor: Visitor) -> None:
    """Many classes or labels have no picture, so this is the report's opening."""
    found = visitor.remember(
        ("decision", visitor.rule, visitor.settings.budget), lambda: decision(visitor.result)
    )
    with st.container(border=True, key="card-decision"):
        say(found.headline, "title")
        for sentence in (*found.expect, *found.why):
            say(sentence)
    say(f"The report and exports cover every {visitor.task.part}. To present one, pick it above.", "quiet")


def words(visitor: Visitor, task: BinaryTask) -> None:
    given = visitor.settings.words
    plain = band_words(given, task) if visitor.has_band else given.filled(task.dataset)
    with st.popover("Your words", icon=":material/edit:", key="words"):
        for name, question in _QUESTIONS.items():
            if name == "review" and not visitor.has_band:
                continue
            if name in _NOUNS:
                _noun(visitor, name, question, getattr(plain, name))
            else:
                reword = partial(_reword, visitor, name)
                live_text(visitor, question, getattr(given, name), reword, LONGEST_NAME, getattr(plain, name))
        say("The plural in grey is a guess at English. Type yours over it.", "quiet")


def _noun(visitor: Visitor, name: str, question: str, plain: str) -> None:
    def forms() -> list[str]:
        return [*getattr(visitor.settings.words, name).split(" / ", 1), ""][:2]

    def reword(place: int, text: str) -> None:
        typed = forms()
        typed[place] = text
        _reword(visitor, name, " / ".join(typed) if typed[1] else typed[0])

    labels = (question, _NOUNS[name])
    for place, column in enumerate(st.columns(2, width=440)):
        with column:
            guess = inflected(plain, place + 1)
            live_text(visitor, labels[place], forms()[place], partial(reword, place), LONGEST_NAME, guess)


def options(visitor: Visitor, task: BinaryTask) -> None:
    pinned = visitor.settings.options
    with st.popover("Pin options", icon=":material/push_pin:", key="options"):
        for number, (name, threshold) in enumerate(pinned.items(), 1):
            with st.container(horizontal=True, vertical_alignment="center"):
                say(f"{number}. {name}: {threshold_label(threshold, task.table)}")
                rest = {other: at for other, at in pinned.items() if other != name}
                if number > 1:
                    first = {name: threshold, **rest}
                    st.button(
                        f"Put {number} first", type="tertiary", on_click=_set_options, args=(visitor, first)
                    )
                st.button(f"Unpin {number}", type="tertiary", on_click=_set_options, args=(visitor, rest))
        if len(pinned) == MOST_OPTIONS:
            say(f"There is room for {MOST_OPTIONS} options. Unpin one to add another.", "quiet")
            return
        with st.form("pin", clear_on_submit=True, border=False):
            st.text_input(
                f"Name for threshold {threshold_label(visitor.threshold, task.table)}",
                key="option-name",
                placeholder=_free_name(pinned),
                max_chars=LONGEST_NAME,
                autocomplete="off",
            )
            st.form_submit_button("Pin", type="primary", on_click=_pin, args=(visitor,))
        aim = Aim.of(task, visitor.settings)
        if (
            aim
            and not visitor.has_band
            and (advised := aim.recommended) is not None
            and advised not in pinned.values()
        ):
            st.button(
                f"Pin the recommended {threshold_label(advised, task.table)}",
                on_click=_set_options,
                args=(visitor, {**pinned, _free_name(pinned, "Recommended", "Recommended"): advised}),
            )
        others = "the review band is" if visitor.has_band else "the others are"
        say(f"The first option is the one that {others} set against.", "quiet")


def _reword(visitor: Visitor, name: str, word: str) -> None:
    visitor.change(words=replace(visitor.settings.words, **{name: word}))


def _set_options(visitor: Visitor, pinned: Options) -> None:
    visitor.change(options=pinned)


def _pin(visitor: Visitor) -> None:
    """A name that is in use moves that option."""
    pinned = visitor.settings.options
    name = st.session_state["option-name"].strip() or _free_name(pinned)
    _set_options(visitor, {**pinned, name: visitor.threshold})


def _free_name(pinned: Options, first: str = "Today", later: str = "Option") -> str:
    names = (first, *(f"{later} {len(pinned) + ahead}" for ahead in range(1, MOST_OPTIONS + 1)))
    return next(name for name in names if name not in pinned)
