import csv
import io

import pandas as pd
import pytest

from evaluator.report.tables import safe_csv


def cells(frame):
    return list(csv.reader(io.StringIO(safe_csv(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\tx", "\r=A1"])
@pytest.mark.parametrize("dtype", [str, object, "category"])
def test_formulas_stay_text_in_cells_and_names(text, dtype):
    assert cells(pd.DataFrame({text: pd.Series([text], dtype=dtype)})) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_and_ordinary_text_are_untouched():
    frame = pd.DataFrame({"a": [-1.5, 2], "b": ["-1", None], "c": ["악성", "x=y"]})
    assert cells(frame) == [["a", "b", "c"], ["-1.5", "-1", "악성"], ["2.0", "", "x=y"]]
