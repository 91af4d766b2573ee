"""What every benchmark shares: synthetic predictions, a timer and a table."""

import time
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from evaluator.stats.arrays import Bools, Floats


def synthetic(
    rows: int, prevalence: float = 0.3, separation: float = 1.5, seed: int = 0
) -> tuple[Bools, Floats]:
    """Labels, and calibrated probabilities from two normal distributions `separation` apart."""
    random = np.random.default_rng(seed)
    is_positive = random.random(rows) < prevalence
    evidence = separation * (random.normal(separation * is_positive) - separation / 2)
    return is_positive, 1 / (1 + np.exp(-evidence) * (1 - prevalence) / prevalence)


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def print_table(rows: Iterable[Mapping[str, object]]) -> None:
    """As Markdown, a row as soon as it is measured."""
    for number, row in enumerate(rows):
        if not number:
            print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)
    print()
