"""Several curves on one chart."""

from collections.abc import Iterable
from itertools import chain, repeat

from evaluator.charts import theme
from evaluator.charts.theme import Trace

_DASHES = ("solid", "dash", "dot")
#: A colour and a dash for each curve, so that colour is not the only signal.
SERIES = [(f"series-{number + 1}", _DASHES[number % len(_DASHES)]) for number in range(8)]


def styled(lines: Iterable[Trace], named: int = len(SERIES)) -> list[Trace]:
    """The first so many lines take their series' styles and lie on top. The rest are faint."""
    styles = ({"color": theme.colour(shade), "dash": dash} for shade, dash in SERIES[:named])
    faint = {"color": theme.colour("border"), "width": 1.5}
    pairs = zip(lines, chain(styles, repeat(faint)), strict=False)
    return [{**line, "line": line["line"] | style} for line, style in pairs][::-1]
