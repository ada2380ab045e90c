"""What each activity opens with: a rule that breaks the axiom, then one that keeps it, on whatever data is at hand."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from explorer.core.axioms.partitions import canonical, together
from explorer.core.axioms.proof import on_triangles
from explorer.io.migrations import from_format_1
from explorer.labs.registry import lab_named
from explorer.model.geometry import Bounds
from explorer.model.marks import Points
from tests.documents import document_of, scene_of
from tests.legibility import faults_in, written_on

LAB = lab_named("axioms")
AXIOMS = ["scale", "richness", "consistency"]
RNG = np.random.default_rng(0)
SOURCES = {
    "opening": "example:opening",
    "240 points": "example:blobs",
    "rings": "example:rings",
    "matrix": "example:cities",
    "three": [[0, 0], [2, 0], [4, 0]],
    "five": RNG.random((5, 2)),
    "ties": np.argwhere(np.ones((4, 4))),
    "one column": RNG.random((9, 1)),
    "five tiny columns": RNG.normal(size=(20, 5)) * 1e-30,
    "timestamps": 1e9 + RNG.random((8, 2)) / 100,
    "other units": RNG.random((15, 2)) * (1e6, 1) + (1e9, 0),
}


def written(app):
    return [each.text for each in written_on(app.window.stage)]


def by_scipy(distances, function):
    threshold = function.value * (distances.max() if function.rule == "fraction" else 1)
    return canonical(fcluster(linkage(squareform(distances, checks=False)), threshold, "distance"))


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("axiom", ["scale", "consistency"])
@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_one_change_breaks_the_first_rule_and_not_the_second(source, axiom, k):
    record = scene_of(source, "axioms", axiom=axiom, k=k).record
    broken, kept = record.breaker, record.keeper
    old, new = broken.subject.before.distances, record.layout.distances
    before, after = (by_scipy(distances, broken.subject.function) for distances in (old, new))
    assert before.tolist() == broken.subject.before.labels.tolist() != after.tolist()
    assert after.tolist() == broken.trial.after.labels.tolist()
    assert kept.trial.after.labels.tolist() == kept.subject.before.labels.tolist()
    assert (broken.trial.verdict, kept.trial.verdict) == ("violated", "proved")
    if axiom == "consistency":
        for within in (together(before), together(kept.subject.before.labels)):
            assert (new[within] <= old[within] * (1 + 1e-9)).all() and (new[~within] >= old[~within] * (1 - 1e-9)).all()


@pytest.mark.parametrize(
    ("count", "k", "reached", "every"), [(2, 2, 1, 2), (3, 2, 3, 5), (5, 3, 6, 15), (240, 2, 7, 15)]
)
def test_richness_is_counted_on_a_few_points(count, k, reached, every):
    points = np.random.default_rng(count).random((count, 2))
    facts = [LAB.facts(scene_of(points, "axioms", axiom="richness", k=k, place=place)) for place in (1, 3)]
    counts = [(each["reachable_count"], each["partition_count"], each["verdict"]) for each in facts]
    assert counts == [(reached, every, "violated"), (every, every, "proved")]


@pytest.mark.parametrize("axiom", [*AXIOMS, "proof"])
def test_the_report_is_that_of_the_function_in_the_settings(axiom):
    scenes = [
        scene_of("example:by-hand", "axioms", axiom=axiom, demonstrate=on, general=not on) for on in (True, False)
    ]
    assert type(scenes[0].record) is not type(scenes[1].record)
    np.testing.assert_equal(*map(LAB.report, scenes))
    np.testing.assert_equal(*map(LAB.labels, scenes))
    assert LAB.summary(scenes[0]) == LAB.summary(scenes[1])


@pytest.mark.parametrize(("axiom", "steps"), [("scale", 4), ("richness", 4), ("consistency", 5), ("proof", 8)])
def test_format_1_keeps_its_function_and_its_steps(axiom, steps):
    scene = LAB.scene(from_format_1(document_of("example:by-hand", "axioms", axiom=axiom)))
    function = getattr(scene.record, "subject", scene.record).function
    assert (function.rule, scene.trace.length) == ("k", steps)


@pytest.mark.parametrize("seed", range(20))
def test_the_short_proof_stretches_one_triangle_into_a_multiple_of_the_other(seed):
    argument = on_triangles(seed)
    assert (argument.scaled >= argument.apart).all()
    assert all(2 * sides.max() < sides.sum() for sides in (argument.apart, argument.paired))


@pytest.mark.parametrize(
    ("activity", "breaks", "keeps"),
    [
        ("Scale", "✗ Scale-invariance is violated", "✓ Scale-invariance holds"),
        ("Richness", "✗ Not rich: it can give 6 of the 15 partitions", "✓ Rich: it can give 15 of the 15 partitions"),
        ("Consistency", "✗ Consistency is violated", "✓ Consistency holds"),
    ],
)
def test_three_presses_from_a_fresh_start_break_the_axiom_and_then_keep_it(launch, activity, breaks, keeps):
    app = launch("example:opening")
    app.window.resize(1366, 768)
    app.press("Kleinberg")
    app.press(activity)
    seen, lit = [], []
    for _ in range(3):
        app.key("Right")
        seen.append(written(app))
        lit.append(LAB.method(app.scene).lit)
    assert breaks in seen[0] + seen[1] and keeps in seen[2]
    assert len(set(lit)) > 1


def test_the_points_glide_while_the_ruler_stays(launch):
    app = launch("example:opening", "axioms")

    def drawn(progress):
        app.controller.playback.transition = progress
        app.window.stage.redraw()
        return np.ptp(app.window.stage.panes[1].content.layers[0].spots[:, 0])

    start = drawn(1.0)
    app.controller.timeline.step_by(1)
    assert start < drawn(0.5) < drawn(1.0) == pytest.approx(2 * start)
    left, right = (pane.viewport.window(1).pixel for pane in app.window.stage.panes)
    assert left == pytest.approx(right, rel=0.01)
    assert written(app).count("ruler: r = 2.2") == 2


def test_a_function_of_ones_own_and_the_way_back(launch):
    app = launch("example:opening", "axioms", axiom="consistency")
    app.press("Test your own function")
    app.choose("Function", "Complete linkage")
    assert "Complete linkage stopped at k = 3 clusters" in written(app)
    app.press("Demonstration")
    assert "α = 0.26" in app.caption


def test_a_partition_that_is_clicked_becomes_the_target(launch):
    app = launch("example:opening", "axioms", axiom="richness")
    app.click(*app.handle("partition", 0))
    assert app.settings.target == (0,) * 12
    assert app.caption.startswith("Violated")


@pytest.mark.parametrize("demonstrate", [True, False])
@pytest.mark.parametrize("axiom", AXIOMS)
@pytest.mark.parametrize(
    "source", ["example:opening", np.zeros((0, 2)), RNG.random((299, 2))], ids=["sample", "blank", "at the limit"]
)
def test_drawing_neither_moves_nor_zooms_the_sheet(launch, source, axiom, demonstrate):
    app = launch(source, "axioms", axiom=axiom, demonstrate=demonstrate)
    stage, start = app.window.stage, app.data.plane
    app.press("Add a Point")

    def sheet():
        return stage.mapToGlobal(QPoint()), stage.panes[0].viewport

    before = sheet()
    corner = before[1].rect.topLeft().toPoint()
    for offset in ((20, 30), (90, 40), (60, 120), (30, 200)):
        app.click(stage, corner + QPoint(*offset))
        assert sheet() == before
    assert len(app.data) == len(start) + 4
    np.testing.assert_array_equal(app.data.plane[:-4], start)


@pytest.mark.parametrize("source", ["240 points", "matrix", "five"])
def test_other_data_can_be_read_on_a_small_laptop(launch, source):
    app = launch(SOURCES[source], "axioms")
    app.window.resize(910, 450)
    for activity in ("Scale", "Richness", "Consistency"):
        app.settle().press(activity)
        for _ in range(3):
            app.key("Right")
            assert not faults_in(app.window)


def test_the_big_button_leads_from_the_first_axiom_to_the_end_of_the_proof(launch):
    user, visited = launch(SOURCES["five"], "axioms"), []
    for _ in range(25):
        visited.append((user.settings.axiom, user.step))
        user.key("Right")
    assert list(dict.fromkeys(visited)) == [
        (name, step) for name in [*AXIOMS, "scorecard", "proof"] for step in range(4)
    ]


@pytest.mark.parametrize("axiom", ["scale", "consistency"])
def test_points_drawn_on_the_left_stay_in_the_plot_on_the_right(launch, axiom):
    user = launch(lab="axioms", axiom=axiom)
    user.key("Ctrl+N", "P")
    stage = user.window.stage
    sheet = stage.panes[0].viewport
    for x, y in [(0.5, 0.5), (0.55, 0.5), (0.1, 0.1), (0.15, 0.12), (0.9, 0.9), (0.85, 0.88)]:
        rect = sheet.rect
        user.click(stage, QPoint(round(rect.x() + x * rect.width()), round(rect.y() + y * rect.height())))
    left, right = stage.panes[:2]
    assert len(user.data) == 6 and left.viewport == sheet
    assert right.viewport.bounds.holds(right.content.plot.bounds)
    user.key("Right")
    left, right = stage.panes[:2]
    (points,) = (mark for mark in right.content.plot.marks if isinstance(mark, Points))
    assert right.viewport.bounds.holds(Bounds.around(points.xy, 0))
    assert left.viewport.window(1).pixel == pytest.approx(right.viewport.window(1).pixel, rel=0.05)
    before = right.viewport.bounds
    user.wheel(stage, right.viewport.rect.center().toPoint(), 5)
    assert right.viewport.bounds.width < before.width
