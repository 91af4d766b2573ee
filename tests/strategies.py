"""Hypothesis strategies for predictions."""

import numpy as np
from hypothesis import strategies as st

from evaluator.stats.predictions import Predictions

TIED_SCORES = st.integers(0, 10).map(lambda tenth: tenth / 10)
ANY_SCORES = st.floats(-1e6, 1e6, allow_subnormal=False)


@st.composite
def predictions(draw, weighted=None):
    """Both classes, with or without ties and weights."""
    labels = draw(st.permutations([True, False, *draw(st.lists(st.booleans(), max_size=30))]))

    def column(values):
        return np.array(draw(st.lists(values, min_size=len(labels), max_size=len(labels))), dtype=float)

    scores = column(draw(st.sampled_from([TIED_SCORES, ANY_SCORES])))
    if draw(st.booleans()) if weighted is None else weighted:
        return Predictions(np.array(labels), scores, column(st.floats(0.01, 100)), sampled=True)
    return Predictions(np.array(labels), scores)
