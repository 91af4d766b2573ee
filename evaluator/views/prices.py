"""A scenario's costs in words."""

from evaluator import formats
from evaluator.stats.choice.band import review_of
from evaluator.stats.choice.costs import Costs
from evaluator.stats.choice.scenario import Cost, Scenario

#: One case of each outcome, the errors first.
ONE_CASE = {"fn": "a miss", "fp": "a false alarm", "tp": "a catch", "tn": "a cleared case"}


def priced(scenario: Scenario) -> dict[str, Cost]:
    """The outcomes that cost or gain anything."""
    costs = {cell: scenario.costs[cell] for cell in ONE_CASE}
    return {cell: cost for cell, cost in costs.items() if cost}


def assumptions(costs: Costs, volume: str = "", has_band: bool = False) -> str:
    """What each outcome costs and what totals refer to, as a sentence. Empty without costs."""
    scenario, review = costs.scenario, review_of(costs.scenario)
    prices = [
        f"{ONE_CASE[cell]} {_price(cost, scenario.currency)}" for cell, cost in priced(scenario).items()
    ]
    if has_band and (prices or review.cost):
        prices.append(f"a review {_price(Cost(review.cost), scenario.currency)}")
    if not prices:
        return ""
    volume = volume or formats.plural(costs.volume, "case")
    in_turn = " and ".join(filter(None, (", ".join(prices[:-1]), prices[-1])))
    return f"Totals are for {volume}, where {in_turn}."


def reviewers(scenario: Scenario) -> str:
    if (accuracy := review_of(scenario).accuracy) == 1:
        return "Every review is taken to be right."
    return f"Reviews are right {accuracy * 100:.6g}% of the time. Totals include their mistakes."


def times(ratio: float) -> str:
    """How many times one error outweighs another."""
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"


def _price(cost: Cost, currency: str) -> str:
    is_gain = cost.fixed < 0 and cost.column is None
    digits = formats.exact(abs(cost.fixed))
    digits += "0" * bool(currency and digits[-2:-1] == ".")  # 4.50, as money is written
    terms = [formats.with_currency(digits, cost.fixed < 0 and not is_gain, currency)]
    if cost.column is not None:
        factor = "" if cost.times == 1 else f"{formats.exact(cost.times)} × "
        terms = [*(terms if cost.fixed else []), f"{factor}its {cost.column}"]
    return f"{'gains' if is_gain else 'costs'} {' plus '.join(terms)}"
