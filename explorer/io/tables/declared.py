"""Headers that declare their columns' kinds: Weka's ARFF, Orange's tab files and the .lrn files of FCPS."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from explorer.core.errors import InputError
from explorer.io.tables.layout import Row, TableLayout, filled, number_columns
from explorer.io.tables.limits import check_shape
from explorer.io.tables.numbers import is_number, is_word
from explorer.model.reading import ColumnKind

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}]+|,(?=\s*,)")
_WEIGHT = re.compile(r",\s*\{\s*[\d.eE+-]+\s*\}\s*(%.*)?$")

_ORANGE_TYPES: dict[str, ColumnKind] = {
    **dict.fromkeys(("c", "continuous", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text", "t", "time"), "category"),
}
_ORANGE_ROLE = re.compile(r"class|meta|ignore|weight|[cmiw]|\S+=.*")
_ORANGE_PREFIX = re.compile(r"([cmi]?)([CDST]?)(?<=.)#(.+)")
_ORANGE_FLAGS = re.compile(r"([cmi]?)([CDST]?)")
_LRN_TYPES: dict[str, ColumnKind] = {"9": "id", "0": "id", "1": "number", "3": "category"}


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return "" if value == "," else value


def is_arff(lines: Iterable[str]) -> bool:
    first = next((line.strip() for line in lines if line.strip()[:1] not in ("", "%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


class Arff:
    """Reads the declarations, leaving `lines` at the first row of data."""

    def __init__(self, lines: Iterable[str]) -> None:
        names: list[str] = []
        kinds: dict[int, ColumnKind] = {}
        self._unsaid: list[str] = []
        self.has_weights = False
        last_is_nominal = False
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.lower().startswith("@data") and names:
                numeric = frozenset(range(len(names))) - kinds.keys()
                # Weka takes the last attribute, but files that put the class elsewhere call it so.
                called = (place for place, name in enumerate(names) if name.lower() == "class")
                classes = next(called, len(names) - 1 if last_is_nominal else None)
                self.layout = TableLayout(names, len(names), number + 1, numeric, declared=kinds, classes=classes)
                return
            if line.lower().startswith("@attribute"):
                if not (found := _ATTRIBUTE.fullmatch(line)) or found[2].lower().startswith("relational"):
                    raise InputError(f"The attribute on line {number} is not a number, a category, a string or a date.")
                if not found[2].lower().startswith(("numeric", "real", "integer")):
                    kinds[len(names)] = "category"
                last_is_nominal = found[2].startswith("{")
                levels = _VALUE.findall(found[2]) if last_is_nominal else []
                self._unsaid.append(_unquoted(levels[0]) if levels else "0")
                names.append(_unquoted(found[1]))
                check_shape(0, len(names))
        raise InputError("It has no rows of data: an ARFF file needs @attribute lines and then @data.")

    def rows(self, lines: Sequence[str], first: int) -> list[Row]:
        return [Row(number, self._cells(line, number)) for number, line in enumerate(lines, first)]

    def _cells(self, line: str, number: int) -> list[str]:
        if weight := _WEIGHT.search(line):
            line, self.has_weights = line[: weight.start()], True
        cells = [_unquoted(value) for value in _VALUE.findall(line) if value[0] != "%"]
        if not line.lstrip().startswith("{"):
            return cells
        # A sparse row lists places and values. The rest are 0, or the first of their categories.
        places = cells[::2]
        if len(cells) % 2 or not all(p.isdecimal() and len(p) < 9 and int(p) < len(self._unsaid) for p in places):
            raise InputError(f"The sparse row on line {number} must list pairs of a column's number and a value.")
        given = dict(zip(map(int, places), cells[1::2], strict=True))
        return [given.get(place, unsaid) for place, unsaid in enumerate(self._unsaid)]


class _Declarations(NamedTuple):
    """rows: how many rows of the file they take."""

    names: list[str]
    types: list[str]
    roles: list[str]
    rows: int


def _in_prefixes(rows: Sequence[Row]) -> _Declarations | None:
    """One row of names such as mS#name."""
    marked = [_ORANGE_PREFIX.fullmatch(name) for name in rows[0].cells]
    if not any(marked):
        return None
    names = [found[3] if found else name for found, name in zip(marked, rows[0].cells, strict=True)]
    types = [found[2].lower() if found else "" for found in marked]
    return _Declarations(names, types, [found[1] if found else "" for found in marked], 1)


