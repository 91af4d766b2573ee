"""Fills the views' templates. Everything is escaped unless a template says otherwise."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from evaluator import formats
from evaluator.board import assets
from evaluator.board.format import Board, Control, Frames, to_json
from evaluator.tasks.catalogue import CATALOGUE
from evaluator.tasks.words import counted, inflected, is_adjective

_TEMPLATES = Environment(
    loader=PackageLoader("evaluator", ""),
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
    exact=formats.exact,
    tooltip=lambda key: CATALOGUE[key].tooltip,
)
_TEMPLATES.globals.update(counted=counted, inflected=inflected)
_TEMPLATES.tests["adjective"] = is_adjective


def styles() -> str:
    return assets.styles(Path(__file__).parent)


def render(template: str, **context: Any) -> str:
    return _TEMPLATES.get_template(template).render(context)


def board(template: str, control: Control, frames: Frames, **context: Any) -> Board:
    """A column of one value holds at every stop."""
    steady = {name: list(column) * len(control.values) for name, column in frames.items() if len(column) == 1}
    return Board(render(template, control=control, **context), control, frames | steady)
