"""The command line options that overrule how a table is read."""

import argparse
from functools import partial
from typing import get_args

from explorer.core.errors import InputError
from explorer.model.reading import DECIMALS, SEPARATORS, ColumnKind, Reading


def _named(marks: dict[str, str], given: str) -> str:
    """A mark may be given as itself, such as ; for semicolon."""
    return next((name for name, mark in marks.items() if mark == given), given)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table (by default, worked out from the file)")
    for option, marks, text in (("separator", SEPARATORS, "between cells"), ("decimal", DECIMALS, "the decimal mark")):
        group.add_argument(f"--{option}", type=partial(_named, marks), choices=marks, help=text)
    group.add_argument("--encoding", metavar="NAME", help="how bytes become text, such as utf-8 or cp1250")
    group.add_argument("--header", action=argparse.BooleanOptionalAction, help="the first row names the columns")
    group.add_argument("--sheet", metavar="NAME", help="a sheet or MATLAB variable, by name or by number from 1")
    group.add_argument("--kind", metavar="COLUMN=KIND", action="append", help="number, category or id; may be repeated")
    group.add_argument("--skip-bad-lines", action="store_true", help="leave out lines with too many or too few cells")


def reading_from(options: argparse.Namespace) -> Reading:
    kinds = {}
    for given in options.kind or ():
        name, _, kind = given.rpartition("=")
        if not name or kind not in get_args(ColumnKind):
            raise InputError(f'--kind takes COLUMN=number, COLUMN=category or COLUMN=id, not "{given}".')
        kinds[name] = kind
    return Reading(
        options.separator,
        options.decimal,
        options.header,
        options.sheet,
        kinds,
        options.skip_bad_lines,
        encoding=options.encoding,
    )
