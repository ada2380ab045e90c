"""Work that is too slow for the window's thread on a table of many columns."""

import threading

import numpy as np

from explorer.labs.distances import nearness
from explorer.model import dataset
from explorer.model.projection import Projection
from tests.documents import scene_of
from tests.typist import open_table

POINTS = np.random.default_rng(0).normal(size=(300, 30))


def threads_of(monkeypatch, owner, name, is_large):
    """Fills with the threads on which that function is called with large arguments."""
    threads, original = set(), getattr(owner, name)

    def spy(*arguments):
        if is_large(*arguments):
            threads.add(threading.current_thread())
        return original(*arguments)

    monkeypatch.setattr(owner, name, spy)
    return threads


def test_after_a_cell_is_edited_a_worker_finds_the_picture(launch, monkeypatch):
    monkeypatch.setattr(dataset, "_QUICK_VALUES", 1_000)
    user = launch(POINTS)
    typist = open_table(user)
    threads = threads_of(monkeypatch, Projection, "to_plane", lambda _, points: len(points) == len(POINTS))
    user.click(*typist.cell(0, "x"))
    typist.type("9\n")
    assert user.scene.data.points[0, 0] == 9
    assert threads and threading.main_thread() not in threads


def test_the_distances_lab_counts_on_a_worker_and_says_the_same(launch, monkeypatch):
    user = launch(POINTS, "distances")
    expected = [user.controller.lab.frame(scene_of(POINTS, "distances", place=step)).caption for step in (2, 3)]
    monkeypatch.setattr(nearness, "_COUNTED_AT_ONCE", 1_000)
    threads = [threads_of(monkeypatch, nearness, name, bool) for name in ("ball_counts", "switching_count")]
    user.key("Right")
    for caption in expected:
        user.key("Right")
        assert user.frame.caption == caption
    assert all(each and threading.main_thread() not in each for each in threads)
