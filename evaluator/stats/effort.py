"""Two ways to spend less time: do work once, and do it on both cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from threading import Lock
from typing import TypeVar, TypeVarTuple
from weakref import WeakKeyDictionary

_ROWS_WORTH_A_THREAD = 200_000

Item = TypeVar("Item")
Details = TypeVarTuple("Details")
Result = TypeVar("Result")


def once_each(work: Callable[[Item, *Details], Result]) -> Callable[[Item, *Details], Result]:
    """Remember a result for as long as its first argument lives, and no longer. It must not hold that.

    A thread that asks for a result in the making waits for it.
    """
    results: WeakKeyDictionary[Item, dict[tuple[*Details], tuple[Lock, list[Result]]]] = WeakKeyDictionary()

    @wraps(work)
    def remembered(item: Item, *details: *Details) -> Result:
        making, made = results.setdefault(item, {}).setdefault(details, (Lock(), []))
        with making:
            if not made:
                made.append(work(item, *details))
        return made[0]

    return remembered


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """Map on two threads where there are enough rows to repay them; NumPy sorts and searches off the GIL."""
    if rows < _ROWS_WORTH_A_THREAD:
        return list(map(work, items))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, items))
