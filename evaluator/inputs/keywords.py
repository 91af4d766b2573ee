"""Python's arguments as checked options, and errors that name keywords in place of command-line options."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from evaluator.inputs.cells import typed
from evaluator.inputs.cells.labels import in_one_line, spelling
from evaluator.inputs.options import DEFAULTS, ReadOptions
from evaluator.notices import InputError, about, flag, listed, quoted

_KEYWORDS = {option.name: flag(option.name)[2:].replace("-", "_") for option in fields(ReadOptions)}


@contextmanager
def naming_keywords(**arguments: str) -> Iterator[None]:
    """Errors say `positive=` for `--positive`. `arguments` are what stands in place of other options."""
    try:
        yield
    except InputError as error:
        error.naming = partial(_keyword, arguments)
        raise


def _keyword(arguments: Mapping[str, str], field: str) -> str:
    return arguments.get(field, f"{_KEYWORDS.get(field, field)}=")


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [keyword for keyword in given if keyword not in known]:
        raise InputError(f"There is no keyword {listed(unknown)}. There are: {', '.join(known)}.")


def read_options(score: Any, keywords: Mapping[str, Any]) -> ReadOptions:
    check_keywords(keywords, _KEYWORDS.values())
    given = {name: {**keywords, "score": score}.get(keyword) for name, keyword in _KEYWORDS.items()}
    return ReadOptions(**{name: _checked(name, value) for name, value in given.items() if value is not None})


def _checked(name: str, value: object) -> Any:
    keyword = _KEYWORDS[name]
    if name == "where" and isinstance(value, Mapping):
        return tuple(
            f"{column}={spelling(one)}" for column, each in value.items() for one in _one_or_many(each)
        )
    if DEFAULTS[name] == ():
        return tuple(_text(keyword, each) for each in _one_or_many(value))
    if DEFAULTS[name] is not False:
        return _text(keyword, value)
    if not isinstance(value, bool):
        raise InputError(f"{keyword}= takes True or False, not {quoted(value)}.")
    return value


def as_paths(given: Any) -> list[Path]:
    paths = [given] if hasattr(given, "columns") or hasattr(given, "read") else _one_or_many(given)
    if not paths or not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError("Give the path of a file, or a list of paths. For a data frame, use evaluate_frame.")
    return [Path(path).expanduser() for path in paths]


def as_number(value: object, what: str) -> float:
    with about(f"The {what} must be a number. "):
        return typed.number(value)


def as_threshold(value: object) -> float:
    """Infinity flags nobody."""
    return value if isinstance(value, float) and math.isinf(value) else as_number(value, "threshold")


def _one_or_many(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _text(keyword: str, value: object) -> str:
    if keyword == "positive":
        return spelling(value)
    if keyword == "class_order" and isinstance(value, Iterable) and not isinstance(value, str):
        return in_one_line(map(spelling, value))
    if keyword in ("header", "multilabel") and isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str | Integral):  # pandas numbers the columns that have no names
        raise InputError(f"{keyword}= takes a name, not {quoted(type(value).__name__)} values.")
    return str(value)
