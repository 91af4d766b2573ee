"""Every page, its controls, the commands and the exports, on the demo and on awkward files."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
from playwright.sync_api import Browser, Page

from benchmarks.measure import best_seconds, print_table
from tests import synthetic as awkward
from tests.browser import harness

Action = Callable[[], object]

INPUTS = {
    "Demo": None,
    "100": (awkward.text_labels, 100),
    "100k": (awkward.text_labels, 10**5),
    "100k wide": (awkward.wide, 10**5),
    "1M": (awkward.text_labels, 10**6),
    "1M ties": (awkward.ties, 10**6),
    "1M weights": (awkward.weights, 10**6),
    "1M wide": (awkward.wide, 10**6),
    "1M 10 classes": (awkward.many_classes, 10**6),
    "10M": (awkward.text_labels, 10**7),
}

# An action lasts from the first press to the last change on the page, below its bar.
_WATCH = """() => {
  window.watcher?.disconnect();
  window.began = window.changed = null;
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, () => (window.began ??= performance.now()), { once: true, capture: true });
  window.watcher = new MutationObserver(() => (window.changed = performance.now()));
  const [app, main] = ["stApp", "stMain"].map((name) => document.querySelector(`[data-testid=${name}]`));
  watcher.observe(app, { attributeFilter: ["data-test-script-state"] });
  watcher.observe(main, { subtree: true, childList: true, characterData: true });
}"""
_STILL = """() => document.querySelector("[data-test-script-state=notRunning]")
  && changed > began && performance.now() - changed > 600"""


def timed(page: Page, action: Action) -> float:
    page.evaluate(_WATCH)
    action()
    page.wait_for_function(_STILL, polling=100, timeout=120_000)
    assert not page.get_by_test_id("stException").count()
    return float(page.evaluate("(changed - began) / 1000"))


def tour(page: Page, is_demo: bool, has_two_classes: bool) -> Iterator[tuple[str, Action]]:
    """Each is done for the first time. What only leads up to one is done on the way."""

    def link(title: str) -> Action:
        return page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click

    def press(text: str, exact: bool = True) -> Action:
        return page.get_by_test_id("stMain").get_by_text(text, exact=exact).first.click

    def unfold(title: str) -> None:
        press(title)()
        page.wait_for_timeout(700)  # it slides open

    def pick(label: str, option: str) -> Action:
        page.get_by_role("combobox", name=label).click()
        return page.get_by_role("option", name=option).first.click

    def enter(label: str, text: str) -> Action:
        box = page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        return partial(box.press, "Enter")

    yield "Explore", link("Explore")
    yield "Type a threshold", partial(harness.type_threshold, page, "0.43217")
    yield "Diagnose: errors", link("Diagnose")
    yield "Sort the errors", pick("Sort by", "Sort by Row")
    yield "Search the errors", enter("Search the cases", "12")
    if not has_two_classes:
        timed(page, link("Explore"))
        yield "Another model or class", pick("Class", "3 against")
        return
    yield "List the flips", pick("Press a cell", "two thresholds")
    yield "Diagnose: groups", press("Groups")
    yield "Split by a number", pick("Split by", "mean texture" if is_demo else "amount")
    yield "Diagnose: calibration", press("Calibration")
    yield "Stretch the axis", press("Stretch axis")
    yield "Present", link("Present")
    if is_demo:  # which has a second model once another is trained
        for action in (link("Data"), press("Demo model"), press("Train the weak model")):
            timed(page, action)
    yield "Compare", link("Compare")
    yield "Hold the recall", press("Recall")
    yield "Decide", link("Decide")
    yield "Another goal", pick("Goal", "MCC")
    timed(page, pick("Goal", "Lowest cost"))
    timed(page, enter("A false alarm", "5"))
    yield "Type a cost", enter("A miss", "40")
    column = "mean texture" if is_demo else "amount"
    yield "Costs from a column", pick("Add a cost from a column", f"A miss costs its {column}")
    unfold("Volume and prevalence")
    yield "Assume a prevalence", enter("Share positive in real use", "2%")
    timed(page, link("Explore"))
    if not is_demo:
        yield "Another model or class", pick("Model", "rival")
    yield "Learn", link("Learn")
    yield "A lesson on the data", press("Use my data")
    yield "The slowest lesson", press("Rare positives", exact=False)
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


def measure(browser: Browser, name: str, runs: int, commands: bool) -> dict[str, float]:
    """The median of each action, on a new server for each run."""
    recipe = INPUTS[name]
    with tempfile.TemporaryDirectory() as folder:
        arguments = awkward.written(*recipe, Path(folder)) if recipe else []
        has_two_classes = not recipe or recipe[0] is not awkward.many_classes
        tours = [in_the_page(browser, arguments, has_two_classes) for _ in range(runs)]
        times = {action: statistics.median(tour[action] for tour in tours) for action in tours[0]}
        return times | (in_the_terminal(arguments, Path(folder)) if recipe and commands else {})


def growth(columns: dict[str, dict[str, float]], action: str) -> str:
    """From 100k rows to 10M. Not for the commands, which are mostly the reading of the file."""
    small, large = (columns.get(name, {}).get(action) for name in ("100k", "10M"))
    return f"{large / small:.1f}x" if small and large and "`" not in action else ""


@click.command(help=f"Times the inputs named, or all of them: {', '.join(INPUTS)}.")
@click.argument("names", nargs=-1, type=click.Choice(list(INPUTS)))
@click.option("--runs", type=click.IntRange(1), default=3)
@click.option("--commands/--no-commands", default=True)
def main(names: tuple[str, ...], runs: int, commands: bool) -> None:
    with harness.chromium() as browser:
        columns = {name: measure(browser, name, runs, commands) for name in names or INPUTS}
    actions = dict.fromkeys(action for times in columns.values() for action in times)
    print_table(
        {"Seconds": action}
        | {name: f"{times[action]:.2f}" if action in times else "" for name, times in columns.items()}
        | {"10M over 100k": growth(columns, action)}
        for action in actions
    )


if __name__ == "__main__":
    main()
