"""Explore: drag the threshold, and everything follows."""

from evaluator.inputs.dataset import MulticlassDataset
from evaluator.ui import classes, frame, mount, state
from evaluator.views.explore import explore_board

workspace = state.workspace()
if workspace.analysis is None and isinstance(workspace.dataset, MulticlassDataset):
    classes.explore(workspace, workspace.dataset)
else:
    analysis = frame.two_class_header(workspace, axis_choice=True)
    mount.threshold_board(
        workspace, "explore", lambda include: explore_board(analysis, include, workspace.stretched)
    )
