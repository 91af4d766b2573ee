"""Settles every option that the user left open, or stops at the first that needs an answer."""

from dataclasses import replace
from typing import Any

import numpy as np

from evaluator.inputs.cells.columns import Column
from evaluator.inputs.cells.labels import (
    STRAY,
    Classes,
    choose_positive,
    find_classes,
    in_order,
    is_unlabelled,
    is_whole_number,
    label_key,
    observed_classes,
)
from evaluator.inputs.cells.names import CONFIDENCE, ClassFinder, says
from evaluator.inputs.cells.numbers import MISSING_WORDS
from evaluator.inputs.options import COLUMN_OPTIONS, Question, ReadOptions
from evaluator.inputs.roles import candidates, evidence
from evaluator.inputs.roles.candidates import best_named, names_of, share_of_classes
from evaluator.inputs.roles.class_columns import are_class_columns, find_class_columns, match_classes
from evaluator.inputs.roles.evidence import could_be_confidence
from evaluator.inputs.roles.meaning import score_meaning
from evaluator.inputs.roles.truth import check_is_truth, find_truth
from evaluator.inputs.roles.unpacking import unpacked
from evaluator.inputs.table import Table, submitted
from evaluator.notices import InputError, Notice, Option, listed, quoted

#: Of a wide table's numbers, and of its columns that could be predicted labels.
_MOST_CHECKED, _MOST_CALLS = 20, 5


