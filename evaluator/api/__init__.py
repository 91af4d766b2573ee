"""`evaluate()` and its siblings. docs/api.md is the manual."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from evaluator.api.many import MulticlassEvaluation, MultilabelEvaluation
from evaluator.api.two_classes import Evaluation
from evaluator.inputs.dataset import AnyDataset, Dataset, MultilabelDataset
from evaluator.inputs.estimators import is_model
from evaluator.inputs.from_arrays import from_arrays
from evaluator.inputs.from_model import from_model
from evaluator.inputs.keywords import as_paths, naming_keywords, read_options
from evaluator.inputs.reading import from_frame, read_file
from evaluator.notices import InputError
from evaluator.tasks.binary import BinaryTask
from evaluator.tasks.multiclass import MulticlassTask
from evaluator.tasks.multilabel import MultilabelTask

AnyEvaluation = Evaluation | MulticlassEvaluation | MultilabelEvaluation


def evaluate(
    y_true: Any,
    y_score: Any,
    positive: object = None,
    sample_weight: Any = None,
    stray_labels: str | None = None,
    multilabel: bool | str | None = None,
) -> AnyEvaluation:
    """Lists, arrays or Series, paired by position. 2-D arrays have a column for each class or label."""
    if is_model(y_true) or (isinstance(y_true, Mapping) and any(map(is_model, y_true.values()))):
        raise InputError(
            "evaluate takes true labels and scores. For a model, use evaluate_model(model, X, y)."
        )
    several = read_options((), {"multilabel": multilabel}).multilabel
    with naming_keywords(truth="y_true", scores="y_score"):
        return evaluation_of(from_arrays(y_true, y_score, positive, sample_weight, stray_labels, several))


def evaluate_model(
    model: Any,
    X: Any,
    y: Any,
    positive: object = None,
    *,
    cv: Any = None,
    sample_weight: Any = None,
    extra: Any = None,
    **options: Any,
) -> AnyEvaluation:
    """A fitted classifier or pipeline, or a dict of them to compare. With `cv`, copies score out of fold.

    The columns of `X` and `extra` come along. `group`, `subject`, `time`, `id` and `split` each take the
    name of one, or values.
    """
    with naming_keywords(truth="y", scores="the model"):
        return evaluation_of(from_model(model, X, y, positive, cv, sample_weight, extra, options))


def evaluate_frame(
    frame: Any, truth: str | None = None, score: str | Sequence[str] = (), **options: Any
) -> AnyEvaluation:
    """Columns that are not named are inferred as in a file. `options` are the CLI's file options."""
    with naming_keywords():
        return evaluation_of(from_frame(frame, read_options(score, {"truth": truth, **options})))


def evaluate_file(
    path: str | Path | Sequence[str | Path],
    truth: str | None = None,
    score: str | Sequence[str] = (),
    truth_file: str | Path | None = None,
    negatives_file: str | Path | None = None,
    **options: Any,
) -> AnyEvaluation:
    """Several paths are several models. They, and a `truth_file`, are joined on an id."""
    paths = as_paths(path)
    labels, negatives = (
        None if file is None else as_paths([file])[0] for file in (truth_file, negatives_file)
    )
    with naming_keywords():
        dataset = read_file(paths, read_options(score, {"truth": truth, **options}), labels, None, negatives)
    return evaluation_of(dataset, [each.absolute() for each in (*paths, labels, negatives) if each])


def evaluation_of(dataset: AnyDataset, files: Sequence[Path] = ()) -> AnyEvaluation:
    if isinstance(dataset, Dataset):
        return Evaluation(BinaryTask.of(dataset), files)
    if isinstance(dataset, MultilabelDataset):
        return MultilabelEvaluation(MultilabelTask(dataset), files)
    return MulticlassEvaluation(MulticlassTask(dataset), files)
