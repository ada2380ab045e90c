"""A lesson's questions on paper, where a student sees them all at once.

Each question starts from a state: data, a lab, its settings and a step. A state that another question leads to would
give that answer away. So it is not printed: the sheet shows the start of its run, says how many steps on the question
lies, and leaves out every sentence that quotes a result. A question that needs its chart is printed whole,
in a later part of the sheet.
"""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from explorer.core.errors import InputError
from explorer.labs.base.setting_words import settings_in_words
from explorer.labs.shared.worked.notation import Start, distance_sheet, is_small, points_sheet, singletons
from explorer.model.calculation import MOST_POINTS
from explorer.model.frame import Figure, Page, Plot, Split, plots_in, with_plots_changed
from explorer.model.geometry import Bounds
from explorer.model.illustration import Illustration
from explorer.model.marks import Points
from explorer.model.prose import Block, Formula, Markdown, Sheet, Text, note
from explorer.model.words import counted
from explorer.teaching.paper import BLANK, NAME_LINE, Paper, Section
from explorer.teaching.point_names import name_marks
from explorer.teaching.questions import Question
from explorer.teaching.slide_figures import slide_picture
from explorer.teaching.staging import Lesson, Slide
from explorer.teaching.templates import filled

_LETTERS_IN_A_LINE = 90
_WITHHELD = "\ue000"
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s|$)|$)\s*")


@dataclass(frozen=True, eq=False)
class LessonQuestion:
    question: Question
    asked: Slide
    revealed: Slide


def questions_in(lesson: Lesson) -> list[LessonQuestion]:
    pairs = pairwise(lesson.slides)
    return [
        LessonQuestion(after.question, before, after) for before, after in pairs if after.reveals and after.question
    ]


def _run_of(slide: Slide) -> Hashable:
    """Equal for slides that show steps of the same run."""
    lab, scene = slide.facts.lab, slide.scene
    deciding = tuple(getattr(scene.settings, name) for name, setting in lab.declared.items() if setting.reruns)
    # By value, since steps that show other columns of the same points each have a table of their own.
    data = scene.data
    points = data.memo("hash", lambda: hash((data.matrix.values if data.matrix else data.points).tobytes()))
    # The Features lab reads more of a table than its points.
    return data.space if slide.document.lab == "features" else points, slide.document.lab, deciding, scene.seed


def gives_away(slide: Slide, other: LessonQuestion) -> bool:
    """Whether the slide shows any of what lies between the other question and its answer, or after it."""
    if not (slide.has_picture and other.revealed.has_picture) or _run_of(slide) != _run_of(other.revealed):
        return False
    same_run = _run_of(other.asked) == _run_of(other.revealed)
    return slide.scene.step > (other.asked.scene.step if same_run else slide.scene.trace.opening)


def _shares_run_with_concealed(item: LessonQuestion, questions: Sequence[LessonQuestion]) -> bool:
    """Whether a chart or a table that it keeps in view is one that another question hides."""
    others = (other.asked for other in questions if other is not item and other.asked.has_picture)
    return any(other.conceals and other.alone and _run_of(other) == _run_of(item.asked) for other in others)


def _labeled(plot: Plot) -> Plot:
    """The window leaves out a name that would cover another, where paper must find it a place."""
    marks, names = list(plot.marks), []
    for index, mark in enumerate(marks):
        if isinstance(mark, Points) and mark.label:
            names.append(name_marks(mark.xy, list(map(mark.label, range(len(mark.xy)))), 16))
            marks[index] = replace(mark, label=None)
    # A short plot's usual margin is too narrow for names and outlines.
    is_padded = bool(names) and plot.zooms == "xy"
    bounds = Bounds.around(plot.bounds.corners(), 0.1) if is_padded else plot.bounds
    return replace(plot, marks=[*marks, *names], bounds=bounds)


