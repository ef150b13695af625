"""Modified policy iteration in place, on a band of states that moves outward from the goal. This file is compiled.

A state's value depends most on those nearer the goal, and less and less on each ring further out. So the band's inner
edge settles for good, and a state is backed up about as often on a large level as on a small one.
"""

from typing import Any

Array = Any

NO_ACTION, EXPLORED_ONLY, CHOICE = range(3)
TOLERANCE = 1e-14  # of a change, as a share of the value and the reward
# After each sweep that chooses actions come this many cheaper ones that keep them, and the band gains as many rings.
STRIDE = 8
WIDENING = 64  # a band that does not settle gains a ring more for each so many that it has


def settle(
    order: Array,
    ring_ends: Array,
    outcomes: tuple[int, ...],
    next_state: Array,
    chance: Array,
    reward: Array,
    roles: Array,
    starts: Array,
    gamma: float,
    epsilon: float,
    values: Array,
    policy: Array,
    greedy: Array,
    budget: int,
) -> bool:
    """Back `values` up until none changes. False if that takes more than `budget` backups of every action.

    `order` lists the states ring by ring, and the tables are by place in it. `values` is by state, and then has the
    end's and the mean of the starts'. `policy` never trades an action for one that only ties; `greedy` is scratch.
    `outcomes` is a tuple, so that the compiler knows its length.
    """
    restart, rings, has_changed = len(values) - 1, len(ring_ends) - 1, True
    while has_changed:
        has_changed, inner, outer = False, 0, 0
        while inner < rings:
            outer = min(outer + STRIDE + (outer - inner) // WIDENING, rings)
            budget -= int(ring_ends[outer] - ring_ends[inner])
            if budget < 0:
                return False
            unsettled = outer
            for ring in range(inner, outer):
                for at in range(ring_ends[ring], ring_ends[ring + 1]):
                    best, held, total, count = -1e308, -1e308, 0.0, 0
                    for action in range(roles.shape[1]):
                        if roles[at, action] == CHOICE or (epsilon > 0 and roles[at, action] == EXPLORED_ONLY):
                            ahead = 0.0
                            for outcome in range(len(outcomes)):
                                ahead += chance[at, outcome] * values[next_state[at, action, outcome]]
                            q = reward[at, action] + gamma * ahead
                            total, count, held = total + q, count + 1, q if action == policy[at] else held
                            if q > best and roles[at, action] == CHOICE:
                                best, greedy[at] = q, action
                    margin = TOLERANCE * (abs(best) + abs(reward[at, greedy[at]]))
                    if best - held > margin:
                        policy[at] = greedy[at]
                    new = (1 - epsilon) * best + epsilon * total / count if epsilon > 0 else best
                    if not abs(new - values[order[at]]) <= margin:
                        unsettled, has_changed = min(unsettled, ring), True
                    values[order[at]] = new
            inner, values[restart] = unsettled, 0.0
            for start in starts:
                values[restart] += values[start] / len(starts)
            for _ in range(STRIDE if epsilon == 0 else 0):
                for at in range(ring_ends[inner], ring_ends[outer]):
                    ahead = 0.0
                    for outcome in range(len(outcomes)):
                        ahead += chance[at, outcome] * values[next_state[at, greedy[at], outcome]]
                    values[order[at]] = reward[at, greedy[at]] + gamma * ahead
    return True


def look_ahead(next_state: Array, chance: Array, values: Array, ahead: Array) -> None:
    """By action and state: the mean of the values after the move."""
    states, actions, outcomes = next_state.shape
    for state in range(states):
        for action in range(actions):
            total = 0.0
            for outcome in range(outcomes):
                if chance[state, outcome] > 0:
                    total += chance[state, outcome] * values[next_state[state, action, outcome]]
            ahead[action, state] = total
