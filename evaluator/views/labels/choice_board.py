"""Decide for several labels: the recommended thresholds beside those in use, and what to expect of them."""

from evaluator.board.format import Board, Control
from evaluator.stats.metrics import METRICS
from evaluator.tasks.label_choice import LabelRules, expected
from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.point import Point
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.views.labels import label_advice
from evaluator.views.labels.labels_board import in_order
from evaluator.views.render import board

_RATES = ("recall", "precision", "false_alarm_rate")
_MOST_ROWS = 100


def choice_board(task: MultilabelTask, in_use: Rule, advised: LabelRules, settings: Settings) -> Board:
    """A label's name sends "label 3" to the host, and the button "use"."""
    now, found = task.by_label(in_use), expected(task, advised)
    rows = [
        {
            "name": name,
            "place": task.names.index(name),
            "own_goal": settings.parts[name].goal if name in settings.parts else None,
            "is_tuned": bool(advised.by_label[name].tuned_on),
            "now": now[name].threshold,
            "point": Point(task.labels[name], advised.by_label[name]),
        }
        for name in in_order(task, None)[:_MOST_ROWS]
    ]
    return board(
        "views/labels/choice.html",
        Control.still("Labels", 0),
        {},
        origin=label_advice.origin(task, advised, settings),
        outcome=label_advice.outcome(task.any_label(task.fired(advised))),
        expectation=label_advice.expectation(found),
        has_estimate=bool(found["expected"]),
        is_in_use=now == advised.by_label,
        rows=rows,
        more=len(task.names) - len(rows),
        rates=[METRICS[key] for key in _RATES],
    )
