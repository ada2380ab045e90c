"""What the EM lab says about a step and about a point."""

import math

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.em.binomial import Binomials
from explorer.core.em.expectation import NOTHING, SURE
from explorer.core.em.mixture import Mixture, normalized
from explorer.labs.em.charts import objective_name
from explorer.labs.em.coin_words import chance_in_words, sequence_chance
from explorer.labs.em.settings import AnyStep, EMScene, Settings
from explorer.labs.shared.centers.endings import at_limit, at_rest, ending_heading
from explorer.labs.shared.centers.hand_edits import named, what_was_done
from explorer.labs.shared.centers.pictures import coordinates, ranking
from explorer.labs.shared.centers.run import before, now
from explorer.model.frame import Page
from explorer.model.prose import Formula, Fraction, Inked, Math, Sub, Sup, Var, why_heading
from explorer.model.words import change, counted, listed, number, percent, position

_MOST_VARIANCES = 8


def _responsibilities(scene: EMScene, step: AnyStep) -> str:
    if step.hard:
        return "Each point was assigned to its most probable component."
    if step.split:
        return f"{counted(step.split, 'point')} {'is' if step.split == 1 else 'are'} shared between components."
    alike = ", as in k-means" if scene.settings.covariance == "fixed" else ""
    return f"Every point has one responsibility of at least {percent(SURE)}{alike}."


def _ending(scene: EMScene, step: AnyStep) -> str:
    return {
        "likelihood": f"The gain per point fell to {number(scene.settings.tol)} or less, which ends the run.",
        "labels": at_rest("No point changed its most probable component", "labels"),
        "centers": at_rest("No mean moved", "centers"),
        "iterations": f"{at_limit(scene)}.",
    }[step.ending or "iterations"]


def _remark(scene: EMScene, step: AnyStep) -> str:
    """What is unusual about the mixture, if anything."""
    mixture, ids = step.mixture, now(scene).ids
    if step.collapsed:
        flat = "a point" if len(scene.data.coordinates) == 1 or mixture.model == "spherical" else "a point or a line"
        return (
            f"{named('Component', ids[mixture.floored])} collapsed onto {flat}: "
            "only a variance floor keeps the likelihood finite."
        )
    if (empty := mixture.weights * len(scene.data) < NOTHING).any():
        return f"No points are left for {named('component', ids[empty])}."
    if len(ids) == 1 and now(scene).updates and not now(scene).edit:
        if isinstance(mixture, Binomials):
            chance = chance_in_words(mixture.probabilities[0], most=3)
            return f"With one component, maximum likelihood gives the observed frequency, {chance}."
        return (
            f"With one component, the maximum likelihood mean is the data's mean, {position(mixture.means[0], most=3)}."
        )
    return ""


def refitted(settings: Settings) -> list[str]:
    """The parameters that an M-step changes."""
    if settings.is_binomial:
        return ["probabilities"] if settings.equal_weights else ["mixing weights", "probabilities"]
    if settings.covariance == "fixed":
        return ["means"]
    return ["means", "covariances"] if settings.equal_weights else ["mixing weights", "means", "covariances"]


def _spread(covariance: Floats) -> str:
    if len(covariance) == 1:
        return f"variance {number(covariance.item())} (σ = {number(math.sqrt(covariance.item()))})"
    if len(covariance) == 2:
        return f"covariance matrix [{position(covariance[0])}, {position(covariance[1])}]"
    return f"variances {position(covariance.diagonal(), most=_MOST_VARIANCES)}"


def descriptions(scene: EMScene, mixture: Mixture | Binomials) -> list[str]:
    """Each component's parameters."""
    means = [f"mean at {coordinates(scene.data, mean)}" for mean in mixture.means]
    if isinstance(mixture, Binomials):
        details = zip(map(chance_in_words, mixture.probabilities), means, strict=True)
    else:
        # One more variance than is written, so that the rest are known to be left out.
        width = mixture.means.shape[1]
        roots = mixture.roots_along(np.eye(width, min(width, _MOST_VARIANCES + 1)))
        details = zip(means, map(_spread, roots @ roots.swapaxes(1, 2)), strict=True)
    return [
        f"Component {center_id + 1}: mixing weight {number(weight, 3)}; {'; '.join(own)}."
        for center_id, weight, own in zip(now(scene).ids, mixture.weights, details, strict=True)
    ]


def _standing(step: AnyStep) -> str:
    return f"The {objective_name(step.hard)} is {number(step.objective, 5)}."


