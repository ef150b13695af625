"""Q-learning: off-policy TD control (Sutton and Barto, section 6.5).

    Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, ·) − Q(s, a)]

The target looks ahead to the best next action, whichever one the agent goes on to take. So it learns the values of the
best policy even while it explores. `sarsa.py` chooses its next action before the update, and looks ahead to that.
"""

from engine.algorithms.exploration import choose_action
from engine.algorithms.update import max_q, update
from engine.runtime.agent import Agent
from engine.runtime.environment import step


def q_learning(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    move = step(agent, state, action)
    ahead = 0.0 if move.done else max_q(agent, move.next_state)
    update(agent, move, target=move.reward + agent.gamma * ahead)
