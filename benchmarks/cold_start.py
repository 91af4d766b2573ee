"""From the command to the first painted board, in a browser with nothing cached."""

import time

from playwright.sync_api import Browser

from benchmarks.measure import print_table
from tests.browser import harness


def seconds_until(browser: Browser) -> dict[str, float]:
    with browser.new_context(viewport=harness.DESKTOP) as context:
        page, start = context.new_page(), time.perf_counter()
        with harness.dashboard() as url:
            reached = {"The server answers": time.perf_counter() - start}
            page.goto(url)
            harness.on_screen(page)
            reached["The counts show"] = time.perf_counter() - start
            harness.settle(page)
            return reached | {"The charts are drawn": time.perf_counter() - start}


if __name__ == "__main__":
    with harness.chromium() as browser:
        runs = [seconds_until(browser) for _ in range(3)]
    print_table([{stage: f"{min(run[stage] for run in runs):.1f} s" for stage in runs[0]}])
