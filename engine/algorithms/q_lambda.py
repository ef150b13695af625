"""Watkins's Q(λ) (Sutton and Barto, section 12.10).

It is Q-learning, except that earlier moves share in each TD error, by their eligibility traces.
"""

from engine.algorithms.exploration import choose_action
from engine.algorithms.traces import drop_traces, update_earlier_moves
from engine.algorithms.update import max_q, update
from engine.runtime.agent import Agent
from engine.runtime.environment import step
from engine.runtime.values import best_value, value


def q_lambda(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    if value(agent, state, action) < best_value(agent, state):
        drop_traces(agent)  # what follows a move that is not greedy says nothing of the greedy policy
    move = step(agent, state, action)
    ahead = 0.0 if move.done else max_q(agent, move.next_state)
    td_error = update(agent, move, target=move.reward + agent.gamma * ahead)
    update_earlier_moves(agent, move, td_error)
