# PyInstaller's recipe for the standalone app. bundle.py draws the icons, runs it, and packs the result.

import re
import subprocess
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)

import contents
from bundle import ICONS, NAME, TITLE, VERSION
from dev import OLDEST_MACOS, ROOT
from notices import license_files

LINUX, WINDOWS, MACOS = (sys.platform == name for name in ("linux", "win32", "darwin"))


def links_of(path):
    if LINUX:
        # PyInstaller asks ldd, which also lists what the host's own libraries link to.
        return re.findall(r"NEEDED\s+(\S+)", subprocess.check_output(["objdump", "-p", path], text=True))
    return [name for name, _ in get_imports(path)]


# ziamath finds its font by the name of a package, and latex2mathml reads its symbols and its own version.
typesetting = [*collect_data_files("ziamath"), *collect_data_files("latex2mathml"), *copy_metadata("latex2mathml")]
loaded = contents.loaded_modules()
analysis = Analysis(
    [str(ROOT / "explorer" / "__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*contents.own_modules(), *sorted(name for name in loaded if name.startswith(("scipy.", "PIL.", "ziamath.")))],
    runtime_hooks=[str(Path(SPECPATH, "host_libraries_hook.py"))] if LINUX else [],
    excludes=contents.unused_modules(loaded),
    datas=[(str(ROOT / "assets"), "explorer/assets"), *typesetting],
)
binaries = contents.needed_binaries(analysis.binaries, links_of)
datas = contents.needed_data(analysis.datas, set(analysis.binaries) - set(binaries))
datas += license_files([*analysis.pure, *binaries])
modules = PYZ(analysis.pure)


def program(name, console):
    icon = None if LINUX else str(ICONS / f"{NAME}.{'ico' if WINDOWS else 'icns'}")
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


# On Windows a program has either a console or none, so the command line gets a program of its own.
programs = [program(NAME, console=not MACOS), *([program(TITLE, console=False)] if WINDOWS else [])]
folder = COLLECT(*programs, binaries, datas, name=NAME, upx=False)

if MACOS:
    session = "org.cluster-explorer.session"
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=str(ICONS / f"{NAME}.icns"),
        bundle_identifier="org.cluster-explorer.app",
        version=VERSION,
        info_plist={
            "CFBundleVersion": VERSION,
            "LSApplicationCategoryType": "public.app-category.education",
            "LSMinimumSystemVersion": OLDEST_MACOS,
            "NSHighResolutionCapable": True,
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": session,
                    "UTTypeDescription": f"{TITLE} session",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["cxs"]},
                }
            ],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": f"{TITLE} session",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [session],
                },
                {
                    "CFBundleTypeName": "Table",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.delimited-values-text", "public.spreadsheet"],
                },
            ],
        },
    )
