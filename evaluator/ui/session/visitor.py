"""One person at the dashboard: their data, their settings, and a cache that may be dropped at any time."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from secrets import token_hex
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from cachetools import LRUCache

from evaluator.inputs.conversions import inverted
from evaluator.inputs.dataset import AnyDataset, Dataset
from evaluator.notices import InputError
from evaluator.stats.calibration.mapping import Method
from evaluator.stats.choice.band_search import asks_for_band
from evaluator.stats.choice.scenario import Scenario
from evaluator.stats.choice.search import Choice
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.lineup import MAX_MODELS, as_rival, is_demo
from evaluator.tasks.recalibrated import carried, recalibrated
from evaluator.tasks.recalibration import Recalibration
from evaluator.tasks.result import Result, task_of
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings, View
from evaluator.tasks.task import Task
from evaluator.ui.session.data import Data, Memo, NoData
from evaluator.ui.session.draft import Draft

if TYPE_CHECKING:
    from evaluator.ui.screens.course import Progress

Kept = TypeVar("Kept")
_MOST_REMEMBERED = 32


class Visitor:
    """Streamlit keeps every callback that it is given, so a callback may hold this, but never its data."""

    def __init__(self) -> None:
        self.data: Data | None = None
        self.settings = Settings()
        #: What the data replaced, and what the server no longer has.
        self.replaced: tuple[Data, Settings] | None = None
        self.lost: Memo | None = None
        #: A file on its way in, the one that gave way to it or was refused, and one for the comparison.
        self.draft: Draft | None = None
        self.other_draft: Draft | None = None
        self.rival_draft: Draft | None = None
        #: Demo models that were trained, which outlast the data since each training replaces it.
        self.demos: tuple[Dataset, ...] = ()
        #: The demo, while Compare shows it in place of this data.
        self.example: Visitor | None = None
        self.course: Progress | None = None
        self._lock = Lock()  # the store drops rows from other threads
        self._start_afresh()

    def load(
        self, dataset: AnyDataset, link: Mapping[str, str] | None = None, draft: Draft | None = None
    ) -> None:
        """Replace the data, and start its settings afresh."""
        old, new = self.data, Data(task_of(dataset), link, draft=draft)
        if old and old.is_work and (old.whole.source.digest or not self.replaced):  # a file comes first
            self.replaced = old, self.settings
        is_retrained = old and old.link and link and old.link["data"] == link["data"]
        view = View(models_seen=self.view.models_seen if is_retrained else ())
        self._take(new, replace(new.opening, read=dataset.source.options, view=view))

    def undo_load(self) -> None:
        """Done again, it brings back the newer data, if that was the visitor's own."""
        if earlier := self.replaced:
            self.replaced = (self.data, self.settings) if self.data and self.data.is_work else None
            self._take(*earlier)

    def _take(self, data: Data, settings: Settings) -> None:
        self.data, self.settings, self.draft = data, settings, data.draft
        self.lost = self.other_draft = self.rival_draft = self.example = None
        self._start_afresh()

    @property
    def memo(self) -> Memo | None:
        if not (self.data and self.data.is_work):
            return self.lost
        source, added = self.data.whole.source, tuple(rival.source.name for rival in self.data.rivals)
        return Memo(None if self.data.link else source.name, source.digest, added, self.settings)

    def drop_rows(self) -> None:
        """To make room for others. Data that a link names is shared between visitors, and stays."""
        self.lost = self.memo
        self.data = replace(self.data, rivals=()) if self.data and self.data.link else None
        self.replaced = self.draft = self.other_draft = self.rival_draft = None
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._cache: LRUCache[Hashable, Any] = LRUCache(_MOST_REMEMBERED)
        #: Differs for each thing in view, so that a widget keyed by it forgets what was half typed.
        self.edition = token_hex(4)

    @property
    def loaded(self) -> Data:
        if (data := self.data) is None:
            raise NoData
        return data

    @property
    def task(self) -> Task:
        """The model or class in view, under the scenario."""
        return self._task_under(self.settings)

    @property
    def binary(self) -> BinaryTask | None:
        return task if isinstance(task := self.task, BinaryTask) else None

    @property
    def view(self) -> View:
        return self.settings.view

    @property
    def rule(self) -> Rule:
        """On a page a goal only recommends. It never moves the slider."""
        return self.task.rule_for(self.settings.without("goal", "budget"))

    @property
    def threshold(self) -> float:
        return self.rule.threshold

    @property
    def diagnosed_cut(self) -> float:
        return self.rule.cuts[0] if self.view.at_review else self.threshold

    @property
    def rivals(self) -> dict[AnyDataset, Dataset]:
        """The other models that answer the question in view: each as it was added, and as it is compared."""
        if (task := self.binary) is None:
            return {}
        found: dict[AnyDataset, Dataset] = {
            other: other
            for other in self.demos
            if is_demo(task.dataset) and not _same(other, task.original.dataset)
        }
        for added in self.loaded.rivals:
            if rival := self._cached(
                (added, task.dataset.positive), partial(as_rival, added, task.dataset.positive)
            ):
                found[added] = rival
        return found

    @property
    def result(self) -> Result:
        """What is saved and reported."""
        settings = self.task.with_rule(self.settings, self.rule)
        return Result.of(self.task.grouped_by(settings.read.group), settings, tuple(self.rivals.values()))

    def change(self, **changes: Any) -> None:
        """Of the settings. Raises `InputError`, and changes nothing, if they do not fit the data."""
        settings = replace(self.settings, **changes)
        self._task_under(settings).rule_for(Settings(rule=settings.rule))
        self.settings = settings

    def assume(self, **changes: Any) -> None:
        """Of the scenario."""
        self.change(scenario=replace(self.settings.scenario, **changes))

    def look(self, **changes: Any) -> None:
        """Of the view."""
        self.settings = self.settings.viewing(**changes)

    def move(self, threshold: float, review_from: float | None = None) -> None:
        """To cuts that the rule in force, the goal or the default gave, it keeps that origin.

        A review band stays, and its start is pushed along if the threshold goes below it.
        """
        if review_from is None and self.rule.review_from is not None:
            review_from = min(self.rule.review_from, threshold)
        by_hand = Rule(threshold, review_from=review_from)
        rules: list[Rule] = []
        if task := self.binary:
            with suppress(InputError):
                rules += [task.rule_of(self.choice())] if self.settings.goal_in_force else []
            rules += [self.rule, task.default_rule]
        elif threshold == self.threshold:
            return
        moved = next((rule for rule in rules if rule.cuts == by_hand.cuts), by_hand)
        # All labels move with the slider that is theirs together.
        others = self.settings.without("rule") if self.task.kind == "multilabel" else self.settings
        self.change(rule=moved, parts=others.parts)

    @property
    def goal(self) -> str:
        """Until one is picked, whichever suits what is known."""
        assert self.binary
        return self.settings.goal_in_force or self.binary.default_rule.tuned_for or "f1"

    @property
    def has_band(self) -> bool:
        """Whether the rule has a review band, or the goal asks for one."""
        if not (self.binary and self.binary.has_scores):
            return False
        return self.rule.review_from is not None or asks_for_band(
            parse_goal(self.goal), self.settings.scenario
        )

    def choice(self) -> Choice:
        """The answer to the goal. Raises `InputError` if it is out of reach."""
        assert self.binary
        return self.binary.choose(self.goal, self.settings.confidence)

    @property
    def can_recalibrate(self) -> bool:
        """Not a label among several, whose threshold also serves the view of them all."""
        return "recalibration" in self.loaded.whole.of_each_part

    def recalibrate(self, method: Method | None) -> None:
        """The threshold and the options move to the new scale. Raises `InputError` if there is no fit."""
        after = self._task_under(
            replace(self.settings, recalibration=Recalibration(method) if method else None)
        )
        self.settings = carried(replace(self.settings, rule=self.rule), self.task, after).viewing(flips_at={})

    def focus(self, name: str | None) -> None:
        """Put one model or class in view. Each has a threshold and options of its own."""
        whole, now = self.loaded.whole, self.settings
        shown = whole if name is None else whole.binary(name)
        settings = now.refocused(self.task.in_view or "", shown.in_view or "", whole.of_each_part)
        shown.under(settings.scenario)
        self.settings = settings.viewing(focus=None if name is None else shown.in_view)
        self._start_afresh()
        self._cached(("part", self.view.focus), lambda: shown)

    def apply(self, saved: Settings) -> None:
        """Saved settings, on this data. Raises `InputError`, and changes nothing, if they do not fit."""
        before = self.settings
        try:
            self.change(scenario=Settings().scenario, recalibration=None)
            self.focus(self.loaded.whole.part_for(saved.read))
            task = self._task_under(replace(saved, view=self.view))
            saved = task.with_rule(saved, task.rule_for(saved))
            self.settings = replace(
                saved, read=before.read, view=self.view, parts={**self.settings.parts, **saved.parts}
            )
        except InputError:
            self.settings = before
            raise

    def resume(self, earlier: Settings) -> None:
        """All that was set for the same scores, read again. Costs that no longer fit are left behind."""
        read = self.loaded.whole.source.options
        read = replace(read, group=read.group or earlier.read.group)
        for scenario in (earlier.scenario, Settings().scenario):
            with suppress(InputError):
                self.change(**vars(replace(earlier, read=read, scenario=scenario)))
                return

    def keep_demo(self, dataset: Dataset) -> None:
        """The oldest makes room once there are as many as can be compared."""
        self.demos = (*(other for other in self.demos if not _same(other, dataset)), dataset)[-MAX_MODELS:]

    def set_rivals(self, rivals: tuple[AnyDataset, ...]) -> None:
        self.data, self.lost = replace(self.loaded, rivals=rivals), None
        self.look(models=None)

    def reverse(self, model: str) -> None:
        """Turn one of the data's own models around. Only its threshold and options start afresh."""
        data = self.loaded
        # One class of many leaves the others behind.
        before = data.whole if data.whole.in_view else self.task.original
        assert isinstance(before.dataset, Dataset)
        dataset = inverted(before.dataset, model)
        read = dataset.source.options
        draft = data.draft and data.draft.choosing(positive=read.positive, reverse=read.reverse)
        parts = {name: each for name, each in self.settings.parts.items() if name != model}
        settings = replace(self.settings, parts=parts)
        if model == self.task.in_view:
            settings = replace(settings, rule=None, options={}, recalibration=None)
        if before is not data.whole:
            self.replaced = data, self.settings
        self._take(Data(task_of(dataset), None, data.rivals, draft), settings)

    def remember(
        self, key: Hashable, compute: Callable[[], Kept], serves: Callable[[Kept], bool] = lambda _: True
    ) -> Kept:
        """A result for the task in view. The key names it, and whatever else it depends on."""
        return self._cached((self.task, key), compute, serves)

    def _task_under(self, settings: Settings) -> Task:
        whole, name = self.loaded.whole, settings.view.focus
        part = whole if name is None else self._cached(("part", name), lambda: whole.binary(name))
        if asked := settings.recalibration:  # fitted once for each prevalence, whatever the costs
            if not self.can_recalibrate:
                raise InputError("One of several labels cannot be recalibrated here. Open it on its own.")
            original, fitted_for = part, Scenario(prevalence=settings.scenario.prevalence)
            part = self._cached(
                (part, fitted_for, asked), lambda: recalibrated(original.under(fitted_for), asked)
            )
        assumed = (
            settings.scenario,
            *((name, own.scenario) for name, own in settings.parts.items() if own.scenario),
        )
        return self._cached((part, assumed), lambda: part.configured(settings))

    def _cached(
        self, key: Hashable, compute: Callable[[], Kept], serves: Callable[[Kept], bool] = lambda _: True
    ) -> Kept:
        with self._lock:
            found = cast(list[Kept], self._cache.setdefault(key, []))
        if not (found and serves(found[0])):
            found[:] = [compute()]
        return found[0]


def _same(first: Dataset, second: Dataset) -> bool:
    return np.array_equal(first.predictions.score, second.predictions.score)
