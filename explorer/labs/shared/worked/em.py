"""The two steps of EM."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.em.expectation import NOTHING, wholly
from explorer.core.em.mixture import Mixture, normalized
from explorer.labs.shared.worked.notation import cluster_cell, coordinate, operand, place, point_cell, sum_terms
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.prose import Block, Cell, Formula, Fraction, Math, Root, Row, Sheet, Sub, Sup, Text, Var, note
from explorer.model.words import number

# The space keeps the tail of the j clear of the letter before.
_J = Sub(("\N{HAIR SPACE}", Var("j")))
SHAPING = {
    "fixed": "In the fixed model, only the means change.",
    "spherical": "A spherical component takes the mean of its variances for every column.",
    "tied": "Tied components share the mean of their covariances, weighted by the mixing weights.",
}


def _symbol(letter: str, cluster: int) -> str:
    return letter + str(cluster + 1).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def _from_log(value: float) -> str:
    """A density too small or large for a float is written as a power of e."""
    if value < -1e200:
        return "0"
    return number(math.exp(value)) if abs(value) < 600 else f"exp({number(value)})"


def _share(value: float) -> str:
    return number(round(value, 4))


def spread_pairs(mixture: Mixture) -> list[tuple[int, int]]:
    """The pairs of columns whose covariance the model uses."""
    pairs = combinations_with_replacement(range(mixture.means.shape[1]), 2)
    ordered = sorted(pairs, key=lambda pair: pair[0] != pair[1])
    return [(first, second) for first, second in ordered if first == second or mixture.model in ("tied", "full")]


def fits_weights(mixture: Mixture) -> bool:
    return mixture.model != "fixed" and not mixture.equal_weights


def spread_title(data: Dataset, first: int, second: int) -> str:
    if len(data.coordinates) == 1:
        return "variance"
    names = data.coordinates[first], data.coordinates[second]
    return f"variance of {names[0]}" if first == second else f"covariance of {names[0]} and {names[1]}"


def mean_title(data: Dataset, axis: int) -> str:
    return "mean" if len(data.coordinates) == 1 else f"mean of {data.coordinates[axis]}"


def mixture_sheet(data: Dataset, mixture: Mixture, ids: Ints) -> Sheet:
    rows: list[Row] = [
        ["component", *(cluster_cell(str(cluster + 1), cluster) for cluster in ids.tolist())],
        ["mixing weight", *(number(weight, 5) for weight in mixture.weights)],
    ]
    for axis, means in enumerate(mixture.means.T):
        rows.append([mean_title(data, axis), *(coordinate(data, mean) for mean in means)])
    for first, second in spread_pairs(mixture):
        values = mixture.covariances[:, first, second]
        rows.append([spread_title(data, first, second), *(number(value, 5) for value in values)])
    return Sheet(rows)


def responsibilities_sheet(data: Dataset, shares: Floats, ids: Ints) -> Sheet:
    clusters = ids.tolist()
    rows: list[Row] = [["point", *(cluster_cell(_symbol("r", cluster), cluster) for cluster in clusters)]]
    for row, own in enumerate(shares):
        pairs = zip(clusters, own, strict=True)
        cells = (Cell(_share(share), tint=cluster, strength=0.3 * share, rows=[row]) for cluster, share in pairs)
        rows.append([point_cell(data, row), *cells])
    return Sheet(rows)


def density_formula(mixture: Mixture) -> Formula:
    left, offset = (Var("N"), _J, "(", Var("x"), ") = "), ("(", Var("x"), " − ", Var("μ"), _J, ")")
    if mixture.means.shape[1] == 1:
        variance = (Var("σ"), _J, Sup("2"))
        exponent: Math = Fraction((offset, Sup("2")), ("2", variance))
        return Formula([left, Fraction("1", Root(("2π", variance))), (" exp(−", exponent, ")")])
    exponent = (Fraction("1", "2"), offset, Sup("T"), "Σ", _J, Sup("−1"), offset)
    return Formula([left, Fraction("1", Root(("det(2πΣ", _J, ")"))), (" exp(−", exponent, ")")])


@dataclass(frozen=True, eq=False)
class EStep(Calculation):
    """ids: each component's number. hard: each point goes wholly to its likeliest component."""

    data: Dataset
    mixture: Mixture
    ids: Ints
    hard: bool = False
    iteration: int = 1

    @property
    def title(self) -> str:
        return f"Iteration {self.iteration}: E-step"

    @cached_property
    def log_joint(self) -> Floats:
        """(k, n) of each density times its mixing weight."""
        return self.mixture.log_joint(self.data.points)

    @property
    def log_densities(self) -> Floats:
        return self.mixture.log_scales[:, None] - self.mixture.squared_sigmas(self.data.points) / 2

    @property
    def log_totals(self) -> Floats:
        return normalized(self.log_joint)[1]

    @cached_property
    def shares(self) -> Floats:
        """(n, k) responsibilities."""
        if self.hard:
            return wholly(self.mixture.labels(self.data.points), len(self.ids)).T
        return normalized(self.log_joint)[0].T

    def working(self) -> list[Block]:
        share = Fraction((Var("w"), _J, Var("N"), _J), "sum")
        rule: Block = Formula(["Responsibility: ", (Var("r"), _J, " = ", share)])
        if self.hard:
            rule = Text("Give each point wholly to the component with the greatest weighted density.")
        likelihood = ["Log-likelihood = ", "Σ ln(sum) = ", *sum_terms(self.log_totals)]
        return [
            mixture_sheet(self.data, self.mixture, self.ids),
            Text("Find each component's density at each point, and weight it by its mixing weight."),
            density_formula(self.mixture),
            self._densities(),
            self._weighted(),
            rule,
            responsibilities_sheet(self.data, self.shares, self.ids),
            Formula([*likelihood, f" = {number(self.log_totals.sum(), 5)}"]),
        ]

    def _by_point(self, heading: Row, logs: Floats) -> Sheet:
        rows: list[Row] = [
            [point_cell(self.data, row), *(Cell(_from_log(value), rows=[row]) for value in values)]
            for row, values in enumerate(logs.T)
        ]
        return Sheet([["point", *heading], *rows])

    def _densities(self) -> Sheet:
        heading: Row = [cluster_cell(_symbol("N", cluster), cluster) for cluster in self.ids.tolist()]
        return self._by_point(heading, self.log_densities)

    def _weighted(self) -> Sheet:
        heading = (
            cluster_cell(_symbol("w", cluster) + _symbol("N", cluster), cluster) for cluster in self.ids.tolist()
        )
        return self._by_point([*heading, "sum"], np.vstack([self.log_joint, self.log_totals]))


