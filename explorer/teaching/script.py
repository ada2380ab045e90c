"""A lesson as it is written. Reading one checks its shape; it runs nothing."""

import io
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from explorer.core.errors import InputError
from explorer.io.examples import example_named
from explorer.io.size_checks import LONGEST_MESSAGE, check_toml, checked_shape
from explorer.model.words import shortened
from explorer.teaching.templates import from_plain

FORMAT = 2
SUFFIX = ".toml"
MOST_CHOICES = 6

_MOST_BYTES = 20_000_000
_MOST_STEPS = 200
_MOST_VALUES_KEPT = 20_000_000

TomlTable = Mapping[str, Any]
# What a slide can show, as the editor words it.
SHOWS = {
    "both": "The plot and its chart",
    "plot": "The plot alone",
    "chart": "The chart alone",
    "algorithm": "The plot and the algorithm",
    "worked": "The plot and the worked step",
    "summary": "The clusters’ summary",
    "profile": "The clusters’ profile",
    "confusion": "The confusion table",
    "checks": "The checks of the clusters",
    "heat map": "The dendrogram’s heat map",
    "text": "Text alone",
    "title": "A title page",
}
# The titles of the side views that some of these name.
SIDE_VIEWS = {"algorithm": "Algorithm", "worked": "Worked step"}
# Topics of the Clusters view, which takes the stage.
TOPIC_SHOWS = {show: show.capitalize() for show in ("summary", "profile", "confusion", "checks", "heat map")}
# The key that names the column which such a topic is about.
COLUMN_KEYS = {"confusion": "against", "profile": "distribution"}
WORDS_ALONE = ("text", "title")
TESTS = ("is", "above", "below")

# The keys that each kind of table may have, and their types.
DATA_CHOICES = {"columns": list, "standardize": bool, "fill": str, "log": list, "own_units": bool}
# These decide what is run.
RUN_KEYS = {"example": str, "data": str, **DATA_CHOICES, "lab": str, "seed": int, "sample": int, "settings": dict,
            "stored_settings": str, "color_by": str, "cluster_names": list}  # fmt: skip
VIEW_KEYS = RUN_KEYS | {"place": int | str, "select": list, "zooms": list, **dict.fromkeys(COLUMN_KEYS.values(), str)}
_SHOWING = {"text": str, "walk": int, "play": bool, "show": str, "alone": bool}
_LESSON = {"format": int, "title": str, "about": str, "steps": list, "data": dict}
_STEP = VIEW_KEYS | _SHOWING | {"title": str, "notes": str, "question": dict, "reveal": dict}
_REVEAL = VIEW_KEYS | _SHOWING
_QUESTION = {"ask": str, "fact": str, "choices": list, "spot": list, "pair": bool, "keep_chart": bool}
_CHOICE = {"text": str, "is": object, "above": float | int | str, "below": float | int | str, "right": bool}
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
        parts = slides_in(self.steps)
        named = (part.get("lab") or (example_named(part["example"]).lab if "example" in part else "") for part in parts)
        return list(dict.fromkeys(filter(None, named)))

    @property
    def steps_in_markdown(self) -> tuple[TomlTable, ...]:
        """The steps, with the plain texts of format 1 rewritten to say the same."""
        return tuple(map(_in_markdown, self.steps)) if self.format == 1 else self.steps

    def as_table(self) -> dict[str, Any]:
        """What its file holds."""
        steps, data = list(self.steps), dict(self.data)
        return {"format": self.format, "title": self.title, "about": self.about, "steps": steps, "data": data}


def slides_in(steps: Iterable[TomlTable]) -> list[TomlTable]:
    """Each step, and then its answer, which is empty if it has none."""
    return [part for step in steps for part in (step, step.get("reveal", {}))]


def names_data(slide: TomlTable) -> bool:
    """If it does, it starts afresh. Otherwise it keeps everything from the slide before."""
    return "data" in slide or "example" in slide


