"""Several labels a case, through the reader, the command line and the API."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

import evaluator
from evaluator.cli import main
from evaluator.inputs.examples.samples import SAMPLES, load_sample
from evaluator.stats.choice.scenario import Cost, Scenario
from evaluator.tasks.rule import Rule
from evaluator.ui.session.visitor import Visitor
from tests.stats.test_labels import labelled
from tests.test_cli import lookup

NAMES = ["Red", "tall one", "wet"]
TRUTH, SCORES = (pd.DataFrame(part, columns=NAMES) for part in labelled(1, 200, 3, decimals=3)[:2])
ID = pd.DataFrame({"id": [f"case-{row}" for row in range(200)]})
WIDE = pd.concat([ID, TRUTH, SCORES.add_prefix("pred_")], axis=1)
EXPECTED = evaluator.evaluate(TRUTH, SCORES).summary()
LISTS = [[name for name in NAMES if row[name]] for _, row in TRUTH.iterrows()]
LAYOUTS = {
    "x and pred_x": WIDE,
    "true_x and x_prob, shuffled": pd.concat(
        [SCORES[NAMES[::-1]].add_suffix("_prob"), TRUTH.add_prefix("y_true_")], axis=1
    ),
    "yes and no, beside calls": pd.concat(
        [
            TRUTH.map(["no", "yes"].__getitem__),
            (SCORES > 0.9).add_prefix("pred "),
            SCORES.add_prefix("score "),
        ],
        axis=1,
    ),
    "-1 and 1": pd.concat([2 * TRUTH - 1, SCORES.add_prefix("p_")], axis=1),
    "sets as text": SCORES.assign(labels=["|".join(each[::-1]) for each in LISTS]),
    "lists and records": pd.DataFrame(
        {"tags": map(json.dumps, LISTS), "output": map(json.dumps, SCORES.to_dict("records"))}
    ),
    "long": pd.concat([ID, TRUTH], axis=1)
    .melt("id", var_name="label", value_name="y_true")
    .assign(score=SCORES.melt().value),
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    WIDE.to_csv("in.csv", index=False)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def evaluated(run, *arguments):
    result = run("evaluate", "--json", *arguments)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)


def assert_is_expected(summary):
    assert {name: label["counts"] for name, label in summary["labels"].items()} == {
        name: label["counts"] for name, label in EXPECTED["labels"].items()
    }
    assert summary["metrics"] == pytest.approx(EXPECTED["metrics"])


@pytest.mark.parametrize(
    "case",
    json.loads(Path(__file__).with_name("label_cases.json").read_text()),
    ids=lambda case: case["name"],
)
def test_known_answers(run, case):
    Path("in.csv").write_text(case["csv"])
    summary = evaluated(run, "in.csv", *case.get("args", []))
    assert {path: lookup(summary, path) for path in case["expect"]} == pytest.approx(case["expect"])
    assert "When any label fires" in run("evaluate", "in.csv", *case.get("args", [])).stdout


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_figures_and_its_settings_repeat_them(run, layout):
    LAYOUTS[layout].to_csv("in.csv", index=False)
    assert_is_expected(evaluated(run, "in.csv", "--save-settings=saved.json"))
    assert_is_expected(evaluated(run, "in.csv", "--settings=saved.json"))
    assert evaluated(run, "in.csv", "--positive=wet")["counts"] == EXPECTED["labels"]["wet"]["counts"]


def test_two_files_vectors_and_frames_in_another_order(run):
    pd.concat([ID, SCORES], axis=1)[::-1].to_csv("scores.csv", index=False)
    pd.concat([ID, TRUTH], axis=1).to_csv("truth.csv", index=False)
    assert_is_expected(evaluated(run, "scores.csv", "--truth-file=truth.csv"))
    pd.DataFrame({"labels": TRUTH.to_numpy().tolist(), "probs": SCORES.to_numpy().tolist()}).to_parquet(
        "in.parquet"
    )
    assert_is_expected(evaluated(run, "in.parquet", f"--class-order={','.join(NAMES)}"))
    assert_is_expected(evaluator.evaluate(TRUTH.astype(bool), SCORES[NAMES[::-1]]).summary())


def test_one_label_s_score_is_never_paired_with_another_s_truth(run):
    assert evaluated(run, "in.csv", "--score=pred_wet")["counts"] == EXPECTED["labels"]["wet"]["counts"]
    assert_is_expected(evaluator.evaluate_frame(pl.from_pandas(WIDE).lazy()).summary())


def test_one_hot_is_told_from_multilabel_by_the_values():
    one_hot = np.eye(3)[np.arange(200) % 3]
    shares = (SCORES + 0.01).div((SCORES + 0.01).sum(axis=1), axis=0).to_numpy()
    assert isinstance(evaluator.evaluate(one_hot, shares), evaluator.MulticlassEvaluation)
    with pytest.raises(evaluator.InputError, match=r"several labels.*multilabel="):
        evaluator.evaluate(one_hot, SCORES.to_numpy())
    assert isinstance(
        evaluator.evaluate(one_hot, SCORES.to_numpy(), multilabel=True), evaluator.MultilabelEvaluation
    )


@pytest.mark.parametrize("classes", [["Paris, TX", "Paris, FR", "Rome"], ["not spam", "spam", "very spam"]])
def test_a_class_with_a_comma_or_a_space_is_still_one_class(classes):
    found = evaluator.evaluate_frame(pd.DataFrame({"label": classes * 9, "predicted": classes[::-1] * 9}))
    assert set(found.classes) == set(classes)


def test_goals_for_all_and_for_one_and_none_for_a_label_with_few_positives(run):
    WIDE.assign(Red=(WIDE.index < 4).astype(int)).to_csv("in.csv", index=False)
    summary = evaluated(run, "in.csv", "--goal=f1", "--goal-for=wet=recall>=0.99")
    for name, goal in (("tall one", "f1"), ("wet", "recall>=0.99")):
        assert (
            summary["labels"][name]["threshold"]
            == evaluator.evaluate(TRUTH[name], SCORES[name]).choose(goal).threshold
        )
    assert summary["labels"]["Red"]["threshold"] == 0.5
    assert any(
        each["code"] == "too_few_positives" and "'Red'" in each["message"] for each in summary["notices"]
    )


def test_a_labels_own_goal_combines_and_is_guaranteed_as_for_two_classes(run):
    goal = ["recall>=0.7", "fpr<=90%"]
    wanted = evaluator.evaluate(TRUTH["wet"], SCORES["wet"]).choose(goal, 0.9).threshold
    summary = evaluated(run, "in.csv", *(f"--goal-for=wet={part}" for part in goal), "--confidence=0.9")
    assert summary["labels"]["wet"]["threshold"] == wanted
    labels = evaluator.evaluate(TRUTH, SCORES)
    assert labels.choose(goal, 0.9)["wet"] == labels.choose({"wet": goal}, 0.9)["wet"] == wanted
    with pytest.raises(evaluator.InputError, match="guarantees a goal"):
        labels.choose(confidence=0.9, budget=0.1)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--goal-for=wet", "a label and its goal"),
        ("--goal-for=wet=best", "not a goal"),
        ("--goal-for=wet=error_rate and reviewed<=5%", "one label at a time"),
        ("--max-fpr=5%", "one label at a time"),
        ("--score-means=negative", "not for several labels"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(run, option, message):
    result = run("evaluate", "in.csv", option)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_one_label_takes_its_saved_threshold_in_any_letter_case_and_to_a_new_scale(run):
    cut = evaluated(run, "in.csv", "--goal=recall>=0.9", "--save-settings=s.json")["labels"]["wet"][
        "threshold"
    ]
    again = ("in.csv", "--settings=s.json", "--positive=WET")
    assert evaluated(run, *again)["threshold"] == cut
    mapping = evaluator.evaluate(TRUTH["wet"], SCORES["wet"]).recalibrate("logistic").mapping
    moved = evaluated(run, *again, "--recalibrate=logistic")["threshold"]
    assert moved == pytest.approx(mapping.apply(cut), abs=0.01) != cut


def test_chosen_cuts_can_be_changed_and_saved_with_a_title(tmp_path):
    labels = evaluator.evaluate(TRUTH, SCORES)
    cuts = labels.choose("f1")
    cuts["wet"] = 0.123
    assert {name: each["threshold"] for name, each in labels.summary(cuts)["labels"].items()} == cuts
    labels.save("settings", tmp_path / "saved.json", cuts, title="Tags")
    assert json.loads((tmp_path / "saved.json").read_text())["title"] == "Tags"


def test_the_gate_judges_each_label_and_no_thresholds_tuned_here(run):
    recalls = {name: label["metrics"]["recall"] for name, label in EXPECTED["labels"].items()}
    bound = sorted(recalls.values())[1]
    (found,) = evaluated(run, "in.csv", f"--require=recall>={bound}", "--each=label")["requirements"]
    assert found["failed"] == [min(recalls, key=recalls.get)]
    assert run("evaluate", "in.csv", "--require=any_fpr<=99%", "--require=macro_f1>=0.1").exit_code == 0
    run("evaluate", "in.csv", "--budget=5%", "--save-settings=saved.json")
    assert run("evaluate", "in.csv", "--settings=saved.json", "--require=macro_f1>=0.1").exit_code == 2
    again = evaluated(run, "in.csv", "--settings=saved.json")
    assert (again["choice"]["exact"], again["any_label"]["metrics"]["false_alarm_rate"] <= 0.05) == (
        False,
        True,
    )
    assert (
        evaluated(run, "in.csv", "--settings=saved.json", "--positive=wet")["threshold"]
        == again["labels"]["wet"]["threshold"]
    )


@pytest.mark.parametrize("wanted", ["--goal=f1", "--budget=5%"])
def test_splits_subjects_and_weights(run, wanted):
    rows = WIDE.assign(split=np.repeat(["train", "validation", "test", "test"], 50), w=1 + WIDE.index % 3)
    rows = rows.assign(wet=rows.wet.mask(rows.index % 10 == 0))
    rows[rows.split == "validation"].drop(columns="split").to_csv("validation.csv", index=False)
    rows.to_csv("in.csv", index=False)
    summary, tuned = (evaluated(run, name, wanted, "--weight=w") for name in ("in.csv", "validation.csv"))
    assert summary["rows"] == 100
    assert [each["threshold"] for each in summary["labels"].values()] == [
        each["threshold"] for each in tuned["labels"].values()
    ]
    assert run("evaluate", "in.csv", wanted, "--require=recall>=0", "--each=label").exit_code == 0

    WIDE.loc[WIDE.index.repeat(4)].rename(columns={"id": "patient_id"}).to_csv("in.csv", index=False)
    repeated = evaluated(run, "in.csv")
    assert repeated["subjects"] == 200
    width, plain = (np.ptp(each["any_label"]["intervals"]["recall"]) for each in (repeated, EXPECTED))
    assert width == pytest.approx(plain, rel=0.15)


def test_the_exports_reproduce_the_counts_and_the_report_holds_no_ids(run):
    saves = [f"--save-{name}={name}.txt" for name in ("predictions", "code", "thresholds")]
    summary = evaluated(run, SAMPLES["moderation"].path, "--goal=f1", *saves)
    exec(Path("code.txt").read_text(), code := {})
    saved = pd.read_csv("predictions.txt")
    for name, each in summary["labels"].items():
        assert code["THRESHOLDS"][name] == each["threshold"]
        assert (saved[f"{name}: is_positive"] * saved[f"{name}: flagged"]).sum() == each["counts"]["tp"]
    assert set(pd.read_csv("thresholds.txt").label) == set(summary["labels"])
    run("report", "in.csv", "--goal=f1", "-o", "report.html")
    report = re.sub(r"[\w+/=]{1000,}", "", Path("report.html").read_text())
    assert "each for the best F1" in report
    assert "case-1" not in report


def test_a_label_keeps_what_was_set_for_it_and_follows_the_rest():
    (visitor := Visitor()).load(load_sample("moderation"))
    visitor.move(0.3)
    visitor.focus("toxic")
    assert visitor.threshold == 0.3
    visitor.move(0.1)
    visitor.change(scenario=Scenario(fp=Cost(1), fn=Cost(9)))
    visitor.focus("spam")
    assert (visitor.threshold, visitor.settings.scenario) == (0.3, Scenario())
    visitor.focus(None)
    labels = visitor.result.summary["labels"]
    assert [labels[name]["threshold"] for name in ("toxic", "spam", "hate")] == [0.1, 0.3, 0.3]
    assert (
        labels["toxic"]["metrics"]["cost"]
        == labels["toxic"]["counts"]["fp"] + 9 * labels["toxic"]["counts"]["fn"]
    )
    visitor.move(0.4)
    visitor.focus("toxic")
    assert (visitor.rule, visitor.settings.scenario.fn) == (Rule(0.4), Cost(9))


def test_a_labels_unlabelled_rows_count_towards_the_workload():
    frame = WIDE.assign(date=np.repeat(["2026-03-15", "2026-04-15"], 100)).astype(dict.fromkeys(NAMES, float))
    frame.loc[140:, "wet"] = frame.loc[180:, "Red"] = frame.loc[180:, "tall one"] = np.nan
    april = evaluator.evaluate_frame(frame, positive="wet").by_period(0.3)["periods"]["2026-04"]
    assert april["unlabelled"] == 60
    assert april["metrics"]["flagged"] == pytest.approx((frame.pred_wet[100:] >= 0.3).mean())


def test_a_gate_counts_the_cases_that_any_label_flags(run):
    flagged = int((SCORES >= 0.5).any(axis=1).sum())
    (found,) = evaluated(run, "in.csv", f"--require=any_flagged<={flagged}")["requirements"]
    assert (found["value"], found["met"]) == (flagged, True)
    assert run("evaluate", "in.csv", f"--require=any_flagged<={flagged - 1}").exit_code == 1
    (scaled,) = evaluated(run, "in.csv", "--volume=2000", "--require=any_flagged<=2000")["requirements"]
    assert scaled["value"] == 10 * flagged


@pytest.mark.parametrize("option", ["--review-accuracy", "--cost-review"])
def test_a_review_option_is_refused_by_its_own_name(run, option):
    assert f"{option} is for one label at a time" in run("evaluate", "in.csv", option, 0.9).stderr