class Roles:
    """`options` fills up as `settle` goes, so it holds what is known even after an error."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table = unpacked(table, options)
        self.options = replace(
            options.over(table.counted.options) if table.counted else options, sheet=table.sheet
        )
        self._given = self.options
        self.notices: list[Notice] = []
        self.classes = Classes((), ())
        #: With one score per class, the class of each.
        self.score_classes: list[str] = []

    def settle(self) -> None:
        self.settle_columns()
        self._settle_classes()
        self._settle_meaning()
        self.settle_extras()

    def settle_columns(self) -> None:
        """Which columns hold the truth and the model's output."""
        is_truth_inferred = self.options.truth is None
        self._check_given_columns()
        self._settle_truth()
        is_vouched_for = not is_truth_inferred or self.truth.name in self.table.truth_columns
        try:
            self._settle_outputs()
        except Question as question:  # a doubt about the truth comes first, since the rest depends on it
            if not is_vouched_for and question.option == "scores" and question.proposal:
                check_is_truth(self.truth, [self.table.columns[question.proposal]], None, self._free())
            raise
        if not is_vouched_for:
            self._check_truth()

    def _check_truth(self) -> None:
        models = [self.scores] if self.options.score_means == "classes" else [[s] for s in self.scores]
        if not models:  # a score that its name hides gives a prediction away just as well
            unnamed = [c for c in self._free() if c.role is None and c.holds("fractions")]
            models = [
                [],
                *([c] for c in unnamed[:_MOST_CHECKED] if len(c.sample) >= 2 * evidence.FEWEST_ROWS),
            ]
        try:
            for scores in models:
                check_is_truth(self.truth, scores, self.column("predicted"), self._free())
        except InputError:
            self._set(truth=None, predicted=self._given.predicted)
            raise

    def column(self, option: str) -> Column | None:
        name = getattr(self.options, option)
        return None if name is None else self.table.columns[name]

    @property
    def scores(self) -> list[Column]:
        return [self.table.columns[name] for name in self.options.scores]

    def class_of(self, score: Column) -> str | None:
        """The class that a score column is named after."""
        mention = self._finder.mention(score.name)
        return mention.label if mention and self.classes.find(mention.label) is not None else None

    def _set(self, **settled: Any) -> None:
        self.options = replace(self.options, **settled)

    def _free(self) -> list[Column]:
        taken = {*self.options.scores, *(getattr(self.options, option) for option in COLUMN_OPTIONS)}
        return [column for name, column in self.table.columns.items() if name not in taken]

    def _note_guess(self, option: str, column: Column, what: str, caveat: str = "") -> None:
        text = f"Column {quoted(column.name)} is taken as {what}, going by its values (see "
        self.notices.append(Notice("role_inferred", text, Option(option), f").{caveat}"))

    def _check_given_columns(self) -> None:
        for option in COLUMN_OPTIONS:
            if (name := getattr(self.options, option)) is not None:
                self._set(**{option: self._named(name, option)})
        self._set(scores=tuple(dict.fromkeys(self._named(name, "scores") for name in self.options.scores)))
        options = self.options
        options.check_agreement()
        if options.truth is not None and options.truth in (*options.scores, options.predicted):
            raise InputError(f"Column {quoted(options.truth)} cannot be both the truth and the prediction.")

    def _named(self, name: str, option: str) -> str:
        """Where a submission and its file of true labels share a name, an output is the submission's."""
        name = self.table.column(name, option).name
        is_shared = name in self.table.truth_columns and submitted(name) in self.table.columns
        return submitted(name) if is_shared and option in ("scores", "predicted") else name

    def _settle_truth(self) -> None:
        if (truth := self.column("truth")) is None:
            joined = [column for column in self._free() if column.name in self.table.truth_columns]
            free = joined or self._free()
            truth = find_truth(free, [c for c in self.table.columns.values() if c not in free])
            self._set(truth=truth.name)
            if truth.role is None:
                self._note_guess("truth", truth, "the true labels")
        if truth.holds("fractions") and len(truth.keys) >= min(10, max(3, len(truth.sample))):
            text = f"Column {quoted(truth.name)} holds measurements or scores, not true labels ("
            raise InputError(text, Option("truth"), ").")
        self.truth = truth
        self.classes = observed_classes(truth.labels.counts)
        self._finder = ClassFinder(self.classes, truth.name)

    def _settle_outputs(self) -> None:
        options, classes = self.options, self.classes
        numeric = [c for c in self._free() if c.role in (None, "score", "predicted") and c.holds("numbers")]
        numeric = [column for column in numeric if column.name not in self.table.truth_columns]
        if not options.scores:
            numeric = self._without_leaks(numeric)
            self._find_named_scores(numeric)
        elif options.score_means is None and are_class_columns(self.scores, classes, self._finder):
            self._set(score_means="classes")
        unnamed = [] if self.options.scores else candidates.unnamed_scores(numeric, self.truth, classes)
        # Options that name the score and what it speaks for leave predicted labels nothing to settle.
        free = (
            self._free()
            if options.score_means not in ("positive", "negative") or not options.scores
            else best_named(self._free(), "predicted")[:1]
        )
        if options.predicted is None and (
            predicted := candidates.find_predicted(free, self.truth, classes, self.scores or unnamed[-1:])
        ):
            self._set(predicted=predicted.name)
            if predicted.role != "predicted":
                self._note_guess("predicted", predicted, "the predicted labels")
        if not self.options.scores and options.predicted is None:
            self._find_unnamed_score(unnamed)
        if any(score.sample.ndim > 1 for score in self.scores):
            if len(self.scores) > 1:
                raise InputError("A column of vectors must be the only ", Option("scores"), ".")
            self._set(score_means="classes")

    def _without_leaks(self, numeric: list[Column]) -> list[Column]:
        doubted = ([c for c in numeric if c.role == "score"] + [c for c in numeric if c.role is None])[
            :_MOST_CHECKED
        ]
        others = [
            c for c in self._free() if c.role in (None, "truth", "predicted") and not c.holds("fractions")
        ]
        calls = [
            c
            for c in [*filter(None, [self.column("predicted")]), *others]
            if candidates.has_classes(c, self.classes)
        ]
        leaks = [
            column
            for column in doubted
            if any(
                evidence.is_made_from_truth(column, self.truth, c, self.classes) for c in calls[:_MOST_CALLS]
            )
        ]
        for column in (column for column in leaks if column.role == "score"):
            text = (
                f"Column {quoted(column.name)} is not used as a score: it tells right calls from wrong ones"
            )
            self.notices.append(
                Notice("score_from_truth", f"{text} perfectly, so it was made from the truth.")
            )
        return [column for column in numeric if column not in leaks]

    def _find_named_scores(self, numeric: list[Column]) -> None:
        named = candidates.named_scores(numeric, self.classes, self._finder)
        sets = find_class_columns(numeric, self.classes, self._finder)
        options = self.options
        if options.predicted is not None and options.score_means is None and self._has_two_classes():
            # Predicted labels that were asked for are what is evaluated; only their confidence adds to them.
            sets, named = [], [column for column in named if says(column.name, CONFIDENCE)]
        rivals = [c for c in named if all(c not in s for s in sets) and not says(c.name, CONFIDENCE)]
        if len(sets) == 1 and (len(sets[0]) > 2 or not rivals or _repeats_one_of(rivals, sets[0])):
            self._set(scores=names_of(sets[0]), score_means="classes")
            return
        named = list(dict.fromkeys([*(columns[-1] for columns in sets), *named]))
        if len(named) > 1:
            likeliest = max(named, key=lambda column: column.holds("shares")).name
            text = "Which column holds the scores? Several can be compared as models."
            raise Question(text, "scores", names_of(named), likeliest)
        self._set(scores=names_of(named))
        if named and not evidence.is_models_output(named[0]):
            text = f"Column {quoted(named[0].name)} is taken as the scores, going by its name (see "
            caveat = "). It may be a measurement, and no model's output."
            self.notices.append(Notice("maybe_a_measurement", text, Option("scores"), caveat))

    def _has_two_classes(self) -> bool:
        """Apart from strays."""
        if self.truth.class_count <= 2:
            return True
        predicted = self.column("predicted")
        counts = predicted.labels.counts if predicted else None
        return (
            len(find_classes(self.truth.labels.counts, counts, (), self.options.stray_labels or "drop").names)
            <= 2
        )

    def _find_unnamed_score(self, unnamed: list[Column]) -> None:
        if self.options.predicted is not None:
            predicted = self.table.columns[self.options.predicted]
            borne_out = [
                column
                for column in unnamed[:_MOST_CHECKED]
                if column.holds("fractions")
                and (evidence.follows(predicted, [column]) or evidence.is_confidence_in(predicted, column))
                and (
                    column.holds("shares")
                    or (
                        len(column.sample) >= 2 * evidence.FEWEST_ROWS
                        and evidence.follows(predicted, [column])
                    )
                )
            ]
            if len(borne_out) == 1 and evidence.follows(predicted, borne_out):
                self._set(scores=names_of(borne_out))
                self._note_guess("scores", borne_out[0], "the scores")
            elif borne_out:
                text = "Is one of these the scores? If not, use the predicted labels alone by giving "
                raise Question(
                    (text, Option("predicted"), "."), "scores", names_of(borne_out), borne_out[-1].name
                )
        # Whole numbers that never repeat are as likely an id.
        elif len(unnamed) == 1 and (
            unnamed[0].holds("fractions") or len(unnamed[0].keys) < len(unnamed[0].sample)
        ):
            self._set(scores=names_of(unnamed))
            self._note_guess(
                "scores", unnamed[0], "the scores", " It may be a measurement, and no model's output."
            )
        elif len(unnamed) > 1:
            likeliest = max(
                unnamed[::-1][:_MOST_CHECKED],
                key=lambda c: (c.holds("shares"), evidence.relation(self.truth, c)),
            ).name
            raise Question("Which column holds the scores?", "scores", names_of(unnamed), likeliest)
        else:
            asked = ("No column looks like scores or predicted labels (", Option("predicted"), ").")
            raise candidates.none_found("scores", self._free(), *asked)

    def _settle_classes(self) -> None:
        means, predicted = self.options.score_means, self.column("predicted")
        if is_unlabelled(self.classes, predicted.keys if predicted else ()) and self.options.positive is None:
            text = (
                f"Every label in {quoted(self.truth.name)} is {listed(self.classes.names)}, a code for none."
            )
            raise InputError(
                f"{text} If it is a class here, name the positive one with ", Option("positive"), "."
            )
        if predicted and self._differs_in_labels(predicted):
            needs_them = (
                len(self.scores) == 1
                and not means
                and (self.truth.class_count > 2 or could_be_confidence(self.scores[0].sample))
            )
            if means == "predicted" or needs_them or not self.scores:
                raise InputError(
                    f"The predicted labels in {quoted(predicted.name)} ({listed(in_order(predicted.keys))}) "
                    f"are not the classes of {quoted(self.truth.name)} ({listed(self.classes.names)}). "
                    "Write both in the same way, or choose other columns with ",
                    *(Option("truth"), " and ", Option("predicted"), ". To score them as they are, set "),
                    *(Option("stray_labels"), " to 'keep'."),
                )
            predicted = None
            self._set(predicted=None)
        scored = [label for score in self.scores if (label := self.class_of(score))]
        width = sum(score.sample[:1].size for score in self.scores)
        if means == "classes" and width < 2:
            text = " is 'classes', which needs a column for each class in "
            raise InputError(Option("score_means"), text, Option("scores"), ".")
        if means == "classes" and width >= self.truth.class_count:
            names = self.classes.names
            # A vector with a place for None as well vouches for it, unless the labels number the places.
            has_room = len(self.scores) == 1 and width == len(names) and not any(map(is_whole_number, names))
            scored += [name for name in names if has_room or name.casefold() not in MISSING_WORDS]
        stated = self.scores[0].class_order if means == "classes" else ()
        scored += [self.classes.names[place] for place in map(self.classes.find, stated) if place is not None]
        counts = self._predicted_counts(predicted, width) if predicted else None
        self.classes = find_classes(self.truth.labels.counts, counts, scored, self.options.stray_labels)
        if means == "classes":
            finder = ClassFinder(self.classes, self.truth.name)
            self.score_classes, notices = match_classes(
                self.scores,
                self.classes,
                finder,
                self.truth,
                predicted,
                self.options.class_order,
                self.table.class_order,
            )
            self.classes = self.classes.with_names(self.score_classes)
            self.notices += notices
        self.notices += self.classes.notices

    def _differs_in_labels(self, predicted: Column) -> bool:
        """Whether the two columns have other sets of labels, beyond a class that one happens to lack."""
        if self.truth.class_count < 2 or (self.options.stray_labels == "keep" and not self.scores):
            return False
        if not share_of_classes(predicted, self.classes):
            return self.options.stray_labels != "keep" or len(self.classes.names) <= 2
        foreign = [value for value in predicted.keys if self.classes.code(value) == STRAY]
        called = set(map(self.classes.find, predicted.labels.counts))
        if (
            not foreign
            or called >= set(range(len(self.classes.names)))
            or self.options.stray_labels == "keep"
        ):
            return False
        every = self.classes.with_names(foreign)
        actual, calls = (column.sample_classes(every) for column in (self.truth, predicted))
        is_large = len(actual) >= 3 * len(self.classes.names)
        are_many = min(np.mean(~np.isin(calls, actual)), np.mean(~np.isin(actual, calls))) >= 0.2
        return (
            bool(is_large and are_many)
            or evidence.better_matching(actual, calls, len(every.names)) is not None
        )

    def _predicted_counts(self, predicted: Column, width: int) -> dict[Any, int]:
        """The predicted labels' counts, without an NA that only marks the rows that got no score."""
        labels = predicted.labels
        counts = dict(labels.counts)
        for code, value in enumerate(labels.values if self.scores else ()):
            if label_key(value) in MISSING_WORDS - {""}:
                scores = self.scores[0].parsed(self.options.decimal).values[labels.codes == code]
                has_no_column = 1 < width <= self.truth.class_count
                if has_no_column or np.isnan(scores).all():
                    del counts[value]
        return counts

    def _settle_meaning(self) -> None:
        means, scores, predicted = self.options.score_means, self.scores, self.column("predicted")
        if means == "predicted" and (predicted is None or len(scores) != 1):
            text = ", and the labels that it belongs to in "
            raise InputError("A confidence needs one ", Option("scores"), text, Option("predicted"), ".")
        named = set() if means == "classes" else {self.class_of(score) for score in scores}
        scored = next(iter(named)) if len(named) == 1 else None
        many = len(self.classes.names) > 2
        if many and predicted and len(scores) == 1 and not (means or scored):
            if self.options.positive is not None and not says(scores[0].name, CONFIDENCE):
                text = (
                    f"Is {quoted(scores[0].name)} the score of the positive class, or of the predicted label?"
                )
                raise Question(text, "score_means", ("positive", "predicted"), "predicted")
            means = "predicted"
            self._set(score_means=means)
        if many and self.options.positive is None and (means in ("classes", "predicted") or not scores):
            return
        positive = choose_positive(
            self.classes, self.options.positive, None if means == "negative" else scored
        )
        self._set(positive=positive)
        if scores and means is None:
            self._set(score_means=self._direction(positive, predicted))

    def _direction(self, positive: str, predicted: Column | None) -> str:
        for score in self.scores:
            if (label := self.class_of(score)) not in (None, positive):
                text = (
                    f"Column {quoted(score.name)} is named after {quoted(label)}, but the positive class is "
                    f"{quoted(positive)}. Which does a high score speak for? 'negative' takes 1 - p."
                )
                raise Question(text, "score_means", ("negative", "positive"), "negative")
        score = self.scores[0]
        if predicted is None or len(self.scores) > 1 or self.class_of(score):
            return "positive"
        values, labels = score.parsed(self.options.decimal).values, predicted.labels.coded(self.classes)
        flagged = labels == self.classes.find(positive)
        is_certain = (
            predicted.role is not None or self._given.predicted is not None or not predicted.holds("numbers")
        )
        return score_meaning(
            score.name, values[flagged], values[~flagged & (labels >= 0)], positive, is_certain
        )

    def settle_extras(self) -> None:
        free = self._free()
        if self.options.id is None and (ids := best_named(free, "id")):
            self._set(id=ids[0].name)
        if self.options.weight is None and self.options.count is None:
            for option in ("weight", "count"):
                for column in best_named(free, option)[:1]:
                    text = f"Column {quoted(column.name)} is not applied. To weigh by it, use "
                    self.notices.append(Notice("weights_unused", text, Option(option), "."))


def _repeats_one_of(rivals: list[Column], columns: list[Column]) -> bool:
    return all(any(np.array_equal(r.sample, c.sample, equal_nan=True) for c in columns) for r in rivals)
