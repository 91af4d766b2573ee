"""The two ways the product speaks up: a notice beside a result, or an error in place of one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """Something inferred, converted or left out. The code is stable; the message is plain text."""

    code: str
    message: str


class InputError(ValueError):
    """A fault in what the user gave. The message is plain text, shown as it is and with no traceback."""
