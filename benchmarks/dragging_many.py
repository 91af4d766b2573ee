"""Dragging with 4 models, 10 groups and 10 classes, on a million synthetic rows."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from playwright.sync_api import Page, expect

from benchmarks.frames import drag_speed
from benchmarks.measure import print_table, synthetic
from tests.browser import harness

ROWS, MODELS, GROUPS, CLASSES = 1_000_000, 4, 10, 10


def write_models(path: Path) -> list[str]:
    """Returns the options that read the file."""
    random = np.random.default_rng(1)
    is_positive, score = synthetic(ROWS)
    models = {
        f"model_{number}": score ** np.exp(0.2 * number * random.normal(size=ROWS))
        for number in range(MODELS)
    }
    region = pd.Categorical.from_codes(random.integers(GROUPS, size=ROWS), [f"r{n}" for n in range(GROUPS)])
    pd.DataFrame({"label": is_positive, **models, "region": region}).to_parquet(path)
    return ["--group=region", *(f"--score={name}" for name in models)]


def write_classes(path: Path) -> None:
    random = np.random.default_rng(2)
    truth = random.integers(CLASSES, size=ROWS)
    odds = np.exp(random.normal(size=(ROWS, CLASSES)) + 3 * np.eye(CLASSES)[truth])
    columns = [f"p_{name}" for name in range(CLASSES)]
    pd.DataFrame(odds / odds.sum(1, keepdims=True), columns=columns).assign(label=truth).to_parquet(path)


def measure(page: Page, view: str, address: str) -> dict[str, str]:
    start = time.perf_counter()
    page.goto(address)
    expect(harness.slider(page)).to_have_attribute("aria-valuemax", "1", timeout=120_000)
    harness.settle(page)
    opened = time.perf_counter() - start
    return {"View": view, "Opens in": f"{opened:.1f} s", **drag_speed(page).columns()}


def rows(page: Page, folder: Path) -> Iterator[dict[str, str]]:
    options = write_models(folder / "models.parquet")
    with harness.dashboard(folder / "models.parquet", *options) as url:
        yield measure(page, "Explore, one model", url)
        yield measure(page, f"Compare, {MODELS} models", f"{url}/compare")
        yield measure(page, f"Diagnose, {GROUPS} groups", f"{url}/diagnose?view=groups")
        yield measure(page, "Diagnose, errors", f"{url}/diagnose?view=errors")
    write_classes(folder / "classes.parquet")
    with harness.dashboard(folder / "classes.parquet") as url:
        yield measure(page, f"Explore, {CLASSES} classes", url)


def main() -> None:
    with TemporaryDirectory() as folder, harness.chromium() as browser:
        print_table(rows(browser.new_page(viewport=harness.DESKTOP), Path(folder)))


if __name__ == "__main__":
    main()
