"""Datasets from arrays that are already in memory."""

from typing import Any

import numpy as np

from evaluator.inputs.dataset import Dataset, MulticlassDataset
from evaluator.stats.predictions import Predictions


def from_arrays(
    y_true: Any, y_score: Any, positive: object = None, sample_weight: Any = None
) -> Dataset | MulticlassDataset:
    truth = np.asarray(y_true)
    weight = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
    is_positive = truth == (1 if positive is None else positive)
    model = Predictions(is_positive, np.asarray(y_score, dtype=float), weight, weight is not None)
    return Dataset(positive=str(1 if positive is None else positive), negative="0", models={"score": model})
