import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from explorer.controller.tools.selecting import enclosed
from explorer.core.shapes import generate
from explorer.io.examples import examples
from tests.documents import dataset_of

SHIFT, LEFT = Qt.KeyboardModifier.ShiftModifier, Qt.MouseButton.LeftButton
CORNERS = np.array([[0.0, 0], [10, 0], [0, 10], [10, 10]])
# The corners hold the view, and the last three points are for the lasso.
SHEET = np.vstack([CORNERS, [[4, 4], [6, 4], [5, 5]]])
LOOP = [(3, 3), (7, 3), (7, 6), (3, 6)]


def draw(app, key, *places, **options):
    """The points that a stroke adds."""
    before = len(app.data)
    app.key(key)
    app.drag(app.window.stage, *map(app.at, places), **options)
    return app.data.plane[before:]


def draw_with_shift(app, key, *places):
    app.key(key)
    window, pixels = app.window.windowHandle(), [app.window.stage.mapTo(app.window, app.at(p)) for p in places]
    QTest.mousePress(window, LEFT, SHIFT, pixels[0])
    for pixel in pixels:
        QTest.mouseEvent(QTest.MouseAction.MouseMove, window, LEFT, SHIFT, pixel)
    QTest.mouseRelease(window, LEFT, SHIFT, pixels[-1])
    app.settle()


def test_a_line_is_straight_and_a_curve_follows_the_hand(launch):
    app = launch(CORNERS)
    line = draw(app, "N", (1, 2), (5, 9), (9, 2))
    assert np.abs(line[:, 1] - 2).max() < 0.2
    assert 0 < np.abs(np.diff(line[:, 0])).max() < 0.35
    x, y = draw(app, "C", (1, 2), (5, 6), (9, 2)).T
    assert np.abs(y - (6 - np.abs(x - 5))).max() < 0.3


def test_a_blob_lies_along_the_drag_and_shift_makes_it_round(launch):
    app = launch(CORNERS)
    spreads, axes = np.linalg.eigh(np.cov(draw(app, "G", (5, 5), (9, 9)).T))
    assert abs(axes[:, 1] @ [1, 1]) > 1.35
    np.testing.assert_allclose(np.sqrt(spreads), [0.4 * 8**0.5, 8**0.5], rtol=0.35)
    app.key("Ctrl+Z")
    draw_with_shift(app, "G", (5, 5), (9, 9))
    np.testing.assert_allclose(np.linalg.eigvalsh(np.cov(app.data.points[4:].T)) ** 0.5, 8**0.5, rtol=0.35)


def test_a_ring_has_the_radius_dragged_and_no_gap(launch):
    ring = draw(launch(CORNERS), "O", (5, 5), (8, 5)) - 5
    np.testing.assert_allclose(np.hypot(*ring.T), 3, atol=0.45)
    assert np.diff(np.sort(np.arctan2(*ring.T))).max() < 0.25


def test_the_lab_follows_a_stroke_that_is_one_undo(launch):
    app = launch(CORNERS)
    sprayed = draw(app, "S", (3, 3), (7, 7), release=False)
    assert len(sprayed) > 50
    assert app.scene.data is app.data
    app.release(app.window.stage, app.at((7, 7)))
    app.key("Ctrl+Z")
    assert len(app.data) == 4


def test_the_eraser_and_the_jitter_touch_only_their_path(launch):
    app = launch(SHEET)
    draw(app, "J", (4, 3.6), (6, 3.6))
    assert (app.data.points != SHEET).any(axis=1).tolist() == [False] * 4 + [True, True, False]
    np.testing.assert_allclose(app.data.points, SHEET, atol=0.7)
    app.key("Ctrl+Z")
    draw(app, "E", (-0.2, 4), (10.2, 4))
    assert app.data.points.tolist() == [*CORNERS.tolist(), [5, 5]]


def test_the_lasso_selects_moves_turns_and_deletes(launch):
    app = launch(SHEET)
    draw(app, "A", *LOOP)
    assert (app.controller.selection, app.controller.history.past) == ((4, 5, 6), [])
    draw(app, "A", (5, 4.4), (6, 6.4))
    np.testing.assert_allclose(app.data.points[4:], SHEET[4:] + np.array([1, 2]), atol=0.05)

    middle, grip = app.at((6, 6.5)), app.at((6, 7)) - QPoint(0, 38)
    app.drag(app.window.stage, grip, middle - QPoint(90, 0))
    np.testing.assert_allclose(app.data.points[4:], [[6.5, 5.5], [6.5, 7.5], [5.5, 6.5]], atol=0.08)
    app.key("Del")
    assert (app.data.points == CORNERS).all()
    assert [snapshot.name for snapshot in app.controller.history.past] == ["Move Points", "Rotate Points", "Delete"]


def test_shift_adds_to_the_selection_and_a_click_clears_it(launch):
    app = launch(SHEET)
    draw(app, "A", *LOOP)
    draw_with_shift(app, "A", (9, 9), (10.5, 9), (10.5, 10.5), (9, 10.5))
    assert app.controller.selection == (4, 5, 6, 3)
    app.click(app.window.stage, app.at((2, 8)))
    assert app.controller.selection == ()


