"""The update that each move ends in, and the values that a target can look ahead to."""

from engine.runtime.agent import AVERAGE, CONSTANT, NO_ACTION, Agent, Move
from engine.runtime.recording import DIRECT, note_ahead, record_update
from engine.runtime.values import add_to_value, best_value, count_update, updates_of, value


def update(agent: Agent, move: Move, target: float, kind: int = DIRECT) -> float:
    """Q(s, a) ← Q(s, a) + α [target − Q(s, a)], for the move's state and action. Returns the TD error."""
    count_update(agent, move.state, move.action)
    alpha = step_size(agent, move)
    old = value(agent, move.state, move.action)
    td_error = target - old
    share = add_to_value(agent, move.state, move.action, alpha * td_error)
    record_update(agent, move, kind, alpha, old, target, td_error, old + alpha * td_error * share, share)
    return td_error


def step_size(agent: Agent, move: Move) -> float:
    """α: a constant, or 1/n, or one that falls slowly with the updates in the state."""
    if agent.settings.schedule == CONSTANT:
        return agent.settings.alpha
    if agent.settings.schedule == AVERAGE:
        return 1.0 / updates_of(agent, move.state, move.action)
    count = 1
    for action in range(len(agent.world.actions)):
        count += agent.memory.updates[move.state, action]
    return 60.0 / (59 + count)  # about 1 at first, and a half after 60 updates


# `note_ahead` passes a value through unchanged. It lets the screen show which number the target came from.


def q_value(agent: Agent, state: int, action: int) -> float:
    """Q(state, action)."""
    return note_ahead(agent, value(agent, state, action), state, action)


def max_q(agent: Agent, state: int) -> float:
    """The highest Q(state, a) of any action."""
    return note_ahead(agent, best_value(agent, state), state, NO_ACTION)


def state_value(agent: Agent, state: int) -> float:
    """V(state), in a prediction."""
    return note_ahead(agent, value(agent, state, 0), state, NO_ACTION)
