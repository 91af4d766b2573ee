"""The rule as it would be deployed: in plain Python, in SQL and for scikit-learn.

Users' names reach the code only as escaped literals, in comments too.
"""

from evaluator.notices import InputError, listed, quoted
from evaluator.report.rule_code import plain, scikit, sql
from evaluator.tasks.deployment import knows_origin
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.result import Result

#: Each has a function for each `kind` of task, by that name, which gives the lines of code.
_LANGUAGES = {"python": plain, "sql": sql, "sklearn": scikit}
NEEDS = "the scores as the model gave them"


def has_code(result: Result) -> bool:
    task = result.task
    if isinstance(task, MulticlassTask):
        rows = task.dataset.predictions
        return rows.confidence is not None or not (rows.class_scores is None or rows.origin.predicted)
    if isinstance(task, MultilabelTask):
        return task.has_scores
    return result.point is not None and result.point.task.has_scores and knows_origin(result.point.task)


def rule_code(result: Result, language: str) -> str:
    if language not in _LANGUAGES:
        raise InputError(f"The language is one of {listed(_LANGUAGES)}, not {quoted(language)}.")
    if not has_code(result):
        raise InputError(f"A rule to deploy needs {NEEDS}.")
    write = getattr(_LANGUAGES[language], result.task.kind)
    return "\n".join([*write(result.task, result.rule), ""])
