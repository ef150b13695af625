"""Going from one seed's run to the next without leaving compiled code."""

from typing import NamedTuple

from engine.runtime.agent import EVALUATION, Agent, Array
from engine.runtime.episodes import begin_run, evaluate, has_finished
from engine.runtime.sweeping import NO_SLOT
from engine.runtime.values import greedy_action, has_diverged, look_at, reset_weights, value

NO_RUN = -1
EPISODES, SCORE = range(2)  # the columns of SeedBatch.mark_log, before EVALUATION


class SeedBatch(NamedTuple):
    """Runs of consecutive seeds, which two agents share out, and what each run leaves behind."""

    first_seed: int
    blank_q: Array
    begun: Array  # one count
    marks: Array  # the steps at which to write down how a run stands; the last, if there are any, ends it
    evaluate_every: int  # marks between evaluations, or 0
    steps: Array  # this and the rest are by run; a run that is not finished has 0
    episodes: Array
    diverged: Array
    passed: Array  # how many marks
    mark_log: Array
    policies: Array  # each state's greedy action
    values: Array  # of a prediction


def keep_busy(agent: Agent, batch: SeedBatch) -> None:
    """If the agent is free, start it on the next run, if there is one."""
    run = agent.recorder.run
    if run[0] != NO_RUN and (pass_mark(agent, batch, run[0]) or has_finished(agent)):
        hand_in(agent, batch, run[0])
        run[0] = NO_RUN
    if run[0] == NO_RUN and batch.begun[0] < len(batch.steps):
        run[0] = batch.begun[0]
        batch.begun[0] += 1
        forget(agent, batch.blank_q)
        begin_run(agent, batch.first_seed + run[0])


def moves_to_mark(agent: Agent, batch: SeedBatch, most: int) -> int:
    run = agent.recorder.run[0]
    if run == NO_RUN or len(batch.marks) == 0:
        return most
    left: int = batch.marks[batch.passed[run]] - agent.now.step
    return min(most, left)


def pass_mark(agent: Agent, batch: SeedBatch, run: int) -> bool:
    """If the run stands on one. True if that was the last."""
    if moves_to_mark(agent, batch, 1) > 0:
        return False
    log, mark, every = batch.mark_log, batch.passed[run], batch.evaluate_every
    log[run, mark, EPISODES], log[run, mark, SCORE] = agent.now.episode, agent.now.score
    batch.passed[run] += 1
    if every and (len(batch.marks) - 1 - mark) % every == 0:
        log[run, mark, EVALUATION] = evaluate(agent)
    return bool(mark + 1 == len(batch.marks))


def hand_in(agent: Agent, batch: SeedBatch, run: int) -> None:
    batch.episodes[run], batch.diverged[run] = agent.now.episode, has_diverged(agent)
    batch.steps[run], agent.now.step = agent.now.step, 0
    for state in range(agent.world.end):
        look_at(agent, state)
        batch.policies[run, state] = greedy_action(agent, state)
    for state in range(batch.values.shape[1]):
        batch.values[run, state] = value(agent, state, 0)


def forget(agent: Agent, blank_q: Array) -> None:
    """Clear the tables that bear on learning."""
    values, memory, actions = agent.values, agent.memory, len(agent.world.actions)
    for row in range(len(blank_q)):
        for action in range(actions):
            values.q[row, action], values.updates[row, action] = blank_q[row, action], 0
    for row in range(len(memory.halves)):
        for action in range(actions):
            memory.halves[row, action], memory.half_updates[row, action] = blank_q[row % len(blank_q), action], 0
    reset_weights(values.features)
    fill(memory.tried, 0)
    fill(memory.queue, 0)
    fill(memory.places, 0)
    fill(memory.priorities, 0)
    fill(memory.chains, NO_SLOT)
    for action in range(actions):
        for state in range(len(memory.tries)):
            memory.tries[state, action] = 0
        for state in range(len(memory.last_tried)):
            memory.last_tried[state, action] = 0


def fill(array: Array, number: int) -> None:
    for index in range(len(array)):
        array[index] = number
