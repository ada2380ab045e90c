"""One step of a draft, staged while it is being typed, and so with whatever mistakes it has."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from explorer.core.errors import InputError
from explorer.model.marks import Key
from explorer.teaching.facts import Facts
from explorer.teaching.questions import handles_of
from explorer.teaching.script import VIEW_KEYS, Script, TomlTable, check_question
from explorer.teaching.staging import Runs, Slide, Stager


@dataclass(frozen=True)
class FactEntry:
    """name: as a text asks for it. group: "" for a result, or the title of the menu that it goes in."""

    name: str
    value: str
    group: str = ""


@dataclass(frozen=True)
class Preview:
    """slides: none if the step cannot be run, and two if it has a question. facts: those of each slide.

    handles: the key and the name of each thing that the class could be asked to click in the answer.
    """

    slides: tuple[Slide, ...] = ()
    problems: tuple[str, ...] = ()
    facts: tuple[tuple[FactEntry, ...], ...] = ()
    handles: Mapping[Key, str] = field(default_factory=dict)


def without_keys(message: str) -> str:
    """Whoever writes in the editor has never seen the file's keys."""
    return re.sub(r'(?<=: )key "[\w.]+"[,:] |^(key "[\w.]+"[,:] )+', "", re.sub(r', key "[\w.]+"', "", message))


def _entries(facts: Facts) -> tuple[FactEntry, ...]:
    def group_of(name: str) -> str:
        if facts.is_to_come(name):
            return "At the End of the Run"
        return "Settings" if name in facts.lab.declared else ""

    def of(known: Facts, prefix: str, group: Callable[[str], str]) -> list[FactEntry]:
        names = (name for name in sorted(known.names) if known[name] is not None)
        return [FactEntry(prefix + name, known.in_words(name), group(name)) for name in names]

    before = of(facts.previous, "previous.", lambda _: "The Slide Before") if facts.previous else ()
    return (*of(facts, "", group_of), *before)


def _named_handles(facts: Facts) -> dict[Key, str]:
    def word(part: object) -> str:
        if isinstance(part, int):
            return str(part + 1)
        return facts.lab.noun if part == "center" else str(part)

    return {key: " ".join(map(word, key)).capitalize() for key in handles_of(facts)}


def _views_only(step: TomlTable) -> TomlTable:
    """It runs as the step does, with no words that could be mistaken."""
    plain = {key: value for key, value in step.items() if key in (*VIEW_KEYS, "walk", "show")}
    if "question" in step:
        plain |= {"question": {"ask": ""}, "reveal": _views_only(step.get("reveal", {}))}
    return plain


def preview(script: Script, row: int, runs: Runs) -> Preview:
    """runs: kept from one call to the next, so that typing runs nothing again."""
    stager, steps, problems = Stager(script, runs), script.steps, []
    # Far enough back for the facts of the slides before, to a step that depends on no other.
    first = max((index for index in range(row - 1) if "data" in steps[index]), default=0)
    for index in range(first, row):
        with suppress(InputError):
            stager.add(index, _views_only(steps[index]))
    step, before = steps[row], len(stager.slides)
    unjudged = {**step, "question": {"ask": step["question"]["ask"]}} if "question" in step else step
    for attempt in (step, unjudged, _views_only(step)):
        try:
            check_question(attempt)
            stager.add(row, attempt)
            break
        except InputError as error:
            problems.append(without_keys(str(error)))
            del stager.slides[before:]
    slides = tuple(stager.slides[before:])
    problems += [remark for slide in slides for remark in slide.facts.remarks]
    handles = _named_handles(slides[1].facts) if len(slides) == 2 else {}
    return Preview(slides, tuple(dict.fromkeys(problems)), tuple(_entries(slide.facts) for slide in slides), handles)
