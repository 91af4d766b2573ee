"""What goes wrong around a run: odd files, extreme numbers, streams, disks and interruptions."""

import io
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator import InputError, evaluate_file
from evaluator.cli import main
from evaluator.inputs.cells.numbers import parse_numbers
from evaluator.inputs.examples.samples import SAMPLES
from evaluator.inputs.files.quoting import is_single_spaced, with_tabs
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import read_table

FRAUD = SAMPLES["fraud"].path
COMMAND = [sys.executable, "-m", "evaluator"]
EDGES = [0, 5e-324, 1e-320, 1e-200, 1e-30, 1e-12, 0.3, 1 - 1e-16, 7, 1e15, 1e20, 1e30, 1e200, 1.7e308]


def read(data):
    return read_table(data, "file", ReadOptions()).frame


def run(*arguments, **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | how
    return subprocess.run([*COMMAND, *map(str, arguments)], check=False, **how)


def test_output_in_a_code_page_that_lacks_our_signs():
    done = run("evaluate", FRAUD, env=os.environ | {"PYTHONIOENCODING": "cp949"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert "Recall" in done.stdout.decode("cp949")


def test_only_an_unmet_requirement_exits_with_1():
    assert run("evaluate", FRAUD, "--require", "recall>=0.99").returncode == 1
    assert run("evaluate", "absent.csv").returncode == 2
    with Path("/dev/full").open("w") as full:
        done = run("evaluate", FRAUD, stdout=full)
    assert (
        done.returncode not in (0, 1) and b"No space left" in done.stderr and b"Traceback" not in done.stderr
    )


def test_an_interrupt_while_libraries_load_leaves_no_traceback():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "evaluate", FRAUD]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if b"numpy" in line)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == -signal.SIGINT


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    target = tmp_path / "calls.csv"
    target.write_text("earlier")

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = run("evaluate", FRAUD, "--save-predictions", target, preexec_fn=little_room)
    assert (done.returncode, b"Cannot write" in done.stderr) == (2, True)
    assert (target.read_text(), list(tmp_path.iterdir())) == ("earlier", [target])


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    target, link = tmp_path / "private.json", tmp_path / "link.json"
    target.touch(0o600)
    link.symlink_to(target)
    assert CliRunner().invoke(main, ["evaluate", str(FRAUD), "--save-settings", str(link)]).exit_code == 0
    assert link.is_symlink() and json.loads(target.read_text()) and target.stat().st_mode & 0o777 == 0o600


def test_a_path_that_cannot_be_entered_is_bad_input():
    done = CliRunner().invoke(main, ["report", str(FRAUD), "-o", f"{'x' * 300}/report.html"])
    assert (done.exit_code, "Cannot write" in done.stderr) == (2, True)


def test_a_file_that_is_rewritten_during_the_read_is_refused(tmp_path, monkeypatch):
    path, opened = tmp_path / "live.csv", Path.open
    path.write_text("label,score\n1,0.9\n0,0.2\n")

    def open_while_written(self, *arguments, **options):
        os.utime(self, ns=(0, self.stat().st_mtime_ns + 10**9))
        return opened(self, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_while_written)
    with pytest.raises(InputError, match="changed while it was read"):
        evaluate_file(path)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    options=st.dictionaries(
        st.sampled_from(["volume", "prevalence", "cost-fp", "cost-tp", "threshold"]),
        st.sampled_from(EDGES),
        max_size=2,
    ),
    column=st.sampled_from(["score", "weight", "amount"]),
    scale=st.sampled_from(EDGES),
    rows=st.sampled_from([2, 60]),
    command=st.sampled_from(["evaluate"] * 5 + ["report"]),
)
def test_numbers_at_the_ends_give_a_result_or_a_clear_error(
    tmp_path_factory, options, column, scale, rows, command
):
    folder, label = tmp_path_factory.mktemp("ends"), np.arange(60) % 2
    frame = pd.DataFrame(
        {"label": label, "score": np.sin(range(60)) * 0.6 + label * 0.4, "weight": 1.0, "amount": 1.0}
    )
    frame.loc[: rows - 1, column] *= scale
    frame.to_csv(folder / "ends.csv", index=False)
    options = {"cost-fp": 1, "cost-fn": "amount", "weight": "weight"} | options
    options |= {} if "threshold" in options else {"goal": "cost"}
    options |= {"output": folder / "report.html"} if command == "report" else {}
    flags = [f"--{name}={value}" for name, value in options.items()]
    done = CliRunner().invoke(main, [command, str(folder / "ends.csv"), *flags], catch_exceptions=False)
    assert done.exit_code == 0 or (done.exit_code, done.stderr[:6]) == (2, "Error:")


