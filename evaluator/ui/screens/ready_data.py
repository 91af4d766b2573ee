"""The Data page's ready-made data: the demo model and the samples."""

from dataclasses import replace

import streamlit as st

from evaluator.inputs.examples import demo
from evaluator.inputs.examples.samples import SAMPLES, Sample
from evaluator.tasks.lineup import is_demo
from evaluator.ui.session import links
from evaluator.ui.session.draft import Draft
from evaluator.ui.session.uploads import Upload
from evaluator.ui.session.visitor import Visitor
from evaluator.ui.widgets import file_example
from evaluator.ui.widgets.text import say

_STRENGTHS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
_PRESET_NOTES = {
    "Strong model": "All 30 features, standardised.",
    "Weak model": "Two features, so the trade-off is easy to see.",
    "Tutorial recipe": "Unscaled, with default settings. It does not converge.",
}


def train_demo(visitor: Visitor) -> None:
    say(f"Logistic regression tells malignant tumours (positive) from benign. {demo.FOR_TEACHING.message}")
    for column, (name, preset) in zip(st.columns(3), demo.presets().items(), strict=True):
        with column.container(border=True, key=f"card-{name}", height="stretch"):
            say(_PRESET_NOTES[name])
            if st.button(f"Train the {name.lower()}"):
                _train(visitor, preset)
    with st.container(border=True, key="card-custom"), st.form("demo", border=False):
        settings = _form(links.demo_settings((visitor.data and visitor.data.link) or {}))
        if st.form_submit_button("Train with these settings", type="primary"):
            _train(visitor, settings)
    say(demo.CREDIT, "quiet")


def invite(visitor: Visitor) -> None:
    """Below the uploader. Once there is a file to look at, the samples fold away."""
    if visitor.draft:
        with st.expander("Samples"):
            _samples(visitor)
        return
    with st.container(border=True, key="card-example"):
        say("What a file looks like", "title")
        plain, classes = st.columns(2)
        with plain:
            file_example.show(
                "One row a case, with its true label and the model's score. Any names will do.",
                ("label", "score"),
                ("fraud", "0.91"),
                ("genuine", "0.28"),
            )
        with classes:
            file_example.show(
                "With more classes, a probability for each. Ids, dates and amounts may come too.",
                ("label", "p_cat", "p_dog", "p_bird"),
                ("cat", "0.7", "0.2", "0.1"),
                ("bird", "0.1", "0.3", "0.6"),
            )
    say("Or start from a sample", "title")
    _samples(visitor)


def _samples(visitor: Visitor) -> None:
    with st.container(key="samples"):
        for sample in SAMPLES.values():
            _sample_card(visitor, sample)
    say(
        "A sample's goal and costs are made up, and Decide changes them. Each file doubles as a template.",
        "quiet",
    )


def _sample_card(visitor: Visitor, sample: Sample) -> None:
    with st.container(border=True, key=f"card-{sample.key}", height="stretch", gap="xsmall"):
        say(sample.title, "title")
        say(sample.description, "quiet")
        st.space("stretch")
        with st.container(horizontal=True):
            if st.button("Use this sample", key=f"use-{sample.key}"):
                links.load_sample(visitor, sample.key)
                st.switch_page("pages/explore.py")
            st.download_button(
                "Download CSV",
                sample.path.read_bytes,
                sample.path.name,
                "text/csv",
                key=f"get-{sample.key}",
                on_click="ignore",
                type="tertiary",
            )


def open_sample_in_use(visitor: Visitor) -> None:
    """As a file, where it has subjects, splits or dates, so that those can be changed."""
    data = visitor.data
    sample = SAMPLES.get(data.link.get("data", "")) if data and data.link else None
    if data and sample and not visitor.draft and data.whole.source.structure.columns:
        visitor.draft = Draft(Upload(sample.path.name, sample.path.read_bytes()), chosen=sample.options)


def _form(now: demo.DemoSettings) -> demo.DemoSettings:
    share, strength, seed = st.columns(3, gap="large")
    settings = demo.DemoSettings(
        test_share=share.slider(
            "Share held out for testing", 5, 90, round(now.test_share * 100), format="%d%%"
        )
        / 100,
        c=strength.select_slider(
            "Regularisation (C: smaller is stronger)", sorted({*_STRENGTHS, now.c}), now.c, "{:g}".format
        ),
        seed=seed.number_input("Seed of the split", 0, 2**32 - 1, now.seed),
    )
    features = st.multiselect("Features", demo.feature_names(), now.features, placeholder="All 30")
    return replace(
        settings, features=tuple(features), standardise=st.toggle("Standardise the features", now.standardise)
    )


def _train(visitor: Visitor, settings: demo.DemoSettings) -> None:
    """Both the model that was in use and the new one are kept for the Compare page."""
    if visitor.data and visitor.binary and is_demo(visitor.binary.dataset):
        visitor.keep_demo(visitor.binary.original.dataset)
    links.load_demo(visitor, settings)
    visitor.keep_demo(demo.train(settings).dataset)
    st.switch_page("pages/explore.py")
