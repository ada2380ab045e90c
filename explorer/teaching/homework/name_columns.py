"""Finding the names and ids in a class list: by its headings, or else by what its cells look like."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from explorer.core.errors import InputError
from explorer.model.words import listed

Rows = Sequence[Sequence[str]]

# As gradebooks head their columns in English, German, French, Spanish, Portuguese, Italian and Dutch.
_HEADINGS = {
    "first": "(first|given|fore)(names?)?|vornamen?|prenoms?|voornaam|primeironome",
    "last": "(last|family|sur)(names?)?|nachname|familienname|nomdefamille|apellidos?|sobrenome|cognome|achternaam",
    "name": "(full|display|sortable|complete)?names?|lastnamefirstname|lastfirst|vollstandigername|noms?(complet)?"
    "|nombres?(completo|yapellidos?)?|nomes?(completo)?|naam",
    "person": "|schuler(in)?|studierender?|teilnehmer(in)?|etudiante?s?|eleves?|alumn[oa]s?|estudiantes?|alun[oa]s?",
    "id": "(sis|user|sisuser|orgdefined)?id(number|nummer)?|matrikel(nummer|nr)|matricul[ae]|(roll|reg)(no|number)",
    "login": "username|(sis)?login(id)?|netid|benutzername|anmeldename",
    "address": "e?mail(address|adresse)?|adressee?mail|(adressede)?courriel|(direccionde)?correo(electronico)?",
}
# The best first. Beside a column of first names or of surnames, a plain "name" is the other part.
_NAME_ROLES = ("first", "last"), ("first", "name"), ("name", "last"), ("name",), ("person",), ("last",), ("first",)
_PERSON = re.compile(
    r"^(student(e|en|i)?|pupil|learner|participant|candidate)s?(?=$|name|full|first|last|sur|id|e?mail)"
)
_STUDENT_NUMBER = re.compile("(student|candidate)(no|nr|number|nummer)")
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
_LINES_OF_TITLES = 12


@dataclass(frozen=True)
class NameColumns:
    """start: the first row of students. names: the parts of a name. ids: the first that is filled in counts."""

    start: int
    names: Sequence[int]
    ids: Sequence[int]


def _role(heading: str) -> str | None:
    plain = unicodedata.normalize("NFKD", heading.casefold())
    letters = "".join(letter for letter in plain if letter.isalnum())
    if not letters or "@" in heading:
        return None
    if _STUDENT_NUMBER.fullmatch(letters):
        return "id"
    rest = _PERSON.sub("", letters)
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, rest)), None)


def _is_code(cell: str) -> bool:
    """An address, or one word with a digit in it."""
    return bool(_ADDRESS.fullmatch(cell)) or (" " not in cell and any(map(str.isdigit, cell)))


def _is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _is_code(cell)


def _column(rows: Rows, place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def _mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _has_ids(rows: Rows, place: int) -> bool:
    """Row numbers and marks are too short, and dates have other signs."""
    cells = _column(rows, place)
    looks = [_is_code(cell) and bool(re.fullmatch(r"#?\w{4,}|.+@.+", cell)) for cell in cells]
    return _mostly(looks) and 2 * len(set(cells)) > len(cells)


def _continues_names(first: list[str], second: list[str]) -> bool:
    """Single words beside varied words are two parts of a name. A grade or a group is not."""
    are_words = _mostly([_is_name(cell) and (len(cell.strip("+-−*")) > 1 or not cell.isascii()) for cell in second])
    return are_words and _mostly([" " not in cell for cell in first]) and 2 * len(set(second)) > len(second)


def _by_cells(rows: Rows, start: int) -> NameColumns:
    body, places = rows[start:], range(max(map(len, rows)))
    ids = [place for place in places if _has_ids(body, place)]
    words = [place for place in places if _mostly(list(map(_is_name, _column(body, place))))]
    if not words:
        return NameColumns(start, ids[:1] or [0], [])
    first = words[0]
    is_split = _continues_names(_column(body, first), _column(body, first + 1))
    return NameColumns(start, [first, first + 1] if is_split else [first], ids)


def _by_headings(rows: Rows, index: int) -> NameColumns:
    places: dict[str | None, int] = {}
    for place, heading in enumerate(rows[index]):
        places.setdefault(_role(heading), place)
    ids = [places[role] for role in ("id", "login", "address") if role in places]
    for roles in _NAME_ROLES:
        if places.keys() >= set(roles):
            return NameColumns(index + 1, [places[role] for role in roles], ids)
    guess = _by_cells(rows, index + 1)
    return NameColumns(index + 1, guess.names, ids)


def _known_headings(row: Sequence[str]) -> int:
    known = sum(_role(cell) is not None for cell in row)
    return 0 if any(map(_ADDRESS.fullmatch, row)) else known


def _heading_row(rows: Rows) -> int | None:
    """Below the first row, it takes several known headings, or only narrower rows of titles above."""
    known = list(map(_known_headings, rows[:_LINES_OF_TITLES]))
    index = known.index(max(known))
    widths = [sum(map(bool, row)) for row in rows[: index + 1]]
    is_under_titles = widths[-1] > max(widths[:-1], default=0) or widths == [1, 1]
    return index if known[index] > 1 or (known[index] and is_under_titles) else None


def _has_unknown_headings(rows: Rows) -> bool:
    """Words stand over a column of numbers or addresses."""
    over_codes = (cell for place, cell in enumerate(rows[0]) if _mostly(list(map(_is_code, _column(rows[1:], place)))))
    return len(rows[0]) > 1 and any(map(_is_name, over_codes)) and not any(map(_ADDRESS.fullmatch, rows[0]))


def has_headings(rows: Rows) -> bool:
    return _heading_row(rows) is not None


def _asked_for(rows: Rows, asked: Sequence[str], found: NameColumns) -> NameColumns:
    wanted = [name.casefold() for name in asked]
    for index, row in enumerate(rows[:_LINES_OF_TITLES]):
        headings = [cell.casefold() for cell in row]
        if not "".join(wanted).isdecimal() and set(wanted) <= set(headings):
            return NameColumns(index + 1, list(map(headings.index, wanted)), found.ids)
    numbers = [str(place + 1) for place in range(max(map(len, rows)))]
    if not set(wanted) <= set(numbers):
        choices = listed(rows[found.start - 1] if found.start else numbers, 12)
        raise InputError(f'There is no column "{",".join(asked)}". The columns are {choices}.')
    return NameColumns(found.start, list(map(numbers.index, wanted)), found.ids)


def find_name_columns(rows: Rows, header: bool | None = None, asked: Sequence[str] = ()) -> NameColumns:
    """header: whether there is one, if the user has said. asked: the columns of names, by heading or by number."""
    index = None if header is False else _heading_row(rows)
    if index is not None:
        found = _by_headings(rows, index)
    else:
        found = _by_cells(rows, int(_has_unknown_headings(rows) if header is None else header))
    return _asked_for(rows, asked, found) if asked else found
