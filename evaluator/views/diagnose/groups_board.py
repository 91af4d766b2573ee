"""Who gets the errors: each group's rates along the slider, and the largest gaps between groups."""

from collections.abc import Iterable, Sequence

from evaluator import formats
from evaluator.board.format import Board, Frames
from evaluator.inputs.cells.text import TEXT
from evaluator.inputs.dataset import Source
from evaluator.inputs.roles.outputs import is_output
from evaluator.inputs.structure.batches import is_a_batch
from evaluator.inputs.structure.rows import free_columns
from evaluator.stats.arrays import Floats
from evaluator.stats.effort import in_parallel, once_each
from evaluator.stats.groups.gaps import FEWEST_CASES, GAPS, Group, largest_gaps
from evaluator.stats.groups.grouping import MAX_GROUPS, Grouping, is_id
from evaluator.stats.groups.slices import Slice
from evaluator.stats.metrics import METRICS
from evaluator.tasks import parts
from evaluator.tasks.binary import BinaryTask
from evaluator.views.panels import Panels, count_frames
from evaluator.views.rates import Area, points, row_frames
from evaluator.views.render import board

RATES = ("recall", "false_alarm_rate", "precision", "flagged")
#: Each gap in plain words, and its technical name.
GAP_NAMES = {
    "equal_opportunity": ("Gap in positives caught", "equal opportunity"),
    "equalised_odds": ("Gap in either kind of error", "equalised odds"),
    "demographic_parity": ("Gap in cases flagged", "demographic parity"),
}
#: Stops times groups, which bounds the size of a board.
_MOST_FRAMES = 8000
_MOST_STOPS = 1000
_ROWS_JUDGED = 2000


@once_each
def group_columns(source: Source) -> list[str]:
    """The columns that describe a case, the chosen group first: not its id, truth, scores or weight."""
    if (rows := source.rows) is None:
        return []
    chosen = source.group_column
    others = [
        name
        for name in free_columns(rows, source.options)
        if name not in (source.id_column, chosen)
        if source.column(name).dtype.kind in "iuf" or not is_id(source.column(name))
    ]

    def suits(name: str) -> int:
        """A region makes better groups than an amount, and that than text with a value for every few rows."""
        head = source.column(name).head(_ROWS_JUDGED)
        return 1 if head.dtype.kind in "iufM" else 2 * (head.astype(TEXT).nunique() > MAX_GROUPS)

    others.sort(key=suits)
    return others if chosen is None else [chosen, *others]


def numeric_columns(source: Source) -> list[str]:
    return [name for name in group_columns(source) if source.column(name).dtype.kind in "iuf"]


@once_each
def slice_groupings(source: Source) -> dict[str, Grouping]:
    """What to search for the worst slices: each of `group_columns` that is no id, nor a model's output."""
    score = next(
        (source.column(name) for name in source.options.scores if name in source.needed_rows()), None
    )
    columns = [
        name
        for name in group_columns(source)
        if not is_id(cells := source.column(name)) and not is_output(name, cells, score)
    ]
    return dict(zip(columns, in_parallel(source.grouping, columns, source.needed_rows().size), strict=True))


def groups_board(
    task: BinaryTask, column: str, include: Iterable[float] = (), stretched: bool | None = None
) -> Board:
    groups = parts.groups(task, column)
    panels = Panels.of(task, include, stretched, min(_MOST_STOPS, _MOST_FRAMES // len(groups)))
    thresholds = panels.control.values
    gaps = {} if is_a_batch(task.source, column) else GAP_NAMES
    frames = count_frames(panels.counts) | (_gap_frames(groups, thresholds) if gaps else {})
    for row, group in enumerate(groups):
        frames |= row_frames(row, group.table, thresholds, RATES)
    return board(
        "views/diagnose/groups.html",
        panels.control,
        frames,
        panels=panels,
        column=column,
        groups=groups,
        rates=[METRICS[key] for key in RATES],
        aucs=[Area.of(group.table, "roc_auc") for group in groups] if task.has_scores else None,
        gaps=gaps,
        fewest=FEWEST_CASES,
    )


def _gap_frames(groups: Sequence[Group], thresholds: Floats) -> Frames:
    counts = [group.table.at(thresholds) for group in groups]
    rates = {key: [METRICS[key].compute(own) for own in counts] for key in RATES}

    def between(key: str, stop: int, highest: int, lowest: int) -> str:
        if highest < 0:
            return "Fewer than two groups are large enough to judge."
        if highest == lowest:
            return f"{METRICS[key].name} is the same in every group that can be judged."
        low, high = (
            f"{formats.percent(rates[key][g][stop])} in “{groups[g].label}”" for g in (lowest, highest)
        )
        return f"{METRICS[key].name} runs from {low} to {high}."

    frames: Frames = {}
    for name, gap in largest_gaps(groups, thresholds).items():
        frames[name] = formats.each(lambda size: points(size) + " points" * (size >= 0), gap.size)
        frames[f"{name}_note"] = [
            between(GAPS[name][metric], stop, highest, lowest)
            for stop, (metric, highest, lowest) in enumerate(
                zip(gap.metric, gap.highest, gap.lowest, strict=True)
            )
        ]
    return frames


def slice_words(found: Slice) -> str:
    rate, elsewhere = map(formats.percent, (found.rate, found.rate_elsewhere))
    fault = (
        f"{rate} of positives are missed" if found.kind == "misses" else f"{rate} of negatives are flagged"
    )
    size = formats.plural(found.rows, "row")
    return f"Where {found.column} is {found.label} ({size}), {fault}, against {elsewhere} elsewhere."
