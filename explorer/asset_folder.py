"""Where the examples, lessons, icons and fonts are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# The wheel and the bundle hold the folder inside the package. A checkout has it at the top level.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
