"""A problem as the HTML of a question bank. It is short, for Canvas, and leaves the colors to the platform."""

from collections.abc import Callable, Iterable, Mapping
from html import escape

from explorer.export.html_blocks import block_html
from explorer.model.prose import Block, Cell, Sheet, Text
from explorer.teaching.paper import text_of
from explorer.teaching.practice.problem import Field, Problem, Value
from explorer.teaching.practice.sheets import grid

# Gives the platform's markup for a blank, from its field, its right value and its tolerance.
BlankWriter = Callable[[Field, Value, float], str]


def _cell(cell: Cell | str) -> str:
    text = escape(text_of(cell), quote=False)
    return f"<b>{text}</b>" if isinstance(cell, Cell) and cell.bold else text


def _table(sheet: Sheet, markup: Callable[[Cell | str], str] = _cell) -> str:
    heading, *rows = sheet.rows
    lines = ["".join(f'<th scope="col">{markup(cell)}</th>' for cell in heading)]
    lines += ["".join(f"<td>{markup(cell)}</td>" for cell in row) for row in rows]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table border="1" cellpadding="5" style="border-collapse: collapse; margin-bottom: 1em">{body}</table>'


def _blocks(blocks: Iterable[Block]) -> str:
    def markup(block: Block) -> str:
        if isinstance(block, Text):
            return f"<p>{escape(block.text, quote=False)}</p>"
        return _table(block) if isinstance(block, Sheet) else block_html(block)

    return "\n".join(map(markup, blocks))


def _heading(number: int, title: str) -> str:
    return f"<h4>{number}. {escape(title)}</h4>"


def _blank_or_cell(cell: Cell | str) -> str:
    """In a grid of answers, the headings are strings and each Cell holds a blank's markup."""
    return cell.text if isinstance(cell, Cell) else _cell(cell)


def question_html(problem: Problem, write_blank: BlankWriter, advice: Mapping[type, str]) -> str:
    """advice: how to enter each type of field."""
    types = {type(field) for question in problem.questions for field in question.fields}
    how = " ".join(text for kind, text in advice.items() if kind in types)
    parts = [_blocks([*problem.statement.blocks, *([Text(how)] if how else [])])]
    for number, task in enumerate(problem.tasks, 1):
        question, solution = task.question, task.solution
        answers = zip(question.blanks, solution.values, solution.tolerances, strict=True)
        cells = [Cell(write_blank(blank.field, value, tolerance)) for blank, value, tolerance in answers]
        parts += [_heading(number, question.title), _blocks([Text(question.prompt)])]
        parts.append(_table(grid(question, cells, may_turn=False), _blank_or_cell))
    return "\n".join(parts)


def solution_html(problem: Problem) -> str:
    tasks = enumerate(problem.tasks, 1)
    return "\n".join(_heading(number, task.question.title) + _blocks(task.solution.working) for number, task in tasks)
