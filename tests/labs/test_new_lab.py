"""The recipe of docs/architecture.md, followed to the letter: a k-medians lab that supplies only what it must."""

import sys
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from explorer.core.restarts import Solver
from explorer.core.starts import Start
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.shared.centers.algorithm import Algorithm
from explorer.labs.shared.centers.lab import CenterLab
from explorer.labs.shared.centers.settings import CenterSettings, chart_setting


@dataclass(frozen=True, eq=False)
class MedianStep:
    centers: np.ndarray
    assigned_to: np.ndarray
    loss: float
    ending: str | None = None
    collapsed = 0

    def labels(self, points):
        return cdist(points, self.assigned_to, "cityblock").argmin(axis=1)

    def as_start(self):
        return Start(self.centers)


@dataclass(frozen=True, eq=False)
class MedianSolver(Solver):
    rows: np.ndarray

    @property
    def points(self):
        return self.rows

    def on(self, points):
        return MedianSolver(points)

    def steps(self, start):
        centers, earlier = start.centers, None
        while True:
            distances = cdist(self.rows, centers, "cityblock")
            labels = distances.argmin(axis=1)
            settled = np.array_equal(labels, earlier)
            yield MedianStep(centers, centers, distances.min(axis=1).sum(), "labels" if settled else None)
            if settled:
                return
            moved = centers.copy()
            for cluster in np.unique(labels):
                moved[cluster] = np.median(self.rows[labels == cluster], axis=0)
            yield MedianStep(moved, centers, np.abs(self.rows - moved[labels]).sum())
            centers, earlier = moved, labels


@dataclass(frozen=True)
class Settings(CenterSettings):
    chart: str = chart_setting(progress="Error")


class Medians(Algorithm):
    def solver(self, data, settings):
        return MedianSolver(data.points)


class MediansLab(CenterLab):
    settings_class = Settings
    about = "Move each center to the median of its points"
    noun = "median"
    algorithm = Medians()

    def narrate(self, scene, step):
        return f"The distances add up to {step.loss:.1f}."


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(LAB_TITLES, "medians", "k-medians")
    monkeypatch.setitem(sys.modules, "explorer.labs.medians.lab", SimpleNamespace(LAB=MediansLab()))


def test_it_runs_from_the_command_line(answer, tmp_path):
    table = tmp_path / "line.csv"
    table.write_text("x\n0\n1\n5\n100\n102\n110\n")
    report = answer("run", "medians", table, "--k", 2)
    assert (sorted(report["centers"]), report["loss"]) == ([[1], [102]], 15)


def test_it_steps_takes_a_dragged_center_and_shows_the_shared_charts(launch):
    app = launch(lab="medians")
    app.key("Right")
    assert app.caption.startswith("The distances add up to")
    stage, center = app.handle("center", 0)
    app.drag(stage, center, app.at([6, 1]))
    np.testing.assert_allclose(app.settings.edits[0].centers[0], [6, 1], atol=0.05)
    app.press("Choose k")
    app.click(*app.handle("k", 4))
    assert app.settings.k == 4
    app.press("Restarts")
    assert any(target.key[0] == "attempt" for target in app.window.chart.targets())
