"""Naming what is wrong when a move changes a value other than its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.homework.evidence import Block
from engine.homework.mistakes import MANY_VALUES, Mistake

MOST = 0.8


def stray_mistake(block: Block, tries: Sequence[int]) -> Mistake:
    """`tries` says how often each cell's move has been made."""
    seen, first = block.evidence, block.strays[0]
    at, state, action = np.array([stray[:3] for stray in block.strays]).T
    moves, width = seen[at], seen["row"].shape[1]
    same_state, same_action = state == moves["state"], action == moves["action"]
    each = max(Counter(at.tolist()).values())
    episode_starts = seen["state"][np.searchsorted(seen["episode"], moves["episode"])]
    own = "It should change only the value of the state that was left and the action that was taken."
    patterns = (
        (
            same_action & (each >= len(tries) // width - 1),
            "shared-rows",
            "One update changes every state, because all the rows are one list, as [[0] * n] * m makes them.",
        ),
        (same_state & (each == width - 1), "wrong-cell", f"The update changes the state's whole row. {own}"),
        (
            (state == moves["next_state"]) & (each == 1),
            "wrong-cell",
            f"The update is written to the next state. {own}",
        ),
        (same_state & (each == 1), "wrong-cell", f"The update is written to another action than the one taken. {own}"),
        (
            (state == episode_starts) & same_action & (each == 1),
            "state-not-advanced",
            "Every update is written to the episode's first state. Set the state to the next state after each move.",
        ),
        (
            np.take(tries, state * width + action) > 0,
            MANY_VALUES,
            "It updates earlier moves, as Monte Carlo, traces and planning do. Only one-step rules are checked.",
        ),
    )
    named = ((name, text) for holds, name, text in patterns if holds.mean() >= MOST)
    name, text = next(named, ("wrong-cell", f"The update is written to the wrong place. {own}"))
    move = seen[first.move]
    example = (
        f"action {move['action']} led from state {move['state']} to {move['next_state']}, "
        f"and Q[{first.state}, {first.action}] changed"
    )
    return replace(Mistake.at(name, text, first.place), step=int(move["step"]), example=example)
