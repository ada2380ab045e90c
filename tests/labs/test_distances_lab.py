import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from scipy.spatial.distance import cdist

from explorer.core.distances import METRIC_TITLES
from explorer.labs.distances.lab import LAB
from explorer.labs.distances.nearness import nearest_center, unit_ball
from explorer.labs.registry import lab_named
from explorer.model.geometry import Window
from explorer.model.marks import Labels, Path
from tests.documents import document_of, scene_of

TRIANGLE = [[1, 1], [4, 5], [9, 2]]


def written(plot):
    return {text for mark in plot.marks if isinstance(mark, Labels) for text in mark.texts}


def table(tmp_path, text):
    (path := tmp_path / "table.csv").write_text(text)
    return path


@pytest.mark.parametrize(
    ("metric", "first_row", "nearest"),
    [
        ("manhattan", [0, 10, 12, 14], "b"),
        ("euclidean", [0, 10, 80**0.5, 98**0.5], "c"),
        ("chebyshev", [0, 10, 8, 7], "d"),
    ],
)
def test_each_norm_has_its_own_nearest_point(answer, metric, first_row, nearest):
    result = answer("run", "distances", "example:three-nearest", "--metric", metric)
    assert result["matrix"][0] == pytest.approx(first_row)
    assert all(result[name]["holds"] for name in ("positive", "symmetric", "identity", "triangle"))
    why = LAB.frame(replace(scene_of("example:three-nearest"), selection=(0,))).why
    assert {row[0].text: row[1].text for row in why.blocks[1].rows[1:]}[METRIC_TITLES[metric]] == nearest


@pytest.mark.parametrize(
    ("example", "witnesses"),
    [
        ("shortcut", {"triangle": [0, 1, 2]}),
        ("directions", {"identity": [1, 3], "triangle": [0, 1, 2]}),
        ("uphill", {"symmetric": [0, 1]}),
    ],
)
def test_the_examples_fail_where_they_say(answer, example, witnesses):
    result = answer("run", "distances", f"example:{example}")
    assert {k: v["witness"] for k, v in result.items() if isinstance(v, dict) and not v["holds"]} == witnesses


def test_a_negative_matrix_is_judged_and_not_refused(answer, tmp_path):
    result = answer("run", "distances", table(tmp_path, ",a,b,c\na,0,-1,2\nb,-1,0,2\nc,2,2,0\n"), "--matrix")
    assert result["positive"]["witness"] == [0, 1]


def test_a_zero_vector_is_named_by_its_row_in_the_table(refusal, tmp_path):
    path = table(tmp_path, "x,y\n1,NA\n1,2\n0,0\n")
    assert "c (row 3) is the zero vector" in refusal("run", "distances", path, "--metric", "cosine")


def test_a_pair_is_measured_in_every_way(answer, refusal):
    measures = answer("run", "distances", "example:blobs", "--pair", "0,0;3,-4")["measures"]
    assert measures == {"euclidean": 5, "manhattan": 7, "chebyshev": 4, "cosine": None, "sqeuclidean": 25}
    assert "2 points of 2 coordinates" in refusal("run", "distances", "example:blobs", "--pair", "1,2,3")


def test_a_sample_is_called_one():
    scene = scene_of(np.random.default_rng(0).normal(size=(25_000, 2)), "distances")
    assert "a sample of 500 from 25,000" in LAB.frame(scene).caption
    assert "about" in LAB.frame(replace(scene, step=2)).caption
    assert LAB.report(scene)["matrix"] is None


def test_passing_on_the_data_is_not_called_being_a_metric():
    assert "passes here, but is not a metric" in LAB.summary(scene_of(TRIANGLE[:2], "distances", metric="sqeuclidean"))


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev", "cosine"])
def test_regions_and_balls_agree_with_scipy(metric):
    rng, name = np.random.default_rng(0), metric.replace("cityblock", "manhattan")
    points, centers = rng.normal(size=(500, 3)), rng.normal(size=(5, 3))
    assert (nearest_center(centers, name, points) == cdist(points, centers, metric).argmin(axis=1)).all()
    if metric != "cosine":
        basis = np.linalg.qr(centers.T)[0][:, :2]
        np.testing.assert_allclose(cdist(unit_ball(basis, name) @ basis.T, np.zeros((1, 3)), metric), 1)


