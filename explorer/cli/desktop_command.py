"""`cluster-explorer desktop [FILE]`: what a double click runs. There is no terminal, so the window always opens."""

from collections.abc import Sequence
from pathlib import Path

from explorer.app.launch import open_window
from explorer.cli.options import Parser
from explorer.cli.window_command import show_window
from explorer.core.errors import InputError
from explorer.io.sources import FIRST_EXAMPLE, open_source


def desktop(arguments: Sequence[str]) -> int:
    parser = Parser("cluster-explorer desktop", "Open the window, and say there if the file cannot be used.")
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a table, a session or a lesson")
    file = parser.parse_args(arguments).file
    try:
        return show_window([str(file.absolute())] if file else [])
    except InputError:
        opened = open_source(FIRST_EXAMPLE)
        return open_window(opened.onto(), opened, file=file)
