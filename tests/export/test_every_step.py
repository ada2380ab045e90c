"""Numbered frames, the PDF of every step, and the GIF's colors."""

from contextvars import Context
from itertools import count

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QComboBox

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled, watcher
from explorer.export import run_pictures
from explorer.export.formats import Look
from explorer.export.run_pictures import RunPictures
from explorer.export.writing import export_named
from explorer.io.folders import write_together
from tests.dialogs import choose_file, reply
from tests.documents import scene_of

pytestmark = pytest.mark.usefixtures("qapp")

RUN = "run", "kmeans", "example:faithful", "--k", 2, "--size", "400x300"


def pages_in(path):
    return path.read_bytes().count(b"/Type /Page\n")


def test_each_step_gets_a_frame_and_a_page(answer, tmp_path):
    files = "--frames", tmp_path / "frames", "--slides", tmp_path / "a.pdf", "--export", tmp_path / "third.png"
    answer(*RUN, *files, "--step", 3, "--no-caption")
    steps = scene_of("example:faithful", k=2).trace.length
    assert sorted(path.name for path in (tmp_path / "frames").iterdir()) == [f"frame-{n:03}.png" for n in range(steps)]
    assert (tmp_path / "frames" / "frame-003.png").read_bytes() == (tmp_path / "third.png").read_bytes()
    assert pages_in(tmp_path / "a.pdf") == steps


def test_a_very_long_run_is_thinned_with_a_note(tmp_path, monkeypatch):
    monkeypatch.setattr(run_pictures, "MOST_PAGES", 3)
    scene = scene_of("example:faithful", "linkage")
    note = export_named("slides", tmp_path / "a.pdf", "linkage", scene, Look((400, 300)))
    assert (pages_in(tmp_path / "a.pdf"), note[:6]) == (3, "Only 3")


@pytest.mark.parametrize("name", ["", "frame-000.png"])
def test_frames_go_over_nothing(refusal, tmp_path, name):
    (tmp_path / "frame-000.png").write_text("mine")
    assert "Choose a new name" in refusal(*RUN, "--frames", tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(("name", "file"), [("frames", "frames"), ("slides", "a.pdf")])
def test_cancelling_halfway_leaves_nothing(tmp_path, name, file):
    heard = count()

    def cancel(share):
        if share and next(heard) == 2:
            raise Cancelled

    context = Context()
    context.run(watcher.set, cancel)
    with pytest.raises(Cancelled):
        context.run(export_named, name, tmp_path / file, "kmeans", scene_of(), Look((400, 300)))
    assert not list(tmp_path.iterdir())


def test_the_window_makes_a_new_folder_each_time_and_writes_the_pdf(launch, tmp_path):
    user = launch("example:faithful", k=2, max_iter=1)
    for kind, place in (("Numbered frames", ""), ("Numbered frames", ""), ("PDF of every step", "slides")):
        user.key("Ctrl+E")
        user.widget("Format", QComboBox).setCurrentText(kind)
        reply(user, "Export…")
        choose_file(user, tmp_path / place)
    folders = sorted(tmp_path.glob("* frames*"))
    assert folders[1].name == f"{folders[0].name} (2)"
    steps = user.scene.trace.length
    assert [*(len(list(folder.iterdir())) for folder in folders), pages_in(tmp_path / "slides.pdf")] == [steps] * 3


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_gif_keeps_the_colors_of_the_picture(tmp_path, theme):
    picture = RunPictures("em", scene_of("example:faithful", "em", k=2), Look(theme=theme), (800, 500)).still()
    picture.paletted().save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        errors = np.abs(np.asarray(gif.convert("RGB"), int) - np.asarray(picture.pixels()))
    assert not errors[:5].any()
    assert errors.mean() < 0.5 and np.quantile(errors, 0.999) < 16


def test_a_file_that_turns_up_while_the_frames_are_made_is_not_replaced(tmp_path):
    def frames():
        yield "first.png", b"new"
        (tmp_path / "second.png").write_bytes(b"mine")
        yield "second.png", b"new"

    with pytest.raises(InputError, match="another file"):
        write_together(tmp_path, frames())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_a_folder_with_only_a_file_managers_own_files_is_empty(answer, tmp_path):
    (tmp_path / ".DS_Store").touch()
    answer(*RUN, "--frames", tmp_path)
    assert (tmp_path / "frame-000.png").exists()
