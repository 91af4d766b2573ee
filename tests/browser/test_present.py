import re

import pandas as pd
from playwright.sync_api import expect

from evaluator.inputs.examples.samples import SAMPLES
from evaluator.tasks.settings import Settings
from tests.browser.harness import (
    BARE,
    choose,
    drag,
    go_to,
    live,
    on_screen,
    settle,
    slider,
    type_threshold,
    upload,
    use_upload,
)
from tests.browser.sharing import counts_by_scikit_learn, downloaded, open_offline
from tests.report.test_settings import VERSION_1

FRAUD = pd.read_csv(SAMPLES["fraud"].path)


def button(page, name):
    return page.get_by_role("button", name=name)


def pin(page, threshold, name):
    type_threshold(page, threshold)
    page.wait_for_url(re.compile(f"threshold={threshold}"))
    settle(page)
    button(page, "Pin options").click()
    page.get_by_label(f"Name for threshold {threshold}").fill(name)
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(page.locator(".tl-option", has_text=name)).to_be_visible()
    page.keyboard.press("Escape")
    settle(page)


def test_the_sentence_and_the_picture_follow_a_drag(page, url):
    page.goto(f"{url}/present?data=fraud&{BARE}")
    expect(page.locator(".tl-headline")).to_contain_text("Of every 10,000 transactions we review")
    settle(page)
    for _ in drag(page, [0.8, 0.7, 0.6]):
        shown = on_screen(page)
        assert shown == counts_by_scikit_learn(FRAUD.label == "fraud", FRAUD.p_fraud, shown["threshold"])
        caught = int(page.locator('[data-crowd="tp"]').inner_text())
        assert abs(caught - shown["tp"] / 2) <= 0.5
        expect(page.locator(".tl-headline")).to_contain_text(
            f"catch {caught} of the 75 frauds and miss {75 - caught}."
        )
        dots = page.locator(".tl-dots:not(.tl-positives) > i")
        share = dots.and_(page.locator(".tl-on")).count() / dots.count()
        assert abs(share - shown["fp"] / (shown["fp"] + shown["tn"])) < 0.001


def test_a_sample_opens_ready_and_its_report_takes_a_title_and_sections(page, url, tmp_path):
    page.goto(f"{url}/present?data=fraud")
    expect(page.locator(".tl-gain")).to_have_text(re.compile(r"Against Today: \d+ more frauds caught and \$"))
    for part in (page.locator(".tl-option").last, slider(page)):
        expect(part).to_be_in_viewport(ratio=1)
    settle(page)
    assert "settings" not in page.url

    button(page, "Your words").click()
    page.get_by_label("One case is a").fill("betaling")
    page.wait_for_url(re.compile("betaling"))
    page.get_by_label("Several cases are").fill("betalingen")
    expect(page.locator(".tl-headline")).to_contain_text("20,000 betalingen we")
    page.keyboard.press("Escape")
    button(page, "Export").click()
    expect(button(page, "Threshold table")).to_be_hidden()
    page.get_by_role("tab", name="Report").click()
    page.get_by_label("Title of the report").fill("March")
    page.wait_for_url(re.compile("March"))
    page.get_by_text("Calibration").click()
    page.wait_for_url(re.compile("sections"))
    page.goto(re.sub(r"visit=\w+", "", page.url))
    settle(page)

    (report := tmp_path / "report.html").write_bytes(downloaded(page, button(page, "Download report")))
    open_offline(page, report)
    expect(page.locator("h1")).to_have_text("March")
    expect(page.locator("nav")).to_contain_text("Goal and costs")
    expect(page.locator("nav")).not_to_contain_text("Calibration")


