"""Icons, fonts and examples that ship with the program."""

from pathlib import Path

ASSETS = Path(__file__).parent
