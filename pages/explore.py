"""Explore: drag the threshold, and everything follows."""

from functools import partial

from evaluator.tasks.multilabel import MultilabelTask
from evaluator.tasks.tails import reaches_low_rates
from evaluator.ui.screens import band, classes, labels
from evaluator.ui.session import store
from evaluator.ui.widgets import frame, mount
from evaluator.ui.widgets.rate_limit import rate_limit
from evaluator.views.explore.explore_board import explore_board

visitor = store.visitor()
frame.header(visitor, axis_choice=True, says_guesses=True)
if task := visitor.binary:
    band.say_it_is_left_out(visitor)
    mount.threshold_board(visitor, "explore", partial(explore_board, task))
    if reaches_low_rates(task):
        rate_limit(visitor)
elif isinstance(visitor.task, MultilabelTask):
    labels.explore(visitor, visitor.task)
else:
    classes.explore(visitor)
