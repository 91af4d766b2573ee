import re
from functools import partial

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import brier_score_loss, precision_recall_curve

from evaluator.inputs.examples.samples import SAMPLES
from tests.browser.harness import (
    BARE,
    DESKTOP,
    choose,
    drag,
    go_to,
    live,
    on_screen,
    settle,
    slider,
    type_threshold,
)


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def enter(page, label, text):
    field(page, label).fill(text)
    field(page, label).press("Enter")


pick = partial(choose, exact=False)


def answer(page):
    return page.get_by_role("region", name="Recommendation")


def follow_the_advice(page):
    page.get_by_role("button", name="Move the slider").click()
    expect(page.get_by_role("button", name="The slider is at")).to_be_visible()
    return on_screen(page)


def test_it_opens_answered_and_one_click_takes_the_threshold_everywhere(page, url):
    page.goto(f"{url}/decide?data=spam&{BARE}")
    expect(answer(page)).to_contain_text("for the best F1")
    expect(page.get_by_role("group", name="Expected F1")).to_contain_text(re.compile(r"0\.\d+–0\.\d+"))
    expect(page.get_by_text("are about as good")).to_be_visible()
    track = slider(page).bounding_box()
    assert track["y"] + track["height"] < DESKTOP["height"]

    flagged = [on_screen(page)["tp"] for _ in drag(page, (0.1, 0.5, 0.9))]
    assert flagged[0] > flagged[1] > flagged[2]

    shown = follow_the_advice(page)
    rows = pd.read_csv(SAMPLES["spam"].path)
    precision, recall, _ = precision_recall_curve(rows.label == "spam", rows.p_spam)
    best = np.max(2 * precision * recall / (precision + recall))
    assert np.isclose(2 * shown["tp"] / (2 * shown["tp"] + shown["fp"] + shown["fn"]), best)
    page.wait_for_url(re.compile(rf"threshold={shown['threshold']}(&|$)"))
    go_to(page, "Explore")
    assert on_screen(page) == shown


def test_pricing_both_errors_picks_the_cost_goal(page, url):
    page.goto(f"{url}/decide?data=spam&{BARE}")
    page.get_by_text("Costs", exact=True).click()
    enter(page, "A miss", "1")
    page.wait_for_url(re.compile("fixed"))
    expect(answer(page)).to_contain_text("for the best F1")
    enter(page, "A false alarm", "9")
    expect(answer(page)).to_contain_text("for the lowest cost")


def test_a_wrong_or_unreachable_goal_says_why_and_loses_nothing(page, url):
    page.goto(f"{url}/decide")
    pick(page, "Goal", "Catch enough")
    enter(page, "Recall at least", "199")
    expect(page.get_by_role("alert")).to_contain_text("0% to 100%")
    expect(field(page, "Recall at least")).to_have_value("199")
    expect(answer(page)).to_contain_text("at 90% recall")

    enter(page, "Recall at least", "0,99")
    expect(field(page, "Recall at least")).to_have_value("99%")
    pick(page, "Guarantee", "95%")
    expect(page.get_by_role("alert")).to_contain_text("needs 299 positives")
    expect(slider(page)).to_be_visible()

    pick(page, "Goal", "Best agreement")
    expect(answer(page)).to_contain_text("the best MCC")
    pick(page, "Goal", "Catch enough")
    expect(answer(page)).to_contain_text("at 99% recall")


def test_the_scenario_sets_the_cost_and_outlasts_the_page(page, url):
    page.goto(f"{url}/decide?data=fraud&{BARE}")
    pick(page, "Goal", "Lowest cost")
    expect(page.get_by_role("alert")).to_contain_text("needs costs")
    enter(page, "A false alarm", "5")
    pick(page, "Add a cost from a column", "A miss costs its amount")
    expect(page.get_by_text("where a miss costs its amount")).to_be_visible()

    rows = pd.read_csv(SAMPLES["fraud"].path)
    flagged, fraud = rows.p_fraud >= follow_the_advice(page)["threshold"], rows.label == "fraud"
    cost = 5 * (flagged & ~fraud).sum() + rows.amount[~flagged & fraud].sum()
    expect(page.locator('[data-reading="cost"]')).to_have_text(f"{cost:,.0f}")

    page.get_by_text("Volume and prevalence").click()
    enter(page, "Share positive in real use", "5%")
    expect(answer(page)).to_contain_text("reweighted to 5.0%")
    enter(page, "A false alarm", "five")
    expect(page.get_by_role("alert")).to_contain_text("'five' is not a number")

    go_to(page, "Explore")
    expect(page.get_by_text("assuming 5.0% are positive")).to_be_visible()
    go_to(page, "Decide")
    expect(answer(page)).to_contain_text("for the lowest cost")
    expect(field(page, "A false alarm")).to_have_value("5")
    expect(field(page, "Share positive in real use")).to_have_value("5%")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_calibration_follows_the_slider(page, url):
    page.goto(f"{url}/diagnose?view=calibration&data=spam&{BARE}")
    rows = pd.read_csv(SAMPLES["spam"].path)
    spam = rows.label == "spam"
    expect(page.locator('[data-metric="brier"]')).to_have_text(f"{brier_score_loss(spam, rows.p_spam):.3f}")
    type_threshold(page, "0.2")
    expect(live(page, "threshold")).to_have_text("0.20")
    benefit = ((rows.p_spam >= 0.2) * np.where(spam, 1, -0.25)).mean()
    expect(page.locator('[data-reading="benefit"]')).to_have_text(f"{benefit:.3f}")

    page.get_by_label("Equal widths").check()
    settle(page)
    page.get_by_text("The bins, as a table").click()
    expect(page.get_by_role("row", name=re.compile(r"^10.0% to 20.0%"))).to_contain_text(
        str(rows.p_spam.between(0.1, 0.2, "left").sum())
    )


def test_the_advice_is_for_what_was_typed_just_before(page, url):
    page.goto(f"{url}/decide?data=fraud&{BARE}")
    pick(page, "Goal", "Catch enough")
    settle(page)
    field(page, "Recall at least").fill("50")
    page.get_by_role("button", name="Move the slider").click()
    expect(answer(page)).to_contain_text("at 50% recall")
    expect(page.get_by_role("button", name="The slider is at")).to_be_visible()
    assert on_screen(page)["tp"] < 100
