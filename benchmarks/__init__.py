"""Each module is a script: `python -m benchmarks.engine`. Methods and results are in docs/."""
