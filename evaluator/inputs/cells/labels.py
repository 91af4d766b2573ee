"""The label rules. They see only distinct values and their counts, so any engine can supply those."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evaluator.inputs.cells.numbers import MISSING_WORDS
from evaluator.inputs.limits import MAX_CLASSES
from evaluator.inputs.options import Question
from evaluator.notices import InputError, Notice, Option, listed, quoted

#: Labels that say which of them is positive. Korean 양성 is absent: it means both positive and benign.
PAIRS = (
    ("1", "0"), ("1", "-1"), ("true", "false"), ("t", "f"), ("yes", "no"), ("y", "n"),
    ("positive", "negative"), ("pos", "neg"), ("+", "-"),
    ("wahr", "falsch"), ("ja", "nein"), ("vrai", "faux"), ("oui", "non"), ("예", "아니오"),
)  # fmt: skip
IS_POSITIVE = {label: label == pair[0] for pair in PAIRS for label in pair}
#: How a column of flags says yes and no.
BITS = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}
#: Words for a missing value that can also name a class, the likeliest first.
_MAY_BE_CLASSES = ("none", "na", "n/a", "null", "-")
#: What tools write for a case that has no label. Each can be a class too, but is then also predicted.
_NO_LABEL = frozenset(
    {"-1", "-9", "-99", "-100", "-999", "-9999", "255", "999", "9999"}
    | {"unknown", "unlabeled", "unlabelled"}
)
#: The largest share of rows that is "a few strays", where more classes are and are not to be expected.
_FEW, _FEW_UNEXPECTED = 0.05, 0.2
#: What Hugging Face, fastText and Weka put before a label.
_PREFIX = re.compile(r"^(label_|__label__|\d+:(?=.))")
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]0+)?")
_ZERO_OR_ONE_IN_FULL = re.compile(r"(-?\d)\.0+e\+00")  # as numpy.savetxt writes labels

MISSING, STRAY = -1, -2


def spelling(value: object) -> str:
    """A label as it is shown: without stray spaces, and 1.0 as 1."""
    if value is None:
        return ""
    text = " ".join(unicodedata.normalize("NFC", str(value)).strip("\0\ufeff\u200b").split())
    whole = _WHOLE_NUMBER.fullmatch(text) or _ZERO_OR_ONE_IN_FULL.fullmatch(text)
    return whole[1] if whole and not text.endswith(",000") else text


def label_key(value: object) -> str:
    """What two spellings of one label have in common."""
    key = unicodedata.normalize("NFKC", spelling(value)).casefold()
    bare = _PREFIX.sub("", key)
    key = bare if bare == "?" or (bare in IS_POSITIVE and bare.isalpha()) else key
    return key.removesuffix(".") or key


def find_name(wanted: str, names: Collection[str]) -> str | None:
    """The name itself, or else the only one that is the same in another letter case or spelling."""
    alike = [wanted] if wanted in names else [name for name in names if label_key(name) == label_key(wanted)]
    return alike[0] if len(alike) == 1 else None


def is_whole_number(name: str) -> bool:
    return re.fullmatch(r"-?[0-9]{1,18}", name) is not None


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """As scikit-learn orders classes: numbers by value, and otherwise as text."""
    names = list(names)
    return tuple(sorted(names, key=int) if all(map(is_whole_number, names)) else sorted(names))


def in_one_line(labels: Iterable[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(labels)
    return line.getvalue()


def from_one_line(line: str) -> tuple[str, ...]:
    return tuple(map(str.strip, next(csv.reader([line]), [])))


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    #: The number of rows that each class has in the truth.
    sizes: tuple[int, ...]
    notices: tuple[Notice, ...] = ()

    def find(self, value: object) -> int | None:
        """The class that a value stands for: Yes for yes, LABEL_1 or 2:1 for 1, and true for 1 in a pair."""
        key = label_key(value)
        spellings = (spelling(value), key, _PREFIX.sub("", key))
        found = next((self._lookup[text] for text in spellings if text in self._lookup), None)
        if found is None and self.sides and not {key, *self._lookup} >= {"0", "-1"}:
            return self.sides.get(IS_POSITIVE.get(spellings[-1]))
        return found

    def code(self, value: object) -> int:
        """The index of a value's class, or else MISSING or STRAY."""
        found = self.find(value)
        return found if found is not None else MISSING if label_key(value) in MISSING_WORDS else STRAY

    @cached_property
    def sides(self) -> dict[bool | None, int]:
        """The positive (True) and negative (False) class, where the labels themselves say."""
        sides = {IS_POSITIVE.get(label_key(name)): index for index, name in enumerate(self.names)}
        return sides if None not in sides and len(sides) == len(self.names) else {}

    def with_names(self, more: Iterable[str]) -> "Classes":
        """Also classes that have no rows."""
        sizes = dict.fromkeys(more, 0) | dict(zip(self.names, self.sizes, strict=True))
        return _classes(sizes, self.notices)

    @cached_property
    def _lookup(self) -> dict[str, int]:
        exact = {name: index for index, name in enumerate(self.names)}
        return {label_key(name): index for name, index in exact.items()} | exact


