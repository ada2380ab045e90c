"""Problems on EM for a mixture of Gaussians."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.em.expectation import NOTHING, wholly
from explorer.core.em.mixture import Mixture, normalized
from explorer.labs.shared.worked.em import (
    SHAPING,
    EStep,
    MStep,
    density_formula,
    fits_weights,
    mean_title,
    mixture_sheet,
    responsibilities_sheet,
    spread_pairs,
    spread_title,
)
from explorer.labs.shared.worked.notation import points_sheet
from explorer.model.prose import Block, Text
from explorer.teaching.practice.points import column_units, lettered, names_in, product_unit
from explorer.teaching.practice.problem import (
    Choice,
    Number,
    Problem,
    Question,
    Slip,
    Statement,
    Task,
    Value,
    row_by_row,
    task_of,
)
from explorer.teaching.sketch import Sketch

_POINTS = (4, 6, 8)


def _e_question(title: str, names: tuple[str, ...], ids: Sequence[int], hard: bool) -> Question:
    hints = (
        "Find each component's density at the point, and multiply it by that component's mixing weight.",
        "The greatest product wins." if hard else "Divide each product by the sum of all the products for that point.",
    )
    if hard:
        choice = Choice("component", tuple(str(cluster + 1) for cluster in ids))
        return Question(title, "Which is each point's likeliest component?", (choice,), hints, names, by_point=True)
    # Of two responsibilities, the second is only 1 minus the first.
    asked = ids[:1] if len(ids) == 2 else ids
    whose = f"component {asked[0] + 1}" if len(asked) == 1 else "each component"
    fields = tuple(Number(f"responsibility of {cluster + 1}") for cluster in asked)
    return Question(title, f"Find the responsibility of {whose} for each point.", fields, hints, names, by_point=True)


def _sketch(step: EStep, mixture: Mixture) -> Sketch | None:
    return Sketch(step.data, mixture.means, step.ids.tolist(), "μ").if_true_to_scale()


def e_task(step: EStep) -> Task:
    question, mixture = _e_question(step.title, names_in(step.data), step.ids.tolist(), step.hard), step.mixture

    def values(shares: Floats) -> list[Value]:
        """shares: (k, n)"""
        return row_by_row(shares.argmax(axis=0)) if step.hard else row_by_row(*shares[: len(question.fields)])

    unscaled = step.log_joint - mixture.log_scales[:, None]
    logs = {
        "You forgot the mixing weights. Multiply each density by its weight first.": step.log_densities,
        "You left out the factor in front of the exponential. It differs between the components.": unscaled,
    }
    if len(step.data.coordinates) == 1:
        variances, squared = mixture.covariances[:, 0], mixture.squared_sigmas(step.data.points)
        widened = mixture.log_peaks[:, None] - (np.log(variances) + squared / variances) / 2
        logs["You squared the variance. It is σ² already."] = widened
    slips = {advice: normalized(log_joint)[0] for advice, log_joint in logs.items()}
    if not step.hard:
        weighted, hard = np.exp(step.log_joint.clip(max=700)), wholly(step.shares.argmax(axis=1), len(step.ids))
        slips |= {
            "Those are the weighted densities. Divide each by their sum for that point.": weighted,
            "Those are the other component's responsibilities.": 1 - step.shares.T,
            "You gave each point wholly to one component. EM shares it out.": hard,
        }
    return task_of(question, values(step.shares.T), step.working(), [Slip(a, values(s)) for a, s in slips.items()])


def _m_question(title: str, ids: Sequence[int], fields: Sequence[Number]) -> Question:
    return Question(
        title,
        "Refit the components to the responsibilities.",
        tuple(fields),
        (
            "Add a component's responsibilities. Its mixing weight is that sum divided by the number of points.",
            "Its mean is the sum of responsibility × value, divided by the sum of its responsibilities.",
            "Its variance is the sum of responsibility × (value − new mean)², divided by the same sum.",
        ),
        tuple(f"component {cluster + 1}" for cluster in ids),
    )


def _fitted(points: Floats, shares: Floats, about: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """The weights, means and covariances for (n, k) responsibilities. about: other means to measure the spread from."""
    counts = np.maximum(shares.sum(axis=0), NOTHING)
    means = shares.T @ points / counts[:, None]
    offsets = points[:, None] - (means if about is None else about)
    return counts / len(points), means, np.einsum("nk,nki,nkj->kij", shares / counts, offsets, offsets)


def m_task(step: MStep) -> Task:
    data, shares, old, new = step.before.data, step.before.shares, step.before.mixture, step.after
    units, is_fixed = column_units(data), new.model == "fixed"
    pairs = [] if is_fixed else spread_pairs(new)
    fields = [Number("mixing weight")] if fits_weights(new) else []
    fields += [Number(mean_title(data, axis), unit) for axis, unit in enumerate(units)]
    fields += [Number(spread_title(data, i, j), product_unit(units[i], units[j])) for i, j in pairs]

    def values(weights: Floats, means: Floats, covariances: Floats) -> list[Value]:
        return row_by_row(
            *([weights] if fits_weights(new) else []), *means.T, *(covariances[:, i, j] for i, j in pairs)
        )

    weights, means, covariances = exact = _fitted(data.points, shares)
    hard = wholly(shares.argmax(axis=1), len(weights)).T
    divided_by_count = weights, means * weights[:, None], covariances * weights[:, None, None]
    undivided = weights * len(data), means, covariances
    slips = {
        "You measured the spread about the old mean. Use the new one.": _fitted(data.points, shares, old.means),
        "That is the standard deviation. Give the variance.": (weights, means, np.sqrt(np.abs(covariances))),
        "You divided by the number of points. Divide by the sum of the responsibilities.": divided_by_count,
        "That is the sum of the responsibilities. Divide it by the number of points.": undivided,
        "You forgot the weights. Every point counts, as much as its responsibility.": _fitted(data.points, hard),
        "Those are the old values. The M-step refits them.": (old.weights, old.means, old.covariances),
    }
    task = task_of(
        _m_question(step.title, step.before.ids.tolist(), fields),
        values(new.weights, new.means, new.covariances),
        step.working(),
        [Slip(advice, values(*fit)) for advice, fit in slips.items()],
        _sketch(step.before, new),
    )
    # Someone who goes on from rounded responsibilities is right too.
    rounded = np.array([values(*_fitted(data.points, shares.round(decimals))) for decimals in (2, 3, 4)])
    tolerances = task.solution.tolerances + np.abs(rounded - np.array(values(*exact))).max(axis=0)
    return replace(task, solution=replace(task.solution, tolerances=tolerances.tolist()))


def _e_givens(step: EStep) -> list[Block]:
    return [density_formula(step.mixture), mixture_sheet(step.data, step.mixture, step.ids), points_sheet(step.data)]


def e_turn(step: EStep) -> Problem:
    return Problem(Statement("EM", _e_givens(step), step.data, _sketch(step, step.mixture)), [e_task(step)])


def m_turn(step: MStep) -> Problem:
    """It does not give the old mixture, which near the end of a run is all but the answer."""
    data, shares, ids = step.before.data, step.before.shares, step.before.ids
    blocks: list[Block] = [Text(f"These are the responsibilities. {SHAPING.get(step.after.model, '')}".strip())]
    blocks += [responsibilities_sheet(data, shares, ids)]
    blocks += [points_sheet(data)] if len(data.coordinates) > 2 else []
    if (shares.sum(axis=0) < NOTHING).any():
        blocks += [
            Text("A component with no responsibility stays as it is."),
            mixture_sheet(data, step.before.mixture, ids),
        ]
    return Problem(Statement("EM", blocks, data, Sketch(data).if_true_to_scale()), [m_task(step)])


def _candidate(rng: np.random.Generator, count: int) -> MStep:
    data = lettered(np.sort(rng.choice(13, count, replace=False))[:, None].astype(float))
    weight = rng.choice([0.3, 0.4, 0.6, 0.7])
    means = np.array([[rng.integers(1, 6)], [rng.integers(7, 12)]], dtype=float)
    variances = rng.choice(np.arange(2.0, 10.0), (2, 1, 1), replace=False)
    start = Mixture.shaped("full", np.array([weight, 1 - weight]), means, variances, np.ones(1))
    sharing = EStep(data, start, np.arange(2))
    return MStep(sharing, Mixture.shaped("full", *_fitted(data.points, sharing.shares), np.ones(1)))


def _suits(step: MStep) -> bool:
    """Half of the points are clearly split, each component has a point of its own, and every parameter moves."""
    shares, old, new = step.before.shares[:, 0], step.before.mixture, step.after
    return bool(
        (np.abs(shares - 0.5) < 0.45).sum() == len(shares) // 2
        and shares.min() < 0.05
        and shares.max() > 0.95
        and np.ptp(step.before.data.points) >= 5
        and new.covariances.min() > 1.5
        and np.abs(new.weights - old.weights).min() > 0.05
        and np.abs(new.means - old.means).min() > 0.5
        and np.abs(new.covariances - old.covariances).min() > 0.5
    )


def em_problem(rng: np.random.Generator, size: int) -> Problem:
    while not _suits(step := _candidate(rng, _POINTS[size])):
        pass
    before = step.before
    text = Text("Do one iteration of EM for a mixture of two Gaussians. Keep four decimals while you work.")
    statement = Statement("EM", [text, *_e_givens(before)], before.data, _sketch(before, before.mixture))
    return Problem(statement, [e_task(before), m_task(step)])
