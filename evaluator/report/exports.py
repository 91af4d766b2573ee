"""Every file that a result can be saved as. The page and the command line offer the same list."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import orjson

from evaluator.inputs.files.count_file import count_file
from evaluator.notices import InputError, listed, quoted
from evaluator.report.paper.methods import methods
from evaluator.report.paper.table import paper_table
from evaluator.report.paper.table_files import TABLE_FORMATS
from evaluator.report.rule_code import NEEDS, has_code, rule_code
from evaluator.report.tables import safe_csv, with_calls
from evaluator.tasks.recalibrated import RecalibratedTask
from evaluator.tasks.result import Result
from evaluator.tasks.task import Summary


@dataclass(frozen=True)
class Export:
    title: str
    description: str
    file_name: str
    make: Callable[[Result], bytes]
    applies: Callable[[Result], bool] = lambda result: True
    #: What the data must have for that.
    needs: str = ""
    #: By suffix, where a file's name chooses among several.
    formats: Mapping[str, Callable[[Result], bytes]] = field(default_factory=dict)

    def of(self, result: Result, target: str | Path = "") -> bytes:
        if not self.applies(result):
            raise InputError(f"Saving the {self.title.lower()} needs {self.needs}.")
        if not (self.formats and (suffix := Path(target).suffix.lower())):
            return self.make(result)
        if suffix not in self.formats:
            raise InputError(
                f"The {self.title.lower()} is saved as {listed(self.formats)}, not {quoted(suffix)}."
            )
        return self.formats[suffix](result)


def as_json(summary: Summary) -> bytes:
    """Strict JSON, with null where a value is undefined."""
    return orjson.dumps(summary, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY)


def _has_cases(result: Result) -> bool:
    return not (result.task.source.lines or (result.point and result.point.task.dataset.predictions.tally))


def _thresholds(result: Result) -> bytes:
    """At the slider's stops, which cover every distinct outcome of small data."""
    from evaluator.views.overview import overview  # only now, since it loads the charts

    return safe_csv(result.task.figures_at(overview(result).control.values))


def _mapping(result: Result) -> bytes:
    assert isinstance(result.task, RecalibratedTask)
    return as_json(
        {"format": "threshold-lab-mapping", "version": 1, **result.task.for_new_cases(result.rule)}
    )


def _report(result: Result) -> bytes:
    from evaluator.report.document import report  # only now, since it loads the views

    return report(result).encode()


def _figures(result: Result) -> bytes:
    from evaluator.report.paper.figures import gallery  # only now, since it loads Plotly

    return gallery(result)


def table_export(by: str | None = None) -> Export:
    def written(suffix: str, result: Result) -> bytes:
        return TABLE_FORMATS[suffix](paper_table(result, by))

    formats = {suffix: partial(written, suffix) for suffix in TABLE_FORMATS}
    return Export(
        "Table",
        "Sensitivity, specificity and the rest for a paper, as .html (for Word), .csv, .md or .tex.",
        "table.html",
        formats[".html"],
        lambda result: result.task.kind != "multiclass",
        "two classes",
        formats,
    )


def _rule(title: str, description: str, file_name: str, language: str) -> Export:
    return Export(
        title, description, file_name, lambda result: rule_code(result, language).encode(), has_code, NEEDS
    )


RULE_EXPORTS = {
    "code": _rule("Python code", "The rule as a Python function that needs no library.", "rule.py", "python"),
    "sql": _rule("SQL code", "The rule as a SQL CASE expression.", "rule.sql", "sql"),
    "sklearn": _rule(
        "scikit-learn code", "The rule around a fitted scikit-learn model.", "rule_sklearn.py", "sklearn"
    ),
}
EXPORTS = {
    "report": Export(
        "Report", "One HTML file that works offline, slider and all.", "threshold-report.html", _report
    ),
    "metrics": Export(
        "Metrics",
        "Counts, metrics, intervals and notices, as JSON.",
        "metrics.json",
        lambda result: as_json(result.summary),
    ),
    "thresholds": Export(
        "Threshold table",
        "Counts and metrics at each stop of the slider, as CSV.",
        "thresholds.csv",
        _thresholds,
    ),
    "predictions": Export(
        "Predictions",
        "Your rows, ids included, with each one's call and outcome, as CSV.",
        "thresholded-predictions.csv",
        lambda result: safe_csv(with_calls(result)),
        _has_cases,
        "single cases, and this data came as counts",
    ),
    **RULE_EXPORTS,
    "counts": Export(
        "Counts",
        "The counts at each score without the rows, to open later or elsewhere.",
        "counts.json",
        lambda result: count_file(result.task.original.dataset),
        lambda result: result.point is not None,
        "two classes",
    ),
    "mapping": Export(
        "Mapping",
        "What turns new scores into probabilities, with the threshold on both scales, as JSON.",
        "score-mapping.json",
        _mapping,
        lambda result: result.task.recalibration is not None,
        "recalibrated scores",
    ),
    "table": table_export(),
    "figures": Export(
        "Figures",
        "One HTML page of plain figures, each to save as PNG or SVG for print.",
        "figures.html",
        _figures,
    ),
    "methods": Export(
        "Methods",
        "A paragraph on what was done to this data, with references.",
        "methods.txt",
        lambda result: methods(result).encode(),
        lambda result: result.point is not None,
        "two classes",
    ),
    "settings": Export(
        "Settings",
        "Columns, threshold, scenario, words and options, to repeat on new data.",
        "threshold-settings.json",
        lambda result: f"{result.settings.to_json()}\n".encode(),
    ),
}


def check_target(target: str | Path, inputs: Iterable[str | Path]) -> None:
    """An input is never overwritten, whichever name or link it is reached by."""
    path = Path(target)
    with _writing(target):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {quoted(target)}: it must name a file in a folder that exists.")
        places = [path, *path.resolve().parents] if path.exists() else []  # an input may be a folder
        is_input = any(Path(read).exists() and place.samefile(read) for read in inputs for place in places)
    if is_input:
        raise InputError(
            f"{quoted(path.name)} is an input, and saving would overwrite it. Give another name."
        )


def save(content: bytes, target: str | Path) -> None:
    """The whole file is written, or else the old one is left."""
    with _writing(target):
        if Path(target).exists() and not Path(target).is_file():  # such as /dev/stdout
            Path(target).write_bytes(content)
            return
        path = Path(target).resolve()
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(content)
            if path.exists():
                path.open("ab").close()  # a file that may not be written may not be replaced
                shutil.copymode(path, draft)
            draft.replace(path)


@contextmanager
def _writing(target: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {quoted(target)}: {error.strerror}.") from error
