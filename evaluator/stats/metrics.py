"""Metrics of a confusion matrix. Each is one record that the pages, the CLI and the tests all read."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evaluator.stats.arrays import Floats, ratio
from evaluator.stats.counts import CELLS, Counts


@dataclass(frozen=True)
class Metric:
    key: str
    name: str
    #: What it tells, in plain words.
    meaning: str
    #: With `{tp}` and the like where the counts go.
    formula: str
    #: NaN where undefined.
    compute: Callable[[Counts], Floats]
    undefined_when: str
    #: The cells that it counts, and those that it is a share of.
    numerator: tuple[str, ...] = CELLS
    denominator: tuple[str, ...] = CELLS
    #: A share of cases, shown as a percentage.
    is_share: bool = False
    lowest: float = 0
    higher_is_better: bool = True


def _share(
    key: str,
    name: str,
    meaning: str,
    part: str,
    whole: str,
    undefined_when: str,
    higher_is_better: bool = True,
) -> Metric:
    numerator, denominator = tuple(part.split()), tuple(whole.split())

    def written(cells: tuple[str, ...]) -> str:
        terms = " + ".join(f"{{{cell}}}" for cell in cells)
        return "{total}" if cells == CELLS else f"({terms})" if len(cells) > 1 else terms

    return Metric(
        key,
        name,
        meaning,
        f"{written(numerator)} / {written(denominator)}",
        lambda counts: ratio(counts.sum(numerator), counts.sum(denominator)),
        undefined_when,
        numerator,
        denominator,
        is_share=True,
        higher_is_better=higher_is_better,
    )


def f_beta(counts: Counts, beta: float = 1) -> Floats:
    caught = (1 + beta**2) * counts.tp
    return ratio(caught, caught + beta**2 * counts.fn + counts.fp)


def _balanced_accuracy(c: Counts) -> Floats:
    return (ratio(c.tp, c.tp + c.fn) + ratio(c.tn, c.tn + c.fp)) / 2


def _mcc(c: Counts) -> Floats:
    spread = np.sqrt((c.tp + c.fp) * (c.tn + c.fn)) * np.sqrt((c.tp + c.fn) * (c.tn + c.fp))
    return np.clip(ratio(c.tp * c.tn - c.fp * c.fn, spread), -1, 1)


def _kappa(c: Counts) -> Floats:
    return ratio(
        2 * (c.tp * c.tn - c.fp * c.fn), (c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn)
    )


_ALL = " ".join(CELLS)
_NO_CASES, _NO_POSITIVES, _NO_NEGATIVES = (
    f"there are no {kind}" for kind in ("cases", "positives", "negatives")
)

METRICS = {
    metric.key: metric
    for metric in (
        _share("accuracy", "Accuracy", "Calls that are right", "tp tn", _ALL, _NO_CASES),
        _share("error_rate", "Error rate", "Calls that are wrong", "fp fn", _ALL, _NO_CASES, False),
        _share("precision", "Precision", "Flags that are right", "tp", "tp fp", "nothing is flagged"),
        _share("recall", "Recall", "Positives caught", "tp", "tp fn", _NO_POSITIVES),
        _share("specificity", "Specificity", "Negatives cleared", "tn", "tn fp", _NO_NEGATIVES),
        _share("npv", "NPV", "All-clears that are right", "tn", "tn fn", "everything is flagged"),
        _share(
            "false_alarm_rate", "False-alarm rate", "Negatives flagged", "fp", "fp tn", _NO_NEGATIVES, False
        ),
        _share("flagged", "Share flagged", "Cases flagged", "tp fp", _ALL, _NO_CASES),
        Metric(
            "f1",
            "F1",
            "Precision with recall",
            "2×{tp} / (2×{tp} + {fp} + {fn})",
            f_beta,
            "there are no positives and nothing is flagged",
            ("tp",),
            ("tp", "fp", "fn"),
        ),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "Both classes count the same",
            "({tp} / ({tp} + {fn}) + {tn} / ({tn} + {fp})) / 2",
            _balanced_accuracy,
            "there is only one class",
            ("tp", "tn"),
        ),
        Metric(
            "mcc",
            "MCC",
            "Correlation of calls and truth",
            "({tp}×{tn} − {fp}×{fn}) / √(product of the row and column totals)",
            _mcc,
            "the truth or the calls are all of one class",
            lowest=-1,
        ),
        Metric(
            "kappa",
            "Cohen's kappa",
            "Agreement beyond chance",
            "2×({tp}×{tn} − {fp}×{fn}) / (flagged × negatives + cleared × positives)",
            _kappa,
            "the truth and the calls are all of the same class",
            lowest=-1,
        ),
    )
}
