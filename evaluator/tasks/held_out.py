"""What to expect of a choice. Test rows or later periods tell that better than cross-validation can."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from evaluator.notices import InputError, Option
from evaluator.stats.choice.outlook import Outlook, judged, outlook
from evaluator.stats.choice.search import Choice
from evaluator.stats.effort import once_each
from evaluator.stats.groups.gaps import FEWEST_CASES
from evaluator.stats.periods.drift import scores_differ
from evaluator.tasks.timeline import Timeline, timeline

if TYPE_CHECKING:
    from evaluator.tasks.binary import BinaryTask


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldOut(Outlook):
    """Figures from rows that had no part in the choice."""

    tuned_on: str
    judged_on: str


def tuning_rows(task: "BinaryTask") -> str:
    return "this data" if task.tuning is task else "the validation rows"


def basis(found: Outlook | None) -> str:
    """Where the figures come from, to follow "these are"."""
    if isinstance(found, HeldOut):
        return f"from tuning on {found.tuned_on} and judging on {found.judged_on}"
    return "cross-validated"


@once_each
def expected_of(task: "BinaryTask", choice: Choice) -> Outlook | str:
    """Or why there is nothing to expect."""
    try:
        resampled = _resampled(choice)
        if task.tuning is not task:
            return _judged(task, choice, resampled, tuning_rows(task), "the test rows")
        if (line := timeline(task)) and line.drift:
            return _forward(line, choice, resampled)
    except InputError as reason:
        return str(reason)
    return resampled


@once_each
def _resampled(choice: Choice) -> Outlook:
    return outlook(choice)


def refuse_guarantee_under_drift(task: "BinaryTask") -> None:
    for rows in dict.fromkeys([task.tuning, task]):
        if (line := timeline(rows)) and line.drift:
            opening = f"No guarantee can be given, because the data drifts over time. {line.cause} "
            if task.tuning is task:
                raise InputError(opening, *line.offer)
            raise InputError(opening, "Tune on recent rows, which ", Option("where"), " can pick.")
    if task.tuning is not task and scores_differ(task.tuning.dataset.predictions, task.dataset.predictions):
        raise InputError(
            "No guarantee can be given, because the test rows score differently from the validation rows. "
            "They are not samples of one population."
        )


def _forward(line: Timeline, choice: Choice, resampled: Outlook) -> HeldOut:
    """Judged on the last quarter of the periods: fewer if they drift too, and more if they lack cases."""
    assert line.drift
    labelled = line.labelled
    first = min(max(labelled[-max(len(labelled) // 4, 1)], line.drift.steady_from), labelled[-1])
    sizes = np.array([[side.effective_size for side in part.table.classes] for part in line.parts])
    while first > labelled[1] and sizes[first:].sum(0).min() < FEWEST_CASES:
        first -= 1
    earlier, later, _ = line.joined(range(labelled[0], first), range(first, labelled[-1] + 1))
    volume = line.task.costs.volume
    tuning, judging = (
        part.task.under(replace(part.task.scenario, volume=volume)) for part in (earlier, later)
    )
    try:
        tuned = tuning.search(str(choice.goal), None)
    except InputError as error:
        raise InputError(
            f"The data drifts, and {earlier.label} cannot show what to expect. ", *error.parts
        ) from error
    return _judged(judging, tuned, resampled, earlier.label, later.label)


def _judged(task: "BinaryTask", choice: Choice, resampled: Outlook, tuned_on: str, judged_on: str) -> HeldOut:
    """Only the thresholds that are about as good still come from resampling."""
    found = replace(judged(choice, task.costs), thresholds=resampled.thresholds)
    return HeldOut(**vars(found), tuned_on=tuned_on, judged_on=judged_on)