def find_classes(
    truth: Mapping[Any, int],
    predicted: Mapping[Any, int] | None = None,
    scored: Collection[str] = (),
    stray_labels: str | None = None,
) -> Classes:
    """The classes among the distinct true and predicted values, each given with its number of rows.

    `scored` are labels that have a score column of their own, which vouches for them as being predicted does.
    """
    seen = observed_classes(truth)
    predicted_places = set(map(seen.find, predicted or ()))
    vouched = {name for place, name in enumerate(seen.names) if place in predicted_places or name in scored}
    trusted = scored if stray_labels == "drop" else vouched
    sizes = _without_missing(dict(zip(seen.names, seen.sizes, strict=True)), trusted)
    if not sizes:
        raise InputError("No rows have a true label.")
    real = _classes(sizes, seen.notices)
    unseen = {value: count for value, count in (predicted or {}).items() if real.code(value) == STRAY}
    only_predicted = observed_classes(unseen)
    occurrences = sizes | dict(zip(only_predicted.names, only_predicted.sizes, strict=True))
    strays = _strays(occurrences, vouched, scored, is_predicted=predicted is not None)
    strays = list(dict.fromkeys([*strays, *_codes_for_no_label(occurrences, vouched)]))
    if strays and stray_labels is None:
        rows = sum(occurrences[name] for name in strays)
        main = listed(in_order(occurrences.keys() - strays))
        text = f"Beside {main}, there is also {listed(strays)}, in {rows:,} of the rows."
        text += " Drop such stray rows, or keep them as classes?"
        raise Question(text, "stray_labels", ("drop", "keep"), "drop")
    kept = [name for name in occurrences if stray_labels == "keep" or name not in strays]
    notices = seen.notices
    if len(sizes) > 2 and (odd := [n for n in sizes if label_key(n) in MISSING_WORDS and n not in scored]):
        text = f"Read as a class, since it is also predicted: {listed(odd)}. To leave it out, set "
        notices += (Notice("missing_as_class", text, Option("stray_labels"), " to 'drop'."),)
    return _classes({name: sizes.get(name, 0) for name in kept}, notices)


def observed_classes(counts: Mapping[Any, int]) -> Classes:
    """Every label that is not empty, with its spellings merged under the commonest."""
    if len(counts) > 4 * MAX_CLASSES:
        raise _too_many(len(counts))
    written: Counter[str] = Counter()
    for value, count in counts.items():
        written[spelling(value)] += count
    del written[""]
    keys = {label_key(name) for name in written} - MISSING_WORDS
    # In an alphabet, a and A are two classes.
    is_alphabet = len(keys) > 2 and all(len(key) == 1 for key in keys)
    one_pair = keys <= IS_POSITIVE.keys() and _has_pair(keys) and not keys >= {"0", "-1"}
    groups: dict[object, list[str]] = {}
    for name, _ in written.most_common():
        key = label_key(name)
        group = IS_POSITIVE[key] if one_pair and key in keys else name if is_alphabet else key
        groups.setdefault(group, []).append(name)
    merged = [f"{listed(names)} are read as one label." for names in groups.values() if len(names) > 1]
    notices = (Notice("labels_merged", " ".join(merged[:5])),) if merged else ()
    return _classes({names[0]: sum(map(written.__getitem__, names)) for names in groups.values()}, notices)


