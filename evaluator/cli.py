"""The `threshold-lab` command."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from decimal import Decimal, InvalidOperation
from typing import Any

import click

from evaluator.api import Evaluation, MulticlassEvaluation, evaluation_of
from evaluator.inputs.dataset import Dataset, MulticlassDataset
from evaluator.inputs.options import ReadOptions, flag, quoted
from evaluator.inputs.reading import read_file
from evaluator.notices import InputError
from evaluator.point import Point
from evaluator.report.summary import as_json
from evaluator.report.terminal import as_text, inert
from evaluator.views.context import describe

Command = Callable[..., None]
_SCENARIO = ("cost_fp", "cost_fn", "cost_tp", "cost_tn", "prevalence", "volume", "currency")


def number(text: str) -> float:
    """0.29 or 29%, which are the same float."""
    with suppress(InvalidOperation):
        value = Decimal(text.removesuffix("%"))
        if value.is_finite() and math.isfinite(value):
            return float(value.scaleb(-2) if text.endswith("%") else value)
    raise ValueError(f"{quoted(text)} is not a number such as 0.35 or 35%.")


def cost(text: str) -> float | str:
    with suppress(ValueError):
        return number(text)
    return text


def _options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


file_options = _options(
    *(
        click.option(
            flag(option.name),
            option.name,
            multiple=option.name == "scores",
            type=click.Choice(choices) if (choices := option.metadata["choices"]) else str,
            help=option.metadata["help"],
        )
        for option in fields(ReadOptions)
    ),
    click.option("--truth-file", metavar="FILE", help="A file of true labels, joined on the id column."),
    click.option(
        "--threshold", type=number, help="Flag scores at or above this; with many classes, confidences."
    ),
)
choice_options = _options(
    click.option(
        "--goal", help="Choose the threshold: f1, f2, youden, mcc, cost, recall>=0.9, flagged<=100..."
    ),
    click.option(
        "--confidence", type=number, help="Guarantee the goal's requirement this surely, as in 0.95."
    ),
    *(
        click.option(f"--cost-{cell}", type=cost, help=f"What {outcome} costs: a number or a column.")
        for cell, outcome in {
            "fp": "a false alarm",
            "fn": "a miss",
            "tp": "a catch",
            "tn": "an all-clear",
        }.items()
    ),
    click.option("--prevalence", type=number, help="The share of positives in real use."),
    click.option("--volume", type=number, help="The number of cases that costs and a capacity refer to."),
    click.option("--currency", help="The unit of the costs."),
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {inert(str(error))}", err=True)
            ctx.exit(2)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, options belong to `serve`."""
        names_none = not args or (args[0].startswith("-") and args[0] not in ("--help", "--version"))
        return super().parse_args(ctx, ["serve", *args] if names_none else args)


@click.group(cls=_Commands)
@click.version_option(package_name="threshold-lab")
def main() -> None:
    """Choose a classifier's threshold. With no command, open the dashboard."""


@main.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--port", type=click.IntRange(1, 65535), help="By default, the first free one from 8501.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@file_options
def serve(files: tuple[str, ...], port: int | None, host: str, no_browser: bool, **options: Any) -> None:
    """Open the dashboard, on FILE or else on the demo."""
    if not files and any(value not in (None, ()) for value in options.values()):
        raise InputError("The file options need a FILE to apply to.")
    opening = (_read(files, options), options["threshold"]) if files else None

    from evaluator.ui import links, server

    links.opening = opening
    server.serve(host, port, open_browser=not no_browser)


@main.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "wants_json", is_flag=True, help="Print strict JSON in place of tables.")
@file_options
@choice_options
def evaluate(files: tuple[str, ...], wants_json: bool, **options: Any) -> None:
    """Print the counts, metrics and intervals of FILE. Several files are several models."""
    evaluation = evaluation_of(_read(files, options))
    if isinstance(evaluation, MulticlassEvaluation):
        _refuse_two_class_options(options)
        summary, heading = evaluation.summary(options["threshold"]), describe(evaluation.dataset)
    else:
        point = _point(evaluation, options)
        summary, heading = evaluation.summary(point), describe(point.analysis)
    click.echo(as_json(summary).encode() if wants_json else as_text(summary, heading))


def _read(files: tuple[str, ...], options: dict[str, Any]) -> Dataset | MulticlassDataset:
    read_options = ReadOptions(**{option.name: options[option.name] for option in fields(ReadOptions)})
    with _progress() as progress:
        return read_file(files, read_options, options["truth_file"], progress)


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


def _point(evaluation: Evaluation, options: dict[str, Any]) -> Point:
    evaluation = evaluation.assume(**{name: options[name] for name in _SCENARIO})
    if options["goal"] is None:
        if options["confidence"] is not None:
            raise InputError("--confidence guarantees a goal, so it needs --goal, as in 'recall>=0.9'.")
        return evaluation.at(options["threshold"])
    if options["threshold"] is not None:
        raise InputError("--goal chooses the threshold, so it cannot be combined with --threshold.")
    return evaluation.choose(options["goal"], options["confidence"])


def _refuse_two_class_options(options: dict[str, Any]) -> None:
    for name in ("goal", "confidence", "group", *_SCENARIO):
        if options[name] is not None:
            raise InputError(f"{flag(name)} needs two classes. Set one against the rest with --positive.")
