"""Grading an `update(q, step)` function, on settings and tables in which no mistake can hide.

Its values are random and of both signs, the row of the end is not zero, and α, γ and ε are nobody's defaults.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.algorithms.registry import Learns
from engine.homework import diagnosing, source
from engine.homework.evidence import Evidence, Store, TableLog, Transition, firm_updates
from engine.homework.examiner import Inference
from engine.homework.fitting import USUAL, Fit, Schedule
from engine.homework.journal import Bulletin
from engine.homework.mistakes import Mistake
from engine.homework.source import Place
from engine.homework.tables import Spaces
from engine.isolation import StudentError
from engine.run.update_function import Caller, Step, UpdateFunction, WrongCell, update_in
from engine.wording import plain

STATES, ACTIONS, MOVES, ENDING_CHANCE = 12, 4, 400, 0.1


class Trial(NamedTuple):
    alpha: float
    gamma: float
    epsilon: float
    mean: float  # of the values and the rewards
    spread: float


TRIALS = (Trial(0.37, 0.83, 0.23, 0, 5), Trial(0.11, 0.97, 0.41, -300, 100), Trial(0.73, 0.59, 0.07, 0.02, 0.01))


def probe(file: str, wanted: Learns) -> Bulletin:
    inference = Inference("q", len(TRIALS) * MOVES, (wanted,), wanted, schedule="as given")
    try:
        with np.errstate(all="ignore"):
            for trial in TRIALS:
                update = update_in(file)
                seen = _try(update, trial)
                if mistake := _mistake_in(seen, trial, wanted, _place_of(update, file)):
                    return Bulletin(inferences=[replace(inference, rules=(), mistake=mistake)], is_last=True)
    except WrongCell as error:
        mistake = Mistake.at("wrong-cell", f"{error.message.capitalize()}.", _place_of(update, file))
        return Bulletin(mistake=mistake, is_last=True)
    except StudentError as error:
        return Bulletin(error=error, is_last=True)
    return Bulletin(inferences=[inference], is_last=True)


def _try(update: UpdateFunction, trial: Trial) -> Evidence:
    """A walk through a world in which any move can lead anywhere."""
    generator, call, moves = np.random.default_rng(0), Caller(update), []
    q = generator.normal(trial.mean, trial.spread, (STATES + 1, ACTIONS))
    q[0], q[1, :2] = trial.mean, q[1].max()  # ties
    log = TableLog(q.ravel().tolist(), Spaces(STATES + 1, ACTIONS, ()))
    episode, state, action = 1, 0, 0
    for _ in range(MOVES):
        done, reward = generator.random() < ENDING_CHANCE, generator.normal(trial.mean / 10, trial.spread)
        then, next_action = int(generator.integers(STATES)), int(generator.integers(ACTIONS))
        after = (STATES, 0) if done else (then, next_action)
        q[state, action] = new = call(q, Step(state, action, reward, *after, done, *trial[:3]))
        move = Transition(episode, state, action, reward, after[0], done, trial.epsilon, -1, -1, after[1], then)
        move.stores.append(Store(state * ACTIONS + action, new))
        moves.append(move)
        episode, state, action = episode + done, then, next_action
    return log.enter(moves, 1, None).evidence


def _mistake_in(seen: Evidence, trial: Trial, wanted: Learns, place: Place) -> Mistake | None:
    right = Fit(USUAL[wanted], trial.gamma, trial.alpha)
    if not (misses := right.misses(seen, trial.alpha)).any():
        return None
    name, text, clue = _explained(seen, trial, wanted, place.file)
    if name is None:
        return None
    at = int((misses & seen["ended"] if name in ("ignores-done", "wrong-ending") else misses).argmax())
    move, ahead = seen[at], right.ahead(seen)[at]
    expected = move["old"] + trial.alpha * (move["reward"] + trial.gamma * ahead - move["old"])
    given = {"Q": move["old"], "r": move["reward"], "next value": ahead, "α": trial.alpha, "γ": trial.gamma}
    numbers = ", ".join(f"{symbol} {plain(number, 6)}" for symbol, number in given.items())
    example = (
        f"with {numbers} it gave {plain(move['new'], 6)}, where {right.lookahead.rule.title} gives {plain(expected, 6)}"
    )
    return replace(Mistake.at(name, text, place, clue), example=example)


def _explained(seen: Evidence, trial: Trial, wanted: Learns, file: str) -> tuple[str | None, str, str]:
    """There is no mistake if the rule only lets its α or its ε decay."""
    updates = firm_updates(seen)
    if not len(updates):
        return "never-updates", "It always gives the old value back.", ""
    found = diagnosing.diagnose(updates, [trial.gamma, trial.alpha, *source.shares_in(file)], wanted)
    found = diagnosing.with_settings(diagnosing.against(found, wanted), [trial.alpha], [trial.gamma])
    if found.mistake or not found.fits:
        return found.mistake or "no-rule-fits", found.text or diagnosing.NO_FIT, found.clue
    fit = found.fits[0]
    if len(updates) < 0.9 * len(seen) or (seen["new"] == seen["old"])[seen["ended"]].all():
        return "move-skipped", "It gives the old value back for some moves whose TD error is not 0.", ""
    if fit.lookahead.of is None and (epsilon := diagnosing.constant_epsilon(updates, fit)) is not None:
        return (
            "hard-coded-epsilon",
            f"The mean is taken with ε {plain(epsilon)}, although epsilon is {trial.epsilon}.",
            "",
        )
    if fit.schedule is Schedule.BY_EPISODE:
        return "no-rule-fits", "Its step size is not step.alpha, and does not simply decay.", ""
    return None, "", ""


def _place_of(update: UpdateFunction, file: str) -> Place:
    """Of the statement that works out the new value."""
    code = getattr(update, "__code__", None)
    if code is None:
        return Place(file, 1)
    last = max(line for *_, line in code.co_lines() if line)
    found = source.find(code.co_filename, r"^(return|q\[.*=).*[-+*]|[-+]=", before=last)
    return found if found and found.line >= code.co_firstlineno else Place(code.co_filename, last)
