import html
import json
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from sklearn import metrics

import evaluator
from evaluator.inputs.conversions import from_counts
from evaluator.inputs.dataset import Dataset
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import from_frame
from evaluator.tasks.binary import BinaryTask
from evaluator.views.explore.explore_board import explore_board
from tests.strategies import predictions


def figures(board):
    return [json.loads(html.unescape(text)) for text in re.findall(r'data-figure="([^"]*)"', board.html)]


@given(predictions(weighted=False))
@settings(max_examples=20)
def test_every_stop_shows_the_counts_of_the_threshold_that_it_names(rows):
    board = explore_board(BinaryTask.of(Dataset(positive="a", negative="b", models={"m": rows})))
    flagged = rows.score >= np.array(board.control.labels, dtype=float)[:, None]
    truth = rows.is_positive
    cells = {"tp": flagged & truth, "fp": flagged & ~truth, "fn": ~flagged & truth, "tn": ~flagged & ~truth}
    for cell, members in cells.items():
        assert board.frames[cell] == members.sum(1).astype(str).tolist()


def test_a_large_board_is_small_and_its_figures_are_valid_plotly():
    random = np.random.default_rng(0)
    truth = random.random(300_000) < 0.3
    board = explore_board(evaluator.evaluate(truth, random.normal(truth)).task)
    assert len(board.packed) < 1_000_000
    kinds = [trace.type for figure in figures(board) for trace in go.Figure(figure).data]
    assert set(kinds) == {"bar", "heatmap", "scatter"}


@pytest.mark.parametrize("truth", [[1, 1, 1], [0, 0, 0], [1, 0, 0]])
@pytest.mark.parametrize("scores", [[0.2, 0.4, 0.9], [0, 0, 0], [1, 1, 1], [7, 7, 7], [-1e300, 0, 1e300]])
@pytest.mark.parametrize("stretched", [False, True])
def test_degenerate_data_sweeps_from_everybody_to_nobody(truth, scores, stretched):
    frames = explore_board(evaluator.evaluate(truth, scores).task, stretched=stretched).frames
    assert (frames["flagged"][0], frames["flagged"][-1]) == ("100.0%", "0.0%")
    assert (frames["precision"][-1], frames["precision_note"][-1]) == ("undefined", "Nothing is flagged")


def test_labels_alone_get_a_matrix_and_a_reason_for_no_curves():
    board = explore_board(BinaryTask.of(from_counts(40, 1, 3, 70)))
    assert board.frames["recall"] == ["93.0%"]
    assert "Why there is no slider" in board.html
    assert 'role="slider"' not in board.html


def test_folds_have_their_mean_and_sd_and_a_curve_each():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"label": random.random(300) < 0.4, "fold": np.arange(300) % 3})
    rows["score"] = 0.3 * rows.label + 0.7 * random.random(300)
    board = explore_board(BinaryTask.of(from_frame(rows, ReadOptions(fold="fold"))), [0.5])
    stop = board.control.values.tolist().index(0.5)
    aucs = [metrics.roc_auc_score(own.label, own.score) for _, own in rows.groupby("fold")]
    recalls = [metrics.recall_score(own.label, own.score >= 0.5) for _, own in rows.groupby("fold")]
    assert board.frames["roc_auc_across"][stop] == f"{np.mean(aucs):.3f} ± {np.std(aucs, ddof=1):.3f}"
    assert board.frames["recall_across"][stop] == f"{np.mean(recalls):.1%} ± {np.std(recalls, ddof=1):.1%}"
    assert board.html.count("--tl-series-8") == 2 * 3
