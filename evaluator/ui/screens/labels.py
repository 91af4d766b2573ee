"""Explore and Decide with all the labels of a multilabel task in view."""

from dataclasses import replace
from functools import partial

import streamlit as st

from evaluator.inputs.cells import typed
from evaluator.notices import InputError
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.label_choice import afresh
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.rule import Rule
from evaluator.ui.screens import decide
from evaluator.ui.screens.goal import remember_goal
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import listing, mount
from evaluator.ui.widgets.fields import Fields, as_percentage, bound
from evaluator.ui.widgets.text import explain, say
from evaluator.views.labels.choice_board import choice_board
from evaluator.views.labels.labels_board import PAGE, in_order, labels_board

_ORDERS: dict[str | None, str] = {
    "worst": "Worst first",
    "name": "By name",
    "cases": "Most positives first",
    "file": "As in the file",
}
_FEW = 8
_WAYS = ("A goal for each label", "One budget for all")
_GOALS = ("f1", "f2", "recall>=90%", "precision>=90%", "specificity>=99.9%", "youden", "mcc")
_USUAL_BUDGET = 0.01


def explore(visitor: Visitor, task: MultilabelTask) -> None:
    view, rule, number = visitor.view, visitor.rule, 1
    names = in_order(task, view.label_order, view.label_search)
    if len(task.names) > _FEW:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width=280):
                listing.search(visitor, "Search the labels", "label_search")
            order = view.label_order or ("worst" if len(task.names) > PAGE else "file")
            listing.order(visitor, "Order", "label_order", order, _ORDERS)
            number = listing.page_number(visitor, len(names), PAGE, (order, view.label_search))
    shown = tuple(names[(number - 1) * PAGE : number * PAGE])
    packed = visitor.remember(
        ("labels", rule, shown), lambda: labels_board(task, rule, shown, emit=True).packed
    )
    fields = Fields(f"label-cuts-{visitor.edition}")
    move_one = fields.refusing("Threshold", partial(_move_one, visitor))
    fields.explain()
    key = f"labels-{visitor.edition}"
    _open_one(visitor, mount.show(packed, key, rule.threshold, visitor.move, typed.number, on_row=move_one))


def _move_one(visitor: Visitor, move: tuple[int, str]) -> None:
    (place, text), task = move, visitor.task
    assert isinstance(task, MultilabelTask)
    name, threshold = task.names[place], typed.number(text)
    if threshold != task.by_label(visitor.rule)[name].threshold:
        visitor.settings = visitor.settings.for_part(name, rule=Rule(threshold))


def _open_one(visitor: Visitor, emitted: str | None) -> None:
    if emitted and emitted.startswith("label "):
        visitor.focus(visitor.task.names[int(emitted.split()[1])])
        st.rerun()


def choose(visitor: Visitor, task: MultilabelTask) -> None:
    if not task.has_scores:
        say("Choosing thresholds needs scores, and this data has only predicted labels.", "info")
        return
    controls, answer = decide.columns()
    with controls, st.container(border=True, gap="xsmall", key="card-goal"):
        _controls(visitor)
    asked = afresh(task, visitor.settings)
    asked = asked if asked.budget is not None else replace(asked, goal=asked.goal or _GOALS[0])
    with answer:
        try:
            advised = task.rule_for(asked)
        except InputError as error:
            explain(error, "warning")
            return
        for notice in advised.notices:
            explain(notice, "info")
        in_use = visitor.rule
        packed = visitor.remember(
            ("choice", in_use, advised), lambda: choice_board(task, in_use, advised, asked).packed
        )
        if (emitted := mount.show(packed, f"label-choice-{visitor.edition}", 0)) == "use":
            visitor.settings = task.with_rule(asked, advised)
            st.rerun()
        _open_one(visitor, emitted)


def _controls(visitor: Visitor) -> None:
    settings, fields = visitor.settings, Fields(f"labels-goal-{visitor.edition}")
    st.radio(
        "How to choose",
        _WAYS,
        label_visibility="collapsed",
        **bound("labels-way", _WAYS[settings.budget is not None], partial(_switch, visitor)),
    )
    if settings.budget is not None:
        fields.text(
            "Clean cases flagged, at most",
            as_percentage(settings.budget),
            lambda text: visitor.change(budget=typed.percentage(text)),
        )
        say("It is shared among the labels, to catch the most cases that have any.", "quiet")
    else:
        goal = settings.goal or _GOALS[0]
        goals = {text: parse_goal(text).name.removeprefix("the ") for text in dict.fromkeys([*_GOALS, goal])}
        fields.pick(
            "Goal",
            goal,
            {text: name[0].upper() + name[1:] for text, name in goals.items()},
            lambda text: visitor.change(goal=text),
        )
        fields.text("Or type one", goal, lambda text: visitor.change(goal=str(parse_goal(text))))
        say(
            "Such as recall>=80% or fpr<=0.1%. It holds for each label alone, and their errors add up.",
            "quiet",
        )
    fields.explain()


def _switch(visitor: Visitor, way: str) -> None:
    remember_goal(visitor, "labels")
    if way == _WAYS[1]:
        visitor.change(goal=None, confidence=None, budget=_USUAL_BUDGET)
    else:
        visitor.change(goal=visitor.view.earlier_goals.get("labels"), budget=None)
