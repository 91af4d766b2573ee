"""A review band on the drifting sample, against pandas."""

import numpy as np
import pandas as pd
import pytest

from evaluator import formats
from evaluator.inputs.examples.samples import SAMPLES, load_sample
from evaluator.report.decision import decision
from evaluator.stats.choice.scenario import Cost, Review, Scenario
from evaluator.tasks.result import Result, task_of
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.tasks.timeline import timeline
from evaluator.tasks.words import Words
from evaluator.views.diagnose.time_board import time_board
from evaluator.views.present.band_board import present_band_board

LOW, HIGH, TODAY = 0.1, 0.6, 0.8
SCENARIO = Scenario(fp=Cost(15), fn=Cost(column="amount"), review=Review(4))
TASK = task_of(load_sample("drifting_fraud")).under(SCENARIO)
ALL = pd.read_csv(SAMPLES["drifting_fraud"].path)
ROWS = ALL.dropna(subset="label")


def cost(rows, low, high):
    score, is_fraud = rows.p_fraud, rows.label == "fraud"
    missed = rows.amount[is_fraud & (score < low)].sum()
    return missed + 15 * (~is_fraud & (score >= high)).sum() + 4 * score.between(low, high, "left").sum()


def frame_at(board, threshold):
    (stop,) = np.flatnonzero(board.control.values == threshold)
    return {name: column[stop] for name, column in board.frames.items()}


@pytest.mark.parametrize("month", [1, 10])
def test_each_month_is_of_the_whole_policy(month):
    frame = frame_at(time_board(timeline(TASK), (), [HIGH], review_from=LOW), HIGH)
    rows, everything = (each[each.date.str.startswith(f"2025-{month + 1:02}")] for each in (ROWS, ALL))
    assert frame[f"recall{month}"] == formats.percent((rows.p_fraud[rows.label == "fraud"] >= LOW).mean())
    assert frame[f"reviewed{month}"] == formats.percent(everything.p_fraud.between(LOW, HIGH, "left").mean())
    assert frame[f"cost{month}"] == formats.money(cost(rows, LOW, HIGH) * 1000 / len(rows))


def test_the_report_sets_the_policy_against_today_and_says_how_its_recall_fell():
    settings = Settings(rule=Rule(HIGH, review_from=LOW), scenario=SCENARIO, options={"Today": TODAY})
    found, frauds = decision(Result.of(TASK, settings)), ROWS[ROWS.label == "fraud"]
    assert f"Today (threshold 0.80) misses {(frauds.p_fraud < TODAY).sum()} " in found.expect[0]
    assert formats.saving(cost(ROWS, TODAY, TODAY) - cost(ROWS, LOW, HIGH)) in found.expect[0]
    before, after = map(formats.percent, (frauds.p_fraud >= LOW).groupby(frauds.date >= "2025-09").mean())
    assert f"The policy has not held since 2025-09: recall fell from {before} to {after}" in found.drift


def test_present_says_what_the_latest_months_would_miss():
    frame = frame_at(present_band_board(TASK, Words(), {}, [LOW]), LOW)
    frauds = ROWS[ROWS.label == "fraud"]
    share = (frauds.p_fraud[frauds.date >= "2025-10"] < LOW).mean()
    assert frame["missed_lately"] == f"{share * len(frauds):.0f}"
