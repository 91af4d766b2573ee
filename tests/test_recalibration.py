"""Recalibration: scikit-learn's fits, never judged on their own rows, saved and applied again."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

import evaluator
from evaluator.api import evaluation_of
from evaluator.cli import main
from evaluator.inputs.dataset import Dataset
from evaluator.inputs.examples.samples import load_sample
from evaluator.notices import InputError
from evaluator.stats.bins import pooled
from evaluator.stats.calibration.cross_fit import dealt
from evaluator.stats.calibration.mapping import METHODS
from evaluator.stats.calibration.recalibrate import fit_mapping
from evaluator.stats.counts import CountTable
from evaluator.stats.predictions import Predictions, Tally
from evaluator.tasks.settings import Settings
from evaluator.ui.session.visitor import Visitor
from tests.strategies import predictions
from tests.synthetic import synthetic

each_method = pytest.mark.parametrize("method", METHODS)


def overconfident(rows=2000, seed=0):
    truth, chance = synthetic(rows, 0.2, seed=seed)
    return pd.DataFrame({"label": truth.astype(int), "score": expit(2 * logit(chance) + 1)})


def platt(rows):
    """scikit-learn's calibration of a model whose decision function is the score's log-odds."""
    x = logit(rows[["score"]].to_numpy())
    model = LogisticRegression().fit(x, rows.label)
    model.coef_[:], model.intercept_[:] = 1, 0
    fitted = CalibratedClassifierCV(FrozenEstimator(model), method="sigmoid").fit(x, rows.label)
    return lambda scores: fitted.predict_proba(logit(np.asarray(scores))[:, None])[:, 1]


def scores_of(evaluation):
    return evaluation.task.dataset.predictions.score


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    overconfident().to_csv("a.csv", index=False)
    overconfident(seed=1).to_csv("b.csv", index=False)

    def run(text, status=0):
        done = CliRunner().invoke(main, ["evaluate", "--json", *text.split()], catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done.stderr if status == 2 else json.loads(done.stdout)

    return run


@pytest.mark.parametrize("rows", [60, 40_000])
def test_the_logistic_fit_is_scikit_learn_s(rows):
    frame = overconfident(rows)
    mapping = evaluator.evaluate_frame(frame).recalibrate("logistic").mapping
    assert mapping.apply(frame.score) == pytest.approx(platt(frame)(frame.score), abs=1e-4)


@settings(max_examples=60)
@given(predictions())
def test_the_isotonic_fit_is_scikit_learn_s_but_for_0_and_1(rows):
    rows = replace(rows, score=rows.score.round(3))
    fitted = IsotonicRegression(out_of_bounds="clip").fit(rows.score, rows.is_positive, rows.weight)
    theirs, ours = (
        fitted.predict(rows.score),
        fit_mapping(CountTable.of(rows), "isotonic", False).apply(rows.score),
    )
    assert 0 < ours.min() <= ours.max() < 1
    inner = (theirs > 1e-9) & (theirs < 1 - 1e-9)
    assert ours[inner] == pytest.approx(theirs[inner])


def test_a_step_at_0_or_1_gets_half_a_case_of_the_other_class():
    table = CountTable.of(Predictions(np.arange(14) >= 10, np.arange(14.0)))
    assert fit_mapping(table, "isotonic", False).apply([0, 13]) == pytest.approx([0.5 / 10.5, 4 / 4.5])


@settings(max_examples=40, deadline=None)
@given(predictions(), st.sampled_from(METHODS), st.floats(0, 1))
def test_both_scales_flag_the_same_cases(rows, method, threshold):
    table = CountTable.of(rows)
    if (mapping := fit_mapping(table, method, table.holds_probabilities)).rises:
        for cut in (threshold, float(mapping.apply(rows.score[0]))):
            assert ((mapping.apply(rows.score) >= cut) == (rows.score >= mapping.scores_reaching(cut))).all()


def test_given_folds_are_each_scored_by_the_others():
    frame = overconfident().assign(fold=np.arange(2000) % 4)
    found = scores_of(evaluator.evaluate_frame(frame).recalibrate("logistic"))
    for fold, rows in frame.groupby("fold"):
        assert found[rows.index] == pytest.approx(platt(frame[frame.fold != fold])(rows.score), abs=1e-4)


def test_subjects_stay_whole_even_where_given_folds_part_them():
    truth, score = synthetic(600)
    subject = np.arange(600) // 6
    folds = dealt(Predictions(truth, score, subject=subject, fold=np.arange(600) % 3))[1]
    assert (np.ptp(folds.reshape(-1, 6), axis=1) == 0).all()
    assert np.bincount(folds).tolist() == [120] * 5


def test_cross_fitting_finds_nothing_in_noise():
    """Fitted and judged on the same rows, an isotonic fit always beats the share of positives."""
    random, gains = np.random.default_rng(0), []
    for _ in range(20):
        truth = random.random(200) < 0.5
        found = evaluator.evaluate(truth, random.random(200) + 0.02 * truth).recalibrate("isotonic")
        gains.append(truth.var() - found.at().brier)
    assert np.mean(gains) < 0


@each_method
def test_the_order_of_the_rows_makes_no_difference(method):
    frame = overconfident()
    first, second = (evaluator.evaluate_frame(rows).recalibrate(method) for rows in (frame, frame[::-1]))
    assert scores_of(first) == pytest.approx(scores_of(second)[::-1])


def test_validation_rows_fit_and_test_rows_judge():
    frame = overconfident(3000).assign(split=np.repeat(["train", "validation", "test"], 1000))
    mended = evaluator.evaluate_frame(frame).recalibrate("logistic")
    point, test = mended.choose("recall>=0.8"), frame[2000:]
    found = mended.summary(point)["recalibration"]
    assert (found["basis"], found["calls_that_differ"]) == ("validation", 0)
    assert point.brier == pytest.approx(
        brier_score_loss(test.label, platt(frame[1000:2000])(test.score)), abs=1e-5
    )
    assert point.tp + point.fp == (test.score >= found["original_threshold"]).sum()
    assert mended.require("recall>=0.5", threshold=point)[0]["met"]


@each_method
def test_the_test_split_has_the_cross_fitted_figures(method):
    frame = overconfident().assign(split=np.repeat(["train", "test"], 1000))
    found = evaluator.evaluate_frame(frame).recalibrate(method).summary(0.3)
    assert found["splits"]["test"]["metrics"]["roc_auc"] == found["metrics"]["roc_auc"]


@each_method
def test_probabilities_are_for_the_assumed_or_weighted_prevalence(method):
    frame = overconfident(20_000)
    plain = evaluator.evaluate_frame(frame)
    weighted = evaluator.evaluate(frame.label, frame.score, sample_weight=np.where(frame.label, 1, 250.5))
    first, then = (
        plain.assume(prevalence=0.001).recalibrate(method),
        plain.recalibrate(method).assume(prevalence=0.001),
    )
    assert first.mapping == then.mapping
    for mended in (first, weighted.recalibrate(method)):
        assert abs(mended.at().calibration_intercept) < 0.15


@each_method
def test_counted_rows_are_split_between_the_folds(method, run):
    rows = overconfident(20_000).round(1)
    counted = rows.value_counts().reset_index(name="cases")
    found = evaluator.evaluate_frame(counted, count="cases").recalibrate(method)
    plain = evaluator.evaluate_frame(rows).recalibrate(method)
    assert found.rows == len(counted)
    assert sum(found.summary()["counts"].values()) == 20_000
    assert found.at().brier == pytest.approx(plain.at().brier, abs=2e-4)
    found.save("predictions", "calls.csv")
    found.save("counts", "counts.json")
    saved = pd.read_csv("calls.csv")
    assert (saved.original_score == saved.score).all()
    assert run(f"counts.json --recalibrate {method}")["metrics"]["brier"] == pytest.approx(
        found.at().brier, abs=2e-4
    )


@each_method
def test_bins_give_nearly_what_their_rows_give(method):
    frame = overconfident(20_000)
    bottoms = np.floor(frame.score.to_numpy() * 500) / 500
    tally = Tally(np.ones(len(frame)), highest=bottoms + 0.001999)
    bins = pooled(Predictions(frame.label.to_numpy() == 1, bottoms, tally.rows, tally=tally))
    found = evaluation_of(Dataset(positive="1", negative="0", models={"score": bins})).recalibrate(method)
    assert found.task.table.total == 20_000
    assert found.at().brier == pytest.approx(
        evaluator.evaluate_frame(frame).recalibrate(method).at().brier, abs=3e-4
    )


@each_method
def test_a_saved_mapping_stands_on_new_data_and_not_on_its_own(method, run):
    first = run(f"a.csv --recalibrate {method} --goal f1 --save-settings s.json --save-mapping m.json")
    assert (
        first["recalibration"]["after"]["metrics"]["brier"]
        < first["recalibration"]["before"]["metrics"]["brier"]
    )
    assert run("a.csv --settings s.json") == first
    assert "tuned on the same data" in run("a.csv --settings s.json --require recall>=0.1", 2)

    new = run("b.csv --settings s.json --require recall>=0.1")
    assert (new["recalibration"]["basis"], new["threshold"]) == ("saved", first["threshold"])
    assert any("as it stands" in notice["message"] for notice in new["notices"])
    with Path("m.json").open() as file:
        exported = json.load(file)
    assert exported["mapping"] == new["recalibration"]["mapping"] == first["recalibration"]["mapping"]
    assert run(f"b.csv --threshold {exported['original_threshold']!r}")["counts"] == new["counts"]
    assert run(f"b.csv --settings s.json --recalibrate {method}")["recalibration"]["basis"] == "cross-fitted"


def test_a_threshold_moves_to_the_new_scale(run):
    before = run("a.csv --goal f1 --save-settings s.json")
    after = run("a.csv --settings s.json --recalibrate logistic")
    assert after["recalibration"]["original_threshold"] == pytest.approx(before["threshold"], abs=0.005)
    assert run("a.csv --settings s.json --recalibrate logistic --threshold 0.3")["threshold"] == 0.3
    assert "tuned on the same" in run("a.csv --settings s.json --recalibrate logistic --require f1>=0", 2)

    mended, new = evaluator.evaluate_file("a.csv").recalibrate("logistic"), evaluator.evaluate_file("b.csv")
    point = mended.choose("f1")
    assert vars(new.at(point).counts) == vars(new.recalibrate(mended).at(point).counts)


def test_a_visitor_keeps_their_calls_when_the_scale_changes():
    visitor = Visitor()
    visitor.load(load_sample("fraud"))
    visitor.change(options={"Today": 0.2})
    visitor.move(0.2)
    flagged = visitor.result.point.flagged
    for method in ("logistic", None):
        visitor.recalibrate(method)
        assert visitor.result.point.flagged == pytest.approx(flagged, rel=0.1)
        assert visitor.settings.options == {"Today": visitor.threshold}
        assert Settings.from_json(visitor.result.settings.to_json()) == visitor.result.settings


def test_scores_of_any_scale_and_every_model_become_probabilities():
    frame = overconfident().assign(margin=lambda rows: 1e6 + 50 * logit(rows.score))
    models = (
        evaluator.evaluate_frame(frame, score=["margin", "score"]).recalibrate("logistic").task.dataset.models
    )
    assert models["margin"].score == pytest.approx(models["score"].score, abs=1e-5)


def test_what_cannot_be_recalibrated_is_refused(run):
    frame = overconfident()
    for evaluation, words in (
        (evaluator.evaluate(frame.label[:12], frame.score[:12]), "needs 5 cases of each class"),
        (evaluator.evaluate(frame.label, 1 - frame.score), "wrong way round"),
        (evaluator.evaluate(frame.label, np.full(2000, 0.3)), "not more often positive"),
    ):
        with pytest.raises(InputError, match=words):
            evaluation.recalibrate("logistic")
    assert "would not hold" in run("a.csv --recalibrate isotonic --goal recall>=0.8 --confidence 0.95", 2)
    with pytest.raises(InputError, match="is one of"):
        evaluator.evaluate_frame(frame).recalibrate("platt")
    run("a.csv --recalibrate logistic --save-settings s.json")
    frame.assign(score=logit(frame.score)).to_csv("logits.csv", index=False)
    assert "is for probabilities" in run("logits.csv --settings s.json", 2)
    assert "needs recalibrated scores" in run("a.csv --save-mapping m.json", 2)


@pytest.mark.parametrize(
    "mapping",
    [
        {"method": "isotonic", "scores": [0.2, 0.1], "probabilities": [0.1, 0.2]},
        {"method": "isotonic", "scores": [0.1, 0.2], "probabilities": [0.1, 1.2]},
        {"method": "isotonic", "scores": [], "probabilities": []},
        {"method": "logistic", "slope": -1, "intercept": 0},
        {"method": "logistic", "slope": 1, "intercept": 0, "log_odds_within": [0, 1]},
    ],
)
def test_a_damaged_mapping_is_refused(mapping):
    with pytest.raises(InputError):
        Settings.from_dict({"recalibration": {"method": mapping["method"], "mapping": mapping}})


def test_costs_from_a_column_are_kept_by_recalibrating():
    rows = overconfident(300).assign(amount=np.arange(300.0))
    mended = evaluator.evaluate_frame(rows, "label", "score").assume(cost_fn="amount").recalibrate("logistic")
    assert mended.summary(0.3)["metrics"]["cost"] == mended.errors(0.3, "fn")["amount"].sum()


@pytest.mark.parametrize("other", ["--score=rival", "--positive=0"])
def test_a_saved_mapping_is_not_applied_to_another_model_or_class(tmp_path, monkeypatch, other):
    monkeypatch.chdir(tmp_path)
    rows = overconfident(300)
    rows.assign(rival=rows["score"] ** 3).to_csv("two.csv", index=False)
    turned = ["--score-means=negative", "--threshold=0.5"] * (other == "--positive=0")

    def mapping(*arguments):
        result = CliRunner().invoke(main, ["evaluate", "two.csv", "--json", *arguments])
        return json.loads(result.stdout)["recalibration"]["mapping"]

    mapping("--score=score", "--score=rival", "--recalibrate=logistic", "--save-settings=s.json")
    afresh = mapping("--settings=s.json", "--recalibrate=logistic", other, *turned)
    assert mapping("--settings=s.json", other, *turned) == afresh


def test_exported_pieces_of_a_counted_row_add_up_to_its_count(tmp_path):
    rows = pd.DataFrame({"label": [0, 1] * 4, "score": np.repeat([0.2, 0.4, 0.6, 0.8], 2)})
    rows["n"] = [90, 10, 60, 40, 30, 70, 20, 80]
    evaluator.evaluate_frame(rows, count="n").recalibrate("logistic").save("predictions", tmp_path / "p.csv")
    exported = pd.read_csv(tmp_path / "p.csv")
    assert exported.groupby(["score", "label"]).n.sum().tolist() == rows.n.tolist()
