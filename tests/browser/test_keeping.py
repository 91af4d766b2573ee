"""Work survives a reload, a break, a restart and a change of mind."""

import json
import re

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests import synthetic
from tests.browser import harness
from tests.browser.harness import (
    BARE,
    choose,
    go_to,
    live,
    on_screen,
    settle,
    type_threshold,
    upload,
    use_upload,
)
from tests.browser.relay import relay
from tests.browser.sharing import counts_by_scikit_learn, downloaded
from tests.browser.student import Student, server

ROWS = synthetic.text_labels(400).assign(id=range(400))
FILE = ROWS.to_csv(index=False).encode()
CORRECTED = counts_by_scikit_learn(ROWS.label == "yes", ROWS.rival, 0.37)


def button(page, name):
    return page.get_by_role("button", name=name)


def bring_work(page, url):
    """A file with corrected columns, at a typed threshold."""
    page.goto(f"{url}/data")
    upload(page, "mine.csv", FILE)
    choose(page, "Scores", "rival")
    use_upload(page)
    type_threshold(page, "0.37")
    expect(page).to_have_url(re.compile("threshold=0.37"))
    settle(page)


def add_model(page, name, rows):
    go_to(page, "Compare")
    file = {"name": name, "mimeType": "text/csv", "buffer": rows.to_csv(index=False).encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Which is better?")).to_be_visible()
    settle(page)


def reload(page):
    page.reload()
    page.locator(".tl-context, .tl-say").first.wait_for()
    settle(page)


@pytest.mark.core
def test_a_reload_keeps_everything_and_another_browser_gets_nothing(page, url, browser):
    bring_work(page, url)
    add_model(page, "other.csv", ROWS[["id", "label", "score"]])
    page.get_by_role("radio", name="Recall").click()
    settle(page)
    reload(page)
    expect(page.get_by_role("radio", name="Recall")).to_be_checked()
    expect(page.get_by_role("rowheader")).to_contain_text(["rival", "other"])
    go_to(page, "Data")
    expect(page.get_by_role("combobox", name="Scores", exact=True)).to_have_value("rival")
    go_to(page, "Explore")
    assert on_screen(page) == CORRECTED

    with page.context.new_page() as second:  # a second tab has the data, and then goes its own way
        second.goto(page.url)
        assert on_screen(second) == CORRECTED
        type_threshold(second, "0.9")
        expect(second).to_have_url(re.compile("threshold=0.9"))
    go_to(page, "Present")
    assert on_screen(page) == CORRECTED
    with browser.new_context() as elsewhere:
        (stranger := elsewhere.new_page()).goto(page.url)
        expect(stranger.get_by_text("A link carries no data")).to_be_visible()
        assert "mine.csv" not in stranger.content()


def test_typed_counts_and_playground_data_survive_a_reload_and_can_be_undone(page, url):
    page.goto(f"{url}/data")
    page.get_by_role("tab", name="Four counts").click()
    for cell, count in {"TP": "1,200", "FP": "3", "FN": "4", "TN": "5"}.items():
        page.get_by_role("textbox", name=f"{cell})").fill(count)
    button(page, "Use these counts").click()
    expect(live(page, "tp")).to_have_text("1,200")
    settle(page)
    reload(page)
    expect(live(page, "tp")).to_have_text("1,200")

    go_to(page, "Learn")
    page.get_by_role("radio", name="Playground").click()
    button(page, "Send to the other pages").click()
    expect(page).to_have_url(re.compile(r"/\?data=playground"))
    settle(page)
    sent = on_screen(page)
    reload(page)
    assert on_screen(page) == sent
    button(page, "Undo").click()
    expect(live(page, "tp")).to_have_text("1,200")


def test_after_a_restart_the_page_names_the_file_and_opening_it_restores_all(page):
    port = harness.free_port()
    with harness.dashboard(port=port) as url:
        bring_work(page, url)
        go_to(page, "Decide")
        choose(page, "Goal", "Catch enough (recall, sensitivity)")
    with harness.dashboard(port=port):
        expect(page.get_by_text("The server no longer has 'mine.csv'")).to_be_visible(timeout=90_000)
        expect(page.locator(".tl")).to_have_count(0)
        go_to(page, "Data")
        upload(page, "mine.csv", FILE)
        use_upload(page)
        assert on_screen(page) == CORRECTED
        go_to(page, "Decide")
        expect(page.get_by_label("Recall at least")).to_have_value("90%")


def test_a_long_break_loses_nothing_and_dropped_data_is_told_at_once(page):
    port = harness.free_port()
    with server(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="0", THRESHOLD_LAB_MEMORY_MB="3") as (url, _):
        with relay(port, url):
            bring_work(page, f"http://127.0.0.1:{port}")
            type_threshold(page, "0.2")
            settle(page)
        page.get_by_role("dialog", name="Connection error").get_by_role("button", name="Close").click()
        type_threshold(page, "0.37")
        with relay(port, url):
            expect(page).to_have_url(re.compile("threshold=0.37"))
            go_to(page, "Present")
            assert on_screen(page) == CORRECTED
            with Student(url, 1, 100):
                expect(page.get_by_text("The server no longer has 'mine.csv'")).to_be_visible()


def test_typing_words_on_a_slow_server_never_relies_on_the_browser_s_cache(page, url):
    port, delay, kinds = harness.free_port(), [0], set()
    page.on(
        "websocket",
        lambda stream: stream.on(
            "framereceived", lambda frame: kinds.add(ForwardMsg.FromString(frame).WhichOneof("type"))
        ),
    )
    with relay(port, url, lambda: delay[0]):
        page.goto(f"http://127.0.0.1:{port}/present?data=fraud&{BARE}")
        settle(page)
        button(page, "Your words").click()
        box, delay[0] = page.get_by_label("When one is flagged"), 0.02
        for key in [*"ins", *["Backspace"] * 3, *"insp", "Backspace", *"pect"]:
            box.press(key, delay=60)
        expect(page.locator(".tl-headline")).to_contain_text("we inspect ")
        settle(page)
    assert "delta" in kinds
    assert "ref_hash" not in kinds


@pytest.mark.core
def test_back_goes_to_the_last_page_or_lesson(page, url):
    page.goto(f"{url}/?data=spam&{BARE}")
    entries = page.evaluate("history.length")
    for threshold in ("0.31", "0.32"):
        type_threshold(page, threshold)
        expect(page).to_have_url(re.compile(f"threshold={threshold}"))
    go_to(page, "Learn")
    for _ in range(2):
        button(page, "Next →").click()
        settle(page)
    assert page.evaluate("history.length") == entries + 3
    for lesson in ("2 ", "1 "):
        page.go_back()
        expect(page.get_by_role("radio", name=re.compile(f"^{lesson}"))).to_be_checked()
        settle(page)
    page.go_back()
    expect(page.locator(".tl-context")).to_contain_text("Spam filter")
    expect(live(page, "threshold")).to_have_text("0.32")


@pytest.mark.core
def test_a_bad_file_or_an_empty_paste_leaves_the_good_one(page, url):
    def scores():
        return page.get_by_role("combobox", name="Scores", exact=True)

    page.goto(f"{url}/data")
    upload(page, "mine.csv", FILE)
    choose(page, "Scores", "rival")
    page.locator("input[type=file]").first.set_input_files(
        {"name": "bad.csv", "mimeType": "", "buffer": b"%PDF-1.7\n\0\0\xff"}
    )
    expect(page.get_by_role("alert")).to_contain_text("bad.csv was not read")
    settle(page)
    expect(scores()).to_have_value("rival")
    button(page, "Paste text").click()
    button(page, "Read the text").click()
    expect(page.get_by_role("alert")).to_contain_text("Pasted text was not read")
    page.keyboard.press("Escape")
    upload(page, "words.csv", b"a,b\nx,y\nz,w\nq,r\n")
    button(page, "Go back to it").click()
    settle(page)
    expect(scores()).to_have_value("rival")


def test_a_reversal_is_of_one_model_and_outlasts_adding_a_group(page, url):
    page.goto(f"{url}/data")
    upload(
        page,
        "mine.csv",
        ROWS[["id", "label", "region"]].assign(score=1 - ROWS.score).to_csv(index=False).encode(),
    )
    use_upload(page)
    add_model(page, "other.csv", ROWS[["id", "label"]].assign(score=1 - ROWS.rival))
    for left in (1, 0):
        button(page, "Reverse the scores").first.click()
        settle(page)
        expect(button(page, "Reverse the scores")).to_have_count(left)
    go_to(page, "Data")
    page.get_by_text("Weights, groups and other ways").click()
    choose(page, "Groups", "region")
    use_upload(page)
    go_to(page, "Compare")
    assert [
        float(text) > 0.8 for text in page.locator('tbody [data-metric="roc_auc"]').all_text_contents()
    ] == [True] * 2


def test_costs_and_added_files_follow_a_change_of_class(page, url):
    rows = synthetic.many_classes(300, 3).assign(id=range(300))
    page.goto(f"{url}/data")
    upload(page, "first.csv", rows.to_csv(index=False).encode())
    use_upload(page)
    choose(page, "Class", "1 against the rest")
    add_model(page, "second.csv", rows[::-1])
    go_to(page, "Decide")
    page.get_by_text("Costs", exact=True).click()
    page.get_by_label("A miss", exact=True).fill("$12")
    page.keyboard.press("Enter")
    choose(page, "Class", "2 against the rest")
    expect(page.get_by_label("A miss", exact=True)).to_have_value("12")
    go_to(page, "Compare")
    expect(page.get_by_role("rowheader")).to_contain_text(["first", "second"])


# Not in Firefox, whose download panel takes the focus, and a driven click does not win it back.
def test_a_download_is_of_what_was_typed_just_before(page, url):
    page.goto(f"{url}/diagnose?data=churn&{BARE}")
    settle(page)
    page.get_by_placeholder("Search").press_sequentially("monthly")
    lines = downloaded(page, button(page, "Download")).decode().splitlines()[1:]
    assert lines
    assert all("monthly" in line for line in lines)

    go_to(page, "Present")
    page.locator("[data-entry]").select_text()
    page.keyboard.type("0.4321")
    assert b"score 0.4321 or more" in downloaded(page, button(page, "Download report"))
    go_to(page, "Diagnose")
    expect(page.get_by_placeholder("Search")).to_have_value("monthly")


def test_present_says_when_the_goal_is_missed_and_one_click_mends_it(page, url):
    page.goto(f"{url}/present?data=fraud&settings=" + json.dumps({"goal": "recall>=0.8"}))
    aim = page.locator(".tl-aim")
    expect(aim).to_contain_text("This threshold misses the goal")
    assert b"This threshold misses the goal" in downloaded(page, button(page, "Download report"))
    aim.get_by_role("button").click()
    expect(page.locator(".tl-context")).to_contain_text("tuned on this data")
    button(page, "Pin options").click()
    button(page, "Pin the recommended").click()
    page.keyboard.press("Escape")

    go_to(page, "Decide")
    page.get_by_label("Recall at least").fill("60%")
    page.keyboard.press("Enter")
    go_to(page, "Present")
    button(page, "Pin options").click()
    button(page, "Pin the recommended").click()
    expect(page.locator(".tl-option")).to_have_count(2)
    page.keyboard.press("Escape")
    button(page, "Export").click()
    saved = json.loads(downloaded(page, page.get_by_role("button", name="Settings", exact=True)))
    assert (saved["goal"], saved["tuned_for"]) == ("recall>=60%", "recall>=0.8")


def test_settings_that_do_not_fit_can_be_left_behind(page, url):
    settings = {"scenario": {"fn": {"column": "absent"}}}
    saved = json.dumps({"format": "threshold-lab-settings", "version": 2, **settings}).encode()
    page.goto(f"{url}/data")
    settle(page)
    button(page, "Load settings").click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(
        {"name": "s.json", "mimeType": "", "buffer": saved}
    )
    expect(button(page, "Apply to the data in use")).to_be_visible()
    page.keyboard.press("Escape")
    upload(page, "mine.csv", ROWS[["label", "score"]].to_csv(index=False).encode())
    button(page, "Use this data").click()
    button(page, "Go on without them").click()
    expect(page.locator(".tl-context")).to_contain_text("mine.csv")
