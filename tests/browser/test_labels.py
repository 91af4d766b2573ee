import re

import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import f1_score, recall_score

from evaluator.inputs.examples.samples import SAMPLES
from tests.browser.harness import choose, drag, go_to, on_screen, settle, slider, upload, use_upload
from tests.browser.sharing import downloaded

ROWS = pd.read_csv(SAMPLES["moderation"].path).dropna()[:1500]
NAMES = [name for name in ROWS if f"p_{name}" in ROWS]
TRUTH, SCORES = ROWS[NAMES], ROWS[[f"p_{name}" for name in NAMES]].set_axis(NAMES, axis=1)


def cuts(page):
    sliders = [slider(page, f"Threshold for {name}") for name in NAMES]
    for each in sliders:
        expect(each).to_have_attribute("aria-valuenow", re.compile("."))
    return [float(each.get_attribute("aria-valuenow")) for each in sliders]


def assert_figures_follow_the_cuts(page):
    fired = cuts(page) <= SCORES
    macro = f"{f1_score(TRUTH, fired, average='macro'):.3f}"
    expect(page.locator('[data-metric="macro_f1"]')).to_have_text(macro)
    assert on_screen(page)["fp"] == (fired.any(axis=1) & ~TRUTH.any(axis=1)).sum()


def test_from_upload_to_report(page, url, tmp_path):
    page.goto(f"{url}/data")
    upload(page, "messages.csv", ROWS.to_csv(index=False).encode())
    use_upload(page)
    expect(page.locator(".tl-context")).to_contain_text("6 labels")

    row = page.get_by_role("group", name="insult")
    for _ in drag(page, [0.5, 0.7], "Threshold for insult"):  # read while the button is still down
        recall = recall_score(TRUTH.insult, SCORES.insult >= cuts(page)[1])
        assert row.locator('[data-metric="recall"]').text_content() == f"{recall:.1%}"
    settle(page)
    assert [cut == 0.5 for cut in cuts(page)] == [True, False, *[True] * 4]
    assert_figures_follow_the_cuts(page)
    for _ in drag(page, [0.6], re.compile("^Threshold$")):
        assert len(set(cuts(page))) == 1
        assert_figures_follow_the_cuts(page)
    settle(page)

    row.get_by_role("textbox").fill("0,1234")
    page.keyboard.press("Enter")
    expect(slider(page, "Threshold for insult")).to_have_attribute("aria-valuenow", "0.1234")
    row.get_by_role("button").click()
    expect(page.locator(".tl-context")).to_contain_text("positive: insult")
    settle(page)
    assert on_screen(page)["threshold"] == 0.1234
    choose(page, "Label", "All labels")

    go_to(page, "Decide")
    page.get_by_text("One budget for all").click()
    expect(page.get_by_text("is not exact")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Use these thresholds").click()
    expect(page.get_by_role("button", name="are in use")).to_be_visible()
    go_to(page, "Explore")
    chosen, shown = cuts(page), on_screen(page)
    assert 0 < shown["fp"] <= 0.01 * (shown["fp"] + shown["tn"])

    go_to(page, "Present")
    (report := tmp_path / "report.html").write_bytes(
        downloaded(page, page.get_by_role("button", name="Download report"))
    )
    page.goto(report.as_uri())
    expect(page.locator(".tl-first-page")).to_contain_text("cross-validated")
    expect(slider(page, "Threshold for toxic")).to_have_attribute("aria-valuenow", str(chosen[0]))
    assert cuts(page) == chosen
    assert_figures_follow_the_cuts(page)


def test_what_was_set_on_one_page_shows_on_the_next(page, url):
    page.goto(f"{url}/?data=moderation")
    settle(page)
    page.get_by_role("group", name="insult").get_by_role("textbox").fill("0.1234")
    page.get_by_test_id("stTopNavLink").filter(has_text="Decide").click()  # straight after typing
    page.wait_for_url(re.compile("decide"))
    settle(page)

    page.get_by_role("textbox", name="Or type one").fill("precision>=80%")
    page.keyboard.press("Enter")
    for way in ("One budget for all", "A goal for each label"):
        settle(page)
        page.get_by_text(way).click()
    expect(page.get_by_role("textbox", name="Or type one")).to_have_value(re.compile("precision>=(0.8|80%)"))

    settle(page)
    page.get_by_role("button", name="insult").click()
    expect(page.locator(".tl-context")).to_contain_text("positive: insult")
    go_to(page, "Explore")
    assert on_screen(page)["threshold"] == 0.1234
    expect(page.get_by_role("combobox", name="Label")).to_have_value("Label: insult")