def test_select_all_then_move_or_delete_everything(launch):
    app = launch(SHEET, centers=CORNERS[:3].tolist())
    app.key("Ctrl+A")
    draw(app, "V", (5, 5), (5.5, 5))
    np.testing.assert_allclose(app.data.points - SHEET, [[0.5, 0]] * 7, atol=0.05)
    app.key("Backspace")
    assert (len(app.data), app.banner) == (0, "")


def test_enclosed_agrees_with_counting_crossings():
    rng = np.random.default_rng(0)
    points, outline = rng.integers(0, 40, (2000, 2)) + np.array([0.37, 0]), rng.integers(5, 35, (15, 2)) * 1.0
    (x, y), crossings = points.T, 0
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        crossings += ((y0 <= y) != (y1 <= y)) & (((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) * (y1 - y0) > 0)
    assert enclosed(points, outline).tolist() == np.flatnonzero(crossings % 2).tolist()


@pytest.mark.parametrize("key", "PSNCGO")
def test_points_drawn_on_one_column_drop_onto_the_line(launch, key):
    added = draw(launch([[0], [5], [10]]), key, (5, 0.5), (6, 0.52))
    assert abs(np.median(added[:, 0]) - 5.5) < 1.2
    assert not added[:, 1].any()


def test_brushes_reach_one_column_from_any_height(launch):
    app = launch([[0], [3], [5], [10]])
    draw(app, "E", (5, 0.7), (5.1, 0.7))
    draw(app, "J", (3, 0.7), (3.1, 0.7))
    assert (app.data.points[:, 0] != [0, 3, 10]).tolist() == [False, True, False]


def test_a_point_drawn_on_standardized_data_is_stored_in_the_tables_units(launch):
    points = generate("blobs", 90)[0] * (1, 1000)
    app = launch(dataset_of(points).choose(standardize=True))
    draw(app, "P", (1, 1), (1, -1))
    stored = [app.data.table[name].values[-1] for name in "xy"]
    np.testing.assert_allclose((stored - points.mean(axis=0)) / points.std(axis=0), [1, -1], atol=0.02)


def test_drawing_on_principal_components_leaves_the_other_points_still(launch):
    app = launch(np.random.default_rng(0).normal(size=(60, 4)) * (3, 2, 1, 1))
    before = app.data.plane
    np.testing.assert_allclose(np.hypot(*draw(app, "O", (0, 0), (3, 0)).T), 3, atol=0.6)
    np.testing.assert_allclose(app.data.plane[:60], before)


def test_large_data_changes_on_release_and_stops_at_the_limit(launch, monkeypatch):
    monkeypatch.setattr("explorer.views.plot.drags._MOST_LIVE_CELLS", 0)
    monkeypatch.setattr("explorer.controller.tools.adding.MOST_ROWS", 30)
    app = launch(SHEET)
    for key, count in (("J", 7), ("E", 5), ("S", 30)):
        before = app.data
        draw(app, key, (3, 4), (7, 4), release=False)
        assert app.data is before
        assert app.window.stage.state.guides
        app.release(app.window.stage, app.at((7, 4)))
        assert (app.data is before, len(app.data)) == (False, count)
        if key == "J":
            app.key("Ctrl+Z")
    assert not len(draw(app, "P", (1, 1), (2, 2)))
    assert "limit is 30 points" in app.banner


def test_the_generator_follows_its_count_noise_and_seed(launch):
    app = launch()
    app.menu("Data", "Generate Points")
    app.choose("Shape", "Rings")
    anchor, edits = app.at((5, 5)), len(app.controller.history.past)
    app.type("Points", "90")
    app.press("Raise Shape seed")
    app.slide("Noise slider", 0.3, 0.6, 1)
    assert (app.data.points == generate("rings", 90, 4, 1)[0]).all()
    assert (app.at((5, 5)), len(app.controller.history.past)) == (anchor, edits + 3)
    app.key("Ctrl+Z")
    assert app.widget("Noise").text() == "1"
    app.type("Points", "2000001")
    assert "2,000,000" in app.banner
    app.type("Points", "60000")
    assert len(app.data) == 60_000
    bar = app.widget("Shape")
    app.key("Ctrl+N")
    assert not bar.isVisible()


def test_the_gallery_shows_every_example_and_opens_one(launch):
    app = launch()
    app.menu("Data", "Examples…")
    gallery = app.window.findChild(QDialog)
    cards = {card.accessibleName(): card for card in gallery.findChildren(QPushButton)}
    assert all(cards[example.title].tile.marks for example in examples())
    moons = app.widget("Moons")
    app.press("Real data")
    assert not moons.isVisible()
    assert "Gorman" in app.widget("Penguins").accessibleDescription()
    QTest.mouseClick(app.widget("Penguins"), LEFT)
    assert not gallery.isVisible()
    assert app.settle().data.table.title == "Penguins"


def test_a_blank_sheet_says_how_to_draw_before_the_pointer_arrives(launch):
    app = launch()
    QApplication.sendEvent(app.window.stage, QEvent(QEvent.Type.Leave))
    app.key("Ctrl+N")
    (hint,) = app.settle().window.stage.state.guides
    assert hint.texts == ["Drag to spray points."]
