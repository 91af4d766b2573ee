"""A result as one HTML file that needs no network and no server, and the same board inside a notebook."""

from html import escape
from importlib.metadata import version
from typing import Any

from evaluator.notices import IN_SIGHT, Notice
from evaluator.report.boards import Section, sections
from evaluator.report.decision import decision
from evaluator.report.offline import offline_page
from evaluator.tasks.result import Result
from evaluator.views.overview import overview


def report(result: Result) -> str:
    boards, more = sections(result)
    return _page(
        "report/report.html",
        result,
        boards,
        more,
        decision=decision(result),
        warnings=[notice.without_ids().message for notice in result.notices if notice.code in IN_SIGHT],
        own_title=result.settings.title,
        task=result.task,
        point=result.point,
        version=version("threshold-lab"),
    )


def notebook(result: Result) -> str:
    """In a frame, which keeps the notebook's styles and scripts apart from the board's."""
    board = overview(result)
    page = escape(_page("report/notebook.html", result, [Section("", board)], []))
    size = "width: 100%; height: 860px; border: 0"
    return f'<iframe title="Threshold Lab" style="{size}" srcdoc="{page}"></iframe>'


def _page(template: str, result: Result, boards: list[Section], more: list[Notice], **context: Any) -> str:
    return offline_page(
        template,
        "document",
        heading=[*result.task.heading(), *filter(None, [result.task.source.columns_used])],
        rule=result.rule,
        sections=boards,
        notices=[notice.without_ids().message for notice in dict.fromkeys([*result.notices, *more])],
        **context,
    )
