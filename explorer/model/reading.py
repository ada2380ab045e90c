"""How a file becomes a table: what a person may overrule, and what the reader made of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

ColumnKind = Literal["number", "category", "id"]

# "spaces" is any run of them. "aligned" is a run of two or more, so that a cell may hold single ones.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "spaces": " ", "aligned": "  "}
SEPARATOR_TITLES = {
    "tab": "Tabs", "semicolon": "Semicolons", "comma": "Commas", "bar": "Vertical bars", "spaces": "Spaces",
    "aligned": "Two or more spaces",
}  # fmt: skip
DECIMALS = {"point": ".", "comma": ","}
# Unicode, and the code pages in which Windows saves plain text.
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western (1252)", "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)", "cp1253": "Greek (1253)", "cp1254": "Turkish (1254)", "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)", "cp1257": "Baltic (1257)", "cp1258": "Vietnamese (1258)", "cp874": "Thai (874)",
    "cp932": "Japanese (932)", "gb18030": "Simplified Chinese (GB)", "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (949)",
}  # fmt: skip


@dataclass(frozen=True)
class Reading:
    """Whatever is None is worked out from the file.

    separator, decimal: keys of SEPARATORS and DECIMALS.
    skip_bad_lines: leave out the lines whose cells do not fit the columns.
    sample: if there are too many rows, keep a seeded sample of them.
    encoding: a name that Python knows, such as a key of ENCODINGS.
    """

    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None
    kinds: Mapping[str, ColumnKind] = field(default_factory=dict)
    skip_bad_lines: bool = False
    sample: bool = False
    encoding: str | None = None


AUTOMATIC = Reading()


@dataclass(frozen=True)
class Origin:
    """source: a file, or pasted text. found: what was used, with None for what the format does not have.

    notes: a sentence for each thing that was left out or assumed.
    classes: the column that the file declares to be its class.
    spoiled: columns of numbers that a few words have made categories.
    """

    source: Path | str
    asked: Reading
    found: Reading
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    classes: str | None = None
    spoiled: tuple[str, ...] = ()

    def account(self) -> str:
        """How it was read, in a sentence; empty for a format that leaves nothing to work out."""
        found = self.found
        if found.header is None:
            return ""
        between = f'sheet "{found.sheet}"' if found.sheet else SEPARATOR_TITLES[found.separator or "tab"].lower()
        encoding = f" as {found.encoding}" if found.encoding not in (None, "utf-8") else ""
        return f"Read{encoding} with {between}, a decimal {found.decimal} and {'a' if found.header else 'no'} header."
