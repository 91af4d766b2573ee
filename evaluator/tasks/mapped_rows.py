"""A dataset with its scores recalibrated, and those of the rows that it set aside."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from evaluator.inputs.dataset import Dataset, take, with_source
from evaluator.inputs.structure.record import Structure
from evaluator.stats.arrays import Floats
from evaluator.stats.calibration.cross_fit import cross_fitted, dealt, in_pieces
from evaluator.stats.calibration.mapping import Method, ScoreMapping
from evaluator.stats.predictions import Predictions


def at_middles(rows: Predictions) -> Predictions:
    """With each bin of scores as one score."""
    if rows.tally is None or rows.tally.highest is None:
        return rows
    return replace(rows, score=(rows.score + rows.highest) / 2, tally=replace(rows.tally, highest=None))


def mapped(dataset: Dataset, mappings: Mapping[str, ScoreMapping]) -> Dataset:
    """Any predicted labels are dropped, since they were made on the original scale."""
    models = dict(dataset.models)
    for name, mapping in mappings.items():
        rows = at_middles(models[name])
        models[name] = replace(rows, score=mapping.apply(rows.score))
    structure = dataset.source.structure.converted(lambda aside: mapped(aside, mappings))
    return with_source(replace(dataset, models=models, own_calls={}), structure=structure)


def with_cross_fitted(
    dataset: Dataset,
    originals: Mapping[str, Predictions],
    alongside: Floats,
    method: Method,
    prevalence: float | None,
) -> tuple[Dataset, Floats]:
    """Rows that count many cases are split between the folds, so a column to keep in step comes back too."""
    pieces, folds, shares = dealt(_with_every_line(list(map(at_middles, originals.values()))))

    def split(rows: Predictions) -> Predictions:
        return rows if shares is None else in_pieces(rows, pieces, shares)

    models = {name: split(rows) for name, rows in dataset.models.items()}
    for number, (name, original) in enumerate(originals.items()):
        rows = split(at_middles(original))
        # Whole rows are dealt for each model as they would be for it alone.
        own = dealt(rows)[1] if number and shares is None else folds
        models[name] = replace(rows, score=cross_fitted(rows, own, method, prevalence))
    if shares is not None:
        dataset, alongside = take(dataset, pieces), alongside[pieces]
        if (column := dataset.source.options.count) and not dataset.source.lines:  # each piece has its own
            rows_now = dataset.source.needed_rows().assign(**{column: next(iter(models.values())).weight})
            dataset = with_source(dataset, rows=rows_now)
    return _with_evaluated_splits(replace(dataset, models=models)), alongside


def _with_every_line(models: list[Predictions]) -> Predictions:
    """The first model. Models that were counted apart each fill their own lines, and all must be dealt."""
    first = models[0]
    if first.tally is None:
        return first
    weight, rows = (np.sum([getattr(each, name) for each in models], 0) for name in ("weight", "repeats"))
    return replace(first, weight=weight, tally=replace(first.tally, rows=rows))


def _with_evaluated_splits(dataset: Dataset) -> Dataset:
    """The splits that are evaluated take their scores from the whole, so that they add up to it."""
    structure, rows = dataset.source.structure, dataset.source.rows
    splits, plain = dict(structure.splits), with_source(dataset, structure=Structure())
    for label in set(structure.evaluated) & set(splits):
        if len(structure.evaluated) == 1:
            splits[label] = plain
        elif rows is not None and not dataset.source.lines:
            splits[label] = take(
                plain, np.flatnonzero(rows.index.isin(splits[label].source.needed_rows().index))
            )
    return with_source(dataset, structure=replace(structure, splits=splits))
