"""Headers that declare their columns' kinds: Weka's ARFF and Orange's tab files."""

import re
from collections.abc import Iterable, Sequence

from explorer.core.errors import InputError
from explorer.io.tables.layout import Layout, Row, filled, number_columns
from explorer.io.tables.limits import check_shape
from explorer.io.tables.numbers import is_number
from explorer.model.reading import ColumnKind

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}]+|,(?=\s*,)")

_ORANGE_TYPES: dict[str, ColumnKind] = {
    **dict.fromkeys(("c", "continuous", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text", "t", "time"), "category"),
}
_ORANGE_ROLE = re.compile(r"class|meta|ignore|weight|[cmiw]|\S+=.*")
_ORANGE_PREFIX = re.compile(r"([cmi]?)([CDST]?)(?<=.)#(.+)")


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
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.lower().startswith("@data") and names:
                numeric = frozenset(range(len(names))) - kinds.keys()
                self.layout = Layout(names, len(names), number + 1, numeric, declared=kinds)
                return
            if line.lower().startswith("@attribute"):
                if not (found := _ATTRIBUTE.fullmatch(line)) or found[2].lower().startswith("relational"):
                    raise InputError(f"The attribute on line {number} is not a number, a category, a string or a date.")
                if not found[2].lower().startswith(("numeric", "real", "integer")):
                    kinds[len(names)] = "category"
                levels = _VALUE.findall(found[2]) if found[2].startswith("{") else []
                self._unsaid.append(_unquoted(levels[0]) if levels else "0")
                names.append(_unquoted(found[1]))
                check_shape(0, len(names))
        raise InputError("It has no rows of data: an ARFF file needs @attribute lines and then @data.")

    def rows(self, lines: Sequence[str], first: int) -> list[Row]:
        return [Row(number, self._cells(line, number)) for number, line in enumerate(lines, first)]

    def _cells(self, line: str, number: int) -> list[str]:
        cells = [_unquoted(value) for value in _VALUE.findall(line) if value[0] != "%"]
        if not line.lstrip().startswith("{"):
            return cells
        # A sparse row lists places and values. The rest are 0, or the first of their categories.
        places = cells[::2]
        if len(cells) % 2 or not all(p.isdecimal() and len(p) < 9 and int(p) < len(self._unsaid) for p in places):
            raise InputError(f"The sparse row on line {number} must list pairs of a column's number and a value.")
        given = dict(zip(map(int, places), cells[1::2], strict=True))
        return [given.get(place, unsaid) for place, unsaid in enumerate(self._unsaid)]


def orange_layout(rows: Sequence[Row]) -> Layout | None:
    """Three rows of names, types and roles, or one row of names such as mS#name. None if it is neither."""
    if len(rows) < 2 or not rows[0].cells:
        return None
    names, start = rows[0].cells, rows[1].line
    marked = [_ORANGE_PREFIX.fullmatch(name) for name in names]
    if any(found and found[2] for found in marked):
        types = [found[2].lower() if found else "" for found in marked]
        roles = [found[1] if found else "" for found in marked]
        names = [found[3] if found else name for found, name in zip(marked, names, strict=True)]
    else:
        types, roles = rows[1].cells, rows[2].cells if len(rows) > 3 else ["?"]
        if not (
            any(kind in _ORANGE_TYPES for kind in types)
            and 2 * filled(types) >= len(names)
            and all(kind in _ORANGE_TYPES or not kind or " " in kind for kind in types)
            and all(_ORANGE_ROLE.fullmatch(word) for role in roles for word in role.replace("\\ ", "_").split())
            and not any(map(is_number, names))
        ):
            return None
        start = rows[3].line
    check_shape(0, len(names))
    kinds = {place: _ORANGE_TYPES.get(kind, "category") for place, kind in enumerate(types[: len(names)]) if kind}
    for place, role in enumerate(roles[: len(names)]):
        if kinds.get(place) != "category" and set(role.split()) & {"meta", "m", "ignore", "i", "weight", "w"}:
            kinds[place] = "id"
    numeric = number_columns([row for row in rows[:200] if row.line >= start], len(names))
    return Layout(names, len(names), start, numeric, declared=kinds)
