"""Columns that say when or how rows were scored, and not whom they are about."""

from evaluator.inputs.cells.names import says
from evaluator.inputs.dataset import Source
from evaluator.inputs.structure.folds import may_be_folds
from evaluator.inputs.structure.times import may_be_time

#: By the name's last word, since years_at_address and weekly_hours describe a person.
_NAME = (
    r"(date|time|timestamp|hour|day|weekday|dow|week|month|quarter|year|period|season"
    r"|fold|split|batch|run|seed|epoch|월|분기|연도|요일)( (id|no|number|name|index))?$"
)
_OF_A_PERSON = r"birth\w*|born|age|per|full|part|school|study|생년\w*"


def is_a_batch(source: Source, column: str) -> bool:
    """Such as a month or a fold. A gap between those is drift or noise, and no matter of fairness."""
    roles = source.structure.columns
    if column in (roles.get(role) for role in ("time", "fold", "split")):
        return True
    if says(column, _NAME) and not says(column, _OF_A_PERSON):
        return True
    cells = source.column(column)
    return may_be_folds(cells) or may_be_time(cells)
