import pytest

from evaluator.inputs.conversions import one_vs_rest
from evaluator.inputs.options import Question
from evaluator.notices import InputError
from tests.inputs.examples import cases, codes, read

PETS = ("bird", "cat", "dog")
TRUTH = [0, 1, 2, 1, 2]
PROBABILITIES = [[0.7, 0.2, 0.1], [0.4, 0.4, 0.2], [0.1, 0.3, 0.6], [0.1, 0.8, 0.1], [0.2, 0.5, 0.3]]
PREDICTED = [0, 0, 2, 1, 1]  # a tie goes to the first class


def csv(header, row, classes=PETS):
    rows = zip(TRUTH, PROBABILITIES, PREDICTED, strict=True)
    return "\n".join(
        [header, *(row.format(*p, y=classes[y], guess=classes[g], sure=p[g]) for y, p, g in rows)]
    )


@pytest.mark.parametrize(
    ("content", "by_position"),
    [
        (csv("truth,P_Dog,P_Bird,P_Cat", "{y},{2},{0},{1}"), False),
        (csv("DOG,cat,bird,kind,pred", "{2},{1},{0},{y},{guess}"), False),
        (csv("label,p3,p1,p2", "{y},{2},{0},{1}", "123"), False),
        (csv("label,p2,p0,p1", "{y},{2},{0},{1}", "123"), True),
        (csv("target,prediction_bird,prediction_cat,prediction_dog", "{y},{0},{1},{2}", "012"), True),
        (csv("label,probabilities", '{y},"[{0}, {1}, {2}]"'), True),
    ],
)
def test_probability_columns_are_matched_to_classes(content, by_position):
    dataset = read(content)
    found = dataset.predictions
    assert (found.truth.tolist(), found.predicted.tolist()) == (TRUTH, PREDICTED)
    assert found.probabilities.tolist() == PROBABILITIES
    assert found.confidence.tolist() == [max(row) for row in PROBABILITIES]
    assert ("classes_by_position" in codes(dataset)) == by_position


@pytest.mark.parametrize("header", ["label,p_bird,p_cat,p_dog", "label,bird,cat,dog"])
def test_a_class_with_no_rows_keeps_its_column(header):
    found = read(f"{header}\ncat,0.1,0.7,0.2\ndog,0.5,0.2,0.3\n").predictions
    assert (found.classes, found.predicted.tolist()) == (PETS, [1, 0])


def test_a_top_label_with_its_confidence():
    found = read(csv("truth,label,score", "{y},{guess},{sure}")).predictions
    assert (found.predicted.tolist(), found.probabilities) == (PREDICTED, None)
    assert found.confidence.tolist() == [0.7, 0.4, 0.6, 0.8, 0.5]


@pytest.mark.parametrize(
    ("rows", "classes"),
    [
        ("None,None None,Mild Mild,Mild NA,NA Mild,None", ("Mild", "NA", "None")),
        ("yes,yes no,None None,None no,no", ("None", "no", "yes")),
        pytest.param("1,1 0,0 " * 200 + "NA,NA 1,NA", ("0", "1", "NA"), id="NA comes late"),
        ("a,a b,b c,a c,b", ("a", "b", "c")),
        ("a,a b,b a,c b,c", ("a", "b", "c")),
        ("a,a b,b c,c NA,a", ("a", "b", "c")),
        ("a,A A,A b,b c,c", ("A", "a", "b", "c")),
        ("10,10 2,2.0 -2,1", ("-2", "1", "2", "10")),
        ("poor,poor good,good average,poor average,good", ("average", "good", "poor")),
    ],
)
def test_the_classes_of_predicted_labels(rows, classes):
    assert read("y_true,y_pred\n" + rows.replace(" ", "\n")).predictions.classes == classes


def test_a_label_with_no_score_column_is_a_stray():
    content = csv("label,bird,cat,dog", "{y},{0},{1},{2}") + "\nunsure,0.2,0.2,0.6"
    with pytest.raises(Question, match="--stray-labels"):
        read(content)
    assert read(content, stray_labels="drop").predictions.truth.tolist() == TRUTH


def test_logits_are_not_squashed():
    dataset = read("label,logit_0,logit_1,logit_2\n0,2.5,-1,0\n1,0,1.5,3\n2,0,0,4\n")
    assert (dataset.predictions.predicted.tolist(), dataset.predictions.probabilities) == ([0, 2, 2], None)
    assert "not_probabilities" in codes(dataset)
    against_the_rest = one_vs_rest(dataset, "1")
    assert (against_the_rest.labels_only, cases(against_the_rest)) == (False, ([0, 1, 0], [-1, 1.5, 0]))


def test_one_class_against_the_rest():
    content = csv("label,bird,cat,dog", "{y},{0},{1},{2}")
    expected = ([y == 1 for y in TRUTH], [row[1] for row in PROBABILITIES])
    for dataset in (
        one_vs_rest(read(content), "Cat"),
        read(content, positive="cat"),
        read(content, scores=("cat",), stray_labels="keep"),
    ):
        assert (cases(dataset), dataset.negative) == (expected, "not cat")
        assert "one_vs_rest" in codes(dataset)
    assert one_vs_rest(read(csv("y_true,y_pred", "{y},{guess}")), "cat").labels_only


def test_a_predicted_na_can_be_left_out():
    content = "y_true,y_pred\n1,1\n0,0\n1,0\nNA,NA\n"
    assert "missing_as_class" in [notice.code for notice in read(content).source.notices]
    assert read(content, stray_labels="drop").predictions.is_positive.tolist() == [True, False, True]


@pytest.mark.parametrize(
    "content",
    [
        "label,probs\nMild,[.8 .1 .1]\nNone,[.1 .8 .1]\nSevere,[.1 .1 .8]",
        "label,pred,p0,p1,p2\nMild,Mild,.8,.1,.1\nNone,None,.1,.8,.1\nSevere,Severe,.1,.1,.8",
        "label,pred,p0,p1,p2\nMild,Mild,.1,.8,.1\nNone,None,.1,.1,.8\nSevere,Severe,.8,.1,.1",
    ],
)
def test_none_has_its_place_among_unnamed_scores(content):
    found = read(content).predictions
    assert (found.classes, found.probabilities.diagonal().tolist()) == (("Mild", "None", "Severe"), [0.8] * 3)


@pytest.mark.parametrize("names", [["prob_cat"], ["cat"], ["cat", "prob_cat"]])
def test_one_class_is_reversed_by_its_name_or_by_its_column(names):
    content = csv("label,prob_bird,prob_cat,prob_dog", "{y},{0},{1},{2}")
    dataset = read(content, positive="cat", reverse=names)
    assert cases(dataset) == ([False, True, False, True, False], [0.8, 0.6, 0.7, 0.2, 0.5])
    with pytest.raises(InputError, match="'prob_dog', which is not one of 'cat'"):
        read(content, positive="cat", reverse=["prob_dog"])


@pytest.mark.parametrize("words", [("0", "1"), ("no", "yes")])
def test_one_hot_columns_give_the_class(words):
    rows = (
        [*(words[y == n] for n in range(3)), *map(str, p)] for y, p in zip(TRUTH, PROBABILITIES, strict=True)
    )
    header = [f"{kind}_{pet}" for kind in ("true", "prob") for pet in PETS]
    found = read("\n".join(map(",".join, [header, *rows]))).predictions
    assert (found.classes, found.truth.tolist(), found.predicted.tolist()) == (PETS, TRUTH, PREDICTED)
