"""The target that the other rule would have used for the latest move: SARSA's beside Q-learning's, and the reverse."""

from copy import copy
from typing import NamedTuple

from engine.algorithms.exploration import choose_next_action
from engine.algorithms.registry import Q_LEARNING, SARSA, Rule
from engine.run.learner import Learner
from engine.runtime.agent import NO_ACTION


class Contrast(NamedTuple):
    target: float
    action: int  # the next action whose value it uses


def contrasts(learner: Learner) -> dict[Rule, Contrast]:
    """Both rules' targets, when the latest update was a one-step one that looked ahead."""
    state = learner.state
    if learner.is_plain_python or not state.settings.rule.is_one_step_control or not state.updates:
        return {}
    if (update := state.updates[0]).ended:
        return {}
    taken = update.ahead_action
    if taken == NO_ACTION:
        taken = int(choose_next_action(learner.agent()._replace(now=copy(state.now)), update.move))
    before = state.q[update.next_state].copy()
    if update.next_state == update.state:
        before[update.action] = update.old
    actions = {Q_LEARNING: int(before.argmax()), SARSA: taken}
    return {rule: Contrast(update.reward + update.discount * before[one], one) for rule, one in actions.items()}