def _in_flags(rows: Sequence[Row]) -> _Declarations | None:
    """Names over a row of flags such as mS, C and cD."""
    flags = [found for cell in rows[1].cells if (found := _ORANGE_FLAGS.fullmatch(cell))]
    if len(flags) < len(rows[1].cells) or not any(found[2] == "C" or (found[1] and found[2]) for found in flags):
        return None
    return _Declarations(rows[0].cells, [found[2].lower() for found in flags], [found[1] for found in flags], 2)


def _in_words(rows: Sequence[Row]) -> _Declarations | None:
    """Names over one row of both types and roles, such as "discrete class"."""
    cells = [cell.split() for cell in rows[1].cells]
    words = {word for cell in cells for word in cell}
    if not words & {"class", "meta", "ignore"} or words - {"class", "meta", "ignore", "weight", *_ORANGE_TYPES}:
        return None
    types = [next((word for word in cell if word in _ORANGE_TYPES), "") for cell in cells]
    roles = [" ".join(word for word in cell if word not in _ORANGE_TYPES) for cell in cells]
    return _Declarations(rows[0].cells, types, roles, 2)


def _in_rows(rows: Sequence[Row]) -> _Declarations | None:
    """Names over a row of types, and perhaps one of roles."""
    names, types, roles = (row.cells for row in rows[:3])
    if not (
        any(kind in _ORANGE_TYPES for kind in types)
        and 2 * filled(types) >= len(names)
        and all(kind in _ORANGE_TYPES or not kind or " " in kind for kind in types)
    ):
        return None
    words = (word for role in roles for word in role.replace("\\ ", "_").split())
    if len(rows) > 3 and all(map(_ORANGE_ROLE.fullmatch, words)):
        return _Declarations(names, types, roles, 3)
    return _Declarations(names, types, [], 2)


def _has_numbers_as_declared(declared: _Declarations, first: Row) -> bool:
    """Without this, two rows could as well be names and data."""
    cells = [
        cell for kind, cell in zip(declared.types, first.cells, strict=False) if _ORANGE_TYPES.get(kind) == "number"
    ]
    return any(map(is_number, first.cells)) and not any(map(is_word, cells)) and bool(cells or any(declared.roles))


def orange_layout(rows: Sequence[Row]) -> TableLayout | None:
    """None unless the first one, two or three rows are one of Orange's headers."""
    if len(rows) < 2 or not rows[0].cells:
        return None
    declared = _in_prefixes(rows)
    if declared is None and len(rows) > 2 and not any(map(is_number, rows[0].cells)):
        declared = _in_flags(rows) or _in_words(rows) or _in_rows(rows)
    if declared is None or (declared.rows == 2 and not _has_numbers_as_declared(declared, rows[2])):
        return None
    names, start, classes = declared.names, rows[declared.rows].line, None
    check_shape(0, len(names))
    types = enumerate(declared.types[: len(names)])
    kinds = {place: _ORANGE_TYPES.get(kind, "category") for place, kind in types if kind}
    for place, role in enumerate(declared.roles[: len(names)]):
        if kinds.get(place) != "category" and set(role.split()) & {"meta", "m", "ignore", "i", "weight", "w"}:
            kinds[place] = "id"
        if classes is None and set(role.split()) & {"class", "c"}:
            classes = place
    numeric = number_columns([row for row in rows[:200] if row.line >= start], len(names))
    return TableLayout(names, len(names), start, numeric, declared=kinds, classes=classes)


def lrn_layout(lines: Sequence[str]) -> TableLayout | None:
    """Four lines that start with %: the number of rows, that of columns, the columns' types, and their names."""
    head = list(islice(((n, line.strip()) for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")), 4))
    if len(head) < 4 or not all(line.startswith("%") for _, line in head):
        return None
    count, width, types, names = (line[1:].strip() for _, line in head)
    codes = types.split()
    if not count.isdecimal() or width != str(len(codes)):
        return None
    check_shape(0, len(codes))
    header = [name.strip() for name in names.split("\t" if "\t" in names else None) if name.strip()]
    kinds = {place: _LRN_TYPES.get(code, "number") for place, code in enumerate(codes)}
    numeric = frozenset(place for place, code in enumerate(codes) if code in ("1", "9"))
    classes = codes.index("3") if "3" in codes else None
    named = header if len(header) == len(codes) else None
    return TableLayout(named, len(codes), head[-1][0] + 1, numeric, declared=kinds, classes=classes)
