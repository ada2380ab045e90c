"""Letters that no installed font has, which a PDF shows as boxes."""

import re
import zlib
from pathlib import Path

from explorer.io.atomic import write_atomically
from explorer.model.words import listed

# Of the streams that Qt writes, only a page's drawing commands have nothing but these two keys.
_PAGE_COMMANDS = re.compile(rb"<<\n/Length \d+ 0 R\n/Filter /FlateDecode\n>>\nstream\n(.*?)\nendstream", re.DOTALL)
# Glyph 0 of every font is the box.
_BOX = b"<0000> Tj"


def pages_with_boxes(pdf: bytes) -> list[int]:
    """Counted from 1. The finished file is searched, since a name may be anywhere in its text, tables or plots."""
    pages = (zlib.decompress(match[1]) for match in _PAGE_COMMANDS.finditer(pdf))
    return [number for number, commands in enumerate(pages, 1) if _BOX in commands]


def write_and_check_letters(path: Path, content: bytes) -> str:
    """Returns a warning if it is a PDF with boxes."""
    write_atomically(path, content)
    pages = pages_with_boxes(content) if content.startswith(b"%PDF") else []
    if not pages:
        return ""
    return (
        f"{path.name} shows boxes on {'page' if len(pages) == 1 else 'pages'} {listed([str(n) for n in pages], 4)}, "
        "for letters that no installed font has. Install such a font or use other letters, and export it again."
    )
