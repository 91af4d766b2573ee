"""The `threshold-lab` command. Its options load every library, which the demo's server does not wait for."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    if name != "main":
        raise AttributeError(f"module 'evaluator.cli' has no attribute {name!r}")
    return import_module("evaluator.cli.commands").main
