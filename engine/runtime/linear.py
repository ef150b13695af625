"""Values that are weighted sums of features (Sutton and Barto, section 9.4).

    Q(s, a) = w(a) · x(s)        w(a) ← w(a) + α [target − Q(s, a)] x(s) / max |x|²

The table of values is then only a worksheet. A row is right once it has been worked out since the last update.
"""

from engine.runtime.agent import Features

# A state's features come in groups of four, which are summed apart so that a processor need not wait for each sum.
GROUP = 4


def weighted_sum(features: Features, state: int, column: int) -> float:
    weights, active, amounts = features.weights, features.active, features.amounts
    first = second = third = fourth = 0.0
    for slot in range(0, active.shape[1], GROUP):
        first += weights[active[state, slot], column] * amounts[state, slot]
        second += weights[active[state, slot + 1], column] * amounts[state, slot + 1]
        third += weights[active[state, slot + 2], column] * amounts[state, slot + 2]
        fourth += weights[active[state, slot + 3], column] * amounts[state, slot + 3]
    return (first + second) + (third + fourth)


def follow_gradient(features: Features, state: int, column: int, change: float) -> None:
    """The gradient of a weighted sum is the features themselves."""
    step = change * features.scale
    for slot in range(features.active.shape[1]):
        features.weights[features.active[state, slot], column] += step * features.amounts[state, slot]
