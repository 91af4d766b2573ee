import numpy as np
import pandas as pd
import pytest

from evaluator.inputs.cells.text import TEXT
from evaluator.inputs.examples import demo
from evaluator.stats.predictions import Predictions
from evaluator.views.diagnose.cases import PAGE, Cases, cases_html, demo_case_html, outcome_column

ROWS = pd.DataFrame(
    {
        "score": [0.9, 0.25, 0.5, 0.125],
        "note": ["<u>Late", "a.b", None, "late again"],
        "mixed": [3, "x", None, 1.5],
        "amount": [1234567.89, np.nan, 20.0, 3.0],
        "id": np.array([2**63 + 1, 7, 8, 9], dtype=np.uint64),
    },
    index=[11, 12, 13, 14],
)
PREDICTIONS = Predictions(np.array([True, True, False, False]), ROWS.score.to_numpy())
CASES = Cases.of(
    ROWS, {"Outcome": outcome_column(PREDICTIONS, 0.5), "Score": PREDICTIONS.score}, np.arange(4), 1
)


def numbers(cases):
    return cases.table()["Row"].tolist()


def test_rows_keep_their_numbers_and_every_column_once():
    table = CASES.table()
    assert list(table) == ["Row", "Outcome", *ROWS]
    assert table.Outcome.tolist() == ["Caught", "Missed", "False alarm", "Cleared"]
    assert numbers(CASES) == [11, 12, 13, 14]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (" LATE ", [11, 14]),
        ("a.b", [12]),
        ("a.a", []),
        ("missed", [12]),
        ("0.125", [14]),
        ("1234567.89", [11]),
        ("9223372036854775809", [11]),
        ("nan", []),
        ("1234567", [11]),
        ("234567", []),
        ("-0.125", []),
        ("None", []),
    ],
)
def test_search_is_literal_and_covers_every_column(text, found):
    assert numbers(CASES.matching(text)) == found


def test_sorting_puts_missing_values_last_and_takes_mixed_columns():
    amount, mixed = "amount", "mixed"
    assert numbers(CASES.sorted_by(amount)) == [14, 13, 11, 12]
    assert numbers(CASES.sorted_by(amount, descending=True)) == [11, 13, 14, 12]
    assert numbers(CASES.sorted_by(mixed)) == [14, 11, 12, 13]
    assert numbers(CASES.sorted_by(None, descending=True)) == [14, 13, 12, 11]


def test_a_page_holds_only_its_own_rows():
    rows = pd.DataFrame({"name": [f"case-{number}." for number in range(40)]})
    html = cases_html(Cases.of(rows, {}, np.arange(40)), 2, "", "")
    assert [name for name in rows.name if name in html] == rows.name[PAGE : 2 * PAGE].tolist()


def test_cells_stay_text_and_numbers_stay_whole():
    html = cases_html(CASES, 1, "", "")
    assert "<u>" not in html
    assert all(f">{text}<" in html for text in ("&lt;u&gt;Late", "1234567.89", "9223372036854775809"))


def test_a_demo_case_leads_with_its_strongest_pull():
    trained = demo.train(demo.DemoSettings())
    row = trained.pushes.index[0]
    feature = trained.pushes.loc[row].abs().idxmax()
    first = demo_case_html(trained, row, standardised=True).split("<tbody>")[1].split("</tr>")[0]
    assert feature in first
    assert f"{trained.dataset.source.rows.loc[row, feature]:.4g}" in first
    assert f"{trained.coefficients[feature]:+.3f}" in first


@pytest.mark.parametrize(
    ("text", "found"),
    [("49.9", [0, 1]), ("49", [0, 1]), ("49,95", [1]), ("-49.", [3]), ("0.531247", [4]), (".5", [4])],
)
def test_a_decimal_is_found_by_its_start_or_as_it_is_shown(text, found):
    rows = pd.DataFrame({"amount": [49.9, 49.95, 149.9, -49.9, 0.5312468123456, np.nan, 50]})
    assert numbers(Cases.of(rows, {}, np.arange(7)).matching(text)) == found


def test_a_float32_or_a_number_in_full_is_found_as_it_is_written():
    rows = pd.DataFrame({"narrow": np.float32([0.7, 0.65]), "wide": [0.1 + 0.2, 9]})
    cases = Cases.of(rows, {}, np.arange(2))
    assert [numbers(cases.matching(text)) for text in ("0.6", "0.7", "0.30000000000000004")] == [
        [1],
        [0],
        [0],
    ]


def test_text_in_many_chunks_is_listed_and_searched_in_the_lists_own_order():
    notes = pd.Series(
        [None if number % 7 == 0 else f"Note {number % 50}" for number in range(300)], dtype=TEXT
    )
    rows = pd.DataFrame({"note": pd.concat([notes[start : start + 40] for start in range(0, 300, 40)])})
    positions = np.random.default_rng(0).permutation(300)[:200]
    cases = Cases.of(rows, {}, positions)
    assert cases.table().note.fillna("").tolist() == notes[positions].fillna("").tolist()
    assert numbers(cases.matching("TE 4")) == [row for row in positions if "te 4" in str(notes[row])]
    assert numbers(cases.matching("12")) == [row for row in positions if "12" in f"{row} {notes[row]}"]
