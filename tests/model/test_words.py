import pytest

from explorer.model.words import change, counted, listed, number, percent, point_called, position, shortened, told_apart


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


@pytest.mark.parametrize(
    ("share", "digits", "text"),
    [(0, 3, "0%"), (0.003, 2, "0.3%"), (2 / 3, 3, "66.7%"), (0.996, 2, "99%"), (0.99996, 3, "99.9%"),
     (1 - 1e-16, 2, "100%"), (1, 3, "100%"), (1.5, 2, "150%")],
)  # fmt: skip
def test_only_none_is_0_percent_and_only_all_is_100(share, digits, text):
    assert percent(share, digits) == text


def test_a_change_has_the_digits_to_show_it():
    assert change("error", 80, 40) == "The error fell from 80 to 40"
    assert change("error", 1, 1.00002) == "The error rose from 1 to 1.00002"
    assert change("error", 6, 6) == "The error stays at 6"


def test_positions_and_names():
    assert (position([1, -2.5]), position(range(5), most=3)) == ("(1, −2.5)", "(0, 1, 2, …)")
    assert [shortened("New York", letters) for letters in (8, 5, 1)] == ["New York", "New…", "N"]
    assert list(map(point_called, ["a", "#7", "17", "Paris"])) == ["point a", "point #7", "point 17", "Paris"]
