"""Going from one seed's run to the next without leaving compiled code."""

from typing import NamedTuple

from engine.runtime.agent import Agent, Array
from engine.runtime.episodes import begin_run, has_finished
from engine.runtime.values import greedy_action, value

NO_RUN = -1


class SeedBatch(NamedTuple):
    """Runs of consecutive seeds, which two agents share out, and what each run leaves behind."""

    first_seed: int
    blank_q: Array
    begun: Array  # one count
    steps: Array  # this and the next two are by run; a run that is not finished has 0
    policies: Array  # each state's greedy action
    values: Array  # of a prediction


def keep_busy(agent: Agent, batch: SeedBatch) -> bool:
    """If the agent is free, start it on the next run. False if there is none left for it."""
    run = agent.recorder.run
    if run[0] != NO_RUN and has_finished(agent):
        hand_in(agent, batch, run[0])
        run[0] = NO_RUN
    if run[0] == NO_RUN and batch.begun[0] < len(batch.steps):
        run[0] = batch.begun[0]
        batch.begun[0] += 1
        forget(agent, batch.blank_q)
        begin_run(agent, batch.first_seed + run[0])
    return bool(run[0] != NO_RUN)


def hand_in(agent: Agent, batch: SeedBatch, run: int) -> None:
    batch.steps[run], agent.now.step = agent.now.step, 0
    for state in range(agent.world.end):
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
    for state in range(len(memory.tried)):
        memory.tried[state] = 0
