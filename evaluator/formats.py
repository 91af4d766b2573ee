"""Numbers as people read them, the same on every page and in the terminal."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

UNDEFINED = "undefined"


def count(value: float) -> str:
    """In full. Weighted counts keep enough decimals to tell them from whole ones."""
    if value % 1 == 0 or math.isclose(value, round(value), rel_tol=1e-13):
        return f"{value:,.0f}"
    return f"{value:,.1f}" if abs(value) >= 10 else f"{value:.3g}"


def percent(share: float) -> str:
    if 0.001 <= share <= 0.999:  # nearly all of a board's thousands, in a third of the time
        return f"{100 * share:.1f}%"
    return UNDEFINED if math.isnan(share) else f"{100 * share:z,.{_decimals(share) - 2}f}%"


def decimal(value: float) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:z,.{_decimals(value)}f}"


def _decimals(value: float) -> int:
    """Three, or as many as keep a value that is nearly 0 or 1 from looking like it."""
    gap = min(abs(value), abs(1 - value))
    return math.ceil(-math.log10(gap)) if 1e-12 < gap < 0.001 else 3


def p_value(p: float) -> str:
    """Rounded down, so that a finding never reads as 0.05."""
    return UNDEFINED if math.isnan(p) else "<0.001" if p < 0.001 else f"{math.floor(p * 1000) / 1000:.3f}"


def money(value: float, currency: str = "") -> str:
    """Whole units from 100 up, and cents or three digits below."""
    if math.isnan(value):
        return UNDEFINED
    size = abs(value)
    digits = f"{size:,.0f}" if size >= 100 else f"{size:.2f}" if size >= 0.1 else f"{size:.3g}"
    return with_currency(digits.removesuffix(".00"), value < 0, currency)


def saving(value: float, currency: str = "") -> str:
    return f"{money(abs(value), currency)} {'lost' if value < 0 else 'saved'}"


def with_currency(digits: str, negative: bool, currency: str) -> str:
    """A sign such as $ goes before the number, and a name such as EUR after it."""
    sign = "-" if negative else ""
    return f"{sign}{digits} {currency}" if currency[-1:].isalpha() else f"{sign}{currency}{digits}"


def exact(value: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def plural(number: float, noun: str) -> str:
    return f"{count(number)} {noun}{'' if number == 1 else 's'}"


def each(written: Callable[[float], str], values: ArrayLike) -> list[str]:
    """Format a column. Neighbouring stops often share a value, so each is formatted once."""
    distinct, position = np.unique(np.ravel(values), return_inverse=True)
    texts = list(map(written, distinct.tolist()))
    return list(map(texts.__getitem__, position.tolist()))


def span(low: str, high: str) -> str:
    """An interval from its two ends as text; nothing where it is undefined."""
    if UNDEFINED in (low, high):
        return ""
    return f"{low} to {high}" if low.startswith("-") else f"{low.removesuffix('%')}–{high}"