def choose_positive(classes: Classes, wanted: object = None, scored: str | None = None) -> str:
    """The class asked for, or that the labels imply, or `scored`: the one that the score column names."""
    if wanted is not None:
        if (found := classes.find(wanted)) is not None:
            return classes.names[found]
        if len(classes.names) == 1 and spelling(wanted):
            return spelling(wanted)
    elif classes.sides:
        return classes.names[classes.sides[True]] if True in classes.sides else opposite(classes.names[0])
    elif scored is not None:
        return scored
    if len(classes.names) == 1:
        (only,) = classes.names
        text = (
            f"Every case is {quoted(only)}. Is that the positive class, or is it one that has no case here?"
        )
        raise Question(text, "positive", (only, opposite(only)), opposite(only))
    rarest = min(zip(classes.sizes, classes.names, strict=True))[1]
    text = "Which class is positive?" if wanted is None else f"No class is called {quoted(wanted)}."
    raise Question(text, "positive", classes.names, rarest)


def negative_name(classes: Iterable[str], positive: str) -> str:
    others = [name for name in classes if name != positive]
    if len(others) > 1:
        return f"not {positive}"
    return others[0] if others else opposite(positive)


def opposite(name: str) -> str:
    key = label_key(name)
    return next((pair[pair[0] == key] for pair in PAIRS if key in pair), f"not {name}")


def _classes(sizes: Mapping[str, int], notices: tuple[Notice, ...]) -> Classes:
    if len(sizes.keys() - MISSING_WORDS) > MAX_CLASSES:
        raise _too_many(len(sizes))
    names = in_order(sizes)
    return Classes(names, tuple(sizes[name] for name in names), notices)


def _too_many(labels: int) -> InputError:
    text = f"There are {labels:,} different labels; the limit is {MAX_CLASSES:,} classes. Check that "
    return InputError(text, Option("truth"), " and ", Option("predicted"), " are columns of labels.")


def _has_pair(keys: Collection[str]) -> bool:
    return any(positive in keys and negative in keys for positive, negative in PAIRS)


def _without_missing(sizes: dict[str, int], vouched: Collection[str]) -> dict[str, int]:
    """NA or None is a class where it is one of just two labels, or is vouched for."""
    by_key = {label_key(name): name for name in sizes}
    real = by_key.keys() - MISSING_WORDS
    doubtful = [by_key[word] for word in _MAY_BE_CLASSES if word in by_key]
    kept = [name for name in doubtful if name in vouched]
    if len(real) == 1 and not kept:
        kept = doubtful[:1]
    return {name: size for name, size in sizes.items() if label_key(name) in real or name in kept}


def _codes_for_no_label(sizes: Mapping[str, int], vouched: Collection[str]) -> list[str]:
    """However many rows have them. Beside just one other label, -1 is a class, as is a number in a run."""
    codes = [name for name in sizes if label_key(name) in _NO_LABEL and name not in vouched]
    if len(sizes) - len(codes) < 2:
        return [name for name in codes if len(sizes) > len(codes) and name.startswith("-") and name != "-1"]
    return [n for n in codes if not (is_whole_number(n) and str(int(n) - 1) in sizes)]


def is_unlabelled(classes: Classes, predicted: Iterable[object]) -> bool:
    """Whether the only label is a code for none, as in a test set whose labels are hidden."""
    is_code = len(classes.names) == 1 and label_key(classes.names[0]) in _NO_LABEL
    return is_code and label_key(classes.names[0]) not in map(label_key, predicted)


def _strays(
    sizes: Mapping[str, int], vouched: Collection[str], scored: Collection[str], is_predicted: bool
) -> list[str]:
    """A few labels beside two real classes, or beside the classes that have score columns."""
    if len(scored) > 2:
        others, limit = [name for name in sizes if name not in scored], _FEW_UNEXPECTED
    else:
        by_key = {label_key(name): name for name in sizes}
        pairs = [[by_key[key] for key in pair] for pair in PAIRS if by_key.keys() >= set(pair)]
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:2]
        main = max(pairs, key=lambda pair: sum(map(sizes.__getitem__, pair)), default=largest)
        others = [name for name in sizes if name not in main]
        expects_two = not is_predicted or (pairs and not all(map(is_whole_number, others)))
        limit = _FEW_UNEXPECTED if expects_two else _FEW
    are_few = sum(sizes[name] for name in others) <= limit * sum(sizes.values())
    return others if are_few and not any(name in vouched for name in others) else []
