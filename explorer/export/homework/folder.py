"""Making a set of homework in a folder, without harm to what is there."""

import hashlib
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.progress import stretch_of_task
from explorer.export.homework.files import SHEETS, homework_files
from explorer.io.atomic import cannot_write, check_not_a_source
from explorer.io.folders import NeedsConsent, visible_in, write_together
from explorer.model.words import counted, listed
from explorer.teaching.homework.assignment import assign
from explorer.teaching.homework.record import RECORD_NAME, Entry, Homework, Record, entries_for, read_record
from explorer.teaching.homework.students import Student, labels_of

# What a user can agree to.
MIX, REPLACE_SET, REMOVE_SHEETS, REPLACE_FILES = EVERYTHING = "Write There", "Replace It", "Remove Them", "Replace Them"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_set(record: Record, homework: Homework) -> bool:
    return replace(record.homework, title=homework.title) == homework


def _is_own(path: Path, record: Record | None) -> bool:
    """It is a file of the earlier set that nobody has changed."""
    if record is None or not path.is_file():
        return False
    return path.name == RECORD_NAME or _digest(path.read_bytes()) in record.digests


@dataclass(frozen=True)
class _Folder:
    path: Path
    record: Record | None
    sources: Sequence[Path]
    agreed: Collection[str]

    def _ask(self, action: str, message: str) -> None:
        if action not in self.agreed:
            raise NeedsConsent(message, action)

    def admit(self, homework: Homework, students: Sequence[Student]) -> list[Entry]:
        record, sources = self.record, {source.resolve() for source in self.sources}
        if record is None:
            if others := [path.name for path in visible_in(self.path) if path.resolve() not in sources]:
                self._ask(MIX, f"The folder holds other files: {listed(others, 3)}.")
            return entries_for(students)
        if not _is_set(record, homework):
            self._ask(REPLACE_SET, f'The folder holds a set with other problems, "{record.homework.title}".')
            return entries_for(students)
        entries = entries_for(students, record.entries)
        kept = {entry.number for entry in entries}
        if gone := labels_of([entry.student for entry in record.entries if entry.number not in kept]):
            self._ask(REMOVE_SHEETS, f"The folder's set would lose {counted(len(gone), 'sheet')}: {listed(gone, 4)}.")
        return entries

    def write(self, files: Mapping[str, bytes]) -> None:
        paths = [self.path / name for name in files]
        earlier = [*(path for path in paths if path.parent == self.path), *self.path.glob(f"{SHEETS}/*.pdf")]
        others = [path for path in paths if os.path.lexists(path) and not _is_own(path, self.record)]
        for path in others:
            check_not_a_source(path, self.sources)
            if path.is_dir():
                raise InputError(f"Cannot write {path.name}: it is a folder.")
        if names := listed([path.name for path in others], 4):
            self._ask(REPLACE_FILES, f"Files that were changed or added by hand would be replaced: {names}.")
        own = [path for path in earlier if _is_own(path, self.record)]
        write_together(self.path, files.items(), [*own, *others])


def make_homework(
    path: Path,
    homework: Homework,
    students: Sequence[Student],
    sources: Sequence[Path] = (),
    agreed: Collection[str] = (),
    *,
    decimal_comma: bool = False,
) -> None:
    """A set that is in the folder already is brought up to date. There must be a QGuiApplication.

    sources: files never to replace. agreed: the actions for which it is not to raise NeedsConsent.
    """
    try:
        if path.exists() and not path.is_dir():
            raise InputError(f"Cannot write into {path.name}: it is a file, not a folder.")
        folder = _Folder(path, read_record(path), sources, agreed)
        with stretch_of_task(0, 0.25):
            assignments = assign(homework, folder.admit(homework, students))
        with stretch_of_task(0.25, 1):
            files = homework_files(homework, assignments, decimal_comma)
        record = Record(homework, [each.entry for each in assignments], list(map(_digest, files.values())))
        folder.write(files | {RECORD_NAME: record.content()})
    except OSError as error:
        raise cannot_write(f"into {path.name}", error) from error
