"""How to read a file: the choices a user can make, and the question raised where one is needed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from evaluator.notices import InputError, Notice, Option, Part, listed, quoted

#: The fields of `ReadOptions` that name one column.
COLUMN_OPTIONS = ("truth", "predicted", "weight", "count", "group", "id")
#: Options that cannot both be set. To give one overrules the other in saved settings.
_EITHER = (("weight", "count"), *((role, f"no_{role}") for role in ("subject", "split", "fold", "time")))
_FORMS = {
    "header": (r"yes|no|[1-9][0-9]{0,8}", "yes, no or the number of a row"),
    "footer": (r"[0-9]{1,9}", "a number of rows"),
    "separator": (r"tab|space|\\t|[\t\x01 !#-~]", "one character, tab or space"),
}


def _option(text: str, *choices: str, default: object = None, parsing: bool = False) -> Any:
    """A default of False makes a flag, and one of () a repeatable option. `parsing`: it changes the table."""
    return field(default=default, metadata={"help": text, "choices": choices, "parsing": parsing})


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Whatever is left at its default is inferred. Each field is one command-line option."""

    truth: str | None = _option("The column of true labels.")
    scores: tuple[str, ...] = _option("The column of scores. Repeat it for several models.", default=())
    predicted: str | None = _option("The column of predicted labels.")
    weight: str | None = _option("A column of sampling weights.")
    count: str | None = _option("A column that says how many cases each row stands for.")
    group: str | None = _option("A column that splits the cases into groups.")
    amount: tuple[str, ...] = _option(
        "For data counted in place, a column to sum so that costs can come from it. Repeatable.", default=()
    )
    id: str | None = _option("The column that identifies a case, and joins several files.")
    where: tuple[str, ...] = _option(
        "Use only the rows that meet this, as in region=north, age>=18 or date>=2026-10. Repeatable.",
        default=(),
    )
    subject: str | None = _option("The column that says which rows are of one patient or customer.")
    no_subject: bool = _option("Take the rows as independent, though an id repeats.", default=False)
    per_subject: str | None = _option("Make each subject one case, with this of its scores.", "max", "mean")
    split: str | None = _option("The column that marks training, validation and test rows.")
    no_split: bool = _option("Pool the rows, whatever marks them as training or test.", default=False)
    fold: str | None = _option("The column of cross-validation folds.")
    no_fold: bool = _option("Take no column as folds.", default=False)
    time: str | None = _option("The column of dates, for results over time.")
    no_time: bool = _option("Take no column as dates, and do not test for drift.", default=False)
    period: str | None = _option("The length of a period.", "day", "week", "month", "quarter", "year")
    models_in: str | None = _option("The column that names each row's model, where models are stacked.")
    model: str | None = _option("Of stacked models, the one to evaluate. The others are compared with it.")
    multilabel: str | None = _option("Whether a case can have several labels.", "yes", "no")
    labels_in: str | None = _option(
        "The column that names each row's label, where a case has a row for each."
    )
    positive: str | None = _option(
        "The positive class. Among several classes, it stands against the rest; among labels, alone."
    )
    score_means: str | None = _option(
        "What a high score speaks for: the positive class, the negative class (then 1 - p or minus the "
        "score is used), the predicted label, or with one score column per class, each class.",
        *("positive", "negative", "predicted", "classes"),
    )
    reverse: tuple[str, ...] = _option("A model whose low scores mean positive. Repeatable.", default=())
    stray_labels: str | None = _option(
        "What to do with a few other labels beside two classes: drop their rows, or keep them as classes.",
        *("drop", "keep"),
    )
    decimal: str | None = _option("The decimal mark in numbers such as 1,234.", "point", "comma")
    class_order: str | None = _option(
        "The classes in the order of their scores, between commas, or 'text' for sorted as text (1, 10, 2)."
    )
    header: str | None = _option(
        "Whether the table has column names (yes or no), or the number of their row.", parsing=True
    )
    footer: str | None = _option("The number of rows at the end that are not cases.", parsing=True)
    separator: str | None = _option("What stands between cells: one character, tab or space.", parsing=True)
    encoding: str | None = _option("The text encoding, such as utf-8, cp949 or cp1252.", parsing=True)
    sheet: str | None = _option("The sheet of a workbook.", parsing=True)
    truth_id: str | None = _option("The id column in the file of true labels, where it has another name.")
    truth_encoding: str | None = _option("The text encoding of the file of true labels.")
    truth_sheet: str | None = _option("The sheet of the workbook of true labels.")
    pair_rows: bool = _option(
        "Pair files by position, where they have no id and equal lengths.", default=False
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata["choices"]
            if option.default == ():  # JSON brings a list
                object.__setattr__(self, option.name, (value,) if isinstance(value, str) else tuple(value))
            elif choices and value not in (None, *choices):
                raise InputError(Option(option.name), f" is one of {listed(choices)}, not {quoted(value)}.")
        for name, (pattern, wanted) in _FORMS.items():
            if (value := getattr(self, name)) is not None and not re.fullmatch(pattern, value):
                raise InputError(Option(name), f" is {wanted}, not {quoted(value)}.")

    def over(self, settled: Self) -> Self:
        """These options, and `settled` wherever they are silent."""
        given = {name: value for name, value in vars(self).items() if value != DEFAULTS[name]}
        overruled = {name for pair in _EITHER if given.keys() & pair for name in pair}
        return replace(settled, **{name: DEFAULTS[name] for name in overruled} | given)

    def check_agreement(self) -> None:
        for one, other in _EITHER:
            if getattr(self, one) and getattr(self, other):
                raise InputError("Give ", Option(one), " or ", Option(other), ", not both.")

    @property
    def weighed_by(self) -> str | None:
        return self.weight or self.count

    def for_parsing(self) -> Self:
        """Only those that decide what table a file's bytes make."""
        return type(self)(**{name: getattr(self, name) for name in PARSING_OPTIONS})


DEFAULTS: dict[str, Any] = {option.name: option.default for option in fields(ReadOptions)}
PARSING_OPTIONS = tuple(option.name for option in fields(ReadOptions) if option.metadata["parsing"])


class Question(InputError):
    """Two readings are plausible. `replace(options, **question.answer(choice))` settles it."""

    def __init__(
        self, asked: str | tuple[Part, ...], option: str, choices: Iterable[str], proposal: str | None = None
    ) -> None:
        #: The question alone, for a page that shows the choices as a control.
        self.asked = Notice(option, asked) if isinstance(asked, str) else Notice(option, *asked)
        #: The field of `ReadOptions` that takes the answer.
        self.option = option
        self.choices = tuple(choices)
        self.proposal = proposal
        among = f": {listed(self.choices)}" if self.choices else ""
        super().__init__(*self.asked.parts, " Choose with ", Option(option), f"{among}.")
        self.args = (asked, option, self.choices, proposal)  # what a pickled copy is made from

    def answer(self, choice: str) -> dict[str, Any]:
        return {self.option: (choice,) if DEFAULTS[self.option] == () else choice}
