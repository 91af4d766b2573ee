"""A draft of the methods paragraph. It says only what was done to this data, and what the table reports."""

from collections.abc import Iterator
from importlib.metadata import version

from evaluator import formats
from evaluator.notices import InputError, Option
from evaluator.stats.calibration.cross_fit import FOLDS, has_own_folds
from evaluator.stats.comparison.area_tests import is_plain_delong
from evaluator.tasks.goal_reader import parse_goal
from evaluator.tasks.point import Point
from evaluator.tasks.recalibrated import RecalibratedTask
from evaluator.tasks.result import Result

_REFERENCES = {
    "Newcombe 1998": "Newcombe RG. Two-sided confidence intervals for the single proportion: comparison of "
    "seven methods. Statistics in Medicine 1998;17:857–872.",
    "DeLong et al. 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. "
    "Biometrics 1988;44:837–845.",
}
_HELD = {
    "threshold": "threshold",
    "recall": "sensitivity",
    "false_alarm_rate": "specificity",
    "number_flagged": "number of positive calls",
    "flagged": "proportion of positive calls",
}


def methods(result: Result) -> str:
    """The paragraph, then its references. What only the author can know is in square brackets."""
    if (point := result.point) is None:
        raise InputError(
            f"The methods are for one {result.task.part} at a time. Pick it with ", Option("positive"), "."
        )
    sentences = [
        *_data(point),
        *_scores(point),
        *_threshold(point),
        *_intervals(point),
        *_models(result, point),
        f"Analyses used Threshold Lab {version('threshold-lab')}.",
    ]
    paragraph = " ".join(sentences)
    cited = [reference for name, reference in _REFERENCES.items() if f"({name})" in paragraph]
    return "\n\n".join([paragraph, "\n".join(cited)]) + "\n"


def _data(point: Point) -> Iterator[str]:
    dataset, table = point.task.original.dataset, point.task.original.observed
    rows, source = dataset.predictions, dataset.source
    structure, options = source.structure, source.options
    size = formats.plural(rows.rows if rows.sampled else table.total, "case")
    if structure.subjects is not None and not options.per_subject:
        size += f" from {formats.plural(structure.subjects, 'subject')}"
    if rows.sampled:
        size += f", weighted by their sampling weights to {formats.count(table.total)}"
    split = f"the {' and '.join(structure.evaluated)} split: " if structure.splits else ""
    yield (
        f"Performance was evaluated on {split}{size}, of which {formats.count(table.positives.total)} "
        f"({formats.percent(table.prevalence)}) were of the positive class (“{dataset.positive}”)."
    )
    if options.where:
        yield f"Only rows that met these conditions were used: {'; '.join(options.where)}."
    if source.dropped:
        aside = sum(structure.aside.values())
        which = (
            [f"{formats.plural(aside, 'row')} of the {' and '.join(structure.aside)} split"] if aside else []
        )
        if unusable := source.dropped - aside:
            which.append(f"{formats.plural(unusable, 'row')} [give the reasons, from the notices]")
        yield f"That leaves out {' and '.join(which)}."
    if options.per_subject:
        score = "highest" if options.per_subject == "max" else "mean"
        yield f"Each subject was one case, with the {score} of its scores."
    if structure.folds is not None:
        yield f"Predictions were pooled over {len(structure.folds.labels)} cross-validation folds."


def _scores(point: Point) -> Iterator[str]:
    task = point.task
    options = task.source.options
    if options.score_means == "predicted":
        yield "Confidences in the predicted class were converted to scores for the positive class."
    if (options.score_means == "negative") != (task.in_view in options.reverse):
        yield "Scores were reversed, so that higher values indicate the positive class."
    if isinstance(task, RecalibratedTask):
        yield f"Scores were recalibrated by {task.asked.method} regression, {_fitted_where(task)}."
    if task.original.table.binned:
        yield "Scores were counted in bins, and cases within a bin were treated as tied."


