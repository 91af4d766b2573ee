"""Why a review band was chosen and what to expect of it, in sentences that any page or report can use."""

from functools import partial

from evaluator import formats
from evaluator.board.stops import threshold_label
from evaluator.stats.choice.band import Band
from evaluator.stats.choice.band_search import BandChoice
from evaluator.stats.choice.outlook import Outlook
from evaluator.views.decide.advice import Forecast, forecasts_of, leading, promise

#: What each metric of a band is about.
MEANINGS = {
    "reviewed": "The workload",
    "recall": "Positives not cleared",
    "npv": "All-clears that are right",
    "lr_negative": "Of an all-clear",
    "precision": "Actions that are right",
    "specificity": "Negatives not acted on",
    "false_alarm_rate": "Negatives acted on",
    "flagged": "Cases acted on",
    "lr_positive": "Of an action",
}


def recommendation(choice: BandChoice) -> str:
    low, high = (threshold_label(cut, choice.table) for cut in (choice.review_from, choice.threshold))
    if low == high:
        return f"Review nothing, and act from {high}, for {choice.goal.name}."
    return f"Review from {low} and act from {high}, for {choice.goal.name}."


def reasons(choice: BandChoice, rows: str = "this data") -> list[str]:
    band, volume = choice.band, choice.costs.volume
    workload = (
        f"On {rows} it sends {formats.percent(band.reviewed)} of cases to review, which is "
        f"{formats.count(round(band.reviewed * volume))} of {formats.count(volume)}."
    )
    return list(filter(None, [workload, saving(band, choice.one_cut), promise(choice)]))


def saving(band: Band, one_cut: float | None) -> str:
    """Against the best single threshold for the same goal."""
    if one_cut is None:
        return "No single threshold meets the same requirements."
    if band.low == band.high:
        return "One cut does as well as any band."
    single, label = Band(band.costs, one_cut, one_cut), threshold_label(one_cut, band.costs.table)
    if not band.costs.scenario.has_costs:
        mistakes, alone = (formats.count(each.mistakes) for each in (band, single))
        return f"Mistakes come to {mistakes}, against {alone} with the best single threshold, {label}."
    write = partial(formats.money, currency=band.costs.scenario.currency)
    saved = single.cost - band.cost
    gap = f"saves {write(saved)} over" if saved >= 0 else f"is {write(-saved)} more than with"
    return f"It costs {write(band.cost)}, which {gap} the best single threshold, {label}."


def forecasts(choice: BandChoice, outlook: Outlook | None) -> list[Forecast]:
    """The goal's own figures first."""
    band = choice.band
    own = [key for key in choice.goal.keys if key in band.keys]
    keys = leading(own, ["reviewed", *["cost"] * band.is_priced, "npv", "precision", "recall"])
    return forecasts_of(choice, outlook, {key: band.value(key) for key in keys}, MEANINGS)