@dataclass(frozen=True, eq=False)
class MStep(Calculation):
    """after: the mixture that the responsibilities of `before` lead to."""

    before: EStep
    after: Mixture

    @property
    def title(self) -> str:
        return f"Iteration {self.before.iteration}: M-step"

    def working(self) -> list[Block]:
        before, after = self.before, self.after
        blocks: list[Block] = [Text("Refit each component to all the points, each weighted by its responsibility r.")]
        for index, cluster in enumerate(before.ids.tolist()):
            blocks += [Text(f"Component {cluster + 1}", cluster, bold=True), *self._component(index)]
        if shaping := SHAPING.get(after.model):
            blocks.append(note(shaping))
        if after.floored.any():
            blocks.append(note("A variance of 0 is raised to a small floor."))
        return [*blocks, Text("The new mixture", bold=True), mixture_sheet(before.data, after, before.ids)]

    def _component(self, index: int) -> list[Block]:
        data, shares, mean = self.before.data, self.before.shares[:, index], self.after.means[index]
        count = float(shares.sum())
        if count < NOTHING:
            return [Text("It is responsible for no point, so its mean stays.")]
        offsets = data.points - mean
        names = data.coordinates if len(data.coordinates) > 1 else ("x",)
        columns = {(f"r × {name}", mean_title(data, axis)): data.points[:, axis] for axis, name in enumerate(names)}
        refitted = [] if self.after.model == "fixed" else spread_pairs(self.after)
        for first, second in refitted:
            factors = [f"({names[axis]} − {operand(place(data, mean[[axis]]))})" for axis in (first, second)]
            heading = f"r × {factors[0]}{'²' if first == second else factors[1]}"
            columns[heading, spread_title(data, first, second)] = offsets[:, first] * offsets[:, second]
        terms = shares[:, None] * np.column_stack(list(columns.values()))
        totals = [coordinate(data, total) for total in terms.sum(axis=0)]
        rows: list[Row] = [["point", "r", *(heading for heading, _ in columns)]]
        for row, own in enumerate(terms):
            texts = _share(shares[row]), *(number(term) if shares[row] >= 5e-5 else "0" for term in own)
            rows.append([point_cell(data, row), *(Cell(text, rows=[row]) for text in texts)])
        rows.append([Cell(text, bold=True) for text in ("sum", number(count, 5), *totals)])
        weight = "mixing weight", number(count, 5), str(len(data)), count / len(data)
        quotients = [weight] if fits_weights(self.after) else []
        for (_, title), total, value in zip(columns, totals, terms.sum(axis=0) / count, strict=True):
            quotients.append((title, total, number(count, 5), value))
        formulas = (
            Formula([f"{title} = ", Fraction(above, below), f" = {coordinate(data, value)}"])
            for title, above, below, value in quotients
        )
        return [Sheet(rows), *formulas]
