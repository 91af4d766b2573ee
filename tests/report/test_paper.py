"""Figures, the table and the methods, against scikit-learn and SciPy."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import evaluator
from evaluator import InputError
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import from_frame
from evaluator.report.paper.figures import FIGURES
from evaluator.report.paper.table import paper_table
from evaluator.tasks.result import Result, task_of
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings, View

SAMPLES = Path(__file__).parents[2] / "sample_data"
_RANDOM = np.random.default_rng(3)
_TRUTH = _RANDOM.random(400) < 0.3
CASES = pd.DataFrame(
    {
        "label": _TRUTH.astype(int),
        "good": (1 / (1 + np.exp(1 - 2.5 * _TRUTH - _RANDOM.normal(size=400)))).round(3),
        "poor": (1 / (1 + np.exp(0.5 - _TRUTH - _RANDOM.normal(size=400)))).round(3),
        "site": _RANDOM.choice(["north", "south"], 400),
        "part": _RANDOM.choice(["validation", "test"], 400),
        "day": pd.date_range("2026-01-01", periods=400, freq="6h"),
    }
)
CELLS = ["True negatives", "False positives", "False negatives", "True positives"]


def evaluated(score="good", more=(), **options):
    scores = [score] if isinstance(score, str) else score
    return evaluator.evaluate_frame(CASES[["label", *scores, *more]], "label", scores, **options)


def numbers(cell):
    return [float(each) for each in re.findall(r"-?\d+\.?\d*", cell.replace(",", ""))]


def assert_column(column, rows, score):
    called = rows[score] >= 0.5
    tn, fp, fn, tp = counts = metrics.confusion_matrix(rows.label, called).ravel().tolist()
    assert column[CELLS].astype(int).tolist() == counts
    for name, (right, wrong) in {
        "Sensitivity": (tp, fn),
        "Specificity": (tn, fp),
        "PPV": (tp, fp),
        "NPV": (tn, fn),
    }.items():
        share = binomtest(right, right + wrong)
        wanted = 100 * np.array([share.statistic, *share.proportion_ci(method="wilsoncc")])
        assert numbers(column[name]) == pytest.approx(wanted, abs=0.051)
    ratios = [numbers(column[name])[0] for name in ("LR+", "LR−")]
    assert ratios == pytest.approx(metrics.class_likelihood_ratios(rows.label, called), abs=0.0051)
    assert numbers(column["AUC"])[0] == pytest.approx(
        metrics.roc_auc_score(rows.label, rows[score]), abs=6e-4
    )


def test_a_column_for_each_model_with_its_difference_from_the_first():
    both = evaluated(["good", "poor"])
    table, (pair,) = both.table(0.5), both.compare(0.5)["comparisons"]
    assert list(table) == ["good", "poor"]
    for model in table:
        assert_column(table[model], CASES, model)
    wanted = -np.array([pair["roc_auc_difference"], *pair["roc_auc_interval"][::-1]])
    assert numbers(table.poor["AUC difference"]) == pytest.approx(wanted, abs=6e-4)
    assert table.poor["P value"] == "<0.001"


@pytest.mark.parametrize(
    ("column", "by", "options"), [("part", None, {"split": "part"}), ("site", "site", {})]
)
def test_a_column_for_each_split_or_group(column, by, options):
    table = evaluated(more=[column], **options).table(0.5, by)
    assert set(table) == set(CASES[column])
    for value, rows in CASES.groupby(column):
        assert_column(table[value], rows, "good")


def test_an_assumed_prevalence_moves_predictive_values_and_leaves_the_counts():
    plain, rare = (each.table(0.5).Estimate for each in (evaluated(), evaluated().assume(prevalence=0.02)))
    assert rare[[*CELLS, "Cases", "Sensitivity"]].equals(plain[[*CELLS, "Cases", "Sensitivity"]])
    tn, fp, fn, tp = plain[CELLS].astype(int)
    found, false = 0.02 * tp / (tp + fn), 0.98 * fp / (fp + tn)
    assert numbers(rare["PPV"])[0] == pytest.approx(100 * found / (found + false), abs=0.051)


def test_what_is_undefined_is_explained(tmp_path):
    table = evaluated().table(2, save_as=tmp_path / "table.md")
    assert table.Estimate["PPV"] == "undefined"
    assert "PPV is undefined where nothing is flagged." in (tmp_path / "table.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("suffix", "written"),
    [
        ("html", "=a_b|&lt;i&gt;5%&amp;\\x"),
        ("csv", "'=a_b|<i>5%&\\x"),
        ("md", r"=a\_b\|\<i\>5%\&\\x"),
        ("tex", r"=a\_b\textbar{}\textless{}i\textgreater{}5\%\&\textbackslash{}x"),
    ],
)
def test_a_file_s_name_picks_its_format_and_names_stay_text(run, suffix, written):
    name = "=a_b|<i>5%&\\x"
    CASES.rename(columns={"good": name})[["label", name, "poor"]].to_csv("in.csv", index=False)
    assert (
        run("evaluate", "in.csv", "--score", name, "--score", "poor", "--save-table", f"t.{suffix}").exit_code
        == 0
    )
    text = Path(f"t.{suffix}").read_text("utf-8-sig")
    assert written in text
    assert name not in text.replace(f"'{name}", "")
    if suffix == "csv":
        assert_column(pd.read_csv(io.StringIO(text), index_col=0).poor, CASES, "poor")


def test_curves_pass_through_scikit_learn_s_points():
    roc, dot = evaluated().figure("roc", 0.5).data[:2]
    area = metrics.roc_auc_score(CASES.label, CASES.good)
    assert np.trapezoid(roc.y, roc.x) == pytest.approx(area, abs=1e-4)
    assert f"AUC {area:.3f}" in roc.name
    assert dot.y[0] == pytest.approx(metrics.recall_score(CASES.label, CASES.good >= 0.5))
    pr = evaluated().figure("pr").data[0]
    wanted = metrics.average_precision_score(CASES.label, CASES.good)
    assert np.diff(pr.x) @ np.array(pr.y[1:]) == pytest.approx(wanted, abs=1e-4)
    cells = np.array(evaluated().figure("matrix", 0.3).data[0].text, int)
    assert cells.tolist() == metrics.confusion_matrix(CASES.label, CASES.good >= 0.3, labels=[1, 0]).tolist()


@pytest.mark.parametrize("kind", FIGURES)
def test_a_figure_stands_alone(kind):
    figure = evaluator.evaluate_file(SAMPLES / "patients.csv").figure(kind)
    assert isinstance(figure, go.Figure)
    assert figure.layout.xaxis.title.text
    assert figure.layout.yaxis.title.text
    assert not re.search(r"var\(|patients|flag", figure.to_json())


def test_many_classes_and_labels():
    digits = evaluator.evaluate_file(SAMPLES / "digits.csv")
    assert np.array(digits.figure("matrix").data[0].text, int).tolist() == digits.matrix.to_numpy().tolist()
    assert [trace.name[:2] for trace in digits.figure("roc").data[:10]] == [f"{n}:" for n in range(10)]
    labels = evaluator.evaluate([[1, 1], [0, 0], [1, 0]], [[0.9, 0.4], [0.2, 0.6], [0.7, 0.1]])
    assert labels.table().loc["True positives"].tolist() == ["2", "0"]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda e: e.figure("rock"), "only 'roc', 'pr'"),
        (lambda e: e.figure("matrix", by="site"), "takes no by="),
        (lambda e: e.table(by="split"), "no splits. Name their column with split="),
        (lambda e: e.table(by="nowhere"), "no column 'nowhere'"),
        (lambda e: e.table(save_as="table.docx"), "saved as '.html', '.csv', '.md', '.tex', not '.docx'"),
        (lambda e: evaluator.evaluate([1, 0, 1], [3.0, -1.0, 2.0]).figure("decision"), "probabilities"),
        (lambda e: evaluator.evaluate([1, 1], [0.2, 0.9]).figure("roc"), "both positive and negative"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(InputError, match=message):
        ask(evaluated(more=["site"]))


def test_the_methods_say_only_what_was_done():
    plain, patients = evaluated(), evaluator.evaluate_file(SAMPLES / "patients.csv")
    texts = {
        "[Say how this threshold was chosen": plain.methods(0.5),
        "therefore optimistic": plain.methods(plain.choose("f1")),
        "chosen on other data": plain.methods(patients.choose("f1")),
        "chosen on the validation split": patients.methods(patients.choose("f1")),
    }
    for phrase in texts:
        assert [phrase in text for text in texts.values()] == [phrase == each for each in texts]
    usual, clustered = plain.methods(), patients.methods()
    assert f"400 cases, of which {CASES.label.sum()} " in usual
    assert "2,657 rows of the train and validation split." in clustered
    assert ("Newcombe RG" in clustered, "DeLong ER" in clustered) == (True, False)
    for phrase, done in {
        "variance for clustered data": patients,
        "DeLong's paired test": evaluated(["good", "poor"]),
        "prevalence of 2.0%": plain.assume(prevalence=0.02),
        "recalibrated by isotonic regression, cross-fitted": plain.recalibrate("isotonic"),
        "reversed": evaluated(reverse="good"),
        "site=north": evaluated(more=["site"], where="site=north"),
        "sampling weights": evaluator.evaluate(CASES.label, CASES.good, sample_weight=CASES.poor + 0.5),
    }.items():
        assert phrase in done.methods()
        assert phrase not in usual


def test_models_groups_and_periods_as_frames():
    both = evaluated(["good", "poor"], ["site", "day"], time="day", period="month")
    for frame, parts in [
        (both.per_model(0.5), {model: CASES.assign(good=CASES[model]) for model in ("good", "poor")}),
        (both.per_group("site", 0.5), dict(list(CASES.groupby("site")))),
        (both.per_period(0.5), dict(list(CASES.groupby(CASES.day.dt.strftime("%Y-%m"))))),
    ]:
        wanted = {name: metrics.recall_score(rows.label, rows.good >= 0.5) for name, rows in parts.items()}
        assert frame.recall.to_dict() == pytest.approx(wanted)
        assert frame.recall.between(frame.recall_low, frame.recall_high).all()


def test_the_table_keeps_the_decided_threshold_wherever_compare_was_left():
    task = task_of(from_frame(CASES[["label", "good", "poor"]], ReadOptions(scores=("good", "poor"))))
    settings = Settings(rule=Rule(0.5), view=View(hold="recall", held_at={"recall": 0.3}))
    cells = paper_table(Result.of(task, settings)).cells
    assert cells.good["Threshold"] == "0.5"
    assert_column(cells.good, CASES, "good")
    assert cells.poor["True positives"] == cells.good["True positives"]


@pytest.mark.parametrize("kind", ["calibration", "decision"])
def test_a_score_in_points_leaves_the_probability_s_figures(kind):
    rows = CASES[["label", "good"]].assign(points=(CASES.poor * 19).round())
    names = [
        trace.name for trace in evaluator.evaluate_frame(rows, "label", ["good", "points"]).figure(kind).data
    ]
    assert "good" in names
    assert "points" not in names
