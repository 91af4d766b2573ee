"""The grouped count that an engine runs: rows go in, and one line for each label and score comes back."""

from dataclasses import dataclass

import narwhals as nw
import numpy as np
import pandas as pd

from evaluator.inputs.engines import Lazy, fetch
from evaluator.inputs.limits import NeedsRows

#: Up to this many distinct scores, each is counted apart.
MOST_EXACT = 100_000
_MOST_LINES = 3_000_000
_ROWS_PROBED = 5 * MOST_EXACT
#: Significant digits in a bin's edges, counted from whichever of 0 and 1 is nearer.
_DIGITS, _MOST_DIGITS = 4, 15
#: Nearer to 0 or 1 than this power of ten, edges have three digits fewer, since there can be 300 such powers.
_FAR_TAIL = -9
#: Adding this and taking it away again rounds to a whole number: cheaply, and alike in every engine.
_ROUNDER = 1.5 * 2.0**52


@dataclass(frozen=True)
class Query:
    """A frame, and which of its columns have each role."""

    frame: Lazy
    labels: list[str]
    score: str | None
    weight: str | None


def count(query: Query) -> pd.DataFrame:
    """The query's columns, `rows`, and with weights `total` and `squares`. Bins add their top, `highest`."""
    if query.score is None or not query.frame.collect_schema()[query.score].is_numeric():
        return _exactly(query)
    digits = _DIGITS
    while True:
        lines = _in_bins(query, digits)
        wide = lines[lines["highest"] > lines[query.score]]
        if wide.empty:
            return lines
        if digits == _DIGITS and _may_be_few(query, wide[query.score].min(), wide["highest"].max()):
            exact = _grouped(query, [query.score], [], _MOST_LINES // 3)
            if exact is not None and exact[query.score].nunique() <= MOST_EXACT:
                return exact
        # Scores that crowd into a few bins leave room for finer ones.
        more = min(int(np.log10(MOST_EXACT / wide["bin"].nunique())), _MOST_DIGITS - digits)
        if more < 2:
            return lines
        digits += more


def _exactly(query: Query) -> pd.DataFrame:
    lines = _grouped(query, [query.score] if query.score else [], [], _MOST_LINES // 3)
    if lines is None:
        raise NeedsRows("so many different labels, or scores as text", "Cast the scores to numbers")
    return lines


def _in_bins(query: Query, digits: int) -> pd.DataFrame:
    assert query.score
    ends = [nw.col(query.score).min(), nw.col(query.score).max().alias("highest")]
    lines = _grouped(Query(_with_bin(query, digits), query.labels, None, query.weight), ["bin"], ends)
    if lines is None:
        raise NeedsRows("so many different labels", "Check --truth and --predicted")
    return lines


def _with_bin(query: Query, digits: int) -> Lazy:
    """Each round number is a bin, and so is the gap between two. A score that is not finite is its own."""
    assert query.score
    stored = query.frame.collect_schema()[query.score]
    score = _as_float(query.score, stored) if stored == nw.Decimal else nw.col(query.score).cast(nw.Float64)
    value, x, power, decimals, up, down, k, edge = map(
        nw.col, ("value", "x", "power", "decimals", "up", "down", "k", "edge")
    )
    distance = nw.when(x > 0.5).then(1 - x).otherwise(x).abs()
    # A float32 0.7 is a little under 0.7, and still has to meet it.
    met = edge.cast(nw.Float32).cast(nw.Float64) if stored == nw.Float32 else edge
    side = nw.when(x > met).then(0.5).otherwise(nw.when(x < met).then(-0.5).otherwise(0.0))
    return (
        query.frame.with_columns(value=score)
        .with_columns(x=nw.when(value.is_finite()).then(value.clip(-1e300, 1e300)).otherwise(0.0))
        .with_columns(power=(distance + 1e-280).log(10).floor())
        .with_columns(
            decimals=nw.when(power < _FAR_TAIL).then(digits - 4 - power).otherwise(digits - 1 - power)
        )
        # Two factors, because only the powers of ten above 1 are exact.
        .with_columns(
            up=nw.when(decimals > 0).then(10.0**decimals).otherwise(1.0),
            down=nw.when(decimals < 0).then(10.0 ** (0 - decimals)).otherwise(1.0),
        )
        .with_columns(k=x * up / down + _ROUNDER - _ROUNDER)
        .with_columns(edge=k * down / up)
        .with_columns(bin=nw.when(value.is_finite()).then((k + side) * down / up).otherwise(value))
    )


def _may_be_few(query: Query, low: object, high: object) -> bool:
    """False only on proof. It spares the engine from holding every distinct score to find that out."""
    assert query.score
    score = nw.col(query.score).cast(nw.Float64)
    between = query.frame.select(score).filter(score > float(low), score < float(high))  # type: ignore[arg-type]
    return bool(fetch(between.head(_ROWS_PROBED).select(score.n_unique())).iloc[0, 0] <= MOST_EXACT)


def _grouped(
    query: Query, keys: list[str], more: list[nw.Expr], most: int = _MOST_LINES
) -> pd.DataFrame | None:
    """None if there would be more than `most` lines."""
    frame, keys, sums = query.frame, [*query.labels, *keys], [nw.len().alias("rows"), *more]
    if query.weight:
        # Weights that the rules treat differently stay apart, and one of each kind comes back to be judged.
        weight, size = nw.col("w"), nw.col("w").abs()
        has_fraction = size.clip(0.0, 2.0**52) + 2.0**52 - 2.0**52 != size.clip(0.0, 2.0**52)
        kind = nw.when(weight < 0).then(-1.0).otherwise(nw.when(has_fraction).then(0.5).otherwise(1.0))
        frame = frame.with_columns(w=_as_float(query.weight, frame.collect_schema()[query.weight]))
        frame = frame.with_columns(
            kind=nw.when(weight.is_finite()).then(kind).otherwise(weight), square=weight * weight
        )
        keys.append("kind")
        sums += [
            weight.max().alias(query.weight),
            weight.sum().alias("total"),
            nw.sum("square").alias("squares"),
        ]
    lines = fetch(frame.group_by(keys).agg(sums).head(most + 1))
    return lines if len(lines) <= most else None


def _as_float(column: str, stored: nw.dtypes.DType) -> nw.Expr:
    """Narrow floats and decimals go through their text, which keeps the decimals that were written."""
    cells = nw.col(column)
    return (cells.cast(nw.String) if stored in (nw.Float32, nw.Decimal) else cells).cast(nw.Float64)
