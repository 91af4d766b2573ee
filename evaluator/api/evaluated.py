"""What an evaluation of any kind can do."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import pandas as pd

from evaluator.inputs.keywords import as_number, as_threshold, naming_keywords
from evaluator.notices import InputError, Notice, listed, quoted
from evaluator.report.exports import EXPORTS, check_target, save, table_export
from evaluator.report.paper.table import paper_table
from evaluator.report.rule_code import rule_code
from evaluator.tasks.gate import judge
from evaluator.tasks.point import Point
from evaluator.tasks.result import Result
from evaluator.tasks.rule import Rule
from evaluator.tasks.settings import Settings
from evaluator.tasks.task import Summary, Task
from evaluator.ui.dashboard import Dashboard, is_script_in_a_terminal

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Kind = TypeVar("Kind", bound=Task)
Threshold = float | Point | Mapping[str, float] | None
UNSET = Settings()


class Evaluated(Generic[Kind]):
    def __init__(self, task: Kind, files: Sequence[Path] = ()) -> None:
        #: Saving must not overwrite the files that it was read from.
        self.task, self._files = task, files

    @property
    def rows(self) -> int:
        return self.task.original.dataset.predictions.rows

    @property
    def notices(self) -> list[Notice]:
        return self.task.notices()

    def summary(self, threshold: Threshold = None) -> Summary:
        """What `threshold-lab evaluate --json` prints, with NaN for null."""
        return self._result(threshold).summary

    def require(
        self, *requirements: str, threshold: Threshold = None, each: str | None = None
    ) -> list[Summary]:
        """The JSON's `requirements`, such as "recall>=0.9". `each`: "period", "group", "fold" or "label"."""
        with naming_keywords(require="require()"):
            return judge(self._result(threshold), requirements, each)

    def report(
        self,
        path: str | Path,
        threshold: Threshold = None,
        *,
        words: Mapping[str, str] | None = None,
        options: Mapping[str, float] | None = None,
        title: str = "",
        sections: Sequence[str] | None = None,
    ) -> None:
        """Write one HTML file that works offline. `threshold` may be a point from `choose`.

        `words` may name the case, positive, negative and action; `options` are thresholds by name.
        `sections` are those that follow the first page, such as "metrics": by default all that apply.
        """
        self.save("report", path, threshold, words=words, options=options, title=title, sections=sections)

    def save(
        self,
        what: str,
        path: str | Path,
        threshold: Threshold = None,
        *,
        words: Mapping[str, str] | None = None,
        options: Mapping[str, float] | None = None,
        title: str = "",
        sections: Sequence[str] | None = None,
    ) -> None:
        """`what` is one of the exports in docs/sharing.md, such as "predictions", "sql" or "settings"."""
        if what not in EXPORTS:
            raise InputError(f"There is no export {quoted(what)}, only {listed(EXPORTS)}.")
        check_target(path, self._files)
        cuts = {name: as_number(cut, f"option {quoted(name)}") for name, cut in (options or {}).items()}
        picked = [sections] if isinstance(sections, str) else sections
        given = {"words": dict(words or {}), "options": cuts, "title": title, "sections": picked}
        result = self._result(threshold, Settings.from_dict(given))
        as_number(result.rule.threshold, "threshold")  # a file cannot hold an infinite one
        save(EXPORTS[what].of(result, path), path)

    def figure(self, kind: str, threshold: Threshold = None, by: str | None = None) -> "Figure":
        """A Plotly figure: "roc", "pr", "matrix", "calibration", "decision", "gain" or "thresholds"."""
        from evaluator.report.paper.figures import figure  # only now, since it loads Plotly

        with naming_keywords():
            return figure(self._result(threshold), kind, by)

    def table(
        self, threshold: Threshold = None, by: str | None = None, *, save_as: str | Path | None = None
    ) -> pd.DataFrame:
        """Counts, metrics and intervals as a paper prints them. `save_as` is a .html, .csv, .md or .tex file.

        `by` is "model", "split", "fold", "period" or a column: by default any models, else any splits.
        """
        result = self._result(threshold)
        with naming_keywords():
            if save_as is not None:
                check_target(save_as, self._files)
                save(table_export(by).of(result, save_as), save_as)
            return paper_table(result, by).cells

    def code(self, language: str = "python", threshold: Threshold = None) -> str:
        """The rule as it would be deployed, in "python", "sql" or "sklearn"."""
        return rule_code(self._result(threshold), language)

    def show(
        self,
        threshold: Threshold = None,
        *,
        browser: bool = True,
        port: int | None = None,
        wait: bool | None = None,
    ) -> Dashboard:
        """Open the dashboard on this data. By default only a script in a terminal waits, for Enter."""
        with naming_keywords():
            dashboard = Dashboard(self._result(threshold), port, browser)
        if is_script_in_a_terminal() if wait is None else wait:
            dashboard.wait()
        return dashboard

    def _repr_html_(self) -> str:
        from evaluator.report.document import notebook  # only now, since it loads the views

        return notebook(self._result(None))

    def _result(self, threshold: Threshold, settings: Settings = UNSET) -> Result:
        rule = None if threshold is None else Rule(as_threshold(threshold))
        return Result.of(self.task, replace(settings, rule=rule))
