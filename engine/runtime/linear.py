"""Values that are weighted sums of features (Sutton and Barto, section 9.4).

    Q(s, a) = w(a) · x(s)        w(a) ← w(a) + α [target − Q(s, a)] x(s) / max |x|²

The table of values is then only a worksheet. A row is right once it has been worked out since the last update.

Features are of two kinds. With binary ones, such as tiles, a state has a few that are 1. With dense ones it has some
amount of each. Those are taken four at a time, which a processor can do in one instruction.
"""

from engine.runtime.agent import Features

GROUP = 4


def weighted_sum(features: Features, state: int, column: int) -> float:
    weights, active, amounts = features.weights, features.active, features.amounts
    if features.is_binary:
        total: float = weights[column, active[state, 0]]
        for slot in range(1, active.shape[1]):
            total += weights[column, active[state, slot]]
        return total
    a = b = c = d = 0.0
    slot, feature = 0, active[state, 0] + 0
    while slot < amounts.shape[1]:
        a += weights[column, feature] * amounts[state, slot]
        b += weights[column, feature + 1] * amounts[state, slot + 1]
        c += weights[column, feature + 2] * amounts[state, slot + 2]
        d += weights[column, feature + 3] * amounts[state, slot + 3]
        slot, feature = slot + GROUP, feature + GROUP
    return (a + c) + (b + d)


def follow_gradient(features: Features, state: int, column: int, change: float) -> None:
    """The gradient of a weighted sum is the features themselves."""
    weights, active, amounts, step = features.weights, features.active, features.amounts, change * features.scale
    if features.is_binary:
        for slot in range(active.shape[1]):
            weights[column, active[state, slot]] += step
        return
    slot, feature = 0, active[state, 0] + 0
    while slot < amounts.shape[1]:
        a, b, c, d = amounts[state, slot], amounts[state, slot + 1], amounts[state, slot + 2], amounts[state, slot + 3]
        weights[column, feature] += step * a
        weights[column, feature + 1] += step * b
        weights[column, feature + 2] += step * c
        weights[column, feature + 3] += step * d
        slot, feature = slot + GROUP, feature + GROUP
