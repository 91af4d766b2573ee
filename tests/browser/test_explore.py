from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from evaluator.inputs.examples.samples import SAMPLES
from tests.browser import harness
from tests.browser.harness import BARE, drag, go_to, live, on_screen, settle, slider, type_threshold
from tests.browser.sharing import downloaded


def assert_shows(page, truth, scores):
    """What is on screen is what scikit-learn gives for the threshold on screen."""
    shown = on_screen(page)
    expected = confusion_matrix(truth, scores >= shown["threshold"]).ravel().tolist()
    assert [shown[cell] for cell in ("tn", "fp", "fn", "tp")] == expected
    return shown


@pytest.fixture
def spam(page, url):
    page.goto(f"{url}/?data=spam&{BARE}")
    expect(live(page, "threshold")).to_have_text("0.50")
    settle(page)
    rows = pd.read_csv(SAMPLES["spam"].path)
    return rows.label == "spam", rows.p_spam


def test_it_opens_on_the_demo_with_everything_in_sight(page, url):
    page.goto(url)
    assert on_screen(page) == {"threshold": 0.5, "tp": 41, "fn": 2, "fp": 1, "tn": 70}
    for text in ("AUC 0.997", "AP 0.996", "41 / (41 + 2)", "positive: malignant (43)", "Every metric"):
        expect(page.get_by_text(text).first).to_be_in_viewport(ratio=1)
    expect(page.locator(".tl-case.tl-on")).to_have_count(42)


@pytest.mark.core
def test_everything_follows_before_the_slider_is_released(page, spam):
    heatmap = page.locator(".tl-matrix image")
    before = heatmap.get_attribute("href")
    for share in drag(page, [0.1, 0.3, 0.62, 0.9]):
        shown = assert_shows(page, *spam)
        assert shown["threshold"] == pytest.approx(share, abs=0.02)
        recall = shown["tp"] / (shown["tp"] + shown["fn"])
        expect(page.locator("[data-metric=recall]")).to_have_text(f"{recall:.1%}")
        roc = page.get_by_role("group", name="ROC curve")
        area, point = (roc.locator(part).bounding_box() for part in (".tl-area", ".tl-point"))
        height = 1 - (point["y"] + point["height"] / 2 - area["y"]) / area["height"]
        assert height * 1.04 - 0.02 == pytest.approx(recall, abs=0.006)
        expect(heatmap).not_to_have_attribute("href", before)
        before = heatmap.get_attribute("href")


@pytest.mark.core
def test_a_typed_threshold_is_exact_and_survives_a_page_switch_and_a_reload(page, spam):
    type_threshold(page, "12,3456%")
    for visit in (lambda: None, lambda: (go_to(page, "Data"), go_to(page, "Explore")), page.reload):
        visit()
        expect(live(page, "threshold")).to_have_text("0.123456")
        assert_shows(page, *spam)


def test_keys_the_line_and_the_curves_all_move_the_threshold(page, spam):
    slider(page).press("ArrowRight")
    assert 0.5 < assert_shows(page, *spam)["threshold"] < 0.52
    slider(page).press("Home")
    assert assert_shows(page, *spam)["tn"] == 0
    for name, x, y, reading, expected in [
        ("Scores by actual class", 0.25, 0.5, lambda shown: shown["threshold"], 0.25),
        ("ROC curve", 0.05, 0.6, lambda shown: shown["tp"] / spam[0].sum(), 0.4),
    ]:
        area = page.get_by_role("group", name=name).locator(".tl-area")
        box = area.bounding_box()
        area.click(position={"x": x * box["width"], "y": y * box["height"]})
        assert reading(assert_shows(page, *spam)) == pytest.approx(expected, abs=0.02)


def test_nonsense_in_the_entry_changes_nothing(page, spam):
    type_threshold(page, "1,234")
    expect(page.locator("[data-entry]:invalid")).to_have_count(1)
    assert assert_shows(page, *spam)["threshold"] == 0.5


def test_shares_and_lights_on_the_heatmap(page, url):
    page.goto(url)
    caught = page.locator(".tl-cell[data-cell=tp]")
    for choice, text in {
        "Row %": "95.3% of row",
        "Column %": "97.6% of column",
        "All %": "36.0% of all",
    }.items():
        page.get_by_label(choice).check()
        expect(caught).to_contain_text(text)
    page.get_by_role("group", name="Precision", exact=True).focus()
    lights = page.locator(".tl-cell").evaluate_all("cells => cells.map((cell) => cell.dataset.light)")
    assert lights == ["part", "faded", "whole", "faded"]


def test_a_served_file_opens_from_any_folder_and_inverted_scores_are_repaired(page, tmp_path):
    random = np.random.default_rng(0)
    truth = random.random(5000) < 0.3
    scores = random.normal(-2.0 * truth).round(3)
    pd.DataFrame({"label": truth, "score": scores}).to_csv(tmp_path / "mine.csv", index=False)
    with harness.dashboard("mine.csv", cwd=tmp_path) as address:
        page.goto(address)
        assert_shows(page, truth, scores)
        page.get_by_role("button", name="Reverse the scores").click()
        expect(page.locator("[data-metric=roc_auc]")).to_contain_text("AUC 0.9")
        expect(page.get_by_text("threshold tuned on this data")).to_be_visible()
        assert_shows(page, truth, -scores)


def test_what_is_out_of_sight_catches_up_while_the_slider_is_still_held(page, spam):
    folded = page.locator("details td[data-text=recall]")
    page.set_viewport_size({"width": 1440, "height": 420})
    for _ in drag(page, [0.2, 0.8]):
        shown = assert_shows(page, *spam)
        for recall in (folded, page.locator("[data-metric=recall]")):
            expect(recall).to_have_text(f"{shown['tp'] / spam[0].sum():.1%}")


def test_on_a_phone_the_shared_slider_of_several_labels_stays_in_view(page, url):
    page.set_viewport_size(harness.PHONE)
    page.goto(f"{url}/?data=moderation")
    settle(page)
    for part in (page.locator("[data-row]").first, page.locator(".tl-cause:visible").last):
        part.evaluate("element => element.scrollIntoView({ block: 'center' })")
        expect(page.locator(".tl-all-labels [role=slider]")).to_be_in_viewport(ratio=1)


def test_a_chart_over_time_is_saved_with_its_paths(page, url):
    page.goto(f"{url}/diagnose?data=drifting_fraud&view=time")
    chart = page.locator(".tl-period-chart").first
    settle(page)
    svg = ElementTree.fromstring(downloaded(page, chart.get_by_label("Save as SVG: Recall")))
    drawn = chart.locator("path").evaluate_all("paths => paths.map((path) => path.getAttribute('d'))")
    assert [path.get("d") for path in svg.findall(".//{*}path")] == drawn
    assert "Recall" in "".join(svg.itertext())
