import numpy as np
import pandas as pd
import polars as pl
import pytest

from evaluator.inputs.from_arrays import from_arrays
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import from_frame
from evaluator.notices import InputError
from tests.inputs.examples import SCORES, TRUTH, cases, codes

WORDS = [("no", "yes")[y] for y in TRUTH]
BOTH = np.column_stack([1 - np.array(SCORES), SCORES])


@pytest.mark.parametrize(
    "truth",
    [
        TRUTH,
        WORDS,
        np.array(TRUTH, dtype=bool),
        np.array(TRUTH, dtype=np.float32)[:, None],
        np.array(TRUTH) * 2 - 1,
        np.array(WORDS, dtype="S"),
        pd.Series(WORDS, dtype="category", index=range(8, 0, -1)),
        pd.Series(TRUTH, dtype="Int64"),
        pl.Series(WORDS),
    ],
)
def test_labels_of_any_type(truth):
    assert cases(from_arrays(truth, SCORES)) == (TRUTH, SCORES)


@pytest.mark.parametrize(
    "scores",
    [
        np.float32(SCORES),
        pd.Series(SCORES, dtype="Float32"),
        pd.Series(SCORES, dtype="float32[pyarrow]"),
        pl.Series(SCORES, dtype=pl.Float32),
        BOTH,
        pd.DataFrame({"1": BOTH[:, 1], "0": BOTH[:, 0]}),
        pl.DataFrame({"no": BOTH[:, 0], "yes": BOTH[:, 1]}),
    ],
)
def test_scores_of_any_type_keep_their_decimals(scores):
    assert cases(from_arrays(TRUTH, scores)) == (TRUTH, SCORES)


@pytest.mark.parametrize("kind", [np.array, pd.Series, lambda values: pd.Series(values).convert_dtypes()])
@pytest.mark.parametrize("positive", [None, False])
def test_later_changes_to_the_arrays_change_nothing(kind, positive):
    truth, scores, weights = kind(np.array(TRUTH, bool)), kind(SCORES), kind(SCORES)
    kept = from_arrays(truth, scores, positive, weights).predictions
    truth[0], scores[0], weights[0] = False, 0, 0
    assert (kept.is_positive[0], kept.score[0], kept.weight[0]) == (positive is None, SCORES[0], SCORES[0])


def test_the_positive_class_can_be_zero():
    dataset = from_arrays(TRUTH, SCORES, positive=0)
    assert (dataset.positive, cases(dataset)) == ("0", ([not y for y in TRUTH], SCORES))


def test_missing_values_are_left_out():
    dataset = from_arrays([*TRUTH, None, 1, 1], [*SCORES, 0.5, np.nan, 0.5], sample_weight=[2] * 10 + [None])
    assert (cases(dataset), dataset.source.dropped) == ((TRUTH, SCORES), 3)
    assert (dataset.predictions.weight.tolist(), dataset.predictions.sampled) == ([2] * 8, True)


def test_more_classes():
    assert from_arrays(["c", "a", "b"], np.eye(3)).predictions.predicted.tolist() == [0, 1, 2]
    assert from_arrays([2, 0, 1], [2, 0, 0]).predictions.predicted.tolist() == [2, 0, 0]


def test_indexes_in_another_order_get_a_notice():
    assert codes(from_arrays(pd.Series(TRUTH), pd.Series(SCORES)[::-1])) == ["index_order"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((TRUTH, SCORES[1:]), "y_true has 8, y_score has 7"),
        (([], []), "no rows"),
        ((1, 0.5), "one value a row"),
        (([1, 0], [[0.5], [0.5, 0.5]]), "differ in length"),
        (([1, 0], [np.inf, 0]), "row 0.*infinite"),
        (([1, 0], [1, 0], None, [1, -1]), "negative"),
        (([1, 2], [0.2, 0.4]), "--positive"),
        ((SCORES, TRUTH), "y_true"),
        (([*TRUTH, 2], [*SCORES, 0.5]), "stray"),
    ],
)
def test_faults_are_named(arguments, words):
    with pytest.raises(InputError, match=words):
        from_arrays(*arguments)


def test_a_frame_follows_the_rules_of_a_file_and_is_left_alone():
    frame = pd.DataFrame(
        {"Actual": WORDS, 0: BOTH[:, 0], 1: SCORES}, index=pd.Index([*"abcdefgh"], name="id")
    )
    before = frame.copy()
    dataset = from_frame(frame, ReadOptions())
    assert (cases(dataset), dataset.source.id_column) == ((TRUTH, SCORES), "id")
    assert frame.equals(before)


@pytest.mark.parametrize("truth", [TRUTH, WORDS])
@pytest.mark.parametrize(
    ("weight", "words"), [(1e300, "over the limit"), (1e-300, "Scale them up"), (0, "zero")]
)
def test_weights_are_checked_alike_whatever_the_labels(truth, weight, words):
    with pytest.raises(InputError, match=words):
        from_arrays(truth, SCORES, sample_weight=np.full(len(TRUTH), weight))


def test_some_case_with_a_known_label_must_have_weight():
    truth, scores = [[1, 1], [0, 1], [np.nan, np.nan]], [[0.9, 0.8], [0.2, 0.7], [0.5, 0.5]]
    with pytest.raises(InputError, match="weight of zero"):
        from_arrays(truth, scores, sample_weight=[0, 0, 1])
