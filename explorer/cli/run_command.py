"""`cluster-explorer run`: a lab without a window."""

import argparse
import json
import re
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from explorer.cli.options import Parser, add_data_options, add_lab_options, document_for, matrix_files
from explorer.cli.reading_options import reading_from
from explorer.cli.run_description import Description
from explorer.cli.run_summary import agreement, measurements, notes, summary
from explorer.cli.streams import print_note
from explorer.core.errors import InputError
from explorer.description.report import check_makes_clusters
from explorer.export.formats import FORMATS, NAMED_FORMATS, PARTS, REPORT_FORMATS, Look, check_suffix, size_for
from explorer.export.report import full_report
from explorer.export.writing import NoClustersYet, export, export_named, write_report
from explorer.io.atomic import check_not_a_source
from explorer.io.provenance import files_behind
from explorer.io.sessions import SUFFIX, Session, is_session, write_session
from explorer.io.sources import Opened, open_source
from explorer.labs.base.scene import Scene
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.edits import apply
from explorer.labs.registry import lab_named
from explorer.model.document import END, Document, Edit
from explorer.model.words import listed


def print_json(answer: dict[str, Any]) -> None:
    print(json.dumps(answer, allow_nan=False, default=lambda array: array.tolist()))


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)):
        raise argparse.ArgumentTypeError(f'give a width and a height in pixels, such as 1920x1080, not "{text}"')
    return int(sides[1]), int(sides[2])


def _add_file_options(parser: Parser) -> None:
    add = parser.add_argument_group("files to write").add_argument
    kinds = " ".join(FORMATS)
    add("--export", metavar="FILE", type=Path, action="append", default=[], help=f"{kinds}; may be given again")
    about = "a report of the clusters (.html, .pdf), or their profile (.csv); may be given again"
    add("--report", metavar="FILE", type=Path, action="append", default=[], help=about)
    add("--worked", metavar="FILE", type=Path, help="the whole run as a worked solution: .pdf, .tex or .html")
    add("--web", metavar="FILE.html", type=Path, help="one page that plays the run in a browser")
    add("--slides", metavar="FILE.pdf", type=Path, help="a page for each step")
    add("--frames", metavar="FOLDER", type=Path, help="a numbered PNG for each step, in a new or empty folder")
    add("--redrawn", metavar="FILE.png", type=Path, help="a picture SOURCE in the colors of its clusters")
    add("--save", metavar="FILE", type=Path, help=f"a session ({SUFFIX}) to open in the window")
    add("--step", metavar="N", type=int, help="the step to export and save (default: a session's own, or the last)")
    add("--size", metavar="WxH", type=_size, help="of pictures, in pixels")
    add("--theme", metavar="light|dark|contrast", default=Look.theme, help="the colors of pictures")
    add("--part", choices=PARTS, metavar="|".join(PARTS), default=Look.part, help="what pictures show")
    add("--caption", action=argparse.BooleanOptionalAction, default=Look.caption, help="under pictures")


def _named_exports(options: argparse.Namespace) -> dict[str, Path]:
    return {name: path for name in NAMED_FORMATS if (path := getattr(options, name))}


def _outputs(options: argparse.Namespace) -> list[Path]:
    return list(filter(None, (*options.export, *options.report, options.worked, *_named_exports(options).values())))


def _check_destinations(options: argparse.Namespace) -> None:
    for name, path in _named_exports(options).items():
        check_suffix(name, path)
        if [other.resolve() for other in _outputs(options)].count(path.resolve()) > 1:
            raise InputError(f"--{name} and another option would both write {path.name}. Give each its own name.")
    if options.frames:
        from explorer.io.folders import check_new_or_empty

        check_new_or_empty(options.frames)


def _checked_look(options: argparse.Namespace) -> Look:
    """Refuse a file that cannot be written before the run, which may be long."""
    look = Look(options.size, options.theme, options.part, options.caption)
    if options.save and not is_session(options.save):
        raise InputError(f"--save writes a session, so the name must end in {SUFFIX}.")
    for path in options.report:
        if path.suffix.lower() not in REPORT_FORMATS:
            raise InputError(f"The name after --report must end in one of {listed(list(REPORT_FORMATS))}.")
    _check_destinations(options)
    formats = [*(path.suffix for path in (*options.export, *options.report)), *_named_exports(options)]
    sizes = [size_for(key, look) for key in formats]
    if any(sizes) or options.worked:
        from explorer.cli.painting import prepare_to_paint

        prepare_to_paint(look.theme)
    return look