AWKWARD = {
    "one point": [[1, 2]],
    "equal": [[5, 5]] * 4,
    "one column": [[1], [2], [-4], [9]],
    "many columns": np.random.default_rng(0).normal(size=(12, 9)),
    "huge offset": np.add(TRIANGLE, 1e12),
    "tiny": np.multiply(TRIANGLE, 1e-70),
    "vast": np.multiply(TRIANGLE, 1e70),
    "sliver": np.multiply(TRIANGLE, [1e6, 1e-3]),
}


@pytest.mark.parametrize("points", AWKWARD.values(), ids=AWKWARD)
def test_every_step_draws_awkward_data(launch, points):
    app = launch(points, "distances")
    for metric in ("Euclidean", "Cosine"):
        app.choose("Measure", metric)
        app.key("Home")
        for _ in range(9):
            assert not app.banner
            assert "undefined" not in app.caption
            json.dumps(LAB.facts(app.scene), allow_nan=False)
            app.key("Right")
        assert app.scene.at_end


def test_a_handle_on_the_origin_has_no_angle(launch):
    app = launch(TRIANGLE, "distances", metric="cosine", pair=[[0, 0], [1, 1]], centers=[[0, 0], [1, 2]])
    captions = [app.key("Right") or app.caption for _ in range(8)]
    assert sum("no direction" in caption for caption in captions) == 3


def test_dragging_the_pair_fills_in_every_measure_as_one_undo(launch):
    app = launch(TRIANGLE, "distances")
    before = app.caption
    app.drag(*app.handle("pair", 0), app.at([3, 1]))
    app.drag(*app.handle("pair", 1), app.at([7, 4]))
    (p, q), measures = np.array(app.settings.pair), LAB.facts(app.scene)["measures"]
    np.testing.assert_allclose([p, q], [[3, 1], [7, 4]], atol=0.03)
    assert measures["manhattan"] == pytest.approx(np.abs(p - q).sum())
    assert {f"{measures[name]:.4g}" for name in ("euclidean", "manhattan", "chebyshev")} <= written(app.frame.stage)
    app.key("Ctrl+Z", "Ctrl+Z")
    assert app.caption == before


def test_two_selected_points_become_the_pair(launch):
    app = launch(TRIANGLE, "distances")
    app.click(app.window.stage, app.at(TRIANGLE[0]))
    app.click(app.window.stage, app.at(TRIANGLE[1]), Qt.KeyboardModifier.ShiftModifier)
    assert "line) is 5, Manhattan (along the axes) is 7, and Chebyshev (the largest difference) is 4" in app.caption


def test_choosing_a_measure_changes_the_ball_and_keeps_the_step(launch):
    app = launch([*TRIANGLE, [4, 2.5]], "distances", pair=[[1, 1], [4, 4]])
    app.key("Right", "Right")
    assert "circle under Euclidean distance. It holds 2 of 4" in app.caption
    app.click(*app.handle("measure", "chebyshev"))
    ball = next(mark for mark in app.frame.stage.marks if isinstance(mark, Path) and mark.name == "ball")
    np.testing.assert_allclose(np.abs(ball.xy - 1).max(axis=1), 3)


def test_dragging_a_center_moves_its_region_and_reset_puts_it_back(launch):
    app = launch(lab="distances")
    app.key("Right", "Right", "Right")
    app.click(*app.handle("measure", "manhattan"))
    app.drag(*app.handle("centers", 1), app.at([8, 8]))
    centers, points = np.array(app.settings.centers), app.data.points
    np.testing.assert_allclose(centers[1], [8, 8], atol=0.05)
    nearest = cdist(points, centers, "cityblock").argmin(axis=1)
    assert f"{(nearest != cdist(points, centers).argmin(axis=1)).sum()} of 240 points" in app.caption
    app.press("Reset")
    assert app.settings.centers is None


