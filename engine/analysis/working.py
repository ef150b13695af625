"""Working that no record holds: the target that the other rule would have used, and the terms of a sweep."""

from copy import copy
from typing import NamedTuple

from engine.algorithms.exploration import choose_next_action
from engine.algorithms.registry import Q_LEARNING, SARSA, Rule
from engine.run.learner import Learner
from engine.run.state import LearnerState
from engine.runtime.agent import NO_ACTION
from engine.world.world import ANY_START


class Contrast(NamedTuple):
    target: float
    action: int  # the next action whose value it uses


def contrasts(learner: Learner) -> dict[Rule, Contrast]:
    """Q-learning's target and SARSA's, when the latest update was a one-step one that looked ahead."""
    state = learner.state
    if learner.is_plain_python or not state.settings.rule.is_one_step_control or state.basis or not state.updates:
        return {}
    if (update := state.updates[0]).ended:
        return {}
    taken = state.now.action if update.ahead_action == NO_ACTION else update.ahead_action
    if taken == NO_ACTION:  # the rule has yet to choose it
        taken = int(choose_next_action(learner.agent()._replace(now=copy(state.now)), update.move))
    before = state.q[update.next_state].copy()
    if update.next_state == update.state:
        before[update.action] = update.old
    actions = {Q_LEARNING: int(before.argmax()), SARSA: taken}
    return {rule: Contrast(update.reward + update.discount * before[one], one) for rule, one in actions.items()}


class SweepTerm(NamedTuple):
    """chance × (reward + γ × value)"""

    chance: float
    reward: float
    value: float


def sweep_terms(planned: LearnerState, state: int, action: int) -> list[SweepTerm]:
    """They add up to Q(state, action). Outcomes that come to the same are merged."""
    world, before = planned.world, planned.sweep.before
    chances: dict[tuple[float, float], float] = {}
    for outcome, chance in enumerate(world.chance[state].tolist()):
        after = world.next_state[state, action, outcome]
        value = 0.0 if after == world.end else before[world.starts].mean() if after == ANY_START else before[after]
        key = float(world.reward[state, action, outcome]), float(value)
        chances[key] = chances.get(key, 0.0) + chance
    return [SweepTerm(chance, *key) for key, chance in chances.items() if chance]
