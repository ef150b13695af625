"""Dyna-Q+ (Sutton and Barto, section 8.3): Dyna-Q that grows curious about what it has not tried for a long time.

    Q(s, a) ← Q(s, a) + α [r + κ √τ + γ max Q(s′, ·) − Q(s, a)],  in planning only

τ counts the real moves since that action was last tried there, or since the run began.
"""

import math

from engine.algorithms.dyna_q import learn_from
from engine.algorithms.exploration import choose_action
from engine.algorithms.update import max_q, update
from engine.runtime.agent import Agent, Move
from engine.runtime.environment import is_action, step
from engine.runtime.model import add_to_model, draw_from_model, is_filled, slot_for
from engine.runtime.recording import DIRECT, PLANNED, note_rewards


def dyna_q_plus(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    move = step(agent, state, action)
    learn_from(agent, move, DIRECT)
    imagine_staying_put(agent, state)
    add_to_model(agent, move)
    agent.memory.last_tried[state, action] = agent.now.step
    for _ in range(agent.settings.planning):
        plan_with_bonus(agent, draw_from_model(agent))


def imagine_staying_put(agent: Agent, state: int) -> None:
    """An action that has never been tried must be in the model, or it could earn no bonus."""
    for action in range(len(agent.world.actions)):
        if is_action(agent, state, action) and not is_filled(agent, state, slot_for(agent, state, action)):
            add_to_model(agent, Move(state, action, 0.0, state, False, 0, 0))


def plan_with_bonus(agent: Agent, move: Move) -> None:
    tau = agent.now.step - agent.memory.last_tried[move.state, move.action]
    reward = move.reward + agent.settings.kappa * math.sqrt(tau)
    note_rewards(agent, reward, agent.gamma, 1)
    ahead = 0.0 if move.done else max_q(agent, move.next_state)
    update(agent, move, target=reward + agent.gamma * ahead, kind=PLANNED)
