import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.board.stops import MOST_STOPS, threshold_control
from evaluator.charts.score_axis import ScoreAxis
from evaluator.stats.counts import CountTable
from evaluator.stats.predictions import Predictions
from tests.strategies import predictions


def control_of(rows, stretched=None, include=()):
    table = CountTable.of(rows)
    return table, threshold_control(table, ScoreAxis.of(table, stretched), include)


@given(predictions(), st.booleans())
def test_small_data_stops_at_every_outcome_and_labels_are_exact(rows, stretched):
    _, control = control_of(rows, stretched, [0.123456789])
    flagged = {int((rows.score >= float(label)).sum()) for label in control.labels}
    assert flagged == {0} | {int((rows.score >= score).sum()) for score in rows.score}
    assert list(map(float, control.labels)) == control.values.tolist()
    assert "0.123456789" in control.labels
    assert (np.diff(control.positions) >= 0).all()


@pytest.mark.parametrize("stretched", [False, True])
@pytest.mark.parametrize("squash", [lambda x: 1 / (1 + np.exp(9 - 2 * x)), np.exp, lambda x: x * 1e-30])
def test_large_rare_data_has_few_stops_and_small_steps_in_recall(squash, stretched):
    random = np.random.default_rng(0)
    truth = random.random(200_000) < 0.005
    table, control = control_of(Predictions(truth, squash(random.normal(2 * truth))), stretched)
    assert len(control.values) <= MOST_STOPS
    assert np.abs(np.diff(table.at(control.values).tp)).max() < truth.sum() / 100
