"""The board's data format: markup, one control, and a frame of values for each stop of that control."""

import base64
import gzip
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from evaluator.stats.arrays import Floats

#: One value for each stop: text, a coordinate, or a whole array for a trace.
Column = Sequence[Any] | NDArray[Any]
Frames = dict[str, Column]


@dataclass(frozen=True, eq=False)
class Control:
    name: str
    #: Ascending.
    values: Floats
    labels: Sequence[str]
    #: Along the slider, from 0 to 1.
    positions: Floats
    #: The value that 100% stands for.
    whole: float = 1
    #: Words to go beside each value, such as the same value on another scale.
    asides: Sequence[str] = ()

    @classmethod
    def still(cls, name: str = "Threshold", value: float = 0.5) -> Self:
        """For a board with nothing to move."""
        return cls(name, np.array([value], float), [f"{value:.2f}"], np.array([value], float))


@dataclass(frozen=True, eq=False)
class Board:
    """`html` binds its elements to columns of `frames` by name; docs/architecture.md lists the bindings."""

    html: str
    control: Control
    frames: Mapping[str, Column]

    @cached_property
    def packed(self) -> str:
        control = self.control
        own = {"value": control.values, "label": control.labels, "position": control.positions.round(5)}
        own |= {"aside": control.asides} if control.asides else {}
        return pack({"html": self.html, "frames": {**self.frames, **own}})


def pack(value: object) -> str:
    """JSON, gzipped, in base64: a tenth of the size, and inert wherever it is embedded."""
    return base64.b64encode(gzip.compress(to_json(value), compresslevel=3, mtime=0)).decode()


def to_json(value: object) -> bytes:
    """Strict JSON: what is undefined (NaN) becomes null."""
    # orjson takes contiguous arrays itself, and hands the rest to `default`.
    return orjson.dumps(value, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY)
