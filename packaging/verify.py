"""Put the program where a user would, far from the checkout, and run its self-test. `dev.py verify` runs this.

wheel    build the source distribution, the wheel from that, and install the wheel
git      install from this repository's last commit, by its URL
app      unpack the archive that `dev.py bundle` left in dist/
"""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from bundle import DIST, NAME, STEM, SYSTEM, TITLE
from dev import PROGRAMS, ROOT, run
from explorer import __version__
from explorer.asset_folder import ASSETS


def _installed(requirement: str | Path, folder: Path) -> Path:
    venv.create(folder, symlinks=os.name != "nt")
    programs = folder / PROGRAMS.name
    pip = sys.executable, "-m", "pip", "--python", folder, "--quiet", "--disable-pip-version-check"
    run(*pip, "install", "--no-compile", requirement, cwd=folder)
    return programs / NAME


def wheel(folder: Path) -> Path:
    run(sys.executable, "-m", "build", "--quiet", "--outdir", DIST)
    built = DIST / f"cluster_explorer-{__version__}-py3-none-any.whl"
    assets = {f"explorer/{path.relative_to(ROOT).as_posix()}" for path in ASSETS.rglob("*.*")}
    with zipfile.ZipFile(built) as archive:
        if missing := assets - set(archive.namelist()):
            raise SystemExit(f"The wheel lacks {', '.join(sorted(missing))}.")
    return _installed(built, folder)


def git(folder: Path) -> Path:
    return _installed(f"git+{ROOT.as_uri()}", folder)


def app(folder: Path) -> Path:
    if SYSTEM == "macos":
        run("hdiutil", "attach", "-nobrowse", "-mountpoint", folder / "volume", DIST / f"{STEM}.dmg")
        run("ditto", folder / "volume" / f"{TITLE}.app", folder / f"{TITLE}.app")
        run("hdiutil", "detach", folder / "volume")
        return folder / f"{TITLE}.app" / "Contents" / "MacOS" / NAME
    if SYSTEM == "windows":
        shutil.unpack_archive(DIST / f"{STEM}.zip", folder)
    else:
        run("tar", "-xf", DIST / f"{STEM}.tar.gz", cwd=folder)
    return folder / NAME / NAME


def check(program: Path, folder: Path) -> None:
    """With nothing on the PATH, and on the display if there is one."""
    surroundings = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")} | {"PATH": ""}
    if SYSTEM == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        surroundings["QT_QPA_PLATFORM"] = "offscreen"

    def output(*arguments: str) -> str:
        ended = subprocess.run([program, *arguments], cwd=folder, env=surroundings, stdout=subprocess.PIPE)
        if ended.returncode:
            raise SystemExit(f"{ended.stdout.decode()}`{NAME} {' '.join(arguments)}` failed.")
        return ended.stdout.decode()

    if __version__ not in output("--version").split():
        raise SystemExit(f"The program is not version {__version__}.")
    if json.loads(output("run", "kmeans", "example:iris", "--json", "--export", "iris.png"))["n"] != 150:
        raise SystemExit("The command line gave a wrong answer.")
    if not json.loads(output("lessons", "--json"))["lessons"]:
        raise SystemExit("There are no lessons.")
    output("inspect", "example:iris")
    output("desktop", "--help")
    print(output("--self-test"), end="", flush=True)


def main(ways: list[str]) -> None:
    known = {"wheel": wheel, "git": git, "app": app}
    if not set(ways) <= known.keys():
        raise SystemExit(__doc__)
    for way in ways or ["wheel"]:
        print(f"Verifying: {way}", flush=True)
        with TemporaryDirectory(prefix="Données d’été ") as folder:
            check(known[way](Path(folder)), Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
