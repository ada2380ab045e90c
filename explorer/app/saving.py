"""Save, Save As, and the question before closing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.app.dialogs import ask_for_file, ask_to_save, file_stem
from explorer.controller.unsaved import Ledger, Work
from explorer.controller.writes import Writes
from explorer.core.errors import InputError
from explorer.io.sessions import SUFFIX, Session, write_session
from explorer.model.document import Document

if TYPE_CHECKING:
    from explorer.app.files import Files


class Saving:
    def __init__(self, files: "Files") -> None:
        self._files, self._controller = files, files.controller
        self._session = self._snapshot()
        self._waived: dict[Work, Document] = {}
        self.ledger = Ledger(self._session)
        self.writes = Writes(self._controller)

    def _snapshot(self) -> Session:
        controller = self._controller
        return Session(controller.document, dict(controller.timeline.places), controller.selection)

    def refresh(self) -> None:
        if vars(now := self._snapshot()) != vars(self._session):
            self._session = now
            self.ledger.follow(now)

    def save(self, work: Work, *, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        if work.path and not ask:
            self._write(work, then, work.path)
            return
        name = work.path.with_suffix("") if work.path else self._files.folder / file_stem(work.name)
        ask_for_file(self._files.window, "Save Session", {"Session": SUFFIX}, partial(self._write, work, then), name)

    def _write(self, work: Work, then: Callable[[], object] | None, path: Path) -> None:
        session = work.session or self._session

        def written(error: InputError | None) -> None:
            if error:
                self._files.failed(error, "Save As…", partial(self.save, self.ledger.current, ask=True))
                return
            self.ledger.keep(work, session.document, path)
            self._files.remember(path)
            self._files.say(f"Saved {path.name}")
            if then:
                then()

        self.writes.add(partial(write_session, path, session), written)

    def settled(self, go_on: Callable[[], object]) -> bool:
        """True if nothing is left to lose. Otherwise ask about one piece of work, and `go_on` once it is settled."""
        for work, session in self.ledger.unsaved:
            if self._waived.get(work) is not session.document:
                save, waive = partial(self.save, work, then=go_on), partial(self._waive, work, session.document, go_on)
                earlier = "" if work is self.ledger.current else "earlier "
                ask_to_save(self._files.window, f"your {earlier}work on “{work.name}”", save, waive, self._waived.clear)
                return False
        return True

    def _waive(self, work: Work, document: Document, go_on: Callable[[], object]) -> None:
        self._waived[work] = document
        go_on()

    def close(self) -> None:
        self.writes.finish()
        for work, document in self._waived.items():
            self.ledger.keep(work, document, work.path)
