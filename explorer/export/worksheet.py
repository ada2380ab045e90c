"""A lesson's questions with their figures, as a web page or a PDF."""

from string import ascii_uppercase

from explorer.export.picture import Picture, pdf_of, whole_figure
from explorer.export.web_page import Bullets, Illustration, Paragraph, Piece, web_page
from explorer.labs.registry import lab_named
from explorer.model.frame import Figure, Page, Split
from explorer.model.prose import Text
from explorer.teaching.staging import Lesson
from explorer.teaching.worksheet import WorksheetItem, tasks_of
from explorer.views.theme import THEMES, Style

_STYLE = Style(THEMES["light"])
# A4, in pixels at 96 to the inch. It also fits US Letter with a little shrinking.
_SHEET = 794, 1123
_ROOM_TO_WRITE = Text("\n\n\n")


def _figure(task: WorksheetItem, answers: bool) -> Figure:
    slide = task.revealed if answers else task.asked
    frame = lab_named(slide.document.lab).frame(slide.scene)
    return frame.stage if slide.alone else whole_figure(frame)


def _title(lesson: Lesson, answers: bool) -> str:
    return f"{lesson.script.title}: answers" if answers else lesson.script.title


def _pieces(task: WorksheetItem, answers: bool) -> list[Piece]:
    """One task, as both formats lay it out."""
    pieces: list[Piece] = [Paragraph(task.heading, "heading")]
    if task.asked.text:
        pieces.append(Paragraph(task.asked.text))
    pieces.append(Illustration(Picture(_figure(task, answers), 880, 400, _STYLE), task.heading))
    pieces.append(Paragraph(task.ask, "question" if answers or task.choices else "blank"))
    if task.choices:
        pieces.append(Bullets(task.choices, lettered=True))
    if answers:
        pieces.append(Paragraph(task.answer, "answer"))
    return pieces


def worksheet_html(lesson: Lesson, answers: bool) -> bytes:
    tasks = [_pieces(task, answers) for task in tasks_of(lesson)]
    return web_page(_title(lesson, answers), [[Paragraph(lesson.script.about, "quiet")], *tasks]).encode()


def _printed_text(piece: Paragraph | Bullets) -> list[Text]:
    match piece:
        case Bullets(items):
            lettered = (f"{letter}. {text}" for letter, text in zip(ascii_uppercase, items, strict=False))
            return [Text("      ".join(lettered))]
        case Paragraph(text, "heading"):
            return [Text(text, size="title", bold=True)]
        case Paragraph(text, "question"):
            return [Text(text, bold=True)]
        case Paragraph(text, "blank"):
            return [Text(text, bold=True), _ROOM_TO_WRITE]
        case Paragraph(text, "answer"):
            return [Text(text, "good")]
    return [Text(piece.text)]


def _printed(pieces: list[Piece]) -> Figure:
    """The picture takes the room that the text above and below it leaves."""
    above: list[Text] = []
    below: list[Text] = []
    pictures: list[Figure] = []
    for piece in pieces:
        if isinstance(piece, Illustration):
            pictures.append(piece.picture.figure)
        elif pictures:
            below += _printed_text(piece)
        else:
            above += _printed_text(piece)
    return Split("column", [Page(above), *pictures, Page(below)], [0, 1, 0])


def worksheet_pdf(lesson: Lesson, answers: bool) -> bytes:
    tasks = [_printed(_pieces(task, answers)) for task in tasks_of(lesson)]
    name = [] if answers else [Text("Name " + "_" * 40, "muted")]
    title = Page([Text(_title(lesson, answers), "accent", "title", bold=True), *name])
    pages = []
    for start in range(0, len(tasks), 2):
        parts: list[Figure] = [title, *tasks[start : start + 2], Page([])]
        pages.append(Picture(Split("column", parts[:3], [0, 1, 1]), *_SHEET, _STYLE, margin=48))
    return pdf_of(pages)


WORKSHEETS = {".html": worksheet_html, ".pdf": worksheet_pdf}
