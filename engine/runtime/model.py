"""A model of the level: the latest move for each state and action that has been tried.

Each state has a block of slots, which fill in order.
"""

from engine.runtime.agent import Agent, Move
from engine.runtime.memory import recall, remember
from engine.runtime.random_numbers import below
from engine.runtime.recording import note_move


def slot_for(agent: Agent, state: int, action: int) -> int:
    """Where the model has this action, or will put it."""
    slot = block = state * len(agent.world.actions)
    while slot < block + agent.memory.tried[state] and recall(agent, slot).action != action:
        slot += 1
    return slot


def is_filled(agent: Agent, state: int, slot: int) -> bool:
    return bool(slot < state * len(agent.world.actions) + agent.memory.tried[state])


def add_to_model(agent: Agent, move: Move) -> None:
    memory, now, slot = agent.memory, agent.now, slot_for(agent, move.state, move.action)
    if memory.tried[move.state] == 0:
        memory.seen[now.kept] = move.state
        now.kept += 1
    memory.tried[move.state] += not is_filled(agent, move.state, slot)
    remember(agent, slot, move)


def draw_from_model(agent: Agent) -> Move:
    """A state that has been seen, then an action that has been tried there."""
    memory, now = agent.memory, agent.now
    state = memory.seen[below(now, now.kept)]
    return replay(agent, state * len(agent.world.actions) + below(now, memory.tried[state]))


def replay(agent: Agent, slot: int) -> Move:
    """A move of the model, to learn from."""
    move = recall(agent, slot)
    note_move(agent, move)
    return move
