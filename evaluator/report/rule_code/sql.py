"""The rule as standard SQL, for the list of a SELECT."""

from evaluator.inputs.multilabel.one_label import score_columns
from evaluator.report.rule_code import parts
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.deployment import CLEAR, Cut, cut_for, origin_of, thresholds_of, under_other_labels
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.rule import Rule

#: A longer number is rounded twice on its way from a decimal to a float. An exponent makes it a float.
_LONGEST_DECIMAL = 15
_WITHOUT_SCORE = "A missing score gives NULL."


def _name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def _text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _test(cut: Cut) -> str:
    number = repr(cut.value + 0.0)
    return f"{cut.sign} {number}{'e0' if len(number) > _LONGEST_DECIMAL and 'e' not in number else ''}"


def binary(task: BinaryTask, rule: Rule) -> list[str]:
    origin = origin_of(task)
    score = " - ".join(map(_name, origin.columns))
    branches = {"": origin}
    if origin.predicted:
        label, positive = _name(origin.predicted), ", ".join(map(_text, origin.positive_as))
        branches = {
            f"{label} IN ({positive}) AND ": origin,
            f"{label} NOT IN ({positive}) AND ": under_other_labels(origin),
        }
    about = [*parts.about_two_classes(task, rule), parts.calls_meaning(task, rule), _WITHOUT_SCORE]
    return [
        *parts.comments("--", about),
        "CASE",
        *(
            f"  WHEN {where}{score} {_test(cut_for(own, threshold))} THEN {_text(call)}"
            for call, threshold in thresholds_of(task, rule).items()
            for where, own in branches.items()
        ),
        f"  WHEN {score} IS NOT NULL THEN {_text(CLEAR)}",
        "END AS decision",
    ]


def multiclass(task: MulticlassTask, rule: Rule) -> list[str]:
    rows, cut = task.dataset.predictions, parts.confidence_cut(task, rule)
    head, columns = (
        parts.comments("--", parts.about_classes(task, rule)),
        list(map(_name, rows.origin.columns)),
    )
    if rows.origin.predicted:
        answer, confidence = _name(rows.origin.predicted), columns[0]
        if rows.class_scores is not None:
            own = (
                f"  WHEN {_text(name)} THEN {score}" for name, score in zip(task.names, columns, strict=True)
            )
            confidence = "\n".join([f"CASE {answer}", *own, "END"])
    else:
        confidence = f"GREATEST({', '.join(columns)})"
        best = (f"  WHEN {score} THEN {_text(name)}" for name, score in zip(task.names, columns, strict=True))
        answer = "\n".join([f"CASE {confidence}", *best, "END"])
    if cut is None:
        return [*head, f"{answer} AS decision"]
    return [*head, f"CASE WHEN {confidence} {_test(cut)} THEN", answer, "END AS decision"]


def multilabel(task: MultilabelTask, rule: Rule) -> list[str]:
    columns = {label: _name(column) for label, column in score_columns(task.dataset).items()}
    cases = (
        f"CASE WHEN {columns[label]} {_test(Cut(cut))} THEN 1 WHEN {columns[label]} IS NOT NULL THEN 0 END"
        f" AS {_name(f'{label}_flagged')}"
        for label, cut in parts.label_cuts(task, rule).items()
    )
    return [*parts.comments("--", [parts.ABOUT_LABELS, _WITHOUT_SCORE]), ",\n".join(cases)]
