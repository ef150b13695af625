"""The words that stages introduce, each in a sentence or two for someone who knows only those before it."""

import re
from typing import NamedTuple

from engine.algorithms.registry import Q_LEARNING, SARSA


class Word(NamedTuple):
    title: str
    pattern: str  # how it appears in a text
    meaning: str


WORDS = {
    "reward": Word("reward", "rewards?", "The number that one move pays. Below 0, it is a cost."),
    "episode": Word("episode", "episodes?", "One trip, from the start until a flag, a pit or the clock ends it."),
    "return": Word("return", "returns?", "All the rewards of one episode, added up."),
    "agent": Word("agent", "agent", "The pink one, who learns from rewards and from nothing else."),
    "value": Word("value", "values?|V", "The return that the agent expects from a cell onward."),
    "q-value": Word("Q-value", "Q-values?|Q", "The value of one move from a cell, written on that side of it."),
    "greedy": Word("greedy", "greedy", "Always taking the move with the highest Q-value, which the arrows show."),
    "policy": Word("policy", "policy", "A move for every cell: all the arrows together."),
    "run": Word("run", "runs?", "One agent's whole training, from knowing nothing to its last episode."),
    "seed": Word("seed", "seeds?", "The number that fixes a run's luck. A score over many seeds is no fluke."),
    "late-return": Word("late return", "late return", "The mean return over the last fifth of a run's episodes."),
    "update": Word("update", "updates?", "One change to one value, made after a move."),
    "target": Word("target", "targets?", "What a move turned out to be worth: its reward + the value ahead."),
    "td-error": Word("TD error", "TD errors?", "The surprise: the target minus the old value."),
    "alpha": Word("α, alpha", "α|alpha", "The step size: how much of the way to its target a value moves."),
    "gamma": Word("γ, gamma", "γ|gamma|discount", "The discount: each move of delay multiplies a reward by γ."),
    "slip": Word("slip", "slips?", "The chance that a move goes sideways instead."),
    "epsilon": Word("ε, epsilon", "ε|epsilon", "The chance of exploring: a random move in place of the best one."),
    "decay": Word("decay", "decay", "After each episode, ε is multiplied by this."),
    "optimism": Word(
        "optimism", "optimism|optimist(?:ic)?|q0", "Starting all values high, so untried moves look best."
    ),
    "double-q-learning": Word(
        "Double Q", "Double Q(?:-learning)?", "Two tables: one picks the best move, the other values it."
    ),
    Q_LEARNING.agent: Word("Q-learning", "Q-learning", "The rule whose target looks ahead to the best next move."),
    SARSA.agent: Word("SARSA", "SARSA", "The rule whose target looks ahead to the next move really made."),
    "on-policy": Word("on-policy", "on-policy", "Learning the values of what you really do, random moves and all."),
    "off-policy": Word("off-policy", "off-policy", "Learning the values of the best policy while following another."),
    "n-step": Word("n-step", "n-step", "A target made of the next n rewards, and then the value ahead."),
    "model": Word("model", "model", "Knowledge of where each move leads and what it pays."),
    "sweep": Word("sweep", "sweeps?", "Working out every cell's value once, from a model, without moving."),
    "planning": Word("planning", "planning", "Updates from remembered moves, so many after each real one."),
    "state": Word("state", "states?", "All that matters now: the cell, what is held, who is where."),
    "features": Word(
        "features", "features?", "Things that cells have in common. Learning one teaches all that share it."
    ),
}
# The longest first, so that Q-learning is not taken for Q.
_LONGEST_FIRST = sorted(WORDS, key=lambda name: -len(name))
_ANY = re.compile("|".join(rf"(?<![\w-])({WORDS[name].pattern})(?![\w-])" for name in _LONGEST_FIRST), re.IGNORECASE)


def words_in(text: str) -> list[tuple[str, int, int]]:
    """Each one's name, and where it begins and ends."""
    return [(_LONGEST_FIRST[(match.lastindex or 1) - 1], *match.span()) for match in _ANY.finditer(text)]
