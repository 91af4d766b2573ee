"""The glossary: every metric, and the course's other words."""

from functools import cache

from evaluator.board.format import Board, Control
from evaluator.tasks.catalogue import GLOSSARY
from evaluator.views.lessons.terms import TERMS
from evaluator.views.panels import OUTCOMES
from evaluator.views.render import board

ABOUT = (
    "Metrics of a threshold and of a ranking",
    "a case is flagged when its score is at or above the threshold",
)
#: The words that formulas use for a row or a column of the matrix.
_TOTALS = {"positives": "TP + FN", "negatives": "TN + FP", "flagged": "TP + FP", "unflagged": "TN + FN"}


@cache
def glossary_board() -> Board:
    metrics = {entry.name.lower() for entry in GLOSSARY}
    words = {term: meaning for term, meaning in TERMS.items() if term not in metrics}
    return board(
        "views/lessons/glossary.html",
        Control.still("Glossary", 0),
        {},
        entries=GLOSSARY,
        terms=_TOTALS | words,
        outcomes=OUTCOMES,
    )
