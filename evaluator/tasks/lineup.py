"""The models of one comparison, and whether they were scored on the same cases."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Self

from evaluator.inputs.conversions import one_vs_rest
from evaluator.inputs.dataset import AnyDataset, Dataset, MultilabelDataset
from evaluator.inputs.examples.demo import FOR_TEACHING
from evaluator.inputs.joining import NoSharedIds, join_models, named_after_file
from evaluator.inputs.multilabel.one_label import one_label
from evaluator.notices import InputError, Notice, listed, quoted
from evaluator.stats.areas import areas
from evaluator.stats.comparison.area_tests import compare_areas
from evaluator.stats.comparison.call_tests import RightShare
from evaluator.stats.comparison.differences import Comparison, Contest
from evaluator.stats.comparison.matching import Hold, held_value
from evaluator.stats.counts import CountTable
from evaluator.stats.effort import once_each
from evaluator.stats.predictions import Predictions
from evaluator.tasks.catalogue import AREAS
from evaluator.tasks.settings import View
from evaluator.tasks.tails import READINGS, usual_rate

if TYPE_CHECKING:
    from evaluator.tasks.binary import BinaryTask

#: As many as have colours and dashes that can be told apart.
MAX_MODELS = 8
#: With one thing held the same, what is tested.
LEFT_TO_DIFFER: dict[Hold, RightShare] = {
    "threshold": "accuracy",
    "recall": "specificity",
    "false_alarm_rate": "recall",
    "number_flagged": "recall",
    "flagged": "recall",
}


def is_demo(dataset: Dataset) -> bool:
    return FOR_TEACHING in dataset.source.notices


def entrants(datasets: Sequence[Dataset]) -> dict[str, Dataset]:
    """Each model as a dataset of its own, under a name that no other has."""
    found: dict[str, Dataset] = {}
    for dataset in datasets:
        for model, predictions in dataset.models.items():
            # A class's scores are named after the class, which tells no two files apart.
            if len(dataset.models) == 1 and model == dataset.positive:
                model = PurePath(dataset.source.name).stem
            name, copies = model, 1
            while name in found:
                copies += 1
                name = f"{model} ({copies})"
            found[name] = replace(dataset, models={name: predictions})
    return found


def two_class_view(dataset: AnyDataset, positive: str) -> Dataset:
    if isinstance(dataset, MultilabelDataset):
        return one_label(dataset, positive)
    return dataset if isinstance(dataset, Dataset) else one_vs_rest(dataset, positive)


def as_rival(added: AnyDataset, positive: str) -> Dataset | None:
    """Another file's models for this positive class, named after the file. None without scores for it."""
    try:
        rival = two_class_view(added, positive)
    except InputError:
        return None
    if rival.labels_only or rival.positive != positive:
        return None
    return replace(rival, models=named_after_file(rival))


def _rival_notices(dataset: Dataset, rivals: Sequence[Dataset]) -> list[Notice]:
    """What was inferred or left out for the other models and not for this data, under their names."""
    return [
        Notice(notice.code, f"{', '.join(entrants([rival]))}: ", *notice.parts)
        for rival in rivals
        for notice in rival.source.notices
        if notice not in dataset.source.notices
    ]


def on_same_cases(models: Mapping[str, Dataset]) -> Dataset:
    """These entrants on the cases that they share. Raises `InputError` with the reason if they do not."""
    first, *others = datasets = list(models.values())
    if any(dataset.predictions.tally for dataset in datasets):
        raise InputError("Rows that were counted together cannot be matched up again.")
    if all(other.source is first.source or _same_split(first, other) for other in others):
        return replace(first, models={name: dataset.predictions for name, dataset in models.items()})
    if all(map(is_demo, datasets)):
        raise InputError("The demo models were tested on different splits of the data.")
    for dataset in datasets:
        if dataset.source.id_column is None:
            raise InputError(f"{quoted(dataset.source.name)} has no id column to match cases by.")
    try:
        joined = join_models(datasets, first.source.options)
    except NoSharedIds:
        raise InputError("No id occurs exactly once in every file.") from None
    # A few ids can coincide by chance, and pairing on them would throw the rest away.
    if 2 * len(joined.predictions) < max(len(dataset.predictions) for dataset in datasets):
        raise InputError("Fewer than half of the cases are in every file.")
    return replace(joined, models=dict(zip(models, joined.models.values(), strict=True)))


def _same_split(first: Dataset, second: Dataset) -> bool:
    rows, other = first.source.rows, second.source.rows
    if rows is None or other is None or not (is_demo(first) and is_demo(second)):
        return False
    return bool(rows.index.equals(other.index))


