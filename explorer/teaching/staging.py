"""Running a script: each step becomes slides whose numbers and answers come from the real algorithm."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from explorer.core.errors import InputError
from explorer.core.lru import LruCache
from explorer.core.progress import checkpoint
from explorer.io.codec import (
    annotations_from_plain,
    annotations_to_plain,
    dataset_from_plain,
    entries,
    entry,
    settings_from_plain,
)
from explorer.io.migrations import from_format_1
from explorer.io.sources import Opened, open_source
from explorer.io.zooms import Zooms, zooms_from_plain
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import SEED
from explorer.labs.base.titles import ALGORITHMS
from explorer.labs.edits import apply
from explorer.labs.registry import lab_named
from explorer.model.annotations import Annotations
from explorer.model.document import END, Document, Edit
from explorer.model.frame import Frame
from explorer.teaching.concealing import concealed
from explorer.teaching.facts import Facts
from explorer.teaching.questions import Question, question_of
from explorer.teaching.script import (
    COLUMN_KEYS,
    DATA_CHOICES,
    RUN_KEYS,
    TOPIC_SHOWS,
    WORDS_ALONE,
    Script,
    TomlTable,
    at,
    names_data,
)

Opener = Callable[[str, str], Opened]

_PLACES = {"start": -END, "end": END}


@dataclass(frozen=True, eq=False)
class Slide:
    """A step with a question makes two: one that asks, and one that `reveals`.

    step: counts from 0. walk: how many clicks move along the timeline before the next slide comes.
    title, text, notes: Markdown, the title of one line. show: a key of `SHOWS`.
    column: the one that its confusion table is against, or whose distribution its profile has open.
    conceals: it asks a question, and so leaves out whatever could tell the answer.
    """

    step: int
    title: str
    text: str
    notes: str
    document: Document
    facts: Facts
    walk: int
    play: bool
    show: str
    zooms: Zooms
    column: str | None = None
    question: Question | None = None
    reveals: bool = False
    conceals: bool = False

    @property
    def scene(self) -> Scene[Any, Any]:
        return self.facts.scene

    @property
    def shown(self) -> str:
        """Its `show`, less the chart or the worked step while it conceals."""
        return "plot" if self.conceals and self.show in ("both", "worked") else self.show

    @property
    def alone(self) -> bool:
        return self.shown == "plot"

    def frame_shown(self, frame: Frame) -> Frame:
        """The window, the projector and every export take a slide's frame from here."""
        if not self.conceals:
            return frame
        # A chart that is the slide's whole picture is what the question is about.
        return replace(concealed(frame), chart=frame.chart if self.show == "chart" else None)

    @property
    def has_picture(self) -> bool:
        return self.show not in WORDS_ALONE

    @property
    def place(self) -> int:
        return self.scene.place_of(self.scene.step)


@dataclass(frozen=True, eq=False)
class Lesson:
    script: Script
    slides: tuple[Slide, ...]

    @property
    def remarks(self) -> list[str]:
        """What is shown as it was typed, though its author may have meant a fact or a formula."""
        found = (f"Step {slide.step + 1}: {remark}" for slide in self.slides for remark in slide.facts.remarks)
        return list(dict.fromkeys(found))


@dataclass(frozen=True, eq=False)
class Run:
    """written: the document as the lesson's own format means it, which the next step builds on."""

    written: Document
    document: Document
    scene: Scene[Any, Any]


# By the keys of the steps that name their data, and so depend on no step before.
Runs = LruCache[str, Run]


def run_key(state: TomlTable) -> str:
    return repr([state.get(key) for key in RUN_KEYS])


def _opener(script: Script) -> Opener:
    """Opens each source once, so that steps on the same data share their points and the plot glides between them."""

    @cache
    def opened(key: str, name: str) -> Opened:
        with at(f'key "{key}"'):
            if key == "example":
                return open_source(f"example:{name}")
            if name not in script.data:
                raise InputError(f"The file has no table [data.{name}].")
            return Opened(dataset_from_plain(entry(dict(script.data), name, dict)))

    return opened


def _with_data(state: TomlTable, opener: Opener, document: Document | None) -> Document:
    named = next((opener(key, state[key]) for key in ("data", "example") if key in state), None)
    if named or document is None:
        opened = named or open_source("example:blobs")
        document = replace(opened.onto(), lab=opened.lab or (document.lab if document else Document.lab))
    for key, kind in DATA_CHOICES.items():
        if key in state:
            with at(f'key "{key}"'):
                choice = tuple(map(str, state[key])) if kind is list else state[key]
                document = apply(document, Edit(key, dataset=document.dataset.choose(**{key: choice})))
    return document


def _annotations(state: TomlTable, document: Document) -> Annotations:
    annotations = annotations_from_plain({**annotations_to_plain(document.annotations), **state})
    if annotations.color_by and annotations.color_by not in document.dataset.table.names():
        raise InputError(f'key "color_by": The table has no column "{annotations.color_by}".')
    return replace(annotations, color_by=annotations.color_by or None)


def _document(state: TomlTable, opener: Opener, before: Document | None) -> Document:
    document = _with_data(state, opener, before)
    for key in ("lab", "seed", "sample", "settings"):
        if key in state:
            with at(f'key "{key}"'):
                value = replace(SEED, name=key).check(state[key]) if key in ("seed", "sample") else state[key]
                document = apply(document, Edit(key, **{key: value}))
    if "stored_settings" in state:
        with at('key "stored_settings"'):
            try:
                stored = json.loads(state["stored_settings"])
            except (ValueError, RecursionError):
                raise InputError("It is not valid JSON.") from None
            document = replace(document, settings={**document.settings, **settings_from_plain({document.lab: stored})})
    if state.keys() & {"color_by", "cluster_names"}:
        document = replace(document, annotations=_annotations(state, document))
    return document


