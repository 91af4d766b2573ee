"""One model on many test sets: how far its metrics scatter, and how size tames that."""

import math
from functools import partial

import numpy as np

from evaluator import formats
from evaluator.board.format import Frames
from evaluator.charts import outlines
from evaluator.charts.teaching import strips_chart
from evaluator.stats.arrays import Floats
from evaluator.stats.counts import Counts
from evaluator.stats.metrics import METRICS
from evaluator.views.lessons.lesson import Content, Lesson, Scene, draw_frames, knob, round_steps
from evaluator.views.lessons.questions import QuizQuestion, one_of, which_number
from evaluator.views.lessons.snippets import Snippet
from evaluator.views.lessons.subjects import Subject, bell_curves
from evaluator.views.panels import from_to, written

_METRICS = ("accuracy", "precision", "recall", "f1")
_SETS = 100
_GROWTH = 100
#: A small test set is sized to hold about this many of the rarer class.
_FEW = 20
#: Steps of the golden ratio keep the dots of a row apart.
_HEIGHTS = 0.14 + 0.5 * ((np.arange(_SETS) * 0.618 + 0.5) % 1)


def _test_sets(subject: Subject, threshold: float, size: float) -> dict[str, Floats]:
    """Each metric on sets drawn with replacement. Only a case's outcome matters, so outcomes are drawn."""
    truth = subject.table.at(threshold)
    shares = np.array([truth.tn, truth.fp, truth.fn, truth.tp]) / truth.sum()
    tn, fp, fn, tp = np.random.default_rng(0).multinomial(int(size), shares, _SETS).T.astype(float)
    return {key: METRICS[key].compute(Counts(tp, fp, fn, tn)) for key in _METRICS}


def _scatter_frames(stops: list[dict[str, Floats]]) -> Frames:
    """From the test sets on show at each stop."""
    frames: Frames = {}
    for row, key in enumerate(reversed(_METRICS)):
        values = [sets[key] for sets in stops]
        low, high = (np.array([end.reduce(seen) for seen in values]) for end in (np.fmin, np.fmax))
        frames[f"{key}_range"] = from_to(written(key, low), written(key, high))
        frames[f"{key}_dots"] = [outlines.dots(seen, row + _HEIGHTS[: len(seen)]) for seen in values]
        frames[f"{key}_x"] = np.round([seen[-1] for seen in values], 4)
        frames[f"{key}_y"] = np.round([row + _HEIGHTS[len(seen) - 1] for seen in values], 4)
    return frames


def _snippet(subject: Subject, threshold: float, size: float, sets: float) -> Snippet:
    code = (
        f"{subject.code_at(threshold)}\n"
        f'shares = metrics.confusion_matrix(y, flagged, normalize="all"{subject.weights}).ravel()\n'
        f"tn, fp, fn, tp = np.random.default_rng(0).multinomial({size:.0f}, shares, {sets:.0f}).T\n"
        "recall = tp / (tp + fn)  # in each test set"
    )
    recall = _test_sets(subject, threshold, size)["recall"][: int(sets)]
    return Snippet(code, {"recall.min(), recall.max()": [recall.min(), recall.max()]})


def _left_to_luck(subject: Subject, size: float) -> tuple[float, str]:
    """A threshold, and a metric that varies there. Recall does not, where all or none are caught."""
    for threshold in (subject.start, subject.strict):
        if np.ptp(_test_sets(subject, threshold, size)["recall"]) > 0:
            return threshold, "recall"
    return subject.lowest, "accuracy"


def _questions(subject: Subject, threshold: float, key: str, small: float) -> list[QuizQuestion]:
    few, many = (_test_sets(subject, threshold, size)[key] for size in (small, small * _GROWTH))
    shown, gap = METRICS[key].written, float(np.ptp(few))
    too_few = (
        f"Recall rests on the positives alone, and a set holds about {small * subject.table.prevalence:,.0f}."
        if key == "recall"
        else "Sets this small differ by more than that."
    )
    scatter = which_number(
        f"The model's true {key} is {subject.written(key, threshold)}. "
        f"You test it {_SETS} times, on {formats.count(small)} fresh cases each. "
        f"How far apart are the best and worst {key}?",
        lambda share: f"{100 * share:.0f} percentage points",
        (gap, f"From {shown(few.min())} to {shown(few.max())}, with one model."),
        (gap / 8, too_few),
        (0, "The model is the same, but each set holds other cases, some easy and some hard."),
        shown_at=_SETS,
    )
    tenth = math.isqrt(_GROWTH)
    options = {1: "It stays as wide", tenth: "About a tenth as wide", _GROWTH: "A hundredth as wide"}
    rule = "Scatter shrinks with the square root of the size."
    told = f"{METRICS[key].name} now runs from {shown(many.min())} to {shown(many.max())}. {rule}"
    prompt = f"Make each test set {_GROWTH} times larger. What happens to the scatter?"
    return [scatter, QuizQuestion(prompt, one_of(options, tenth, told, rule), small * _GROWTH, scene=1)]


def _teach(subject: Subject) -> Content:
    rarer = min(subject.table.prevalence, 1 - subject.table.prevalence)
    small = float(f"{_FEW / rarer:.1g}")
    threshold, asked_about = _left_to_luck(subject, small)
    truths = [subject.metric(key, threshold) for key in _METRICS]
    context = {
        "strips": strips_chart([METRICS[key].name for key in _METRICS], truths),
        "metrics": [METRICS[key] for key in _METRICS],
        "threshold": subject.label(threshold),
    }
    draws = knob("Test sets drawn", range(1, _SETS + 1), formats.count)
    drawn = _test_sets(subject, threshold, small)
    so_far = [{key: values[:sets] for key, values in drawn.items()} for sets in range(1, _SETS + 1)]
    drawing = Scene(
        "Draw again",
        "luck",
        f"Each dot is one test set of {formats.count(small)} cases. The large one is the latest.",
        draws,
        1,
        _scatter_frames(so_far) | draw_frames(draws, "Draw another"),
        partial(_snippet, subject, threshold, small),
        context,
    )
    sizes = knob("Cases in each test set", round_steps(small, small * _GROWTH, 41), formats.count, log=True)
    growing = Scene(
        "Larger sets",
        "luck",
        f"Each dot is one of {_SETS} test sets. Make them larger.",
        sizes,
        small,
        _scatter_frames([_test_sets(subject, threshold, size) for size in sizes.values.tolist()]),
        lambda size: _snippet(subject, threshold, size, _SETS),
        context,
    )
    return Content(_questions(subject, threshold, asked_about, small), [drawing, growing])


LESSON = Lesson(
    "luck",
    "Luck",
    "Luck",
    "Treat the data as the whole world, and draw test sets from it. The model never changes.",
    "A metric from one test set is partly luck, and a small gap between two models may be nothing more. "
    "Halving the scatter takes four times the cases, so report an interval beside each number.",
    _teach,
    partial(bell_curves, 20_000, 0.4),
    terms=("interval",),
)
