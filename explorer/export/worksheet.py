"""A lesson's questions with their figures, as a web page or a PDF."""

from pathlib import Path

from explorer.export.papers import write_paper
from explorer.io.atomic import check_not_a_source
from explorer.teaching.staging import Lesson
from explorer.teaching.worksheet import worksheet

WORKSHEET_SUFFIXES = ".html", ".pdf"


def write_worksheet(path: Path, lesson: Lesson, answers: bool) -> str:
    check_not_a_source(path, filter(None, [lesson.script.path]))
    return write_paper(path, worksheet(lesson, answers), WORKSHEET_SUFFIXES)