def _after_e_step(scene: EMScene, step: AnyStep, remark: str) -> list[str]:
    old, name = before(scene).done, objective_name(step.hard)
    if remark:
        return [_responsibilities(scene, step), remark]
    if old is None and not step.hard:
        family = "binomial" if scene.settings.is_binomial else "Gaussian"
        meaning = f"Each point got its responsibilities: the probability that each {family} component produced it."
        return [meaning, _standing(step)]
    if old is None:
        result = _standing(step)
    elif step.hard:
        result = f"{change(name, old.bound, step.bound)}."
    else:
        gap, value = number(old.objective - old.bound, 3), number(step.objective, 5)
        result = f"The {name} stays at {value}, and its lower bound rose by {gap} (the KL divergence) to meet it."
    return [_responsibilities(scene, step), result]


def _after_m_step(scene: EMScene, step: AnyStep, remark: str) -> list[str]:
    old, name = before(scene).step or step, objective_name(step.hard)
    if step.hard:
        refit, result = "assigned points", f"{change(name, old.bound, step.bound)}."
    else:
        refit, result = "responsibilities", f"{change(name, old.objective, step.objective)}."
    parts = listed(refitted(scene.settings))
    return [result, remark] if remark else [f"The {parts} were refitted to the {refit}.", result]


def caption(scene: EMScene, step: AnyStep) -> str:
    state, remark = now(scene), _remark(scene, step)
    if step.ending:
        if not remark and scene.settings.covariance == "fixed" and not step.hard:
            remark = _responsibilities(scene, step)
        heading = ending_heading(scene)
        sentences = [_ending(scene, step), "" if step.collapsed else _standing(step), remark]
    elif state.edit:
        old, heading = before(scene).step or step, f"Iteration {state.iteration}, E-step"
        edit = f"{what_was_done(scene, 'mean')}, and the responsibilities were computed again."
        sentences = [edit, remark or f"{change(objective_name(step.hard), old.objective, step.objective)}."]
    elif step.kind == "E":
        heading, sentences = f"Iteration {state.iteration}, E-step (expectation)", _after_e_step(scene, step, remark)
    else:
        heading, sentences = f"Iteration {state.iteration}, M-step (maximization)", _after_m_step(scene, step, remark)
    return f"{heading} · {' '.join(filter(None, sentences))}"


def _density(log_density: float) -> Math:
    """A density too small or large for a float is written as a power of e."""
    return number(math.exp(log_density), 3) if abs(log_density) < 600 else (Var("e"), Sup(number(log_density, 3)))


def _weighing(mixture: Mixture | Binomials, point: Floats) -> tuple[str, list[Math]]:
    """The letter for a component's density or probability, and each one's value at the (1, d) point."""
    if not isinstance(mixture, Binomials):
        return "N", list(map(_density, mixture.log_scales - mixture.squared_sigmas(point)[:, 0] / 2))
    # Of the tosses in one particular order: the binomial coefficient would cancel.
    if point.size == 1:
        return "P", [sequence_chance(heads, point.item(), mixture.trials) for heads in mixture.probabilities[:, 0]]
    return "P", list(map(_density, mixture.log_sequences(point)[:, 0]))


def why(scene: EMScene, step: AnyStep, row: int) -> Page:
    mixture, ids, point = step.shared_by, now(scene).ids.tolist(), scene.data.points[[row]]
    log_joint = mixture.log_joint(point)
    shares = normalized(log_joint)[0][:, 0]
    letter, densities = _weighing(mixture, point)
    winner = int(mixture.labels(point)[0])
    order = [winner, *(int(j) for j in np.argsort(-log_joint[:, 0], kind="stable") if j != winner)]

    def term(j: int) -> Math:
        return Inked(ids[j], (number(mixture.weights[j], 2), "×", densities[j]))

    own = Sub(str(ids[winner] + 1))
    # The terms that matter, as far as there is room.
    written = order[: 3 if len(order) > 2 and shares[order[2]] > 1e-3 else 2]
    total: list[Math] = [(" + " if j != winner else "", term(j)) for j in written]
    total.append(" + …" if len(order) > len(written) else "")
    rule = Fraction((Var("w"), own, Var(letter), own), ("Σ", Var("w"), Sub(Var("j")), Var(letter), Sub(Var("j"))))
    formula = Formula(
        [(Var("r"), own, " = ", rule), (" = ", Fraction(term(winner), tuple(total))), f" = {number(shares[winner], 3)}"]
    )
    earlier = step.kind == "M"
    outcome = f"{'had' if earlier else 'has'} responsibility {percent(shares[winner], 2)}"
    if step.hard:
        outcome = f"{'was' if earlier else 'is'} the most probable"
    verdict = f"Component {ids[winner] + 1} {outcome}{' at the E-step' if earlier else ''}."
    sheets = ranking("", "r", [ids[j] for j in order], [f"{shares[j]:.3f}" for j in order])
    return Page([why_heading(scene.data.name_of(row), verdict), formula, *sheets])
