"""The two ways the product speaks up: a notice beside a result, or an error in place of one.

Both are given in parts. Text stays as it is, and the other parts are worded by whoever shows them.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_MOST_LISTED = 12
_LONGEST_QUOTED = 60

#: These notices change how every number reads, so pages and a report's first page show them in full.
IN_SIGHT = {
    "looks_inverted",
    "too_few_for_rate",
    "one_class",
    "not_converged",
    "between_edges",
    "too_few_negatives",
    "training_rows",
}


@dataclass(frozen=True)
class Option:
    """A setting, by its field. It is a flag in a terminal, a keyword in Python and a control on a page."""

    field: str


@dataclass(frozen=True)
class Private:
    """Text that names cases, such as their ids, and what stands for it in a file that is passed on."""

    text: str
    in_public: str = ""


Part = str | Option | Private
#: What an interface calls the option with this field.
Naming = Callable[[str], str]


def flag(field: str) -> str:
    return "--score" if field == "scores" else f"--{field.replace('_', '-')}"


def _worded(parts: Iterable[Part], naming: Naming) -> str:
    return "".join(
        naming(part.field) if isinstance(part, Option) else part.text if isinstance(part, Private) else part
        for part in parts
    )


@dataclass(frozen=True, init=False)
class Notice:
    """Something inferred, converted or left out. The code is stable; the message is plain text."""

    code: str
    parts: tuple[Part, ...]
    #: One that it offers, which a page makes a button.
    threshold: float | None

    def __init__(self, code: str, *parts: Part, threshold: float | None = None) -> None:
        vars(self).update(code=code, parts=parts, threshold=threshold)

    @property
    def message(self) -> str:
        return self.worded(flag)

    def worded(self, naming: Naming) -> str:
        return _worded(self.parts, naming)

    def without_ids(self) -> "Notice":
        parts = (p.in_public if isinstance(p, Private) else p for p in self.parts)
        return Notice(self.code, *parts, threshold=self.threshold)

    def to_dict(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}


class InputError(ValueError):
    """A fault in what the user gave. The message is plain text, shown as it is and with no traceback."""

    def __init__(self, *parts: Part) -> None:
        super().__init__(*parts)
        self.parts = parts
        self.naming: Naming = flag

    def __str__(self) -> str:
        return self.worded(self.naming)

    def worded(self, naming: Naming) -> str:
        return _worded(self.parts, naming)


def needs_two_classes(what: Part) -> InputError:
    return InputError(what, " needs two classes. Set one against the rest with ", Option("positive"), ".")


@contextmanager
def about(*opening: Part) -> Iterator[None]:
    """Say what any error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(*opening, *error.parts) from error


def quoted(value: object) -> str:
    """A user's text for a message: short, and with control characters made visible."""
    text = str(value)
    return repr(text if len(text) <= _LONGEST_QUOTED else f"{text[:_LONGEST_QUOTED]}…")


def listed(values: Iterable[object]) -> str:
    values = list(values)
    rest = len(values) - _MOST_LISTED
    return ", ".join(map(quoted, values[:_MOST_LISTED])) + (f" and {rest:,} more" if rest > 0 else "")
