"""Puts a reading of a file in use, and keeps whatever was set that still holds for it."""

from copy import copy
from dataclasses import replace

from evaluator.inputs.dataset import Source
from evaluator.inputs.options import DEFAULTS, ReadOptions
from evaluator.inputs.structure.record import ROLES
from evaluator.inputs.structure.steps import narrowed
from evaluator.tasks.settings import Settings, View
from evaluator.ui.session.draft import Draft
from evaluator.ui.session.visitor import Visitor
from evaluator.views.diagnose.groups_board import numeric_columns


def use_draft(visitor: Visitor, draft: Draft, saved: Settings | None = None) -> None:
    """Raises `InputError`, and changes nothing, if it cannot be read or the saved settings do not fit."""
    if (dataset := draft.reading.dataset) is None:
        raise draft.reading.error or draft.reading.questions[-1]
    old, lost, trial = visitor.data, visitor.lost, copy(visitor)
    if not (old and old.whole.dataset is dataset):
        trial.load(dataset, draft=draft)
    if old and old.whole.source.digest == dataset.source.digest:  # read again, say with a group
        trial.replaced = visitor.replaced
        trial.set_rivals(old.rivals)
        was, is_alike = visitor.settings, _scoring(old.whole.source) == _scoring(dataset.source)
        trial.resume(was if is_alike else replace(was, rule=None, options={}, view=View()))
    if lost and saved is lost.settings and lost.digest == dataset.source.digest:
        trial.resume(saved)
        trial.lost = replace(lost, name=None) if lost.added else None
    elif saved:
        trial.apply(saved)
    vars(visitor).update(vars(trial))


def spare_scores(visitor: Visitor) -> list[str]:
    """Columns that `add_scores` takes. It reads them as the first, which must be a plain score itself."""
    whole = visitor.loaded.whole
    is_plain = whole.in_view and whole.source.options.score_means == "positive"
    return numeric_columns(whole.source) if visitor.loaded.draft and is_plain else []


def add_scores(visitor: Visitor, column: str) -> None:
    """Another column of the uploaded file, as a model to compare."""
    draft, read = visitor.loaded.draft, visitor.loaded.whole.source.options
    assert draft
    use_draft(visitor, replace(draft, chosen=replace(read, scores=(*read.scores, column))))


def narrow(visitor: Visitor, condition: str) -> None:
    """The settings stay, and the Data page can bring back all the rows."""
    old, settings = visitor.loaded, visitor.settings
    dataset = narrowed(old.whole.dataset, condition)
    visitor.load(dataset, draft=old.draft and old.draft.choosing(where=dataset.source.options.where))
    visitor.replaced = old, settings
    visitor.set_rivals(old.rivals)
    visitor.resume(settings)


def _scoring(source: Source) -> ReadOptions:
    """What gives a threshold its meaning."""
    read = source.options
    rows = {name: DEFAULTS[name] for role in ROLES for name in (role, f"no_{role}", "period")}
    return replace(read, scores=read.scores[:1], weight=None, count=None, group=None, id=None, **rows)
