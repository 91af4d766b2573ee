"""Slow work that is done before any page asks for it, while the visitor is still reading."""

import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from evaluator.inputs.dataset import AnyDataset, MulticlassDataset, MultilabelDataset
from evaluator.stats.classes.class_counts import right_calls
from evaluator.stats.classes.class_probabilities import class_ranking
from evaluator.stats.counts import CountTable, ranked_rows
from evaluator.stats.effort import once_each
from evaluator.stats.intervals.bounds import area_interval
from evaluator.stats.labels.together import label_tables
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.catalogue import AREAS
from evaluator.tasks.lineup import MAX_MODELS, Lineup
from evaluator.views.diagnose.groups_board import group_columns, slice_groupings

#: With fewer there is no wait to hide, and with more the results would take too much memory on a guess.
_CELLS = range(500_000, 60_000_001)
#: For all visitors together, so that guesses never crowd out what was asked for.
_WORKER = ThreadPoolExecutor(1)


@once_each
def prepare(dataset: AnyDataset) -> None:
    """Every result is one that is remembered, so a page finds it done, or waits for it to finish."""
    if (rows := dataset.source.rows) is not None and rows.size in _CELLS:
        _WORKER.submit(_work, weakref.ref(dataset))


def _work(wanted: Callable[[], AnyDataset | None]) -> None:
    if (dataset := wanted()) is None:  # replaced while it waited for its turn
        return
    if isinstance(dataset, MultilabelDataset):
        label_tables(dataset.predictions)
        return
    if isinstance(dataset, MulticlassDataset):
        class_ranking(dataset.predictions)
        ranked_rows(right_calls(dataset.predictions))
        return
    models, columns = list(dataset.models.values())[:MAX_MODELS], group_columns(dataset.source)
    for model in models:
        for key in AREAS:
            area_interval(CountTable.of(model), key)
        if len(models) > 1 or columns:
            ranked_rows(model)
    slice_groupings(dataset.source)
    if (lineup := Lineup.of(BinaryTask.of(dataset), (), None)) and lineup.has_both_classes:
        _ = lineup.areas, lineup.tails
