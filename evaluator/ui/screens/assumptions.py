"""The controls for how the model will be used: costs, volume and prevalence."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from evaluator import formats
from evaluator.inputs.cells import typed
from evaluator.stats.choice.band import review_of
from evaluator.stats.choice.scenario import Review, Scenario
from evaluator.tasks.binary import BinaryTask
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets.fields import Fields, as_percentage
from evaluator.ui.widgets.text import say
from evaluator.views.diagnose.groups_board import numeric_columns
from evaluator.views.prices import ONE_CASE


def controls(visitor: Visitor, task: BinaryTask, needs_costs: bool) -> None:
    """Whatever is in force is unfolded."""
    scenario, fields = task.scenario, Fields(f"scenario-{visitor.edition}")
    with st.expander("Costs", needs_costs or scenario.has_costs):
        _costs(visitor, task, fields)
    with st.expander("Volume and prevalence", (scenario.volume, scenario.prevalence) != (None, None)):
        _real_use(visitor, task, fields)


def _costs(visitor: Visitor, task: BinaryTask, fields: Fields) -> None:
    scenario = task.scenario
    for cells in (("fn", "fp"), ("tp", "tn")):
        for cell, column in zip(cells, st.columns(2, gap="xsmall", wrap=False), strict=True):
            fixed = scenario.costs[cell].fixed
            with column:
                fields.text(
                    ONE_CASE[cell].capitalize(),
                    formats.exact(fixed) if fixed else "",
                    partial(_set_fixed, visitor, cell),
                    placeholder="0",
                )
    if visitor.has_band:
        _review(visitor, review_of(scenario), fields)
    fields.explain()
    say("The cost of one case. A gain is negative.", "quiet")
    if columns := _cost_columns(task):
        _column_costs(visitor, scenario, fields, columns)
    fields.text(
        "Currency",
        scenario.currency,
        lambda text: visitor.assume(currency=text),
        placeholder="$, € or hours",
        max_chars=12,
    )


def _review(visitor: Visitor, review: Review, fields: Fields) -> None:
    cost, accuracy = st.columns(2, gap="xsmall", wrap=False)
    with cost:
        shown = formats.exact(review.cost) if review.cost else ""
        fields.text("A review", shown, partial(_set_review_cost, visitor), placeholder="0")
    with accuracy:
        shown = as_percentage(review.accuracy) if review.accuracy < 1 else ""
        fields.text("Reviews right", shown, partial(_set_accuracy, visitor), placeholder="100%")


def _column_costs(visitor: Visitor, scenario: Scenario, fields: Fields, columns: list[str]) -> None:
    """Only the outcomes that take a cost from a column have controls. One line adds another."""
    options: dict[str | None, str] = {None: "No column", **{name: name for name in columns}}
    offers: dict[tuple[str, str] | None, str] = {None: "Add a cost from a column…"}
    for cell, case in ONE_CASE.items():
        if (cost := scenario.costs[cell]).column is None:
            offers |= {(cell, name): f"{case.capitalize()} costs its {name}" for name in columns}
            continue
        fields.pick(
            f"{case.capitalize()} also costs", cost.column, options, partial(_set_column, visitor, cell)
        )
        fields.text(f"Multiplier for {case}", formats.exact(cost.times), partial(_set_times, visitor, cell))
    if len(offers) > 1:
        add = partial(_add_column, visitor)
        fields.pick("Add a cost from a column", None, offers, add, label_visibility="collapsed")
    fields.explain()


def _real_use(visitor: Visitor, task: BinaryTask, fields: Fields) -> None:
    scenario, observed = task.scenario, task.observed
    fields.text(
        "Cases expected",
        "" if scenario.volume is None else formats.exact(scenario.volume),
        lambda text: visitor.assume(volume=typed.cases(text) if text else None),
        placeholder=f"{formats.count(observed.total)}, as in the data",
    )
    fields.text(
        "Share positive in real use",
        "" if scenario.prevalence is None else as_percentage(scenario.prevalence),
        lambda text: visitor.assume(prevalence=typed.percentage(text) if text else None),
        placeholder=f"{formats.percent(observed.prevalence)}, as in the data",
    )
    fields.explain()
    say("Total costs and a capacity are for the cases expected. The share reweights every page.", "quiet")


def _cost_columns(task: BinaryTask) -> list[str]:
    source = task.source
    offered = source.lines.amounts if source.lines else numeric_columns(source)
    return list(dict.fromkeys([*offered, *task.scenario.columns]))


def _set_fixed(visitor: Visitor, cell: str, text: str) -> None:
    scenario = visitor.settings.scenario
    fixed, currency = typed.amount(text or "0", scenario.currency)
    visitor.assume(currency=currency, **{cell: replace(scenario.costs[cell], fixed=fixed)})


def _reprice(visitor: Visitor, cell: str, **changes: Any) -> None:
    visitor.assume(**{cell: replace(visitor.settings.scenario.costs[cell], **changes)})


def _set_column(visitor: Visitor, cell: str, column: str | None) -> None:
    _reprice(visitor, cell, column=column)


def _set_times(visitor: Visitor, cell: str, text: str) -> None:
    _reprice(visitor, cell, times=typed.number(text or "1", "0.5 or 3%"))


def _add_column(visitor: Visitor, offer: tuple[str, str] | None) -> None:
    if offer:
        _set_column(visitor, *offer)


def _set_review_cost(visitor: Visitor, text: str) -> None:
    scenario = visitor.settings.scenario
    cost, currency = typed.amount(text or "0", scenario.currency)
    visitor.assume(currency=currency, review=replace(review_of(scenario), cost=cost))


def _set_accuracy(visitor: Visitor, text: str) -> None:
    accuracy = typed.percentage(text) if text else 1
    visitor.assume(review=replace(review_of(visitor.settings.scenario), accuracy=accuracy))
