"""A capacity as a team states it, such as 60 a day."""

import re

import numpy as np

from evaluator.inputs.cells import typed
from evaluator.notices import InputError, quoted
from evaluator.stats.effort import once_each
from evaluator.stats.periods.calendar import Days, distinct_days
from evaluator.tasks.binary import BinaryTask

_DAYS_IN = {"day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25}
_IN_A_PERIOD = re.compile(rf"(.+?)\s*(?:/|\b(?:a|per)\s)\s*({'|'.join(_DAYS_IN)})", re.IGNORECASE)


@once_each
def cases_a_day(task: BinaryTask) -> float | None:
    """On average, labelled or not. None where the rows have no dates, or are not all of those days' cases."""
    source, unlabelled = task.source, task.source.structure.unlabelled
    if source.structure.splits or source.lines or task.scenario.prevalence is not None:
        return None
    cases, seen = 0.0, []
    for rows in filter(None, (task.dataset, unlabelled)):
        if (days := rows.source.structure.days) is None:
            return None
        is_dated, weight = ~np.isnat(days), rows.predictions.weight
        cases += is_dated.sum() if weight is None else weight[is_dated].sum()
        seen.append(distinct_days(days))
    dates = np.unique(np.concatenate(seen))
    return float(cases / _days_covered(dates)) if len(dates) > 1 else None


def _days_covered(dates: Days) -> float:
    """A date can stand for the week, month or quarter that it starts, so the last is as long as most."""
    months = dates.astype("datetime64[M]")
    starts = months.view(np.int64) * _DAYS_IN["month"] if (months == dates).all() else dates.view(np.int64)
    return float(np.ptp(starts) + np.median(np.diff(starts)))


def share_of_cases(text: str, task: BinaryTask) -> float | None:
    """None for a text that names no period."""
    if not (found := _IN_A_PERIOD.fullmatch(text)):
        return None
    if (pace := cases_a_day(task)) is None:
        raise InputError(
            f"{quoted(text)} needs all the cases of a run of dates. "
            "Set “Cases expected” to one period's cases, and give the number alone."
        )
    return min(typed.cases(found[1]) / (_DAYS_IN[found[2].lower()] * pace), 1)
