import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from evaluator.views.lessons import LESSONS
from tests.browser.harness import DESKTOP, drag, go_to, live, on_screen, settle, slider


def open_lesson(page, url, name, query=""):
    page.goto(f"{url}/learn?lesson={name}{query}")
    expect(page.locator(".tl-course")).to_be_visible()
    settle(page)


@contextmanager
def another_browser(page):
    """On the same address, with no cookie in common."""
    settle(page)
    with page.context.browser.new_context(viewport=DESKTOP) as context:
        other = context.new_page()
        other.goto(page.url)
        yield other


def fits_the_screen(page):
    box = page.locator(".tl-course").bounding_box()
    return box["y"] + box["height"] <= DESKTOP["height"]


def test_the_whole_course_by_keyboard(page, url):
    page.goto(f"{url}/learn")
    for name, lesson in LESSONS.items():
        expect(page.get_by_role("heading", name=lesson.title, exact=True)).to_be_visible()
        expect(page).to_have_url(re.compile(f"lesson={name}"))
        settle(page)  # a press that interrupts the run can make Streamlit mount the board afresh
        for question in page.locator(".tl-question").all():
            expect(page.locator(".tl-takeaway")).to_be_hidden()
            if (other_scene := question.get_by_role("button", name="Open:")).count():
                other_scene.press("Enter")
                expect(question.get_by_role("button", name="Showing:")).to_be_visible()
            question.locator("[data-verdict=wrong] summary").first.press("Enter")
            expect(question.locator("[open]")).to_contain_text("Not quite.")
            assert fits_the_screen(page), name
            question.locator("[data-verdict=right] summary").press("Enter")
        expect(page.locator(".tl-takeaway")).to_be_visible()
        expect(page.get_by_text(f"{lesson.label} ✓")).to_be_visible()
        assert fits_the_screen(page), name
        settle(page)
        page.get_by_role("button", name="Next").press("Enter")
    expect(page.get_by_role("heading", name="Playground")).to_be_focused()
    assert fits_the_screen(page)
    page.get_by_text("Glossary", exact=True).click()
    expect(page.get_by_text("정밀도", exact=True)).to_be_visible()
    page.get_by_role("button", name="Back").click()
    expect(page.get_by_role("heading", name="Playground")).to_be_visible()


def test_answers_outlast_another_lesson_and_a_reload(page, url):
    first = next(iter(LESSONS))
    open_lesson(page, url, first)
    for question in page.locator(".tl-question").all():
        question.locator("[data-verdict=right] summary").click()
    expect(page.locator(".tl-takeaway")).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".tl-takeaway")).to_be_hidden()
    settle(page)
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".tl-takeaway")).to_be_visible()
    page.reload()
    expect(page.locator(".tl-takeaway")).to_be_visible()


def test_a_wrong_answer_leads_to_the_picture_and_leaves_other_pages_alone(page, url):
    open_lesson(page, url, "outcomes", "&threshold=0.25")
    before = on_screen(page)
    page.get_by_text("It falls").click()
    page.get_by_role("button", name="Show me").click()
    after = on_screen(page)
    assert after["fn"] > before["fn"]
    page.get_by_role("button", name="Code").click()
    expect(page.get_by_test_id("stCode")).to_contain_text(f"score >= {after['threshold']}")
    page.keyboard.press("Escape")
    go_to(page, "Explore")
    expect(live(page, "threshold")).to_have_text("0.25")


def test_a_sweep_draws_the_curve_on_the_visitors_data(page, url):
    open_lesson(page, url, "pr-curve", "&data=churn")
    page.get_by_text("Use my data").click()
    expect(page.get_by_role("heading", name="Model B old_model")).to_be_visible()
    area = page.locator('[data-text="A_area"]')
    before = area.inner_text()
    page.get_by_role("button", name="▶ Play").click()
    expect(area).not_to_have_text(before)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    slider(page).press("Home")
    page.get_by_role("button", name="Code").click()
    promised = re.search(
        r"average_precision_score\(y, score\)\)\s+# (\S+)", page.get_by_test_id("stCode").inner_text()
    )
    assert float(area.inner_text()) == pytest.approx(float(promised[1]), abs=6e-4)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download your data").click()
    assert download.value.path().read_text().startswith("y,score,rival\n")


