"""Two ways to spend less time: do work once, and do it on both cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

_ROWS_WORTH_A_THREAD = 200_000

Item = TypeVar("Item")
Result = TypeVar("Result")


def once_each(work: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """Remember a result for as long as its argument lives, and no longer. The result must not hold it."""
    results: WeakKeyDictionary[Item, Result] = WeakKeyDictionary()

    @wraps(work)
    def remembered(item: Item) -> Result:
        if item not in results:
            results[item] = work(item)
        return results[item]

    return remembered


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """Map on two threads where there are enough rows to repay them; NumPy sorts and searches off the GIL."""
    if rows < _ROWS_WORTH_A_THREAD:
        return list(map(work, items))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, items))
