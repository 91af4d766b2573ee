"""Whether intervals, guarantees and tests hold where rows share subjects, and what that costs in time.

The data is synthetic: each class's scores are normal, and a part of each score is its subject's.
"""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from benchmarks.coverage import Row, judge, optimism, outcomes
from benchmarks.measure import best_seconds, print_table
from evaluator.inputs.dataset import Dataset
from evaluator.stats.choice.costs import Costs, amount_table
from evaluator.stats.choice.scenario import Cost, Scenario
from evaluator.stats.comparison.area_tests import compare_areas
from evaluator.stats.comparison.call_tests import Calls
from evaluator.stats.comparison.differences import Contest
from evaluator.stats.counts import Counts, CountTable
from evaluator.stats.groups.grouping import Grouping
from evaluator.stats.groups.slices import worst_slices
from evaluator.stats.intervals.bounds import Cells, area_interval
from evaluator.stats.metrics import METRICS
from evaluator.stats.predictions import Predictions
from evaluator.tasks.result import Result, task_of
from evaluator.tasks.settings import Settings

SEPARATION = 1.8  # an AUC of 0.9
CUTS = SEPARATION - ndtri([0.5, 0.8, 0.95])
SAMPLES = 1000


@dataclass(frozen=True)
class Study:
    subjects: int
    #: Of two scores of one subject.
    correlation: float
    #: Whether a subject's rows share one label, or each has its own.
    labels: Literal["subject", "row"] = "subject"
    prevalence: float = 0.3
    #: Of the logarithm of a subject's number of rows, which is about six.
    unevenness: float = 0.8
    twist: Literal["", "sampling weights", "assuming 5%", "subjects ignored", "hard subjects"] = ""

    @property
    def label(self) -> Row:
        notes = [f"{self.prevalence:.0%} positive"] * (self.prevalence != 0.3)
        notes += ["very uneven"] * (self.unevenness > 1) + [self.twist] * bool(self.twist)
        labels = ", ".join([self.labels, *notes])
        return {"Subjects": self.subjects, "Correlation": self.correlation, "Labels by": labels}

    @property
    def scenario(self) -> Scenario:
        return Scenario(prevalence=0.05 if self.twist == "assuming 5%" else None)

    def at(self, thresholds: ArrayLike) -> Counts:
        share, cuts = self.scenario.prevalence or self.prevalence, np.asarray(thresholds)
        tp, fp = share * ndtr(SEPARATION - cuts), (1 - share) * ndtr(-cuts)
        return Counts(tp, fp, share - tp, 1 - share - fp)

    def draw(self, random: Generator) -> list[Predictions]:
        """Two equally good models, whose errors are correlated by a half."""
        sizes = np.ceil(5.5 * random.lognormal(-(self.unevenness**2) / 2, self.unevenness, self.subjects))
        subject = np.repeat(np.arange(self.subjects), sizes.astype(int))
        chance = (
            random.random(self.subjects)[subject] if self.labels == "subject" else random.random(len(subject))
        )
        is_positive = chance < self.prevalence
        shared = random.normal(size=(3, self.subjects))[:, subject]
        if self.twist == "hard subjects":  # which raises their negatives' scores and lowers their positives'
            shared *= 1 - 2 * is_positive
        noise = self.correlation**0.5 * shared + (1 - self.correlation) ** 0.5 * random.normal(
            size=shared.shape
        )
        weight = random.lognormal(0, 0.7, len(subject)) if self.twist == "sampling weights" else None
        known = None if self.twist == "subjects ignored" else subject
        return [
            Predictions(is_positive, score, weight, weight is not None, subject=known)
            for score in (noise[0] + noise[1:]) / 2**0.5 + SEPARATION * is_positive
        ]

    def samples(self, number: int) -> Iterator[list[Predictions]]:
        random = np.random.default_rng([self.subjects, int(10 * self.correlation)])
        drawn = (self.draw(random) for _ in range(number))
        return (models for models in drawn if CountTable.of(models[0]).has_both_classes)


def coverage_row(study: Study) -> Row:
    random, counts = np.random.default_rng(0), study.at(CUTS)
    along = study.at(SEPARATION - ndtri((np.arange(20_000) + 0.5) / 20_000))
    truths = {key: metric.compute(counts) for key, metric in METRICS.items()} | {
        "roc_auc": ndtr(SEPARATION / 2**0.5),
        "average_precision": METRICS["precision"].compute(along).mean(),
        "cost": counts.fp + 10 * counts.fn,
        "cost column": counts.fp + 10 * counts.fn,
    }
    found = defaultdict(list)
    for rows, _ in study.samples(SAMPLES):
        table = study.scenario.apply(CountTable.of(rows))
        cells = Cells.at(table, CUTS)
        for key, metric in METRICS.items():
            found[key].append(cells.interval(metric))
        for key in ("roc_auc", "average_precision"):
            found[key].append(area_interval(table, key))
        amount = random.lognormal(np.log(10) - 0.25, 0.5**0.5, len(rows))
        amounts = {"amount": amount_table(rows, amount if rows.subject is None else amount[rows.subject])}
        for key, miss in (("cost", Cost(10)), ("cost column", Cost(column="amount"))):
            found[key].append(Costs(table, Scenario(fp=Cost(1), fn=miss, volume=1), amounts).interval(CUTS))

    def judged(key: str) -> tuple[float, float]:
        return judge(found.pop(key), truths[key])

    shown = {"AUC": "roc_auc", "AP": "average_precision", "Recall": "recall", "Precision": "precision"}
    row = study.label | {name: "{:.1%} ({:.2f})".format(*judged(key)) for name, key in shown.items()}
    row["Costs"] = f"{min(map(judged, ('cost', 'cost column')))[0]:.1%}"
    return row | {"All others": f"{min(map(judged, list(found)))[0]:.1%}"}


