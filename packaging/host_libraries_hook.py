"""Runs first in the standalone app on Linux.

PyInstaller puts the app's own libraries first on the search path. The loader has read that already, and a program
that the app starts, such as the file manager, must get the system's.
"""

import os

os.environ.pop("LD_LIBRARY_PATH", None)
if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
    os.environ["LD_LIBRARY_PATH"] = original
# When the app restarts itself, the new one must set its path afresh.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
