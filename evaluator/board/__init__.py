"""The board: Python works out every stop of a slider, and a small script plays them."""
