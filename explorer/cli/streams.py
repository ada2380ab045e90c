"""Standard output and error, which may be closed, full, or read by a program that has had enough."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import TextIO

from explorer.io.atomic import cannot_write

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class _Guarded(io.TextIOBase):
    """Keeps the first error and drops all text after it, so that the command still finishes its files."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()
        self.error: OSError | None = None
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, act: Callable[[], object]) -> None:
        if self.error or self._stream.closed:
            return
        try:
            act()
        except OSError as error:
            self.error = error
            # What is left in its buffer would fail again as Python exits.
            with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def guarded_errors() -> Iterator[None]:
    """A note that cannot be written is no reason to lose the result."""
    with redirect_stderr(_Guarded(sys.stderr)):
        yield


@contextmanager
def guarded_output() -> Iterator[None]:
    """Ends in an InputError if output was lost, unless its reader, such as `head`, wanted no more."""
    output = _Guarded(sys.stdout)
    try:
        with redirect_stdout(output):
            yield
    finally:
        output.flush()
        if output.error and output.error.errno not in _CLOSED_PIPE:
            raise cannot_write("the output", output.error)


def print_note(note: str) -> None:
    if note:
        print(note, file=sys.stderr)
