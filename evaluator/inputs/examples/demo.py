"""The demo: logistic regression on the Breast Cancer Wisconsin (Diagnostic) data that scikit-learn ships."""

import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from evaluator.inputs.dataset import Dataset, Source
from evaluator.inputs.options import ReadOptions
from evaluator.notices import InputError, Notice
from evaluator.stats.predictions import Predictions

CREDIT = (
    "Breast Cancer Wisconsin (Diagnostic): W. Wolberg, O. Mangasarian, N. Street and W. Street, "
    "UCI Machine Learning Repository, CC BY 4.0."
)
_COLUMNS = ReadOptions(truth="diagnosis", scores=("p_malignant",), positive="malignant")
FOR_TEACHING = Notice("demo", "The demo is for teaching, not for diagnosis.")
_NOT_CONVERGED = Notice(
    "not_converged",
    "Training stopped before it converged, as it does on unscaled features. Rounding noise then decides the "
    "result: the common tutorial recipe catches 39 or 40 malignant cases, depending on the machine. "
    "Standardising the features cures it.",
)


@dataclass(frozen=True)
class DemoSettings:
    test_share: float = 0.2
    seed: int = 42
    #: scikit-learn's C: the smaller, the stronger the regularisation.
    c: float = 1.0
    #: Empty for all thirty.
    features: tuple[str, ...] = ()
    standardise: bool = True

    def __post_init__(self) -> None:
        if not (0.05 <= self.test_share <= 0.9 and 0 <= self.seed < 2**32 and 1e-6 <= self.c <= 1e6):
            raise InputError(
                "The demo takes a test share of 5% to 90%, a seed from 0, and a C of 1e-6 to 1e6."
            )
        if self.features and (unknown := set(self.features) - set(feature_names())):
            raise InputError(f"The demo has no feature called {min(unknown)!r}.")


@dataclass(frozen=True, eq=False)
class Demo:
    dataset: Dataset
    #: By feature: the change in the log-odds of malignant for one unit of what the model was given.
    coefficients: pd.Series
    #: By case and feature: its contribution to those log-odds, against the average training case.
    pushes: pd.DataFrame


def feature_names() -> list[str]:
    from sklearn.datasets import load_breast_cancer

    return list(map(str, load_breast_cancer().feature_names))


def presets() -> dict[str, DemoSettings]:
    return {
        "Strong model": DemoSettings(),
        "Weak model": DemoSettings(features=("mean texture", "mean smoothness")),
        "Tutorial recipe": DemoSettings(standardise=False),
    }


def logistic_regression(c: float) -> Any:
    """scikit-learn 1.10 replaces C by its inverse, alpha, but does not run on Python 3.11."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression()
    return model.set_params(**{"alpha": 1 / c} if "alpha" in model.get_params() else {"C": c})


@lru_cache(maxsize=32)
def train(settings: DemoSettings) -> Demo:
    from sklearn.datasets import load_breast_cancer
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    measurements, target = load_breast_cancer(return_X_y=True, as_frame=True)
    features = list(settings.features) or feature_names()
    seen, held_out = train_test_split(measurements, test_size=settings.test_share, random_state=settings.seed)
    model = logistic_regression(settings.c)
    pipeline = make_pipeline(StandardScaler() if settings.standardise else None, model)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it becomes a notice
        pipeline.fit(seen[features], target[seen.index])

    # scikit-learn codes malignant as 0, so its probability is the first column and the signs are reversed.
    malignant = target[held_out.index].to_numpy() == 0
    score = pipeline.predict_proba(held_out[features])[:, 0]
    rows = held_out.set_axis(held_out.index + 1)
    rows.insert(0, "diagnosis", ["malignant" if case else "benign" for case in malignant])
    rows.insert(1, "p_malignant", score)
    notices = (FOR_TEACHING,) if model.n_iter_[0] < model.max_iter else (_NOT_CONVERGED, FOR_TEACHING)
    name = _model_name(settings)
    title = "Breast cancer demo" + ("" if settings == DemoSettings() else f" ({name[0].lower()}{name[1:]})")
    dataset = Dataset(
        positive="malignant",
        negative="benign",
        models={name: Predictions(malignant, score)},
        source=Source(name=title, rows=rows, notices=notices, options=_COLUMNS),
    )
    coefficients = pd.Series(-model.coef_[0], index=features)
    unit = pipeline[0].scale_ if settings.standardise else 1
    return Demo(dataset, coefficients, (rows[features] - seen[features].mean()) / unit * coefficients)


def _model_name(settings: DemoSettings) -> str:
    for name, preset in presets().items():
        if preset == settings:
            return name
    usual, features = DemoSettings(), settings.features or feature_names()
    numbers = " ".join(str(feature_names().index(name) + 1) for name in settings.features)
    phrases = {
        " and ".join(features) if len(features) < 3 else f"{len(features)} features": True,
        f"nos. {numbers}": 2 < len(features) < len(feature_names()),
        f"C {settings.c:g}": settings.c != usual.c,
        f"seed {settings.seed}": settings.seed != usual.seed,
        f"{settings.test_share:.0%} tested": settings.test_share != usual.test_share,
        "unscaled": not settings.standardise,
    }
    return ", ".join(phrase for phrase, tells_it_apart in phrases.items() if tells_it_apart)
