import pytest

from sandbox import notation
from sandbox.errors import InputError


@pytest.mark.parametrize("text", ["0.5", "0,5", "1/2", " .5 ", "5e-1", "−1 / −2", "+0,50"])
def test_ways_to_type_a_half(text):
    assert notation.parse_number(text) == 0.5


@pytest.mark.parametrize("text", ["", "abc", "1/0", "nan", "inf", "1e999", "1,2.3", "1/2/3"])
def test_what_is_not_a_number(text):
    with pytest.raises(InputError, match="not a number"):
        notation.parse_number(text)


@pytest.mark.parametrize(
    ("text", "widths"),
    [("4, 2", [4, 2]), ("4-2", [4, 2]), ("3 x 16 2", [16, 16, 16, 2]), ("", []), ("0", [])],
)
def test_widths(text, widths):
    assert notation.parse_widths(text) == widths


def test_counts():
    assert [notation.parse_count(text) for text in ("2000", "2,000", "2 000")] == [2000] * 3
    for text in ("-1", "2.5", "x"):
        with pytest.raises(InputError):
            notation.parse_count(text)


def test_rounding_never_claims_every_example_is_right():
    assert (notation.percent(0.99999), notation.percent(1)) == ("99.9%", "100.0%")


def test_numbers_read_well():
    assert notation.fixed(-0.0001) == "0.00"
    assert notation.significant(1592.14) == "1592"
    assert notation.significant(999.7) == "1000"
    assert notation.significant(-1.5e-7) == "−1.5×10⁻⁷"
    assert notation.parse_number("−1.5×10⁻⁷") == notation.parse_number("-1,5 x 10^-7") == -1.5e-7
