"""Compare: which model is better?"""

from evaluator.ui import compare, state

compare.show(state.workspace())
