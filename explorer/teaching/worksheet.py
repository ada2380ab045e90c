"""A lesson's questions, worded for paper."""

import re
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase

from explorer.core.errors import InputError
from explorer.teaching.staging import Lesson, Slide


@dataclass(frozen=True, eq=False)
class WorksheetItem:
    heading: str
    ask: str
    choices: tuple[str, ...]
    answer: str
    asked: Slide
    revealed: Slide


def tasks_of(lesson: Lesson) -> list[WorksheetItem]:
    tasks: list[WorksheetItem] = []
    for asked, revealed in pairwise(lesson.slides):
        if revealed.reveals and (question := revealed.question):
            letter = "" if question.correct is None else f"{ascii_uppercase[question.correct]}: "
            answer = (f"{letter}{question.answer.rstrip('.')}. " if question.answer else "") + revealed.text
            heading = f"{len(tasks) + 1}. {asked.title or 'Question'}"
            # Nobody clicks on paper.
            ask = re.sub(r"\bClick\b", "Mark", question.ask)
            tasks.append(WorksheetItem(heading, ask, question.choices, answer, asked, revealed))
    if not tasks:
        raise InputError(f'"{lesson.script.title}" has no questions, so there is no worksheet to make.')
    return tasks
