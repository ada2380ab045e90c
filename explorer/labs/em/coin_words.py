"""What the EM lab says about coins: their parameters, one row's responsibility, and a step worked by hand."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.em.binomial import Binomials
from explorer.core.em.loop import MixtureStep
from explorer.labs.shared.worked.notation import cluster_cell, point_cell
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.prose import Block, Cell, Formula, Fraction, Math, Row, Sheet, Sub, Sup, Var, note
from explorer.model.words import number, position

_J = Sub(Var("j"))
_MOST_WRITTEN = 8


def chance_in_words(probabilities: Floats, most: int = _MOST_WRITTEN) -> str:
    return f"θ = {number(probabilities[0], 3) if len(probabilities) == 1 else position(probabilities, 3, most)}"


def sequence_chance(heads: float, count: float, trials: int) -> Math:
    """Such as 0.6⁵ 0.4⁵."""
    return number(heads, 2), Sup(f"{count:.0f}"), "×", number(1 - heads, 2), Sup(f"{trials - count:.0f}")


def coins_sheet(data: Dataset, mixture: Binomials, ids: Ints) -> Sheet:
    rows: list[Row] = [
        ["coin", *(cluster_cell(str(coin + 1), coin) for coin in ids.tolist())],
        ["mixing weight", *map(number, mixture.weights)],
    ]
    for name, chances in zip(data.coordinates, mixture.probabilities.T, strict=True):
        rows.append(["θ" if len(data.coordinates) == 1 else f"θ of {name}", *map(number, chances)])
    return Sheet(rows)


@dataclass(frozen=True, eq=False)
class CoinStep(Calculation):
    data: Dataset
    step: MixtureStep[Binomials]
    ids: Ints
    iteration: int

    @property
    def title(self) -> str:
        return f"Iteration {self.iteration}: {self.step.kind}-step"

    def working(self) -> list[Block]:
        shares = self.step.responsibilities(self.data.points)
        return self._e_step(shares) if self.step.kind == "E" else self._m_step(shares)

    def _headings(self, name: str) -> list[Cell]:
        return [cluster_cell(f"{name} {coin + 1}", coin) for coin in self.ids.tolist()]

    def _e_step(self, shares: Floats) -> list[Block]:
        data, joints = self.data, np.exp(self.step.mixture.log_scores(self.data.points)).T
        product = "" if len(data.coordinates) == 1 else "∏ "
        heads, tails = (Var("θ"), _J, Sup(Var("x"))), (" (1 − ", Var("θ"), _J, ")", Sup((Var("T"), " − ", Var("x"))))
        rows: list[Row] = [["row", *self._headings("score"), *self._headings("r")]]
        for row, (scores, own) in enumerate(zip(joints, shares, strict=True)):
            rows.append([point_cell(data, row), *(number(score, 3) for score in scores), *(f"{r:.3f}" for r in own)])
        rule = (
            "r is 1 for a row's highest score." if self.step.hard else "r is a score over the sum of its row's scores."
        )
        return [
            Formula([("score", _J, " = ", Var("w"), _J, " ", product), (heads, tails)]),
            Sheet(rows),
            note(f"{rule} The binomial coefficient is the same for every coin, so it is left out."),
        ]

    def _m_step(self, shares: Floats) -> list[Block]:
        data, mixture = self.data, self.step.mixture
        credited = ("∑ ", Var("r"), " ", Var("x")), (Var("T"), " ∑ ", Var("r"))
        rows: list[Row] = [["", *self._headings("coin")], ["rows, ∑ r", *map(number, shares.sum(axis=0))]]
        rows.append(["tosses, T ∑ r", *map(number, mixture.trials * shares.sum(axis=0))])
        for name, heads in zip(data.coordinates, data.points.T @ shares, strict=True):
            rows.append([f"{name}, ∑ r x", *map(number, heads)])
        fitted = coins_sheet(data, mixture, self.ids).rows[1:]
        return [Formula([(Var("θ"), " = ", Fraction(*credited))]), Sheet([*rows, *fitted])]
