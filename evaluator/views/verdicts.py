"""Differences between models in words, and as bars beside a line at zero."""

import math
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from evaluator import formats
from evaluator.board.format import Frames
from evaluator.stats.differences import Comparison, Verdict

_SMALLEST_P = 0.001


def verdict_words(verdict: Verdict, names: Sequence[str]) -> str:
    if verdict.leader is None:
        return "Undefined here"
    leader = names[verdict.leader]
    if verdict.is_clear:
        return f"{leader} is {'better' if len(names) == 2 else 'best'}"
    if not verdict.beaten:
        return "Too close to call"
    close = [leader, *(names[model] for model in verdict.too_close)]
    return f"Too close to call between {', '.join(close[:-1])} and {close[-1]}"


def p_words(p: float) -> str:
    if math.isnan(p):
        return "too few cases to test"
    # Rounded down, so that a finding never reads as 0.05.
    return f"p < {_SMALLEST_P}" if p < _SMALLEST_P else f"p = {math.floor(p * 1000) / 1000:.3f}"


def verdict_frames(
    name: str, comparison: Comparison, models: Sequence[str], written: Callable[[float], str], stops: int
) -> Frames:
    """The verdict (`NAME_verdict`), the leader's narrowest lead, and each pair's difference (`NAME0` and on).

    A comparison of areas is the same at every stop.
    """
    pairs = comparison.differences
    value, low, high, p = (
        np.array([np.ravel(getattr(pair, part)) for pair in pairs])
        for part in ("value", "low", "high", "p_corrected")
    )

    def signed(difference: float) -> str:
        return ("+" if difference > 0 else "") + written(difference).replace("-", "−")

    def interval(start: float, end: float) -> str:
        return "no interval" if math.isnan(start + end) else f"{signed(start)} to {signed(end)}"

    def narrowest_lead(verdict: Verdict, stop: int) -> str:
        own = [verdict.leader in (pair.a, pair.b) for pair in pairs]
        if not any(own):
            return ""
        index = min(compress(range(len(pairs)), own), key=lambda index: abs(value[index, stop]))
        a, b, ends = pairs[index].a, pairs[index].b, np.array([low[index, stop], high[index, stop]])
        if a != verdict.leader:
            a, b, ends = b, a, -ends[::-1]
        lead, test = abs(value[index, stop]), f"({interval(*ends)}; {p_words(p[index, stop])})"
        if not lead:
            return f"{models[a]} is level with {models[b]} {test}."
        return f"{models[a]} leads {models[b]} by {written(lead)} {test}."

    verdicts = [comparison.verdict(stop) for stop in range(value.shape[1])]
    frames: Frames = {
        f"{name}_verdict": [verdict_words(verdict, models) for verdict in verdicts],
        f"{name}_lead": [narrowest_lead(verdict, stop) for stop, verdict in enumerate(verdicts)],
        f"{name}_clear": [verdict.is_clear for verdict in verdicts],
    }
    reach = 2 * np.nan_to_num(np.abs([value, low, high])).max() or 1
    for index, pair in enumerate(pairs):
        frames |= {
            f"{name}{index}": formats.each(signed, value[index]),
            f"{name}_range{index}": list(map(interval, low[index].tolist(), high[index].tolist())),
            f"{name}_p{index}": formats.each(p_words, p[index]),
            f"{name}_clear{index}": (np.ravel(pair.winner) >= 0).tolist(),
        }
        for part, values in {"at": value, "low": low, "high": high}.items():
            frames[f"{name}_{part}{index}"] = (0.5 + values[index] / reach).round(3).tolist()
    return {column: list(values) * (stops // len(values)) for column, values in frames.items()}
