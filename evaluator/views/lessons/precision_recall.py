"""Precision and recall: the same catches, as a share of two different wholes."""

import numpy as np

from evaluator import formats
from evaluator.board.format import Frames
from evaluator.stats.metrics import METRICS
from evaluator.views.lessons.lesson import Content, Lesson, threshold_scene
from evaluator.views.lessons.questions import Answer, QuizQuestion, which_number
from evaluator.views.lessons.subjects import Subject

_WITH_ALL_FLAGGED = {
    "precision": "With every case flagged, precision sinks to the share of positives in the data.",
    "recall": "Nothing is missed, so recall is perfect. It never asks how many false alarms that took.",
    "accuracy": "Every negative case is now a false alarm, and accuracy counts each of them.",
}


def _teach(subject: Subject) -> Content:
    start, at_start, counts = subject.start, subject.table.at(subject.start), subject.panels.counts
    flagged, caught = (formats.count(float(number)) for number in (at_start.tp + at_start.fp, at_start.tp))
    trust = which_number(
        f"At {subject.label(start)} the model flags {flagged} cases, catching {caught} of the "
        f"{formats.count(subject.table.positives.total)} that are {subject.positive}. "
        "Your case is flagged. How likely is the flag to be right?",
        METRICS["precision"].written,
        (subject.metric("precision", start), f"That is precision: {caught} of the {flagged} flags."),
        (subject.metric("recall", start), "That is recall. You know of a flag, so start from the flags."),
        (subject.table.prevalence, "That was the chance before the flag. Start from the flagged cases."),
        shown_at=start,
    )
    everyone = QuizQuestion(
        "Now flag every case. Which metric reaches 100%?",
        [
            Answer(METRICS[key].name, why, subject.metric(key, subject.lowest) == 1)
            for key, why in _WITH_ALL_FLAGGED.items()
        ],
        subject.lowest,
    )
    # Both bars have one scale, so that the part they share is seen to be the same.
    longest = counts.tp + np.maximum(counts.fp, counts.fn)
    bars: Frames = {f"{cell}_bar": (getattr(counts, cell) / longest).round(4) for cell in ("tp", "fp", "fn")}
    instruction = "Drag the line. Point at either metric to light up the cases that it counts."
    scene = threshold_scene(subject, "precision_recall", instruction, ("precision", "recall"), bars)
    return Content([trust, everyone], [scene])


LESSON = Lesson(
    "precision-recall",
    "Precision, recall",
    "Precision and recall",
    "Both count the positives that were caught. They differ in what they divide by.",
    "Precision starts from what the model flagged, and asks how much of it is right. "
    "Recall starts from what is really there, and asks how much of it was found.",
    _teach,
    terms=("undefined precision",),
)
