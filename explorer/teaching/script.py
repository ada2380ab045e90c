"""A lesson as it is written. Reading one checks its shape; it runs nothing."""

import io
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from explorer.core.errors import InputError
from explorer.io.examples import example_named
from explorer.io.size_checks import LONGEST_MESSAGE, check_toml, checked_shape
from explorer.model.words import shortened

FORMAT = 2
SUFFIX = ".toml"

_MOST_BYTES = 20_000_000
_MOST_STEPS = 200
_MOST_VALUES_KEPT = 20_000_000

TomlTable = Mapping[str, Any]

# The keys that each kind of table may have, and their types.
_STATE = {
    "example": str, "data": str, "columns": list, "standardize": bool, "lab": str, "seed": int, "settings": dict,
    "stored_settings": str, "sample": int, "place": int | str, "select": list,
}  # fmt: skip
_SHOWING = {"text": str, "walk": int, "play": bool, "alone": bool}
_LESSON = {"format": int, "title": str, "about": str, "steps": list, "data": dict}
_STEP = _STATE | _SHOWING | {"title": str, "notes": str, "question": dict, "reveal": dict}
_REVEAL = _STATE | _SHOWING
_QUESTION = {"ask": str, "fact": str, "choices": list, "spot": list, "pair": bool}
_CHOICE = {"text": str, "is": object, "above": float | int | str, "below": float | int | str}
_TYPE_WORDS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


@dataclass(frozen=True)
class Script:
    """steps: as the file has them. data: tables stored in the file, by the name that steps use.

    format: the version of the format, which decides what a setting that is left out means.
    path: the file that it was read from.
    """

    name: str
    title: str
    steps: tuple[TomlTable, ...] = ()
    about: str = ""
    data: Mapping[str, TomlTable] = field(default_factory=dict)
    format: int = FORMAT
    path: Path | None = None

    @property
    def labs(self) -> list[str]:
        parts = [part for step in self.steps for part in (step, step.get("reveal", {}))]
        named = (part.get("lab") or (example_named(part["example"]).lab if "example" in part else "") for part in parts)
        return list(dict.fromkeys(filter(None, named)))


@contextmanager
def at(where: str) -> Iterator[None]:
    """Say where in the lesson any mistake inside lies."""
    try:
        yield
    except InputError as error:
        where, message = shortened(where, 100), shortened(str(error), LONGEST_MESSAGE)
        raise InputError(f"{where}{', ' if message.startswith(('key ', 'step ')) else ': '}{message}") from None


def _check(table: object, allowed: Mapping[str, Any], required: tuple[str, ...] = ()) -> None:
    if not isinstance(table, dict):
        raise InputError("This must be a table of keys and values.")
    for key in required:
        if key not in table:
            raise InputError(f'key "{key}": It is missing.')
    for key, value in table.items():
        if key not in allowed:
            raise InputError(f'key "{key}": There is no such key. The keys here are {", ".join(allowed)}.')
        if not isinstance(value, allowed[key]):
            raise InputError(f'key "{key}": It must be {_TYPE_WORDS.get(allowed[key], "a number or text")}.')


def _check_step(step: Any) -> None:
    _check(step, _STEP)
    if "reveal" in step:
        with at('key "reveal"'):
            _check(step["reveal"], _REVEAL)
            if "question" not in step:
                raise InputError("There is no question to reveal the answer to.")
    if "question" in step:
        question = step["question"]
        with at('key "question"'):
            _check(question, _QUESTION, ("ask", "fact") if "choices" in question else ("ask",))
            if len(question.keys() & {"choices", "spot", "pair"}) > 1:
                raise InputError('Give only one of "choices", "spot" and "pair".')
            with at('key "choices"'):
                for choice in question.get("choices", ()):
                    _check(choice, _CHOICE, ("text",))
                if not 2 <= len(question.get("choices", "ab")) <= 6:
                    raise InputError("There must be 2 to 6 choices.")


def _check_load(steps: list[TomlTable], data: TomlTable) -> None:
    """Every step's run stays in memory, so a few lines could each ask for another copy of a large table."""
    shapes = {}
    for name, table in data.items():
        with at(f'key "data.{name}"'):
            shapes[name] = checked_shape(table)
    kept, (rows, columns) = 0, (0, 0)
    for state in (part for step in steps for part in (step, step.get("reveal", {}))):
        if state.keys() & {"data", "example"}:
            rows, columns = shapes.get(state.get("data", ""), (0, 0))
        if state.keys() & {"columns", "standardize", "sample"}:
            kept += rows * columns
        elif state.keys() & _STATE.keys() - {"place", "select"}:
            kept += rows
    if kept > _MOST_VALUES_KEPT:
        raise InputError(
            f"Its steps run on {kept:,} values in all, and the limit is {_MOST_VALUES_KEPT:,}. "
            "Use fewer steps or a smaller table."
        )


def script_of(name: str, lesson: TomlTable, *, draft: bool = False) -> Script:
    """draft: it is only to be edited, so it may still be past a limit."""
    if isinstance(lesson.get("format"), int) and lesson["format"] > FORMAT:
        raise InputError("It was made by a newer Cluster Explorer. Update the app to open it.")
    _check(lesson, _LESSON, ("title", "steps"))
    if not (draft or 1 <= len(lesson["steps"]) <= _MOST_STEPS):
        raise InputError(f'key "steps": A lesson has 1 to {_MOST_STEPS} steps.')
    for number, step in enumerate(lesson["steps"], 1):
        with at(f"step {number}"):
            _check_step(step)
    about, data = lesson.get("about", ""), lesson.get("data", {})
    if not draft:
        _check_load(lesson["steps"], data)
    return Script(name, lesson["title"], tuple(lesson["steps"]), about, data, lesson.get("format", 1))


def parse_script(name: str, content: bytes, *, draft: bool = False) -> Script:
    if len(content) > _MOST_BYTES and not draft:
        raise InputError(f"A lesson has a limit of {_MOST_BYTES // 10**6} MB.")
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
        if not draft:
            check_toml(text)
        return script_of(name, tomllib.loads(text), draft=draft)
    except UnicodeDecodeError:
        raise InputError("A lesson must be a TOML file saved as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"It is not valid TOML: {error}.") from None


def read_script(path: Path, *, draft: bool = False) -> Script:
    with at(path.name):
        try:
            with path.open("rb") as file:
                content = file.read(-1 if draft else _MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"It cannot be opened: {error.strerror}.") from None
        return replace(parse_script(path.stem, content, draft=draft), path=path.absolute())
