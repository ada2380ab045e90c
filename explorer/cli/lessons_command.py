"""`cluster-explorer lessons`: the list of lessons, or the worksheet of a lesson or an exercise."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from explorer.cli.options import Parser
from explorer.cli.run_command import print_json
from explorer.cli.streams import print_note
from explorer.export.formats import Look, check_suffix
from explorer.export.writing import write_lesson_page
from explorer.labs.base.settings import SEED
from explorer.model.words import counted
from explorer.teaching.catalog import bundled_scripts, find_script
from explorer.teaching.paper import Paper
from explorer.teaching.paper_text import paper_text
from explorer.teaching.practice.generators import new_problem
from explorer.teaching.practice.kinds import KINDS, PREFIX, SIZES, kind_named
from explorer.teaching.practice.sheets import exercise_paper
from explorer.teaching.script import SUFFIX, Script
from explorer.teaching.staging import Lesson, stage
from explorer.teaching.worksheet import questions_in, worksheet


def _write_worksheet(lesson: Lesson, options: Namespace) -> None:
    from explorer.export.headless import painting_application
    from explorer.export.worksheet import write_worksheet

    painting_application()
    print_note(write_worksheet(options.export, lesson, options.answers))


def _write_exercise(paper: Paper, path: Path) -> None:
    from explorer.export.headless import painting_application
    from explorer.export.papers import write_paper

    painting_application()
    write_paper(path, paper)


def _write_page(lesson: Lesson, options: Namespace) -> None:
    from explorer.cli.painting import prepare_to_paint

    prepare_to_paint(options.theme)
    write_lesson_page(options.web, lesson, options.theme)


def _entry(script: Script) -> dict[str, object]:
    return {"name": script.name, "title": script.title, "labs": script.labs, "steps": len(script.steps)}


def _list(options: Namespace) -> None:
    scripts = bundled_scripts()
    if options.json:
        print_json({"lessons": list(map(_entry, scripts))})
    else:
        print(*(f"{script.name:<16}{script.title}" for script in scripts), sep="\n")


def _lesson(options: Namespace) -> None:
    lesson = stage(script := find_script(options.name))
    for remark in lesson.remarks:
        print(remark, file=sys.stderr)
    if options.export:
        _write_worksheet(lesson, options)
    if options.web:
        _write_page(lesson, options)
    if options.json:
        print_json({"lessons": [_entry(script)]})
    elif options.web:
        return
    elif not questions_in(lesson):
        print(f"{script.title}\n\n{counted(len(script.steps), 'step')}, and no questions.")
    elif not options.export:
        print(paper_text(worksheet(lesson, options.answers)))


def _exercise(options: Namespace, kind: str, seed: int) -> None:
    problem = new_problem(kind, options.size, seed)
    paper = exercise_paper(problem, options.answers)
    if options.export:
        _write_exercise(paper, options.export)
    if options.json:
        entry = {"name": options.name, "title": paper.title, "labs": [KINDS[kind].lab], "steps": len(problem.tasks)}
        print_json({"lessons": [entry]})
    elif not options.export:
        print(paper_text(paper))


def lessons(arguments: Sequence[str]) -> int:
    parser = Parser("cluster-explorer lessons", "List the lessons, or print the worksheet of a lesson or an exercise.")
    names = f"a lesson, a {SUFFIX} file, or {PREFIX}KIND, where KIND is one of {', '.join(KINDS)}"
    parser.add_argument("name", metavar="NAME", nargs="?", help=names)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    formats = "write the worksheet, with figures: .html or .pdf, and for an exercise also .tex"
    parser.add_argument("--export", metavar="FILE", type=Path, help=formats)
    parser.add_argument("--web", metavar="FILE.html", type=Path, help="write one page that plays the lesson")
    parser.add_argument("--theme", metavar="light|dark|contrast", default=Look.theme, help="the colors of that page")
    parser.add_argument("--answers", action="store_true", help="add the answer key")
    parser.add_argument("--seed", metavar="N", default="0", help="which exercise to make (default: 0)")
    parser.add_argument("--size", choices=SIZES, default=SIZES[0], help=f"of the exercise (default: {SIZES[0]})")
    options = parser.parse_args(arguments)
    if options.name is None and (options.export or options.answers):
        parser.error("name the lesson whose worksheet you want")

    seed = SEED.parse(options.seed, "--seed")
    if options.web:
        if options.name is None or kind_named(options.name, seed):
            parser.error("--web needs the name of a lesson")
        if options.export and options.export.resolve() == options.web.resolve():
            parser.error("--web and --export need different names")
        check_suffix("web", options.web)
    if options.name is None:
        _list(options)
    elif kind := kind_named(options.name, seed):
        _exercise(options, kind, seed)
    else:
        _lesson(options)
    return 0
