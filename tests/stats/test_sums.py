import numpy as np
import pytest

from evaluator.stats.predictions import Predictions
from evaluator.stats.sums import cuts_met, weight_by

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize("cuts", [0, 1, 3, 255, 256, 1000])
def test_cuts_met_is_a_search_for_each_row(cuts):
    score, levels = RANDOM.random(2_000).round(2), np.sort(RANDOM.random(cuts).round(2))
    met = cuts_met(Predictions(RANDOM.random(2_000) < 0.3, score), levels)
    assert (met == (score[:, None] >= levels).sum(1)).all()


@pytest.mark.parametrize("weight", [None, RANDOM.random(200_000)])
def test_small_codes_are_summed_in_blocks_to_the_same_totals(weight):
    codes = RANDOM.integers(5, size=200_000, dtype=np.uint8)
    np.testing.assert_allclose(weight_by(codes, 7, weight), np.bincount(codes, weight, 7), rtol=1e-12)
