"""Everything that a user has set, as one value. A page, its link, the saved file and a command all use it."""

import json
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from evaluator.inputs.cells import typed
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import opening
from evaluator.notices import InputError, Option, about, listed, quoted
from evaluator.stats.choice.scenario import Cost, Review, Scenario
from evaluator.stats.comparison.matching import Hold
from evaluator.stats.counts import CELLS
from evaluator.stored import changed_fields, validated
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.recalibration import Recalibration
from evaluator.tasks.rule import Rule
from evaluator.tasks.words import LONGEST_NAME, MOST_OPTIONS, Options, Words

FORMAT, VERSION = "threshold-lab-settings", 2
_MOST_BYTES = 1_000_000
_FAULTY = "These settings cannot be read"
LONGEST_TITLE = 120
#: What a report can have after its first page.
SECTIONS = {
    "plain": "In plain words",
    "metrics": "Metrics and curves",
    "goal": "Goal and costs",
    "time": "Over time",
    "calibration": "Calibration",
    "models": "Models compared",
    "groups": "Groups",
}


@dataclass(frozen=True)
class SetAside:
    """What was set for one model, class or label. For a label, None follows what is set for them all."""

    rule: Rule | None = None
    options: Options = field(default_factory=dict)
    words: Words = field(default_factory=Words)
    goal: str | None = None
    confidence: float | None = None
    scenario: Scenario | None = None
    recalibration: Recalibration | None = None


