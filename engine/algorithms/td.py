"""TD(0): predicting the values of a fixed policy (Sutton and Barto, section 6.1).

    V(s) ← V(s) + α [r + γ V(s′) − V(s)]

It learns how good a policy is, and never changes it.
"""

from engine.algorithms.exploration import choose_action, choose_next_action
from engine.algorithms.update import state_value, update
from engine.runtime.agent import Agent
from engine.runtime.environment import step


def td(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    move = step(agent, state, action)
    choose_next_action(agent, move)  # as n-step TD and TD(λ) do, so that a seed gives all three the same episodes
    ahead = 0.0 if move.done else state_value(agent, move.next_state)
    update(agent, move, target=move.reward + agent.gamma * ahead)
