from dataclasses import replace
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import fisher_exact

from evaluator.inputs.dataset import Source
from evaluator.inputs.options import ReadOptions
from evaluator.stats.counts import CELLS, CountTable
from evaluator.stats.groups.gaps import group_tables, largest_gaps
from evaluator.stats.groups.grouping import Grouping, split
from evaluator.stats.groups.slices import worst_slices
from evaluator.stats.predictions import Predictions
from evaluator.views.diagnose.groups_board import slice_groupings
from tests.strategies import predictions
from tests.synthetic import synthetic


def sizes(column, **options):
    grouping = split(column, **options)
    return list(zip(grouping.labels, np.bincount(grouping.codes).tolist(), strict=True))


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["b", "NA", None, " ", "b"], {"NA": 1, "b": 2, "(missing)": 2}),
        (["(missing)", None], {"(missing)": 1, "(missing)*": 1}),
        ([10, 2, 2, np.nan], {"2": 2, "10": 1, "(missing)": 1}),
        (pd.array([True, None, False]), {"False": 1, "True": 1, "(missing)": 1}),
        ([1, "a", 2.5], {"1": 1, "2.5": 1, "a": 1}),
        (pd.Categorical(["high", "low"], ["low", "mid", "high"]), {"low": 1, "high": 1}),
        (np.float32([0.7, 0.1]), {"0.1": 1, "0.7": 1}),
        ([Decimal(10), Decimal("2.5"), None], {"2.5": 1, "10": 1, "(missing)": 1}),
        (pd.array([date(2020, 1, 2)], "date32[pyarrow]"), {"2020-01-02": 1}),
        ([[1], [1], b"\xff", None], {"[1]": 2, "b'\\xff'": 1, "(missing)": 1}),
        ([None, None], {"(missing)": 2}),
        ([np.nan, np.nan], {"(missing)": 2}),
        (
            pd.array([*range(40), None]),
            {"0 to 9": 10, "10 to 19": 10, "20 to 29": 10, "30 to 39": 10, "(missing)": 1},
        ),
        ([0] * 300 + list(range(1, 31)), {"0": 300, "1 to 30": 30}),
        ([100] * 300 + list(range(1, 31)), {"1 to 30": 30, "100": 300}),
        (
            [-np.inf, *np.arange(1, 7) / 7, np.inf],
            {"-inf to 0.1429": 2, "0.2857 to 0.4286": 2, "0.5714 to 0.7143": 2, "0.8571 to inf": 2},
        ),
        (
            pd.date_range("2020-01-01", periods=8),
            {f"2020-01-0{day} to 2020-01-0{day + 1}": 2 for day in (1, 3, 5, 7)},
        ),
    ],
)
def test_columns_become_named_groups(column, expected):
    assert sizes(column) == list(expected.items())


def test_the_rarest_values_are_pooled():
    assert sizes(list("zzzyyabc"), max_groups=3) == [("y", 2), ("z", 3), ("(3 other values)", 3)]


@given(st.lists(st.floats(), min_size=1, max_size=60))
def test_bins_keep_order_and_none_is_empty(values):
    grouping, values = split(values), np.array(values)
    assert set(grouping.codes) == set(range(len(grouping.labels)))
    assert (np.diff(grouping.codes[np.argsort(values)]) >= 0).all()


@given(predictions(), st.floats(0, 1), st.sampled_from([None, 0.01]))
def test_groups_count_their_own_rows_and_add_up_to_the_whole(model, threshold, prevalence):
    whole = CountTable.of(model)
    whole = whole if prevalence is None else whole.with_prevalence(prevalence)
    grouping = split(np.arange(len(model)) % 3)
    counts = [group.table.at(threshold) for group in group_tables(model, grouping, whole)]
    for cell in CELLS:
        assert sum(getattr(own, cell) for own in counts) == pytest.approx(getattr(whole.at(threshold), cell))
    weight = np.ones(len(model)) if model.weight is None else model.weight
    caught = (grouping.codes == 1) & model.is_positive & (model.score >= threshold)
    assert counts[1].tp == pytest.approx(weight[caught].sum() * whole.positives.scale)