@pytest.mark.parametrize(
    ("kind", "expected"), [("reciprocal", 1 / 6), ("complement", -4), ("bell", np.exp(-25 / 2 / 2.9**2))]
)
def test_similarities(kind, expected):
    scene = scene_of(TRIANGLE, "distances", pair=TRIANGLE[:2], similarity=kind)
    assert LAB.facts(scene)["similarity"] == pytest.approx(expected)


def test_the_scale_under_a_matrix_names_what_it_holds():
    plots = LAB.frame(scene_of("example:cities", "distances", place=1)).stage.parts
    for plot, measure in zip(plots, ("distance", "similarity"), strict=True):
        marks = plot.marks[0].build(Window(plot.bounds, 600, 400))
        assert f"{measure}  0" in written(replace(plot, marks=marks))


def test_the_verdict_follows_a_dragged_point(launch):
    app = launch([[0, 0], [2, 0.5], [4, 0], [2, 4]], "distances", metric="sqeuclidean")
    app.key("End")
    assert "From a to c is 16, but the detour by b is only 4.25 + 4.25 = 8.5" in app.caption
    assert {"16", "4.25"} <= written(app.frame.stage)
    app.drag(app.window.stage, app.at([2, 0.5]), app.at([2, 3]))
    assert "From a to d" in app.caption
    app.click(*app.handle("step", "symmetric"))
    assert app.caption.startswith("Symmetry")


def test_the_detour_can_be_dragged(launch):
    app = launch(TRIANGLE, "distances", metric="manhattan", pair=[[2, 1], [8, 4]])
    app.key("End")
    app.drag(*app.handle("via", 0), app.at([5, 3]))
    assert [entry.text for entry in app.frame.stage.legend] == ["Direct: 9", "Detour: 9"]


def test_a_surprise_opens_a_matrix_whose_cells_choose_the_pair(launch):
    app = launch(lab="distances")
    app.press("Surprises")
    app.pick("Uphill is farther than downhill")
    chart = app.window.chart
    cell = next(target for target in chart.targets() if target.tip.startswith("Summit to Lake"))
    app.click(chart, QPointF(cell.rect.center()).toPoint())
    assert "from Summit to Lake is 100" in app.caption
    app.key("Right", "Right", "Right")
    assert "From Village to Lake is 50, but the way back is 40" in app.caption
    app.key("End")
    assert "no detour through a third point is shorter" in app.caption


@pytest.mark.parametrize("text", [",a\na,0\n", ",a,b\na,0,-1\nb,3,2\n", ",a,b,c\na,0,0,0\nb,0,0,0\nc,0,0,0\n"])
def test_every_step_draws_an_awkward_matrix(launch, tmp_path, text):
    app = launch(document_of(table(tmp_path, text)).dataset.choose(is_matrix=True, columns=()), "distances")
    for _ in range(6):
        assert not app.banner
        app.key("Right")
    assert app.scene.at_end


def test_one_button_leads_to_the_verdict_on_the_axioms(launch):
    app = launch("example:shortcut", "distances", metric="sqeuclidean")
    app.key("Home")
    app.press("Is it a metric?")
    assert app.caption.startswith("Non-negativity")
    assert app.frame.chart.parts[0].blocks[-1].text.endswith("not a metric: it breaks the triangle inequality.")


@pytest.mark.parametrize("width", [2, 5])
def test_correlation_distance_at_every_step(width):
    points = np.random.default_rng(0).normal(size=(9, width))
    scene = scene_of(np.r_[points, 2 * points[:1] + 7], "distances", metric="correlation", pair=[[1] * width] * 2)
    np.testing.assert_allclose(scene.record.matrix[:9, :9], 1 - np.corrcoef(points), atol=1e-12)
    assert scene.record.verdicts["identity"].witness
    lab = lab_named("distances")
    for selection in ((), (0, 1)):
        steps = [replace(scene, step=step, selection=selection) for step in range(scene.trace.length)]
        assert all(lab.method(step) for step in steps)
        assert ("has no correlation" in lab.frame(steps[1]).caption) == (not selection)
        assert "Correlation distance" in lab.frame(steps[3]).caption
        assert all(lab.frame(step).caption for step in steps)
