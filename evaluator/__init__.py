"""Threshold Lab: evaluate a classifier at any threshold. Start with `evaluate`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evaluator.api import evaluate, evaluate_file, evaluate_frame, evaluate_model
    from evaluator.api.many import MulticlassEvaluation, MultilabelEvaluation
    from evaluator.api.two_classes import Evaluation
    from evaluator.notices import InputError, Notice
    from evaluator.tasks.point import Point
    from evaluator.ui.dashboard import Dashboard

__all__ = [
    "Dashboard",
    "Evaluation",
    "InputError",
    "MulticlassEvaluation",
    "MultilabelEvaluation",
    "Notice",
    "Point",
    "evaluate",
    "evaluate_file",
    "evaluate_frame",
    "evaluate_model",
]
_ELSEWHERE = {"Dashboard": "ui.dashboard", "Notice": "notices", "Point": "tasks.point"}


def __getattr__(name: str) -> Any:
    """The libraries load on first use, so that the command can take charge of Ctrl+C before they do."""
    if name not in __all__:
        raise AttributeError(f"module 'evaluator' has no attribute {name!r}")
    return getattr(import_module(f"evaluator.{_ELSEWHERE.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
