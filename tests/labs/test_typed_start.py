"""Reading a typed start, and EM's given variances and weights."""

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from explorer import api
from explorer.cli.main import main
from explorer.core.errors import InputError
from explorer.labs.compare.panes import describe
from explorer.labs.registry import lab_named
from tests.clouds import cloud
from tests.documents import dataset_of, document_of, scene_of
from tests.textbook import A1_B1_C1, SIX_VALUES, eight_points, named_points

EM = lab_named("em")
LINE = dataset_of(SIX_VALUES)


def typed(name, text, data):
    return EM.declared[name].typed(text, data, name)


@pytest.mark.parametrize(
    "text",
    [
        "2,10;5,8;1,2",
        "2, 10; 5, 8; 1, 2;",
        "2 10; 5 8; 1 2",
        "2,10 5,8 1,2",
        "(2,10), (5,8) and (1,2)",
        "A1(2,10) B1(5,8) C1 = (1, 2)",
        "[[2, 10], [5, 8], [1, 2]]",
        "(2,0; 10) (10/2; 8) (1; 2)",
        "2,0 10; 5,0 8; 1 2,0",
        "A1 B1 C1",
        "a1, b1 and c1",
        "A1; (5, 8); #7",
    ],
)
def test_centers_are_read_as_people_type_them(text):
    assert np.array(typed("centers", text, eight_points())).tolist() == A1_B1_C1


@pytest.mark.parametrize(
    ("text", "means"),
    [("3, 9", [3, 9]), ("3,9", [3, 9]), ("(3, 9)", [3, 9]), ("2,5; 9", [2.5, 9]), ("2,5 −9,5", [2.5, -9.5]),
     ("2,5;", [2.5]), ("1/2, 2 1/2", [0.5, 2.5]), ("a, f", [1, 13])],
)  # fmt: skip
def test_centers_on_a_line(text, means):
    assert np.ravel(typed("centers", text, LINE)).tolist() == means


def test_names_with_spaces_and_names_that_repeat():
    data = named_points({"New York": (1, 2), "Paris": (3, 4), "PARIS": (5, 6)})
    assert typed("centers", "new york, PARIS", data) == ((1, 2), (5, 6))
    with pytest.raises(InputError, match=r'2 points are called "paris".*#2'):
        typed("centers", "paris", data)


@pytest.mark.parametrize("text", ["1,2,3", "1,2; 3", "(1, 2) (3", "A1; nobody", "#9", ";", "(1, 2, 3, 4)", "1/0, 2"])
def test_what_is_no_list_of_centers_is_refused(text):
    with pytest.raises(InputError):
        typed("centers", text, eight_points())


@pytest.mark.parametrize(
    ("text", "variances"), [("2, 5", ((2,), (5,))), ("2; 5", ((2,), (5,))), ("(2, 1/2) (5)", ((2, 0.5), (5,)))]
)
def test_variances_are_one_for_each_component_or_each_column(text, variances):
    assert typed("variances", text, eight_points()) == variances


def test_each_level_of_a_category_takes_a_variance():
    data = document_of("example:iris").data.choose(columns=("petal_length", "species"), truth=None)
    assert typed("variances", "(1, 2, 3, 4) (5)", data) == ((1, 2, 3, 4), (5,))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("covariance", "theirs"), [("full", "full"), ("diagonal", "diag")])
def test_a_given_start_agrees_with_scikit_learn(covariance, theirs):
    points, variances = cloud("blobs", 60), np.array([[2, 3], [5, 5]])
    start = {"centers": points[:2].tolist(), "weights": [0.3, 0.7], "variances": [[2, 3], [5]]}
    ours = EM.report(scene_of(points, "em", covariance=covariance, stop="iterations", max_iter=2, **start))
    precisions = 1 / variances if theirs == "diag" else [np.diag(row) for row in 1 / variances]
    given = {"means_init": points[:2], "weights_init": [0.3, 0.7], "precisions_init": precisions}
    reference = GaussianMixture(2, covariance_type=theirs, max_iter=2, tol=0, reg_covar=0, **given).fit(points)
    np.testing.assert_allclose(ours["centers"], reference.means_)
    np.testing.assert_allclose(ours["weights"], reference.weights_)


def test_given_parameters_also_go_with_drawn_means():
    mixture = scene_of(SIX_VALUES, "em", k=2, weights=[0.25, 0.75], variances=[[2], [5]]).record.half_steps()[0].mixture
    np.testing.assert_allclose([mixture.weights, mixture.covariances.ravel()], [[0.25, 0.75], [2, 5]])


@pytest.mark.parametrize("covariance", ["spherical", "diagonal", "tied", "full"])
def test_equal_weights_stay_equal_and_are_no_parameters(answer, covariance):
    options = "run", "em", "example:faithful", "--k", 2, "--covariance", covariance
    free, held = answer(*options), answer(*options, "--equal-weights")
    assert held["weights"] == [0.5, 0.5] != free["weights"]
    assert np.diff(held["history"]).min() > -1e-9
    penalties = [report["bic"] + 2 * report["log_likelihood"] for report in (free, held)]
    assert penalties[0] - penalties[1] == pytest.approx(np.log(free["n"]))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--weights 0.3,0.3", "add up to 1, not 0.6"),
        ("--weights 0.2,0.3,0.5", "for k = 3, but k is 2"),
        ("--weights 0,1", "--weights must be"),
        ("--weights 0.3,0.7 --equal-weights", "held equal"),
        ("--weights 0.3,0.7 --covariance fixed", "fixed model"),
        ("--variances 1;-2", "--variances must be"),
        ("--variances 1,2,3;1", "one for each column: 2, not 3"),
        ("--variances 1,2;1 --covariance spherical", "spherical"),
        ("--variances 1;2 --covariance tied", "must be equal"),
        ("--variances 1e-300;2", "too far"),
        ("--k 3", "--k and --centers contradict"),
    ],
)
def test_a_start_that_the_model_cannot_have_is_refused(capsys, options, reason):
    assert main(["run", "em", "example:faithful", "--centers", "2,50;4,80", *options.split()]) == 2
    assert reason in capsys.readouterr().err


def test_a_pane_of_compare_calls_a_typed_start_by_hand():
    assert describe(document_of(SIX_VALUES, "em", centers=[[3], [9]], weights=[0.3, 0.7])) == "EM, k = 2, by hand"


def test_python_takes_the_same_start():
    start = {"centers": [[3], [9]], "weights": [0.3, 0.7], "variances": [2, 5], "stop": "iterations", "max_iter": 1}
    np.testing.assert_allclose(
        api.em(SIX_VALUES, **start).weights, EM.report(scene_of(SIX_VALUES, "em", **start))["weights"]
    )


def test_the_command_line_takes_the_names_of_points(answer, refusal, tmp_path):
    table = tmp_path / "towns.csv"
    table.write_text("town,x,y,coast\nAyr,2,10,yes\nBath,5,8,no\nCork,1,2,yes\nDerby,6,4,no\nEly,7,5,no\n")

    def centers(given, *options):
        return answer("run", "kmeans", table, "--centers", given, *options)["centers"]

    assert centers("Cork,Bath") == centers("#3; 5,8") == centers("1,2;5,8")
    assert centers("Cork,Bath", "--columns", "x,coast") == centers("(1, 1, 0) (5, 0, 1)", "--columns", "x,coast")
    assert '"Cork,Rome" is neither' in refusal("run", "kmeans", table, "--centers", "Cork,Rome")
