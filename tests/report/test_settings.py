import json
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.metrics import recall_score

from evaluator import InputError
from evaluator.inputs.examples.samples import SAMPLES
from evaluator.inputs.options import ReadOptions
from evaluator.stats.choice.scenario import Cost, Scenario
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.tasks.words import Words
from tests.report.files import KINDS, cases

VERSION_1 = Path(__file__).with_name("settings_v1.json")


@pytest.fixture
def run(run):
    cases(seed=1).to_csv("may.csv", index=False)
    cases(seed=2).to_csv("june.csv", index=False)
    return run


def test_version_1_is_still_read(run):
    assert Settings.from_file(VERSION_1) == Settings(
        read=ReadOptions(truth="label", scores=("p_fraud",), positive="fraud", score_means="positive"),
        rule=Rule(0.03125, "50a3eae04d463b94", "recall>=0.8"),
        goal="recall>=0.8",
        scenario=Scenario(fp=Cost(5), fn=Cost(column="amount"), currency="$", volume=10_000),
        words=Words("transaction", "fraud", "genuine payment", "review"),
        options={"Today": 0.5, "Cautious": 0.01},
    )
    result = json.loads(run("evaluate", SAMPLES["fraud"].path, "--settings", VERSION_1, "--json").stdout)
    assert (result["threshold"], result["choice"]["goal"]) == (0.03125, "recall>=0.8")


def test_version_2_is_read_and_written():
    saved = VERSION_1.with_name("settings_v2.json").read_text("utf-8")
    settings = replace(Settings.from_file(VERSION_1), goal="cost")
    assert Settings.from_json(saved) == settings
    assert json.loads(settings.viewing(search="a case's id").to_json()) == json.loads(saved)


def test_version_1_could_give_a_cost_or_a_score_bare():
    saved = json.loads(VERSION_1.read_text())
    saved["scenario"]["fp"], saved["read"]["scores"] = 5, "p_fraud"
    assert Settings.from_json(json.dumps(saved)) == Settings.from_file(VERSION_1)


@pytest.mark.parametrize("kind", KINDS)
def test_saved_settings_repeat_the_analysis(run, kind):
    frame, options = KINDS[kind]
    frame.to_csv("in.csv", index=False)
    first = json.loads(run("evaluate", "in.csv", "--json", *options, "--save-settings", "saved.json").stdout)
    again = json.loads(run("evaluate", "in.csv", "--json", "--settings", "saved.json").stdout)
    assert again | {"notices": []} == first | {"notices": []}  # what was inferred is now given


def test_new_data_gets_the_saved_threshold_unless_told_otherwise(run):
    def threshold(*arguments):
        return json.loads(run("evaluate", "--json", *arguments).stdout)["threshold"]

    chosen = threshold("may.csv", "--score", "score", "--goal", "f1", "--save-settings", "saved.json")
    assert threshold("june.csv", "--settings", "saved.json") == chosen
    assert threshold("june.csv", "--settings", "saved.json", "--threshold", "0.2") == 0.2
    assert threshold("june.csv", "--settings", "saved.json", "--goal", "f1") != chosen


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"format": "other"}, "not a settings file"),
        ({"version": 3}, "version 3"),
        ({"treshold": 0.5}, "'treshold'"),
        ({"read": {"column": "y"}}, "'read.column'"),
        ({"read": {"positive": 1}}, "'read.positive' is wrong"),
        ({"threshold": "high"}, "'threshold' is wrong"),
        ({"threshold": float("nan")}, "'threshold' is wrong"),
        ({"threshold": 10**400}, "cannot be read"),
        ({"goal": "best"}, "not a goal"),
        ({"words": ["case"]}, "'words' is wrong"),
        ({"options": [0.5]}, "'options' is wrong"),
        ({"options": dict.fromkeys("abcde", 0.5)}, "room for 4"),
        ({"scenario": {"prevalence": 5}}, "prevalence"),
    ],
)
def test_faulty_settings_are_refused_by_name(change, named):
    with pytest.raises(InputError, match=named):
        Settings.from_json(json.dumps(json.loads(VERSION_1.read_text()) | change))


@pytest.mark.parametrize("text", [b"", b"label,score", b"\xff\xfe\x00", b"[" * 10_000, b"[]"], ids=range(5))
def test_other_files_are_refused(text):
    with pytest.raises(InputError, match="not a settings file"):
        Settings.from_json(text)


def test_the_gate_fails_just_above_what_is_reached(run):
    frame = cases(seed=1)
    recall = recall_score(frame.label, frame.score >= 0.3)
    gate = (
        "evaluate",
        "may.csv",
        "--score",
        "score",
        "--threshold",
        "0.3",
        "--require",
        "auc>=0.5",
        "--require",
    )
    assert run(*gate, f"recall>={recall}").exit_code == 0
    failed = run(*gate, f"recall>={recall + 1e-6}")
    assert (failed.exit_code, failed.stdout.count("NOT MET: recall")) == (1, 1)
    assert run(*gate, "recal>=0.5").exit_code == 2


def test_the_gate_fails_on_an_undefined_metric(run):
    failed = run("evaluate", "may.csv", "--score=score", "--threshold=1", "--require=precision>=0", "--json")
    assert failed.exit_code == 1
    assert json.loads(failed.stdout)["requirements"] == [
        {"requirement": "precision>=0", "metric": "precision", "value": None, "met": False}
    ]


@pytest.mark.parametrize("tuning", [["--score", "score", "--goal", "recall>=0.9"], ["--score", "logit"]])
def test_the_gate_refuses_a_threshold_tuned_on_the_same_data(run, tuning):
    def status(*arguments):
        return run("evaluate", *arguments, "--require", "recall>=0.1").exit_code

    cases(seed=1)[::-1].to_parquet("may.parquet", index=False)
    run("evaluate", "may.csv", *tuning, "--save-settings", "saved.json")
    run("evaluate", "june.csv", "--settings", "saved.json", "--save-settings", "saved.json")
    assert status("may.csv", *tuning) == 2
    assert status("may.parquet", "--settings", "saved.json") == 2
    assert status("june.csv", "--settings", "saved.json") == 0


@pytest.mark.parametrize("saved_for", [["--positive", "3"], []])
def test_a_saved_threshold_is_not_carried_to_another_class(run, saved_for):
    digits = SAMPLES["digits"].path
    run("evaluate", digits, *saved_for, "--threshold", "0.9", "--save-settings", "saved.json")
    again = ("evaluate", digits, "--settings", "saved.json", "--positive", "8")
    refused = run(*again)
    assert (refused.exit_code, "not for the positive class '8'" in refused.stderr) == (2, True)
    assert json.loads(run(*again, "--threshold", "0.2", "--json").stdout)["threshold"] == 0.2
