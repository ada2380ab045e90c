"""A session saved for one course must open the next year. The file here is never made again."""

import re
import zipfile
from pathlib import Path

import pytest

from explorer.io.sessions import read_session
from explorer.labs.registry import lab_named
from explorer.teaching.authoring import standalone
from explorer.teaching.catalog import find_script
from explorer.teaching.staging import stage

FIXTURE = Path(__file__).parent / "sessions" / "format-1.cxs"


def test_the_data_and_the_place_come_back():
    session = read_session(FIXTURE)
    document, data = session.document, session.document.data
    assert (document.lab, document.seed, session.places["kmeans"], session.selection) == ("kmeans", 7, 3, (4,))
    assert (len(data), data.skipped, data.truth, data.points[0].tolist()) == (12, 1, "group", [-0.5, 0.25])
    assert len(document.settings) == 8


@pytest.mark.parametrize(
    ("lab", "key", "expected"),
    [
        ("kmeans", "centers", [[0.4375, 0.6875], [1, 8.0625], [6.875, 5.875]]),
        ("linkage", "clusters", 3),
        ("em", "weights", pytest.approx([2 / 3, 1 / 3])),
        ("distances", "triangle", {"holds": False, "witness": [0, 1, 3], "sampled": False}),
        ("axioms", "verdict", "not-found"),
        ("features", "selected", ["y"]),
        ("dbscan", "clusters", 3),
        ("compare", "n", 12),
    ],
)
def test_each_lab_gives_the_result_that_it_gave(answer, lab, key, expected):
    assert answer("run", lab, FIXTURE)[key] == expected


def test_the_manuals_example_is_a_session(answer, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "reference" / "sessions.md").read_text(encoding="utf-8")
    with zipfile.ZipFile(tmp_path / "a.cxs", "w") as archive:
        archive.writestr("session.json", re.search(r"```json(.*?)```", manual, re.DOTALL)[1])
    assert answer("run", "kmeans", tmp_path / "a.cxs")["sse"] == 0.5


@pytest.mark.parametrize(
    ("lab", "expected"),
    [
        ("kmeans", {"sse": pytest.approx(714.1424423752069), "iterations": 7}),
        ("em", {"log_likelihood": pytest.approx(-1412.2420951861359), "iterations": 85}),
        ("compare", {"disagreeing": 238}),
        ("dbscan", {"min_points": 5, "reach": 1.2, "clusters": 1}),
    ],
)
def test_what_a_session_left_to_the_old_defaults_keeps_its_result_when_saved_again(answer, tmp_path, lab, expected):
    old, new = FIXTURE.with_name("format-1-defaults.cxs"), tmp_path / "again.cxs"
    for found in (answer("run", lab, old, "--save", new), answer("run", lab, new)):
        assert {key: found[key] for key in expected} == expected


def test_what_a_lesson_left_to_the_old_defaults_keeps_its_result_when_edited():
    lesson = stage(find_script(str(Path(__file__).with_name("format-1-defaults.toml"))))
    edited = stage(standalone(lesson))
    assert (lesson.script.format, edited.script.format) == (1, 2)
    for slides in (lesson.slides, edited.slides):
        assert [slide.text for slide in slides] == ["628.7 16 1", "238", "959 12 3", "212", "−1,441 2.14", "5"]


def test_a_session_in_the_middle_of_the_curse_shows_the_numbers_that_it_showed():
    session = read_session(FIXTURE.with_name("format-1-curse.cxs"))
    lab = lab_named("features")
    caption = lab.frame(lab.scene(session.document, session.places["features"])).caption
    assert caption.startswith("10 noise features added")
    assert re.findall(r"[\d.]+%", caption) == ["70%", "90%", "44%", "8.28%"]
