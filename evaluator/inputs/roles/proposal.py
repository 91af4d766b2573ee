"""The reading that a page shows for the user to confirm or change."""

from dataclasses import dataclass, replace

from evaluator.inputs.multilabel.assembling import find_layout
from evaluator.inputs.options import Question, ReadOptions
from evaluator.inputs.roles.known import Roles
from evaluator.inputs.roles.settling import settle
from evaluator.inputs.structure.conditions import filtered
from evaluator.inputs.table import Table
from evaluator.notices import InputError


@dataclass(frozen=True)
class Proposal:
    """How a table would be read if every open question got its proposed answer."""

    options: ReadOptions
    #: What the user has to confirm, in order. Building is refused until the options answer them all.
    questions: tuple[Question, ...]
    #: What stops the reading even so. It may be a question that has no proposed answer.
    problem: InputError | None
    classes: tuple[str, ...]


def propose(table: Table, options: ReadOptions) -> Proposal:
    """Never raises, so that a page can always show what is known."""
    questions: list[Question] = []
    while True:
        roles, problem = Roles(table, options), None
        try:
            rows = filtered(table, options.where)
            if layout := find_layout(rows, options):
                return Proposal(layout.options, tuple(questions), None, layout.labels)
            roles = Roles(rows, options)
            settle(roles)
        except InputError as error:
            problem = error
        if (
            not isinstance(problem, Question)
            or problem.proposal is None
            or any(question.parts == problem.parts for question in questions)
        ):
            break
        questions.append(problem)
        options = replace(options, **problem.answer(problem.proposal))
    return Proposal(roles.options, tuple(questions), problem, roles.classes.names)
