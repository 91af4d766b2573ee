"""Fills the views' templates. Everything is escaped unless a template says otherwise."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from evaluator import formats
from evaluator.board.format import Board, Control, Frames, to_json
from evaluator.views.terms import TERMS
from evaluator.views.words import is_adjective

_TEMPLATES = Environment(
    loader=PackageLoader("evaluator.views"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(
    json=lambda value: to_json(value).decode(),
    count=formats.count,
    percent=formats.percent,
    decimal=formats.decimal,
    plural=formats.plural,
    tooltip=lambda key: TERMS[key].tooltip,
)
_TEMPLATES.tests["adjective"] = is_adjective


def render(template: str, **context: Any) -> str:
    return _TEMPLATES.get_template(template).render(context)


def board(template: str, control: Control, frames: Frames, **context: Any) -> Board:
    return Board(render(template, control=control, **context), control, frames)
