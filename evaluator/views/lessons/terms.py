"""Words that a newcomer will not know. A lesson names those that it brings in; the glossary has all."""

TERMS = {
    "accuracy": "the share of all predictions that are right",
    "precision": "the share of flagged cases that really are positive",
    "recall": "the share of positive cases that are flagged",
    "scikit-learn": "the Python library that most people work these out with",
    "prevalence": "the share of all cases that are positive",
    "undefined precision": "when nothing is flagged it is 0/0, which has no value",
    "harmonic mean": "twice the product of two numbers, divided by their sum",
    "average precision": "the area under the curve of precision against recall, or AP",
    "ROC": "receiver operating characteristic, a name left over from radar",
    "interval": "a range around a measured number that probably holds the true one",
    "log-odds": "a scale without ends, on which a score of 0.5 is 0",
    "separation": "how far apart the two classes lie",
    "spread": "how much the scores vary within a class",
}
