"""Long form: the same cases once for each model, task or tuning run. They are never pooled unasked."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from evaluator.inputs.cells.names import is_named, says
from evaluator.inputs.dataset import AnyDataset, Dataset, SameKind, noting, take
from evaluator.inputs.options import Question
from evaluator.inputs.structure.rows import coded, named_values, repeats, sampled_values, truth_of
from evaluator.inputs.structure.subjects import PERSON_ID, ROW_NUMBER, has_one_label, subject_codes
from evaluator.notices import InputError, Notice, Option, Part, listed, quoted
from evaluator.stats.arrays import Ints

_SUFFIX = r"( (name|id|type|version|no|number|idx|index))?"
_MODELS = rf"(model|classifier|clf|algorithm|algo|estimator|learner|wflow|workflow|pipeline|모델){_SUFFIX}"
_TASKS = rf"(task|endpoint|finding|pathology|assay|(label|target|outcome) name){_SUFFIX}"
_RUNS = (
    rf"(run|trial|seed|config|configuration|experiment|epoch|checkpoint|method|system|variant|version){_SUFFIX}"
    r"|variable|params?|mtry|penalty|alpha|lambda|n estimators|max depth|learning rate"
)
_MODEL_WORDS = (
    r"forest|rf|tree|xgb\w*|lightgbm|lgbm|catboost|gbm|logistic|logreg|glm\w*|svm|svc|knn|mlp|cnn|bert|resnet"
)
#: What tells apart the rows of a subject who was measured several times.
_MEASURES = (
    r"visit|session|wave|time\w*|day|week|month|quarter|year|period|step|round|slice|frame|view|side|eye"
    r"|laterality|rep|repeat|replicate|measurement|reader|rater|tile|patch|segment|window|position|item"
)
_MOST_VALUES, _MOST_MODELS = 1_000, 20
_NEARLY_ALL = 0.9
_FEWEST_CASES = 4


@dataclass(frozen=True, eq=False)
class _Stack:
    column: str
    #: Each row's index in `values`, and its id as a code. Without ids, all rows have the same.
    layer: Ints
    values: list[str]
    ids: Ints
    #: Whether the layers are known to be models or runs. Tasks, and whatever is in doubt, are asked about.
    of_models: bool


def names_layers(column: str) -> bool:
    """Whether the name alone says that its values are models or tasks."""
    return is_named(column, f"{_MODELS}|task{_SUFFIX}")


class WhichRows(Question):
    """Its answer is one more condition, beside any that were given."""

    def __init__(self, column: str, values: Sequence[str], where: tuple[str, ...], *more: Part) -> None:
        text = (
            f"The rows are stacked, once for each value of {quoted(column)}, so pooling them would mislead."
        )
        choices = [f"{column}={value}" for value in values]
        super().__init__((text, *more, " Which are to be used?"), "where", choices, choices[0])
        self._others = tuple(each for each in where if not each.startswith(f"{column}="))
        self.args = (column, values, where, *more)  # what a pickled copy is made from

    def answer(self, choice: str) -> dict[str, Any]:
        return {"where": (*self._others, choice)}


def unstacked(
    dataset: SameKind, free: Sequence[str], given: str | None, row_keys: Collection[str]
) -> SameKind:
    """`row_keys` are the columns that tell apart the rows of one id, such as a date."""
    stacks = list(_stacks(dataset, [column for column in free if column not in row_keys], given))
    if not stacks:
        return dataset
    where = dataset.source.options.where
    # One column may say all that the others do, as a run's name does of its parameters.
    stack = max(stacks, key=lambda each: (each.column == given, len(each.values), each.of_models))
    others = [each for each in stacks if not has_one_label(stack.layer, each.layer)]
    if stack.column == dataset.source.group_column and not others:
        text = f"The overall figures pool the same cases under each value of {quoted(stack.column)}."
        return noting(dataset, Notice("stack_pooled", f"{text} Go by those of the groups."))
    if others:
        asked = min([*others, stack], key=lambda each: each.column == given or is_named(each.column, _MODELS))
        raise WhichRows(asked.column, asked.values, where)
    places = _paired(dataset, stack, row_keys)
    if places is None or not isinstance(dataset, Dataset) or len(dataset.models) > 1 or dataset.labels_only:
        raise WhichRows(stack.column, stack.values, where)
    if not stack.of_models or (len(stack.values) > _MOST_MODELS and not given):
        raise WhichRows(
            *(stack.column, stack.values, where, " To compare them as models, use ", Option("models_in")),
            *(". If they are repeated measurements, give the id as ", Option("subject"), "."),
        )
    order = _model_first(stack.values, dataset.source.options.model)
    first, score = take(dataset, places[order[0]]), dataset.predictions.score
    models = {stack.values[n]: replace(first.predictions, score=score[places[n]]) for n in order}
    text = (
        f"The rows are stacked by {quoted(stack.column)}, and are read as {len(models)} models on the same "
        f"{places.shape[1]:,} cases: {listed(models)}."
    )
    return noting(
        replace(first, models=models), Notice("stacked_models", text), columns={"models_in": stack.column}
    )


def _model_first(names: list[str], wanted: str | None) -> list[int]:
    if wanted not in (None, *names):
        raise InputError(Option("model"), f": there is no model {quoted(wanted)}, only {listed(names)}.")
    return sorted(range(len(names)), key=lambda n: names[n] != wanted)


def _stacks(dataset: AnyDataset, free: Sequence[str], given: str | None) -> Iterator[_Stack]:
    rows, options, truth = dataset.source.needed_rows(), dataset.source.options, truth_of(dataset)
    key = _repeated_id(dataset, [column for column in free if column != given])
    # Only a case's own id can give away a column whose name says nothing.
    by_values = key and not (options.subject or options.no_subject or is_named(key, PERSON_ID))

    @cache
    def ids() -> Ints:
        return subject_codes(rows[key]) if key else np.zeros(len(rows), dtype=np.intp)

    for column in (name for name in free if name != key):
        cells = rows[column]
        is_sure = column == given or is_named(column, _MODELS)
        is_sure = is_sure or bool(key and cells.dtype.kind == "O" and says(str(cells.iloc[0]), _MODEL_WORDS))
        has_name = is_sure or is_named(column, f"{_TASKS}|{_RUNS}")
        if not (has_name or (by_values and not says(column, _MEASURES))):
            continue
        if sampled_values(cells, 2 * _MOST_VALUES) > _MOST_VALUES:
            continue
        layer, values = named_values(cells, blank="")
        if len(values) < 2 or (len(rows) < _FEWEST_CASES * len(values) and column != given):
            continue
        if key:
            is_stack = _each_id_in_each(ids(), layer) or (has_name and _explains_repeats(ids(), layer))
            is_stack = is_stack and (has_name or has_one_label(ids(), truth))
        else:
            is_stack = _same_cases(truth, layer, column, values)
        if is_stack or column == given:
            # A trial or a run may as well be one of a person's measurements.
            is_measure = key and is_named(key, PERSON_ID) and says(column, "trial|run|epoch|experiment")
            is_run = is_named(column, _RUNS) and not is_measure
            if is_sure or is_run or is_named(column, _TASKS) or not has_name:
                yield _Stack(column, layer, values, ids(), is_sure or is_run)


def _repeated_id(dataset: AnyDataset, free: Sequence[str]) -> str | None:
    """The finest id that repeats."""
    source = dataset.source
    named = [
        column
        for column in free
        if column in (source.id_column, source.options.subject)
        or is_named(column, rf"{PERSON_ID}|{ROW_NUMBER}|(\w+ )*id|patient|subject")
        if not is_named(column, f"{_MODELS}|{_TASKS}|{_RUNS}") and repeats(source.needed_rows()[column])
    ]
    sizes = {column: sampled_values(source.needed_rows()[column]) for column in named}
    return max((c for c in named if sizes[c] >= _FEWEST_CASES), key=sizes.__getitem__, default=None)


def _each_id_in_each(ids: Ints, layer: Ints) -> bool:
    """Whether nearly every id has as many rows in one layer as in any other."""
    layers, rows = layer.max() + 1, np.bincount(ids)
    if np.mean(rows % layers == 0) < _NEARLY_ALL:
        return False
    cells, sizes = np.unique(ids * layers + layer, return_counts=True)
    is_even = sizes * layers == rows[cells // layers]
    return bool(sizes[is_even].sum() >= _NEARLY_ALL * len(ids))


def _explains_repeats(ids: Ints, layer: Ints) -> bool:
    """Whether many ids repeat, but never within a layer."""
    many_repeat = np.mean(np.bincount(ids)[ids] > 1) > 0.25
    return bool(many_repeat and pd.Index(ids * (layer.max() + 1) + layer).is_unique)


def _same_cases(truth: np.ndarray, layer: Ints, column: str, values: Sequence[str]) -> bool:
    """Without ids, it takes layers of one size with the same labels, or names that leave no doubt."""
    if is_named(column, _MODELS) and all(says(value, _MODEL_WORDS) for value in values):
        return True
    if np.ptp(np.bincount(layer)):
        return False
    labels = truth[np.argsort(layer, stable=True)].reshape(len(values), -1)
    if is_named(column, _MODELS):
        return bool((np.sort(labels) == np.sort(labels[0])).all())
    return names_layers(column) or bool((labels == labels[0]).all())


def _paired(dataset: AnyDataset, stack: _Stack, row_keys: Collection[str]) -> Ints | None:
    """For each layer, its rows in one order of the cases. None unless all have the same cases and labels."""
    if np.ptp(np.bincount(stack.layer)):
        return None
    structure, rows = dataset.source.structure, dataset.source.needed_rows()
    keys = [coded(rows[column])[0] for column in row_keys]
    places = np.lexsort([*keys, stack.ids, stack.layer]).reshape(len(stack.values), -1)
    places = places[:, np.argsort(places[0])]
    shared = [stack.ids, truth_of(dataset), dataset.predictions.weight]
    shared += [coded(rows[column])[0] for role, column in structure.columns.items() if role == "split"]
    is_same = all((each[places] == each[places[0]]).all() for each in shared if each is not None)
    return places if is_same else None
