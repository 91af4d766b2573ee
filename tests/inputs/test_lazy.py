import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics

from evaluator import evaluate_file, evaluate_frame
from evaluator.inputs.conversions import inverted
from evaluator.inputs.engines import counting
from evaluator.notices import InputError
from evaluator.report.terminal import as_text
from evaluator.stats.choice.scenario import Scenario
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.point import Point
from evaluator.tasks.result import Result
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.views.panels import Panels
from tests.inputs.engines import (
    CASES,
    KEYED,
    LABEL,
    LOG_ODDS,
    ML_OUTPUT,
    SCORE,
    SITE,
    WEIGHT,
    analysed,
    assert_agrees,
    assert_parts_agree,
    assert_same,
    spoiled,
    table,
)


@pytest.fixture(params=["duckdb", "polars"])
def lazy(request):
    with duckdb.connect() as connection:
        yield connection.from_arrow if request.param == "duckdb" else lambda rows: pl.DataFrame(rows).lazy()


@pytest.fixture
def in_bins(monkeypatch):
    monkeypatch.setattr(counting, "MOST_EXACT", 1_000)


@pytest.mark.parametrize("case", CASES)
def test_few_distinct_scores_are_exact(lazy, case):
    rows, options = CASES[case]
    counted = analysed(lazy(rows), options)
    assert not counted.table.binned
    assert counted.dataset.source.rows is None
    assert_agrees(counted, analysed(rows, options))


@pytest.mark.parametrize("case", [case for case in CASES if case not in ("labels only", "text scores")])
def test_bins_are_exact_at_round_thresholds(lazy, in_bins, case):
    rows, options = CASES[case]
    counted = analysed(lazy(rows), options)
    assert counted.table.binned
    assert_agrees(counted, analysed(rows, options))


def test_eager_frames_keep_their_rows():
    for frame in (table(), pl.DataFrame(table())):
        task = analysed(frame, {})
        assert len(task.dataset.source.rows) == len(LABEL)
        assert task.areas.roc_auc == pytest.approx(metrics.roc_auc_score(LABEL, SCORE))


def test_every_stop_and_choice_is_exact(lazy, in_bins, monkeypatch):
    monkeypatch.setattr(counting, "_DIGITS", 3)
    counted, loaded = analysed(lazy(table()), {}), analysed(table(), {})
    turned = [BinaryTask.of(inverted(task.dataset, task.in_view)) for task in (counted, loaded)]
    for ours, theirs in ((counted, loaded), turned):
        cuts = [ours.choose(goal).threshold for goal in ("f1", "mcc", "recall>=0.9")]
        for stretched in (False, True):
            cuts += Panels.of(ours, [], stretched).control.values.tolist()
        for cell in ("tp", "fp"):
            assert (getattr(ours.table.at(cuts), cell) == getattr(theirs.table.at(cuts), cell)).all()


def test_a_threshold_inside_a_bin_names_its_edge(lazy, in_bins):
    rows = table(score=spoiled(SCORE, *[0.43211, 0.43219] * 5))
    point = Point(analysed(lazy(rows), {}), Rule(0.43215))
    assert 0.43219 < point.edge < 0.44
    assert point.tp + point.fp == np.count_nonzero(rows["score"].to_numpy() >= point.edge)
    assert [str(point.edge) in n.message for n in point.notices if n.code == "between_edges"] == [True]


@pytest.mark.parametrize("lean", [-1, 1])
@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_errors_hold_when_bins_hide_the_most(lazy, monkeypatch, lean, prevalence):
    monkeypatch.setattr(counting, "MOST_EXACT", 100)
    rows = table(score=0.1 + (SCORE * 0.8).round(2) + 5e-5 + lean * (LABEL - 0.5) * (8e-5 + SCORE * 1e-5))
    counted, loaded = (
        analysed(frame, {}).under(Scenario(prevalence=prevalence)) for frame in (lazy(rows), rows)
    )
    assert_agrees(counted, loaded)
    assert abs(counted.areas.roc_auc - loaded.areas.roc_auc) == pytest.approx(counted.worst_errors["roc_auc"])


