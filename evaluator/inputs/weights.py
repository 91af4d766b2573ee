"""What a column of weights or counts may hold."""

import numpy as np

from evaluator.inputs.cells.columns import Column
from evaluator.notices import InputError, Option, quoted
from evaluator.stats.arrays import Bools, Floats
from evaluator.stats.choice.scenario import LARGEST, MOST_CASES, SMALLEST


def checked_weights(column: Column, weights: Floats, are_counts: bool, kept: Bools | slice) -> Floats:
    """`weights` are the column's numbers, with NaN for a blank. Some row that is `kept` must have weight."""
    if weights.ndim > 1:
        raise InputError(f"Column {quoted(column.name)} holds vectors, not one weight a row.")
    column.refuse(weights < 0, "is negative, which a weight cannot be")
    most = MOST_CASES if are_counts else LARGEST
    column.refuse(weights > most, f"is over the limit of {most:g}")
    if are_counts:
        fault = "is not a whole number of cases. For sampling weights, use "
        column.refuse(weights % 1 > 0, fault, Option("weight"))
    elif not np.any(weights >= SMALLEST):
        column.refuse(weights > 0, f"is below {SMALLEST:g}, as all the weights are. Scale them up")
    weights = np.where(weights < SMALLEST**2, 0, weights)  # as good as nothing, and their squares underflow
    if not weights[kept].any():
        raise InputError(f"Every row has a weight of zero in {quoted(column.name)}.")
    return weights
