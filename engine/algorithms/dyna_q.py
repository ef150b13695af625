"""Dyna-Q (Sutton and Barto, section 8.2): Q-learning that also learns from moves that it remembers.

Its model keeps the latest move for each state and action. Each state has a block of slots, which fill in order.
"""

from engine.algorithms.exploration import choose_action
from engine.algorithms.update import max_q, update
from engine.runtime.agent import Agent, Move
from engine.runtime.environment import step
from engine.runtime.memory import recall, remember
from engine.runtime.random_numbers import below
from engine.runtime.recording import DIRECT, PLANNED, note_move


def dyna_q(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    move = step(agent, state, action)
    learn_from(agent, move, DIRECT)
    add_to_model(agent, move)
    for _ in range(agent.settings.planning):
        learn_from(agent, draw_from_model(agent), PLANNED)


def learn_from(agent: Agent, move: Move, kind: int) -> None:
    ahead = 0.0 if move.done else max_q(agent, move.next_state)
    update(agent, move, target=move.reward + agent.gamma * ahead, kind=kind)


def add_to_model(agent: Agent, move: Move) -> None:
    memory, now = agent.memory, agent.now
    block, tried = move.state * len(agent.world.actions), memory.tried[move.state]
    if tried == 0:
        memory.seen[now.kept] = move.state
        now.kept += 1
    index = 0
    while index < tried and recall(agent, block + index).action != move.action:
        index += 1
    memory.tried[move.state] = max(tried, index + 1)
    remember(agent, block + index, move)


def draw_from_model(agent: Agent) -> Move:
    """A state that has been seen, then an action that has been tried there."""
    memory, now = agent.memory, agent.now
    state = memory.seen[below(now, now.kept)]
    move = recall(agent, state * len(agent.world.actions) + below(now, memory.tried[state]))
    note_move(agent, move)
    return move
