"""Keeps the page's address in step with the view, and restores the view from an address."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Any

import streamlit as st

from evaluator import formats
from evaluator.inputs.cells import typed
from evaluator.inputs.dataset import AnyDataset
from evaluator.inputs.examples import demo, samples
from evaluator.inputs.examples.bell_curves import BellCurves
from evaluator.inputs.options import ReadOptions
from evaluator.notices import InputError
from evaluator.tasks.settings import Settings, View
from evaluator.ui.session.visitor import Visitor
from evaluator.views.lessons.address import curves_from, curves_link

#: What `threshold-lab serve FILE` read: every visitor starts from it, at this threshold if one was given.
#: Python's `show()` gives all its settings instead.
opening: tuple[AnyDataset, float | Settings | None] | None = None

_OWN_FILE = "file"
#: The settings that a link carries whole. Its words are the data's own unless it gives others.
_SHARED = {each.name for each in fields(Settings)} - {"read", "view", "words"}
#: The parameters that name a part of a page, which Back returns to.
PLACES = ("lesson", "view")


def load_demo(visitor: Visitor, recipe: demo.DemoSettings) -> None:
    usual = asdict(demo.DemoSettings())
    changed = {name: value for name, value in asdict(recipe).items() if value != usual[name]}
    link = {
        name: ",".join(value) if isinstance(value, tuple) else str(value) for name, value in changed.items()
    }
    visitor.load(demo.train(recipe).dataset, {"data": "demo", **link})


def load_sample(visitor: Visitor, name: str) -> None:
    visitor.load(samples.load_sample(name), {"data": name})


def load_curves(visitor: Visitor, curves: BellCurves) -> None:
    visitor.load(curves.dataset(), curves_link(curves))


def demo_settings(link: Mapping[str, str]) -> demo.DemoSettings:
    readers: dict[str, Callable[[str], Any]] = {
        "test_share": float,
        "seed": int,
        "c": float,
        "features": lambda text: tuple(text.split(",")),
        "standardise": lambda text: text != "False",
    }
    return replace(
        demo.DemoSettings(), **{name: read(link[name]) for name, read in readers.items() if name in link}
    )


def restore(visitor: Visitor, link: Mapping[str, str]) -> None:
    """Load what an address names."""
    try:
        _load(visitor, link)
        if visitor.data and (visitor.data.link is None) == (link.get("data") == _OWN_FILE):
            _restore_view(visitor, link)
    except (InputError, ValueError, KeyError, TypeError):
        st.warning("Part of this link could not be read. Check the data and the threshold below.")
        if not visitor.data:
            load_demo(visitor, demo.DemoSettings())


def _load(visitor: Visitor, link: Mapping[str, str]) -> None:
    name = link.get("data", "served" if opening else "demo")
    if name == "served" and opening:
        dataset, start = opening
        visitor.load(dataset, {"data": name})
        if isinstance(start, Settings):
            visitor.apply(start)
        else:
            visitor.move(visitor.threshold if start is None else start)
    elif name in samples.SAMPLES:
        load_sample(visitor, name)
    elif name == "playground":
        load_curves(visitor, curves_from(link))
    elif name not in (_OWN_FILE, "served"):
        load_demo(visitor, demo_settings({"demo": link}[name]))


def _restore_view(visitor: Visitor, link: Mapping[str, str]) -> None:
    if "focus" in link:
        visitor.focus(link["focus"])
    if "settings" in link:
        saved = json.loads(link["settings"])
        found = Settings.from_dict(saved)
        words = found.words if "words" in saved else visitor.settings.words
        visitor.change(words=words, **{key: getattr(found, key) for key in _SHARED})
    if "axis" in link:
        visitor.look(stretched=link["axis"] == "stretched")
    if "threshold" in link:
        lower = typed.number(link["review_from"]) if "review_from" in link else None
        visitor.move(typed.number(link["threshold"]), lower)


def address_of(visitor: Visitor, visit: str) -> dict[str, str]:
    """The view as query parameters. Of the visitor's own data they tell only the cuts and the axis."""
    data, view = visitor.data, visitor.view
    link = {
        **st.session_state.get("place", {}),
        **((data and data.link) or {"data": _OWN_FILE}),
        "visit": visit,
    }
    if data is None:
        return link
    if data.link and view.focus is not None:
        link["focus"] = view.focus
    if view.stretched is not None:
        link["axis"] = "stretched" if view.stretched else "plain"
    if data.link and (saved := _shared_settings(visitor)) is not None:
        link["settings"] = json.dumps(saved, separators=(",", ":"), ensure_ascii=False)
    if visitor.rule.review_from is not None:
        link["review_from"] = formats.exact(visitor.rule.review_from)
    return link | {"threshold": formats.exact(visitor.threshold)}


def place(name: str, options: Sequence[str], last: str) -> str:
    """The part of a page that the address asks for, or else the one that was open last."""
    asked = st.query_params.get(name, last)
    st.session_state["place"] = {name: asked if asked in options else options[0]}
    return str(st.session_state["place"][name])


def add_to_place(parameters: Mapping[str, str]) -> None:
    """How the part of the page that `place` gave is set."""
    st.session_state["place"] |= parameters


def _shared_settings(visitor: Visitor) -> dict[str, Any] | None:
    """Those that the address has no other place for. None where they are as the data opens."""
    settings, usual = visitor.settings, visitor.loaded.opening
    rule = settings.rule if settings.rule and settings.rule.tuned_on else None
    shared = replace(settings, read=ReadOptions(), view=View(), rule=rule)
    if shared in (usual, replace(usual, rule=None)):
        return None
    saved = shared.to_dict()
    words = saved.pop("words", {})
    return saved if settings.words == usual.words else {**saved, "words": words}
