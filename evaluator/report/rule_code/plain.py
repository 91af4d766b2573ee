"""The rule as a Python function that needs no library."""

from evaluator.report.rule_code import parts
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.deployment import CLEAR, cut_for, origin_of, thresholds_of, under_other_labels
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.rule import Rule


def binary(task: BinaryTask, rule: Rule) -> list[str]:
    origin = origin_of(task)
    columns = [*filter(None, [origin.predicted]), *origin.columns]
    arguments, setup = ["score"], []
    if origin.predicted:
        arguments = ["predicted", "score"]
        setup = [f"    says_positive = str(predicted) in {list(origin.positive_as)!r}"]
    elif len(columns) == 2:
        arguments, setup = ["score", "other_score"], ["    score -= other_score"]
    given = ", and ".join(f"{name} is {column!r}" for name, column in zip(arguments, columns, strict=True))
    lines = [
        *parts.comments("#", [*parts.about_two_classes(task, rule), parts.calls_meaning(task, rule)]),
        *("import math", "", ""),
        f"def decide({', '.join(arguments)}):",
        f"    # In the data, {given}.",
        f"    if {' or '.join(f'{n} is None or math.isnan({n})' for n in arguments if n != 'predicted')}:",
        "        return None",
        *setup,
    ]
    for call, threshold in thresholds_of(task, rule).items():
        test = f"score {cut_for(origin, threshold)}"
        if origin.predicted:
            test = f"({test} if says_positive else score {cut_for(under_other_labels(origin), threshold)})"
        lines += [f"    if {test}:", f"        return {call!r}"]
    return [*lines, f"    return {CLEAR!r}"]


def multiclass(task: MulticlassTask, rule: Rule) -> list[str]:
    cut, head = parts.confidence_cut(task, rule), parts.comments("#", parts.about_classes(task, rule))
    if task.dataset.predictions.origin.predicted:
        return [
            *(*head, "", ""),
            "def decide(predicted, confidence):",
            '    """`confidence` is the score of the predicted label."""',
            f"    return predicted{f' if confidence {cut} else None' if cut else ''}",
        ]
    return [
        *(*head, f"CLASSES = {list(task.names)!r}", "", ""),
        "def decide(scores):",
        '    """`scores` is a dict with a score for each class."""',
        "    best = max(CLASSES, key=lambda name: scores[name])",
        f"    return best{f' if scores[best] {cut} else None' if cut else ''}",
    ]


def multilabel(task: MultilabelTask, rule: Rule) -> list[str]:
    return [
        *parts.comments("#", [parts.ABOUT_LABELS]),
        *(*parts.cuts_in_python(task, rule), "", ""),
        "def decide(scores):",
        '    """The labels that fire. `scores` is a dict by label, and one that it lacks does not."""',
        "    return [label for label, cut in THRESHOLDS.items() if label in scores and scores[label] >= cut]",
    ]
