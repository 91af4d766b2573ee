import hashlib
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evaluator
from evaluator.inputs.conversions import inverted
from evaluator.inputs.examples.samples import SAMPLES
from evaluator.report.boards import sections
from evaluator.tasks.result import Result
from evaluator.tasks.settings import Settings
from tests.report.files import KINDS, boards, cases, readable

_BASIC = ["In plain words", "Metrics and curves"]
PARTS = {
    "plain": [*_BASIC, "Calibration"],
    "logits": [*_BASIC, "Goal"],
    "reweighted": [*_BASIC, "Goal and costs", "Calibration"],
    "weighted": [*_BASIC, "Calibration"],
    "one class": [*_BASIC, "Calibration"],
    "labels only": [*_BASIC, "Costs"],
    "two scales": [*_BASIC, "Calibration", "Models compared"],
    "groups": [*_BASIC, "Calibration", "Groups"],
    "classes": ["Every class"],
    "class labels only": ["Every class"],
}


def report_of(run, *arguments):
    assert run("report", *arguments, "-o", "report.html").exit_code == 0
    return Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("kind", PARTS)
def test_a_report_has_the_parts_that_apply_and_no_ids(run, kind):
    frame, options = KINDS[kind]
    frame.assign(id=[f"private-{row}" for row in frame.index], remark="private").to_csv("in.csv", index=False)
    report = report_of(run, "in.csv", *options)
    assert re.findall(r'href="#part-\d+">([^<]+)', report) == PARTS[kind]
    assert hashlib.sha256(Path("in.csv").read_bytes()).hexdigest() in report
    assert f"{len(frame)} used" in report
    assert not re.search(r"private|\bnan\b", readable(report))


def test_ids_stay_out_of_notices_and_groups(run):
    frame = cases().assign(id=lambda frame: [f"private-{row}" for row in frame.index])
    frame[["id", "score"]].to_csv("scores.csv", index=False)
    frame[["id", "label"]][3:].to_csv("labels.csv", index=False)
    report = report_of(
        run, "scores.csv", "--truth-file=labels.csv", "--group=id", "--save-counts=counts.json"
    )
    for text in (readable(report), Path("counts.json").read_text("utf-8")):
        assert "Left out 3 of the ids" in text
        assert "private" not in text


def test_models_on_two_scales_open_at_the_decision():
    frame = pd.DataFrame({"label": [1, 1, 0, 0, 0, 1], "a": [9, 8, 5, 4, 3, 2], "b": [6, 1, 5, 4, 3, 2]})
    point = evaluator.evaluate_frame(frame, "label", ["a", "b"]).at(7)
    compared = sections(Result.of(point.task, Settings(rule=point.rule)))[0][-1]
    stop = compared.board.control.values.tolist().index(compared.own_start)
    assert [compared.board.frames[key][stop] for key in ("recall0", "precision0")] == ["66.7%", "100.0%"]


def test_a_report_says_what_was_done_to_an_added_model():
    point = evaluator.evaluate_frame(cases(), score="score").at()
    result = Result.of(point.task, Settings(), (inverted(point.task.dataset, "score"),))
    assert "scores_inverted" in [notice.code for notice in result.notices]


def test_a_large_report_stays_under_3_mb_and_its_boards_share_their_stops(tmp_path):
    frame, random = cases(60_000), np.random.default_rng(0)
    models = {f"m{n}": (frame.score + random.random(len(frame)) / (n + 1)) / 2 for n in range(4)}
    frame = frame.assign(site=random.integers(20, size=len(frame)), **models)
    evaluation = evaluator.evaluate_frame(frame, "label", list(models), group="site")
    point, options = evaluation.assume(cost_fp=1, cost_fn=7).choose("cost"), {"A": 0.1234567, "B": 0.7654321}
    evaluation.report(path := tmp_path / "report.html", point, options=options)
    stops = [board["frames"]["value"] for board in boards(path.read_text("utf-8"))]
    assert path.stat().st_size < 3_000_000
    assert stops == [stops[0]] * 6
    assert {point.threshold, *options.values()} < set(stops[0])


