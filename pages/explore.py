"""Explore: drag the threshold, and everything follows."""

from evaluator.ui import frame, mount, state
from evaluator.views.explore import explore_board

workspace = state.workspace()
analysis = frame.two_class_header(workspace, axis_choice=True)
mount.threshold_board(
    workspace, "explore", lambda include: explore_board(analysis, include, workspace.stretched)
)
