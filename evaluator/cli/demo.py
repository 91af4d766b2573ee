"""`threshold-lab` with nothing to read, whose server can listen before the libraries are loaded."""

import click

from evaluator.cli.options import server_options
from evaluator.notices import InputError


@click.command(add_help_option=False)
@server_options
def demo(port: int | None, host: str, no_browser: bool) -> None:
    from evaluator.ui.session import server

    try:
        server.serve(host, port, open_browser=not no_browser)
    except InputError as error:
        raise click.ClickException(str(error)) from error


def command_for(arguments: list[str]) -> tuple[click.Command, list[str]]:
    """The demo if it takes these arguments, and otherwise the whole command, which also words any fault."""
    own = arguments[1:] if arguments[:1] == ["serve"] else arguments
    try:
        demo.make_context(None, list(own))
    except (click.UsageError, InputError):
        from evaluator.cli.commands import main

        return main, arguments
    return demo, own
