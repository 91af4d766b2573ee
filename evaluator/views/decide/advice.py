"""Why a threshold was chosen and what to expect of it, in sentences that any page or report can use."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from evaluator import formats
from evaluator.board.stops import threshold_label
from evaluator.formats import money
from evaluator.stats.checks import rests_on_few_negatives
from evaluator.stats.choice.costs import ratio_range
from evaluator.stats.choice.goals import BOUNDED
from evaluator.stats.choice.outlook import Outlook
from evaluator.stats.choice.search import Choice
from evaluator.stats.intervals.bounds import metric_interval
from evaluator.stats.metrics import METRICS, Metric
from evaluator.views.prices import times

_MEANINGS = {
    "flagged": "The workload",
    "youden": "Recall + specificity − 1",
    "eer": "Mean of both error rates",
    "f_beta": METRICS["f1"].meaning,
}


def recommendation(choice: Choice) -> str:
    counts, label = choice.counts, threshold_label(choice.threshold, choice.table)
    if not counts.sum(("tp", "fp")):
        return f"Flag nobody (threshold {label}) for {choice.goal.name}."
    if not counts.sum(("fn", "tn")):
        return f"Flag everybody (threshold {label}) for {choice.goal.name}."
    return f"Flag scores of {label} or more for {choice.goal.name}."


def reasons(choice: Choice, rows: str = "this data") -> list[str]:
    """What the threshold does on this data, and how surely it meets its requirement."""
    costs, scenario = choice.costs, choice.costs.scenario
    sentences = [_on_these_rows(choice, rows)]
    if rests_on_few_negatives(choice.table, choice.counts):
        low, high = (
            formats.percent(float(end))
            for end in metric_interval(choice.table, "precision", choice.threshold)
        )
        sentences.append(
            f"There are too few negatives to tell how many of its flags are right: from {low} to {high}."
        )
    if scenario.has_costs:
        totals = costs.at([choice.threshold, np.inf, -np.inf]).tolist()
        chosen, nobody, everybody = (money(total, scenario.currency) for total in totals)
        subject = f"For {formats.plural(choice.costs.volume, 'case')} it"
        sentences.append(
            f"{subject} costs {chosen}, against {nobody} for flagging nobody and {everybody} for everybody."
        )
    return [*sentences, promise(choice)] if choice.requirements else sentences


def promise(choice: Choice) -> str:
    """How surely the requirements are met. Empty without any."""
    # A population has shares, but no number of cases.
    wanted = choice.requirements if choice.confidence else choice.goal.requirements
    claims = " and ".join(each.claim for each in wanted)
    if not choice.confidence:
        return claims and f"Here {claims}, but on new data that is not guaranteed."
    together = ", all at once," * (len(choice.requirements) > 1)
    return (
        f"With {choice.confidence * 100:.6g}% confidence, {claims}{together} in the population that this "
        "data is a random sample of."
    )


def _on_these_rows(choice: Choice, rows: str) -> str:
    counts, prevalence = choice.counts, choice.costs.scenario.prevalence
    if prevalence is None:
        return (
            f"On {rows} it catches {formats.count(float(counts.tp))} of "
            f"{formats.plural(choice.table.positives.total, 'positive')}, with "
            f"{formats.plural(float(counts.fp), 'false alarm')}."
        )
    # Reweighted counts are fractions of cases, which read better as shares.
    recall, precision = (float(METRICS[key].compute(counts)) for key in ("recall", "precision"))
    unknown = math.isnan(precision) or rests_on_few_negatives(choice.table, counts)
    right = "" if unknown else f", and {formats.percent(precision)} of its flags are right"
    return (
        f"On {rows}, reweighted to {formats.percent(prevalence)} positives, it catches "
        f"{formats.percent(recall)} of them{right}."
    )


@dataclass(frozen=True)
class Forecast:
    """One figure as text: on this data, and on new data with its 95% range once there is an outlook."""

    name: str
    meaning: str
    seen: str
    expected: str = ""
    range: str = ""


def forecasts(choice: Choice, outlook: Outlook | None) -> list[Forecast]:
    """The goal's own figures first, then those that any decision turns on."""
    goal = choice.goal
    usual = ["recall", "specificity" if goal.objective in ("youden", "eer") else "precision"]
    usual += ["cost"] * choice.costs.scenario.has_costs + ["flagged", "specificity"]

    def seen(key: str) -> float:
        if key == "cost":
            return float(choice.costs.at(choice.threshold))
        return float(METRICS[key].compute(choice.counts)) if key in METRICS else choice.value

    return forecasts_of(choice, outlook, {key: seen(key) for key in leading(goal.keys, usual)}, _MEANINGS)


def leading(own: Sequence[str], usual: Sequence[str]) -> list[str]:
    """All of a goal's own keys, made up to four with the usual ones."""
    return list(dict.fromkeys([*own, *usual]))[: max(len(own), 4)]


def forecasts_of(
    choice: Choice, outlook: Outlook | None, seen: Mapping[str, float], meanings: Mapping[str, str]
) -> list[Forecast]:
    scenario, found = choice.costs.scenario, []
    meanings = {**meanings, "cost": f"For {formats.plural(choice.costs.volume, 'case')}"}
    for key, value in seen.items():
        metric = BOUNDED.get(key) or Metric(key=key, name=choice.goal.objective_name)
        write = partial(metric.written, currency=scenario.currency)
        texts = [write(value)]
        if outlook:
            new = outlook.metrics.get(key, outlook.objective)
            low = write(new.low).removesuffix(f" {scenario.currency}")
            texts += [write(new.value), formats.span(low, write(new.high))]
        found.append(Forecast(metric.name, meanings.get(key, metric.meaning), *texts))
    return found


def about_as_good(choice: Choice, outlook: Outlook) -> str:
    low, high = map(formats.exact, outlook.thresholds)
    if low == high:
        return "Resampling this data hardly moves the choice."
    if choice.requirements:
        kept = "carry the guarantee" if choice.confidence else "meet the requirements here"
        return f"Another sample could have picked anything from {low} to {high}. Some of it may not {kept}."
    return f"Thresholds from {low} to {high} are about as good: another sample could have picked any of them."


@dataclass(frozen=True)
class CostRatios:
    """How many false alarms a miss may be worth for a threshold to be the cheapest. NaN if none will do."""

    low: float
    high: float
    #: The scenario's own ratio, or NaN.
    assumed: float

    @classmethod
    def of(cls, choice: Choice) -> Self:
        return cls(*ratio_range(choice.costs, choice.threshold), choice.costs.ratio)

    def __str__(self) -> str:
        if math.isnan(self.low):
            return (
                "No ratio of costs makes this the cheapest threshold: another always costs less on this data."
            )
        low, high, assumed = map(times, (self.low, self.high, self.assumed))
        if math.isinf(self.high):
            extent = f"at least {low} times" if self.low else "any number of times"
        else:
            extent = f"{'about' if low == high else low + ' to' if self.low else 'at most'} {high} times"
        sentence = f"This threshold is the cheapest while a miss costs {extent} as much as a false alarm."
        return sentence if math.isnan(self.assumed) else f"{sentence} Your costs make it {assumed}."