def test_a_link_works_with_no_data_loaded(page, url):
    open_lesson(page, url, "luck", "&data=file")
    page.get_by_text("Use my data").click()
    expect(page.get_by_text("No data is loaded")).to_be_visible()
    page.get_by_role("button", name="Draw another").click()
    expect(slider(page, "Test sets drawn")).to_have_attribute("aria-valuenow", "2")


def test_the_playground_becomes_the_current_data(page, url):
    open_lesson(page, url, "playground")
    page.get_by_role("button", name="Prevalence").click()
    expect(slider(page, "Prevalence")).to_be_visible()
    seen = [on_screen(page) for _ in drag(page, [0.1, 0.6], "Prevalence")]
    assert seen[0]["tp"] < seen[1]["tp"]
    page.get_by_role("button", name="Send to the other pages").click()
    expect(page.locator(".tl-context")).to_contain_text("Playground (synthetic)")
    expect(live(page, "threshold")).to_have_text("0.50")
    assert on_screen(page) == {"threshold": 0.5, **seen[1]}
    with another_browser(page) as other:
        assert on_screen(other) == {"threshold": 0.5, **seen[1]}


def test_a_link_brings_the_playground_to_another_browser(page, url):
    open_lesson(page, url, "playground")
    for name, key in (("Prevalence", "Home"), ("Threshold", "PageUp")):
        page.get_by_role("button", name=name).click()
        slider(page, name).press(key)
        slider(page, name).blur()
        settle(page)
    with another_browser(page) as other:
        expect(slider(other)).to_have_attribute("aria-valuetext", "0.60")
        expect(other.get_by_role("button", name="Prevalence 1%")).to_be_visible()
        assert on_screen(other) == on_screen(page)


def test_a_link_brings_a_lessons_scene_controls_and_data(page, url):
    open_lesson(page, url, "roc", "&data=churn")
    page.get_by_text("Use my data").click()
    expect(page.locator(".tl-context")).to_contain_text("churn", ignore_case=True)
    settle(page)
    page.get_by_text("0.500", exact=True).click()
    page.get_by_text("50.0%", exact=True).click()
    page.get_by_role("button", name="Show me").last.press("Enter")
    expect(slider(page, "Pairs drawn")).to_have_attribute("aria-valuenow", "5000")
    expect(page.locator(".tl-question").last.get_by_role("button", name="Shown")).to_be_focused()
    share = page.locator('[data-text="share"]').inner_text()
    with another_browser(page) as other:
        expect(slider(other, "Pairs drawn")).to_have_attribute("aria-valuenow", "5000")
        expect(other.locator('[data-text="share"]')).to_have_text(share)
        expect(other.locator(".tl-context")).to_contain_text("churn", ignore_case=True)

    page.get_by_text("2 Positive class").click()
    page.get_by_role("radiogroup", name="Positive class").get_by_role("radio").last.check()
    expect(page).to_have_url(re.compile("pick=second"))
    with another_browser(page) as other:
        expect(
            other.get_by_role("radiogroup", name="Positive class").get_by_role("radio").last
        ).to_be_checked()


def test_on_a_phone_the_slider_stays_in_view_with_its_figure(page, url):
    page.set_viewport_size({"width": 360, "height": 740})
    open_lesson(page, url, "playground")
    for chart in page.locator(".tl-chart").all():
        chart.evaluate("chart => chart.scrollIntoView({ block: 'center' })")
        expect(chart).to_be_in_viewport(ratio=0.99)
        expect(slider(page, "Separation")).to_be_in_viewport(ratio=1)
