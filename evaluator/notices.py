"""The two ways the product speaks up: a notice beside a result, or an error in place of one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_MOST_LISTED = 12
_LONGEST_QUOTED = 60


@dataclass(frozen=True)
class Notice:
    """Something inferred, converted or left out. The code is stable; the message is plain text."""

    code: str
    message: str


def without_ids(notice: Notice) -> Notice:
    """For files that are passed on. Two notices end with a file's name and a list of its cases' ids."""
    if notice.code not in ("duplicate_ids", "unmatched_ids"):
        return notice
    return Notice(
        notice.code, re.sub(r"(?s)(of the ids [^'\"]*)['\"].*", r"\1one of the files.", notice.message)
    )


class InputError(ValueError):
    """A fault in what the user gave. The message is plain text, shown as it is and with no traceback."""


def quoted(value: object) -> str:
    """A user's text for a message: short, and with control characters made visible."""
    text = str(value)
    return repr(text if len(text) <= _LONGEST_QUOTED else f"{text[:_LONGEST_QUOTED]}…")


def listed(values: Iterable[object]) -> str:
    values = list(values)
    rest = len(values) - _MOST_LISTED
    return ", ".join(map(quoted, values[:_MOST_LISTED])) + (f" and {rest:,} more" if rest > 0 else "")
