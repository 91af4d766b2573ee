"""What a column's name says: the role it may have, and the class it may be the score of."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from evaluator.inputs.cells.labels import IS_POSITIVE, Classes

Words = tuple[str, ...]


@dataclass(frozen=True)
class NameRule:
    role: str
    #: Among the columns of a role, only those of the lowest rank compete.
    rank: int
    #: What the column must hold; see `Column.holds`.
    holds: str
    #: Searched for as whole words in the name, which is in lower case with its words apart: "y true".
    pattern: str


_PREDICTED = r"pred|preds|predict|predicted|predictions?|y ?hat|ypred|scored|guess|예측\w*|vorhersage"
#: Names that say a score is how sure the model is of its own answer.
CONFIDENCE = r"^prediction score$|confidence|conf|certainty|(max|top)( 1)? (prob\w*|score)|신뢰도"
#: Names of what lists the classes in the order of their scores.
CLASS_LIST = (
    r"labels|classes|categories|(class|label|target) (names|order|list|map|mapping)"
    r"|id 2 label|label 2 id|class to idx"
)

#: A column gets its role from the first rule that both its name and its values fit.
RULES = (
    NameRule(
        "score", 2, "numbers", r"raw prediction|logits?|log odds|margins?|decision (function|value|score)"
    ),
    NameRule(
        "score",
        1,
        "numbers",
        rf"{CONFIDENCE}|probs?|probas?|\w*probabilit\w+|yprob|scores?|p ?hat|^p( \d+)?$",
    ),
    NameRule("score", 1, "numbers", r"\w*확률|\w*점수|wahrscheinlichkeit"),
    NameRule("score", 1, "fractions", rf"{_PREDICTED}|^p|output|risk|likelihood|propensity|model"),
    NameRule("predicted", 1, "labels", _PREDICTED),
    NameRule(
        "truth",
        1,
        "labels",
        r"\w*truth|y ?true|^true(label|class)?|true$|actuals?|gold|gt|observed|^obs$|실제\w*|정답",
    ),
    NameRule(
        "truth", 2, "labels", r"^(labels?|targets?|class|y|y test|y val|outcome|reference|라벨|레이블)$"
    ),
    NameRule(
        "truth", 3, "labels", r"labels?|target|outcome|diagnosis|^class (name|id|idx|index)$|^response$"
    ),
    NameRule("id", 1, "anything", r"id$|^id|uuid|^key$|^file ?(name|path)$|아이디|\w*번호"),
    NameRule("id", 2, "codes", r"index$|idx$|^unnamed|^row|^obs$|(no|nr|number)$"),
    NameRule("weight", 1, "numbers", r"^(sample |sampling |case )?(weights?|wt|w)$|가중치"),
    NameRule("count", 1, "counts", r"^(n|count|counts|freq|frequency|cases|건수)$"),
    NameRule(
        "group", 1, "labels", r"group|segment|gender|sex|race|region|site|cohort|fold|resample|split|성별"
    ),
)

#: Words that stand beside the class in the name of its score column.
_SCORE_WORDS = re.compile(
    rf"{_PREDICTED}|p|pr|probs?|probas?|probabilit\w+|scores?|logits?|confidence|class|label|of|확률"
)
_NEGATIONS = ("not", "non", "no")
_WORD = re.compile(r"(?<![^\W_])-\d+|\d+|[^\W\d_]+")


def words(name: str) -> Words:
    """'P (Class=isSpam)' as p, class, is, spam. The #2 of a repeated name and the .0 of a number go."""
    return _words(name[:200])


@lru_cache(maxsize=4096)  # each name of a wide table is asked about some thirty times
def _words(name: str) -> Words:
    text = re.sub(r" #\d+$|(?<=\d)\.0\b", "", unicodedata.normalize("NFKC", name))
    return tuple(_WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()))


def says(name: str, pattern: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", " ".join(words(name))) is not None


def is_named(name: str, pattern: str) -> bool:
    """Whether the whole name fits, in lower case and with its words apart."""
    return re.fullmatch(pattern, " ".join(words(name))) is not None


def may_have_role(name: str, *roles: str) -> bool:
    return any(rule.role in roles for rule in rules_for(name))


def rules_for(name: str) -> tuple[NameRule, ...]:
    spaced = " ".join(words(name))
    return tuple(rule for rule in RULES if re.search(rf"\b(?:{rule.pattern})\b", spaced))


@dataclass(frozen=True)
class Mention:
    """A class in a column's name, and the words around it, which the other classes' columns share."""

    label: str
    before: Words
    after: Words


class ClassFinder:
    """Finds the class that a column is named after: p1, .pred_good, P (Class=spam) or just iris-setosa."""

    def __init__(self, classes: Classes, truth_name: str) -> None:
        self._classes = classes
        self._truth_words = words(truth_name)
        implied = {word: classes.find(word) for word in IS_POSITIVE if len(word) > 1 or word.isdigit()}
        self._labels: dict[Words, list[str]] = {}
        for name in classes.names:
            self._labels.setdefault(words(name), []).append(name)
        for word, index in implied.items():
            if index is not None:
                self._labels.setdefault((word,), [classes.names[index]])
        if False in classes.sides:  # where is_fraud is 0 or 1, p_not_fraud is the score of 0
            subject = tuple(word for word in self._truth_words if word not in ("is", "has"))
            for negation in _NEGATIONS if subject else ():
                self._labels.setdefault((negation, *subject), [classes.names[classes.sides[False]]])

    def mention(self, column: str) -> Mention | None:
        if column in self._classes.names:
            return Mention(column, (), ())
        model, _, last = column.removesuffix(")").rpartition(" (")
        if model and last in self._classes.names and not last.isdigit():  # Tree (yes), as Orange writes
            return Mention(last, words(model), ())
        name = words(column)
        for length in range(len(name), 0, -1):  # the longest first: "not spam" before "spam"
            for start in range(len(name) - length, -1, -1):
                before, found, after = name[:start], name[start : start + length], name[start + length :]
                if found in self._labels and self._is_meant(before, "".join(found), after):
                    labels = self._labels[found]
                    if len(labels) > 1:  # <=50K and >50K have the same words
                        labels = [label for label in labels if label in column]
                    return (
                        self._unless_negated(Mention(max(labels, key=len), before, after)) if labels else None
                    )
        return None

    def _is_meant(self, before: Words, label: str, after: Words) -> bool:
        """A label like 1, y or no turns up in names by chance, so it counts only in the usual places."""
        if label not in IS_POSITIVE and not label.isdigit() and len(label.encode()) > 2:
            return True
        if before:
            return all(map(self._is_usual, (before[-1], *after)))
        return all(map(self._is_usual, after)) and not (after and label in ("y", "p"))

    def _is_usual(self, word: str) -> bool:
        return word in self._truth_words or _SCORE_WORDS.fullmatch(word) is not None

    def _unless_negated(self, mention: Mention) -> Mention | None:
        if not mention.before or mention.before[-1] not in _NEGATIONS:
            return mention
        others = [name for name in self._classes.names if name != mention.label]
        return Mention(others[0], mention.before[:-1], mention.after) if len(others) == 1 else None
