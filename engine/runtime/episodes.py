"""What happens between a rule's moves: beginning a run, ending an episode, and measuring it."""

import math

from engine.runtime.agent import EVALUATION, LENGTH, NO_ACTION, RETURN, TRUNCATIONS, Agent
from engine.runtime.environment import draw_move, draw_start, episode_is_over
from engine.runtime.random_numbers import scramble
from engine.runtime.recording import is_at_breakpoint
from engine.runtime.values import greedy_action, has_diverged, look_at, value


def begin_run(agent: Agent, seed: int) -> None:
    now = agent.now
    now.step = now.episode = now.length = now.kept = now.curve_shift = now.met = 0
    now.score = 0.0
    now.random, now.epsilon = seed, agent.settings.first_epsilon
    now.random = scramble(now.random)  # apart, since only as a field is it unsigned when compiled
    begin_episode(agent)


def begin_episode(agent: Agent) -> None:
    agent.now.state, agent.now.action = draw_start(agent), NO_ACTION
    look_at(agent, agent.now.state)


def has_finished(agent: Agent) -> bool:
    return agent.now.episode >= agent.recorder.last_episode or has_diverged(agent)


def finish_move(agent: Agent) -> bool:
    """Begin the next episode if this one is over. True if training should stop here."""
    if not episode_is_over(agent):
        return has_diverged(agent) or is_at_breakpoint(agent)
    if curve_is_full(agent) or is_due_for_evaluation(agent):
        return True  # and leave the episode to `end_episode`
    count_episode(agent)
    return has_finished(agent) or is_at_breakpoint(agent)


def end_episode(agent: Agent) -> None:
    """With the rare work that `finish_move` leaves out, since that is compiled into every copy of the loop."""
    if curve_is_full(agent):
        halve_curve(agent)
    if is_due_for_evaluation(agent):
        agent.recorder.episode_log[agent.recorder.run[0], log_row(agent), EVALUATION] = evaluate(agent)
    count_episode(agent)


def curve_is_full(agent: Agent) -> bool:
    return agent.now.episode >> agent.now.curve_shift == len(agent.memory.curve)


def is_due_for_evaluation(agent: Agent) -> bool:
    every, left = agent.recorder.evaluate_every, agent.recorder.last_episode - 1 - agent.now.episode
    return bool(every > 0 and left >= 0 and left % every == 0)


def count_episode(agent: Agent) -> None:
    """And begin the next."""
    now, settings, curve, log = agent.now, agent.settings, agent.memory.curve, agent.recorder.episode_log
    point = now.episode >> now.curve_shift
    curve[point, RETURN] += now.score
    curve[point, LENGTH] += now.length
    curve[point, TRUNCATIONS] += now.state != agent.world.end
    if log_row(agent) < log.shape[1]:
        run, row, sums = agent.recorder.run[0], log_row(agent), agent.recorder.early_episodes >= 0
        log[run, row, RETURN] = now.score + (log[run, row, RETURN] if sums else 0.0)
        log[run, row, LENGTH] = now.length + (log[run, row, LENGTH] if sums else 0.0)
    now.episode += 1
    now.epsilon = max(now.epsilon * settings.epsilon_decay, settings.epsilon_min)
    now.last_score, now.score, now.length = now.score, 0.0, 0
    begin_episode(agent)


def halve_curve(agent: Agent) -> None:
    """Merge neighbouring bins, so that a run of any length keeps a curve of one size."""
    curve = agent.memory.curve
    for point in range(len(curve)):
        for column in range(curve.shape[1]):
            merged = 2 * point < len(curve)
            curve[point, column] = curve[2 * point, column] + curve[2 * point + 1, column] if merged else 0.0
    agent.now.curve_shift += 1


def log_row(agent: Agent) -> int:
    early = agent.recorder.early_episodes
    return agent.now.episode if early < 0 else int(agent.now.episode >= early)


def evaluate(agent: Agent) -> float:
    return rms_error(agent) if agent.settings.predicts else greedy_return(agent)


def rms_error(agent: Agent) -> float:
    """Over the states that have an exact value."""
    squares = counted = 0.0
    for state in range(agent.world.end):
        if math.isfinite(agent.recorder.reference[state]):
            look_at(agent, state)
            error = value(agent, state, 0) - agent.recorder.reference[state]
            squares += error * error
            counted += 1
    return math.sqrt(squares / counted) if counted else math.nan


def greedy_return(agent: Agent) -> float:
    """Of a trial episode without exploring or learning, which leaves the run's random numbers alone.

    NaN if it fails to end.
    """
    now, world = agent.now, agent.world
    random, now.random = now.random, scramble(now.random)
    state, total = draw_start(agent), 0.0
    # Without drift, a walk that is longer than there are states is a loop.
    for _ in range(agent.settings.max_steps if len(world.thresholds) or world.is_endless else world.end):
        look_at(agent, state)
        move = draw_move(agent, state, greedy_action(agent, state), 0)
        state, total = move.next_state, total + move.reward
        if move.done:
            break
    now.random = random
    return total if state == world.end or world.is_endless else math.nan
