import json
import re
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest
from click.testing import CliRunner

from evaluator.cli import main
from evaluator.cli.demo import command_for
from evaluator.folders import APP_FOLDER
from evaluator.inputs.options import DEFAULTS
from evaluator.ui.session import links, server
from evaluator.ui.session.visitor import Visitor

CASES = [
    case
    for name in ("cli_cases.json", "rows_cases.json", "policy_cases.json")
    for case in json.loads(Path(__file__).with_name(name).read_text("utf-8"))
]
REPEATABLE = [
    "goal",
    "goal_for",
    "require",
    "section",
    *(name for name, default in DEFAULTS.items() if default == ()),
]
CLEAN = "label,score\n1,0.91\n0,0.62\n1,0.55\n1,0.29\n0,0.28\n0,0.07\n"


@pytest.fixture
def evaluate(tmp_path):
    def run(text, *arguments):
        (path := tmp_path / "predictions.csv").write_text(text, "utf-8")
        return CliRunner().invoke(main, ["evaluate", str(path), *arguments], catch_exceptions=False)

    return run


def lookup(result, path):
    return reduce(
        lambda part, key: part[int(key) if isinstance(part, list) else key], path.split("."), result
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_known_answers(evaluate, case):
    arguments = case["csv"], *case.get("args", [])
    run = evaluate(*arguments, "--json")
    if "expect" not in case:
        assert (run.exit_code, run.stdout) == (2, "")
        assert all(word in run.stderr for word in case["refusal"])
        return
    assert run.exit_code == case.get("status", 0)
    result = json.loads(run.stdout, parse_constant=pytest.fail)
    assert {path: lookup(result, path) for path in case["expect"]} == pytest.approx(case["expect"], abs=1e-6)
    assert result["notices"] or not case.get("notice")
    assert "Accuracy" in evaluate(*arguments).stdout


def test_the_table_names_the_class_threshold_and_rows(evaluate):
    text = evaluate(CLEAN, "--threshold", "29%").stdout
    assert all(part in text for part in ("6 cases", "positive: 1 (3)", "score >= 0.29", "TP 3", "FP 1"))


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--threshold nan", "nan"),
        ("--threshold 1e999", "1e999"),
        ("--threshold high", "high"),
        ("--threshold 0.5 --goal f1", "--threshold"),
        ("--confidence 0.9", "--goal"),
        ("--goal best", "best"),
        ("--goal cost", "costs"),
        ("--prevalence 2", "prevalence"),
        ("--cost-fn amount", "amount"),
        ("--group region", "region"),
        ("--goal cost --cost-fp 5", "miss"),
        ("--cost-fp 1,500", "1500 or 1.500"),
        ("--volume 2.5", "--volume"),
    ],
)
def test_a_bad_option_is_named(evaluate, arguments, named):
    run = evaluate(CLEAN, *arguments.split())
    assert (run.exit_code, run.stdout) == (2, "")
    assert named in run.stderr


def test_a_file_cannot_steer_the_terminal(evaluate):
    label = "a\x1b]0;title\x07b"
    run = evaluate(f"label,score\n{label},0.9\nok,0.1\n{label},0.8\nok,0.3\n", "--positive", label)
    assert r"a\x1b]0;title\x07b" in run.stdout
    assert "\x1b" not in run.stdout


def test_a_requirement_makes_no_range_about_as_good(evaluate):
    text = evaluate(CLEAN + CLEAN.partition("\n")[2] * 3, "--goal", "recall>=0.6").stdout
    assert "may not meet the requirement" in text
    assert "about as good" not in text


def test_a_file_alone_is_served():
    assert "Cannot open 'absent.csv'" in CliRunner().invoke(main, ["absent.csv"]).stderr
    assert "No such command" in CliRunner().invoke(main, ["evalute"]).stderr


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("", "demo"),
        ("serve --port 9000 --no-browser", "demo"),
        *((given, "main") for given in ("a.csv", "--truth y", "-h", "serve --help", "--port 1 --port 2")),
    ],
)
def test_only_the_servers_own_options_go_straight_to_the_demo(arguments, name):
    assert command_for(arguments.split())[0].name == name


def test_the_server_can_listen_before_the_libraries_are_loaded():
    script = "import sys, app, evaluator.cli.demo; print({'numpy', 'pandas', 'scipy'} & set(sys.modules))"
    found = subprocess.run([sys.executable, "-c", script], cwd=APP_FOLDER, capture_output=True, text=True)
    assert found.stdout == "set()\n"


