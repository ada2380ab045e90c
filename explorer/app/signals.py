"""Ctrl-C, SIGTERM and a closed terminal end the program without a question, and leave its unsaved work autosaved."""

import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QSocketNotifier


def _ending_signals() -> Iterator[int]:
    yield from (signal.SIGINT, signal.SIGTERM)
    # Windows has no such signal, and `nohup` has it ignored.
    hang_up = getattr(signal, "SIGHUP", None)
    if hang_up and signal.getsignal(hang_up) != signal.SIG_IGN:
        yield hang_up


@contextmanager
def on_ending_signal(end: Callable[[int], None]) -> Iterator[None]:
    """Call `end` with the signal's number from the event loop, where no edit is half made.

    Python's own handlers wait until Python next runs, which in an idle window is never. A socket wakes Qt at once.
    """
    receiver, sender = socket.socketpair()
    with receiver, sender, ExitStack() as restore:
        sender.setblocking(False)
        numbers = list(_ending_signals())

        def hear() -> None:
            if (number := receiver.recv(1)[0]) in numbers:
                # A second Ctrl-C does not wait for a slow disk.
                signal.signal(signal.SIGINT, signal.SIG_DFL)
                end(number)

        notifier = QSocketNotifier(receiver.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(hear)
        restore.callback(notifier.setEnabled, False)
        restore.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(sender.fileno()))
        for number in numbers:
            restore.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        yield
