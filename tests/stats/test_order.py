import numpy as np
import pytest

from evaluator.stats.arrays import ascending_order

RANDOM = np.random.default_rng(0)
VALUES = {
    "none": np.zeros(0),
    "both signs": RANDOM.normal(size=5_000),
    "ties": RANDOM.normal(size=5_000).round(1),
    "the last bits alone differ": RANDOM.choice([-1, 1], 5_000)
    * (1 + RANDOM.integers(900, size=5_000) * 2e-16),
    "the ends": RANDOM.choice([0.0, -0.0, 5e-324, -5e-324, 1.7e308, -1.7e308, np.inf, -np.inf], 4_096),
}


@pytest.mark.parametrize("values", VALUES.values(), ids=VALUES)
def test_the_order_is_that_of_a_stable_sort(values):
    assert ascending_order(values).tolist() == sorted(range(len(values)), key=values.__getitem__)
