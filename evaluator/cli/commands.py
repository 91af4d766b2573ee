"""The commands: serve, evaluate, report and course."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from evaluator.cli.flags import (
    Given,
    choice_options,
    file_options,
    report_options,
    review_option,
    save_options,
    saved_settings,
    settings_from,
    settings_option,
)
from evaluator.cli.options import option, server_options
from evaluator.inputs.dataset import AnyDataset
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import read_file
from evaluator.notices import InputError, Notice
from evaluator.report.exports import EXPORTS, as_json, check_target, save
from evaluator.report.terminal import as_text, inert
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.gate import EACH, judge
from evaluator.tasks.recalibrated import carried, recalibrated
from evaluator.tasks.recalibration import Recalibration
from evaluator.tasks.result import Result, task_of
from evaluator.tasks.settings import Settings


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {inert(str(error))}", err=True)
            ctx.exit(2)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, options and files belong to `serve`. Any other word is a mistyped command."""
        first = args[0] if args else "-"
        is_own = first in (*self.commands, *ctx.help_option_names, "--version")
        serves = not is_own and (first.startswith("-") or "." in first or Path(first).exists())
        return super().parse_args(ctx, ["serve", *args] if serves else args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="threshold-lab")
def main() -> None:
    """Choose a classifier's threshold. With no command, open the dashboard."""


@main.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@server_options
@file_options
@review_option
def serve(files: tuple[str, ...], port: int | None, host: str, no_browser: bool, **options: Any) -> None:
    """Open the dashboard, on FILE or else on the demo."""
    _check_has_file(files, options)
    opening = None
    if files:
        settings = settings_from(options, Settings())
        dataset, start = _read(files, settings.read, options), Settings(rule=settings.rule)
        if start.rule:
            task_of(dataset).check(start)
        opening = dataset, start if start.rule else None

    from evaluator.ui.session import links, server

    links.opening = opening
    server.serve(host, port, open_browser=not no_browser)


@main.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "wants_json", is_flag=True, help="Print strict JSON in place of tables.")
@option(
    "--require", multiple=True, help="Exit with status 1 unless this holds, as in recall>=0.9. Repeatable."
)
@option(
    "--each", type=click.Choice(list(EACH)), help="--require must hold in each of these, not just overall."
)
@settings_option
@file_options
@choice_options
@save_options
def evaluate(
    files: tuple[str, ...], wants_json: bool, require: tuple[str, ...], each: str | None, **options: Any
) -> None:
    """Print the counts, metrics and intervals of FILE. Several files are several models."""
    if each and not require:
        raise InputError("--each says where requirements must hold, so it needs --require.")
    targets = _targets(files, options)
    result = _result(files, options)
    judged = judge(result, require, each) if require else []
    summary = result.summary | ({"requirements": judged} if judged else {})
    _save(result, targets)
    click.echo(as_json(summary) if wants_json else as_text(result, judged))
    if not all(requirement["met"] for requirement in judged):
        sys.exit(1)


@main.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@option(
    "-o",
    "--output",
    "save_report",
    default=EXPORTS["report"].file_name,
    metavar="FILE",
    help=f"Where to write it, by default {EXPORTS['report'].file_name}.",
)
@report_options
@settings_option
@file_options
@choice_options
@save_options
def report(files: tuple[str, ...], **options: Any) -> None:
    """Write one HTML file that works offline, slider and all."""
    targets = _targets(files, options)
    result = _result(files, options)
    _save(result, targets)
    _say_written(targets["report"], result.notices)


@main.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@option(
    "-o",
    "--output",
    default="course.html",
    metavar="FILE",
    help="Where to write it, by default course.html.",
)
@file_options
def course(files: tuple[str, ...], output: str, **options: Any) -> None:
    """Write the lessons as one HTML file that works offline, on FILE or else on their own data."""
    _check_has_file(files, options)
    if options["threshold"] is not None:
        raise InputError("Each lesson picks its own thresholds, so the course takes no --threshold.")
    check_target(output, filter(None, [*files, options["truth_file"], options["negatives_file"]]))
    task: BinaryTask | None = None
    if files:
        read = settings_from(options, Settings()).read
        whole = task_of(_read(files, read, options))
        name = whole.part_for(read)
        part = whole if name is None else whole.binary(name)
        if not isinstance(part, BinaryTask):
            raise InputError(
                "Lessons need two classes: name one with --positive, to set it against the rest."
            )
        task = part

    from evaluator.report.course import course_page  # only now, since it loads the views

    save(course_page(task).encode(), output)
    _say_written(output, task.notices() if task else [])


def _say_written(path: str, notices: Iterable[Notice]) -> None:
    for notice in notices:
        click.echo(f"Notice: {inert(notice.message)}")
    click.echo(f"Wrote {inert(path)}")


def _check_has_file(files: tuple[str, ...], options: Given) -> None:
    if not files and any(value not in (None, ()) and value is not False for value in options.values()):
        raise InputError("The file options need a FILE to apply to.")


def _result(files: tuple[str, ...], options: Given) -> Result:
    saved = saved_settings(options)
    settings = settings_from(options, saved)
    task = task_of(_read(files, settings.read, options, settings.scenario.columns))
    task.check(settings)
    if method := options["recalibrate"]:  # a saved threshold moves to the new scale, and a typed one is on it
        before = recalibrated(task.under(settings.scenario), saved.recalibration)
        task = recalibrated(before, Recalibration(method))
        settings = settings_from(options, carried(saved, before, task))
    return Result.of(task, settings)


def _targets(files: tuple[str, ...], options: Given) -> dict[str, str]:
    """Where each export goes. They are checked before any work is done or any file written."""
    targets = {name: path for name in EXPORTS if (path := options.get(f"save_{name}")) is not None}
    for name, path in targets.items():
        saved = None if name == "settings" else options["settings"]  # settings may be brought up to date
        check_target(path, filter(None, [*files, options["truth_file"], options["negatives_file"], saved]))
    if len({Path(path).resolve() for path in targets.values()}) < len(targets):
        raise InputError("Two of the files to save have the same name.")
    return targets


def _save(result: Result, targets: Mapping[str, str]) -> None:
    contents = {name: EXPORTS[name].of(result, path) for name, path in targets.items()}
    for name, content in contents.items():
        save(content, targets[name])


def _read(
    files: tuple[str, ...], read: ReadOptions, options: Given, priced: Iterable[str] = ()
) -> AnyDataset:
    with _progress() as progress:
        return read_file(files, read, options["truth_file"], progress, options["negatives_file"], priced)


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A line on a terminal that is wiped afterwards. Pipes and logs get nothing."""

    def write(text: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{text:<12}\r", err=True, nl=False)

    try:
        yield lambda share: write(f"Reading {share:.0%}")
    finally:
        write("")
