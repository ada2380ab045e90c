"""A lesson's questions with their figures, as a web page or a PDF."""

from string import ascii_uppercase

from explorer.export.picture import Picture, pdf_of, whole_figure
from explorer.export.web_page import Bullets, Illustration, Paragraph, Piece, web_page
from explorer.labs.registry import lab_named
from explorer.model.frame import Figure, Page, Split
from explorer.model.prose import Block, Text
from explorer.teaching.staging import Lesson
from explorer.teaching.worksheet import Task, tasks_of
from explorer.views.theme import THEMES, Style

_STYLE = Style(THEMES["light"])
# A4, in pixels at 96 to the inch. It also fits US Letter with a little shrinking.
_SHEET = 794, 1123


def _figure(task: Task, answers: bool) -> Figure:
    slide = task.revealed if answers else task.asked
    frame = lab_named(slide.document.lab).frame(slide.scene)
    return frame.stage if slide.alone else whole_figure(frame)


def worksheet_html(lesson: Lesson, answers: bool) -> bytes:
    sections: list[list[Piece]] = [[Paragraph(lesson.script.about, "quiet")]]
    for task in tasks_of(lesson):
        pieces: list[Piece] = [Paragraph(task.heading, "heading"), Paragraph(task.asked.text)]
        pieces.append(Illustration(Picture(_figure(task, answers), 880, 400, _STYLE), task.heading))
        pieces.append(Paragraph(task.ask, "body" if answers or task.choices else "blank"))
        pieces += [Bullets(task.choices, lettered=True)] if task.choices else []
        sections.append([*pieces, Paragraph(task.answer, "answer")] if answers else pieces)
    return web_page(lesson.script.title + ": answers" * answers, sections).encode()


def _printed(task: Task, answers: bool) -> Figure:
    above = Page([Text(task.heading, size="title", bold=True), *([Text(task.asked.text)] if task.asked.text else [])])
    below: list[Block] = [Text(task.ask, bold=True)]
    if task.choices:
        below.append(
            Text(
                "      ".join(f"{letter}. {text}" for letter, text in zip(ascii_uppercase, task.choices, strict=False))
            )
        )
    below.append(Text(task.answer, "good") if answers else Text("\n" * (1 if task.choices else 3)))
    return Split("column", [above, _figure(task, answers), Page(below)], [0, 1, 0])


def worksheet_pdf(lesson: Lesson, answers: bool) -> bytes:
    tasks = [_printed(task, answers) for task in tasks_of(lesson)]
    name = [] if answers else [Text("Name " + "_" * 40, "muted")]
    title = Page([Text(lesson.script.title + ": answers" * answers, "accent", "title", bold=True), *name])
    pages = []
    for start in range(0, len(tasks), 2):
        parts: list[Figure] = [title, *tasks[start : start + 2], Page([])]
        pages.append(Picture(Split("column", parts[:3], [0, 1, 1]), *_SHEET, _STYLE, margin=48))
    return pdf_of(pages)


WORKSHEETS = {".html": worksheet_html, ".pdf": worksheet_pdf}