def test_gaps_follow_the_threshold_and_leave_out_small_groups():
    cells = {"a": (18, 2, 2, 18), "b": (14, 12, 6, 8), "tiny": (0, 2, 2, 0)}
    model = Predictions(
        np.tile([True, False, True, False], 3), np.tile([1.0, 1, 0, 0], 3), np.ravel([*cells.values()]) * 1.0
    )
    groups = group_tables(model, split(np.repeat(list(cells), 4)))
    assert [group.too_small for group in groups] == [False, False, True]
    gaps = largest_gaps(groups, [0.5, 0])
    assert np.array([gap.size for gap in gaps.values()]) == pytest.approx(
        np.array([[0.2, 0], [0.5, 0], [0.15, 0]])
    )
    odds = gaps["equalised_odds"]
    assert (odds.highest[0], odds.lowest[0], odds.metric[0]) == (1, 0, 1)
    assert np.isnan(largest_gaps(groups[1:], 0.5)["equal_opportunity"].size)


@pytest.fixture
def cases():
    random = np.random.default_rng(0)
    region = random.choice(list("nesw"), 4000)
    truth = random.random(4000) < np.where(region == "n", 0.6, 0.1)
    frame = pd.DataFrame({"id": np.arange(4000), "region": region, "age": random.uniform(20, 80, 4000)})
    frame["name"] = frame["id"].map("case {}".format)
    return Predictions(truth, random.normal(2 * truth - 1.0)), frame


def test_another_prevalence_is_not_a_bad_slice_and_ids_are_not_searched(cases):
    model, frame = cases
    groupings = slice_groupings(Source(rows=frame))
    assert list(groupings) == ["region", "age"]
    search = worst_slices(model, 0.8, groupings)
    assert (search.worst, search.tests) == ([], 16)


def test_a_planted_slice_is_found_with_fishers_p(cases):
    model, frame = cases
    inside = (frame["region"] == "w").to_numpy()
    model = replace(model, score=model.score - 1.5 * (inside & model.is_positive))
    (found,) = worst_slices(model, 0, slice_groupings(Source(rows=frame))).worst
    assert (found.column, found.label, found.kind, found.rows) == ("region", "w", "misses", inside.sum())
    table = pd.crosstab(inside[model.is_positive], model.score[model.is_positive] < 0)
    assert np.log(found.p) == pytest.approx(np.log(fisher_exact(table, alternative="greater").pvalue))
    heavy = replace(model, weight=np.full(4000, 1000.0), sampled=True)
    assert np.log(worst_slices(heavy, 0, slice_groupings(Source(rows=frame))).worst[0].p) == pytest.approx(
        np.log(found.p)
    )


@pytest.mark.parametrize("labels_only", [False, True])
def test_a_slice_is_blamed_for_a_weak_model_but_not_for_a_base_rate_that_the_model_knows(labels_only):
    def blamed(seed, signal):
        random = np.random.default_rng(seed)
        group = random.integers(4, size=5000)
        log_odds = group - 2.5 + np.where(group == 0, signal, 1.5) * random.normal(size=5000)
        score = np.sign(log_odds + 2) if labels_only else log_odds + 2
        model = Predictions(random.logistic(size=5000) < log_odds, score)
        return [found.label for found in worst_slices(model, 0, {"group": split(group)}).worst]

    assert sum(bool(blamed(seed, 1.5)) for seed in range(30)) <= 2
    assert sum(blamed(seed, 0.4) == ["0"] for seed in range(10)) >= 8


def test_what_a_model_put_out_is_no_finding(cases):
    model, frame = cases
    noise = np.random.default_rng(1).normal(size=len(model))
    model, other = replace(model, score=expit(model.score)), expit(model.score + noise / 2)
    frame = frame.assign(
        score=model.score,
        forest=other,
        prob_tree=expit(noise),
        pred_forest=other > 0.5,
        forest_correct=(other > 0.5) == model.is_positive,
        hit=(model.score > 0.5) == model.is_positive,
        surprise=-np.log(np.where(model.is_positive, model.score, 1 - model.score)),
        share_used=expit(noise),
        credit_score=(600 + 50 * noise).round(),
    )
    groupings = slice_groupings(Source(rows=frame, options=ReadOptions(scores=("score",))))
    assert {"share_used", "credit_score"} <= set(groupings)
    assert not {"forest", "prob_tree", "pred_forest", "forest_correct"} & set(groupings)
    assert worst_slices(model, 0.5, groupings).worst == []


def test_a_long_table_is_split_into_each_groups_sorted_scores():
    model = Predictions(*synthetic(900_000))
    codes = np.random.default_rng(0).choice(np.uint8([0, 2, 3]), len(model))
    for code, group in enumerate(group_tables(model, Grouping(codes, tuple("abcde")))):
        assert group.rows == (codes == code).sum()
        for side, members in zip(group.table.classes, (model.is_positive, ~model.is_positive), strict=True):
            assert np.array_equal(side.scores, np.sort(model.score[members & (codes == code)]))
