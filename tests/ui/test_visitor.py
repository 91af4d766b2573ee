import gc
import weakref

import pytest

from evaluator.inputs.examples.samples import load_sample
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import from_frame
from evaluator.notices import InputError
from evaluator.stats.choice.scenario import Cost, Scenario
from evaluator.stats.counts import ranked_rows
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.tasks.words import Words
from evaluator.ui.session import ahead
from evaluator.ui.session.draft import Draft
from evaluator.ui.session.loading import add_scores, spare_scores, use_draft
from evaluator.ui.session.store import Store, Visit
from evaluator.ui.session.uploads import Upload
from evaluator.ui.session.visitor import Visitor
from evaluator.views.classes.class_panels import ClassPanels
from tests import synthetic


def visiting(data, link=None):
    (visitor := Visitor()).load(load_sample(data) if isinstance(data, str) else data, link)
    return visitor


def upload(rows):
    return from_frame(synthetic.text_labels(rows), ReadOptions(scores=("score", "rival")))


@pytest.mark.parametrize("sample", ["churn", "digits"])
def test_an_unknown_model_or_class_changes_nothing(sample):
    visitor = visiting(sample)
    before = dict(vars(visitor))
    with pytest.raises(InputError, match="'renamed'"):
        visitor.focus("renamed")
    assert vars(visitor) == before


def test_a_class_in_view_goes_by_its_own_spelling():
    (visitor := visiting("digits")).focus("3.0")
    assert visitor.view.focus == "3"


def test_every_confidence_cut_can_be_exported():
    frame = synthetic.many_classes(200, 3)
    frame.loc[0, ["p_0", "p_1", "p_2"]] = 1, 0, 0
    visitor = visiting(dataset := from_frame(frame, ReadOptions()))
    assert ClassPanels.of(dataset.predictions).control.values[-1] == 1
    visitor.move(1)
    with pytest.raises(InputError, match="from 0 to 1"):
        visitor.move(50)
    assert visitor.result.summary["threshold"] == 1


def test_work_done_ahead_is_not_done_again(monkeypatch):
    ahead.prepare(dataset := upload(100_000))
    ahead._WORKER.submit(int).result()
    monkeypatch.setattr("evaluator.stats.counts.in_parallel", pytest.fail)
    assert [sum(map(len, ranked_rows(model))) for model in dataset.models.values()] == [100_000] * 2


def test_each_model_keeps_its_threshold_and_all_share_the_words():
    visitor = visiting("churn")
    first, second = visitor.task.names
    visitor.move(0.123)
    visitor.change(words=Words(case="member"), options={"Today": 0.4})
    visitor.focus(second)
    assert (visitor.threshold, visitor.settings.words, visitor.settings.options) == (0.5, Words("member"), {})
    visitor.focus(first)
    assert (visitor.threshold, visitor.settings.options) == (0.123, {"Today": 0.4})


def test_pricing_both_classes_makes_cost_the_goal_until_one_is_picked():
    visitor = visiting("fraud")
    visitor.change(scenario=Scenario(fp=Cost(5)))
    assert visitor.goal == "f1"
    visitor.change(scenario=Scenario(fp=Cost(5), tp=Cost(-50)))
    assert visitor.choice().value < 0
    visitor.change(goal="mcc")
    assert visitor.goal == "mcc"


def test_the_cache_can_be_dropped_and_the_settings_written_down_at_any_time():
    visitor = visiting("digits")
    visitor.focus("3")
    visitor.change(goal="recall>=90%", scenario=Scenario(fp=Cost(2), prevalence=0.01))
    visitor.move(visitor.choice().threshold)
    visitor.focus("5")
    visitor.look(hold="recall", held_at={"recall": 0.5}, models=("a", "b"))
    (other := visiting("digits")).settings = Settings.from_dict(visitor.settings.to_dict())
    assert other.settings == visitor.settings
    other.focus("3")
    assert other.rule.tuned_for == other.result.summary["choice"]["goal"] == "recall>=90%"


def test_settings_that_do_not_fit_change_nothing():
    visitor = visiting("churn")
    before = visitor.settings
    with pytest.raises(InputError, match="'absent'"):
        visitor.apply(Settings(rule=Rule(0.2), scenario=Scenario(fn=Cost(column="absent"))))
    assert visitor.settings == before


def test_the_store_keeps_to_its_budget_by_dropping_the_rows_of_whoever_was_away_longest():
    store, visitors = Store(45 << 20), [visiting(upload(100_000)) for _ in range(4)]
    rows = weakref.ref(visitors[1].task.source.rows)
    gc.disable()  # memory must not wait for a collection
    try:
        for number in (0, 1, 2, 0, 3):
            assert visitors[number].result.summary
            store.weigh(Visit("browser", str(number), visitors[number]))
        assert rows() is None
    finally:
        gc.enable()
    assert [bool(visitor.data) for visitor in visitors] == [True, False, True, True]
    assert store.currsize <= store.maxsize
    store.expire(store.timer() + store.ttl)
    assert not any(visitor.data for visitor in visitors)


def test_another_column_joins_the_comparison_and_the_threshold_stays():
    rows = "label,score,points,site\n" + "".join(f"{n % 2},0.{n + 10},{n % 7},x{n % 3}\n" for n in range(40))
    use_draft(visitor := Visitor(), Draft(Upload("visits.csv", rows.encode())))
    visitor.move(0.3)
    with pytest.raises(InputError, match="site"):
        add_scores(visitor, "site")
    add_scores(visitor, "points")
    assert (visitor.task.names, visitor.threshold) == (("score", "points"), 0.3)


@pytest.mark.parametrize(
    ("chosen", "offered"),
    [
        (ReadOptions(scores=("p_1",)), True),
        (ReadOptions(scores=("p_0",), positive="1", score_means="negative"), False),
        (ReadOptions(scores=("p_0", "p_1")), False),
    ],
)
def test_no_column_is_offered_that_would_take_on_a_special_meaning(chosen, offered):
    rows = "label,p_0,p_1,points\n" + "".join(f"{n % 2},0.{90 - n},0.{n + 10},{n % 7}\n" for n in range(40))
    use_draft(visitor := Visitor(), Draft(Upload("visits.csv", rows.encode()), chosen=chosen))
    assert ("points" in spare_scores(visitor)) == offered