def _printed(slide: Slide, figures: Sequence[Figure]) -> list[Block | Illustration]:
    """Plots stand side by side. Text and tables flow under them, since a picture has no room for a long one."""
    plots: list[Figure] = [figure for figure in figures if not isinstance(figure, Page)]
    flowing = [block for figure in figures if isinstance(figure, Page) for block in figure.blocks]
    if not all(isinstance(block, Text | Markdown | Formula | Sheet) for block in flowing):
        plots, flowing = list(figures), []
    if not plots:
        return [*flowing]
    figure = Split("row", plots, [3, 2]) if len(plots) > 1 else plots[0]
    figure = with_plots_changed(figure, _labeled) if is_small(slide.scene.data) else figure
    # Stacked plots need more height, or a matrix would lose its names and numbers.
    height = 300 if len(list(plots_in(figure))) <= 2 else 600
    return [Illustration(figure, height, zooms=slide.zooms), *flowing]


def _values(slide: Slide) -> list[Block]:
    """The numbers of a small data set, as its run starts."""
    scene, data = slide.scene, slide.scene.data
    start = slide.facts.lab.calculation(replace(scene, step=scene.trace.opening))
    if isinstance(start, Start):
        return start.working()
    if not is_small(data) or len(data) < 2:
        return []
    if data.matrix:
        return [distance_sheet(data, singletons(data), data.matrix.values)]
    if slide.document.lab != "features":
        return [points_sheet(data)]
    # That lab reads the whole table, with its classes.
    columns = data.table.columns
    rows = ([column.text(row) for column in columns] for row in range(len(data.table)))
    return [Sheet([[column.name for column in columns], *rows], "c")] if len(data.table) <= MOST_POINTS else []


def _without_results(slide: Slide, template: str, *, is_hidden: bool) -> str:
    """The template filled in, less the sentences that would quote another answer."""
    givens = {*slide.facts.lab.declared, "n", "seed"} - {"centers"}

    def lookup(name: str, style: str | None) -> str | None:
        if name not in slide.facts:
            return None
        is_result = name.startswith("previous.") or (is_hidden and name.partition(".")[0] not in givens)
        return _WITHHELD if is_result else slide.facts.in_words(name, style)

    def kept(sentence: re.Match[str]) -> str:
        return sentence[0] if _WITHHELD not in sentence[0] or "?" in sentence[0] else ""

    return _SENTENCE.sub(kept, filled(template, lookup)).replace(_WITHHELD, "…").strip()


def _settings_line(slide: Slide, automatic: Mapping[str, Any]) -> Text:
    """Without hand edits, which the picture shows, or the data's title, which may tell the answer."""
    lab, data = slide.facts.lab, slide.scene.data
    unedited = {name: setting.default for name, setting in lab.declared.items() if setting.place == "stored"}
    settings = settings_in_words(lab, replace(slide.scene.settings, **unedited), automatic)
    return note(" · ".join(["Standardized", *settings] if data.standardize else settings))


def _how_much_later(slide: Slide) -> Text:
    later = "its end" if slide.scene.at_end else f"how things stand {counted(slide.place, 'step')} later"
    return Text(f"The picture shows the start of the run. The question is about {later}.")


def _choices(question: Question) -> list[Block]:
    """Short ones share a line."""
    lines = [f"{letter}. {choice}" for letter, choice in zip(ascii_uppercase, question.choices, strict=False)]
    together = (4 * "\N{NO-BREAK SPACE}" + " ").join(lines)
    return [Markdown(line, inline=True) for line in ([together] if 0 < len(together) <= _LETTERS_IN_A_LINE else lines)]


def _on_paper(ask: str) -> Markdown:
    return Markdown(re.sub(r"\bClick\b", "Mark", ask), bold=True, inline=True)


def _could_answer(item: LessonQuestion, others: Sequence[LessonQuestion]) -> bool:
    """Whether its slide, printed whole, could answer one of the others."""
    gives_one_away = any(gives_away(item.asked, other) for other in others if other is not item)
    return gives_one_away or _shares_run_with_concealed(item, others)


def _keeps_chart(lesson: Lesson, slide: Slide) -> bool:
    # Format 1 had no way to ask for a chart, and so none of its questions counts as having done so.
    return slide.has_picture and not slide.alone and lesson.script.format > 1


