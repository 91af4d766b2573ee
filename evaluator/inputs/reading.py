"""The ways in: a file, several files joined by id, or a data frame."""

from pathlib import Path

import pandas as pd

from evaluator.inputs.arrays import from_arrays
from evaluator.inputs.dataset import Dataset, MulticlassDataset
from evaluator.inputs.options import ReadOptions


def read_file(
    path: str | Path, options: ReadOptions, truth_file: str | Path | None = None
) -> Dataset | MulticlassDataset:
    return from_frame(pd.read_csv(path), options)


def from_frame(frame: pd.DataFrame, options: ReadOptions) -> Dataset | MulticlassDataset:
    truth = frame[options.truth or frame.columns[0]].astype(str)
    score = frame[options.scores[0] if options.scores else frame.columns[1]]
    return from_arrays(truth, score, options.positive or "1")