@pytest.mark.parametrize("score", [0.5 + SCORE / 1e6, 1.7e9 + SCORE, SCORE * 1e-15, 1 - SCORE / 1e9])
def test_crowded_scores_get_finer_bins(lazy, monkeypatch, score):
    monkeypatch.setattr(counting, "MOST_EXACT", 5_000)
    assert analysed(lazy(table(score=score)), {}).worst_errors["roc_auc"] < 0.02


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (table(score=spoiled(SCORE, np.inf, np.inf, np.nan)), {}, "'inf' is infinite.* 1 more"),
        (table(w=spoiled(WEIGHT, -1)), {"weight": "w"}, "is negative"),
        (table(w=spoiled(WEIGHT, np.inf)), {"weight": "w"}, "is infinite"),
        (table(w=WEIGHT * 0), {"weight": "w"}, "weight of zero"),
        (table(n=spoiled(LABEL * 5.0, 0.5)), {"count": "n"}, "not a whole number"),
        (table(label=spoiled(LABEL, 2)), {}, "there is also '2', in 1 of the rows"),
        (table(label=np.where(LABEL, "cat", "dog")), {}, "Which class is positive"),
        (table(score=pa.nulls(len(LABEL), pa.float64())), {"scores": "score"}, "No rows are left"),
        (table(), {"truth": "score", "scores": "label"}, "holds measurements"),
        (table(), {"scores": "p"}, "no column 'p'"),
        (table()[:0], {}, "no rows of data"),
    ],
)
def test_bad_data_is_refused_as_in_memory(lazy, rows, options, message):
    for frame in (rows, lazy(rows)):
        with pytest.raises(InputError, match=message):
            analysed(frame, options)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (table(site=SCORE), {"group": "site"}, "groups by so many values"),
        (table(), {"truth": "label", "group": "label"}, "two roles"),
        (table(user=LABEL), {"subject": "user"}, "needs single rows"),
        (table(score=[{"yes": score} for score in SCORE]), {}, "nested values"),
        (table(score=np.column_stack([-LOG_ODDS, LOG_ODDS]).tolist()), {}, r"several scores.*score\[1\]"),
        (table(paid=WEIGHT.astype(str)), {"amount": "paid"}, "amounts as text"),
        (table(paid=spoiled(WEIGHT, np.inf)), {"amount": "paid"}, "over the limit"),
        (pa.table({"label": WEIGHT // 1, "predicted": WEIGHT // 1}), {}, "more than two classes"),
        (table(w=WEIGHT.astype(str)), {"weight": "w"}, "weights as text"),
        (pa.table({"sick": LABEL, "smokes": WEIGHT > 1, "score": SCORE}).sort_by("sick"), {}, "--truth"),
    ],
)
def test_what_needs_rows_says_so(lazy, rows, options, message):
    with pytest.raises(InputError, match=message):
        analysed(lazy(rows), options)


def test_what_is_no_frame_says_so():
    with pytest.raises(InputError, match="not 'list'"):
        analysed([1, 2], {})


@pytest.mark.parametrize(
    ("classes", "columns", "positive"),
    [
        ((0, 1), ("p0", "p1"), None),
        ((0, 1), ("p0", "p1"), "0"),
        ((1, 2), ("p0", "p1"), "2"),
        (("spam", "ham"), ("p_spam", "p_ham"), "spam"),
        (("a", "b", "c"), ("p_a", "p_b", "p_c"), "b"),
    ],
)
def test_of_a_column_for_each_class_the_positive_one_is_counted(lazy, classes, columns, positive):
    shares = np.random.default_rng(0).dirichlet(np.ones(len(classes)), 3_000 * len(classes))
    label = np.repeat(classes, 3_000)  # sorted, so that the first rows show one class
    rows = pa.table(
        {
            "label": label,
            "predict": np.take(classes, shares.argmax(axis=1)),
            **dict(zip(columns, shares.T, strict=True)),
        }
    )
    place = [*map(str, classes)].index(positive or "1")
    assert analysed(lazy(rows), {"positive": positive}).areas.roc_auc == pytest.approx(
        metrics.roc_auc_score(label == classes[place], shares[:, place])
    )


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_round_numbers_of_every_size_are_edges_both_ways(lazy, in_bins, kind):
    digits = np.random.default_rng(0).integers(51, 500, 40)
    edges = np.array([float(f"{each}e{power}") for each in digits for power in range(-10, 12)])
    edges = np.concatenate([edges, -edges, [0, 1]])
    near = [edges * (1 + shift) for shift in (-1e-5, -2e-5, 1e-5, 2e-5)] + [edges]
    score = np.concatenate(near).astype(kind)
    score = np.concatenate(
        [score, *(np.nextafter(edges.astype(kind), kind(way)) for way in (-np.inf, np.inf))]
    )
    rows = pa.table({"label": np.arange(len(score)) % 2, "score": score})
    for options, cuts in (({}, edges), ({"score_means": "negative"}, -edges)):
        counted, loaded = (analysed(frame, options).table for frame in (lazy(rows), rows))
        assert counted.binned
        assert (counted.at(cuts).sum(("tp", "fp")) == loaded.at(cuts).sum(("tp", "fp"))).all()


@pytest.mark.parametrize("case", KEYED)
def test_groups_periods_folds_costs_and_models_agree(lazy, in_bins, case):
    rows, options = KEYED[case]
    assert_parts_agree(lazy(rows), rows, options)


def test_without_bins_the_whole_summary_agrees(lazy):
    rows, options = KEYED["everything"]
    ours, theirs = (
        evaluate_frame(frame, **options).assume(cost_fn="paid", cost_fp=9) for frame in (lazy(rows), rows)
    )
    assert ours.choose("cost").threshold == theirs.choose("cost").threshold
    ours, theirs = ours.summary(0.3), theirs.summary(0.3)
    assert ours.keys() == theirs.keys()
    for key in ours.keys() - {"notices"}:
        assert_same(ours[key], theirs[key], key)


def test_too_many_lines_get_wider_bins(lazy, in_bins, monkeypatch):
    rows = table(site=SITE, score=SCORE.clip(0.1, 0.9))
    fine, loaded = (evaluate_frame(frame, group="site") for frame in (lazy(rows), rows))
    monkeypatch.setattr(counting, "_MOST_LINES", 2_500)
    wide = evaluate_frame(lazy(rows), group="site")
    assert wide.worst_errors["roc_auc"] > max(
        fine.worst_errors["roc_auc"], abs(wide.roc_auc - loaded.roc_auc)
    )
    assert_same(wide.by_group("site", 0.37)["gaps"], loaded.by_group("site", 0.37)["gaps"])
    monkeypatch.setattr(counting, "_MOST_LINES", 100)
    with pytest.raises(InputError, match="so many different labels, groups and periods"):
        evaluate_frame(lazy(rows), group="site")


def test_lines_are_never_taken_for_cases(lazy, tmp_path):
    rows, options = KEYED["everything"]
    found = evaluate_frame(lazy(rows), **options)
    for ask, message in (
        (found.errors, "came as counts"),
        (lambda: found.by_group("paid"), "group"),
        (lambda: found.assume(cost_fn="fold"), "amount="),
        (lambda: evaluate_frame(lazy(table(site=SITE))).by_group("site"), "group"),
        (lambda: found.save("predictions", tmp_path / "rows.csv"), "came as counts"),
    ):
        with pytest.raises(InputError, match=message):
            ask()


@pytest.mark.parametrize("case", ["everything", "models"])
def test_keyed_counts_can_be_recalibrated_saved_and_reported(case, tmp_path):
    rows, options = KEYED[case]
    rows = pa.concat_tables([rows] * 2)  # so that lines have rows to deal to several folds
    ours, theirs = (evaluate_frame(frame, **options) for frame in (pl.DataFrame(rows).lazy(), rows))
    mended = [each.recalibrate("logistic").summary(0.3) for each in (ours, theirs)]
    assert mended[0]["metrics"]["brier"] == pytest.approx(mended[1]["metrics"]["brier"], abs=1e-3)
    ours.save("counts", tmp_path / "counts.json")
    assert evaluate_file(tmp_path / "counts.json").roc_auc == pytest.approx(theirs.roc_auc)
    ours.report(tmp_path / "report.html", 0.3)
    assert "Groups" in (tmp_path / "report.html").read_text()


def test_subjects_are_owned_up_to_beside_the_intervals():
    frame = pl.DataFrame(table(user_id=np.arange(len(LABEL)) // 3)).lazy()
    for options, is_said in (({}, True), ({"no_subject": True}, False)):
        result = Result.of(evaluate_frame(frame, **options).task, Settings())
        text = as_text(result, [])
        assert ("taken as independent" in text) == ("too narrow" in text.partition("Notice")[0]) == is_said


def test_dates_that_cannot_be_followed_are_owned_up_to(lazy):
    rows = table(date=["01/02/2026", "03/04/2026"] * 3_000)
    found = evaluate_frame(lazy(rows))
    assert "time_unused" in [notice.code for notice in found.notices]
    assert found.rows == len(rows)


@pytest.mark.parametrize("options", [{}, {"score": "probability"}, {"score": "rawPrediction[1]"}])
@pytest.mark.parametrize("kind", [pa.list_(pa.float64()), pa.list_(pa.float32(), 2)])
def test_a_vector_gives_the_positive_class_its_score(lazy, options, kind):
    rows = ML_OUTPUT.set_column(2, "probability", ML_OUTPUT["probability"].cast(kind))
    found = evaluate_frame(lazy(rows), **options)
    assert found.roc_auc == pytest.approx(metrics.roc_auc_score(LABEL, SCORE), abs=1e-6)
    assert found.task.has_probabilities == ("rawPrediction[1]" not in options.values())


def test_several_labels_agree_together_and_alone(lazy, monkeypatch, tmp_path):
    truths = {"toxic": spoiled(LABEL, None, None, None), "spam": LABEL[::-1]}
    scores = {"pred_toxic": SCORE.round(1), "pred_spam": pa.array(SCORE[::-1].round(1), pa.float32())}
    rows = pa.table(truths | scores | {"fold": np.arange(len(LABEL)) % 3, "site": SITE})
    ours, theirs = (evaluate_frame(frame, where="site!=east") for frame in (lazy(rows), rows))
    assert (ours.rows, ours.task.heading()) == (theirs.rows, theirs.task.heading())
    assert {notice.message for notice in ours.notices} == {notice.message for notice in theirs.notices}
    assert_same(*(each.summary(0.7) | {"notices": None} for each in (ours, theirs)))
    assert_same(*(each.summary(each.choose("f1")) | {"notices": None} for each in (ours, theirs)))
    ours.report(tmp_path / "report.html")
    with pytest.raises(InputError, match="came as counts"):
        ours.save("predictions", tmp_path / "rows.csv")

    monkeypatch.setattr(counting, "_MOST_LINES", 300)
    with pytest.raises(InputError, match=r"several labels.*Round.*positive="):
        evaluate_frame(lazy(rows))
    ours, theirs = (evaluate_frame(frame, positive="spam").summary(0.3) for frame in (lazy(rows), rows))
    assert_same(ours["metrics"], theirs["metrics"])


def test_one_hot_labels_are_refused_with_a_remedy(lazy):
    rows = pa.table({"true_cat": LABEL, "true_dog": 1 - LABEL, "score": SCORE})
    with pytest.raises(InputError, match="each row's class in one column"):
        evaluate_frame(lazy(rows), positive="cat")
