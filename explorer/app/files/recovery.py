"""Autosaving unsaved work, and offering it back after a crash."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QTimer

from explorer.app.actions import Listed
from explorer.app.files.autosaves import AbandonedAutosave, Autosaves, remove
from explorer.app.files.preferences import home_folder
from explorer.app.files.saving import Saving
from explorer.app.files.workspace import Workspace
from explorer.controller.controller import BannerMessage
from explorer.controller.unsaved import Work
from explorer.core.errors import InputError
from explorer.io.sessions import Session, is_session, write_session
from explorer.io.sources import Opened, open_source
from explorer.teaching.authoring import write_draft
from explorer.teaching.script import Script, read_script

_DELAY_MILLISECONDS = 1_000
_RETRY_MILLISECONDS = 10_000
# Each this many cells put the next copy off by a millisecond, so that a huge table does not keep the disk busy.
_CELLS_PER_MILLISECOND = 1_000


class Draft(Protocol):
    """The lesson being written."""

    def unsaved_script(self) -> Script | None:
        """None if a file holds it."""

    def restore(self, script: Script, then: Callable[[], None]) -> None:
        """Put a recovered lesson in the editor, and call back unless the user thinks better of it."""


def _write(path: Path, content: Session | Script) -> None:
    if isinstance(content, Script):
        write_draft(path, content)
    else:
        write_session(path, content)


class Recovery:
    def __init__(self, workspace: Workspace, saving: Saving, draft: Draft) -> None:
        self._controller, self._draft = workspace.controller, draft
        self._unsaved_work, self._writes = saving.unsaved_work, saving.writes
        self._saving = saving
        self._window = window = workspace.window
        self._autosaves = Autosaves(home_folder() / "autosave")
        self._copies: dict[Work | Draft, tuple[Path, Session | Script]] = {}
        self._offered: list[AbandonedAutosave] = []
        self._failed: set[Work | Draft] = set()
        self._retry = QTimer(window, singleShot=True, interval=_RETRY_MILLISECONDS)
        self._retry.timeout.connect(self.catch_up)
        self._timer = QTimer(window, singleShot=True)
        self._timer.timeout.connect(self.catch_up)

    def _unsaved(self) -> dict[Work | Draft, Session | Script]:
        unsaved: dict[Work | Draft, Session | Script] = (
            {self._draft: script} if (script := self._draft.unsaved_script()) else {}
        )
        unsaved.update(self._unsaved_work.unsaved)
        return unsaved

    def refresh(self) -> None:
        """Further edits do not put the timer back, or someone who never pauses would never be covered."""
        copied = {work: content for work, (_, content) in self._copies.items()}
        if not (self._timer.isActive() or self._writes.busy) and self._unsaved() != copied:
            table = self._controller.document.dataset.table
            self._timer.start(_DELAY_MILLISECONDS + len(table) * len(table.columns) // _CELLS_PER_MILLISECOND)

    def catch_up(self) -> None:
        """Have one current copy of each piece of unsaved work, and no other."""
        unsaved = self._unsaved()
        for work in self._copies.keys() - unsaved.keys():
            self._writes.add(partial(remove, self._copies.pop(work)[0]), partial(self._written, work))
        for work, content in unsaved.items():
            path, copied = self._copies.get(work) or (self._autosaves.reserve(content), None)
            if work in self._failed:
                # The folder and the lock may be what was missing.
                self._autosaves.reserve(content)
            if copied is not content or work in self._failed:
                self._copies[work] = path, content
                self._writes.add(partial(_write, path, content), partial(self._written, work))

    def _written(self, work: Work | Draft, error: InputError | None) -> None:
        """The notice stays for as long as any work has no copy. Once dismissed, it does not return at every edit."""
        was_failing = bool(self._failed)
        if error:
            self._failed.add(work)
            self._retry.start()
        else:
            self._failed.discard(work)
        if error and not was_failing:
            self._controller.report_lasting(
                BannerMessage(f"Autosave is not working, so save your work yourself. {error}")
            )
        elif was_failing and not self._failed:
            self._controller.report_lasting(None)

    def offer(self) -> None:
        self._controller.task("orphans", "", self._autosaves.abandoned_copies, self._announce)

    def _announce(self, abandoned_copies: list[AbandonedAutosave]) -> None:
        fresh = [abandoned for abandoned in abandoned_copies if abandoned.passed_at is None]
        # Behind the projector nobody sees the offer, so it is made again at the next start.
        self._offered = fresh if self._window.isVisible() else []
        if fresh:
            newest, *others = fresh
            more = " More is under File, Recover Work." if others else ""
            message = f"There is unsaved work on “{newest.title}” from {newest.when}.{more}"
            discard = "Discard", partial(self._discard, newest)
            self._controller.report(BannerMessage(message, "Restore", partial(self._restore, newest), (discard,)))

    def choices(self) -> list[Listed]:
        return [
            Listed(f"{o.title}, from {o.when}", partial(self._restore, o)) for o in self._autosaves.abandoned_copies()
        ]

    def _discard(self, abandoned: AbandonedAutosave) -> None:
        remove(abandoned.path)
        self._controller.dismiss()
        self.offer()

    def _restore(self, abandoned: AbandonedAutosave) -> None:
        def take_over(work: Work | Draft, content: Session | Script) -> None:
            self._copies[work] = self._autosaves.reserve(content), content
            abandoned.move(self._copies[work][0])

        def edit(script: Script) -> None:
            self._controller.dismiss()
            self._draft.restore(script, partial(take_over, self._draft, script))

        def show(opened: Opened) -> None:
            self._controller.present(opened.onto(), f"Restore {abandoned.title}", opened.places, opened.selection)
            self._saving.restore_zooms(opened)
            self._saving.refresh()
            work = self._unsaved_work.current
            self._unsaved_work.keep(work, None, None)
            assert work.session, "it is on screen"
            take_over(work, work.session)

        if is_session(abandoned.path):
            self._controller.task("open", "Opening", partial(open_source, str(abandoned.path)), show)
        else:
            self._controller.task("edit lesson", "Opening", partial(read_script, abandoned.path, draft=True), edit)

    def close(self) -> None:
        """Whatever is still unsaved was never asked about, so its copy stays for the next start."""
        self.catch_up()
        self._writes.finish()
        self._timer.stop()
        self._retry.stop()
        for abandoned in self._offered:
            abandoned.pass_over()
        self._autosaves.close()