def test_the_decision_says_where_the_threshold_came_from(run):
    cases(seed=1).to_csv("may.csv", index=False)
    cases(seed=2).to_csv("june.csv", index=False)
    tuned = report_of(run, "may.csv", "--score=score", "--goal=f1", "--save-settings=saved.json")
    assert "It was tuned on this data, for the best F1." in tuned
    assert "It was chosen for the best F1 on other data" in report_of(
        run, "june.csv", "--settings=saved.json"
    )
    assert "It was set by hand" in report_of(run, "june.csv", "--settings=saved.json", "--threshold=0.2")


def first_page(report):
    markup = report[report.index('<div class="tl-first-page">') : report.index("<nav")]
    return " ".join(re.sub("<[^>]+>", " ", markup).split())


def test_the_first_page_gives_the_gain_then_one_cost_and_one_catch_then_the_threshold(tmp_path):
    frame = cases(2000)
    evaluation = evaluator.evaluate_frame(frame, score="score").assume(cost_fp=1, cost_fn=9, currency="$")
    point, path = evaluation.choose("cost"), tmp_path / "report.html"
    evaluation.report(path, point, options={"Today": 0.5}, title="Claims <2027>", sections=[])
    report = path.read_text("utf-8")
    page, positives = first_page(report), point.tp + point.fn

    def cost(threshold):
        flagged = frame.score >= threshold
        return (flagged & (frame.label == 0)).sum() + 9 * (~flagged & (frame.label == 1)).sum()

    recall, expected = point.expected.metrics["recall"], point.expected.metrics["cost"]
    in_order = [
        "Claims &lt;2027&gt;",
        f"${cost(0.5) - cost(point.threshold):,} saved",
        f"{point.tp} of {positives} positive cases caught",
        f"{np.floor(recall.low * positives):.0f} to {np.ceil(recall.high * positives):.0f}",
        f"${cost(point.threshold):,} cost",
        f"${expected.low:,.0f} to ${expected.high:,.0f}",
        "Today threshold 0.50",
        "Flag cases that score",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), page), page
    # The saving, the cost and its two limits, today's cost, and the two prices.
    assert page.count("$") == 7
    assert "#part-1" not in report


def test_a_report_has_the_title_and_sections_that_were_saved_or_asked_for(run):
    cases().to_csv("in.csv", index=False)
    asked = ["--title=June", "--section=calibration", "--section=plain", "--section=groups"]
    report = report_of(run, "in.csv", "--score=score", *asked, "--save-settings=saved.json")
    for each in (report, report_of(run, "in.csv", "--settings=saved.json")):
        assert "<h1>June</h1>" in each
        assert re.findall(r'href="#part-\d+">([^<]+)', each) == ["In plain words", "Calibration"]
    assert "#part-1" not in report_of(run, "in.csv", "--settings=saved.json", "--section=none")
    with pytest.raises(evaluator.InputError, match="no section 'roc', only"):
        evaluator.evaluate_frame(cases(), score="score").report("report.html", sections=["roc"])


def test_the_first_page_warns_of_what_changes_every_figure(run):
    cases().assign(score=lambda frame: 1 - frame.score).to_csv("in.csv", index=False)
    assert "inverted" in first_page(report_of(run, "in.csv", "--score=score"))


def test_under_drift_each_key_figure_lies_in_the_range_beside_it(run):
    costs = "--goal=cost", "--cost-fp=5", "--cost-fn=amount", "--section=none"
    report = report_of(run, SAMPLES["drifting_fraud"].path, *costs)
    figures = re.findall(r"<b>([\d,]+)</b>[^<]*<span>[^:]*: ([\d,]+) to ([\d,]+)</span>", report)
    assert len(figures) == 3
    for value, low, high in ([int(text.replace(",", "")) for text in each] for each in figures):
        assert low <= value <= high
    assert "Likely lower on new data" in report
