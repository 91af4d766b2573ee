"""The grouped count that an engine runs: rows go in, and one line for each label and score comes back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import narwhals.stable.v2 as nw
import pandas as pd

from evaluator.inputs.engines.dialects import Lazy, fetch
from evaluator.inputs.limits import NeedsRows
from evaluator.notices import Option

#: Up to this many distinct scores, each is counted apart.
MOST_EXACT = 100_000
_MOST_LINES = 3_000_000
_ROWS_PROBED = 5 * MOST_EXACT
#: The decimals of a bin's edges in mid-range. Each tenfold step towards 0 or 1 adds one; each away, one goes.
_FEWEST_DIGITS, _DIGITS, _MOST_DIGITS = 2, 4, 15
#: How far from 0 or 1 mid-range reaches: a little past a round number, so that one is never in doubt.
_MID_RANGE = 0.5001
#: Any score nearer than this shares one bin, which keeps the arithmetic finite.
_NEAREST = 1e-280


@dataclass(frozen=True)
class Query:
    """A frame, and which of its columns have each role."""

    frame: Lazy
    #: Rows that differ in any of these are counted apart: labels, groups, folds and periods.
    keys: list[str]
    score: str | None = None
    weight: str | None = None
    sampled: bool = False
    #: Columns to sum, for costs.
    amounts: Sequence[str] = ()
    #: Other models' scores. Each line brings one of them, which shows whether they are missing.
    rivals: Sequence[str] = ()


def count(query: Query) -> pd.DataFrame:
    """The query's columns, `rows`, and with weights `total` and `squares`. Bins add their top, `highest`.

    Each amount adds `NAME_total` and `NAME_squares`.
    """
    if query.score is None or not query.frame.collect_schema()[query.score].is_numeric():
        return _exactly(query)
    digits = _DIGITS
    while (lines := _in_bins(query, digits)) is None:  # many groups and periods leave room for fewer bins
        if (digits := digits - 1) < _FEWEST_DIGITS:
            remedy = ("Check ", Option("truth"), " and ", Option("group"), ", or give a longer ")
            raise NeedsRows("so many different labels, groups and periods", *remedy, Option("period"))
    while not (wide := lines[lines["highest"] > lines[query.score]]).empty and digits >= _DIGITS:
        if digits == _DIGITS and _may_be_few(query, wide[query.score].min(), wide["highest"].max()):
            exact = _grouped(query, [query.score], [], _MOST_LINES // 3)
            if exact is not None and exact[query.score].nunique() <= MOST_EXACT:
                return exact
        # Scores that crowd into a few bins leave room for finer ones.
        more = min(int(math.log10(MOST_EXACT / wide["bin"].nunique())), _MOST_DIGITS - digits)
        if more < 2 or (finer := _in_bins(query, digits + more)) is None:
            break
        lines, digits = finer, digits + more
    return lines


def _exactly(query: Query) -> pd.DataFrame:
    lines = _grouped(query, [query.score] if query.score else [], [], _MOST_LINES // 3)
    if lines is None:
        raise NeedsRows("so many different labels, or scores as text", "Cast the scores to numbers")
    return lines


def _in_bins(query: Query, digits: int) -> pd.DataFrame | None:
    assert query.score
    ends = [nw.col(query.score).min(), nw.col(query.score).max().alias("highest")]
    return _grouped(replace(query, frame=_with_bin(query, digits)), ["bin"], ends, _MOST_LINES)


def _with_bin(query: Query, digits: int) -> Lazy:
    """Each round number is a bin, and so is the gap between two. A score that is not finite is its own."""
    assert query.score
    stored = query.frame.collect_schema()[query.score]
    score = _as_float(query.score, stored) if stored == nw.Decimal else nw.col(query.score).cast(nw.Float64)
    x, distance, scale, steps = map(nw.col, ("x", "distance", "scale", "steps"))
    nearest = _rounded(steps)
    # Dividing by a scale below 1 can miss the whole number by a hair.
    edge = nw.when(scale < 1.0).then(_rounded(nearest / scale)).otherwise(nearest / scale)
    # A float32 0.7 is a little under 0.7, and still has to meet it.
    met = _to_24_bits(edge) if stored == nw.Float32 else edge
    beside_edge = (nearest + (_one_if(x > met) - _one_if(x < met)) * 0.5) / scale
    # Nearly all scores are too far from an edge for rounding to matter, and engines skip the rest for them.
    middle = (
        nw.when((steps - nearest).abs() > steps.abs() * 1e-7)
        .then((steps.floor() + 0.5) / scale)
        .otherwise(nw.when(x.is_finite()).then(beside_edge).otherwise(x))
    )
    return (
        query.frame.with_columns(x=score)
        .with_columns(distance=(x - _one_if(x > 0.5)).abs())
        .with_columns(scale=_scale(distance, digits))
        .with_columns(steps=x * scale)
        .with_columns(bin=middle)
    )


def _scale(distance: nw.Expr, digits: int) -> nw.Expr:
    """Bins to a unit, at this distance from 0 or 1. For usual scores, comparisons beat a logarithm."""
    decimals = _rounded(digits - 0.5 + math.log10(_MID_RANGE) - (distance + _NEAREST).log(10))
    # Past nine steps towards 0 or 1 there can be 300 more, so those have three decimals fewer.
    inward, outward = 10.0 ** (decimals - 3.0), 10.0**decimals
    for step in reversed(range(9)):
        is_reached = distance >= _MID_RANGE / 10 ** (step + 1)
        inward = nw.when(is_reached).then(10.0 ** (digits + step)).otherwise(inward)
    for step in reversed(range(1, 5)):
        outward = nw.when(distance < _MID_RANGE * 10**step).then(10.0 ** (digits - step)).otherwise(outward)
    return nw.when(distance < _MID_RANGE).then(inward).otherwise(outward)


def _one_if(condition: nw.Expr) -> nw.Expr:
    return condition.cast(nw.Float64)


def _rounded(value: nw.Expr) -> nw.Expr:
    """A sum this large has no room for a fraction. Unlike `round`, that is quick and alike in each engine."""
    return value + 1.5 * 2.0**52 - 1.5 * 2.0**52


def _to_24_bits(value: nw.Expr) -> nw.Expr:
    """Veltkamp's splitting, which gives the nearest float32 without a cast that could overflow."""
    spread = value * (2.0**29 + 1)
    return spread - (spread - value)


