import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit


@pytest.mark.parametrize(
    ("start", "key", "expected"),
    [((1, 1), "Tab", [[1, 2], [3, 7], [8, 9]]), ((1, 0), "Shift+Backtab", [[9, 8], [7, 4], [5, 6]])],
)
def test_typing_stops_at_the_end_of_the_table(launch, start, key, expected):
    user = launch([[1, 2], [3, 4], [5, 6]], k=2)
    user.key("Ctrl+T")
    grid = user.widget("Cells")
    user.double_click(grid.viewport(), grid.visualRect(grid.model().index(*start)).center())
    for digit in "789":
        QTest.keyClicks(QApplication.focusWidget(), digit)
        user.key(key)
    assert not isinstance(QApplication.focusWidget(), QLineEdit)
    user.key("0", "Return")
    assert user.data.points.tolist() == expected
