"""How options are declared, and those of the server, none of which needs the libraries."""

from collections.abc import Callable
from typing import Any

import click

from evaluator.notices import InputError

Command = Callable[..., None]


def option(*names: str, multiple: bool = False, **look: Any) -> Callable[[Command], Command]:
    """Click would silently keep the last of two values, so each option collects them all."""

    def only(_: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(values) > 1:
            raise InputError(f"{parameter.opts[-1]} is given {len(values)} times, and takes one value.")
        return values[0] if values else default

    default = look.pop("default", None)
    return click.option(*names, multiple=True, callback=None if multiple else only, **look)


def together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


server_options = together(
    option("--port", type=click.IntRange(1, 65535), help="By default, the first free one from 8501."),
    option("--host", default="127.0.0.1", help="The address to listen on, by default 127.0.0.1."),
    click.option("--no-browser", is_flag=True, help="Do not open a browser."),
)
