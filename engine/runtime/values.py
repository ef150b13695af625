"""Reading and changing values. Rules and exploration know a table only through these functions."""

from engine.events import FLIPPED
from engine.runtime.agent import ActionSet, Agent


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
