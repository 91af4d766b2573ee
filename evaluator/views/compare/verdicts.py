"""Differences between models in words, and as bars beside a line at zero."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from evaluator import formats
from evaluator.board.format import Frames
from evaluator.stats.comparison.differences import Comparison, Verdict


def verdict_words(verdict: Verdict, names: Sequence[str]) -> str:
    if verdict.leader is None:
        return "Undefined here"
    if verdict.is_clear:
        return f"{names[verdict.leader]} is {'better' if len(names) == 2 else 'best'}"
    return "Too close to call"


def p_words(p: float) -> str:
    if math.isnan(p):
        return "too few cases to test"
    return "p < 0.001" if p < 0.001 else f"p = {formats.p_value(p)}"


def verdict_frames(
    name: str, comparison: Comparison, models: Sequence[str], written: Callable[[float], str]
) -> Frames:
    """The verdict (`NAME_verdict`), the least sure lead, and each pair's difference (`NAME0` and on).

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

    def least_sure_lead(verdict: Verdict, stop: int) -> str:
        own = [index for index, pair in enumerate(pairs) if verdict.leader in (pair.a, pair.b)]
        if not own:
            return ""
        index = max(own, key=lambda index: (np.fmin(p[index, stop], 1), -abs(value[index, stop])))
        a, b, ends = pairs[index].a, pairs[index].b, np.array([low[index, stop], high[index, stop]])
        if a != verdict.leader:
            a, b, ends = b, a, -ends[::-1]
        ends = ends if comparison.higher_is_better else -ends[::-1]
        lead = abs(value[index, stop])
        standing = f"leads {models[b]} by {written(lead)}" if lead else f"is level with {models[b]}"
        words = f"{models[a]} {standing} ({interval(*ends)}; {p_words(p[index, stop])})."
        if verdict.beaten and verdict.too_close:
            words += f" It clearly beats {len(verdict.beaten)} of the {len(own)} others."
        return words

    verdicts = [comparison.verdict(stop) for stop in range(value.shape[1])]
    frames: Frames = {
        f"{name}_verdict": [verdict_words(verdict, models) for verdict in verdicts],
        f"{name}_lead": [least_sure_lead(verdict, stop) for stop, verdict in enumerate(verdicts)],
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
    return frames
