import numpy as np

from evaluator.charts import outlines, theme


def corners(path):
    return (np.array(path[1:].split(), int).reshape(-1, 2).cumsum(axis=0) / outlines.UNITS).tolist()


def test_a_stepped_curve_drops_before_it_moves_across():
    trace = theme.line([0, 0.5, 1], [1, 0.8, 0.4], "", shape="vh")
    assert corners(outlines.curve(trace)) == [[0, 1], [0, 0.8], [0.5, 0.8], [0.5, 0.4], [1, 0.4]]


def test_bars_start_and_end_on_their_base():
    path = outlines.bars([0, 0.5, 1], [0.25, 0.75], base=1)
    assert corners(path) == [[0, 1], [0, 1.25], [0.5, 1.25], [0.5, 1.75], [1, 1.75], [1, 1]]


def test_undefined_points_are_left_out():
    assert outlines.dots([0.1, np.nan], [0.2, 0.3]) == "M100 200h0"
