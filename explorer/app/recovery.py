"""Autosaving unsaved work, and offering it back after a crash."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from explorer.app.autosaves import Autosaves, Orphan, remove
from explorer.app.preferences import home_folder
from explorer.controller.controller import Problem
from explorer.controller.unsaved import Ledger, Work
from explorer.controller.writes import Writes
from explorer.core.errors import InputError
from explorer.io.sessions import Session, write_session
from explorer.io.sources import Opened, open_source

if TYPE_CHECKING:
    from explorer.app.window import MainWindow

_DELAY_MILLISECONDS = 1_000
# Each this many cells put the next copy off by a millisecond, so that a huge table does not keep the disk busy.
_CELLS_PER_MILLISECOND = 1_000


class Recovery:
    def __init__(self, window: "MainWindow", ledger: Ledger, writes: Writes) -> None:
        self._controller, self._ledger, self._writes = window.controller, ledger, writes
        self._autosaves = Autosaves(home_folder() / "autosave")
        self._copies: dict[Work, tuple[Path, Session]] = {}
        self._offered: list[Orphan] = []
        self._failing = False
        self._timer = QTimer(window, singleShot=True)
        self._timer.timeout.connect(self.catch_up)

    def refresh(self) -> None:
        """Further edits do not put the timer back, or someone who never pauses would never be covered."""
        unsaved = dict(self._ledger.unsaved)
        if not (self._timer.isActive() or self._writes.busy) and unsaved != {
            w: s for w, (_, s) in self._copies.items()
        }:
            table = self._controller.document.dataset.table
            self._timer.start(_DELAY_MILLISECONDS + len(table) * len(table.columns) // _CELLS_PER_MILLISECOND)

    def catch_up(self) -> None:
        """Have one current copy of each piece of unsaved work, and no other."""
        unsaved = dict(self._ledger.unsaved)
        for work in self._copies.keys() - unsaved.keys():
            self._writes.add(partial(remove, self._copies.pop(work)[0]), lambda _: None)
        for work, session in unsaved.items():
            path, copied = self._copies.get(work) or (self._autosaves.reserve(session), None)
            if copied is not session:
                self._copies[work] = path, session
                self._writes.add(partial(write_session, path, session), self._written)

    def _written(self, error: InputError | None) -> None:
        # Said once, and not again at every edit.
        if error and not self._failing:
            self._controller.report(Problem(f"Autosave is not working, so save your work yourself. {error}"))
        self._failing = error is not None

    def offer(self) -> None:
        self._controller.task("orphans", "", self._autosaves.orphans, self._announce)

    def _announce(self, orphans: list[Orphan]) -> None:
        self._offered = [orphan for orphan in orphans if not orphan.passed]
        if self._offered:
            newest, *others = self._offered
            more = " More is under File, Recover Work." if others else ""
            message = f"There is unsaved work on “{newest.title}” from {newest.when}.{more}"
            discard = "Discard", partial(self._discard, newest)
            self._controller.report(Problem(message, "Restore", partial(self._restore, newest), (discard,)))

    def choices(self) -> list[tuple[str, Callable[[], None]]]:
        return [(f"{o.title}, from {o.when}", partial(self._restore, o)) for o in self._autosaves.orphans()]

    def _discard(self, orphan: Orphan) -> None:
        remove(orphan.path)
        self._controller.dismiss()
        self.offer()

    def _restore(self, orphan: Orphan) -> None:
        def take_over(opened: Opened) -> None:
            self._controller.present(opened.onto(), f"Restore {orphan.title}", opened.places, opened.selection)
            work = self._ledger.current
            self._ledger.keep(work, None, None)
            assert work.session, "it is on screen"
            self._copies[work] = self._autosaves.reserve(work.session), work.session
            orphan.move(self._copies[work][0])

        self._controller.task("open", "Opening", partial(open_source, str(orphan.path)), take_over)

    def close(self) -> None:
        """Whatever is still unsaved was never asked about, so its copy stays for the next start."""
        self._timer.stop()
        self.catch_up()
        self._writes.finish()
        for orphan in self._offered:
            orphan.pass_over()
        self._autosaves.close()
