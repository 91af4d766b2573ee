"""Numbers that a person types, in a page, an option or a goal. They are read as a cell of a file is."""

import math
import unicodedata
from numbers import Real

import pandas as pd

from evaluator.inputs.cells.numbers import parse_numbers
from evaluator.notices import InputError, quoted


class NotANumber(InputError):
    """Unlike a number that is unclear or out of range, it may be something else, such as a column's name."""


def number(typed: object, example: str = "0.35 or 35%", likely: str | None = None) -> float:
    """1,5 is 1.5 and 29% is 0.29. `likely` is the decimal mark to assume in 1,500, which is else refused."""
    text = str(typed).strip()
    if isinstance(typed, Real) and not isinstance(typed, bool) and "/" not in text:
        values = [float(text)]  # through its text, so that a float32 0.7 is 0.7, as it is among the scores
    else:
        numbers = parse_numbers(pd.Series([text]), likely=_own_mark(text) if "%" in text else likely)
        if numbers.doubtful:
            readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
            raise InputError(f"{quoted(text)} could be {readings}. Type one of those.")
        values = numbers.values.ravel().tolist()
    if len(values) != 1 or not math.isfinite(values[0]):
        raise NotANumber(f"{quoted(text)} is not a number such as {example}.")
    return values[0]


def _own_mark(text: str) -> str:
    """Percentages do not come in thousands, so a mark in one is the decimal mark."""
    return "comma" if "," in text else "point"


def _amount_of_cases(typed: object, example: str) -> tuple[float, bool]:
    """With whether it is whole. Cases do not come in thousandths, so 50,000 and 50.000 are the same."""
    text = str(typed)
    value = number(typed, example, "comma" if "." in text else "point")
    return value, "%" not in text and value % 1 == 0


def cases_or_share(typed: object) -> tuple[float, bool]:
    """With whether it is a number of cases, such as 100, and not a share, such as 5% or 0.05."""
    value, is_cases = _amount_of_cases(typed, "100 or 5%")
    if value < 0 or (value > 1 and not is_cases):
        raise InputError(f"{quoted(typed)} is neither a whole number of cases nor a share from 0% to 100%.")
    return value, is_cases


def cases(typed: object) -> float:
    value, is_cases = _amount_of_cases(typed, "100")
    if value < 0 or not is_cases:
        raise InputError(f"{quoted(typed)} is not a whole number of cases.")
    return value


def percentage(text: str) -> float:
    """A share, from a box that shows percentages. There 90 can only mean 90%."""
    share = number(text, "5% or 0.05", _own_mark(text))
    if 1 < share <= 100 and "%" not in text:
        return percentage(f"{text}%")
    if not 0 <= share <= 1:
        raise InputError(f"{quoted(text)} is not a share from 0% to 100%.")
    return share


def amount(typed: object, currency: str) -> tuple[float, str]:
    """A sum such as 12 or $12, with its currency: the one in use, or else the sign that was typed."""
    if not isinstance(typed, str):
        return number(typed, "25"), currency
    text = typed.replace(currency, "")
    signs = [letter for letter in text if unicodedata.category(letter) == "Sc"]
    value = number(text.replace(signs[0], "", 1).replace(" ", "") if signs else text, "25 or $25")
    if "%" in text:
        raise InputError(f"A cost is an amount, not {quoted(typed)}. A column can give each case its own.")
    if signs and currency:
        raise InputError(f"{quoted(typed)} is not in the currency of the other costs, {quoted(currency)}.")
    return value, currency or "".join(signs)
