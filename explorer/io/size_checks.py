"""Refusing, before it is parsed, a small session or lesson that would fill the memory."""

import re
from typing import IO, Any

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.ambiguity import Ambiguity
from explorer.io.tables.limits import check_shape

# The JSON of any session may have this many bytes and values. A larger file may have more, in proportion.
JSON_BYTES = 48_000_000
JSON_VALUES = 4_000_000
_JSON_BYTES_PER_FILE_BYTE = 50
# A list or an object takes about as long to build, and as much memory, as this many values.
_VALUES_PER_CONTAINER = 8
_CHUNK_BYTES = 2**20
# A message may quote a name from the file, of any length.
LONGEST_MESSAGE = 1_000

_MOST_TOML_VALUES = 2_000_000
_MOST_TOML_KEYS = 300_000
_MOST_KEY_PARTS = 16
_LONGEST_WORD = 1_000
# The closing quotes are optional, or each opening one that has none would start a search to the end.
_TOML_TEXT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_KEY_PART = r"\.[\w \t-]*+"


def json_values(text: bytes) -> int:
    """What parsing costs, in values. Too high, if strings hold commas or brackets."""
    return text.count(b",") + _VALUES_PER_CONTAINER * (text.count(b"[") + text.count(b"{"))


def _has_more_values(json: IO[bytes], most: int) -> bool:
    values, in_string, backslash = 0, False, b""
    while values <= most and (chunk := json.read(_CHUNK_BYTES)):
        checkpoint()
        # Without the escapes, each quote opens or closes a string.
        chunk = (backslash + chunk).replace(b"\\\\", b"  ").replace(b'\\"', b"  ")
        backslash = b"\\" if chunk.endswith(b"\\") else b""
        letters = np.frombuffer(chunk, np.uint8)
        quoted = np.logical_xor.accumulate(letters == ord('"')) ^ in_string
        in_string = bool(quoted[-1])
        values += json_values(letters[~quoted].tobytes())
    return values > most


def json_is_too_dense(json: IO[bytes], json_bytes: int, file_bytes: int) -> bool:
    """A real session's long lists are names and rows, and each of those takes some bytes of the file."""
    if json_bytes > JSON_BYTES + _JSON_BYTES_PER_FILE_BYTE * file_bytes:
        return True
    return _has_more_values(json, JSON_VALUES + file_bytes)


def check_toml(text: str) -> None:
    bare = _TOML_TEXT.sub("_", text)
    if re.search(f"(?:{_KEY_PART}){{{_MOST_KEY_PARTS}}}", bare):
        raise InputError(f"A key has more dotted parts than the limit of {_MOST_KEY_PARTS}.")
    if bare.count(",") > _MOST_TOML_VALUES:
        raise InputError(f"A lesson has a limit of {_MOST_TOML_VALUES:,} values.")
    keys = sum(map(bare.count, "=[{"))
    if keys > _MOST_TOML_KEYS or keys + re.subn(rf"{_KEY_PART}(?=[.=\]])", "", bare)[1] > _MOST_TOML_KEYS:
        raise InputError(f"A lesson has a limit of {_MOST_TOML_KEYS:,} keys, lists and tables.")
    if re.search(rf"\b\w{{{_LONGEST_WORD + 1}}}", bare):
        raise InputError(f"A key or a number is longer than the limit of {_LONGEST_WORD:,} characters.")


def checked_shape(data: Any) -> tuple[int, int]:
    """The rows and columns of a table as plain data, before it becomes arrays. The codec names any other fault."""
    if not isinstance(data, dict) or not isinstance(columns := data.get("table"), list):
        return 0, 0
    rows = 0
    for column in (column for column in columns if isinstance(column, dict)):
        values = column.get("values")
        rows = max(rows, len(values) if isinstance(values, list) else getattr(values, "size", 0))
    try:
        check_shape(rows, len(columns))
    except Ambiguity as doubt:
        # Its offer of a sample holds only for a table's own file.
        raise InputError(str(doubt)) from None
    return rows, len(columns)
