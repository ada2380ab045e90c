import threading

import pytest

from explorer.controller import live_run
from explorer.controller.controller import Controller
from explorer.controller.runner import Runner
from explorer.core.progress import checkpoint
from explorer.labs.registry import lab_named
from explorer.model.document import Edit
from tests.documents import document_of


@pytest.fixture
def gated(monkeypatch):
    """A controller whose k-means runs each wait for `gate.release()`, and the k of every run that began."""
    lab, gate, begun = lab_named("kmeans"), threading.Semaphore(1), []
    real_run = lab.run_again

    def run(data, settings, seed, earlier):
        begun.append(settings.k)
        while not gate.acquire(timeout=0.002):
            checkpoint()
        yield list(real_run(data, settings, seed, earlier))[-1]

    monkeypatch.setattr(lab, "run_again", run)
    monkeypatch.setattr(live_run, "_SHORT_SECONDS", 1e9)
    controller = Controller(document_of(), Runner(lambda: None))
    collect(controller)
    yield controller, gate, begun
    controller.runner.close()


def collect(controller):
    assert all(job.ended.wait(30) for job in list(controller.runner.jobs.values()))
    controller.collect_results()


def test_a_short_run_finishes_under_a_moving_hand_and_the_newest_follows(gated):
    controller, gate, begun = gated
    for k in (4, 5, 6):
        controller.edit(Edit("Slide", {"k": k}))
    gate.release()
    collect(controller)
    assert (controller.run.scene.settings.k, controller.run.stale) == (4, True)
    gate.release()
    collect(controller)
    assert (controller.run.scene.settings.k, controller.run.stale, begun) == (6, False, [3, 4, 6])


def test_keys_pressed_before_their_steps_exist_are_kept(gated):
    controller, gate, _ = gated
    controller.edit(Edit("Change", {"k": 4}))
    controller.timeline.step_by(1)
    controller.timeline.step_by(1)
    gate.release()
    collect(controller)
    assert controller.timeline.step == controller.run.trace.opening + 2


def test_a_cancelled_run_can_be_continued(gated):
    controller, gate, _ = gated
    controller.edit(Edit("Change", {"k": 4}))
    (job,) = controller.runner.jobs.values()
    controller.cancel_work()
    assert job.ended.wait(30)
    assert "stopped" in controller.problem.message
    gate.release()
    controller.problem.cure()
    collect(controller)
    assert (controller.problem, controller.run.scene.settings.k) == (None, 4)
