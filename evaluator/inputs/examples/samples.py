"""The files of `sample_data/`, which double as templates."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from evaluator.inputs.dataset import AnyDataset, with_source
from evaluator.inputs.examples import demo
from evaluator.inputs.options import ReadOptions
from evaluator.inputs.reading import read_file

_PACKAGE = Path(__file__).parents[2]
#: Holds app.py, pages/ and sample_data/: inside the package once installed, and beside it in a clone.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    description: str
    options: ReadOptions = field(default_factory=ReadOptions)

    @property
    def path(self) -> Path:
        return APP_FOLDER / "sample_data" / f"{self.key}.csv"


SAMPLES = {
    sample.key: sample
    for sample in (
        Sample("breast_cancer", "Breast cancer predictions", f"The demo's 114 test cases. {demo.CREDIT}"),
        Sample("spam", "Spam filter (synthetic)", "2,000 e-mails, where a false alarm is the worse error."),
        Sample(
            "fraud", "Rare fraud (synthetic)", "20,000 transactions with amounts; about 1 in 100 is fraud."
        ),
        Sample(
            "churn",
            "Two churn models (synthetic)",
            "3,000 customers scored by a new and an old model, with their plan as a group.",
            ReadOptions(scores=("new_model", "old_model"), group="plan", positive="churned"),
        ),
        Sample(
            "patients",
            "Repeated patients (synthetic)",
            "About six scans each of 600 patients, in training, validation and test rows.",
            ReadOptions(positive="disease"),
        ),
        Sample(
            "drifting_fraud",
            "Drifting fraud (synthetic)",
            "A year of transactions, in which fraud gets harder to spot. The last month has no labels yet.",
        ),
        Sample(
            "moderation",
            "Six moderation labels (synthetic)",
            "6,000 messages, each of which can have several labels.",
        ),
        Sample(
            "digits",
            "Handwritten digits",
            "Ten classes, with a probability for each. Optical Recognition of Handwritten Digits: "
            "E. Alpaydin and C. Kaynak, UCI Machine Learning Repository, CC BY 4.0.",
        ),
    )
}


@cache
def load_sample(key: str) -> AnyDataset:
    sample = SAMPLES[key]
    return with_source(read_file(sample.path, sample.options), name=sample.title)
