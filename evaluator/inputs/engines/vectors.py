"""A vector with a score for each class, such as Spark ML's `probability`, as a column for each."""

from dataclasses import replace

import narwhals.stable.v2 as nw
import numpy as np

from evaluator.inputs.cells.names import may_have_role
from evaluator.inputs.engines.dialects import fetch
from evaluator.inputs.engines.rows import Rows
from evaluator.inputs.limits import MAX_CLASSES, NeedsRows
from evaluator.inputs.options import Question, ReadOptions
from evaluator.inputs.roles.class_columns import probability_total
from evaluator.notices import Option, quoted

_ROWS_JUDGED = 200


def with_vector_opened(rows: Rows, nested: dict[str, str], options: ReadOptions) -> tuple[Rows, ReadOptions]:
    """The columns are `probability[0]` and so on. `nested` has the engine's name for each nested column.

    Passing over such a vector would quietly evaluate the predicted labels instead.
    """
    asked = (*options.scores, options.truth or "", options.predicted or "")
    wanted = [
        column
        for column in nested
        if any(name == column or name.startswith((f"{column}.", f"{column}[")) for name in asked)
        or (not (options.scores or options.predicted) and may_have_role(column, "score"))
    ]
    if not wanted:
        return rows, options
    seen = {column: _first_vectors(rows, column, nested[column], options) for column in wanted}
    if not options.scores:  # Spark's rawPrediction stands beside its probability
        wanted = [column for column in wanted if probability_total(seen[column]) == 1] or wanted
        if len(wanted) > 1:
            raise Question("Which column holds the scores?", "scores", wanted)
    for column in wanted:
        vector = nw.col(nested[column])
        if isinstance(kind := rows.frame.collect_schema()[nested[column]], nw.Array):
            vector = vector.cast(nw.List(kind.inner))
        places = {f"{column}[{n}]": f"{nested[column]}_{n}" for n in range(seen[column].shape[1])}
        parts = (vector.list.get(n).alias(place) for n, place in enumerate(places.values()))
        rows = replace(rows, frame=rows.frame.with_columns(parts), places=rows.places | places)
        if options.scores in ((), (column,)):
            means = "classes" if len(places) > 1 else options.score_means
            options = replace(options, scores=tuple(places), score_means=means)
    return rows, options


def _first_vectors(rows: Rows, column: str, place: str, options: ReadOptions) -> np.ndarray:
    kind = rows.frame.collect_schema()[place]
    is_output = column not in (options.truth, options.predicted)
    if is_output and isinstance(kind, nw.List | nw.Array) and kind.inner.is_numeric():
        vectors = fetch(rows.frame.select(place).drop_nulls().head(_ROWS_JUDGED))[place]
        if len(widths := set(map(len, vectors))) == 1 and 0 < min(widths) <= MAX_CLASSES:
            return np.array(vectors.tolist(), dtype=np.float64)
    raise NeedsRows(
        f"nested values, as {quoted(column)} has, other than a vector with a score for each class",
        "Put the positive class's score in a column of its own, and give that as ",
        Option("scores"),
    )