def test_words_and_options_reach_the_link_and_the_report(page, url, tmp_path):
    page.goto(f"{url}/present?data=fraud&{BARE}")
    pin(page, "0.4321", "Today")
    pin(page, "0.01234", "Cautious")
    button(page, "Your words").click()
    page.get_by_label("When one is flagged").fill("inspect")
    page.keyboard.press("Escape")
    page.wait_for_url(re.compile("inspect"))

    page.goto(page.url)
    expect(page.locator(".tl-headline")).to_contain_text("transactions we inspect")
    expect(page.locator(".tl-option[aria-pressed=true]")).to_contain_text("more frauds caught")
    page.locator(".tl-option", has_text="Today").click()
    page.wait_for_url(re.compile("threshold=0.4321"))
    settle(page)

    (report := tmp_path / "report.html").write_bytes(downloaded(page, button(page, "Download report")))
    open_offline(page, report)
    expect(page.locator(".tl-decision")).to_contain_text("Inspect transactions that score 0.4321 or more")
    page.locator("button.tl-option", has_text="Cautious").click()
    assert on_screen(page) == counts_by_scikit_learn(FRAUD.label == "fraud", FRAUD.p_fraud, 0.01234)


def test_reading_the_same_scores_again_keeps_what_was_set(page, url):
    page.goto(f"{url}/data")
    upload(page, "june.csv", FRAUD[:5000].to_csv(index=False).encode())
    use_upload(page)
    go_to(page, "Present")
    pin(page, "0.4321", "Today")
    pin(page, "0.01234", "Cautious")
    button(page, "Pin options").click()
    button(page, "Put 2 first").click()
    expect(page.locator(".tl-option").first).to_contain_text("Cautious")
    page.keyboard.press("Escape")

    go_to(page, "Data")
    page.get_by_text("Weights, groups and other ways").click()
    choose(page, "Sampling weights", "amount")
    use_upload(page)
    go_to(page, "Present")
    expect(page.locator(".tl-context")).to_contain_text("weighted")
    expect(page.locator(".tl-option[aria-pressed=true]")).to_contain_text("Cautious")

    go_to(page, "Data")
    choose(page, "Scores", "amount")
    use_upload(page)
    go_to(page, "Present")
    expect(page.locator(".tl-headline")).to_be_visible()
    expect(page.locator(".tl-option")).to_have_count(0)


def test_settings_are_loaded_and_saved_again_unchanged(page, url):
    def load(sample):
        page.goto(f"{url}/present?data={sample}&{BARE}")
        settle(page)
        button(page, "Load settings").click()
        page.locator("input[type=file]").set_input_files(VERSION_1)

    load("spam")
    expect(page.get_by_role("alert")).to_contain_text("positive class 'fraud'")
    expect(live(page, "threshold")).to_have_text("0.50")

    load("fraud")
    expect(live(page, "threshold")).to_have_text("0.03125")
    expect(page.locator('[data-reading="cost"]')).to_contain_text("$")
    page.keyboard.press("Escape")
    button(page, "Export").click()
    saved = downloaded(page, page.get_by_role("button", name="Settings", exact=True))
    assert Settings.from_json(saved) == Settings.from_file(VERSION_1)


def test_a_link_to_an_upload_carries_nothing_of_it_and_asks_for_the_file(page, url):
    page.goto(f"{url}/data")
    settle(page)
    button(page, "Load settings").click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(VERSION_1)
    expect(button(page, "Apply to the data in use")).to_be_visible()
    page.keyboard.press("Escape")
    upload(page, "june.csv", FRAUD[:5000].to_csv(index=False).encode())
    use_upload(page)
    go_to(page, "Present")
    expect(page.locator(".tl-option")).to_have_count(2)
    assert re.fullmatch(rf"{url}/present\?data=file&visit=\w{{8}}&threshold=0.03125", page.url)

    page.context.clear_cookies()
    page.evaluate("sessionStorage.clear()")
    page.goto(page.url)
    expect(page.get_by_text("This link was made from an uploaded file")).to_be_visible()
    settle(page)
    expect(page.locator(".tl")).to_have_count(0)
