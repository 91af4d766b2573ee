import pytest

from evaluator.inputs.cells import typed
from evaluator.notices import InputError


@pytest.mark.parametrize(
    ("text", "value"),
    [("25", 25), ("1,5", 1.5), ("1,234.5", 1234.5), ("−3", -3), ("1 000", 1000), ("3%", 0.03)],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert typed.number(text, "25") == value


@pytest.mark.parametrize("read", [typed.number, typed.percentage, lambda text: typed.cases_or_share(text)[0]])
@pytest.mark.parametrize(("text", "share"), [("99.999%", 0.99999), ("4,056%", 0.04056), ("1.500%", 0.015)])
def test_a_percentage_with_three_decimals_is_not_in_thousands(read, text, share):
    assert read(text) == share


@pytest.mark.parametrize("text", ["", "ten", "inf", "nan", "1e999", "[1, 2]", "1..2"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError, match="is not a number"):
        typed.number(text, "25")


def test_a_comma_before_three_digits_needs_settling():
    with pytest.raises(InputError, match=r"could be 1500 or 1\.500"):
        typed.number("1,500", "25")
    assert [typed.cases(text) for text in ("1,500", "1.500", "1 500", "1.5e3", 1500)] == [1500] * 5


@pytest.mark.parametrize("text", ["2.5", "0.125", "10%", "-3", 1.125])
def test_a_count_is_never_rounded(text):
    with pytest.raises(InputError, match="whole number of cases"):
        typed.cases(text)


@pytest.mark.parametrize(
    ("text", "currency", "read"),
    [
        ("$12", "", (12, "$")),
        ("-$1,008.41", "$", (-1008.41, "$")),
        ("1,5 €", "", (1.5, "€")),
        ("3 h", "h", (3, "h")),
    ],
)
def test_an_amount_may_carry_its_currency(text, currency, read):
    assert typed.amount(text, currency) == read


@pytest.mark.parametrize(("text", "cause"), [("$12", "currency"), ("10%", "an amount")])
def test_what_cannot_be_a_cost_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        typed.amount(text, "€")


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("29%", 0.29),
        ("80", 0.8),
        ("2,5", 0.025),
        ("0,125", 0.125),
        ("0.125", 0.125),
        (".9", 0.9),
        ("99.995%", 0.99995),
        ("1,125%", 0.01125),
    ],
)
def test_shares(text, share):
    assert typed.percentage(text) == share


@pytest.mark.parametrize(
    ("text", "message"), [("101", "0% to 100%"), ("120%", "0% to 100%"), ("-1", "0% to 100%")]
)
def test_a_share_out_of_range_says_what_to_type(text, message):
    with pytest.raises(InputError, match=message):
        typed.percentage(text)
