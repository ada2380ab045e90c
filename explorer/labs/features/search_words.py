"""A wrapper's captions, and what its next step is called."""

from explorer.core.selection.problem import TIE
from explorer.core.selection.searches import Round, acceptance
from explorer.labs.features.activity import flipped, gap, score_name, spelled
from explorer.labs.features.outcome import Outcome, verdict_on
from explorer.labs.features.search_state import SearchState, WrapperScene, missed_subset
from explorer.labs.features.task import Task
from explorer.model.words import counted, number, out_of_100, percent


def next_step(scene: WrapperScene, state: SearchState) -> str:
    run, search = scene.record.work, scene.record.task.search
    if run.outcome and scene.step >= run.length - 2:
        return "Show the result" if run.outcome.unseen is None else "Test the result"
    if not state.decided:
        verb = "Drop the least missed" if search == "backward" else "Keep the best"
        return verb if state.history[-1].accepted else "Decide"
    moves = {"forward": "Try adding each", "backward": "Try dropping each", "exhaustive": "Try the next size"}
    return moves.get(search, "Swap two" if scene.settings.keep else "Flip a feature")


def caption(scene: WrapperScene, state: SearchState) -> str:
    task = scene.record.task
    if state.outcome:
        return f"Result · {_result(scene, state, state.outcome)}"
    if len(state.history) == 1:
        return f"Start · A wrapper picks features by trying them on the learner. {_start(task, state.history[0])}"
    if task.search == "annealing":
        return _flip_caption(task, state)
    heading = f"Round {len(state.history) - 1}"
    if task.search == "exhaustive":
        return f"{heading} · {_round_of_one_size(task, state)}"
    return f"{heading} · {_decision(task, state, scene.settings.threshold) if state.decided else _trials(task, state)}"


def _result(scene: WrapperScene, state: SearchState, outcome: Outcome) -> str:
    task, cost = scene.record.task, counted(outcome.evaluations, "subset")
    result = f"Selected {spelled(task, outcome.selected, 40)}, after trying {cost}. {verdict_on(task, outcome)}"
    if outcome.unseen is not None:
        return result + _overfitting(task, outcome)
    if missed := missed_subset(scene, state):
        better = f"{spelled(task, missed.subset, 30)}, with {percent(missed.score)}"
        return f"{result} Greedy search takes the best single step, so it missed {better}."
    return result


def _start(task: Task, start: Round) -> str:
    score = percent(start.held.score)
    if not start.held.subset:
        return f"With none, it predicts the commonest class, and is right {score} of the time."
    source = "a random subset, " if task.search == "annealing" else ""
    return f"With {source}{spelled(task, start.held.subset, 40)}, the {score_name(task)} is {score}."


def _round_of_one_size(task: Task, state: SearchState) -> str:
    held, now = state.before.held, state.history[-1]
    winner = f"{spelled(task, now.best.subset)}, with {percent(now.best.score)}"
    if not state.decided:
        tried = f"{counted(len(now.tried), 'subset')} of {counted(len(now.best.subset), 'feature')}"
        return f"Tried {tried}. The best is {winner}."
    if now.accepted:
        return f"The best so far is now {winner}.{_luck(now, 'first')}"
    return f"That does not beat {spelled(task, held.subset)}, with {percent(held.score)}."


def _trials(task: Task, state: SearchState) -> str:
    held, now, adding = state.before.held.subset, state.history[-1], task.search == "forward"
    tried = f"Tried {'adding' if adding else 'dropping'} {counted(len(now.tried), 'feature')}"
    if adding and held:
        tried += f" to {spelled(task, held, 20)}"
    if len(now.tried) > 1:
        tried += ", one at a time"
    names = spelled(task, tuple(flipped(held, trial.subset) for trial in now.tied))
    if len(now.tried) > 1 and now.best.score - min(trial.score for trial in now.tried) <= TIE:
        winner = "Each gives"
    elif len(now.tied) > 1:
        winner = f"The {'best' if adding else 'least missed'} are {names}, which tie at"
    else:
        winner = f"The best is {names}, with" if adding else f"The least missed is {names}, which leaves"
    return f"{tried}. {winner} {percent(now.best.score)}."


def _decision(task: Task, state: SearchState, threshold: float) -> str:
    held, now, adding = state.before.held, state.history[-1], task.search == "forward"
    name, change = spelled(task, (flipped(held.subset, now.best.subset),)), now.best.score - held.score
    if now.accepted:
        moved = f"{'rose' if change > 0 else 'fell'} from {percent(held.score)} to" if abs(change) > TIE else "stays at"
        verb, side = ("Added", "first") if adding else ("Dropped", "last")
        return f"{verb} {name}. The {score_name(task)} {moved} {percent(now.best.score)}.{_luck(now, side)}"
    size = f"{'gains' if change > 0 else 'loses'} {gap(change)}" if abs(change) > TIE else "gains nothing"
    needed = f"more than {out_of_100(threshold)}" if threshold else "something"
    rule = f"A feature must gain {needed} to join"
    if not adding:
        rule = f"That is more than the threshold of {out_of_100(threshold)}"
    return f"At best, {'adding' if adding else 'dropping'} {name} {size}. {rule}, so the search stops."


def _overfitting(task: Task, outcome: Outcome) -> str:
    if outcome.accuracy <= outcome.headline + TIE:
        return ""
    return f" The {score_name(task)}, {percent(outcome.accuracy)}, is optimistic: the search overfits it."


def _luck(now: Round, side: str) -> str:
    tied = len(now.tied)
    return f" It is the {side} of {tied:,} that tie, so the choice is luck." if tied > 1 else ""


def _flip_caption(task: Task, state: SearchState) -> str:
    held, now = state.before.held, state.history[-1]
    added, dropped = set(now.best.subset) - set(held.subset), set(held.subset) - set(now.best.subset)
    move = "Adding" if added else "Dropping"
    if added and dropped:
        move = f"Swapping {spelled(task, tuple(dropped))} for"
    flip = f"Flip {len(state.history) - 1} · {move} {spelled(task, tuple(added or dropped))}"
    loss = held.score - now.best.score
    if loss <= TIE:
        return f"{flip} gives {percent(now.best.score)}, which is {'better' if loss < -TIE else 'no worse'}: accepted."
    odds = acceptance(loss, now.temperature)
    chance = f"a {percent(odds)} chance" if odds >= 0.001 else "almost no chance"
    luck = "accepted" if now.accepted else "rejected"
    return f"{flip} loses {gap(loss)}. At temperature {number(now.temperature, 2)} that has {chance}: {luck}."
