"""Settles every option that the user left open, or stops at the first that needs an answer."""

from evaluator.inputs.options import COLUMN_OPTIONS, Question
from evaluator.inputs.roles.candidates import settle_outputs
from evaluator.inputs.roles.classes import settle_classes
from evaluator.inputs.roles.known import Roles, best_named
from evaluator.inputs.roles.meaning import settle_meaning
from evaluator.inputs.roles.truth import check_is_truth, check_truth, settle_truth
from evaluator.inputs.table import submitted
from evaluator.notices import InputError, Option, quoted


def settle(roles: Roles) -> Roles:
    for step in (settle_columns, settle_classes, settle_meaning, settle_extras):
        step(roles)
    return roles


def settle_columns(roles: Roles) -> None:
    """Which columns hold the truth and the model's output."""
    _check_given_columns(roles)
    settle_truth(roles)
    is_vouched_for = roles.given.truth is not None or roles.truth.name in roles.table.truth_columns
    try:
        settle_outputs(roles)
    except Question as question:  # a doubt about the truth comes first, since the rest depends on it
        if not is_vouched_for and question.option == "scores" and question.proposal:
            check_is_truth(roles, [roles.table.columns[question.proposal]], None)
        raise
    if not is_vouched_for:
        check_truth(roles)


def settle_extras(roles: Roles) -> None:
    free = roles.free
    if roles.options.id is None and (ids := best_named(free, "id")):
        roles.set(id=ids[0].name)
    for option in () if roles.options.weighed_by else ("weight", "count"):
        for column in best_named(free, option)[:1]:
            text = f"Column {quoted(column.name)} is not applied. To weigh by it, use "
            roles.note("weights_unused", text, Option(option), ".")


def _check_given_columns(roles: Roles) -> None:
    table = roles.table

    def named(name: str, option: str) -> str:
        """Where a submission and its file of true labels share a name, an output is the submission's."""
        name = table.column(name, option).name
        is_shared = name in table.truth_columns and submitted(name) in table.columns
        return submitted(name) if is_shared and option in ("scores", "predicted") else name

    for option in COLUMN_OPTIONS:
        if (name := getattr(roles.options, option)) is not None:
            roles.set(**{option: named(name, option)})
    roles.set(scores=tuple(dict.fromkeys(named(name, "scores") for name in roles.options.scores)))
    options = roles.options
    options.check_agreement()
    if options.truth is not None and options.truth in (*options.scores, options.predicted):
        raise InputError(f"Column {quoted(options.truth)} cannot be both the truth and the prediction.")
