"""`cluster-explorer homework`: a different problem for each student."""

import sys
import time
from argparse import BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path

from explorer.app.files.preferences import home_folder
from explorer.cli.options import Parser
from explorer.cli.run_command import print_json
from explorer.core.progress import Watcher, watched_by
from explorer.export.headless import painting_application
from explorer.export.homework.folder import EVERYTHING, make_homework
from explorer.export.homework.fonts import font_warning
from explorer.model.words import counted, listed
from explorer.teaching.homework.class_list import ClassList, read_class_list
from explorer.teaching.homework.record import RECORD_NAME, USUAL_SIZE, Homework, read_record, seed_in, title_from
from explorer.teaching.homework.seeds import parse_seed, private_seed, seed_warning
from explorer.teaching.homework.students import labels_of, unnamed
from explorer.teaching.practice.kinds import KINDS, SIZES

_METHODS = [name for name, kind in KINDS.items() if kind.lab == "linkage"]
_SECONDS_BETWEEN_REPORTS = 1


def _parser() -> Parser:
    parser = Parser("cluster-explorer homework", "Make a different problem of equal difficulty for each student.")
    kinds = ["linkage", "features", *KINDS]
    parser.add_argument("kind", metavar="KIND", choices=kinds, help=f"{', '.join(kinds)} (features is gain)")
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--students", metavar="FILE", type=Path, help="a table with a name in each row")
    who.add_argument("--count", metavar="N", type=int, help="make this many numbered sheets")
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="a new folder, or an earlier set's")
    parser.add_argument("--size", choices=SIZES, help=f"of the problems (default: {USUAL_SIZE})")
    parser.add_argument("--method", choices=_METHODS, help=f"for linkage (default: {_METHODS[0]})")
    parser.add_argument("--title", metavar="TEXT", help="at the top of each sheet")
    parser.add_argument("--seed", metavar="N", help=f"default: a secret one, which is written to {RECORD_NAME}")
    parser.add_argument("--force", action="store_true", help="write among other files, or replace another set")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    group = parser.add_argument_group("reading the class list (by default, worked out from the file)")
    group.add_argument("--columns", metavar="A,B", help="the columns of the name, by heading or by number from 1")
    group.add_argument("--header", action=BooleanOptionalAction, help="the first row names the columns")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook, by name or by number from 1")
    group.add_argument("--encoding", metavar="NAME", help="how bytes become text, such as utf-8 or cp1250")
    return parser


def _class_list(options: Namespace) -> ClassList:
    if options.students is None:
        return ClassList(unnamed(options.count))
    columns = [name.strip() for name in options.columns.split(",")] if options.columns else []
    return read_class_list(options.students, options.header, columns, options.sheet, options.encoding)


def _homework(options: Namespace) -> Homework:
    """What the options leave open is as in the folder's earlier set, if that is of the same kind."""
    earlier = record.homework if (record := read_record(options.out)) else None
    method = earlier.kind if earlier and earlier.kind in _METHODS else _METHODS[0]
    kind = {"linkage": options.method or method, "features": "gain"}.get(options.kind, options.kind)
    earlier = earlier if earlier and earlier.kind == kind else None
    size = options.size or (earlier.size if earlier else USUAL_SIZE)
    title = title_from(options.title or (earlier.title if earlier else ""), kind)
    seed = seed_in(options.out, kind, size) if options.seed is None else parse_seed(options.seed)
    return Homework(kind, size, title, private_seed(home_folder(), f"{kind} {size} {title}") if seed is None else seed)


def _progress_printer() -> Watcher:
    reported_at = time.monotonic()

    def report(fraction: float | None) -> None:
        nonlocal reported_at
        if fraction is not None and time.monotonic() - reported_at > _SECONDS_BETWEEN_REPORTS:
            reported_at = time.monotonic()
            print(f"Making homework: {fraction:.0%}", file=sys.stderr, flush=True)

    return report


def homework(arguments: Sequence[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.method and options.kind not in ("linkage", options.method):
        parser.error("--method goes with the KIND linkage")
    class_list, asked = _class_list(options), _homework(options)
    sources = [options.students] if options.students else []
    painting_application()
    with watched_by(_progress_printer()):
        make_homework(options.out, asked, class_list.students, sources, EVERYTHING if options.force else ())
    for note in filter(
        None, [*class_list.notes, seed_warning(asked.seed), font_warning(asked.title, class_list.students)]
    ):
        print(note, file=sys.stderr)
    labels = labels_of(class_list.students)
    if options.json:
        about = {"kind": asked.kind, "size": asked.size, "title": asked.title, "seed": str(asked.seed)}
        print_json({**about, "folder": str(options.out), "students": labels})
    else:
        print(f"Made {counted(len(labels), 'sheet')} in {options.out}: {listed(labels, 4)}.")
        print(f"Hand out only the sheets. {RECORD_NAME} has the seed, to make the set again or add a student.")
    return 0