def _may_be_few(query: Query, low: float, high: float) -> bool:
    """False only on proof. It spares the engine from holding every distinct score to find that out."""
    assert query.score
    score = nw.col(query.score).cast(nw.Float64)
    between = query.frame.select(score).filter(score > float(low), score < float(high))
    return bool(fetch(between.head(_ROWS_PROBED).select(score.n_unique())).iloc[0, 0] <= MOST_EXACT)


def _grouped(query: Query, keys: list[str], more: list[nw.Expr], most: int) -> pd.DataFrame | None:
    """None if there would be more than `most` lines."""
    frame, schema = query.frame, query.frame.collect_schema()
    # Numbers that the rules treat differently stay apart, and one of each kind comes back to be judged.
    kinds: dict[str, nw.Expr] = {}
    summed: dict[str, nw.Expr] = {}
    weight = _as_float(query.weight, schema[query.weight]) if query.weight else nw.lit(1.0)
    for column in (*query.amounts, *query.rivals):
        value = nw.col(column).cast(nw.Float64)
        kinds[column] = nw.when(value.is_finite()).then(0.0).otherwise(value)
    if query.weight:
        kind = _one_if(weight < 0.0) + 2.0 * _one_if(_rounded(weight) != weight)
        kinds[query.weight] = nw.when(weight.is_finite()).then(kind).otherwise(weight)
        summed |= {"total": weight, "squares": weight * weight}
    for column in query.amounts:
        amount = _as_float(column, schema[column])
        squares = amount * amount * weight * (weight if query.sampled else 1.0)
        summed |= {f"{column}_total": amount * weight, f"{column}_squares": squares}
    apart = {f"{column}_kind": kind for column, kind in kinds.items()}
    judged = {column: nw.col(column) for column in query.rivals}
    judged |= {query.weight: weight} if query.weight else {}
    if apart:
        frame = frame.with_columns(**apart, **summed, **{f"{name}_one": one for name, one in judged.items()})
    ones = (nw.max(f"{name}_one").alias(name) for name in judged)
    sums = [nw.len().alias("rows"), *more, *ones, *map(nw.sum, summed)]
    lines = fetch(frame.group_by([*query.keys, *keys, *apart]).agg(sums).head(most + 1))
    return lines if len(lines) <= most else None


def _as_float(column: str, stored: nw.dtypes.DType) -> nw.Expr:
    """Narrow floats and decimals go through their text, which keeps the decimals that were written."""
    cells = nw.col(column)
    return (cells.cast(nw.String) if stored in (nw.Float32, nw.Decimal) else cells).cast(nw.Float64)
