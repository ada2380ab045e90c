"""The EM lab with the binomial family."""

import numpy as np
import pytest

from explorer.cli.main import main
from explorer.export.python.script import python_script
from explorer.labs.em.lab import LAB
from explorer.model.marks import Boxes
from tests.documents import dataset_of, scene_of
from tests.labs.test_wording import texts_in

HEADS = [[5], [9], [8], [4], [7]]


def theta(app):
    return LAB.facts(app.scene)["theta"].ravel().tolist()


def test_the_form_leads_from_a_column_of_counts_to_two_coins(launch):
    app = launch(HEADS, "em", k=2)
    app.press("More")
    app.choose("Distribution", "Binomial (coins)")
    assert "number of trials" in app.banner
    app.type("Trials T", "10")
    app.key("End")
    assert not app.banner and sorted(theta(app)) == pytest.approx([0.51, 0.79], abs=0.01)


@pytest.mark.parametrize("keys", [(), ("Right", "Right")])
def test_dragging_a_coin_sets_its_probability_which_stays_at_most_1(launch, keys):
    app = launch("example:coins", "em")
    app.key(*keys)
    for count, expected in ((2, 0.2), (10.5, 1)):
        app.drag(app.window.stage, app.handle("center", 0)[1], app.at([count, -0.06]))
        assert theta(app)[0] == pytest.approx(expected, abs=0.01)
    assert app.settings.centers[0] == ((0.6,) if keys else (1,))
    app.key("Ctrl+Z", "Ctrl+Z")
    assert app.settings.centers == ((0.6,), (0.5,)) and not app.settings.edits


def test_the_bars_why_and_the_worked_step_agree_with_bayes_rule(launch):
    app = launch("example:coins", "em")
    app.key("Right")
    app.click(app.window.stage, app.at([9, 0]))
    first = 0.6**9 * 0.4 / (0.6**9 * 0.4 + 0.5**10)
    edges = next(mark for mark in app.frame.stage.marks if isinstance(mark, Boxes)).edges
    heights = np.diff(edges[edges[:, 0] > 8.5][:, [1, 3]]).ravel()
    assert heights / heights.sum() == pytest.approx([first, 1 - first])
    for page in (app.frame.why, LAB.calculation(app.scene).working()):
        assert f"{first:.3f}" in list(texts_in(page))
    app.key("Right")
    assert {"21.3", "0.713"} <= set(texts_in(LAB.calculation(app.scene).working()))
    method = LAB.method(app.scene)
    assert "θⱼ ←" in method.lines[method.lit[-1]]


@pytest.mark.parametrize("settings", [{}, {"hard": True}, {"init": "random", "equal_weights": True}])
@pytest.mark.parametrize(("trials", "width"), [(1, 8), (20, 1), (500, 2)])
def test_the_script_repeats_the_clusters(settings, trials, width):
    rng = np.random.default_rng(trials)
    counts = rng.binomial(trials, rng.random((3, width))[rng.integers(3, size=90)])
    scene, variables = scene_of(dataset_of(counts), "em", family="binomial", trials=trials, **settings), {}
    exec(python_script("em", scene), variables)
    np.testing.assert_array_equal(variables["labels"], LAB.labels(scene))


def test_the_command_line_reports_probabilities_and_chooses_k(answer, tmp_path):
    rng = np.random.default_rng(0)
    np.savetxt(tmp_path / "heads.csv", rng.binomial(20, rng.choice([0.2, 0.7], 400)), "%d")
    options = "--family", "binomial", "--trials", "20", "--k", "2", "--chart", "k"
    report = answer("run", "em", str(tmp_path / "heads.csv"), *options)
    assert sorted(np.ravel(report["centers"])) == pytest.approx([0.2, 0.7], abs=0.02) and report["best_k"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["example:faithful", "--family", "binomial"], '"eruptions" has 3.6'),
        (["example:coins", "--standardize", "--family", "binomial"], "--standardize"),
        (["example:coins", "--sigma", "2"], "for Gaussians"),
    ],
)
def test_what_is_not_counts_is_refused(capsys, arguments, message):
    assert main(["run", "em", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_the_form_asks_for_the_coins_probabilities(launch):
    app = launch("example:coins", centers=((0.6,), (0.5,)))
    app.type("Initial θ", "0.7; 0.2")
    assert app.settings.centers == ((0.7,), (0.2,))
