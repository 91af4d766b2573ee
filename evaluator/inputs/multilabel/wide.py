"""A truth column and a score column for each label, matched by name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.names import Words, words
from evaluator.inputs.multilabel.layout import Layout, ask_if_multilabel, bits, holds_bits, outputs
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.table import Table
from evaluator.notices import Notice, listed, quoted

#: Words that stand before or after a label's name, and say which of its columns this is.
_OF_TRUTH = re.compile(r"y|true|truth|ground|gt|gold|actual|obs|observed|labels?|targets?|is|has|class")
_OF_OUTPUT = re.compile(
    r"p|hat|yhat|preds?|predict\w*|probs?|probas?|probabilit\w+|scores?|logits?|conf\w*|outputs?|model"
)


def parted(name: str) -> tuple[Words, bool]:
    """The label's words in a column's name, and whether the rest marks it as a model's output."""
    stem, is_output = words(name), False
    for end in (0, -1):
        while len(stem) > 1 and (_OF_TRUTH.fullmatch(stem[end]) or _OF_OUTPUT.fullmatch(stem[end])):
            is_output |= bool(_OF_OUTPUT.fullmatch(stem[end]))
            stem = stem[1:] if end == 0 else stem[:-1]
    return stem, is_output


def best_output(columns: Iterable[Column], options: ReadOptions) -> Column | None:
    """Of those that the options allow: probabilities, or else other scores, or else predicted labels."""
    allowed = [c for c in columns if (not options.scores or c.name in options.scores) and not c.is_vector]
    usable = [column for column in allowed if column.holds("numbers") or holds_bits(column)]
    return min(usable, key=lambda column: (holds_bits(column), not column.holds("shares")), default=None)


def wide_layout(table: Table, options: ReadOptions) -> Layout | None:
    by_label: dict[Words, list[str]] = defaultdict(list)
    for name in table.columns:
        by_label[parted(name)[0]].append(name)
    named_twice = [names for names in by_label.values() if len(names) > 1]
    if options.truth or len(named_twice) < 2:
        return None
    pairs = []
    for names in named_twice:
        columns = [table.columns[name] for name in names]
        truth = next((c for c in columns if not parted(c.name)[1] and holds_bits(c)), None)
        others = [c for c in columns if c is not truth and (parted(c.name)[1] or c.holds("fractions"))]
        if truth and (output := best_output(others, options)):
            pairs.append((truth, output))
    is_one_of_them = len(pairs) == 1 == len(options.scores)
    if len(pairs) < 2 and not is_one_of_them:
        return None
    used = {name for names in named_twice for name in names}
    rest = [column for name, column in table.columns.items() if name not in used]
    truth = next((column for column in rest if column.role == "truth"), None)
    unpaired = [column.name for column in rest if column.role == "score"]
    if truth and unpaired and not options.multilabel:
        raise ask_if_multilabel(
            f"several columns pair up, but {quoted(truth.name)} may be the one truth", "no"
        )

    labels = _names([truth.name for truth, _ in pairs])
    text = f"{len(pairs):,} labels have a truth and a score, such as {listed(c.name for c in pairs[0])}."
    notices = [Notice("multilabel", text)]
    if unpaired and not options.scores:
        notices.append(
            Notice("scores_without_truth", f"Left out for no column of truth: {listed(unpaired)}.")
        )
    if is_one_of_them:
        options, notices = replace(options, multilabel="yes", positive=options.positive or labels[0]), []
    return Layout(
        labels=labels,
        truth=np.array([bits(truth) for truth, _ in pairs]).T,
        scores=np.array([outputs(output, options) for _, output in pairs]).T,
        rows=table.frame,
        options=replace(options, scores=tuple(output.name for _, output in pairs)),
        notices=tuple(notices),
        columns=tuple((truth.name, output.name) for truth, output in pairs),
    )


def _names(columns: list[str]) -> tuple[str, ...]:
    """As written, less any word for the truth that all begin or end with."""
    marker = rf"(?i:{_OF_TRUTH.pattern})"
    for pattern in (rf"^(?:{marker}[\W_]+)+(?=.)", rf"(?<=.)(?:[\W_]+{marker})+$"):
        found = {match[0] if (match := re.search(pattern, name)) else None for name in columns}
        if len(found) == 1:
            columns = [re.sub(pattern, "", name) for name in columns]
    return tuple(columns)
