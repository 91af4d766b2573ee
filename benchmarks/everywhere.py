"""Every page, the main controls, the commands and the exports, on the demo and on awkward files.

python -m benchmarks.everywhere [NAME...]    all of INPUTS, or those named
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks import awkward
from benchmarks.measure import best_seconds, print_table
from tests.browser import harness

INPUTS = {
    "Demo": None,
    "100": (awkward.text_labels, 100),
    "100k": (awkward.text_labels, 10**5),
    "100k wide": (awkward.wide, 10**5),
    "1M": (awkward.text_labels, 10**6),
    "1M ties": (awkward.ties, 10**6),
    "1M weights": (awkward.weights, 10**6),
    "1M 10 classes": (awkward.many_classes, 10**6),
    "10M": (awkward.text_labels, 10**7),
}

# An action lasts from the first press to the last change on the page.
_WATCH = """() => {
  window.watcher?.disconnect();
  window.began = window.changed = null;
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, () => (window.began ??= performance.now()), { once: true, capture: true });
  window.watcher = new MutationObserver(() => (window.changed = performance.now()));
  const attributeFilter = ["data-test-script-state"];
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter });
}"""
_STILL = """() => document.querySelector("[data-test-script-state=notRunning]")
  && changed > began && performance.now() - changed > 900"""


def timed(page: Page, action: Callable[[], object]) -> float:
    page.evaluate(_WATCH)
    action()
    page.wait_for_function(_STILL, polling=100, timeout=120_000)
    assert not page.get_by_test_id("stException").count()
    return float(page.evaluate("(changed - began) / 1000"))


def tour(page: Page, is_demo: bool, has_two_classes: bool) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each is a first visit, with nothing remembered."""

    def link(title: str) -> Callable[[], object]:
        return page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click

    def press(text: str) -> Callable[[], object]:
        return page.get_by_test_id("stMain").get_by_text(text, exact=True).first.click

    yield "Explore", link("Explore")
    yield "Type a threshold", partial(harness.type_threshold, page, "0.43217")
    yield "Diagnose: errors", link("Diagnose")
    yield "Sort the errors", press("Reverse")
    if has_two_classes:
        yield "Diagnose: groups", press("Groups")
        yield "Diagnose: calibration", press("Calibration")
        yield "Decide", link("Decide")
        page.get_by_role("combobox", name="Goal").click()
        yield "Another goal", page.get_by_role("option", name="MCC").click
        yield "Present", link("Present")
        if is_demo:
            timed(page, link("Compare"))
            yield "Compare", page.get_by_role("button", name="strong and weak").click
        else:
            yield "Compare", link("Compare")
        yield "Hold the recall", press("Recall")
    yield "Learn", link("Learn")
    yield "Data", link("Data")


def in_the_page(browser: Browser, arguments: list[str], has_two_classes: bool) -> dict[str, float]:
    start = time.perf_counter()
    with (
        harness.dashboard(*arguments, stdout=subprocess.DEVNULL) as url,
        browser.new_context(viewport=harness.DESKTOP) as context,
    ):
        page = context.new_page()
        page.goto(f"{url}/learn?lesson=f1")  # a board that needs no work on the file, to load plotly.js
        harness.slider(page).wait_for(timeout=120_000)
        harness.settle(page)
        times = {"Cold start": time.perf_counter() - start}
        return times | {
            name: timed(page, action) for name, action in tour(page, not arguments, has_two_classes)
        }


def in_the_terminal(arguments: list[str], folder: Path) -> dict[str, float]:
    commands = {
        "`evaluate --json`": ["evaluate", "--json"],
        "`report`": ["report", "-o", folder / "report.html"],
        "`--save-predictions`": ["evaluate", "--save-predictions", folder / "calls.csv"],
    }
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    return {
        name: best_seconds(partial(run, [harness.PROGRAMS / "threshold-lab", *command, *arguments]), 1)
        for name, command in commands.items()
    }


def measure(browser: Browser, name: str) -> dict[str, float]:
    if (recipe := INPUTS[name]) is None:
        return in_the_page(browser, [], True)
    with tempfile.TemporaryDirectory() as folder:
        arguments = awkward.written(*recipe, Path(folder))
        has_two_classes = recipe[0] is not awkward.many_classes
        return in_the_page(browser, arguments, has_two_classes) | in_the_terminal(arguments, Path(folder))


if __name__ == "__main__":
    with harness.chromium() as browser:
        columns = {name: measure(browser, name) for name in sys.argv[1:] or INPUTS}
    actions = dict.fromkeys(action for times in columns.values() for action in times)
    print_table(
        {"Seconds": action}
        | {name: f"{times[action]:.2f}" if action in times else "" for name, times in columns.items()}
        for action in actions
    )
