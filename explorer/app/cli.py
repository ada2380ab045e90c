"""The program's entry point."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from explorer.core.errors import InputError

# Each is imported only when asked for, so that `run` never loads Qt.
_COMMANDS = {name: f"explorer.app.{name}_command" for name in ("run", "inspect", "lessons", "desktop")}


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices here are too thin to gain from BLAS threads, which only take a core from the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if sys.stdout is None or sys.stderr is None:
        # A windowed program on Windows has neither, so nobody would read a complaint about a file dropped on it.
        sys.stdout = sys.stderr = io.StringIO()
        if len(words) == 1 and Path(words[0]).is_absolute():
            words.insert(0, "desktop")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    from explorer.app.options import joined_values

    words = joined_values(words)
    try:
        if words and words[0] in _COMMANDS:
            status: int = getattr(import_module(_COMMANDS[words[0]]), words[0])(words[1:])
            return status
        from explorer.app.window_command import show_window

        return show_window(words)
    except InputError as error:
        print(f"cluster-explorer: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Without this, Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
