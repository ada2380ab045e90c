"""An algorithm as a textbook states it, to stand beside its picture."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from explorer.model.frame import Page
from explorer.model.prose import Block, Formula, Listing, Text, note


@dataclass(frozen=True)
class Method:
    """lines: pseudocode, indented by two spaces for each level. lit: which of them the step on show carries out.

    goal: heads the objective, such as "Minimizes the sum of squared errors (SSE)".
    symbols: what the letters in the objective stand for.
    cost: in n, k and d, such as "O(n·k·d) for each iteration".
    """

    title: str
    lines: Sequence[str]
    lit: Collection[int] = ()
    goal: str = ""
    objective: Sequence[Formula] = ()
    symbols: str = ""
    cost: str = ""

    def page(self) -> Page:
        blocks: list[Block] = [Text(self.title, bold=True), Listing(self.lines, self.lit)]
        if self.goal:
            blocks.append(Text(self.goal, bold=True))
        blocks += self.objective
        if self.symbols:
            blocks.append(note(self.symbols))
        if self.cost:
            blocks.append(Text(f"Cost: {self.cost}"))
        return Page(blocks)