def guarantee_row(study: Study) -> Row:
    tables = [CountTable.of(rows) for rows, _ in study.samples(SAMPLES)]

    def cell(text: str) -> str:
        holds = outcomes(tables, study.at, text, confidence=0.95, scenario=study.scenario)
        return f"{(~holds).sum() / len(tables):.1%} ({len(holds) / len(tables):.0%})"

    goals = ("recall>=0.8", "specificity>=0.9", "precision>=0.6", "flagged<=20%")
    return study.label | {f"`{text}`": cell(text) for text in goals}


def false_alarm_row(study: Study) -> Row:
    random, found = np.random.default_rng(0), defaultdict(list)
    for models in study.samples(SAMPLES // 2):
        paired = Contest.of(models, same_rows=True, prevalence=study.scenario.prevalence)
        apart = Contest.of([models[0], study.draw(random)[0]], same_rows=False)
        comparisons = {
            "AUC": compare_areas(paired, "roc_auc"),
            "AP": compare_areas(paired, "average_precision"),
            "Accuracy": Calls.of(paired, "threshold", CUTS[1]).compare(),
            "Recall at 10% false alarms": Calls.of(paired, "false_alarm_rate", 0.1).compare("recall"),
            "AUC, unpaired": compare_areas(apart, "roc_auc"),
            "Accuracy, unpaired": Calls.of(apart, "threshold", CUTS[1]).compare(),
        }
        for name, comparison in comparisons.items():
            found[name].append(comparison.verdict().is_clear)
        rows = models[0]
        codes = random.integers(4, size=(10, len(rows)), dtype=np.uint8)
        # Columns that describe the subject, whose rows lie together.
        codes = codes[:, np.arange(len(rows)) // 6 if rows.subject is None else rows.subject]
        groupings = {str(name): Grouping(own, tuple("abcd")) for name, own in enumerate(codes)}
        found["Slices"].append(bool(worst_slices(rows, CUTS[1], groupings).worst))
    return study.label | {name: f"{np.mean(each):.1%}" for name, each in found.items()}


def outlook_row(study: Study) -> Row:
    tables = (study.scenario.apply(CountTable.of(rows)) for rows, _ in study.samples(SAMPLES // 4))
    return study.label | optimism(tables, study.at, np.linspace(-2, 5, 2000))


def speed_rows() -> Iterator[Row]:
    random = np.random.default_rng(0)
    models = Study(167_000, 0.5, "row").draw(random)
    order = random.permutation(len(models[0]))
    rows = [replace(model, score=1 / (1 + np.exp(1 - model.score))).take(order) for model in models]
    stops = np.linspace(0, 1, 2000)

    def analysis(subject: np.ndarray | None, settings: Settings, models: int) -> None:
        fresh = {str(name): replace(model, subject=subject) for name, model in enumerate(rows[:models])}
        result = Result.of(task_of(Dataset(positive="1", negative="0", models=fresh)), settings)
        assert result.summary
        for metric in METRICS.values():
            Cells.at(result.point.task.table, stops).interval(metric)

    for name, *details in (
        ("Summary, and every interval at 2,000 thresholds", Settings(), 1),
        ("With a guarantee and its outlook", Settings(goal="recall>=0.8", confidence=0.95), 1),
        ("With a second model", Settings(), 2),
    ):
        plain, shared = (
            best_seconds(lambda subject=subject, details=details: analysis(subject, *details))
            for subject in (None, rows[0].subject)
        )
        yield {
            "1M rows": name,
            "Plain": f"{plain:.2f} s",
            "Subjects": f"{shared:.2f} s",
            "Ratio": f"{shared / plain:.1f}",
        }


STUDIES = [
    Study(100, 0.5, twist="subjects ignored"),
    Study(20, 0),
    Study(20, 0.8),
    Study(20, 0.5, "row"),
    Study(40, 0.3),
    Study(40, 0.8, "row", twist="hard subjects"),
    Study(100, 0),
    Study(100, 0.5),
    Study(100, 0.8, unevenness=1.3),
    Study(100, 0.5, "row", twist="sampling weights"),
    Study(100, 0.5, twist="assuming 5%"),
    Study(400, 0.5, prevalence=0.03),
    Study(400, 0.5, "row", prevalence=0.02),
    Study(400, 0.8),
]

if __name__ == "__main__":
    print_table(speed_rows())
    with ProcessPoolExecutor() as pool:
        for study_row in (coverage_row, guarantee_row, false_alarm_row, outlook_row):
            guaranteed = study_row is guarantee_row  # which sampling weights never get
            studies = [each for each in STUDIES if not (guaranteed and each.twist == "sampling weights")]
            print_table(pool.map(study_row, studies))
