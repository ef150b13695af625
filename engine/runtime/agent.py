"""The agent that every rule is given, and the move that it learns from."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

# A NumPy array when compiled. When interpreted it is a memoryview of that, which is quicker to index.
Array = Any
# A set of actions, with one bit for each.
ActionSet = int

NO_ACTION = 255
LARGEST_VALUE = 1e100  # beyond any sum of rewards, yet with a square that a float can hold

EPSILON_GREEDY, SOFTMAX, FIXED = range(3)  # Hyperparameters.policy
CONSTANT, AVERAGE, VISITS = range(3)  # Hyperparameters.schedule
RETURN, LENGTH, TRUNCATIONS = range(3)  # the columns of Memory.curve
EVALUATION = 2  # Recorder.episode_log has this column in place of TRUNCATIONS


class Move(NamedTuple):
    """One transition: what the agent did, and what came of it."""

    state: int
    action: int
    reward: float
    next_state: int
    done: bool  # whether a goal or a hole ended the episode; the step limit does not count
    outcome: int  # which of the action's possible outcomes it was
    events: int


class TransitionTable(NamedTuple):
    """The parts of a `World` that a learner meets."""

    actions: tuple[int, ...]  # a tuple, so that the compiler knows its length and unrolls loops over it
    end: int  # the terminal state
    is_endless: bool  # so that an episode is only a stretch of moves
    starts: Array
    wall_changes: Array  # the moves of a run after which the next layout of walls takes over
    allowed: Array  # an ActionSet for each state
    members: Array  # for each ActionSet, a column that lists its actions over and over
    thresholds: Array  # for drawing an outcome; empty where there is only one
    next_state: Array  # this and the next three are flat, by layout, state, outcome and action
    reward: Array
    reward_sd: Array
    events: Array


class Hyperparameters(NamedTuple):
    """The settings, as numbers."""

    policy: int
    schedule: int
    predicts: bool  # learns V for a fixed policy
    alpha: float
    first_epsilon: float
    epsilon_decay: float
    epsilon_min: float
    temperature: float
    n: int
    trace_decay: float  # gamma × lambda
    planning: int
    kappa: float
    theta: float
    bonus: float
    max_steps: int
    follow: Array  # thresholds for drawing the fixed policy's action


class Features(NamedTuple):
    """What values are worked out from, if they are not kept one by one."""

    weights: Array  # by action and feature, with a spare group that stays 0
    first_weights: Array
    active: Array  # by state and slot: the features that may be other than 0 there
    amounts: Array  # of those features
    is_binary: bool  # if not, a state's active features are consecutive, and fill whole groups
    shares: Array  # by state: how much of its own update its value gets
    scale: float  # 1 over the largest squared length of any state's features
    largest_value: float  # beyond this, learning has diverged


class Values(NamedTuple):
    """A table of values. Only `engine.runtime.values` looks inside."""

    q: Array  # -inf for a move that is not an action, so that no max picks it; the last row is the end's, and stays 0
    updates: Array  # how often each value has been updated
    features: Features | None


class Memory(NamedTuple):
    """What a learner keeps besides its values. An array that its rule has no use for is empty."""

    updates: Array  # by state and action, in all its tables together
    visits: Array  # by state
    curve: Array  # sums over bins of 2^curve_shift episodes
    moves: Array  # remembered moves: the n-step window, the episode, the live traces or Dyna's model
    rewards: Array  # of those moves
    weights: Array  # of those moves: the trace, or Monte Carlo's return
    seen: Array  # the states in the model
    tried: Array  # by state: how many actions are in the model
    last_tried: Array  # by state and action: the step
    tries: Array  # by state and action, for the count bonus
    queue: Array  # this and the next three are those of `engine.runtime.sweeping`
    places: Array  # by slot of the model: where it is in the queue, or 0
    priorities: Array
    chains: Array
    halves: Array  # two more tables of values, one below the other
    half_updates: Array


class Recorder(NamedTuple):
    """What to record and when to stop. It never changes what is learnt."""

    last_episode: int
    stop_on: int  # events
    on: bool  # whether to look at moves and updates at all
    states: Array  # whether each is watched
    gathers: bool  # log every update of the watched states, instead of all updates of the latest move
    latest: Array  # one MOVE_RECORD
    working: Array  # one UPDATE_RECORD, with the terms of the coming target
    log: Array  # of UPDATE_RECORD
    log_limit: int
    episode_log: Array  # by run, a row for each episode, as far as it goes
    early_episodes: int  # unless negative, that log has two rows: the sums of so many episodes, and of the rest
    run: Array  # one number: which of those runs this is
    evaluate_every: int  # episodes between an experiment's evaluations, or 0
    tally: Array  # by run, bin of episodes and action: how often it was taken in a watched state
    tally_shift: int  # a bin has 2^tally_shift episodes
    reference: Array  # exact values, to measure a prediction against


@dataclass(slots=True)
class Now:
    """The single numbers that change. Compiled, this is a NumPy record with the same fields."""

    random: int = 0  # the random generator's whole state
    step: int = 0
    episode: int = 0  # finished so far
    length: int = 0  # of this episode
    score: float = 0.0
    last_score: float = 0.0
    epsilon: float = 0.0
    state: int = 0
    action: int = NO_ACTION  # chosen already, and so sure to be taken
    reason: int = 0  # events: how the latest action was chosen
    steered: int = NO_ACTION  # the user's choice for the next action that is chosen ahead
    kept: int = 0  # entries in use of Memory.moves or Memory.seen
    curve_shift: int = 0
    met: int = 0  # every event so far


class Agent(NamedTuple):
    world: TransitionTable
    gamma: float
    settings: Hyperparameters
    values: Values
    memory: Memory
    recorder: Recorder
    now: Now


# A rule makes one move from the given state, and learns what it can.
Learn = Callable[[Agent, int], None]


def member_rows(actions: int) -> int:
    """The length of a list in which the members of any set of actions can each stand equally often."""
    return math.lcm(*range(1, actions + 1))
