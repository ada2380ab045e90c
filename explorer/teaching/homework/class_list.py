"""Reading the students from a gradebook's export, a workbook or pasted names."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from explorer.core.errors import InputError
from explorer.io.tables.cells import cells_of_text, tables_in
from explorer.model.words import counted, listed, shortened
from explorer.teaching.homework.name_columns import NameColumns, Rows, find_name_columns, has_headings
from explorer.teaching.homework.students import MOST_STUDENTS, Student

_MOST_ROWS = 3 * MOST_STUDENTS
_TOO_MANY = f"It has more than the limit of {MOST_STUDENTS:,} students."
_MOST_COLUMNS = 40
_LONGEST_NAME = 200
# Controls, and the marks that reverse the direction of text or have no width. Joiners are part of some scripts.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_BULLET = re.compile(r"^(\d+[.)]|[-•*]) (?=.)")
_RECIPIENT = re.compile(r'"?([^<>";,\s][^<>";\n]{0,200}?)"? ?<([^<>\s@]{1,64}@[^<>\s]{1,255})>')
# Rows that gradebooks put among the students. A list with no ids is none, and "Date" may be a name there.
_NOT_STUDENTS = {"points possible", "student, test", "class average", "average", "total", "date", "points"}


@dataclass(frozen=True)
class ClassList:
    """notes: a sentence for each thing that was left out or assumed."""

    students: Sequence[Student]
    notes: Sequence[str] = ()


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub(" ", text).split()))


def _filled_rows(table: Iterable[Sequence[str]]) -> Rows:
    rows = list(islice((row for row in table if any(map(str.strip, row))), _MOST_ROWS + 1))
    if len(rows) > _MOST_ROWS:
        raise InputError(_TOO_MANY)
    return rows


def _student(row: Sequence[str], columns: NameColumns) -> Student:
    def cells(places: Sequence[int]) -> list[str]:
        return [row[place] for place in places if place < len(row) and row[place]]

    name, ids = _BULLET.sub("", " ".join(cells(columns.names))), cells(columns.ids)
    student = Student(name, ids[0] if ids else "") if name else Student(ids[0] if ids else "")
    if max(len(student.name), len(student.id)) > _LONGEST_NAME:
        raise InputError(f'"{shortened(student.name)}" has a name or id of over {_LONGEST_NAME} characters.')
    return student


def _class_list(rows: Rows, header: bool | None, asked: Sequence[str]) -> ClassList:
    if not rows:
        raise InputError("It has no names.")
    columns = find_name_columns(rows, header, asked)
    students: list[Student] = []
    seen: set[Student] = set()
    repeated, others = [], []
    for student in (_student(row, columns) for row in rows[columns.start :]):
        if not student.name or (columns.ids and student.name.casefold() in _NOT_STUDENTS):
            others.append(f'"{student.name}"' if student.name else "a row with no name")
        elif student.id and student in seen:
            repeated.append(student.name)
        else:
            students.append(student)
            seen.add(student)
    if not students:
        raise InputError("It has no names.")
    if len(students) > MOST_STUDENTS:
        raise InputError(f"It has {len(students):,} students, and the limit is {MOST_STUDENTS:,}.")
    notes = [f"Left out {listed(list(dict.fromkeys(others)))}."] if others else []
    if repeated:
        notes.append(f"Left out {counted(len(repeated), 'row')} with an earlier name and id: {listed(repeated)}.")
    if shared := len(students) - len(seen):
        notes.append(f"{counted(shared, 'name')} came again with no id, and got a numbered sheet of its own.")
    return ClassList(students, notes)


def _typed_rows(rows: Rows) -> Rows:
    """People put a space after a comma, and programs do not. So "Doe, Jane" is one name, and "A, B, C" three."""
    if len(rows) == 1 and len(rows[0]) > 2 and all(cell.startswith(" ") for cell in rows[0][1:]):
        return [[cell] for cell in rows[0]]
    pairs = [row for row in rows if len(row) > 1]
    is_inverted = all(len(row) == 2 and re.fullmatch(r" [^\d@]+", row[1]) for row in pairs)
    if is_inverted and pairs and not (len(rows[0]) == 2 and has_headings(rows[:1])):
        return [[",".join(row)] for row in rows]
    return rows


def _tidied(table: Iterable[Sequence[str]]) -> list[list[str]]:
    return [list(map(one_line, row[:_MOST_COLUMNS])) for row in _typed_rows(_filled_rows(table))]


def read_names(text: str) -> ClassList:
    """Typed or pasted: a name on each line, cells from a spreadsheet, or the recipients of an e-mail."""
    if len(text) > _MOST_ROWS * _LONGEST_NAME:
        raise InputError(_TOO_MANY)
    if "@" in text and ">" in text and not _RECIPIENT.sub("", text).strip(",; \n"):
        return _class_list(_tidied([("name", "id"), *_RECIPIENT.findall(text)]), None, ())
    return _class_list(_tidied(cells_of_text(text)), None, ())


def as_text(students: Iterable[Student]) -> str:
    """For editing. `read_names` gives the same students back."""
    rows = [[student.name, student.id] for student in students]
    has_ids = any(row[1] for row in rows)
    text = io.StringIO()
    csv.writer(text, csv.excel_tab, lineterminator="\n").writerows([["Name", "ID" if has_ids else ""], *rows])
    return text.getvalue()


def read_class_list(
    path: Path,
    header: bool | None = None,
    columns: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> ClassList:
    """Of a workbook, it takes the first sheet with known headings, or else the first that is not empty."""
    try:
        first: list[list[str]] = []
        for rows in map(_tidied, tables_in(path, sheet, encoding)):
            if rows and has_headings(rows):
                return _class_list(rows, header, columns)
            first = first or rows
        return _class_list(first, header, columns)
    except InputError as error:
        raise InputError(f"Cannot read the class list {path.name}. {error}") from None
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {error.strerror}.") from error