def _spare_sources(options: argparse.Namespace, opened: Opened) -> None:
    sources = [*files_behind(opened), *matrix_files(options, options.lab)]
    for path in _outputs(options):
        check_not_a_source(path, sources)
    if options.save:
        # A session may take its own place.
        check_not_a_source(options.save, (source for source in sources if not is_session(source)))


def _with_all_columns(opened: Opened, options: argparse.Namespace) -> Opened:
    if options.columns is not None or options.matrix or opened.dataset.is_matrix:
        raise InputError("--all-columns does not go with --columns, or with a distance matrix.")
    columns = measurements(opened.dataset, options.truth or opened.dataset.truth)
    if columns == opened.dataset.columns:
        return opened
    wide = apply(opened.onto(), Edit("Options", dataset=opened.dataset.choose(columns=columns)))
    return replace(opened, dataset=wide.dataset, settings=wide.settings, whole=opened.whole and wide, selection=())


def _write_files(
    options: argparse.Namespace, look: Look, opened: Opened, document: Document, last: Scene[Any, Any]
) -> None:
    resumed = opened.whole is not None and opened.lab == document.lab
    place = opened.places.get(document.lab, lab_named(document.lab).first_place if resumed else END)
    if options.step is not None:
        if not 0 <= options.step < last.trace.length:
            raise InputError(f"--step must be from 0 to {last.trace.length - 1:,}, the last step of this run.")
        place = last.place_of(options.step)
    selection = opened.selection if resumed and document.dataset is opened.dataset else ()
    look = replace(look, views=opened.zooms, annotations=document.annotations)
    scene = replace(last, step=last.trace.step_at(place), selection=selection)
    # First, since another file may be meant for the folder of the frames, which must be empty.
    for name, path in reversed(_named_exports(options).items()):
        print_note(export_named(name, path, document.lab, scene, look))
    if options.save:
        write_session(options.save, Session(document, {**opened.places, document.lab: place}, selection, opened.zooms))
    if options.worked:
        from explorer.export.papers import write_paper
        from explorer.teaching.worked_solution import worked_solution

        print_note(write_paper(options.worked, worked_solution(document.lab, last)))
    for path in options.report:
        print_note(write_report(path, document.lab, scene, document.annotations, None))
    for path in options.export:
        try:
            print_note(export(path, document.lab, scene, look))
        except NoClustersYet as error:
            raise InputError(f"{error} Use --step {last.trace.length - 1} for the last step.") from None


def _load_scipy() -> None:
    """The algorithms import it in mid-run, when first needed, and that must not count toward `seconds`."""
    import_module("scipy.spatial")
    import_module("scipy.sparse.csgraph")


def run(arguments: Sequence[str]) -> int:
    name = arguments[0] if arguments and not arguments[0].startswith("-") else None
    about = lab_named(name).about if name else "Run a lab without a window. Name one to see its options"
    parser = Parser("cluster-explorer run", f"{about}.")
    parser.add_argument("lab", metavar="LAB", help=", ".join(LAB_TITLES))
    parser.add_argument("source", metavar="SOURCE", help=f"a table, a session ({SUFFIX}), or example:NAME")
    parser.add_argument("--json", action="store_true", help="print the whole result as one JSON object")
    parser.add_argument("--all-columns", action="store_true", help="cluster every column of measurements")
    parser.add_argument("--describe", action="store_true", help="add each cluster's profile, and the silhouettes")
    parser.add_argument("--stability", action="store_true", help="add each cluster's stability under resampling")
    add_data_options(parser)
    if name:
        add_lab_options(parser, name)
    _add_file_options(parser)
    options = parser.parse_args(arguments)
    if name is None:
        parser.error("the lab must come first")
    look = _checked_look(options)
    if options.describe or options.stability or options.report:
        check_makes_clusters(name)

    opened = open_source(options.source, reading_from(options))
    _spare_sources(options, opened)
    if options.all_columns:
        opened = _with_all_columns(opened, options)
    document = document_for(opened, name, options)
    lab = lab_named(name)
    if options.json and lab.uses_scipy:
        _load_scipy()
    began = time.perf_counter()
    scene = lab.scene(document)
    seconds = time.perf_counter() - began
    answer = full_report(name, scene) | {"seconds": seconds} | agreement(name, scene)
    description = Description(document, scene, describe=options.describe, stability=options.stability)
    answer |= description.keys() if options.json else {}
    _write_files(options, look, opened, document, scene)
    for note in notes(name, scene, answer):
        print(note, file=sys.stderr)
    if options.json:
        print_json(answer)
    else:
        print(*summary(name, scene, answer), *description.lines(), sep="\n")
    return 0
