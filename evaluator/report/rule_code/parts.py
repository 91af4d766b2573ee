"""What the rule's code has in common, whatever the language: its cuts, and the comments above it."""

import textwrap
from collections.abc import Iterable

from evaluator import formats
from evaluator.stats.origin import Origin
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.deployment import ACT, CLEAR, REVIEW, Cut, cut_for, origin_of
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.rule import Rule

#: As wide as the page shows code.
_WIDTH = 50
ABOUT_LABELS = "Each label has a threshold of its own, and a case can get any number of labels."
_STEPS = {"percent": "x / 100", "complement": "1 - x", "minus": "-x"}


def comments(mark: str, sentences: Iterable[str]) -> list[str]:
    """The first two lines hold nothing of the user's, since Python looks there for an encoding."""
    lines = textwrap.wrap(" ".join(sentences), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return [f"{mark} A rule from Threshold Lab.", mark, *(f"{mark} {line}" for line in lines)]


def calls_meaning(task: BinaryTask, rule: Rule) -> str:
    review = f", {REVIEW!r} goes to a reviewer," if rule.review_from is not None else ""
    return f"{ACT!r} means {task.dataset.positive!r}{review} and {CLEAR!r} means {task.dataset.negative!r}."


def about_two_classes(task: BinaryTask, rule: Rule) -> list[str]:
    origin, options = origin_of(task), task.source.options
    goal = f", chosen for {parse_goal(rule.tuned_for).name}" if rule.tuned_for else ""
    said = [f"The model is {task.in_view!r}."] * (len(task.names) > 1)
    said.append(f"The threshold is {formats.exact(rule.threshold)}{goal}.")
    done = [_STEPS[step] for step in origin.steps] + ["recalibration"] * bool(task.recalibration)
    if done:
        said.append(
            f"That is after {', then '.join(done)}. The cuts here are for scores as the model gives them."
        )
    if how := options.per_subject:
        pooled = "mean" if how == "mean" else "lowest" if options.score_means == "negative" else "highest"
        said.append(f"A case is a subject, so give it the {pooled} of that subject's scores.")
    return said


def about_classes(task: MulticlassTask, rule: Rule) -> list[str]:
    by_call = task.dataset.predictions.origin.predicted
    said = ["The predicted label stands." if by_call else "The highest score wins, and the first of a tie."]
    if rule.threshold:
        said.append(f"A case gets no answer below a confidence of {formats.exact(rule.threshold)}.")
    return said


def confidence_cut(task: MulticlassTask, rule: Rule) -> Cut | None:
    """None where every case is answered."""
    return cut_for(task.dataset.predictions.origin, rule.threshold) if rule.threshold else None


def label_cuts(task: MultilabelTask, rule: Rule) -> dict[str, float]:
    return {name: cut_for(Origin(), own.threshold).value for name, own in task.by_label(rule).items()}


def cuts_in_python(task: MultilabelTask, rule: Rule) -> list[str]:
    return [
        "THRESHOLDS = {",
        *(f"    {name!r}: {cut!r}," for name, cut in label_cuts(task, rule).items()),
        "}",
    ]
