"""Compare's table of very few false alarms."""

from dataclasses import dataclass
from typing import Self

from evaluator import formats
from evaluator.board.format import Frames
from evaluator.stats.tails.limits import has_too_few_negatives
from evaluator.tasks.lineup import Lineup
from evaluator.tasks.tails import as_rate, rates_for
from evaluator.views.compare.verdicts import verdict_frames
from evaluator.views.rates import points
from evaluator.views.tails import Written, written_reading


@dataclass(frozen=True)
class TailComparison:
    #: By heading, each model's figure.
    columns: dict[str, list[Written]]
    #: The headings whose rate some model has too few negatives for.
    unsure: set[str]
    #: By the key of each verdict in `frames`.
    questions: dict[str, str]
    frames: Frames

    @classmethod
    def of(cls, lineup: Lineup) -> Self:
        tables, tested = lineup.contest.tables, lineup.tail_rate
        wanted = {
            f"Recall at {as_rate(rate)}": ("recall_at_max_fpr", rate) for rate in rates_for(tables[0], tested)
        }
        wanted[f"Partial AUC to {as_rate(tested)}"] = ("partial_auc", tested)
        unsure = {
            name
            for name, (_, rate) in wanted.items()
            if any(has_too_few_negatives(table, rate) for table in tables)
        }
        wanted["Equal error rate"] = ("eer", 1)
        columns = {name: [written_reading(table, *each) for table in tables] for name, each in wanted.items()}
        questions = {
            "recall_at_max_fpr": f"Positives caught at {as_rate(tested)} false alarms · in percentage points",
            "partial_auc": f"Ranking up to {as_rate(tested)} false alarms · partial AUC",
            "eer": "Equal error rate · in percentage points",
        }
        frames: Frames = {}
        for key in questions:
            written = formats.decimal if key == "partial_auc" else points
            found = verdict_frames(key, lineup.tails[key], lineup.names, written)
            frames |= {name: found[name] for name in (f"{key}_verdict", f"{key}_lead", f"{key}_clear")}
        return cls(columns, unsure, questions, frames)
