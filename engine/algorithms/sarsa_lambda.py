"""SARSA(λ) (Sutton and Barto, section 12.7). For a fixed policy it learns V, and is TD(λ) (section 12.2).

It is SARSA, except that earlier moves share in each TD error, by their eligibility traces.
"""

from engine.algorithms.exploration import choose_action, choose_next_action
from engine.algorithms.traces import update_earlier_moves
from engine.algorithms.update import q_value, update
from engine.runtime.agent import Agent
from engine.runtime.environment import step


def sarsa_lambda(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    move = step(agent, state, action)
    next_action = choose_next_action(agent, move)
    ahead = 0.0 if move.done else q_value(agent, move.next_state, next_action)
    td_error = update(agent, move, target=move.reward + agent.gamma * ahead)
    update_earlier_moves(agent, move, td_error)
