"""Partial AUC, the equal error rate and recall at fixed rates, through the command and the API."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

import evaluator
from evaluator.charts.tail_curves import RocView
from evaluator.cli import main
from evaluator.inputs.examples import demo
from evaluator.stats.counts import CountTable
from evaluator.stats.predictions import Predictions, Tally
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.tails import READINGS, works_at_low_rates
from evaluator.views.tails import RocViews
from tests.synthetic import synthetic

TRUTH, SCORE = synthetic(4000, 0.2, 2.5)
WEAK = SCORE ** np.random.default_rng(1).lognormal(0, 2, 4000)


@pytest.fixture
def run(tmp_path):
    pd.DataFrame({"label": TRUTH.astype(int), "weak": WEAK, "strong": SCORE}).to_csv(
        tmp_path / "a.csv", index=False
    )
    return lambda text: CliRunner().invoke(main, ["evaluate", str(tmp_path / "a.csv"), *text.split()])


def codes(point):
    return [notice.code for notice in point.notices]


def test_the_rate_is_saved_and_gated(run, tmp_path):
    found = json.loads(run(f"--score strong --json --max-fpr 2% --save-settings {tmp_path}/s.json").stdout)
    assert found["metrics"]["partial_auc"] == pytest.approx(roc_auc_score(TRUTH, SCORE, max_fpr=0.02))
    assert [(row["fpr"], row["too_few_negatives"]) for row in found["recall_at_fpr"]] == [
        (0.1, False),
        (0.02, False),
        (0.01, False),
        (0.001, True),
    ]
    assert found["recall_at_fpr"][1]["recall"] == found["metrics"]["recall_at_max_fpr"]
    assert run(f"--settings {tmp_path}/s.json --require partial_auc>=0.7 --require eer<=20%").exit_code == 0
    assert run(f"--settings {tmp_path}/s.json --require recall_at_max_fpr>=0.9").exit_code == 1
    assert "no highest false-alarm rate is set" in run("--score strong --require partial_auc>=0.5").stdout


@pytest.mark.parametrize("rate", ["0", "1.5", "-0.1", "low"])
def test_a_bad_rate_is_refused(run, rate):
    assert run(f"--score strong --max-fpr {rate}").exit_code == 2


def test_models_are_compared_at_the_rate(run):
    found = json.loads(run("--score weak --score strong --json --max-fpr 0.01").stdout)
    for key in READINGS:
        assert found["verdicts"][key] == {"leader": "strong", "beats": ["weak"], "too_close": []}
        weak, strong = (found["models"][name]["metrics"][key] for name in ("weak", "strong"))
        assert found["comparisons"][0][f"{key}_difference"] == pytest.approx(weak - strong)
    untested = run("--score weak --score strong --max-fpr 0.001").stdout
    assert "too few cases to test" in untested


def test_too_few_negatives_are_said_for_any_rate_asked():
    evaluation = evaluator.evaluate(TRUTH, SCORE)
    assert "too_few_for_rate" not in codes(evaluation.assume(max_fpr=0.01))
    assert "too_few_for_rate" in codes(evaluation.assume(max_fpr=0.001))
    assert "too_few_for_rate" in codes(evaluation.choose("specificity>=0.999"))
    # Weights make the negatives stand for more, and tell no more.
    weighted = evaluator.evaluate(TRUTH, SCORE, sample_weight=np.where(TRUTH, 1, 99.5))
    assert "too_few_for_rate" in codes(weighted.assume(max_fpr=0.001))


@pytest.mark.parametrize("text", ["fpr<=0.1%", "specificity>=0.999"])
def test_a_gate_says_when_negatives_are_too_few_for_its_rate(text):
    evaluation = evaluator.evaluate(TRUTH, SCORE)
    scant, enough = evaluation.require(text, "fpr<=1%", threshold=0.5)
    assert scant["notice"]["code"] == "too_few_for_rate"
    assert "rate of 0.1%" in scant["notice"]["message"]
    assert "notice" not in enough


def test_one_class_has_no_figures():
    evaluation = evaluator.evaluate([0, 0, 0], [0.1, 0.2, 0.3]).assume(max_fpr=0.1)
    assert {evaluation.at().why_undefined(key) for key in READINGS} == {"there is only one class"}
    assert evaluation.summary()["recall_at_fpr"] == []


@pytest.mark.parametrize("key", READINGS)
def test_bins_move_a_figure_by_no_more_than_is_said(key):
    bottoms = np.floor(SCORE * 20) / 20
    tally = Tally(np.ones(len(SCORE)), highest=bottoms + 0.0499999)
    binned, exact = (
        CountTable.of(Predictions(TRUTH, bottoms, tally.rows, tally=tally)),
        CountTable.of(Predictions(TRUTH, SCORE)),
    )
    error = abs(READINGS[key].value(binned, 0.01) - READINGS[key].value(exact, 0.01))
    assert 0 < error <= READINGS[key].worst_error(binned, 0.01)


def test_the_views_show_themselves_only_where_called_for():
    assert works_at_low_rates(evaluator.evaluate(TRUTH, SCORE).task)
    assert not works_at_low_rates(BinaryTask.of(demo.train(demo.DemoSettings()).dataset))


def test_the_zoom_follows_the_threshold():
    table = CountTable.of(Predictions(TRUTH, SCORE))
    views, counts = RocViews.of([table], None), table.at(np.linspace(0, 1, 500))
    frames, alarms = views.frames([counts]), counts.fp / table.negatives.total
    shown = ~np.array([frames[f"{name}_hidden"] for name in views.zooms])
    reach = np.array([view.x.high for view in views.zooms.values()]) @ shown
    assert (shown.sum(0) == 1).all()
    assert ((alarms <= reach) & ((alarms > reach / 10) | (reach == 0.001))).all()


def test_normal_scores_give_a_straight_det_curve():
    table = CountTable.of(Predictions(*synthetic(200_000, 0.5, 2)))
    line = RocView.det([table]).line(table)
    inside = (abs(line["x"] - 0.6) < 0.25) & (abs(line["y"] - 0.6) < 0.3)
    assert np.corrcoef(line["x"][inside], line["y"][inside])[0, 1] < -0.999
