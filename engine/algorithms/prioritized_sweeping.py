"""Prioritized sweeping (Sutton and Barto, section 8.4): planning that works backward from whatever has changed.

Dyna-Q replays moves at random, and most have nothing to teach. Here a move waits in a queue, with the size of its TD
error as its priority. Updating one may make the moves that lead to its state wrong, so those are queued next.
"""

from engine.algorithms.dyna_q import learn_from
from engine.algorithms.exploration import choose_action
from engine.runtime.agent import Agent
from engine.runtime.environment import step
from engine.runtime.memory import recall
from engine.runtime.model import replay
from engine.runtime.recording import PLANNED
from engine.runtime.sweeping import (
    NO_SLOT,
    add_to_chained_model,
    dequeue,
    enqueue,
    first_leading_to,
    is_queue_empty,
    next_in_chain,
)
from engine.runtime.values import best_value, value


def prioritized_sweeping(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    move = step(agent, state, action)
    queue_if_wrong(agent, add_to_chained_model(agent, move))
    for _ in range(agent.settings.planning):
        if is_queue_empty(agent):
            break
        urgent = replay(agent, dequeue(agent))
        learn_from(agent, urgent, PLANNED)
        slot = first_leading_to(agent, urgent.state)
        while slot != NO_SLOT:
            queue_if_wrong(agent, slot)
            slot = next_in_chain(agent, slot)


def queue_if_wrong(agent: Agent, slot: int) -> None:
    move = recall(agent, slot)
    ahead = 0.0 if move.done else best_value(agent, move.next_state)
    priority = abs(move.reward + agent.gamma * ahead - value(agent, move.state, move.action))
    if priority > agent.settings.theta:
        enqueue(agent, slot, priority)