def _fitted_where(task: RecalibratedTask) -> str:
    if task.basis != "cross-fitted":
        return (
            f"fitted to {'the validation split' if task.basis == 'validation' else 'other data [say which]'}"
        )
    folds = "the same" if has_own_folds(task.before.dataset.predictions) else FOLDS
    return f"cross-fitted in {folds} folds, so that no case's score came from a fit to that case"


def _threshold(point: Point) -> Iterator[str]:
    task, rule = point.task, point.rule
    if not task.has_scores:
        yield "The model's predicted labels were compared with the true ones."
        return
    yield f"A case was called positive if its score was {formats.exact(rule.threshold)} or more."
    if rule.review_from is not None:
        yield (
            f"Scores from {formats.exact(rule.review_from)} to below the threshold were sent to review, "
            "and count as negative calls in the measures of accuracy."
        )
    if rule.tuned_on is None:
        yield "[Say how this threshold was chosen, and whether that was before the data were seen.]"
        return
    is_same_data = task.flatters(rule)
    where = "the validation split" if task.tuning.flatters(rule) else "other data [say which]"
    how = f"The threshold was chosen on {'the same cases' if is_same_data else where}"
    if rule.tuned_for:
        how += f" for {parse_goal(rule.tuned_for).name}"
    if rule.tuned_confidence:
        how += f", with each requirement met at {100 * rule.tuned_confidence:g}% one-sided confidence"
    yield f"{how}."
    if rule.tuned_for and "cost" in parse_goal(rule.tuned_for).keys:
        yield "[Give the cost of each outcome.]"
    if is_same_data:
        yield "Estimates at that threshold are therefore optimistic, and the intervals do not allow for this."


def _intervals(point: Point) -> Iterator[str]:
    task = point.task
    table, assumed = task.table, task.scenario.prevalence
    shares = "Sensitivity and specificity" if assumed else "Sensitivity, specificity and predictive values"
    yield (
        f"{shares} are given with 95% confidence intervals by Wilson's score method with continuity "
        "correction (Newcombe 1998)."
    )
    if table.sampled:
        yield (
            "These used Kish's effective sample size, and were widened where gamma limits for the weighted "
            "counts were wider; strata were not modelled."
        )
    if assumed:
        yield (
            f"Predictive values were standardised to a prevalence of {formats.percent(assumed)}, taken as "
            "known, with intervals from gamma limits for each cell of the two-by-two table."
        )
    yield "Intervals for likelihood ratios combine the limits of their two proportions on the log scale."
    if table.has_subjects:
        yield "Cases of one subject were treated as clustered, by dividing sample sizes by the design effect."
    if task.has_scores and table.has_both_classes:
        variance = (
            "a nonparametric variance for clustered data"
            if table.has_subjects
            else f"{'a weighted form of ' * table.sampled}DeLong's variance (DeLong et al. 1988)"
        )
        yield (
            f"The interval for the area under the empirical ROC curve (AUC) used {variance} on the logit "
            "scale with a t quantile, and was widened to allow for two unseen cases at the extreme ranks."
        )


def _models(result: Result, point: Point) -> Iterator[str]:
    if (lineup := result.lineup) is None:
        return
    hold, _ = lineup.operating_point(point.threshold, result.settings.view)
    count = len(lineup.everyone)
    yield f"The {count} models were compared at the same {_HELD[hold]}" + (
        "."
        if hold == "threshold"
        else f", as nearly as ties allowed; the threshold above is for {lineup.own}."
    )
    contest = lineup.contest
    if is_plain_delong(contest):
        test = "DeLong's paired test (DeLong et al. 1988)"
    else:
        kind = "a paired" if contest.paired else "an unpaired"
        test = f"{kind} t test on those variances, with an allowance for small samples"
    correction = ", with Bonferroni's correction over all pairs" if count > 2 else ""
    yield f"AUCs were compared by {test}{correction}."
