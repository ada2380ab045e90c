"""Entropy and information gain, from tables of counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.selection.filters import entropy
from explorer.labs.shared.worked.notation import marked
from explorer.model.calculation import Calculation
from explorer.model.prose import Block, Cell, Formula, Fraction, Math, Row, Sheet, Sub, Text, Var, note
from explorer.model.words import number


@dataclass(frozen=True, eq=False)
class Variable:
    """codes: (rows,) indices into `levels`, each of which occurs."""

    name: str
    codes: Ints
    levels: Sequence[str]


def entropy_of_counts(counts: Ints) -> float:
    return entropy(np.arange(len(counts)).repeat(counts))


def rows_sheet(variables: Sequence[Variable]) -> Sheet:
    cells = ([variable.levels[code] for code in variable.codes] for variable in variables)
    rows = ([Cell(str(index), "muted"), *row] for index, row in enumerate(zip(*cells, strict=True), 1))
    return Sheet([["row", *(Cell(variable.name, bold=True) for variable in variables)], *rows], "c")


def _entropy_terms(counts: Ints) -> list[Math]:
    shares = (Fraction(str(count), str(counts.sum())) for count in counts if count)
    return [(" − " if index else "−", share, " log", Sub("2"), share) for index, share in enumerate(shares)]


@dataclass(frozen=True, eq=False)
class ClassEntropy(Calculation):
    target: Variable

    @property
    def title(self) -> str:
        return "Entropy of the class"

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.target.codes)

    @property
    def bits(self) -> float:
        return entropy(self.target.codes)

    def working(self) -> list[Block]:
        rows = zip(self.target.levels, map(str, self.counts), strict=True)
        terms = [(Var("H"), f"({self.target.name}) = "), *_entropy_terms(self.counts), f" = {number(self.bits)}"]
        return [Sheet([(self.target.name, "rows"), *rows]), Formula(terms), note("Entropy is in bits.")]


@dataclass(frozen=True, eq=False)
class Gains(Calculation):
    """plotted: each row's place among the plotted points, or -1, if the table is linked to a plot."""

    features: Sequence[Variable]
    target: Variable
    plotted: Ints | None = None

    @property
    def title(self) -> str:
        return "Information gain"

    @cached_property
    def tables(self) -> list[Ints]:
        """For each feature, (levels, classes) counts."""
        tables = []
        for feature in self.features:
            counts = np.zeros((len(feature.levels), len(self.target.levels)), dtype=np.intp)
            np.add.at(counts, (feature.codes, self.target.codes), 1)
            tables.append(counts)
        return tables

    @cached_property
    def conditional(self) -> Floats:
        """Each feature's H(class | feature)."""
        weighted = (sum(row.sum() * entropy_of_counts(row) for row in table) for table in self.tables)
        conditional: Floats = np.fromiter(weighted, float) / len(self.target.codes)
        return conditional

    @cached_property
    def gains(self) -> Floats:
        # A feature that says nothing must not get a gain of 10⁻¹⁶.
        gains: Floats = np.round(entropy(self.target.codes) - self.conditional, 12).clip(0)
        return gains

    def working(self) -> list[Block]:
        rule = Text("Split the rows by each feature. Weight each part's entropy by its share of the rows.")
        return [rule, *(block for index in range(len(self.features)) for block in self._feature_blocks(index))]

    def _feature_blocks(self, index: int) -> list[Block]:
        feature, table, total = self.features[index], self.tables[index], len(self.target.codes)
        rows: list[Row] = [[Cell(feature.name, bold=True), *self.target.levels, "rows", "entropy"]]
        terms: list[Math] = []
        for code, (level, counts) in enumerate(zip(feature.levels, table, strict=True)):
            bits = number(entropy_of_counts(counts))
            lit = [] if self.plotted is None else self.plotted[(feature.codes == code) & (self.plotted >= 0)].tolist()
            rows.append([Cell(text, rows=lit) for text in (level, *map(str, counts), str(counts.sum()), bits)])
            terms.append((" + " if code else "", Fraction(str(counts.sum()), str(total)), f" × {bits}"))
        left, whole = number(self.conditional[index]), number(entropy(self.target.codes))
        return [
            Sheet(rows),
            Formula([(Var("H"), f"({self.target.name} | {feature.name}) = "), *terms, f" = {left}"]),
            Formula([f"Gain({feature.name}) = ", f"{whole} − {left}", f" = {number(self.gains[index])}"]),
        ]


@dataclass(frozen=True, eq=False)
class GainRanking(Calculation):
    """keep: how many features are kept."""

    gains: Gains
    keep: int

    @property
    def title(self) -> str:
        return "Ranking"

    def working(self) -> list[Block]:
        gains = self.gains
        rows: list[Row] = [["feature", "conditional entropy", "gain"]]
        for rank, index in enumerate(np.argsort(-gains.gains, kind="stable").tolist()):
            gain = number(gains.gains[index])
            cell = marked(gain) if rank < self.keep else gain
            rows.append([gains.features[index].name, number(gains.conditional[index]), cell])
        return [Text("Sort the features by their gain, and keep those at the top."), Sheet(rows)]
