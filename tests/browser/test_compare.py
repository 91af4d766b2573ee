import re

import numpy as np
import pytest
from playwright.sync_api import expect

from evaluator.inputs.examples.samples import load_sample
from tests.browser.harness import BARE, drag, go_to, settle, slider

CHURN = load_sample("churn")


def metric(page, key):
    return page.locator(f'tbody [data-metric="{key}"]')


def upload(page, name, rows):
    settle(page)
    file = {"name": name, "mimeType": "text/csv", "buffer": rows.to_csv(index=False).encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_models_follow_the_slider_and_can_be_held_at_one_recall(page, url):
    page.goto(f"{url}/compare?data=churn&{BARE}")
    expect(page.locator('[data-verdict="roc_auc"]')).to_have_text("new_model is better")
    for _ in drag(page, [0.2, 0.8]):  # read while the button is still down
        threshold = float(slider(page).get_attribute("aria-valuenow"))
        flagged = [f"{(model.score >= threshold).sum():,}" for model in CHURN.models.values()]
        assert metric(page, "flagged").all_text_contents() == flagged

    page.get_by_role("radio", name="Recall").click()
    page.get_by_label("Exact recall").fill("77.77%")
    page.keyboard.press("Enter")
    expect(slider(page, "Recall")).to_have_attribute("aria-valuenow", "0.7777")
    expect(metric(page, "recall")).to_have_text(["77.8%", "77.8%"])


def test_a_whisker_marks_its_figure_and_interval(page, url):
    page.goto(f"{url}/compare?data=churn&{BARE}")
    settle(page)
    for _ in drag(page, [0.2, 0.6]):
        for key, whole in (("precision", 100), ("roc_auc", 1)):
            cell = metric(page, key).first.locator("..")
            written = [float(number) / whole for number in re.findall(r"[\d.]+", cell.inner_text())]
            placing = cell.locator(".tl-whisker").evaluate(
                "({ style }) => style.backgroundPositionX + style.backgroundSize"
            )
            dot, bar, length = (float(share) / 100 for share in re.findall(r"([\d.]+)%", placing))
            start = bar * (1 - length)
            assert [dot, start, start + length] == pytest.approx(written, abs=0.0011)


def test_the_demo_is_offered_and_the_visitors_data_stays(page, url):
    page.goto(f"{url}/compare?data=spam&{BARE}")
    page.get_by_role("button", name="strong and weak").click()
    expect(page.locator('[data-verdict="roc_auc"]')).to_have_text("Strong model is better")
    expect(page.get_by_text("Paired: the same 114 cases")).to_be_visible()
    go_to(page, "Explore")
    expect(page.locator(".tl-context")).to_contain_text("Spam filter")


def test_an_uploaded_model_is_paired_by_id_or_says_why_not(page, url):
    rows = load_sample("spam").source.rows
    page.goto(f"{url}/compare?data=spam&{BARE}")
    expect(page.get_by_text("There is one model so far")).to_be_visible()
    noisy = rows.assign(p_spam=rows.p_spam * np.random.default_rng(0).random(len(rows)))
    upload(page, "noisy.csv", noisy[::-1])
    expect(page.get_by_text("Paired: the same 2,000 cases")).to_be_visible()
    expect(page.locator('[data-verdict="roc_auc"]')).to_have_text("p_spam is better")

    page.get_by_role("button", name="Add or remove models").click()
    expect(page.get_by_role("button", name="Remove", exact=True)).to_be_visible()
    upload(page, "anonymous.csv", noisy.drop(columns="id"))
    expect(page.get_by_text("'anonymous.csv' has no id column")).to_be_visible()
    expect(page.get_by_text("Not paired: cases not matched")).to_be_visible()
    expect(page.get_by_role("button", name="Remove", exact=True)).to_have_count(2)
    page.get_by_role("button", name="Remove", exact=True).last.click()
    expect(page.get_by_text("Paired: the same 2,000 cases")).to_be_visible()

    upload(page, "calls.csv", rows[["id", "label"]].assign(predicted=rows.label))
    expect(page.get_by_role("alert")).to_contain_text("needs scores")
    expect(metric(page, "roc_auc")).to_have_count(2)
