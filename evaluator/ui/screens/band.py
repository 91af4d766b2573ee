"""The switch for a review band."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from evaluator import formats
from evaluator.notices import InputError
from evaluator.stats.choice.band_search import BandChoice
from evaluator.stats.thresholds import short_threshold
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.rule import Rule
from evaluator.ui.screens.goal import BAND_KINDS, remember_goal, start_of
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets.fields import bound, of_view
from evaluator.ui.widgets.text import say

#: Any data can meet this, if not the usual requirement on each side.
_ALWAYS_MET = "reviewed and recall>=99% and specificity>=99%"


def switch(visitor: Visitor) -> None:
    st.toggle(
        "Review band",
        help="Adds a second handle: clear below it, review between, and act above. "
        "Medicine calls this rule-out and rule-in.",
        **bound("review-band", visitor.has_band, partial(_turn, visitor)),
    )


def cut_choice(visitor: Visitor) -> None:
    """For a view with one slider, which of a band's two cuts that is."""
    if visitor.rule.review_from is not None:
        st.segmented_control(
            "Cases that count as flagged",
            (False, True),
            format_func={False: "Flagged: acted on", True: "Acted on or reviewed"}.__getitem__,
            required=True,
            label_visibility="collapsed",
            **of_view(visitor, "at_review"),
        )


def say_it_is_left_out(visitor: Visitor) -> None:
    if (lower := visitor.rule.review_from) is not None:
        text = f"Cases in the review band, from {formats.exact(lower)}, count as not flagged here."
        say(f"{text} Decide, Diagnose and Present follow both cuts.", "quiet")


def _turn(visitor: Visitor, on: bool) -> None:
    if on != visitor.has_band:
        (_turn_on if on else _turn_off)(visitor)


def _turn_on(visitor: Visitor) -> None:
    """The threshold stays. The new handle starts where the goal would put it, if that is below."""
    remember_goal(visitor, "one cut")
    scenario, earlier = visitor.settings.scenario, visitor.view.earlier_goals.get("band")
    visitor.assume(review=scenario.review or visitor.view.earlier_review)
    task = visitor.binary
    assert task
    usual = (
        ["cost"] if scenario.prices_both_classes else [start_of(BAND_KINDS["reviewed"], visitor), _ALWAYS_MET]
    )
    lower = _midway_below(task, visitor.threshold)
    for goal in [earlier] if earlier else usual:
        visitor.change(goal=goal, confidence=None)
        with suppress(InputError):
            if isinstance(choice := visitor.choice(), BandChoice) and choice.review_from < visitor.threshold:
                lower = choice.review_from
            break
    visitor.move(visitor.threshold, lower)


def _turn_off(visitor: Visitor) -> None:
    remember_goal(visitor, "band")
    settings = visitor.settings
    visitor.look(earlier_review=settings.scenario.review or visitor.view.earlier_review)
    visitor.change(
        scenario=replace(settings.scenario, review=None),
        goal=visitor.view.earlier_goals.get("one cut"),
        confidence=None,
        rule=Rule(visitor.threshold, visitor.rule.tuned_on),
    )
    visitor.move(visitor.threshold)


def _midway_below(task: BinaryTask, threshold: float) -> float:
    """A cut that sends half of the threshold's misses to review."""
    positives = task.table.positives
    missed = positives.scores[: np.searchsorted(positives.scores, threshold)]
    return (
        min(short_threshold(task.table, float(missed[len(missed) // 2])), threshold)
        if len(missed)
        else threshold
    )