def _place(state: TomlTable, default: int) -> int:
    place = state.get("place", default)
    if isinstance(place, str) and place not in _PLACES:
        raise InputError('key "place": It must be a whole number, "start" or "end".')
    return _PLACES[place] if isinstance(place, str) else int(place)


def _placed(state: TomlTable, run: Run, before: Slide | None, *, revealing: bool) -> Scene[Any, Any]:
    document, scene = run.document, run.scene
    place = lab_named(document.lab).first_place
    if before and not names_data(state) and before.document.lab == document.lab:
        shows_next_step = revealing and document is before.document and before.has_picture
        place = END if before.scene.at_end else before.place + before.walk + int(shows_next_step)
    place = _place(state, place)
    scene = replace(scene, step=scene.trace.step_at(place), selection=())
    rows = tuple(state.get("select", ()))
    if not all(type(row) is int and 0 <= row < len(scene.data) for row in rows):
        raise InputError(f'key "select": It must list rows from 0 to {len(scene.data) - 1}.')
    return replace(scene, selection=rows)


def _show(state: TomlTable, step: TomlTable) -> str:
    """An answer shows what its question did."""
    return str(state.get("show", "plot" if state.get("alone") else step.get("show", "both")))


def _zooms(state: TomlTable, document: Document, before: Slide | None) -> Zooms:
    if "zooms" in state:
        with at('key "zooms"'):
            return zooms_from_plain(entries(dict(state), "zooms", dict), document.dataset)
    return before.zooms if before and not names_data(state) else {}


def _column(state: TomlTable, step: TomlTable, show: str, document: Document) -> str | None:
    """An answer that goes on with its question's data keeps its column too."""
    key = COLUMN_KEYS.get(show, "")
    column: str | None = state.get(key, None if names_data(state) else step.get(key))
    if column is not None and column not in document.dataset.table.names():
        raise InputError(f'key "{key}": The table has no column "{column}".')
    if column is None and show == "confusion":
        from explorer.description.columns import likely_classes

        # Settled now, so that a lesson which is shared with fewer columns shows the same table.
        if (column := likely_classes(document.data)) is None:
            raise InputError('key "against": The confusion table needs a column to compare the clusters with.')
    return column


def _is_later_in_run(slide: Slide, other: Slide) -> bool:
    scene, before = slide.scene, other.scene
    is_same_run = (scene.data, scene.settings, scene.seed) == (before.data, before.settings, before.seed)
    return is_same_run and scene.step > before.step


def _filled(table: TomlTable, key: str, facts: Facts) -> str:
    with at(f'key "{key}"'):
        return facts.fill(table.get(key, ""), inline=key == "title")


class Stager:
    """Stages steps in order, each on the slide before it."""

    def __init__(self, script: Script, runs: Runs) -> None:
        self.slides: list[Slide] = []
        self._opener, self._runs, self._format = _opener(script), runs, script.format
        self._last: Run | None = None

    def _new_run(self, state: TomlTable) -> Run:
        written = _document(state, self._opener, self._last.written if self._last else None)
        if self._last and written is self._last.written:
            return self._last
        document = from_format_1(written) if self._format == 1 else written
        return Run(written, document, lab_named(document.lab).scene(document))

    def _run(self, state: TomlTable) -> Run:
        if "data" in state and "lab" in state:
            return self._runs.get_or_compute(run_key(state), partial(self._new_run, state))
        return self._new_run(state)

    def add(self, index: int, step: TomlTable) -> None:
        asking = self._slide(index, step, step, revealing=False)
        asking = replace(asking, title=_filled(step, "title", asking.facts), notes=_filled(step, "notes", asking.facts))
        self.slides.append(asking)
        if "question" not in step:
            return
        with at('key "reveal"'):
            answer = self._slide(index, step.get("reveal", {}), step, revealing=True)
        with at('key "question"'):
            question = question_of(step["question"], asking.facts, answer.facts)
        # Format 1 could not ask to keep a chart. It is kept there unless the class predicts what the run does next.
        predicts = _is_later_in_run(answer, asking) or asking.alone or step["question"].keys() & {"spot", "pair"}
        keeps_chart = step["question"].get("keep_chart", self._format == 1 and not predicts)
        self.slides[-1:] = (
            replace(asking, question=question, conceals=not keeps_chart),
            replace(answer, title=asking.title, notes=asking.notes, question=question, reveals=True),
        )

    def _slide(self, index: int, state: TomlTable, step: TomlTable, *, revealing: bool) -> Slide:
        before = self.slides[-1] if self.slides else None
        self._last = self._run(state)
        document, scene = self._last.document, _placed(state, self._last, before, revealing=revealing)
        facts = Facts(lab_named(document.lab), scene, before.facts if before else None)
        walk = max(0, min(state.get("walk", 0), scene.trace.length - 1 - scene.step))
        show = _show(state, step)
        if show in TOPIC_SHOWS and document.lab not in ALGORITHMS:
            raise InputError('key "show": Only the lab of a clustering algorithm has clusters to describe.')
        if show == "heat map" and facts.lab.tree(scene) is None:
            raise InputError('key "show": Only a lab that builds a dendrogram has a heat map.')
        text, play = _filled(state, "text", facts), state.get("play", False)
        zooms, column = _zooms(state, document, before), _column(state, step, show, document)
        return Slide(index, "", text, "", document, facts, walk, play, show, zooms, column)


def stage(script: Script) -> Lesson:
    stager = Stager(script, Runs(len(script.steps)))
    for index, step in enumerate(script.steps_in_markdown):
        checkpoint(index / len(script.steps))
        with at(script.title), at(f"step {index + 1}"):
            stager.add(index, step)
    return Lesson(script, tuple(stager.slides))
