"""Choosing actions. Each way of choosing leaves its reason in `agent.now`, for the story that the screen tells."""

import math

from engine.events import DRIVEN, EXPLORED, FOLLOWED, GREEDY, TIED
from engine.runtime.agent import EPSILON_GREEDY, NO_ACTION, SOFTMAX, ActionSet, Agent, Move
from engine.runtime.environment import is_action
from engine.runtime.random_numbers import draw_for_choice, has_several, one_of, uniform, weighted
from engine.runtime.values import best_actions, value


def epsilon_greedy(agent: Agent, state: int) -> int:
    """With chance ε, any action. Otherwise a best one, with ties broken at random."""
    luck, pick = draw_for_choice(agent)
    all_actions, greedy_actions = agent.world.allowed[state], most_appealing(agent, state)
    if luck < agent.now.epsilon:
        candidates, reason = all_actions, EXPLORED
    else:
        candidates, reason = greedy_actions, (TIED if has_several(greedy_actions) else GREEDY)
    agent.now.reason = reason
    return one_of(agent, candidates, pick)


def softmax(agent: Agent, state: int) -> int:
    """Each action in proportion to exp(Q / temperature)."""
    best, total, chosen = best_appeal(agent, state), 0.0, 0
    for action in range(len(agent.world.actions)):
        weight = softmax_weight(agent, appeal(agent, state, action), best)
        total += weight
        # Taking each in turn with its share of the weight so far draws each with its share of the whole.
        if uniform(agent.now) * total < weight:
            chosen = action
    agent.now.reason = EXPLORED if appeal(agent, state, chosen) < best else GREEDY
    return chosen


def softmax_weight(agent: Agent, own: float, best: float) -> float:
    """Measured from the best value, so that it cannot overflow."""
    return math.exp((own - best) / agent.settings.temperature)


def appeal(agent: Agent, state: int, action: int) -> float:
    """What actions are chosen on: Q, plus K / (1 + tries) if there is a count bonus."""
    bonus = agent.settings.bonus / (1 + agent.memory.tries[state, action]) if agent.settings.bonus > 0 else 0.0
    return value(agent, state, action) + bonus


def best_appeal(agent: Agent, state: int) -> float:
    best = -math.inf
    for action in range(len(agent.world.actions)):
        best = max(best, appeal(agent, state, action))
    return best


def most_appealing(agent: Agent, state: int) -> ActionSet:
    if not agent.settings.bonus > 0:
        return best_actions(agent, state)
    best, tied = best_appeal(agent, state), 0
    for action in range(len(agent.world.actions)):
        tied |= (appeal(agent, state, action) >= best) << action
    return tied


def draw_from_policy(agent: Agent, state: int) -> int:
    if agent.settings.policy == EPSILON_GREEDY:
        return epsilon_greedy(agent, state)
    if agent.settings.policy == SOFTMAX:
        return softmax(agent, state)
    agent.now.reason = FOLLOWED
    return weighted(agent.now, agent.settings.follow, state)


def choose_action(agent: Agent, state: int) -> int:
    """The action for this move: the one that was chosen ahead for it, if any, or else a fresh choice."""
    chosen, agent.now.action = agent.now.action, NO_ACTION
    return draw_from_policy(agent, state) if chosen == NO_ACTION else chosen


def choose_next_action(agent: Agent, move: Move) -> int:
    """Choose the next move's action before the update. It waits in `agent.now.action` for `choose_action`."""
    now = agent.now
    if move.done:
        return NO_ACTION
    if now.steered != NO_ACTION and is_action(agent, move.next_state, now.steered):  # the user is driving
        now.action, now.reason, now.steered = now.steered, DRIVEN, NO_ACTION
    else:
        now.action = draw_from_policy(agent, move.next_state)
    return now.action


def any_best_action(agent: Agent, state: int) -> int:
    _, pick = draw_for_choice(agent)
    return one_of(agent, best_actions(agent, state), pick)
