"""F1 beside the arithmetic mean, as maps and as surfaces."""

from dataclasses import replace

import numpy as np

from evaluator import formats
from evaluator.charts import means, metric_curves
from evaluator.stats.metrics import METRICS
from evaluator.views.lessons.lesson import Content, Lesson, threshold_scene
from evaluator.views.lessons.questions import Answer, QuizQuestion, which_number
from evaluator.views.lessons.subjects import Subject

_METRICS = ("precision", "recall", "f1")
#: Set views, so that the keyboard can turn the surface too.
_EYES = {"Corner": (-0.82, -2.05, 0.55), "Side": (-1.8, 1.3, 0.1), "Diagonal": (-1.55, -1.55, 0.35)}
_EQUAL = 0.6


def _teach(subject: Subject) -> Content:
    top = subject.strictest
    precision, recall, f1 = (subject.metric(key, top) for key in _METRICS)
    lopsided = which_number(
        f"At threshold {subject.label(top)}, precision is {subject.written('precision', top)} and recall is "
        f"{subject.written('recall', top)}. What is F1?",
        METRICS["f1"].written,
        (f1, "F1 stays close to the weaker of the two, so one good number cannot carry it."),
        ((precision + recall) / 2, "That is the plain average. F1 leans towards the smaller number."),
        (max(precision, recall), "That is the better of the two alone. F1 needs both to be good."),
        shown_at=top,
    )
    equal = np.array(_EQUAL)
    gap = round(float(means.harmonic(equal, equal) - means.arithmetic(equal, equal)), 9)
    balanced = QuizQuestion(
        f"If precision and recall are both {_EQUAL:.0%}, where is F1?",
        [
            Answer("Above their average", "The solid surface never rises through the net.", gap > 0),
            Answer("Equal to their average", "The surface touches the net all along the diagonal.", gap == 0),
            Answer(
                "Below their average", "F1 punishes only a gap between the two. See the diagonal.", gap < 0
            ),
        ],
        scene=1,
    )
    average = means.arithmetic(*(METRICS[key].compute(subject.panels.counts) for key in _METRICS[:2]))
    line = metric_curves.pr_line(subject.panels.curve)
    path = line["y"][1:], line["x"][1:]  # less the point where nothing is flagged
    maps = threshold_scene(
        subject,
        "f1_maps",
        "Drag the threshold far to the right, and follow the dot across both maps.",
        _METRICS,
        {"average": formats.each(formats.decimal, average)},
        name="Maps",
        harmonic=means.contour_chart(means.harmonic, *path),
        arithmetic=means.contour_chart(means.arithmetic, *path),
    )
    views = {name: means.surface_chart(*path, eye) for name, eye in _EYES.items()}
    surface = replace(
        maps,
        name="3D surface",
        template="f1_surface",
        instruction="Drag the surface to turn it, or pick a view.",
        frames={},
        context={"views": views, "labels": dict(enumerate(views, 1))},
    )
    return Content([lopsided, balanced], [maps, surface])


LESSON = Lesson(
    "f1",
    "F1",
    "Why F1 is a harmonic mean",
    "F1 folds precision and recall into one number, but not by plain averaging.",
    "The harmonic mean stays near the smaller of two numbers, so F1 is high only when both are. "
    "Precision 1 with recall near 0 gives an F1 near 0, where a plain average gives 0.5.",
    _teach,
    terms=("harmonic mean", "undefined precision"),
)
