"""The loop that calls a rule for move after move. Beyond `repeat`, nothing here changes a result, only its speed."""

from collections.abc import Callable

from engine.runtime.agent import CONSTANT, EPSILON_GREEDY, Agent, Features, Learn, Values, member_rows
from engine.runtime.environment import episode_is_over
from engine.runtime.episodes import end_episode, finish_move
from engine.runtime.linear import GROUP
from engine.runtime.seed_batch import NO_RUN, SeedBatch, keep_busy, moves_to_mark

SLIP_THRESHOLDS = 2  # between straight on, left and right

TrainingLoop = Callable[[Agent, Agent, SeedBatch, int], None]


def by_reference(agent: Agent) -> Agent:
    """When compiled, its address, which is far quicker to compile a call with. See `references.py`."""
    return agent


def is_simplest(agent: Agent, features: Features | None) -> bool:
    if features is None:
        return len(agent.world.thresholds) == 0 and agent.settings.schedule == CONSTANT
    return features.is_binary and features.active.shape[1] == GROUP


def is_common(agent: Agent, features: Features | None) -> bool:
    if features is None:
        return len(agent.world.thresholds) == SLIP_THRESHOLDS
    return not features.is_binary


def alike(values: Values, features: Features | None) -> Values:
    """Two runs have the same features but for their weights. Told so, the compiler looks them up once."""
    if features is None:
        return values
    assert values.features is not None
    _, first, active, amounts, is_binary, shares, scale, largest = features
    own = Features(values.features.weights, first, active, amounts, is_binary, shares, scale, largest)
    return Values(values.q, values.updates, own)


def loop_for(learn: Learn, actions: int, is_light: bool) -> TrainingLoop:
    """A light rule makes one update a move, so it gains from special copies of its loop, which take time to compile."""
    rows = member_rows(actions)

    def train(first: Agent, second: Agent, batch: SeedBatch, moves: int) -> None:
        """Make about so many moves of a batch's runs. With no runs in it, just train `first`."""

        def repeat(agent: Agent, moves: int) -> None:
            for _ in range(moves):
                learn(agent, agent.now.state)
                if finish_move(agent):
                    break

        def by_turns(one: Agent, other: Agent, paired: bool, moves: int) -> None:
            """Each move waits for the one before it, so a lone run leaves the processor half idle."""
            if other.recorder.on or not paired:
                repeat(one, moves)
                return
            for _ in range(0, moves, 2):
                learn(one, one.now.state)
                stops = finish_move(one)
                learn(other, other.now.state)
                if finish_move(other) or stops:
                    break

        world, gamma, settings, is_batch = first.world, first.gamma, first.settings, len(batch.steps) > 0
        both = by_reference(first), by_reference(second)
        while moves > 0:
            stretch = moves
            for agent in both:
                if is_batch:
                    keep_busy(agent, batch)
                    stretch = moves_to_mark(agent, batch, stretch)
            first_runs = not is_batch or first.recorder.run[0] != NO_RUN
            second_runs = is_batch and second.recorder.run[0] != NO_RUN
            if not (first_runs or second_runs):
                return
            lead, before = first if first_runs else second, first.now.step + second.now.step
            values = alike(second.values, lead.values.features)
            one = by_reference(Agent(world, gamma, settings, lead.values, lead.memory, lead.recorder, lead.now))
            other = by_reference(Agent(world, gamma, settings, values, second.memory, second.recorder, second.now))

            # With the tables' widths known, the compiler indexes them by shifting.
            assert len(world.members) == rows and world.members.shape[1] == 1 << actions
            assert one.values.q.shape[1] == one.values.updates.shape[1] == one.memory.updates.shape[1] == actions
            assert other.values.q.shape[1] == other.values.updates.shape[1] == other.memory.updates.shape[1] == actions
            # Each call becomes its own copy of the loop, without the branches that its test rules out.
            usual = not one.recorder.on and not settings.predicts and settings.policy == EPSILON_GREEDY
            usual = usual and len(world.wall_changes) == 0 and not settings.bonus > 0
            if is_light and usual and is_simplest(one, one.values.features):  # noqa: SIM114
                by_turns(one, other, first_runs and second_runs, stretch)
            elif is_light and usual and is_common(one, one.values.features):
                by_turns(one, other, first_runs and second_runs, stretch)
            else:
                repeat(one, stretch)
            for agent in both:
                if episode_is_over(agent):
                    end_episode(agent)
            moves -= first.now.step + second.now.step - before if is_batch else moves

    return train
