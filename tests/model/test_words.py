import pytest

from explorer.model.words import counted, listed, number, told_apart


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (40.0, "40"), (371.42, "371.4"), (-0.012345, "−0.01235"), (12345.6, "12,346"), (8.9e12, "8.9×10¹²"),
     (1e-9, "1×10⁻⁹"), (9.99999, "10"), (float("inf"), "∞")],
)  # fmt: skip
def test_numbers_read_as_a_teacher_writes_them(value, text):
    assert number(value) == text


def test_a_small_change_gets_the_digits_to_show_it():
    assert told_apart(477.5012, 477.4998) == ("477.501", "477.5")


def test_counts_and_lists():
    assert (counted(1, "point"), counted(1200, "point")) == ("1 point", "1,200 points")
    assert (listed("a"), listed("abc"), listed("abcdefgh", 3)) == ("a", "a, b and c", "a, b and 6 more")
