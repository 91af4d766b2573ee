"""The Explore screen for more than two classes, where the slider sets aside the least confident calls."""

from collections.abc import Iterable
from dataclasses import dataclass

from evaluator import formats
from evaluator.board.format import Board, Frames
from evaluator.charts import metric_curves
from evaluator.charts.many_classes import answering_chart
from evaluator.charts.metric_curves import SERIES, styled
from evaluator.charts.theme import Figure
from evaluator.stats.arrays import Floats
from evaluator.stats.classes.class_counts import CLASS_METRICS, ClassCounts
from evaluator.stats.classes.class_probabilities import class_ranking, macro_average
from evaluator.stats.curves import curve_counts
from evaluator.stats.effort import once_each
from evaluator.stats.predictions import ClassPredictions
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.views.classes.class_panels import ClassPanels
from evaluator.views.panels import interval_frames, metric_frames, written
from evaluator.views.render import board

AVERAGES = {
    "macro": "every class counts the same",
    "weighted": "by size of class",
    "micro": "all cases pooled",
}
#: Curves are drawn for the weakest classes, and the very weakest are named.
_NAMED = 4


@dataclass(frozen=True, eq=False)
class Ranking:
    """What class probabilities add. None of it depends on the slider."""

    areas: dict[str, Floats]
    #: By name, as text.
    overall: dict[str, str]
    named: list[str]
    drawn: int
    pr: Figure
    roc: Figure

    @property
    def means(self) -> list[float]:
        return list(map(macro_average, self.areas.values()))


@once_each
def _ranking(predictions: ClassPredictions) -> Ranking | None:
    if (found := class_ranking(predictions)) is None:
        return None
    overall = {
        **{f"Top-{k} accuracy": formats.percent(share) for k, share in found.top_k.items()},
        "ROC AUC, one against the rest": formats.decimal(macro_average(found.areas["roc_auc"])),
        "ROC AUC, one against one": formats.decimal(macro_average(found.pair_aucs)),
        "Log loss": formats.decimal(found.log_loss),
    }
    drawn = found.curves.values()
    return Ranking(
        found.areas,
        overall,
        [predictions.classes[index] for index in found.curves][:_NAMED],
        len(drawn),
        metric_curves.pr_chart(styled(map(metric_curves.pr_line, drawn), SERIES[:_NAMED]), None),
        metric_curves.roc_chart(styled(map(metric_curves.roc_line, drawn), SERIES[:_NAMED])),
    )


def multiclass_board(task: MulticlassTask, include: Iterable[float] = (), emit: bool = False) -> Board:
    """With `emit`, a class's name sends "class 3" to the host, and a cell of the matrix "cell 3 5"."""
    predictions = task.dataset.predictions
    panels = ClassPanels.of(predictions, include)
    cuts, matrices = panels.control.values, panels.matrices
    counts = ClassCounts(matrices.diagonal(0, 1, 2), matrices.sum(2), matrices.sum(1), panels.calls.total)
    return board(
        "views/classes/multiclass.html",
        panels.control,
        panels.frames()
        | panels.heatmap_frames()
        | panels.pair_frames()
        | metric_frames(panels.calls.at(cuts), ("precision", "flagged"))
        | interval_frames(panels.calls, cuts, ["precision"])
        | _class_frames(counts),
        panels=panels,
        emit=emit,
        averages=AVERAGES,
        keys=CLASS_METRICS,
        series=SERIES,
        answering=answering_chart(curve_counts(panels.calls)),
        ranking=_ranking(predictions),
    )


def _class_frames(counts: ClassCounts) -> Frames:
    """The overall metrics by their keys, and each class's with its number, as in `recall3`."""
    frames: Frames = {key: written(key, values) for key, values in counts.metrics().items()}
    columns = {key: written(key, counts.per_class(key)) for key in CLASS_METRICS}
    columns["cases"] = formats.each(formats.count, counts.actual)
    size = counts.actual.shape[1]
    return frames | {
        f"{key}{index}": texts[index::size] for key, texts in columns.items() for index in range(size)
    }
