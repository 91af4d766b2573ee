"""Speed of intervals and of choosing a threshold, beside rapidstats and scikit-learn. Synthetic data."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import rapidstats
from sklearn.metrics import roc_auc_score

from benchmarks.measure import best_seconds, print_table
from evaluator.stats.calibration.fit import calibration
from evaluator.stats.calibration.reliability import isotonic, reliability
from evaluator.stats.choice.costs import amount_table, ratio_range
from evaluator.stats.choice.outlook import outlook
from evaluator.stats.choice.scenario import Cost, Scenario
from evaluator.stats.choice.search import choose
from evaluator.stats.counts import CountTable
from evaluator.stats.intervals.bounds import area_interval, metric_interval
from evaluator.stats.predictions import Predictions
from evaluator.tasks.goal_reader import parse_goal
from tests.synthetic import synthetic


def row(task: str, work: Callable[[], object], rival: float) -> dict[str, str]:
    seconds = best_seconds(work, 3)
    return {
        "Task": task,
        "Ours": f"{seconds * 1e3:.1f} ms",
        "Rival": f"{rival * 1e3:.0f} ms",
        "Ratio": f"{rival / seconds:.1f}×",
    }


def area_rows() -> Iterator[dict[str, str]]:
    """From raw rows (copied, since a table is remembered), against a bootstrap of 1,000 samples."""
    rows = Predictions(*synthetic(100_000))
    bootstrap = rapidstats.Bootstrap(iterations=1000, seed=0)
    for key in ("roc_auc", "average_precision"):
        rival = best_seconds(partial(getattr(bootstrap, key), rows.is_positive, rows.score), 1)
        yield row(
            f"{key} interval, 100k rows",
            lambda key=key: area_interval(CountTable.of(replace(rows)), key),
            rival,
        )


def choice_rows(prevalence: float) -> Iterator[dict[str, str]]:
    """On a loaded table, against one `roc_auc_score` call."""
    rows = Predictions(*synthetic(1_000_000, prevalence))
    table, amount = CountTable.of(rows), np.random.default_rng(1).lognormal(4, 1, len(rows))
    fixed, by_amount = Scenario(fp=Cost(1), fn=Cost(10)), Scenario(fp=Cost(5), fn=Cost(column="amount"))
    cheapest = choose(table, parse_goal("cost"), scenario=fixed)
    goals = ("f1", "mcc", "eer", "recall>=0.9", "flagged<=500")
    tasks = {goal: partial(choose, table, parse_goal(goal)) for goal in goals} | {
        "recall>=0.9, guaranteed": partial(choose, table, parse_goal("recall>=0.9"), confidence=0.95),
        "precision>=0.1, guaranteed": partial(choose, table, parse_goal("precision>=0.1"), confidence=0.95),
        "cost": partial(choose, table, parse_goal("cost"), scenario=fixed),
        "cost from a new column": lambda: choose(
            table,
            parse_goal("cost"),
            scenario=by_amount,
            amounts={"amount": amount_table(replace(rows), amount)},
        ),
        "range of cost ratios": lambda: ratio_range(replace(cheapest.costs), cheapest.threshold),
        "outlook": partial(outlook, cheapest),
        "MCC intervals at 2,000 thresholds": partial(metric_interval, table, "mcc", np.linspace(0, 1, 2000)),
        "calibration": partial(calibration, table),
        "reliability and isotonic fit": lambda: (reliability(table), isotonic(table)),
    }
    rival = best_seconds(partial(roc_auc_score, rows.is_positive, rows.score), 3)
    for task, work in tasks.items():
        yield row(f"{task} (1M rows, {prevalence:.0%} positive)", work, rival)


if __name__ == "__main__":
    print_table(area_rows())
    for share in (0.5, 0.01):
        print_table(choice_rows(share))
