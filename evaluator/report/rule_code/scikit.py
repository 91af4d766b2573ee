"""The rule around a fitted scikit-learn model: as a classifier where one can make its calls."""

from evaluator.report.rule_code import parts
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.classifier import model_label, model_rule
from evaluator.tasks.deployment import CLEAR, origin_of
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.rule import Rule

_NUMPY = ["import numpy as np", ""]
_MODEL = '    """`model` is fitted, and gave the scores."""'


def binary(task: BinaryTask, rule: Rule) -> list[str]:
    found, about = model_rule(task, rule), parts.about_two_classes(task, rule)
    label = model_label(found.scored, origin_of(task).classes)
    if found.obstacle is None:
        return [
            *parts.comments("#", about),
            "from sklearn.frozen import FrozenEstimator",
            *("from sklearn.model_selection import FixedThresholdClassifier", "", ""),
            *("def classifier(model):", _MODEL),
            "    return FixedThresholdClassifier(",
            "        FrozenEstimator(model),",
            f"        threshold={found.threshold!r},",
            f"        pos_label={label!r},",
            f"        response_method={found.method!r},",
            "    ).fit(None, model.classes_)  # learns nothing",
        ]
    two_sided = [
        "    if scores.ndim == 1:  # it speaks for the second class",
        "        scores = np.column_stack([-scores, scores])",
    ]
    return [
        *(*parts.comments("#", [*about, parts.calls_meaning(task, rule)]), *_NUMPY, ""),
        *("def decide(model, X):", _MODEL),
        f"    scores = model.{found.method}(X)",
        *two_sided * (found.method == "decision_function"),
        f"    place = list(model.classes_).index({label!r})",
        "    score = scores[:, place]",
        "    calls = {",
        *(f"        {call!r}: score {cut}," for call, cut in found.cuts.items()),
        "    }",
        f"    return np.select([*calls.values()], [*calls], {CLEAR!r})",
    ]


def multiclass(task: MulticlassTask, rule: Rule) -> list[str]:
    rows = task.dataset.predictions
    method = rows.origin.method or ("decision_function" if rows.confidence is None else "predict_proba")
    answer = "model.classes_[scores.argmax(axis=1)]"
    if rule.threshold:
        answer = f"np.where(scores.max(axis=1) >= {rule.threshold!r}, {answer}, None)"
    return [
        *(*parts.comments("#", parts.about_classes(task, rule)), *_NUMPY * bool(rule.threshold), ""),
        *("def decide(model, X):", _MODEL),
        f"    scores = model.{method}(X)",
        f"    return {answer}",
    ]


def multilabel(task: MultilabelTask, rule: Rule) -> list[str]:
    are_shares = all(label.has_probabilities for label in task.labels.values())
    return [
        *parts.comments("#", [parts.ABOUT_LABELS, "They must be in the order of the model's outputs."]),
        *(*_NUMPY, *parts.cuts_in_python(task, rule), "", ""),
        *("def decide(model, X):", _MODEL),
        f"    scores = model.{'predict_proba' if are_shares else 'decision_function'}(X)",
        "    if isinstance(scores, list):  # a matrix for each label",
        "        pairs = zip(scores, model.classes_)",
        "        scores = np.column_stack([each[:, own == 1].sum(axis=1) for each, own in pairs])",
        "    return scores >= np.array(list(THRESHOLDS.values()))",
    ]
