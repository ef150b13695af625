"""Dyna-Q (Sutton and Barto, section 8.2): Q-learning that also learns from moves that it remembers.

Its model keeps the latest move for each state and action.
"""

from engine.algorithms.exploration import choose_action
from engine.algorithms.update import max_q, update
from engine.runtime.agent import Agent, Move
from engine.runtime.environment import step
from engine.runtime.model import add_to_model, draw_from_model
from engine.runtime.recording import DIRECT, PLANNED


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
