"""The process around the command line: its streams, Ctrl+C, and an exit status that a gate can trust."""

import io
import signal
import sys
import traceback

FAULT, INTERRUPTED = 3, 130


def run() -> None:
    # While libraries load there is nothing to tidy, and an interrupt would end in their tracebacks.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    import click

    from evaluator.cli.demo import command_for

    command, arguments = command_for(sys.argv[1:])
    signal.signal(signal.SIGINT, usual)
    # On a closed pipe, as in `| head`, Click would exit with 1.
    if hasattr(signal, "SIGPIPE") and sys.argv[1:2] == ["evaluate"]:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(command(arguments, prog_name="threshold-lab", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except click.Abort:
        sys.exit(INTERRUPTED)
    except (OSError, MemoryError) as error:
        print(f"Error: {str(error) or 'There is not enough memory'}.", file=sys.stderr)
        sys.exit(FAULT)
    except Exception:
        traceback.print_exc()
        sys.exit(FAULT)


if __name__ == "__main__":
    run()
