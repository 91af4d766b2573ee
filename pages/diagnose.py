"""Diagnose: are the scores probabilities?"""

from evaluator.ui import calibration, frame, state

workspace = state.workspace()
calibration.show(workspace, frame.two_class_header(workspace, axis_choice=True))
