"""The best pair of cuts against one `roc_auc_score` call, and both handles under a drag. Synthetic data."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.deciding import row
from benchmarks.dragging import opened
from benchmarks.frames import drag_speed
from benchmarks.measure import best_seconds, print_table
from evaluator.stats.choice.band_search import BandChoice, choose_band
from evaluator.stats.choice.costs import amount_table
from evaluator.stats.choice.outlook import outlook
from evaluator.stats.choice.scenario import Cost, Review, Scenario
from evaluator.stats.choice.search import choose
from evaluator.stats.counts import CountTable
from evaluator.stats.predictions import Predictions
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.settings import Settings
from tests.browser import harness
from tests.synthetic import synthetic

ROWS = 1_000_000
PRICED = Scenario(fp=Cost(8), fn=Cost(20), review=Review(1))


def searches(prevalence: float) -> Iterator[dict[str, str]]:
    """From raw rows, so the sort is included. The sums of a cost column are made beforehand."""
    rows = Predictions(*synthetic(ROWS, prevalence))
    amounts = {"amount": amount_table(rows, np.random.default_rng(1).lognormal(4, 1, ROWS))}

    def band(goal: str, scenario: Scenario = PRICED, confidence: float | None = None) -> BandChoice:
        table = CountTable.of(replace(rows))  # copied, since a table is remembered
        return choose_band(table, parse_goal(goal), scenario=scenario, amounts=amounts, confidence=confidence)

    sides = "npv>=98% and precision>=30%"
    tasks = {
        "two cuts by cost": partial(band, "cost"),
        "within a review capacity": partial(band, "cost and reviewed<=2%"),
        "the same, with a cost column": partial(
            band, "cost and reviewed<=2%", replace(PRICED, fn=Cost(column="amount"))
        ),
        "a requirement on each side": partial(band, sides),
        "the same, guaranteed": partial(band, sides, confidence=0.95),
        "a band's outlook": partial(outlook, band("cost")),
        "one cut by cost within a capacity": lambda: choose(
            CountTable.of(replace(rows)), parse_goal("cost and flagged<=10%"), scenario=PRICED
        ),
    }
    rival = best_seconds(partial(roc_auc_score, rows.is_positive, rows.score), 3)
    for task, work in tasks.items():
        yield row(f"{task} (1M rows, {prevalence:.0%} positive)", work, rival)


def drags() -> Iterator[dict[str, str]]:
    truth, scores = synthetic(ROWS)
    settings = json.dumps(Settings(goal="cost", scenario=PRICED).to_dict())
    link = urlencode({"settings": settings, "review_from": 0, "threshold": 1})
    with harness.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        pd.DataFrame({"label": truth, "score": scores}).to_parquet(path := Path(folder) / "rows.parquet")
        with harness.dashboard(path) as url:
            for view in ("decide", "present"):
                for handle in ("Threshold", "Review from"):
                    with opened(browser, f"{url}/{view}?{link}") as page:
                        yield {
                            "View": view.capitalize(),
                            "Handle": handle,
                            **drag_speed(page, handle).columns(),
                        }


if __name__ == "__main__":
    for share in (0.5, 0.01):
        print_table(searches(share))
    print_table(drags())
