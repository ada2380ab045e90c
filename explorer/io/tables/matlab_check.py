"""Checking a MATLAB file's structure. SciPy's reader trusts it, and crashes the program where it is damaged."""

import math
import struct
import zlib
from collections.abc import Iterator

from explorer.core.progress import checkpoint
from explorer.io.tables.limits import check_bytes

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
# For each class of array that holds values, its parts: flags, shape, name, and the values themselves.
_PARTS = {4: 4, 5: 6} | dict.fromkeys(range(6, 16), 4)
_SPARSE, _OPAQUE = 5, 17
_COMPLEX = 0x800


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and bytes of each."""
    place = 0
    while place + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, place)
        if kind >> 16:
            # Up to four bytes are packed into the tag itself.
            yield kind & 0xFFFF, data[place + 4 : place + 4 + (kind >> 16)]
            place += 8
            continue
        if place + 8 + size > len(data):
            raise ValueError("an element runs past the end")
        yield kind, data[place + 8 : place + 8 + size]
        place += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _check_array(data: memoryview, order: str) -> None:
    checkpoint()
    if not (parts := list(_elements(data, order))):
        return
    (flags,) = struct.unpack_from(f"{order}I", parts[0][1])
    array_class, shape = flags & 0xFF, parts[1][1]
    if array_class in _PARTS:
        count = _PARTS[array_class] + bool(flags & _COMPLEX)
        if len(parts) != count or any(kind not in _DATA_TYPES for kind, _ in parts):
            raise ValueError("an array has the wrong parts")
    if array_class not in (_SPARSE, _OPAQUE):
        sides = struct.unpack(f"{order}{len(shape) // 4}I", shape)
        if len(sides) < 2 or math.prod(sides) > len(data):
            raise ValueError("an array is larger than its bytes")
    for kind, part in parts:
        if kind == _MATRIX:
            _check_array(part, order)


def check_structure(content: bytes) -> None:
    """Raises InputError if it unpacks to too much, and some other error if it is damaged."""
    order, total = "<" if content[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">", 0
    for kind, data in _elements(memoryview(content)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            _, size = struct.unpack(f"{order}II", zlib.decompressobj().decompress(data[:1024], 8))
            check_bytes(total + size)
            data = memoryview(zlib.decompressobj().decompress(data, 8 + size))[8:]
        total += len(data)
        _check_array(data, order)