def _in_markdown(table: TomlTable) -> TomlTable:
    rewritten = {key: from_plain(table[key]) for key in ("title", "text", "notes", "ask") if key in table}
    inner: dict[str, Any] = {key: _in_markdown(table[key]) for key in ("question", "reveal") if key in table}
    if "choices" in table:
        inner["choices"] = list(map(_in_markdown, table["choices"]))
    return {**table, **rewritten, **inner}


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


def _check_slide(slide: Any, allowed: Mapping[str, Any]) -> None:
    _check(slide, allowed)
    if slide.get("show", "both") not in SHOWS:
        raise InputError(f'key "show": It must be one of {", ".join(SHOWS)}.')


def _check_step(step: Any) -> None:
    _check_slide(step, _STEP)
    if "reveal" in step:
        with at('key "reveal"'):
            _check_slide(step["reveal"], _REVEAL)
            if "question" not in step:
                raise InputError("There is no question to reveal the answer to.")
    if "question" in step:
        question = step["question"]
        with at('key "question"'):
            _check(question, _QUESTION, ("ask",))
            if len(question.keys() & {"choices", "spot", "pair"}) > 1:
                raise InputError('Give only one of "choices", "spot" and "pair".')
            with at('key "choices"'):
                for choice in question.get("choices", ()):
                    _check(choice, _CHOICE, ("text",))
                if "choices" in question and not 2 <= len(question["choices"]) <= MOST_CHOICES:
                    raise InputError(f"There must be 2 to {MOST_CHOICES} choices.")


def _check_answer(question: TomlTable) -> None:
    choices, computed = question["choices"], "fact" in question
    marked = sum(choice.get("right", False) for choice in choices)
    if computed and marked:
        raise InputError('Give either a "fact" that decides the answer or a choice with "right = true", not both.')
    if computed and not question["fact"]:
        raise InputError("Choose the fact that decides the answer.")
    if not computed and any(choice.keys() & TESTS for choice in choices):
        raise InputError('The question has no "fact" for "is", "above" and "below" to test.')
    if not computed and marked != 1:
        raise InputError("Mark exactly one choice as right, or name the fact that decides.")


def check_question(step: TomlTable) -> None:
    """That it can be answered, which a draft's cannot always."""
    question = step.get("question", {})
    with at('key "question"'):
        if ("spot" in question or question.get("pair")) and step.get("show") in (*WORDS_ALONE, *TOPIC_SHOWS, "chart"):
            raise InputError("The class answers it by clicking the plot, so the step must show the plot.")
        if "choices" in question:
            with at('key "choices"'):
                _check_answer(question)


def _check_load(steps: list[TomlTable], data: TomlTable) -> None:
    """Every step's run stays in memory, so a few lines could each ask for another copy of a large table."""
    shapes = {}
    for name, table in data.items():
        with at(f'key "data.{name}"'):
            shapes[name] = checked_shape(table)
    kept, (rows, columns) = 0, (0, 0)
    for state in slides_in(steps):
        if names_data(state):
            rows, columns = shapes.get(state.get("data", ""), (0, 0))
        if state.keys() & {*DATA_CHOICES, "sample"}:
            kept += rows * columns
        elif state.keys() & RUN_KEYS.keys():
            kept += rows
    if kept > _MOST_VALUES_KEPT:
        raise InputError(
            f"Its steps run on {kept:,} values in all, and the limit is {_MOST_VALUES_KEPT:,}. "
            "Use fewer steps or a smaller table."
        )


def script_of(name: str, lesson: TomlTable, *, draft: bool = False) -> Script:
    """draft: it is only to be edited, so it may still be past a limit, or have a question unfinished."""
    if isinstance(lesson.get("format"), int) and lesson["format"] > FORMAT:
        raise InputError("It was made by a newer Cluster Explorer. Update the app to open it.")
    _check(lesson, _LESSON, ("title", "steps"))
    if not (draft or 1 <= len(lesson["steps"]) <= _MOST_STEPS):
        raise InputError(f'key "steps": A lesson has 1 to {_MOST_STEPS} steps.')
    for number, step in enumerate(lesson["steps"], 1):
        with at(f"step {number}"):
            _check_step(step)
            if not draft:
                check_question(step)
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
