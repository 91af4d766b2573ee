"""A short digest by which saved settings know the data that their threshold was tuned on."""

import hashlib
from collections.abc import Iterator

import numpy as np

from evaluator.analysis import Analysis
from evaluator.stats.arrays import Floats


def fingerprint(analysis: Analysis) -> str:
    """Of each class's sorted scores, so that the same data is known in another order or file format."""
    return _digest(analysis, [side.scores + 0.0 for side in analysis.observed.classes])  # -0.0 is 0.0


def known_by(analysis: Analysis) -> Iterator[str]:
    """Some saved settings have one that kept the signs of zeros, in whatever order NumPy left them."""
    yield fingerprint(analysis)
    rows = analysis.dataset.predictions
    if np.signbit(rows.score[rows.score == 0]).any():
        counted = True if rows.weight is None else rows.weight > 0
        sides = [rows.score[(rows.is_positive == side) & counted] for side in (True, False)]
        yield _digest(analysis, [np.sort(s) if rows.weight is None else s[np.argsort(s)] for s in sides])


def _digest(analysis: Analysis, scores: list[Floats]) -> str:
    digest = hashlib.sha256()
    for side, ordered in zip(analysis.observed.classes, scores, strict=True):
        digest.update(hashlib.sha256(ordered.data).digest())
        if side.weights is not None and side.squares is None:  # tables of counts often share their scores
            digest.update(f"{side.total:.0f}".encode())
    return digest.hexdigest()[:16]
