"""A problem on paper: the student's sheet, and the key."""

from collections.abc import Sequence

from explorer.model.prose import Cell, Row, Sheet, Text
from explorer.teaching.paper import BLANK, NAME_LINE, Paper, Section
from explorer.teaching.practice.problem import Choice, Field, Problem, Question, Statement, Task

# A grid with more rows than this lies on its side, to save paper.
_MOST_ROWS = 2


def _heading(field: Field) -> str:
    return f"{field.title} ({' / '.join(field.options)})" if isinstance(field, Choice) else field.title


def grid(question: Question, cells: Sequence[Cell], *, may_turn: bool = True) -> Sheet:
    width = len(question.fields)
    rows: list[Row] = [["", *map(_heading, question.fields)]]
    rows += [[name, *cells[index * width : (index + 1) * width]] for index, name in enumerate(question.rows)]
    if question.rows == ("",):
        return Sheet([row[1:] for row in rows], "c")
    return Sheet(list(zip(*rows, strict=True)) if may_turn and len(question.rows) > _MOST_ROWS else rows, "lc")


def answer_grid(task: Task, *, may_turn: bool = True) -> Sheet:
    return grid(task.question, [Cell(text, "good", bold=True) for text in task.answers], may_turn=may_turn)


def _givens(statement: Statement) -> Section:
    return Section("", statement.blocks, statement.sketch)


def question_sections(statement: Statement, questions: Sequence[Question]) -> list[Section]:
    """The student's sheet. It is given no solution, so it can print none."""
    sections = [_givens(statement)]
    for number, question in enumerate(questions, 1):
        blanks = grid(question, [BLANK] * len(question.blanks))
        sections.append(Section(f"{number}. {question.title}", [Text(question.prompt), blanks]))
    return sections


def key_sections(problem: Problem) -> list[Section]:
    sections = [_givens(problem.statement)]
    for number, task in enumerate(problem.tasks, 1):
        blocks = [Text(task.question.prompt), answer_grid(task), *task.solution.working]
        sections.append(Section(f"{number}. {task.question.title}", blocks))
    return sections


def exercise_paper(problem: Problem, answers: bool) -> Paper:
    title = f"{problem.statement.title} by hand"
    if answers:
        return Paper(f"{title} (answers)", "", key_sections(problem))
    return Paper(title, NAME_LINE, question_sections(problem.statement, problem.questions))
