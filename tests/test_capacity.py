import pandas as pd
import pytest

from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import from_frame
from evaluator.notices import InputError
from evaluator.tasks.capacity import share_of_cases
from evaluator.tasks.result import task_of

#: Ten cases on each of 100 days. Those of the last ten days have no label yet.
ROWS = pd.DataFrame(
    {
        "date": pd.date_range("2026-01-01", periods=100).repeat(10),
        "label": [*[0, 1] * 450, *[None] * 100],
        "score": [n / 1000 for n in range(1000)],
    }
)


@pytest.mark.parametrize(
    ("text", "share"),
    [("2 a day", 0.2), ("2/day", 0.2), ("7 per Week", 0.1), ("50 a day", 1), ("20", None), ("5%", None)],
)
def test_a_capacity_for_a_period_is_a_share_of_its_cases(text, share):
    assert share_of_cases(text, task_of(from_frame(ROWS, ReadOptions()))) == pytest.approx(share)


@pytest.mark.parametrize(
    ("dates", "text", "share"),
    [
        (["2026-01", "2026-02"], "50 a month", 0.1),
        (["2026-01", "2026-02", "2026-03", "2026-04"], "50 a month", 0.2),
        (["2026Q1", "2026Q2"], "50 a month", 0.3),
        (["2026-01-05", "2026-01-12"], "50 a week", 0.1),
    ],
)
def test_a_date_that_stands_for_a_period_counts_for_all_of_it(dates, text, share):
    rows = ROWS.assign(date=pd.Index(dates).repeat(len(ROWS) // len(dates)))
    assert share_of_cases(text, task_of(from_frame(rows, ReadOptions(time="date")))) == pytest.approx(share)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS.drop(columns="date"),
        ROWS.assign(date="2026-03"),
        ROWS.assign(split=["train"] * 2 + ["test"] * 998),
    ],
)
def test_it_needs_all_the_cases_of_some_dates(rows):
    with pytest.raises(InputError, match="Cases expected"):
        share_of_cases("2 a day", task_of(from_frame(rows, ReadOptions())))
