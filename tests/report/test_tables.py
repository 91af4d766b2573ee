import csv
import io

import numpy as np
import pandas as pd
import pytest

from evaluator.report import tables
from evaluator.report.tables import safe_csv


def cells(frame):
    return list(csv.reader(io.StringIO(safe_csv(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\tx", "\r=A1", "\xa0=A1", "\n\u3000@A1"]
)
@pytest.mark.parametrize("dtype", [str, object, "category"])
def test_formulas_stay_text_in_cells_and_names(text, dtype):
    assert cells(pd.DataFrame({text: pd.Series([text], dtype=dtype)})) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("text", ["-inf", "+Infinity", "-nan", "-1-1", "-", " -1", "-0x10", "-1,5", "=1"])
def test_a_formula_is_found_after_many_numbers(text):
    numbers = ["-0.50", "+1e3", "007"] * 100
    assert cells(pd.DataFrame({"a": [*numbers, text]}))[1:] == [[cell] for cell in (*numbers, f"'{text}")]


def test_numbers_and_ordinary_text_are_untouched():
    frame = pd.DataFrame({"a": [-1.5, 2], "b": ["-1", None], "c": ["악성", "x=y"]})
    assert cells(frame) == [["a", "b", "c"], ["-1.5", "-1", "악성"], ["2", "", "x=y"]]


@pytest.mark.parametrize("rows", [0, 3, 7])
def test_a_table_written_in_parts_has_one_header(monkeypatch, rows):
    monkeypatch.setattr(tables, "_ROWS_AT_A_TIME", 3)
    assert cells(pd.DataFrame({"n": range(rows)})) == [["n"], *([str(n)] for n in range(rows))]


def test_floats_read_back_exactly():
    values = np.random.default_rng(0).random(500) ** 40
    assert [float(cell) for (cell,) in cells(pd.DataFrame({"p": values}))[1:]] == values.tolist()


def test_every_kind_of_column_is_written():
    columns = [
        [True, False],
        pd.array([1, None]),
        pd.Categorical([None, 3]),
        pd.to_datetime(["2024-05-01", None]),
        [[1, 2], 'a "b",\nc'],
        np.float16([0.5, np.nan]),
        pd.arrays.SparseArray([0, 1]),
    ]
    assert cells(pd.DataFrame(dict(enumerate(columns))))[1:] == [
        ["True", "1", "", "2024-05-01", "[1, 2]", "0.5", "0"],
        ["False", "", "3", "", 'a "b",\nc', "", "1"],
    ]
