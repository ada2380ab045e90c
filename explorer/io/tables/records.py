"""Tables in JSON: records, rows or named columns."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TextIO

from explorer.core.arrays import blocks
from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.builder import Builder, with_second_try
from explorer.io.tables.contents import NO_ROWS, Contents
from explorer.io.tables.headers import find_layout
from explorer.io.tables.layout import Row, TableLayout, number_columns
from explorer.io.tables.limits import MOST_JSON_CHARACTERS, check_shape
from explorer.io.tables.numbers import Stored
from explorer.model.reading import Reading

_START = re.compile(r'\s*(\[\s*[\[{\]]|\{\s*("[^"\n]*"\s*:|\}))')
# What NumPy prints has no commas.
_PRINTED_ARRAY = re.compile(r"\s*\[(?:\s*\[(?:\s*-?\d++\.?+\d*+(?:e[-+]\d+)?+(?![.\d-]))++\s*\])++\s*\]")
_SPACE = re.compile(r"\s*")
_NO_TABLE = 'It is JSON, but no table. A table is a list of records, such as [{"x": 1, "y": 2}, {"x": 3, "y": 4}].'


def is_json(start: str) -> bool:
    return bool(_START.match(start))


def _number(text: str) -> Stored:
    # As a Python function, this lets the window's thread run during the parse.
    checkpoint()
    return Stored(text)


def _parsed(text: str) -> Any:
    """The one value in it, or the list of them if there is one on each line."""
    decoder = json.JSONDecoder(parse_float=_number, parse_int=_number, parse_constant=str)
    values, end = [], 0
    text = text.rstrip()
    if _PRINTED_ARRAY.fullmatch(text):
        return [list(map(Stored, row.split())) for row in re.findall(r"\[([^][]*)\]", text)]
    while end < len(text):
        space = _SPACE.match(text, end)
        assert space
        value, end = decoder.raw_decode(text, space.end())
        values.append(value)
    return values[0] if len(values) == 1 else values


def _cell(value: Any) -> str:
    if isinstance(value, Stored):
        return value
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else value.strip() if isinstance(value, str) else json.dumps(value)


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """What is nested gets a name such as size.width, or position.1 in a list of numbers."""
    for name, value in record.items():
        if isinstance(value, list) and value and all(isinstance(item, Stored) for item in value):
            value = {str(place): item for place, item in enumerate(value, 1)}
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        else:
            yield prefix + name, _cell(value)


def _all(kind: type, values: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _listed(value: Any) -> list[Any]:
    """The records or rows, from whichever way pandas or a web service has wrapped them."""
    if isinstance(value, list):
        return value
    parts = list(value.values())
    if _all(list, (value.get("columns"), value.get("data"))) and _all(list, value["data"]):
        return [dict(zip(map(_cell, value["columns"]), row, strict=False)) for row in value["data"]]
    if nested := [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict | list)]:
        return max(nested, key=len)
    if _all(list, parts) and len(set(map(len, parts))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if not _all(dict, parts):
        raise InputError(_NO_TABLE)
    keys = list(dict.fromkeys(key for part in parts for key in part))
    if _all_numbered(value) or (len(parts) > len(keys) and not _all_numbered(keys)):
        return [{"": key} | part for key, part in value.items()]
    check_shape(len(keys), len(parts))
    return [{"": key} | {name: part.get(key) for name, part in value.items()} for key in keys]


def _all_numbered(keys: Any) -> bool:
    return all(key.isdecimal() for key in keys)


def _table(items: list[Any], reading: Reading) -> tuple[TableLayout, list[Row]]:
    if not items:
        raise InputError(NO_ROWS)
    check_shape(len(items), 1)
    if _all(list, items):
        rows = [Row(number, list(map(_cell, item))) for number, item in enumerate(items, 1)]
        return find_layout(rows, reading.header), rows
    if not _all(dict, items):
        raise InputError(_NO_TABLE)
    records = [dict(_fields(item)) for item in items]
    names = list(dict.fromkeys(name for record in records for name in record))
    if not names:
        raise InputError(_NO_TABLE)
    check_shape(len(records), len(names))
    rows = [Row(number, [record.get(name, "") for name in names]) for number, record in enumerate(records, 1)]
    return TableLayout(names, len(names), 1, number_columns(rows[:200], len(names)), only_data=True), rows


def read_json(file: TextIO, reading: Reading) -> Contents:
    file.seek(0)
    text = file.read(MOST_JSON_CHARACTERS + 1)
    if len(text) > MOST_JSON_CHARACTERS:
        raise InputError(f"The limit for JSON is {MOST_JSON_CHARACTERS // 10**6} MB. Convert it to CSV.")
    try:
        layout, rows = _table(_listed(_parsed(text)), reading)
    except json.JSONDecodeError as error:
        raise InputError(f"It is not valid JSON: {error.msg} on line {error.lineno}, at place {error.colno}.") from None
    except RecursionError:
        raise InputError(_NO_TABLE) from None

    def build(words: set[int]) -> Contents:
        builder = Builder(layout, rows[:200], replace(reading, separator=None), words, len(rows))
        for block in blocks(len(rows), 2000):
            builder.add_rows(rows[block])
        return builder.finish()

    return replace(with_second_try(build), found=Reading())
