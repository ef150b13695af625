"""Reading and changing values. Rules and exploration know a table, or features, only through these functions.

A function that takes `features` apart from the agent does so for the compiler, which then leaves their code out of a
table's loop.
"""

import math

from engine.events import DIVERGED, FLIPPED
from engine.runtime.agent import ActionSet, Agent, Features
from engine.runtime.linear import follow_gradient, weighted_sum


def value(agent: Agent, state: int, action: int) -> float:
    """Q(state, action). A prediction has one value for a state, V, whatever the action."""
    q: float = agent.values.q[state, column_of(agent, action)]
    return q


def updates_of(agent: Agent, state: int, action: int) -> int:
    count: int = agent.values.updates[state, column_of(agent, action)]
    return count


def count_update(agent: Agent, state: int, action: int) -> None:
    agent.values.updates[state, column_of(agent, action)] += 1


def set_value(agent: Agent, state: int, action: int, new: float) -> None:
    is_watched = agent.recorder.on and agent.recorder.states[state]
    arrow = greedy_action(agent, state) if is_watched else 0
    agent.values.q[state, column_of(agent, action)] = new
    if is_watched and greedy_action(agent, state) != arrow:
        agent.recorder.latest[0]["events"] |= FLIPPED


def add_to_value(agent: Agent, state: int, action: int, change: float) -> float:
    """Returns the share of the change that this value got. With features, other states get shares too."""
    return _add_to_value(agent, agent.values.features, state, action, change)


def _add_to_value(agent: Agent, features: Features | None, state: int, action: int, change: float) -> float:
    if features is None:
        set_value(agent, state, action, value(agent, state, action) + change)
        return 1.0
    watches_arrows = agent.recorder.on and agent.recorder.stop_on & FLIPPED != 0
    if watches_arrows:
        _has_an_arrow_turned(agent)
    if not abs(value(agent, state, action) + change) <= features.largest_value:
        agent.now.met |= DIVERGED
    follow_gradient(features, state, column_of(agent, action), change)
    if watches_arrows and _has_an_arrow_turned(agent):
        agent.recorder.latest[0]["events"] |= FLIPPED
    _work_out(agent, features, agent.now.state, column_of(agent, action))
    share: float = features.shares[state]
    return share


def _has_an_arrow_turned(agent: Agent) -> bool:
    """In a watched state, since it was last looked at."""
    has_turned = False
    for state in range(agent.world.end):
        if agent.recorder.states[state]:
            arrow = greedy_action(agent, state)
            look_at(agent, state)
            has_turned |= greedy_action(agent, state) != arrow
    return has_turned


def look_at(agent: Agent, state: int) -> None:
    """Make a state's values ready to read. Those of the state that the agent stands in always are."""
    _look_at(agent, agent.values.features, state)


def _look_at(agent: Agent, features: Features | None, state: int) -> None:
    if features is not None:
        for column in range(len(agent.world.actions)):
            _work_out(agent, features, state, column)


def _work_out(agent: Agent, features: Features, state: int, column: int) -> None:
    if agent.values.q[state, column] != -math.inf:
        agent.values.q[state, column] = weighted_sum(features, state, column)


def has_diverged(agent: Agent) -> bool:
    return agent.values.features is not None and agent.now.met & DIVERGED != 0


def reset_weights(features: Features | None) -> None:
    if features is not None:
        for column in range(len(features.weights)):
            for feature in range(features.weights.shape[1]):
                features.weights[column, feature] = features.first_weights[column, feature]


def column_of(agent: Agent, action: int) -> int:
    return 0 if agent.settings.predicts else action


def best_value(agent: Agent, state: int) -> float:
    best = value(agent, state, 0)
    for action in range(1, len(agent.world.actions)):
        if value(agent, state, action) > best:
            best = value(agent, state, action)
    return best


def best_actions(agent: Agent, state: int) -> ActionSet:
    best, tied = best_value(agent, state), 0
    for action in range(len(agent.world.actions)):
        tied |= (value(agent, state, action) >= best) << action
    return tied


def greedy_action(agent: Agent, state: int) -> int:
    """The first of the best actions."""
    first = 0
    for action in range(1, len(agent.world.actions)):
        if value(agent, state, action) > value(agent, state, first):
            first = action
    return first
