import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from sklearn.metrics import adjusted_rand_score, silhouette_score

from explorer.labs.compare.panes import describe
from explorer.labs.registry import lab_named
from explorer.model.frame import plots_in
from explorer.model.marks import Points
from explorer.teaching.authoring import View, written_view
from explorer.teaching.script import Script
from explorer.teaching.staging import stage
from tests.documents import document_of, scene_of

PANES = [["kmeans", 0, {"k": 2}], ["linkage", 0, {"k": 2}]]


def corner(app, pane):
    panes = [each for each in app.window.stage.panes if each.content.plot.editable]
    return panes[pane].viewport.rect.topLeft().toPoint() + QPoint(8, 8)


def test_each_pane_gives_what_its_own_lab_gives(answer):
    both = answer("run", "compare", "example:moons", "--panes", json.dumps(PANES))
    alone = [answer("run", lab, "example:moons", "--k", 2)["labels"] for lab in ("kmeans", "linkage")]
    assert both["pane_labels"] == alone
    assert both["agreement"][0][1] == pytest.approx(adjusted_rand_score(*alone))
    differing = np.not_equal(*alone).sum()
    assert both["disagreeing"] == min(differing, both["n"] - differing)


def test_a_click_chooses_the_pane_that_the_form_edits(launch):
    app = launch("example:moons", "compare", panes=PANES)
    app.click(app.window.stage, corner(app, 1))
    app.choose("Algorithm", "EM")
    app.press("Raise Clusters k")
    assert [(pane.lab, dict(pane.values).get("k", 3)) for pane in app.settings.panes] == [("kmeans", 2), ("em", 3)]


def test_panes_number_two_to_four_and_share_their_points_and_view(launch):
    app = launch("example:moons", "compare", panes=PANES)
    app.press("Add a pane")
    app.press("Add a pane")
    assert not app.widget("Add a pane").isEnabled()
    count = len(app.data)
    app.key("P")
    app.click(app.window.stage, corner(app, 3))
    app.wheel(app.window.stage, corner(app, 2), -2)
    plots = app.window.stage.panes
    assert [len(plot.content.layers[0].mark.xy) for plot in plots] == [count + 1] * 4
    for plot in plots:
        np.testing.assert_allclose(plot.viewport.bounds, plots[0].viewport.bounds, atol=0.2)


def test_disagreement_rings_the_points_that_the_caption_counts(launch):
    app = launch("example:moons", "compare", panes=PANES)
    layer = app.window.stage.panes[0].content.layers[0]
    ringed = layer.mark.ringed(np.arange(len(app.data))).sum()
    assert ringed > 0
    assert f"disagree on {ringed} points" in app.caption


def test_a_center_dragged_in_one_pane_leaves_the_other_alone_and_goes_with_the_data(launch):
    app = launch("example:moons", "compare", panes=[PANES[0], PANES[0]])
    app.key("Home")
    stage, center = app.handle("in", 1, "center", 0)
    app.drag(stage, center, corner(app, 1))
    assert [bool(pane.values) for pane in app.settings.by_hand] == [False, True]
    app.controller.open("example:iris")
    assert app.settle().settings.by_hand is None


def test_a_pane_that_cannot_run_says_why_and_the_others_go_on(launch):
    app = launch([[0, 0], [1, 1], [1, 1]], "compare", panes=[["kmeans", 0, {"k": 3}], PANES[1]])
    assert "Pane A cannot run" in app.caption
    assert "2 distinct points" in app.caption


@pytest.mark.parametrize(
    ("lab", "settings", "title"),
    [
        ("kmeans", {"restarts": 10, "rings": False}, "k-means, k = 3, best of 10"),
        ("em", {"covariance": "fixed", "sigma": 2, "hard": True}, "EM, k = 3, Fixed σ = 2, Hard EM"),
        ("linkage", {"k": 2}, "Linkage, Single, k = 2"),
    ],
)
def test_a_pane_is_titled_by_what_decides_its_clusters(lab, settings, title):
    assert describe(document_of("example:uniform", lab, **settings)) == title


def test_the_first_panes_take_the_examples_k_until_they_are_edited(launch):
    app = launch("example:moons", "compare")
    assert [dict(pane.values) for pane in app.settings.panes] == [{"k": 2}] * 2
    data, step = written_view({}, View(app.controller.document, 0, (), {}, "both"))
    assert stage(Script("mine", "Mine", steps=(step,), data=data)).slides[0].scene.settings == app.settings
    app.type("Clusters k", "3")
    assert [dict(pane.values) for pane in app.settings.panes] == [{}, {"k": 2}]


def inks(plot, count):
    paint = next(mark for mark in plot.marks if isinstance(mark, Points)).paint(np.arange(count))
    return paint if paint.ndim == 1 else paint.argmax(axis=1)


@pytest.mark.parametrize("seed", range(4))
def test_a_group_has_one_color_in_every_pane(seed):
    points = np.random.default_rng(seed).normal(size=(100, 2)) + 30 * np.repeat(np.eye(5, 2, -1) * 2 + np.c_[:5], 20, 0)
    panes = [
        ["kmeans", seed, {"k": 5}],
        ["em", seed + 1, {"k": 5}],
        ["linkage", 0, {"k": 5}],
        ["dbscan", 0, {"reach": 5}],
    ]
    scene = scene_of(points, "compare", panes=panes)
    first, *others = (inks(plot, 100) for plot in plots_in(lab_named("compare").frame(scene).stage))
    assert len(set(first)) == 5
    assert [other.tolist() for other in others] == [first.tolist()] * 3


def test_each_pane_has_its_silhouette(answer):
    both = answer("run", "compare", "example:moons", "--panes", json.dumps(PANES))
    points = document_of("example:moons").data.points
    assert both["pane_silhouette"] == pytest.approx([silhouette_score(points, own) for own in both["pane_labels"]])


def test_two_panes_fill_their_height_with_their_charts_whose_handles_work(launch):
    app = launch("example:blobs", "compare")
    assert len(app.window.stage.panes) == 4
    canvas, cut = app.handle("in", 1, "cut")
    app.drag(canvas, cut, cut + QPoint(0, 60))
    assert len(set(lab_named("compare").report(app.scene)["pane_labels"][1])) > 3
    app.window.resize(910, 450)
    assert len(app.settle().window.stage.panes) == 2


def test_moving_the_cut_in_one_pane_runs_neither_again(launch):
    app = launch("example:iris", "compare")
    before = [run.trace for run in app.scene.record]
    widget, at = app.handle("in", 1, "cut")
    app.drag(widget, at, at + QPoint(0, 40), at + QPoint(0, 70))
    assert [run.trace for run in app.scene.record] == before
    compare = lab_named("compare")
    np.testing.assert_equal(compare.report(app.scene), compare.report(compare.scene(app.controller.document)))
    assert compare.report(app.scene)["pane_labels"][1].max() > 2
