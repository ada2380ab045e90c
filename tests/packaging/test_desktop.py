"""The set-up script, and the files that tie the app to a desktop."""

import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

import bundle
import dev

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux")


@linux_only
@pytest.mark.parametrize("root", [False, True])
def test_missing_libraries_are_installed_by_root_and_named_to_others(monkeypatch, root):
    commands = []
    monkeypatch.setenv("DEBIAN_FRONTEND", "")
    monkeypatch.setattr(dev, "run", lambda *command: commands.append(command))
    monkeypatch.setattr(dev, "_loads", lambda library: library != "libxcb-cursor.so.0")
    monkeypatch.setattr(shutil, "which", lambda name: name == "apt-get")
    monkeypatch.setattr(os, "geteuid", lambda: 0 if root else 1000)
    if root:
        dev.provide_qt_libraries()
        assert commands[-1][:2] + commands[-1][-1:] == ("apt-get", "install", "libxcb-cursor0")
    else:
        with pytest.raises(SystemExit, match=r"sudo apt-get install libxcb-cursor0$"):
            dev.provide_qt_libraries()
        assert not commands


def test_the_icon_is_drawn_for_windows_and_macos(qapp, monkeypatch, tmp_path):
    monkeypatch.setattr(bundle, "ICONS", tmp_path)
    bundle.draw_icons()
    for suffix, side in (("ico", 256), ("icns", 1024)):
        with Image.open(tmp_path / f"cluster-explorer.{suffix}") as image:
            assert image.size == (side, side)
            assert [image.convert("RGBA").getpixel((at, at))[3] for at in (0, side // 2)] == [0, 255]


@linux_only
def test_add_to_menu_points_at_its_folder_and_can_be_undone(tmp_path):
    folder, data = tmp_path / "Mes données & 100% $x", tmp_path / "data"
    bundle.add_desktop_files(folder / "share")
    script = shutil.copy(bundle.PACKAGING / "linux" / "add-to-menu", folder)
    environment = os.environ | {"XDG_DATA_HOME": str(data)}

    subprocess.run([script], env=environment, check=True)
    lines = (data / "applications" / "cluster-explorer.desktop").read_text(encoding="utf-8").splitlines()
    command = rf'Exec="{tmp_path}/Mes données & 100%% \\$x/cluster-explorer" desktop %f'
    assert [line for line in lines if line.startswith("Exec")] == [command]
    assert len(list(data.rglob("cluster-explorer.*"))) == 3

    subprocess.run([script, "--remove"], env=environment, check=True)
    assert not list(data.rglob("cluster-explorer.*"))
