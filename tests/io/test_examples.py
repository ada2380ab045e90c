"""Each example opens, and does what its line in the gallery says."""

import numpy as np
import pytest

from explorer.core.agreement import adjusted_rand_index
from explorer.core.shapes import SHAPES
from explorer.io.examples import example_groups, example_named, examples
from explorer.io.sources import open_source
from explorer.labs.registry import lab_named
from tests.documents import scene_of


def test_every_example_opens_and_is_in_one_group():
    grouped = [example for members in example_groups().values() for example in members]
    assert sorted(e.title for e in grouped) == sorted({e.title for e in examples()})
    for example in grouped:
        document = open_source(f"example:{example.name}").onto()
        assert len(document.data)
        assert lab_named(document.lab).admits(document.dataset)


def test_every_shape_has_the_example_of_its_name():
    assert [example_named(shape).generate["shape"] for shape in SHAPES] == list(SHAPES)


@pytest.mark.parametrize(
    ("name", "succeeds", "fails"),
    [
        ("blobs", "kmeans em single complete average ward", ""),
        ("unequal-sizes", "single", "kmeans"),
        ("unequal-spreads", "em", "kmeans"),
        ("stretched", "em", "kmeans"),
        ("moons", "single", "kmeans"),
        ("rings", "single", "kmeans em"),
        ("spirals", "single", "kmeans"),
        ("bridge", "complete average ward kmeans", "single"),
        ("outliers", "kmeans", "single average"),
    ],
)
def test_a_shape_teaches_what_it_says_with_the_settings_it_opens_with(name, succeeds, fails):
    def agreement(method):
        lab, settings = (method, {}) if method in ("kmeans", "em") else ("linkage", {"method": method})
        scene = scene_of(f"example:{name}", lab, **settings)
        return adjusted_rand_index(lab_named(lab).labels(scene), scene.data.classes)

    assert [method for method in succeeds.split() if agreement(method) < 0.9] == []
    assert [method for method in fails.split() if agreement(method) > 0.88] == []


def test_the_chain_grows_a_point_at_a_time(answer):
    sizes = np.array(answer("run", "linkage", "example:chain")["merges"])[:, 3]
    assert sizes.tolist() == list(range(2, 15))


def test_an_example_does_not_inherit_the_k_of_the_one_before():
    moons = open_source("example:moons").onto()
    assert moons.settings["kmeans"]["k"] == 2
    assert lab_named("kmeans").settings(open_source("example:iris").onto(moons)).k == 3
