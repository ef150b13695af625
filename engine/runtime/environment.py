"""The world's side of a move."""

from engine.events import FELL, NOISY
from engine.runtime.agent import Agent, Move
from engine.runtime.random_numbers import below, normal, weighted
from engine.runtime.recording import record_move
from engine.runtime.values import look_at


def step(agent: Agent, state: int, action: int) -> Move:
    """Take an action. The agent then stands in the next state."""
    now = agent.now
    move = draw_move(agent, state, action, now.reason)
    agent.memory.visits[state] += 1
    if agent.settings.bonus > 0:
        agent.memory.tries[state, action] += 1
    now.state = move.next_state
    look_at(agent, move.next_state)
    now.step += 1
    now.length += 1
    now.score += move.reward
    now.met |= move.events
    record_move(agent, move, episode_is_over(agent))
    return move


def episode_is_over(agent: Agent) -> bool:
    """Whether the latest move ended the episode, or the step limit truncates it here."""
    return agent.now.state == agent.world.end or agent.now.length >= agent.settings.max_steps


def draw_move(agent: Agent, state: int, action: int, reason: int) -> Move:
    """Look up what the action does, drawing at random wherever the level leaves that to chance."""
    world = agent.world
    row = state
    for change in world.wall_changes:
        row += world.end if agent.now.step - agent.now.length >= change else 0
    outcome = weighted(agent.now, world.thresholds, row)
    entry = (row * (len(world.thresholds) + 1) + outcome) * len(world.actions) + action
    events, reward, next_state = world.events[entry] | reason, world.reward[entry], world.next_state[entry]
    if events & (NOISY | FELL):
        if events & NOISY:
            reward += world.reward_sd[entry] * normal(agent.now)
        if next_state > world.end:  # no state, but any start
            next_state = draw_start(agent)
    return Move(state, action, reward, next_state, next_state == world.end, outcome, events)


def draw_start(agent: Agent) -> int:
    starts = agent.world.starts
    start: int = starts[0 if len(starts) == 1 else below(agent.now, len(starts))]
    return start


def is_action(agent: Agent, state: int, action: int) -> bool:
    return bool(agent.world.allowed[state] >> action & 1)
