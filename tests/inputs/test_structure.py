"""Which rows are evaluated, and which columns say how they belong together."""

from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from evaluator import InputError, evaluate_file, evaluate_frame
from evaluator.inputs.examples.samples import SAMPLES, load_sample
from evaluator.inputs.reading import read_file
from evaluator.tasks.result import task_of

ROWS = 600
RANDOM = np.random.default_rng(0)
LABEL = RANDOM.integers(0, 2, ROWS)
PLAIN = pd.DataFrame({"label": LABEL, "score": (0.3 * LABEL + 0.7 * RANDOM.random(ROWS)).round(4)})
SPLIT = np.repeat(["train", "valid", "test"], ROWS // 3)
DAYS = pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(ROWS) % 360, "D")


def roles(frame, **options):
    return dict(evaluate_frame(frame, **options).task.source.structure.columns)


def any_of(*values):
    return RANDOM.choice(values, ROWS)


ORDINARY = {
    "id": np.arange(ROWS),
    "patient_id": [f"P{n}" for n in range(ROWS)],
    "site_id": any_of(1, 2, 3),
    "store_id": any_of(*range(40)),
    "class_id": any_of(*range(30)),
    "customer": any_of("new", "returning"),
    "subject": any_of("maths", "art", "history"),
    "fold": any_of(1, 2, 4, 8),
    "fold_change": any_of(0, 1, 2),
    "skin fold": any_of(1, 2, 3),
    "split": any_of("60/40", "50/50"),
    "mode": any_of("train", "bus", "car"),
    "arm": any_of("test", "control"),
    "model": any_of("Golf", "Polo", "Passat"),
    "task": any_of("typing", "lifting"),
    "time": RANDOM.integers(1, 3000, ROWS),
    "year": any_of(2019, 2020, 2021),
    "date_of_birth": DAYS,
    "version": any_of("1.10.12", "1.11.12", "2.10.13"),
    "zip": any_of(201101, 201203, 200112),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_column_takes_no_role(name):
    assert roles(PLAIN.assign(**{name: ORDINARY[name]})) == {}


def test_only_the_samples_made_for_it_have_any():
    found = {key: dict(load_sample(key).source.structure.columns) for key in SAMPLES}
    assert {key: columns for key, columns in found.items() if columns} == {
        "patients": {"split": "split", "subject": "patient_id"},
        "drifting_fraud": {"time": "date"},
    }


@pytest.mark.parametrize(
    ("role", "name", "values"),
    [
        ("subject", "PatientID", np.arange(ROWS) // 6),
        ("subject", "customer", [f"c{n % 50}" for n in range(ROWS)]),
        ("subject", "slide_id", np.arange(ROWS) // 6),
        ("split", "part", np.char.upper(SPLIT)),
        ("split", "is_train", SPLIT == "train"),
        ("split", "dataset", np.where(SPLIT == "train", "training set", "external")),
        ("fold", "kfold", np.arange(ROWS) % 5),
        ("fold", "resampled", [f"Fold{n % 10 + 1:02}" for n in range(ROWS)]),
        ("time", "anything", DAYS),
    ],
)
def test_a_role_is_proposed_with_a_notice_and_can_be_turned_off(role, name, values):
    frame = PLAIN.assign(**{name: values})
    assert roles(frame) == {role: name}
    assert any(name in notice.message for notice in evaluate_frame(frame).notices)
    assert roles(frame, **{f"no_{role}": True}) == {}


@pytest.mark.parametrize(
    "written",
    [
        *(DAYS.strftime(each) for each in ("%Y-%m-%d", "%Y-%m", "%d.%m.%Y", "%m/%d/%Y 9:30", "%d/%m/%y")),
        *(DAYS.strftime(each) for each in ("%Y%m%d", "%d-%b-%Y", "%B %d, %Y", "%Y-%m-%dT23:30:00-08:00")),
        DAYS.as_unit("s").astype("int64"),
        DAYS.as_unit("ms").astype("int64"),
    ],
    ids=lambda written: str(written[0]),
)
def test_dates_as_people_write_them(written, tmp_path):
    PLAIN.assign(date=written).to_csv(path := tmp_path / "dated.csv", index=False)
    periods = evaluate_file(path).summary()["periods"]
    assert {key: each["rows"] for key, each in periods.items()} == DAYS.strftime(
        "%Y-%m"
    ).value_counts().to_dict()


def test_dates_that_read_two_ways_are_not_guessed():
    frame = PLAIN.assign(date=any_of("01/02/2025", "01/03/2025"))
    assert "time_unused" in [notice.code for notice in evaluate_frame(frame).notices]
    with pytest.raises(InputError, match="day or its month"):
        evaluate_frame(frame, time="date")


@pytest.mark.parametrize(
    ("where", "query"),
    [
        (["Region=NORTH"], "region == 'north'"),
        ({"region": ["north", "east"], "age": 30}, "region != 'south' and age == 30"),
        (["age>=30", "age<50", "region!=east"], "30 <= age < 50 and region != 'east'"),
        (["day<=2025-03"], "day < '2025-04-01'"),
    ],
)
@pytest.mark.parametrize("engine", [pd.DataFrame, lambda frame: pl.from_pandas(frame).lazy(), duckdb.from_df])
def test_the_filter(where, query, engine):
    frame = PLAIN.assign(region=any_of("north", "south", "east"), age=any_of(20, 30, 40, 50), day=DAYS)
    kept, found = frame.query(query), evaluate_frame(engine(frame), where=where)
    assert (found.rows, found.roc_auc) == (len(kept), pytest.approx(roc_auc_score(kept.label, kept.score)))


@pytest.mark.parametrize(
    ("where", "said"), [("region", "takes a column"), ("area=1", "no column"), ("region=west", "'north'")]
)
def test_a_filter_that_cannot_be_meant(where, said):
    with pytest.raises(InputError, match=said):
        evaluate_frame(PLAIN.assign(region=any_of("north", "south")), where=where)


@pytest.mark.parametrize("engine", [lambda frame: pl.from_pandas(frame).lazy(), duckdb.from_df])
def test_data_counted_in_place_honours_a_split_and_owns_up_to_the_rest(engine):
    frame = PLAIN.assign(part=SPLIT, user_id=np.arange(ROWS) // 3)
    frame = pd.concat(
        [frame[:200]] * 11 + [frame[200:]], ignore_index=True
    )  # its first rows are all training
    counted, loaded = evaluate_frame(engine(frame)), evaluate_frame(frame)
    assert repr(counted.choose("f1")) == repr(loaded.choose("f1"))
    assert any("user_id" in each.message for each in counted.notices if each.code == "structure_unused")
    with pytest.raises(InputError, match="subject="):
        evaluate_frame(engine(frame), subject="user_id")


def test_a_count_table_claims_nothing_of_subjects(tmp_path):
    evaluate_frame(PLAIN.assign(user_id=np.arange(ROWS) // 3)).save(
        "counts", path := tmp_path / "counts.json"
    )
    assert [notice.code for notice in evaluate_file(path).notices] == ["structure_unused"]
    with pytest.raises(InputError, match="where="):
        evaluate_file(path, where="label=1")


@pytest.mark.parametrize("how", ["max", "mean"])
def test_one_case_a_subject(how):
    frame = PLAIN.assign(patient_id=RANDOM.integers(0, 400, ROWS))
    cases = frame.groupby("patient_id").agg({"label": "max", "score": how})
    found = evaluate_frame(frame, per_subject=how)
    assert (found.rows, found.roc_auc) == (len(cases), pytest.approx(roc_auc_score(cases.label, cases.score)))


def stacked(column, values, **ids):
    layers = [PLAIN.assign(score=PLAIN.score ** (n + 1), **{column: v}, **ids) for n, v in enumerate(values)]
    return pd.concat(layers, ignore_index=True)


@pytest.mark.parametrize("ids", [{"id": np.arange(ROWS)}, {"patient_id": np.arange(ROWS) // 6}, {}])
def test_stacked_models_are_models(ids):
    frame = stacked("model", ["a", "b"], **ids)
    frame = frame.sample(frac=1, random_state=0) if "id" in ids else frame
    models = evaluate_frame(frame, model="b").task.dataset.models
    assert list(models) == ["b", "a"]
    assert models["b"].score == pytest.approx(models["a"].score ** 2)


@pytest.mark.parametrize(
    "frame",
    [
        stacked("task", ["edema", "mass"], id=np.arange(ROWS)),
        stacked("gamma", [0.1, 1.0], rowIndex=np.arange(ROWS)),
        stacked("model", ["a", "b"], id=np.arange(ROWS))[:-200],
    ],
    ids=["tasks", "an unknown parameter", "models on different cases"],
)
def test_other_stacks_are_asked_about(frame):
    with pytest.raises(InputError, match="stacked") as asked:
        evaluate_frame(frame)
    assert evaluate_frame(frame, where=asked.value.proposal).rows == ROWS


@pytest.mark.parametrize(("column", "key"), [("visit", "id"), ("arm", "patient_id"), ("trial", "subject_id")])
def test_repeated_measurements_are_no_stack(column, key):
    assert roles(stacked(column, [1, 2], **{key: np.arange(ROWS)})) == {"subject": key}


def test_subjects_on_both_sides_of_a_split_are_pointed_out():
    found = evaluate_frame(PLAIN.assign(split=SPLIT, patient_id=np.arange(ROWS) % 100))
    assert "subjects_shared" in [notice.code for notice in found.notices]


def test_joined_files_keep_their_validation_rows(tmp_path):
    frame = PLAIN.assign(id=np.arange(ROWS), split=SPLIT)
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.drop(columns="split")[::-1].to_csv(tmp_path / "b.csv", index=False)
    joined = evaluate_file([tmp_path / "a.csv", tmp_path / "b.csv"])
    assert repr(joined.choose("f1")) == repr(evaluate_frame(frame).choose("f1"))


def test_many_classes_are_split_and_keep_their_subjects():
    chances = pd.DataFrame(RANDOM.dirichlet([1, 1, 1], ROWS), columns=["p_a", "p_b", "p_c"])
    frame = chances.assign(label=any_of("a", "b", "c"), split=SPLIT, user_id=np.arange(ROWS) // 4)
    many = evaluate_frame(frame)
    assert (many.rows, many.summary()["subjects"]) == (200, 50)
    tuned = evaluate_frame(frame, positive="b", where="split=valid").choose("f1")
    assert many.one_vs_rest("b").choose("f1").threshold == tuned.threshold


@pytest.mark.parametrize("per_subject", [None, "max"])
def test_the_heading_tells_rows_for_tuning_from_those_left_out(per_subject):
    sample = SAMPLES["patients"]
    sizes = pd.read_csv(sample.path).split.value_counts()
    heading = task_of(read_file(sample.path, replace(sample.options, per_subject=per_subject))).heading()
    assert heading[2:4] == [f"{sizes.validation:,} rows for tuning", f"{sizes.train:,} rows left out"]
