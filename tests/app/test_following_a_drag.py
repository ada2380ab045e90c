from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from explorer.core.kmeans.plain import kmeans_plainly
from explorer.labs.registry import lab_named
from explorer.labs.shared.plots import with_current_points
from explorer.model.frame import plots_in
from explorer.model.marks import Points
from tests.clouds import cloud
from tests.documents import document_of


def carry_a_point(app):
    stage = app.window.stage
    start = app.at(app.data.plane[7])
    app.drag(stage, start, start + QPoint(30, 5), start + QPoint(90, 20), release=False)
    return stage, start + QPoint(90, 20)


def test_a_dragged_point_is_followed_from_the_same_start(launch):
    app = launch(cloud("uniform", 120), "kmeans", k=5)
    app.key("End")
    start, before = app.scene.record.start.centers, app.data.points
    carry_a_point(app)
    assert (app.data.points != before).any()
    np.testing.assert_array_equal(app.scene.record.start.centers, start)
    np.testing.assert_array_equal(app.controller.lab.labels(app.scene), kmeans_plainly(app.data.points, start)[0])


def test_the_caption_does_not_call_a_kept_start_the_best(launch):
    app = launch(cloud("uniform", 120), "kmeans")
    held = carry_a_point(app)
    assert "until you let go" in app.caption
    app.release(*held)
    assert "best of 20" in app.caption


@pytest.mark.parametrize(
    ("lab", "name"), [("dbscan", "reach"), ("hdbscan", "min_cluster_size"), ("spectral", "neighbors")]
)
def test_an_automatic_setting_holds_still_under_a_dragged_point(launch, lab, name):
    app = launch(cloud("blobs", 120), lab)
    app.key("End")
    value = app.controller.frame.values[name]
    carry_a_point(app)
    assert app.controller.frame.values[name] == value
    given = lab_named(lab).scene(document_of(app.data.points, lab, **lab_named(lab).searched_values(app.scene)))
    np.testing.assert_array_equal(lab_named(lab).labels(app.scene), lab_named(lab).labels(given))


@pytest.mark.parametrize("far", [0.3, 3, 3_000])
@pytest.mark.parametrize("shape", ["blobs", "uniform"])
def test_a_shortlist_finds_the_medoids_of_a_full_search(shape, far):
    lab, points = lab_named("kmedoids"), cloud(shape, 600).copy()
    document = document_of(points, "kmedoids")
    moved = replace(document, dataset=document.dataset.with_moved(np.array([7]), points[[7]] + far))
    held = lab.scene(moved, earlier=lab.held(moved, lab.scene(document)))
    found, full = lab.report(held), lab.report(lab.scene(moved))
    # A point that takes a medoid for itself sends the others to places that the shortlist only samples.
    assert found["cost"] == pytest.approx(full["cost"], rel=0.02 if 7 in full["medoids"] else 1e-12)
    assert (7 in found["medoids"]) == (7 in full["medoids"]) == (far == 3_000)


@pytest.mark.parametrize("lab", ["kmeans", "em", "dbscan", "hdbscan", "spectral", "kmedoids", "compare"])
def test_letting_go_gives_what_a_fresh_run_gives(launch, lab):
    app = launch(cloud("uniform", 600 if lab == "kmedoids" else 120), lab)
    app.key("End")
    held = carry_a_point(app)
    assert app.controller.run.is_held
    app.release(*held)
    assert not app.controller.run.is_held
    fresh = lab_named(lab).scene(app.controller.document)
    np.testing.assert_equal(lab_named(lab).report(app.scene), lab_named(lab).report(fresh))


def test_erasing_the_points_that_were_the_start_keeps_the_run_going(launch):
    app = launch(cloud("uniform", 30), "kmeans")
    app.key("End", "E")
    stage, last = app.window.stage, [app.at(app.data.plane[row]) for row in app.scene.record.start.rows]
    app.drag(stage, *last, release=False)
    assert len(app.controller.lab.labels(app.scene)) == len(app.data) < 28
    app.key("Home", "Left")
    app.release(stage, last[-1])
    assert app.banner in ("", None)


def test_slow_outlines_come_when_the_hand_rests(launch, monkeypatch):
    monkeypatch.setattr("explorer.controller.background_results._QUICK_SECONDS", 0)
    app = launch(cloud("blobs", 120), "linkage")
    app.key("End")
    carry_a_point(app)
    assert app.scene.later("outlines", lambda: None).rows.size == 120


@pytest.mark.parametrize("lab", ["kmeans", "compare"])
def test_the_caption_and_the_charts_catch_up_when_the_hand_rests(launch, lab, monkeypatch, qtbot):
    monkeypatch.setattr("explorer.controller.live_run._FRAME_SECONDS", 0)
    monkeypatch.setattr("explorer.views.plot.canvas._SHARE_OF_A_DRAG", 1e-6)
    monkeypatch.setattr("explorer.app.window._SHARE_OF_A_DRAG", 1e-6)
    app = launch(cloud("uniform", 120), lab)
    app.key("End")
    stage, at = carry_a_point(app)
    for step in range(3):
        app.send(QTest.mouseMove, stage, at + QPoint(20, 30) * step)
        QTest.qWait(1)
    qtbot.waitUntil(lambda: not app.controller.runner.jobs)
    QTest.qWait(200)
    assert app.caption.startswith(app.controller.frame.caption)
    on_screen = app.window.screen().grabWindow(app.window.winId()).toImage()
    assert on_screen == app.window.grab().toImage().convertToFormat(on_screen.format())


def test_the_caption_counts_only_the_swaps_that_were_weighed(launch):
    app = launch(cloud("blobs", 600), "kmedoids")
    app.key("End")
    held = carry_a_point(app)
    assert f"None of the {3 * (app.scene.record.shortlisted - 3):,} likeliest swaps" in app.caption
    app.release(*held)
    assert "None of the 1,791 possible swaps" in app.caption


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("lab", ["kmeans", "em", "dbscan"])
def test_points_keep_their_looks_while_the_run_trails_the_eraser(lab, standardize):
    document = document_of(cloud("blobs", 120), lab)
    original = document.dataset.choose(standardize=standardize)
    once, twice = original.without(np.array([3, 50])), original.without(np.array([0, 3, 50, 51]))
    for before, kept in (
        (original, np.delete(np.arange(120), [0, 3, 50, 51])),
        (once, np.delete(np.arange(118), [0, 49])),
    ):
        stage = lab_named(lab).frame(lab_named(lab).scene(replace(document, dataset=before), 2)).stage
        old, new = (points_in(figure) for figure in (stage, with_current_points(stage, before, twice)))
        assert new.xy is twice.plane
        for look in ("paint", "ringed", "hollow"):
            if getattr(old, look):
                np.testing.assert_array_equal(getattr(new, look)(np.arange(116)), getattr(old, look)(kept))


def test_sprayed_points_are_gray_and_plain_until_their_run_arrives():
    document = document_of(cloud("blobs", 120), "dbscan")
    stage = lab_named("dbscan").frame(lab_named("dbscan").scene(document, 1)).stage
    more = points_in(with_current_points(stage, document.data, document.data.with_points(np.zeros((2, 2)))))
    assert more.paint(np.array([120, 121])).tolist() == [-1, -1]
    assert more.ringed(np.arange(122)).tolist() == [*points_in(stage).ringed(np.arange(120)), False, False]


def points_in(figure):
    return next(mark for plot in plots_in(figure) for mark in plot.marks if isinstance(mark, Points))
