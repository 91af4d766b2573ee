import time

import pytest

from benchmarks import awkward
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import from_frame
from evaluator.inputs.samples import load_sample
from evaluator.notices import InputError
from evaluator.report.result import Result
from evaluator.report.settings import Settings
from evaluator.stats import ranks
from evaluator.ui import ahead
from evaluator.ui.state import Workspace
from evaluator.views.class_panels import ClassPanels


@pytest.mark.parametrize("sample", ["churn", "digits"])
def test_an_unknown_model_or_class_changes_nothing(sample):
    workspace = Workspace(load_sample(sample))
    before = dict(vars(workspace))
    with pytest.raises(InputError, match="'renamed'"):
        workspace.focus("renamed")
    assert vars(workspace) == before


def test_a_class_in_view_goes_by_its_own_spelling():
    workspace = Workspace(load_sample("digits"))
    workspace.focus("3.0")
    assert workspace.focused == "3"


def test_every_confidence_cut_can_be_exported():
    frame = awkward.many_classes(200, 3)
    frame.loc[0, ["p_0", "p_1", "p_2"]] = 1, 0, 0
    workspace = Workspace(dataset := from_frame(frame, ReadOptions()))
    assert ClassPanels.of(dataset.predictions).control.values[-1] == 1
    for typed, cut in ((50, 1), (-1, 0)):
        workspace.move(typed)
        assert Result.of(dataset, Settings(threshold=workspace.threshold)).summary["threshold"] == cut


def test_work_done_ahead_is_not_done_again(monkeypatch):
    ordered, order = [], ranks.ascending_order
    monkeypatch.setattr(ranks, "ascending_order", lambda values: ordered.append(len(values)) or order(values))
    dataset = from_frame(awkward.text_labels(100_000), ReadOptions(scores=("score", "rival")))
    ahead.prepare(dataset)
    for _ in range(600):
        if not ordered:
            time.sleep(0.05)
    assert ordered, "it begins unasked"
    for model in dataset.models.values():  # while it is still at work
        ranks.ranked_rows(model)
    with ahead._one_at_a_time:
        assert sum(ordered) == 2 * 100_000
