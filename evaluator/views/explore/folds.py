"""Cross-validation folds on Explore: each one's curve behind the pooled one, and their mean and SD."""

from collections.abc import Sequence

import numpy as np

from evaluator import formats
from evaluator.board.format import Frames
from evaluator.stats.arrays import Floats
from evaluator.stats.counts import Counts
from evaluator.stats.curves import curve_counts
from evaluator.stats.metrics import METRICS
from evaluator.tasks.catalogue import AREAS
from evaluator.tasks.parts import Part, mean_and_sd
from evaluator.views.panels import written

_MOST_DRAWN = 25


def fold_curves(folds: Sequence[Part]) -> list[Counts]:
    return [curve_counts(fold.table) for fold in folds[:_MOST_DRAWN] if fold.table.has_both_classes]


def across_frames(folds: Sequence[Part], thresholds: Floats, keys: Sequence[str]) -> Frames:
    """`KEY_across` is the mean and SD over the folds, of these metrics and of both areas."""
    counts = [fold.table.at(thresholds) for fold in folds]
    values = {key: np.array([METRICS[key].compute(own) for own in counts]) for key in keys}
    values |= {key: np.array([getattr(fold.task.areas, key) for fold in folds]) for key in AREAS}
    return {f"{key}_across": _means_with_sds(key, each) for key, each in values.items()}


def _means_with_sds(key: str, values: Floats) -> list[str]:
    texts = zip(*(written(key, each) for each in mean_and_sd(values)), strict=True)
    return [mean if sd == formats.UNDEFINED else f"{mean} ± {sd}" for mean, sd in texts]
