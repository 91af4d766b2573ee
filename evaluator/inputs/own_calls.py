"""A file's own predicted labels, beside its scores: whether a threshold makes the same calls."""

import math
from dataclasses import dataclass

from evaluator import formats
from evaluator.notices import Notice, Option, quoted


@dataclass(frozen=True)
class OwnCalls:
    column: str
    #: The highest score that the file calls negative, and the lowest that it calls positive.
    highest_passed: float
    lowest_flagged: float

    def notices(self, threshold: float) -> list[Notice]:
        low, high = self.highest_passed, self.lowest_flagged
        if low <= threshold <= high:  # at either end, rounding may have moved a score onto the threshold
            return []
        text = f"The file's own predicted labels ({quoted(self.column)}) differ from the calls at"
        if low > high:
            text += " any threshold. To evaluate them instead, give them as "
            return [Notice("own_calls_differ", text, Option("predicted"), " with no ", Option("scores"), ".")]
        text += f" {formats.exact(threshold)}. A threshold of {formats.exact(self.cut)} reproduces them"
        return [
            Notice("own_calls_differ", text + (", but for ties." if low == high else "."), threshold=self.cut)
        ]

    @property
    def cut(self) -> float:
        """The shortest number that makes the file's calls."""
        low, high = self.highest_passed, self.lowest_flagged
        if math.isfinite(high - low):
            middle = low / 2 + high / 2
        else:  # the file calls every case the same
            middle = high if high < math.inf else low + (abs(low) or 1) / 10
        rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
        return next((cut for cut in rounded if low < cut <= high), high)
