"""Which problem each student gets."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from explorer.core.progress import in_parts
from explorer.teaching.homework.record import Entry, Homework
from explorer.teaching.homework.students import labels_of
from explorer.teaching.paper import NAME_LINE, Paper
from explorer.teaching.paper_text import blocks_text
from explorer.teaching.practice.generators import new_problem
from explorer.teaching.practice.problem import Problem
from explorer.teaching.practice.sheets import key_sections, question_sections


@dataclass(frozen=True, eq=False)
class Assignment:
    """label: what the sheet calls the student."""

    entry: Entry
    label: str
    problem: Problem

    def sheet(self, title: str) -> Paper:
        byline = self.label if self.entry.student.name else f"{self.label}     {NAME_LINE}"
        return Paper(title, byline, question_sections(self.problem.statement, self.problem.questions), self.label)

    def key(self, title: str) -> Paper:
        byline = f"{self.label}, problem {self.entry.number}"
        return Paper(f"{title} (answers)", byline, key_sections(self.problem), self.label)


def _draws(homework: Homework, entry: Entry) -> Iterator[str]:
    """They follow from the name and not from the place in the list, so that nobody's depends on who else is there."""
    who = entry.student.name.casefold() or entry.student.id
    for attempt in count():
        subject = f"{homework.seed}\n{homework.kind}\n{homework.size}\n{who}\n{attempt}"
        yield hashlib.sha256(subject.encode()).hexdigest()


def assign(homework: Homework, entries: Sequence[Entry]) -> list[Assignment]:
    """In the order of the entries. One that has a draw keeps it, and no two problems are the same."""
    by_number = sorted(entries, key=lambda entry: entry.number)
    labels = labels_of([entry.student for entry in by_number])
    assignments: dict[int, Assignment] = {}
    statements: set[str] = set()
    draws: set[str] = set()
    for entry, label in in_parts(list(zip(by_number, labels, strict=True))):
        unused = (draw for draw in _draws(homework, entry) if draw not in draws)
        candidates = [entry.draw] if entry.draw else unused
        for draw in candidates:
            problem = new_problem(homework.kind, homework.size, int(draw, 16))
            draws.add(draw)
            if (statement := blocks_text(problem.statement.blocks)) not in statements:
                break
        statements.add(statement)
        assignments[entry.number] = Assignment(replace(entry, draw=draw), label, problem)
    return [assignments[entry.number] for entry in entries]
