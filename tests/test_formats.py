import math

import pytest

from evaluator import formats


@pytest.mark.parametrize(
    ("written", "value", "text"),
    [
        (formats.count, 7e9, "7,000,000,000"),
        (formats.count, 1234.56, "1,234.6"),
        (formats.count, 0.00042, "0.00042"),
        (formats.percent, 41 / 43, "95.3%"),
        (formats.percent, 0.99996, "99.996%"),
        (formats.percent, 0.00002, "0.002%"),
        (formats.percent, 1, "100.0%"),
        (formats.percent, math.nan, "undefined"),
        (formats.decimal, 0.9997, "0.9997"),
        (formats.decimal, -1e-17, "0.000"),
        (formats.exact, 0.999999993, "0.999999993"),
        (formats.exact, -0.0, "0"),
    ],
)
def test_numbers_as_text(written, value, text):
    assert written(value) == text