@pytest.mark.parametrize(("cell", "value"), [("Z1000000", " "), ("XFD1048576", None), ("XFD1048576", "x")])
def test_blank_cells_far_from_a_table_cost_nothing(cell, value):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["label", "score"], [1, 0.9], [0, 0.2]):
        book.active.append(row)
    book.active[cell].fill = openpyxl.styles.PatternFill("solid", "FF0000")
    book.active[cell] = value
    book.save(file)
    if value == "x":
        with pytest.raises(InputError, match="larger than the limit"):
            read(file.getvalue())
    else:
        assert read(file.getvalue()).to_dict("list") == {"label": [1, 0], "score": [0.9, 0.2]}


@pytest.mark.parametrize("depth", [40, 900, 100_000])
def test_deep_json_is_refused(depth):
    with pytest.raises(InputError, match="more than 32 deep"):
        read(b'{"label": 1, "score": 0.9, "extra": %b}\n' % (b"[" * depth + b"]" * depth) * 2)


@pytest.mark.parametrize("layout", [b"%b\n%b", b"[%b, %b]"])
def test_half_an_emoji_spoils_only_itself(layout):
    rows = (rb'{"label": 1, "note": "cut \ud83d"}', rb'{"label": 0, "note": "\ud83d\ude00 \\ud83d"}')
    assert read(layout % rows).note.tolist() == ["cut \ufffd", "😀 \\ud83d"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.fixed_dictionaries(
            {
                "a": st.sampled_from([1, 2**60 + 1, 2**70 + 1, None]),
                "b": st.sampled_from(["2020-01-01", "007", None]),
            },
            optional={"c": st.sampled_from([0.1, 1e-7])},
        ),
        min_size=2,
        max_size=4,
    )
)
def test_json_lines_give_what_an_array_of_the_records_does(records):
    def cells(frame):
        return {
            name: [None if pd.isna(c) else str(c).removesuffix(".0") for c in frame[name]] for name in frame
        }

    lines = "\n".join(map(json.dumps, records))
    assert cells(read(lines.encode())) == cells(read(json.dumps(records).encode()))


@given(st.text(" \tab\n\r", max_size=12))
def test_only_text_that_splits_at_each_space_is_left_as_it_is(text):
    if is_single_spaced(text.encode()):
        assert all(row.split(" ") == row.split() for row in text.splitlines() if row)


@pytest.mark.parametrize("place", [0, 2**18 - 1, 2**18, 2**18 + 1])
def test_two_spaces_are_found_anywhere(place):
    assert is_single_spaced(b"a" * place + b"a b\r\nc d")
    assert not is_single_spaced(b"a" * place + b"  b")


@given(st.text(" \tab\n\r", max_size=20))
def test_aligned_cells_are_split_at_runs_of_spaces(text):
    rows = with_tabs(text.encode()).splitlines()
    assert [row.split(b"\t") for row in rows if row] == [
        row.split() for row in text.encode().splitlines() if row.split()
    ]


@pytest.mark.parametrize(
    ("last", "value"), [("1,234", 1.234), ("1.234", 1234), ("n/a", np.nan), (None, np.nan)]
)
def test_a_long_column_with_decimal_commas(last, value):
    numbers = parse_numbers(pd.Series(["0,25", "-1,5e2"] * 20_000 + [last], dtype="str"))
    np.testing.assert_array_equal(numbers.values[-3:], [0.25, -150, value])
    assert numbers.decimal == "comma"


@pytest.mark.parametrize(("saved", "typed"), [("weight", "count"), ("count", "weight")])
def test_counts_and_weights_override_each_other_in_saved_settings(tmp_path, saved, typed):
    data, settings_file = tmp_path / "rows.csv", tmp_path / "settings.json"
    data.write_text("label,score,a,b\n1,0.9,1,7\n0,0.8,2,5\n1,0.3,3,4\n0,0.1,4,9\n")
    evaluate_file(data, **{saved: "a"}).save("settings", settings_file)
    arguments = ["evaluate", str(data), "--settings", str(settings_file), f"--{typed}", "b", "--json"]
    found = json.loads(CliRunner().invoke(main, arguments).stdout)
    assert [found["counts"][cell] for cell in ("tp", "fp", "fn", "tn")] == [7, 5, 4, 9]
    assert (found["columns"][saved], found["columns"][typed]) == (None, "b")
