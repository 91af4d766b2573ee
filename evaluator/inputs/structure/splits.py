"""Training, validation and test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from evaluator.inputs.cells.labels import BITS, label_key
from evaluator.inputs.cells.names import is_named, says, words
from evaluator.inputs.cells.text import sample_of
from evaluator.inputs.dataset import SameKind, noting, with_source
from evaluator.inputs.structure.rows import named_values
from evaluator.notices import InputError, Notice, Option, listed, quoted

Use = Literal["training", "validation", "test"]
#: In a value with words of two uses, such as trainval, the earlier use wins.
_USES: dict[Use, str] = {
    "training": r"train|training|trainval|trainset|trn|^in sample|학습|훈련",
    "validation": r"val|valid|validate|validation|valset|dev|devel|development|tune|tuning|calib\w*|검증",
    "test": r"test|testing|testset|tst|hold ?out|held ?out|eval|evaluation|oot|out of (time|sample)|테스트",
}
_NAME = r"(\w+ )*(split|partition|subset|set|dataset|fold)( name| type| label)?"
#: The name of a column that says yes or no.
_FLAG = r"(is|in) (train|training|test|holdout)( set| data)?|(train|training|test|holdout) (set|flag)"
NO_VALUE = "(missing)"
_MOST_VALUES = 20
_ROWS_SAMPLED = 2_000


def _use_of(value: str) -> Use | None:
    return next((use for use, pattern in _USES.items() if says(value, pattern)), None)


def _uses(column: str, values: Sequence[str]) -> dict[str, Use | None]:
    if is_named(column, _FLAG) and set(map(label_key, values)) <= BITS.keys():
        means_training = _use_of(column) == "training"
        return {v: "training" if BITS[label_key(v)] == means_training else "test" for v in values}
    return {value: _use_of(value) for value in values}


def may_be_split(cells: pd.Series, is_whole: bool = True) -> bool:
    """Its values all name a use, or some do and its name says split. A train among buses is no split.

    Unless it `is_whole`, one use is enough: there may be others further down.
    """
    name = str(cells.name)
    if cells.dtype.kind != "O" and not is_named(name, _FLAG):
        return False
    first = str(cells.iloc[0])
    if words(first) not in ((), ("nan",)) and not (_use_of(first) or is_named(name, f"{_NAME}|{_FLAG}")):
        return False
    if len(values := named_values(sample_of(cells, _ROWS_SAMPLED))[1]) > _MOST_VALUES:
        return False
    uses = set(_uses(name, values).values())
    if is_named(name, f"{_NAME}|{_FLAG}"):
        return bool(uses - {None})
    return None not in uses and len(uses) > is_whole and all(len(words(value)) <= 3 for value in values)


@dataclass(frozen=True)
class Plan:
    """What becomes of the rows with each value of a split column."""

    column: str
    evaluated: tuple[str, ...]
    tuning: tuple[str, ...]
    training: tuple[str, ...]

    @classmethod
    def of(cls, column: str, values: Sequence[str]) -> "Plan":
        values = [value for value in values if value != NO_VALUE]
        uses = _uses(column, values)
        if not any(uses.values()) or len(values) > _MOST_VALUES:
            raise InputError(
                f"The values of {quoted(column)} ({listed(values)}) do not say which rows are for training, "
                "validation and test. Rename them, or pick the rows with ",
                Option("where"),
                ".",
            )
        training, validation, test, unknown = (
            tuple(value for value in values if uses[value] == use) for use in (*_USES, None)
        )
        if not test and (development := tuple(v for v in validation if says(v, "development"))):
            # Beside validation, as in clinical studies, development means training.
            others = tuple(value for value in validation if value not in development)
            training, validation = (training + development, others) if others else (training, validation)
        return cls(column, test or validation or unknown or training, validation if test else (), training)

    def place(self, value: str) -> int:
        """Training, then validation, then test."""
        return 0 if value in self.training else 1 if value in self.tuning else 2

    def noted(self, evaluated: SameKind, sizes: Mapping[str, int]) -> SameKind:
        """The evaluated rows, with what became of the rest. `sizes` counts each value's rows."""
        aside = {value: size for value, size in sizes.items() if value not in self.evaluated}
        return noting(
            with_source(evaluated, dropped=evaluated.source.dropped + sum(aside.values())),
            *self._notices(sizes),
            columns={"split": self.column},
            evaluated=self.evaluated,
            aside=aside,
            tuning_rows=sum(sizes[value] for value in self.tuning),
        )

    def _notices(self, sizes: Mapping[str, int]) -> list[Notice]:
        def rows(values: Sequence[str]) -> str:
            return f"the {sum(sizes[value] for value in values):,} rows marked {listed(values)}"

        if self.evaluated == self.training:
            text = f"Going by {quoted(self.column)}, these are all training rows, which flatter the model."
            return [Notice("training_rows", text)]
        if set(sizes) == set(self.evaluated) and len(sizes) == 1:
            return []
        text = f"Going by {quoted(self.column)}, {rows(self.evaluated)} are evaluated."
        if self.tuning:
            text += f" Goals are tuned on {rows(self.tuning)}."
        if self.training:
            text += f" Left out for training: {rows(self.training)}."
        if rest := [value for value in sizes if value not in (*self.evaluated, *self.tuning, *self.training)]:
            text += f" Also left out: {rows(rest)}."
        return [Notice("split", f"{text} To pool them all, use ", Option("no_split"), ".")]