def _parts(lesson: Lesson, questions: Sequence[LessonQuestion]) -> list[list[LessonQuestion]]:
    """A question whose chart could answer another comes in a later part than that one."""
    later = [item for item in questions if _keeps_chart(lesson, item.asked) and _could_answer(item, questions)]
    parts = [[item for item in questions if item not in later]]
    for item in later:
        together = [*parts[-1], item]
        if any(_could_answer(each, together) for each in together if each in later):
            parts.append([])
        parts[-1].append(item)
    return [part for part in parts if part]


def _asked(lesson: Lesson, part: Sequence[LessonQuestion], questions: Sequence[LessonQuestion]) -> Iterator[Section]:
    """It reads only the slides that ask, and not their titles, which tend to name the point of the question."""
    first_with: dict[Hashable, int] = {}
    for item in part:
        slide, written = item.asked, lesson.script.steps_in_markdown[item.asked.step]
        number, is_whole = questions.index(item) + 1, _keeps_chart(lesson, slide)
        is_hidden = not is_whole and any(gives_away(slide, other) for other in questions if other is not item)
        text = _without_results(slide, written.get("text", ""), is_hidden=is_hidden)
        blocks: list[Block | Illustration] = [Markdown(text)] if text else []
        if slide.has_picture:
            scene = replace(slide.scene, step=slide.scene.trace.opening) if is_hidden else slide.scene
            is_bare = not is_whole and (lesson.script.format == 1 or _could_answer(item, questions))
            frame, figures = slide_picture(replace(slide, show="plot", conceals=True) if is_bare else slide, scene)
            values = _values(slide)
            blocks += [_settings_line(slide, frame.values), *_printed(slide, figures)]
            first = first_with.setdefault(_run_of(slide), number)
            blocks += [note(f"The values are in question {first}.")] if values and first < number else values
            blocks += [_how_much_later(slide)] if is_hidden else []
        blocks.append(_on_paper(_without_results(slide, written["question"]["ask"], is_hidden=is_hidden)))
        blocks += _choices(item.question) or [Sheet([["answer"], [BLANK]], "l")]
        yield Section(f"Question {number}", blocks)


def _asked_in_parts(lesson: Lesson, questions: Sequence[LessonQuestion]) -> Iterator[Section]:
    for number, part in enumerate(_parts(lesson, questions), 1):
        first, *rest = _asked(lesson, part, questions)
        if number > 1:
            order = Text("This part is handed out later, since it shows answers to earlier questions.", "warn")
            first = Section(f"Part {number}. {first.title}", [note(NAME_LINE), order, *first.blocks], new_page=True)
        yield from (first, *rest)


def _answered(questions: Sequence[LessonQuestion]) -> Iterator[Section]:
    for number, item in enumerate(questions, 1):
        question, slide = item.question, item.revealed
        blocks: list[Block | Illustration] = [Markdown(item.asked.text)] if item.asked.text else []
        blocks += [_on_paper(question.ask), *_choices(question)]
        if question.answer:
            letter = "" if question.correct is None else f"{ascii_uppercase[question.correct]}: "
            blocks.append(Markdown(f"Answer: {letter}{question.answer.rstrip('.')}.", "good", bold=True, inline=True))
        blocks += [Markdown(slide.text, "good")] if slide.text else []
        if slide.has_picture:
            blocks += _printed(slide, slide_picture(slide, slide.scene)[1])
        heading = ". ".join(filter(None, [f"Question {number}", item.asked.title]))
        yield Section(Markdown(heading, inline=True), blocks)


def worksheet(lesson: Lesson, answers: bool) -> Paper:
    title, questions = lesson.script.title, questions_in(lesson)
    if not questions:
        raise InputError(f'"{title}" has no questions, so there is no worksheet to make.')
    if answers:
        return Paper(f"{title} (answers)", "", list(_answered(questions)))
    return Paper(title, NAME_LINE, list(_asked_in_parts(lesson, questions)))
