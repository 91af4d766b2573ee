"""Two ways to spend less time: do work once, and do it on both cores."""

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from threading import Lock
from typing import TypeVar, TypeVarTuple

_ROWS_WORTH_A_THREAD = 200_000

Item = TypeVar("Item")
Details = TypeVarTuple("Details")
Result = TypeVar("Result")


class _Results(dict[object, tuple[Lock, list[Result]]]):
    """A pickle leaves these out: they hold locks, and can be worked out again."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Results, ()


def once(item: object, name: str, details: Hashable, work: Callable[[], Result]) -> Result:
    """Keep a result on the item. A thread that asks for one in the making waits for it, and for no other."""
    results: _Results[Result] = vars(item).setdefault(f"_{name}", _Results())
    making, made = results.setdefault(details, (Lock(), []))
    with making:
        if not made:
            made.append(work())
    return made[0]


def once_each(work: Callable[[Item, *Details], Result]) -> Callable[[Item, *Details], Result]:
    """Keep each result on the first argument, as `cached_property` does. Other arguments must be hashable."""
    name = f"{work.__module__}.{work.__qualname__}"

    @wraps(work)
    def remembered(item: Item, *details: *Details) -> Result:
        return once(item, name, details, lambda: work(item, *details))

    return remembered


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """Map on two threads where there are enough rows to repay them; NumPy sorts and searches off the GIL."""
    if rows < _ROWS_WORTH_A_THREAD:
        return list(map(work, items))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, items))
