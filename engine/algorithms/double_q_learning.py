"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, section 6.7).

    Q₁(s, a) ← Q₁(s, a) + α [r + γ Q₂(s′, argmax Q₁(s′, ·)) − Q₁(s, a)],  or the other way round

One table picks the next action and the other values it, so a lucky estimate does not vouch for itself. The agent acts
on the mean of the two.
"""

from engine.algorithms.exploration import any_best_action, choose_action
from engine.algorithms.update import q_value, update
from engine.runtime.agent import Agent, Values
from engine.runtime.environment import step
from engine.runtime.random_numbers import below
from engine.runtime.recording import FIRST_HALF
from engine.runtime.values import count_update, set_value, value


def double_q_learning(agent: Agent, state: int) -> None:
    def seeing(values: Values) -> Agent:
        return Agent(agent.world, agent.gamma, agent.settings, values, agent.memory, agent.recorder, agent.now)

    action = choose_action(agent, state)
    move = step(agent, state, action)
    coin = below(agent.now, 2)
    picker, valuer = seeing(table_of(agent, coin)), seeing(table_of(agent, 1 - coin))
    best = any_best_action(picker, move.next_state)
    ahead = 0.0 if move.done else q_value(valuer, move.next_state, best)
    count_update(agent, state, action)
    update(picker, move, target=move.reward + agent.gamma * ahead, kind=FIRST_HALF + coin)
    set_value(agent, state, action, (value(picker, state, action) + value(valuer, state, action)) / 2)


def table_of(agent: Agent, table: int) -> Values:
    first, last = table * len(agent.values.q), (table + 1) * len(agent.values.q)
    return Values(agent.memory.halves[first:last], agent.memory.half_updates[first:last], None)
