"""Replacing eligibility traces (Sutton and Barto, chapter 12).

The live traces are a list, oldest first, so a move costs as much as there are of them, whatever the level's size.
"""

from engine.algorithms.update import step_size
from engine.runtime.agent import LARGEST_VALUE, Agent, Move
from engine.runtime.environment import episode_is_over
from engine.runtime.memory import recall, remember
from engine.runtime.recording import TRACED, record_update
from engine.runtime.values import column_of, set_value, value

FAINTEST_TRACE = 1e-4


def update_earlier_moves(agent: Agent, move: Move, td_error: float) -> None:
    """Fade each earlier move's trace by γλ, and add α × TD error × trace to its value. This move's trace becomes 1."""
    if abs(td_error) > LARGEST_VALUE:
        raise OverflowError  # rules without traces only average, so only these can feed on their own errors
    live = agent.now.kept
    drop_traces(agent)
    for slot in range(live):
        earlier, trace = recall(agent, slot), agent.memory.weights[slot] * agent.settings.trace_decay
        is_replaced = earlier.state == move.state and column_of(agent, earlier.action) == column_of(agent, move.action)
        if trace >= FAINTEST_TRACE and not is_replaced:
            alpha, old = step_size(agent, earlier), value(agent, earlier.state, earlier.action)
            new = old + alpha * td_error * trace
            set_value(agent, earlier.state, earlier.action, new)
            record_update(agent, earlier, TRACED, alpha, old, old + td_error * trace, td_error, new, trace)
            keep_trace(agent, earlier, trace)
    keep_trace(agent, move, 1.0)
    if episode_is_over(agent):
        drop_traces(agent)


def keep_trace(agent: Agent, move: Move, trace: float) -> None:
    remember(agent, agent.now.kept, move)
    agent.memory.weights[agent.now.kept] = trace
    agent.now.kept += 1


def drop_traces(agent: Agent) -> None:
    agent.now.kept = 0
