"""The calibration section of Diagnose."""

from evaluator.analysis import Analysis
from evaluator.ui import mount
from evaluator.ui.state import Workspace
from evaluator.views.calibration import calibration_board


def show(workspace: Workspace, analysis: Analysis) -> None:
    mount.threshold_board(
        workspace, "calibration", lambda include: calibration_board(analysis, include, workspace.stretched)
    )
