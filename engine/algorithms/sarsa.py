"""SARSA: on-policy TD control (Sutton and Barto, section 6.4).

    Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)]

The target looks ahead to the next action that the agent will really take, which may be an exploring one. So it learns
the values of the policy that it follows, mistakes included. `q_learning.py` looks ahead to the best action instead.
"""

from engine.algorithms.exploration import choose_action, choose_next_action
from engine.algorithms.update import q_value, update
from engine.runtime.agent import Agent
from engine.runtime.environment import step


def sarsa(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)  # the last move's next_action, unless the episode has just begun
    move = step(agent, state, action)
    next_action = choose_next_action(agent, move)
    ahead = 0.0 if move.done else q_value(agent, move.next_state, next_action)
    update(agent, move, target=move.reward + agent.gamma * ahead)