def test_serving_takes_a_review_band(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "serve", lambda *_, **__: None)
    monkeypatch.setattr(links, "opening", None)
    (path := tmp_path / "predictions.csv").write_text(CLEAN)
    assert "needs --threshold" in CliRunner().invoke(main, [str(path), "--review-from=0.2"]).stderr
    assert CliRunner().invoke(main, [str(path), "--review-from=0.2", "--threshold=0.6"]).exit_code == 0
    links.restore(visitor := Visitor(), {})
    assert visitor.rule.cuts == (0.2, 0.6)


def test_each_labels_cost_is_printed(evaluate):
    rows = "a,b,p_a,p_b\n" + "1,0,0.9,0.7\n1,1,0.2,0.6\n0,1,0.4,0.9\n0,0,0.1,0.8\n" * 3
    text = evaluate(rows, "--goal=cost", "--cost-fp=3", "--cost-fn=10", "--currency=$").stdout
    # Catching every positive takes three false alarms for a, and six for b.
    assert re.search(r"Total cost\na .* \$9\nb .* \$18\n", text)


def test_nothing_is_saved_unless_every_folder_exists(evaluate, tmp_path):
    first, second = tmp_path / "metrics.json", tmp_path / "absent" / "code.py"
    assert evaluate(CLEAN, "--save-metrics", str(first), "--save-code", str(second)).exit_code == 2
    assert not first.exists()


def test_the_terminal_words_costs_as_the_pages_do(evaluate):
    text = evaluate(CLEAN, "--goal=cost", "--cost-fp=1.75", "--cost-fn=20", "--currency=€").output
    assert re.search(r"Total cost +€1\.75", text)
    assert "while a miss costs at least 0.5 times as much as a false alarm" in text


@pytest.mark.parametrize("command", main.commands.values(), ids=lambda command: command.name)
def test_an_option_with_one_value_is_refused_twice(command):
    for option in command.params:
        if option.param_type_name == "option" and not option.is_flag and option.name not in REPEATABLE:
            given = [option.opts[-1], next(iter(getattr(option.type, "choices", "1")))]
            run = CliRunner().invoke(main, [command.name, "absent.csv", *given, *given])
            assert (run.exit_code, f"{given[0]} is given 2 times" in run.stderr) == (2, True)


def test_numbers_are_read_as_in_the_page(evaluate):
    typed = (
        "--json",
        "--threshold=0,29",
        "--cost-fp=1,5",
        "--cost-fn=$12",
        "--volume=50,000",
        "--prevalence=2,5%",
    )
    result = json.loads(evaluate(CLEAN, *typed).stdout)
    scenario = result["scenario"]
    assert (result["threshold"], scenario["fp"]["fixed"], scenario["fn"]["fixed"]) == (0.29, 1.5, 12)
    assert (scenario["currency"], scenario["volume"], scenario["prevalence"]) == ("$", 50_000, 0.025)


@pytest.mark.parametrize(
    ("arguments", "value", "status"),
    [
        ("--require flagged<=2", 3, 1),
        ("--require flagged<=3", 3, 0),
        ("--require flagged<=50%", 0.5, 0),
        ("--require flagged<=499 --volume 1000", 500, 1),
        ("--require lr_positive>=2", 2, 0),
        ("--require lr_negative<=0.4", 0.5, 1),
    ],
)
def test_the_gate_judges_a_bound_in_its_own_unit(evaluate, arguments, value, status):
    run = evaluate(CLEAN, "--json", *arguments.split())
    assert (json.loads(run.stdout)["requirements"][0]["value"], run.exit_code) == (
        pytest.approx(value),
        status,
    )


@pytest.mark.parametrize("turned", ["--reverse=b", "--score-means=negative"])
def test_one_of_the_saved_models_stays_turned_round(tmp_path, monkeypatch, turned):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.csv").write_text("y_true,a,b\n1,0.3,0.1\n1,0.6,0.2\n0,0.4,0.8\n0,0.7,0.9\n")
    CliRunner().invoke(
        main, ["evaluate", "two.csv", "--score=a", "--score=b", turned, "--save-settings=s.json"]
    )
    result = CliRunner().invoke(main, ["evaluate", "two.csv", "--settings=s.json", "--score=b", "--json"])
    assert json.loads(result.stdout)["metrics"]["roc_auc"] == 1