@dataclass(frozen=True, kw_only=True)
class View:
    """How the pages were left. A search can name a case, so none of this goes into a saved file."""

    #: The model or class in view. None is the first model, or all classes.
    focus: str | None = None
    #: Whether the score axis is stretched. None leaves that to the data.
    stretched: bool | None = None
    #: The last goal of each kind, so that trying another loses nothing.
    earlier_goals: Mapping[str, str] = field(default_factory=dict)
    #: The reviews' cost and accuracy, while the band is switched off.
    earlier_review: Review = field(default_factory=Review)

    label_search: str = ""
    label_order: str | None = None

    section: str = "errors"
    #: Whether its errors and groups are at the start of a review band, and not at the threshold.
    at_review: bool = False
    #: The cases that Diagnose lists: a cell or another list, and among many classes their two indices.
    listed: str = "mistakes"
    actual: int | None = None
    called: int | None = None
    search: str = ""
    sort_by: str | None = None
    descending: bool = False
    #: The model that flips start from, and by model the threshold that they start at.
    flips_from: str | None = None
    flips_at: Mapping[str, float] = field(default_factory=dict)
    split_by: str | None = None

    #: The models on Compare, where they were picked, and what is held the same, at which value.
    models: tuple[str, ...] | None = None
    #: Every model that Compare has offered, in order of arrival, which fixes each one's colour.
    models_seen: tuple[str, ...] = ()
    hold: Hold | None = None
    held_at: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Settings:
    read: ReadOptions = field(default_factory=ReadOptions)
    #: Used as it stands on any data. Only without one does the goal choose the threshold.
    rule: Rule | None = None
    goal: str | None = None
    confidence: float | None = None
    scenario: Scenario = field(default_factory=Scenario)
    #: With one, the rule and the options are on the recalibrated scale.
    recalibration: Recalibration | None = None
    words: Words = field(default_factory=Words)
    options: Options = field(default_factory=dict)
    #: The share of clean cases that several labels may flag between them.
    budget: float | None = None
    #: By name, for each model, class or label that is not in view. Under "", for all of them together.
    parts: Mapping[str, SetAside] = field(default_factory=dict)
    #: The report's, and which of `SECTIONS` it has. None for all that apply.
    title: str = ""
    sections: tuple[str, ...] | None = None
    view: View = field(default_factory=View)

    def __post_init__(self) -> None:
        if len(self.options) > MOST_OPTIONS:
            raise InputError(f"There is room for {MOST_OPTIONS} options, not {len(self.options)}.")
        if not all(name.strip() and len(name) <= LONGEST_NAME for name in self.options):
            raise InputError(f"An option needs a name of at most {LONGEST_NAME} characters.")
        if len(self.title) > LONGEST_TITLE:
            raise InputError(f"A title has at most {LONGEST_TITLE} characters, not {len(self.title):,}.")
        for name in self.sections or ():
            if name not in SECTIONS:
                raise InputError(f"A report has no section {quoted(name)}, only {listed(SECTIONS)}.")
        if not (self.budget is None or 0 <= self.budget <= 1):
            raise InputError(f"The budget is a share of clean cases, such as 0.5%, not {self.budget:g}.")
        if not (self.confidence is None or 0 < self.confidence < 1):
            raise InputError(f"The confidence is a share between 0 and 1, not {quoted(self.confidence)}.")

    @property
    def goal_in_force(self) -> str | None:
        """To price both classes without naming a goal is to ask for the lowest cost."""
        return self.goal or ("cost" if self.scenario.prices_both_classes else None)

    @property
    def for_two_classes(self) -> list[str]:
        """The options that were given and that need two classes, by their names in the API and the CLI."""
        scenario = self.scenario
        given = {
            "goal": self.goal,
            "group": self.read.group,
            "review_from": self.rule and self.rule.review_from is not None,
            **{f"cost_{cell}": cost for cell, cost in scenario.costs.items()},
            **{name: getattr(scenario, name) for name in ("currency", "volume", "prevalence", "max_fpr")},
            "review_accuracy": scenario.review and scenario.review.accuracy < 1,
            "cost_review": scenario.review,
        }
        return [name for name, value in given.items() if value]

    def without(self, *names: str) -> Self:
        """With these unset, for every part too."""
        unset: dict[str, Any] = dict.fromkeys(names)
        own: dict[str, Any] = {name: None for name in unset if hasattr(SetAside, name)}
        return replace(self, **unset, parts={name: replace(part, **own) for name, part in self.parts.items()})

    def for_part(self, name: str, **changes: Any) -> Self:
        return replace(self, parts={**self.parts, name: replace(self.parts.get(name, SetAside()), **changes)})

    def with_own_goals(self, goals: Mapping[str, str], confidence: float | None) -> Self:
        """For some labels to be chosen afresh. The confidence guarantees those that have a requirement."""
        settings = self
        for name, goal in goals.items():
            with about(f"For {quoted(name)}: "):
                if "reviewed" in (wanted := parse_goal(goal)).keys:
                    raise InputError("A review band is for one label at a time.")
            level = confidence if wanted.requirements else None
            settings = settings.for_part(name, rule=None, goal=goal, confidence=level)
        return settings

    def guarantees(self, names: Collection[str]) -> bool:
        """Whether any of these labels' own goals has a confidence."""
        return any(self.parts[name].confidence is not None for name in names)

    def refocused(self, leaving: str, entering: str, own: Collection[str]) -> Self:
        """With the settings that each part has for itself changed over. "" is all the parts together."""
        parts, kept = dict(self.parts), {name: getattr(self, name) for name in own}
        # Labels follow what is set for them all, until it is changed for one.
        following = [("rule",), ("goal", "confidence"), ("scenario",)] if "goal" in own else []
        for names in following if leaving else ():
            if all(kept[name] == getattr(parts.get("", SetAside()), name) for name in names):
                kept |= dict.fromkeys(names)
        parts[leaving] = SetAside(**kept)
        back = parts.pop(entering, SetAside(words=replace(self.words, positive="", negative="")))
        taken = {name: getattr(back, name) for name in own}
        for names in following if entering else ():
            if taken[names[0]] is None:
                taken |= {name: getattr(parts.get("", SetAside()), name) for name in names}
        taken["scenario"] = taken.get("scenario", self.scenario) or Scenario()
        return replace(self, **taken, parts=parts)

    def viewing(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        with opening(Path(path)), Path(path).open("rb") as file:
            return cls.from_json(file.read(_MOST_BYTES + 1))

    @classmethod
    def from_json(cls, data: bytes | str) -> Self:
        saved = None
        with suppress(ValueError, RecursionError):
            saved = json.loads(data) if len(data) <= _MOST_BYTES else None
        if not isinstance(saved, dict) or saved.pop("format", None) != FORMAT:
            raise InputError("This is not a settings file that Threshold Lab saved.")
        if (version := saved.pop("version", None)) not in (1, VERSION):
            raise InputError(
                f"These settings are of version {version!r}. This Threshold Lab reads up to {VERSION}."
            )
        return cls.from_dict(_from_version_1(saved) if version == 1 else saved)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """Whatever is left out keeps its default."""
        rest = dict(saved)
        rule = {part.name: rest.pop(part.name, None) for part in fields(Rule)}
        found = replace(
            validated(cls, rest, _FAULTY),
            rule=None if rule["threshold"] is None else validated(Rule, rule, _FAULTY),
        )
        for goal in (
            found.goal,
            rule["tuned_for"] if found.rule else None,
            *found.view.earlier_goals.values(),
            *(part.goal for part in found.parts.values()),
        ):
            if goal is not None:
                parse_goal(goal)
        return found

    def to_dict(self) -> dict[str, Any]:
        """Only what differs from the defaults, with the rule's fields at the top level."""
        saved = changed_fields(self)
        return {**saved.pop("rule", {}), **saved}

    def to_json(self) -> str:
        saved = {"format": FORMAT, "version": VERSION, **replace(self, view=View()).to_dict()}
        return json.dumps(saved, indent=2, ensure_ascii=False)


def _from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Its one goal was also the one that had chosen the threshold. A cost or a score could stand bare."""
    if saved.get("tuned_on"):
        saved |= {"tuned_for": saved.get("goal"), "tuned_confidence": saved.get("confidence")}
    if isinstance(scenario := saved.get("scenario"), dict):
        scenario |= {c: {"fixed": scenario[c]} for c in CELLS if isinstance(scenario.get(c), int | float)}
    if isinstance(read := saved.get("read"), dict) and isinstance(read.get("scores"), str):
        read["scores"] = [read["scores"]]
    return saved


def amended(scenario: Scenario, changes: Mapping[str, Any], columns: Collection[str] = ()) -> Scenario:
    """Changes are as typed, by the names of the API and the CLI, such as `cost_fp`. None changes nothing.

    A cost that is one of `columns`, or no number, names a column.
    """
    readers: dict[str, Callable[[Any], Any]] = {
        "currency": str,
        "prevalence": typed.number,
        "max_fpr": typed.number,
        "volume": typed.cases,
    }
    found: dict[str, Any] = {"currency": scenario.currency, "review": scenario.review}
    for name in (*readers, *(f"cost_{cell}" for cell in CELLS), "cost_review", "review_accuracy"):
        if (given := changes.get(name)) is None:
            continue
        with about(Option(name), ": "):
            if name in readers:
                found[name] = readers[name](given)
            elif name == "review_accuracy":
                found["review"] = replace(found["review"] or Review(), accuracy=typed.number(given))
            elif name == "cost_review":
                cost, found["currency"] = typed.amount(given, found["currency"])
                found["review"] = replace(found["review"] or Review(), cost=cost)
            elif _names_a_column(given, found["currency"], columns):
                found[name.removeprefix("cost_")] = Cost(column=given)
            else:
                fixed, found["currency"] = typed.amount(given, found["currency"])
                found[name.removeprefix("cost_")] = Cost(fixed)
    return replace(scenario, **found)


def _names_a_column(cost: object, currency: str, columns: Collection[str]) -> bool:
    if not isinstance(cost, str) or cost in columns:
        return isinstance(cost, str)
    try:
        typed.amount(cost, currency)
    except typed.NotANumber:
        return True
    return False