@dataclass(frozen=True, eq=False)
class Lineup:
    task: "BinaryTask"
    #: The models that are tested against each other.
    names: tuple[str, ...]
    contest: Contest
    #: Those, and any for which there was no room.
    everyone: Mapping[str, CountTable]
    #: How the other files were read.
    reading_notices: tuple[Notice, ...]
    #: Which models or cases were left out, or why the models are not paired.
    warnings: tuple[Notice, ...]

    @classmethod
    def of(cls, task: "BinaryTask", rivals: Sequence[Dataset], chosen: Sequence[str] | None) -> Self | None:
        """The chosen models or all, under the task's assumed prevalence. None with fewer than two."""
        offered = entrants([task.dataset, *map(task.comparable, rivals)])
        models = {name: offered[name] for name in offered if chosen is None or name in chosen}
        if len(models) < 2 or not task.has_scores:
            return None
        predictions, paired, warnings = _on_shared_or_own_cases(models)
        contest = Contest.of(predictions, same_rows=paired, prevalence=task.scenario.prevalence)
        everyone = dict(zip(models, contest.tables, strict=True))
        picked = _picked(contest)
        names = tuple(list(models)[index] for index in picked)
        if left_out := [name for name in models if name not in names]:
            text = f"{MAX_MODELS} of the {len(models)} models are compared. Left out for the lowest ROC AUC: "
            warnings.append(Notice("too_many_models", f"{text}{listed(left_out)}."))
        if any(table.binned for table in contest.tables):
            text = "Some scores were counted in bins, so a threshold inside one gives the next edge's counts."
            warnings.append(Notice("binned", text))
        reading = _rival_notices(task.dataset, rivals)
        return cls(task, names, contest.among(picked), everyone, tuple(reading), tuple(warnings))

    @property
    def own(self) -> str:
        """The name of the model in view."""
        return next(iter(entrants([self.task.dataset])))

    def colours(self, seen: Sequence[str]) -> list[int]:
        """A different one for each model: that of its place among those seen, unless another has it."""
        places = {name: place for place, name in enumerate(dict.fromkeys([*seen, *self.names]))}
        given: dict[str, int] = {}
        for name in sorted(self.names, key=places.__getitem__):
            wanted = (places[name] % MAX_MODELS, *range(MAX_MODELS))
            given[name] = next(colour for colour in wanted if colour not in given.values())
        return [given[name] for name in self.names]

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.reading_notices, *self.warnings)

    @property
    def has_both_classes(self) -> bool:
        return all(table.has_both_classes for table in self.contest.tables)

    @property
    def holds(self) -> list[Hold]:
        """The natural one first: models share a threshold only where they share a scale."""
        # A number flagged means nothing across different cases, so those hold a share.
        flagged: Hold = "number_flagged" if self.contest.paired else "flagged"
        are_probabilities = [table.holds_probabilities for table in self.everyone.values()]
        if all(are_probabilities):
            return ["threshold", "recall", "false_alarm_rate", flagged]
        matched: list[Hold] = [flagged, "recall", "false_alarm_rate"]
        return matched if any(are_probabilities) else [*matched, "threshold"]

    def operating_point(self, threshold: float, view: View) -> tuple[Hold, float]:
        """What is held the same, and at which value. Until one is set, it is the model in view's own."""
        hold = view.hold if view.hold and view.hold in self.holds else self.holds[0]
        if hold == "threshold":
            return hold, threshold
        own = self.everyone.get(self.own, self.task.table)
        return hold, view.held_at.get(hold, float(held_value(own.at(threshold), hold)))

    @property
    @once_each
    def areas(self) -> dict[str, Comparison]:
        return {key: compare_areas(self.contest, key) for key in AREAS}

    @property
    def tail_rate(self) -> float:
        return self.task.scenario.max_fpr or max(map(usual_rate, self.contest.tables))

    @property
    @once_each
    def tails(self) -> dict[str, Comparison]:
        """Needs both classes."""
        return {key: reading.compare(self.contest, self.tail_rate) for key, reading in READINGS.items()}


def _on_shared_or_own_cases(models: Mapping[str, Dataset]) -> tuple[list[Predictions], bool, list[Notice]]:
    """Each model's predictions, whether they are paired, and what the user should know of that."""
    try:
        shared = on_same_cases(models)
    except InputError as reason:
        consequence = " Each model is judged on its own cases, which may differ in difficulty."
        unpaired = Notice("unpaired", "Not paired. ", *reason.parts, consequence)
        return [dataset.predictions for dataset in models.values()], False, [unpaired]
    return list(shared.models.values()), True, left_out_of(shared, models)


def left_out_of(shared: Dataset, models: Mapping[str, Dataset]) -> list[Notice]:
    """What it took to put these models `on_same_cases`."""
    own = {notice for dataset in models.values() for notice in dataset.source.notices}
    return [notice for notice in dict.fromkeys(shared.source.notices) if notice not in own]


def _picked(contest: Contest) -> list[int]:
    """The first model and those with the highest ROC AUC, so that the leader is never left out."""
    others = range(1, len(contest.tables))
    return [0, *sorted(heapq.nlargest(MAX_MODELS - 1, others, lambda n: areas(contest.tables[n]).roc_auc))]
