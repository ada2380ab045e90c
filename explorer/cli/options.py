"""Command line options, made from the labs' declarations, and the Document that they describe."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from explorer.cli.reading_options import add_reading_options
from explorer.core.errors import InputError
from explorer.io.sources import Opened
from explorer.io.tables.reader import read_table
from explorer.labs.base.kinds import Choice, Flag, MatrixFile, TypedList
from explorer.labs.base.settings import SEED, Setting
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.edits import apply
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.dissimilarity import Dissimilarity
from explorer.model.document import Document, Edit, Values
from explorer.model.preparation import FILLS


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str = "", add_help: bool = True) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(
            command, None, description, epilog, formatter_class=formatter, allow_abbrev=False, add_help=add_help
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def joined_values(arguments: Sequence[str]) -> list[str]:
    """Attach a value like -1,2 to its option, or argparse would take it for another option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1].startswith("--") and argument[:1] == "-" and argument[1:2] in set("0123456789."):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def add_data_options(parser: Parser) -> None:
    group = parser.add_argument_group("the data")
    group.add_argument(
        "--columns",
        metavar="A,B",
        help="the columns to cluster; a category becomes 0/1 columns (default: the first two measurements)",
    )
    group.add_argument("--fill", metavar="mean|median|none", choices=(*FILLS, "none"), help="fill gaps, not skip rows")
    group.add_argument("--log", metavar="A,B", help="take the natural logarithms of these columns")
    group.add_argument("--standardize", action=argparse.BooleanOptionalAction, help="give each mean 0 and spread 1")
    group.add_argument("--truth", metavar="COLUMN", help="known classes: compared with, not clustered")
    group.add_argument("--matrix", action="store_true", help="SOURCE is a square table of distances")
    group.add_argument("--seed", metavar="N", help="for random choices (default: 0)")
    add_reading_options(parser)


def _offered(lab: str) -> list[Setting]:
    return [setting for setting in lab_named(lab).declared.values() if setting.place != "stored"]


def add_lab_options(parser: Parser, lab: str) -> None:
    # A lab that picks its own columns takes that option over.
    group = parser.add_argument_group(f"the {lab} lab", conflict_handler="resolve")
    parser.set_defaults(columns=None)
    for setting in _offered(lab):
        default = "" if setting.default in (None, False) else f" (default: {setting.default})"
        text = f"{setting.help}{default}".replace("%", "%%")
        shape: dict[str, Any] = {"metavar": setting.name.upper()}
        if isinstance(setting.kind, Flag):
            shape = {"action": argparse.BooleanOptionalAction}
        elif isinstance(setting.kind, Choice):
            shape = {"metavar": "|".join(setting.kind.options)}
        group.add_argument(setting.option, dest=f"lab.{setting.name}", help=text, **shape)


def _value(setting: Setting, given: str | bool, data: Dataset) -> Any:
    if isinstance(given, bool):
        return given
    if isinstance(setting.kind, MatrixFile):
        return Dissimilarity.of_table(read_table(Path(given))).checked().tolist()
    try:
        return setting.parse(given, setting.option)
    except InputError:
        if not isinstance(setting.kind, TypedList):
            raise
    return setting.typed(given, data, setting.option)


def _with_kept(document: Document, settings: Values) -> dict[str, Any]:
    """Add what a repeated setting would needlessly reset: a session's own k goes with its centers."""
    declared, stored = lab_named(document.lab).declared, document.settings.get(document.lab, {})
    changes = [name for name, value in settings.items() if value != stored.get(name, declared[name].default)]
    spared = {reset for name in settings for reset in declared[name].resets}
    spared -= {reset for name in changes for reset in declared[name].resets}
    return {name: value for name, value in stored.items() if name in spared} | dict(settings)


def _note_losses(before: Document, after: Document, given: Values, labs: Iterable[str]) -> None:
    """Hand edits belong to the points and the seed that they were made with. Say which the options have undone."""
    for lab in labs:
        declared, replaced = lab_named(lab).declared, given if lab == after.lab else {}
        gone = before.settings.get(lab, {}).keys() - after.settings.get(lab, {}).keys() - replaced.keys()
        if lost := [setting.label for name, setting in declared.items() if name in gone and setting.lost_with]:
            print(
                f"The options do not go with these stored settings of {LAB_TITLES[lab]}, "
                f"which are back at their defaults: {', '.join(lost)}.",
                file=sys.stderr,
            )


def _names(given: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in given.split(","))


def _data_choices(options: argparse.Namespace) -> dict[str, Any]:
    choices: dict[str, Any] = {"standardize": options.standardize, "truth": options.truth}
    choices = {name: new for name, new in choices.items() if new is not None}
    if options.columns is not None:
        choices["columns"] = _names(options.columns)
    if options.log is not None:
        choices["log"] = _names(options.log) if options.log else ()
    if options.fill is not None:
        choices["fill"] = None if options.fill == "none" else options.fill
    if options.matrix:
        choices |= {"is_matrix": True, "columns": ()}
    return choices


def document_for(opened: Opened, lab: str, options: argparse.Namespace) -> Document:
    """What the source says, overridden by the options. Options that only repeat a session change nothing."""
    stored, choices = opened.onto(), _data_choices(options)
    if "columns" in lab_named(lab).declared and choices.get("log"):
        # This lab has taken --columns over, and only a clustered column can have a logarithm.
        choices["columns"] = tuple(dict.fromkeys((*stored.dataset.columns, *choices["log"])))
    changed = any(new != getattr(stored.dataset, name) for name, new in choices.items())
    dataset = stored.dataset.choose(**choices) if changed else None
    seed = None if options.seed is None else SEED.parse(options.seed, "--seed")
    document = apply(stored, Edit("Options", {}, dataset, lab, seed))
    given = [(setting, getattr(options, f"lab.{setting.name}")) for setting in _offered(lab)]
    settings = {setting.name: _value(setting, value, document.data) for setting, value in given if value is not None}
    document = apply(document, Edit("Options", _with_kept(document, settings) if opened.whole else settings))
    _note_losses(stored, document, settings, stored.settings if opened.whole else [lab])
    return document


def matrix_files(options: argparse.Namespace, lab: str) -> list[Path]:
    """The files that the lab's own options name, such as `--against`."""
    settings = [name for name, setting in lab_named(lab).declared.items() if isinstance(setting.kind, MatrixFile)]
    given = (getattr(options, f"lab.{name}") for name in settings)
    return [Path(name).absolute() for name in given if name]
