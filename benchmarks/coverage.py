"""How often intervals and guarantees hold, and how much tuning flatters, on synthetic binormal scores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri
from scipy.stats import binom, binomtest

from benchmarks.measure import print_table
from evaluator.notices import InputError
from evaluator.stats.areas import areas
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.outlook import outlook
from evaluator.stats.choice.scenario import Cost, Scenario
from evaluator.stats.choice.search import choose
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.intervals.bounds import Z, area_interval, metric_interval, roc_auc_se
from evaluator.stats.metrics import METRICS
from evaluator.stats.predictions import Predictions
from evaluator.tasks.goal_reader import parse_goal

PREVALENCE = {"balanced": 0.5, "rare": 0.02, "assumed": 0.05, "weighted": 0.05}
#: Half of the rows are positive, and so many are assumed to be.
DOWNSAMPLED = {"downsampled": 0.001, "nearly as drawn": 0.49}
COSTS = Scenario(fp=Cost(1), fn=Cost(10))
Row = dict[str, object]
#: A population's shares in each cell, at any thresholds.
Truth = Callable[[ArrayLike], Counts]


@dataclass(frozen=True)
class Population:
    design: str
    positives: int
    auc: float
    #: The standard deviation of the positives' scores. The negatives' is 1.
    spread: float = 1

    @property
    def mean(self) -> float:
        return ndtri(self.auc) * np.hypot(1, self.spread)

    @property
    def prevalence(self) -> float:
        return (PREVALENCE | DOWNSAMPLED)[self.design]

    @property
    def label(self) -> Row:
        return {"Data": self.design, "Positives": self.positives, "AUC": self.auc}

    def threshold(self, recall: ArrayLike) -> np.ndarray:
        return self.mean - self.spread * ndtri(recall)

    def at(self, thresholds: ArrayLike) -> Counts:
        share, cuts = self.prevalence, np.asarray(thresholds)
        tp, fp = share * ndtr((self.mean - cuts) / self.spread), (1 - share) * ndtr(-cuts)
        return Counts(tp, fp, share - tp, 1 - share - fp)

    def samples(self, number: int) -> Iterator[CountTable]:
        random = np.random.default_rng([self.positives, int(self.auc * 100), int(self.spread * 10)])
        share = 0.3 if self.design == "assumed" else PREVALENCE.get(self.design, 0.5)
        for _ in range(number):
            is_positive = random.random(round(self.positives / share)) < share
            scores = random.normal(self.mean * is_positive, np.where(is_positive, self.spread, 1))
            rows = Predictions(is_positive, scores)
            if self.design == "weighted":  # low scores are undersampled, and negatives most
                chance = np.where(scores > 1, 1, np.where(is_positive, 0.5, 0.1))
                rows = Predictions(is_positive, scores, 1 / chance, True).take(
                    random.random(len(rows)) < chance
                )
            table = CountTable.of(rows)
            yield table if share == self.prevalence else table.with_prevalence(self.prevalence)


def judge(limits: list, truth: ArrayLike) -> tuple[float, float]:
    """The lowest coverage among the thresholds, and the mean width. An undefined interval misses nothing."""
    low, high = np.moveaxis(np.array(limits), 1, 0)
    covered = 1 - ((low > truth + 1e-12) | (high < truth - 1e-12)).mean(0)
    return float(covered.min()), float(np.nanmean(high - low))


def threshold_coverage(population: Population) -> dict[str, tuple[float, float]]:
    cuts = population.threshold([0.5, 0.8, 0.95])
    counts = population.at(cuts)
    tables = list(population.samples(1000))
    costs = [np.divide(Costs(table, COSTS).interval(cuts), table.total) for table in tables]
    return {"cost": judge(costs, counts.fp + 10 * counts.fn)} | {
        key: judge([metric_interval(table, key, cuts) for table in tables], metric.compute(counts))
        for key, metric in METRICS.items()
    }


def area_coverage(population: Population) -> list[tuple[float, float]]:
    along = population.at(population.threshold((np.arange(50_000) + 0.5) / 50_000))
    truths = (population.auc, population.auc, METRICS["precision"].compute(along).mean())
    limits = [
        (
            area_interval(table, "roc_auc"),
            areas(table).roc_auc + np.array([-Z, Z]) * roc_auc_se(table),
            area_interval(table, "average_precision"),
        )
        for table in population.samples(1000)
    ]
    return list(map(judge, zip(*limits, strict=True), truths))


def interval_row(setting: tuple[str, int, float]) -> Row:
    population = Population(*setting)
    at_cuts = threshold_coverage(population)
    worse = map(min, area_coverage(population), area_coverage(Population(*setting, spread=1.6)))
    shown = dict(zip(("AUC interval", "AUC ± 1.96 SE", "AP"), worse, strict=True))
    shown |= {METRICS[key].name: at_cuts.pop(key) for key in ("recall", "precision", "f1", "mcc")}
    cells = {name: f"{coverage:.1%} ({width:.2f})" for name, (coverage, width) in shown.items()}
    return population.label | cells | {"All others": f"{min(at_cuts.values())[0]:.1%}"}


def proportion_rows() -> Iterator[Row]:
    """Exact, by summing the binomial distribution."""
    shares = np.linspace(0.001, 0.999, 999)
    for size, method in product((40, 200), ("wilson", "wilsoncc", "exact")):
        hits = np.arange(size + 1)[:, None]
        low, high = np.array([binomtest(k, size).proportion_ci(method=method) for k in range(size + 1)]).T[
            ..., None
        ]
        chances = binom.pmf(hits, size, shares)
        coverage = (chances * ((low <= shares) & (shares <= high))).sum(0)
        width = (chances * (high - low)).sum(0).mean()
        yield {
            "Cases": size,
            "Method": method,
            "Lowest coverage": f"{coverage.min():.1%}",
            "Width": f"{width:.3f}",
        }


def outcomes(tables: list[CountTable], truth: Truth, text: str, **details: Any) -> np.ndarray:
    """Whether the population meets the goal, for each sample that gave an answer."""
    goal, thresholds = parse_goal(text), []
    for table in tables:
        with suppress(InputError):
            thresholds.append(choose(table, goal, **details).threshold)
    (wanted,) = goal.requirements
    return wanted.holds(METRICS[wanted.key].compute(truth(thresholds)))


def guarantee_row(population: Population) -> Row:
    tables = list(population.samples(500))

    def cell(text: str) -> str:
        sure, plain = (outcomes(tables, population.at, text, confidence=level) for level in (0.95, None))
        broken = [f"{(~each).sum() / len(tables):.1%}" for each in (sure, plain)]
        return " / ".join(broken) + (f" (answers {len(sure) / len(tables):.0%})" * (len(sure) < len(tables)))

    goals = ("recall>=0.9", "specificity>=0.9", "precision>=0.5", "precision>=0.85", "flagged<=20%")
    return population.label | {f"`{text}`": cell(text) for text in goals}


def optimism(tables: Iterable[CountTable], truth: Truth, grid: np.ndarray) -> Row:
    """Of the best F1. The grid has the population's best threshold."""
    f1, results = METRICS["f1"].compute, []
    ideal = grid[f1(truth(grid)).argmax()]
    for table in tables:
        choice = choose(table, parse_goal("f1"))
        with suppress(InputError):  # too few subjects
            ahead, real = outlook(choice), f1(truth(choice.threshold))
            expected, (bottom, top) = ahead.objective, ahead.thresholds
            covers = expected.low <= real <= expected.high
            results.append((choice.value - real, expected.value - real, covers, bottom <= ideal <= top))
    tuned, corrected, covered, found = np.mean(results, 0)
    return {
        "Tuned F1 − truth": f"{tuned:+.3f}",
        "Expected F1 − truth": f"{corrected:+.3f}",
        "Range covers truth": f"{covered:.0%}",
        "Good thresholds include the best": f"{found:.0%}",
    }


def optimism_row(population: Population) -> Row:
    grid = population.threshold(np.linspace(0.001, 0.9999, 5000))
    return population.label | optimism(population.samples(250), population.at, grid)


def main() -> None:
    aucs = (0.75, 0.9, 0.99)
    with ProcessPoolExecutor() as pool:
        print_table(proportion_rows())
        larger = [("balanced", 200, 0.9), ("rare", 200, 0.75), ("downsampled", 1000, 0.9)]
        print_table(pool.map(interval_row, [*product(PREVALENCE, [40], aucs), *larger]))
        designs = ("balanced", "rare", "assumed")
        sizes = [*product(designs, (40, 200)), ("nearly as drawn", 200)]
        print_table(pool.map(guarantee_row, [Population(*each, 0.9) for each in sizes]))
        settings = [*product(designs[:2], [40], aucs), larger[0], larger[2]]
        print_table(pool.map(optimism_row, [Population(*each) for each in settings]))


if __name__ == "__main__":
    main()
