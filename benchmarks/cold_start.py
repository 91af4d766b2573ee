"""From the command to the first chart, in a browser with nothing cached, beside a bare Streamlit page."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.measure import print_table
from tests.browser import harness

BARE_PAGE = [
    *(harness.PROGRAMS / "streamlit", "run", Path(__file__).with_name("bare_page.py")),
    *("--server.address=127.0.0.1", "--server.headless=true", "--server.fileWatcherType=none"),
    *("--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true"),
]
#: Each takes a port after it.
COMMANDS = {
    "Threshold Lab": [harness.PROGRAMS / "threshold-lab", "--no-browser", "--port"],
    "Bare page": [*BARE_PAGE, "--server.port"],
}


def seconds_to_chart(browser: Browser, command: list[str | Path], bytecode: Path) -> float:
    """The browser opens the page once the server answers. Python keeps its bytecode in the given folder."""
    env = os.environ | {"PYTHONPYCACHEPREFIX": str(bytecode), "PYTHONDONTWRITEBYTECODE": ""}
    url = f"http://127.0.0.1:{(port := harness.free_port())}"
    with browser.new_context(viewport=harness.DESKTOP) as context:
        page, start = context.new_page(), time.perf_counter()
        with harness.running([*command, port], f"{url}/_stcore/health", env=env, stdout=subprocess.DEVNULL):
            page.goto(url, wait_until="commit")
            page.wait_for_function("document.querySelector('.js-plotly-plot .scatterlayer path')")
            return time.perf_counter() - start


def comparisons(browser: Browser, folder: Path) -> Iterator[dict[str, object]]:
    """The first run of each finds its folder empty. The two take turns, so that a busy spell slows both."""
    for case, repeats in {"None, as on a first run": 1, "Cached": 3}.items():
        runs = [
            {name: seconds_to_chart(browser, command, folder / name) for name, command in COMMANDS.items()}
            for _ in range(repeats)
        ]
        best = {name: min(run[name] for run in runs) for name in COMMANDS}
        yield {
            "Bytecode": case,
            **{name: f"{seconds:.1f} s" for name, seconds in best.items()},
            "Ratio": f"{best['Threshold Lab'] / best['Bare page']:.2f}x",
        }


if __name__ == "__main__":
    with harness.chromium() as browser, TemporaryDirectory() as scratch:
        print_table(comparisons(browser, Path(scratch)))
