"""One small set of cases, and ways to write it down and read it back."""

from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import build_dataset, read_table

TRUTH = [1, 0, 1, 1, 0, 0, 1, 0]
SCORES = [0.91, 0.62, 0.55, 0.34, 0.28, 0.07, 0.83, 0.45]


def csv(header, row, classes=("0", "1")):
    """The cases, each formatted by `row`: label y, scores p and q = 1 - p, predicted label and so on."""
    lines = [] if header is None else [header]
    for i, (y, p) in enumerate(zip(TRUTH, SCORES, strict=True)):
        q = round(1 - p, 2)
        forms = {"comma": str(p).replace(".", ","), "percent": round(100 * p), "sure": max(p, q)}
        lines.append(row.format(i=i, bit=y, y=classes[y], p=p, q=q, guess=classes[p >= 0.5], **forms))
    return "\n".join(lines) + "\n"


CLEAN = csv("label,score", "{y},{p}")


def table(content, name="file", **options):
    return read_table(content.encode() if isinstance(content, str) else content, name, ReadOptions(**options))


def read(content, name="file", **options):
    return build_dataset(table(content, name, **options), ReadOptions(**options))


def cases(dataset):
    return dataset.predictions.is_positive.tolist(), dataset.predictions.score.tolist()


def codes(dataset):
    return [notice.code for notice in dataset.source.notices]


def said(dataset):
    return " ".join(notice.message for notice in dataset.source.notices)
