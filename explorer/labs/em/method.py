"""EM, and drawing from a mixture, as a textbook states them."""

from explorer.labs.em.charts import objective_name
from explorer.labs.em.sampling import Draws
from explorer.labs.em.settings import EMScene
from explorer.labs.em.words import refitted
from explorer.labs.shared.centers.method import lit_lines
from explorer.labs.shared.centers.run import now
from explorer.model.method import Method
from explorer.model.prose import Formula, Math, Sub, Var
from explorer.model.words import number

_J = Sub(Var("j"))
_COMPONENT: Math = (Var("w"), _J, " ", Var("N"), "(", Var("x"), " | ", Var("μ"), _J, ", Σ", _J, ")")
_COIN: Math = (Var("w"), _J, " ", Var("B"), "(", Var("x"), " | ", Var("T"), ", ", Var("θ"), _J, ")")
_UPDATES = {
    "mixing weights": "wⱼ ← Nⱼ / n",
    "probabilities": "θⱼ ← ∑ᵢ rᵢⱼ xᵢ / (T Nⱼ)",
    "means": "μⱼ ← ∑ᵢ rᵢⱼ xᵢ / Nⱼ",
}
_COVARIANCES = {
    "full": "Σⱼ ← Sⱼ",
    "tied": "Σⱼ ← ∑ₗ Nₗ Sₗ / n",
    "diagonal": "Σⱼ ← the diagonal of Sⱼ",
    "spherical": "Σⱼ ← (trace Sⱼ / d) I",
}
_SYMBOLS = "w: mixing weight. μ: mean. Σ: covariance matrix. N(x | μ, Σ): Gaussian density. p: the mixture's."
_COIN_SYMBOLS = (
    "w: mixing weight. θ: probability of heads. B(x | T, θ): binomial probability of x heads in T tosses, "
    "multiplied over the columns. p: the mixture's."
)


def _until(scene: EMScene) -> str:
    settings = scene.settings
    return {
        "likelihood": f"the gain per point is ≤ {number(settings.tol)}",
        "labels": "no label changes",
        "centers": "no mean moves",
        "iterations": f"iteration {settings.max_iter:,}",
    }[settings.stop]


def em_method(scene: EMScene) -> Method:
    settings, step = scene.settings, now(scene).step
    if settings.is_binomial:
        parameters, weighed, component, symbols = "w and θ", "wⱼ B(xᵢ | T, θⱼ)", _COIN, _COIN_SYMBOLS
    else:
        scatter = "" if settings.covariance == "fixed" else " Sⱼ: the covariance of the points, weighted by rᵢⱼ."
        parameters, weighed, component, symbols = "w, μ and Σ", "wⱼ N(xᵢ | μⱼ, Σⱼ)", _COMPONENT, _SYMBOLS + scatter
    e_step = ["  E-step: responsibilities (posteriors)", f"    rᵢⱼ ← {weighed} / p(xᵢ)"]
    if settings.hard:
        e_step = ["  E-step: hard assignments", f"    rᵢⱼ ← 1 for the largest {weighed}, else 0"]
    m_step = ["  M-step: refit, with Nⱼ = ∑ᵢ rᵢⱼ"]
    m_step += [f"    {_UPDATES.get(name) or _COVARIANCES[settings.covariance]}" for name in refitted(settings)]
    lines = [f"choose the initial {parameters}", "repeat", *e_step, *m_step, f"until {_until(scene)}"]
    over_components = ("max" if settings.hard else "∑", _J, " ")
    objective = ("∑", Sub(Var("x")), " ln ", over_components, component)
    matrices = settings.covariance in ("full", "tied") and not settings.is_binomial
    return Method(
        "Hard expectation–maximization (EM)" if settings.hard else "Expectation–maximization (EM)",
        lines,
        lit_lines(scene, range(2, 4), range(4, 4 + len(m_step))),
        f"Maximizes the {objective_name(settings.hard)}, locally",
        [Formula([objective, *([f" = {number(step.objective, 5)}"] if step else [])])],
        symbols,
        f"{'O(n·k·d² + k·d³)' if matrices else 'O(n·k·d)'} per iteration, for n points, k components and d columns",
    )


def sampling_method(draws: Draws) -> Method:
    lines = ["for each new point", "  pick a component j with probability wⱼ", "  draw x from N(μⱼ, Σⱼ)"]
    return Method(
        "Sampling from a Gaussian mixture",
        lines,
        (1, 2) if draws.lit is None else (1 if draws.picking else 2,),
        "The points have the mixture's density",
        [Formula([(Var("p"), "(", Var("x"), ") = ∑", _J, " ", _COMPONENT)])],
        _SYMBOLS,
        "O(k + d²) per point, for k components and d columns",
    )
