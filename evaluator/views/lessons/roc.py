"""The ROC curve drawn by a sweep, and its area as the share of pairs that are ranked correctly."""

import numpy as np

from evaluator import formats
from evaluator.board.format import Frames
from evaluator.charts import distribution, metric_curves, outlines, teaching
from evaluator.stats.arrays import Floats
from evaluator.views.lessons.lesson import (
    Content,
    Lesson,
    Scene,
    draw_frames,
    knob,
    round_steps,
    threshold_scene,
)
from evaluator.views.lessons.questions import which_number
from evaluator.views.lessons.snippets import Snippet, call
from evaluator.views.lessons.subjects import Subject
from evaluator.views.panels import Panels

_MOST_PAIRS = 5000
_CHANCE = 0.5
_VERDICTS = {1: "✓ ranked correctly", 0.5: "a tie, which counts half", 0: "✗ ranked wrongly"}


def _draw_pairs(subject: Subject) -> tuple[list[Floats], str]:
    """The positives' scores and the negatives', and code that draws the very same."""
    rows, random = subject.task.dataset.predictions, np.random.default_rng(0)
    drawn, code = [], f"{subject.code}\nrandom = np.random.default_rng(0)"
    for name, label in (("positive", 1), ("negative", 0)):
        members = rows.is_positive == label
        chances = None if rows.weight is None else rows.weight[members] / rows.weight[members].sum()
        drawn.append(random.choice(rows.score[members], _MOST_PAIRS, p=chances))
        weighted = "" if rows.weight is None else f", p=weight[y == {label}] / weight[y == {label}].sum()"
        code += f"\n{name} = random.choice(score[y == {label}], {_MOST_PAIRS}{weighted})"
    return drawn, code + "\nright = (positive > negative) + (positive == negative) / 2"


def _placed(scores: Floats, panels: Panels) -> Floats:
    """Cases that have no dots go to the slider's stop below, so a saved course holds no one's score."""
    stops = panels.control.values
    return panels.axis.position(scores if panels.dots else stops[np.searchsorted(stops, scores, "right") - 1])


def _pairs_scene(subject: Subject) -> Scene:
    panels, auc = subject.panels, subject.panels.areas.roc_auc
    (positive, negative), code = _draw_pairs(subject)
    right = (positive > negative) + (positive == negative) / 2
    share = right.cumsum() / np.arange(1, _MOST_PAIRS + 1)
    stops = [*range(1, 100), *round_steps(100, _MOST_PAIRS, 200)]
    control = knob("Pairs drawn", stops, formats.count, log=True)
    last = control.values.astype(int) - 1
    ends = np.column_stack([_placed(scores[last], panels) for scores in (positive, negative)]).round(4)
    frames: Frames = {
        "positive_at": ends[:, 0],
        "negative_at": ends[:, 1],
        "link": [outlines.through(pair, [1.36, 0.36]) for pair in ends],
        "verdict": [_VERDICTS[result] for result in right[last].tolist()],
        "right": formats.each(formats.count, right.cumsum()[last]),
        "share": formats.each(formats.percent, share[last]),
        "share_at": share[last].round(4),
        **draw_frames(control, "Draw a pair"),
    }
    chart = teaching.running_share_chart(control.positions.round(4), share[last].round(4), _MOST_PAIRS, auc)
    bars = [] if panels.dots else distribution.histograms(subject.table, panels.axis, ("border", "border"))
    return Scene(
        "Random pairs",
        "pairs",
        "Draw one case of each class. Is the positive further right?",
        control,
        1,
        frames,
        lambda pairs: Snippet(
            code,
            {f"right[:{pairs:.0f}].mean()": share[int(pairs) - 1], call("roc_auc", subject.weights): auc},
        ),
        {
            "panels": panels,
            "scores": distribution.distribution_chart(bars, panels.axis),
            "running": chart,
            "empty": {**chart, "data": chart["data"][1:]},
        },
    )


def _teach(subject: Subject) -> Content:
    auc = subject.panels.areas.roc_auc
    chance = which_number(
        "Suppose a model only guesses, and so flags both classes at the same rate. "
        "What is the area under its curve (AUC)?",
        formats.decimal,
        (_CHANCE, "It follows the dashed diagonal, which cuts the square in half."),
        (0, "That takes a model that is always wrong. Look at the dashed line."),
        (1, "That takes a perfect model, which goes straight up, then across. Look at the dashed line."),
        shown_at=subject.lowest,
    )
    ranking = which_number(
        f"Pick one {subject.positive} and one {subject.negative} case at random. "
        "How often does this model give the first the higher score?",
        formats.percent,
        (auc, "Exactly its AUC, with ties counting half. The more pairs you draw, the closer you get."),
        (_CHANCE, "That is a model that guesses. Draw many pairs, and see where the share settles."),
        (1, "Only if the two classes never overlap. Draw many pairs, and see where the share settles."),
        shown_at=_MOST_PAIRS,
        scene=1,
    )

    def snippet(threshold: float) -> Snippet:
        rate = {f"1 - {call('specificity', subject.weights)}": subject.metric("false_alarm_rate", threshold)}
        return subject.snippet_at(threshold, ["recall"]).extended(
            rate | {call("roc_auc", subject.weights): auc}
        )

    line = metric_curves.roc_line(subject.panels.curve)
    sweep = threshold_scene(
        subject,
        "roc",
        "Press Play: each positive caught steps up, and each false alarm steps right.",
        ("recall", "false_alarm_rate"),
        snippet=snippet,
        name="Sweep",
        line=outlines.curve(line),
        area=metric_curves.roc_chart([teaching.filled(line) | {"mode": "none"}]),
        empty=metric_curves.roc_chart([]),
    )
    return Content([chance, ranking], [sweep, _pairs_scene(subject)])


LESSON = Lesson(
    "roc",
    "ROC",
    "ROC and AUC",
    "The ROC curve plots positives caught against negatives flagged, for every threshold.",
    "AUC is the area under the ROC curve: 0.5 is chance and 1 is perfect. "
    "It is also how often a random positive outscores a random negative, "
    "so it judges ranking, not any one threshold.",
    _teach,
    terms=("ROC",),
)
