"""Working out a rule, its α and its γ from the changes to a table.

Every rule here, right or wrong, has the form `change = α × (base + γ × ahead)`. So with γ given, each update says what
α was, to within rounding. A rule fits if those agree: one α, or one that falls, or one for each episode.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from engine.algorithms.registry import AGENTS, Learns, Rule
from engine.arrays import Bools, Floats, Ints
from engine.homework.evidence import Evidence, at_actions, within
from engine.run.student import leeway

# With fewer updates than this, a free α for each would fit anything.
FEWEST_FOR_A_SCHEDULE = 12
DECIMALS = (2, 3, 4, 6, 9)


class Schedule(IntEnum):
    """How α goes, from what is hardest to meet by chance to what is easiest."""

    CONSTANT = 0
    FALLING = 1  # with time, or with the number of updates to a value
    BY_EPISODE = 2
    FALLING_UNEVENLY = 3  # for each value, in its own way


class Terms(NamedTuple):
    change: Floats
    base: Floats
    ahead: Floats


# From the evidence and the value that a right rule would look ahead to.
Formula = Callable[[Evidence, Floats], Terms]


def textbook(seen: Evidence, ahead: Floats) -> Terms:
    return Terms(seen["new"] - seen["old"], seen["reward"] - seen["old"], ahead)


class Lookahead(NamedTuple):
    learns: Learns
    of: Callable[[Evidence], Floats] | None  # `None` for whatever the update implies

    @property
    def rule(self) -> Rule:
        return next(rule for rule in AGENTS.values() if rule.learns is self.learns)


def _mixed(seen: Evidence, others_only: bool) -> Floats:
    """The mean under ε-greedy. Some scripts explore among all actions, and some among those that are not the best."""
    rows = seen["next_row"]
    epsilon = seen["epsilon"] * (rows.shape[1] / (rows.shape[1] - 1) if others_only else 1)
    return np.asarray((1 - epsilon) * rows.max(axis=1) + epsilon * rows.mean(axis=1))


BEST = Lookahead(Learns.BEST_POLICY, lambda seen: seen["next_row"].max(axis=1))
TAKEN = Lookahead(Learns.OWN_POLICY, lambda seen: at_actions(seen["next_row"], seen["next_action"]))
EXPECTED = Lookahead(Learns.OWN_POLICY_ON_AVERAGE, lambda seen: _mixed(seen, False))
USUAL = {one.learns: one for one in (BEST, TAKEN, EXPECTED)}
LOOKAHEADS = (
    *USUAL.values(),
    Lookahead(Learns.BEST_POLICY, lambda seen: within(seen["next_row"], seen["next_mask"]).max(axis=1)),
    Lookahead(Learns.OWN_POLICY_ON_AVERAGE, lambda seen: _mixed(seen, True)),
)


@dataclass(frozen=True)
class Fit:
    lookahead: Lookahead
    gamma: float
    alpha: float | None  # if it is constant
    schedule: Schedule = Schedule.CONSTANT
    formula: Formula = textbook

    def ahead(self, seen: Evidence) -> Floats:
        ahead = self.lookahead.of(seen) if self.lookahead.of else self.implied_ahead(seen)[0]
        return np.where(seen["ended"], 0.0, ahead)

    def implied_ahead(self, seen: Evidence, alpha: Floats | None = None) -> tuple[Floats, Floats]:
        """What each update must have looked ahead to, give or take."""
        change, base, _ = textbook(seen, seen["old"])
        step_size = self.alpha if alpha is None else alpha
        assert step_size is not None
        return (change / step_size - base) / self.gamma, slack(seen) / (step_size * self.gamma)

    def alphas(self, seen: Evidence) -> tuple[Floats, Floats]:
        """The least and the most that α can have been in each update."""
        change, base, ahead = self.formula(seen, self.ahead(seen))
        return _quotients(change, slack(seen), base + self.gamma * ahead)

    def misses(self, seen: Evidence, alpha: Floats | float) -> Bools:
        change, base, ahead = self.formula(seen, self.ahead(seen))
        return ~(np.abs(change - alpha * (base + self.gamma * ahead)) <= slack(seen))


def slack(seen: Evidence) -> Floats:
    ahead = np.nan_to_num(np.abs(seen["next_row"]), posinf=0.0).max(axis=1)
    return np.asarray(leeway(seen["new"], np.max([*(np.abs(seen[key]) for key in ("old", "new", "reward")), ahead], 0)))


def _quotients(top: Floats, give: Floats, bottom: Floats) -> tuple[Floats, Floats]:
    ends = (top - give) / bottom, (top + give) / bottom
    return np.minimum(*ends), np.maximum(*ends)


def shortest_between(low: float, high: float) -> float:
    middle = (low + high) / 2
    return next((rounded for places in range(12) if low <= (rounded := round(middle, places)) <= high), middle)


def _never_rises(low: Floats, high: Floats, groups: Ints) -> bool:
    """Whether a number within each pair of bounds can be found so that none exceeds an earlier one of its group."""
    order = np.argsort(groups, kind="stable")
    lowered = 4.0 * np.unique(groups, return_inverse=True)[1][order]  # so that no group bounds a later one
    ceiling = np.minimum.accumulate(np.minimum(high, 2)[order] - lowered)
    return bool((low[order] - lowered <= ceiling + 1e-9).all())


def _is_shared(low: Floats, high: Floats, groups: Ints) -> bool:
    """Whether one number lies within all the bounds of each group, in groups that are large enough to tell."""
    order = np.argsort(groups, kind="stable")
    firsts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    agree = np.maximum.reduceat(low[order], firsts) <= np.minimum.reduceat(high[order], firsts)
    return len(groups) >= 2 * len(firsts) and bool(agree.all())


class Fitter:
    """For updates that are firm. `numbers` are those that the script holds, which are tried as α and γ."""

    def __init__(self, seen: Evidence, numbers: Sequence[float]) -> None:
        self.seen, self._slack = seen, slack(seen)
        self._numbers = [number for number in dict.fromkeys([*numbers, 1.0]) if 0 < number <= 1]

    def fits(
        self, formulas: Sequence[Formula] = (textbook,), lookaheads: Sequence[Lookahead] = LOOKAHEADS
    ) -> list[Fit]:
        """Those with the simplest schedule."""
        found = [fit for pair in product(formulas, lookaheads) if (fit := self._fit(*pair))]
        simplest = min((fit.schedule for fit in found), default=None)
        return [fit for fit in found if fit.schedule == simplest]

    def _fit(self, formula: Formula, lookahead: Lookahead) -> Fit | None:
        draft, found = Fit(lookahead, 1.0, None, formula=formula), []
        terms = formula(self.seen, draft.ahead(self.seen))
        for gamma in self._gammas(terms):
            low, high = _quotients(terms.change, self._slack, terms.base + gamma * terms.ahead)
            if not (low.max() <= 1 and high.min() > 0):
                continue
            if low.max() <= high.min():
                return replace(draft, gamma=gamma, alpha=shortest_between(max(low.max(), 0), min(high.min(), 1)))
            if (schedule := self._schedule(low, high)) is not None:
                found.append(replace(draft, gamma=gamma, schedule=schedule))
        return min(found, key=lambda fit: fit.schedule, default=None)

    def _schedule(self, low: Floats, high: Floats) -> Schedule | None:
        seen = self.seen
        if len(seen) < FEWEST_FOR_A_SCHEDULE:
            return None
        in_time = _never_rises(low, high, np.zeros(len(seen), dtype=int))
        if not in_time and not _never_rises(low, high, seen["state"] * seen["row"].shape[1] + seen["action"]):
            return Schedule.BY_EPISODE if _is_shared(low, high, seen["episode"]) else None
        return Schedule.FALLING if in_time or _is_shared(low, high, seen["tries"]) else Schedule.FALLING_UNEVENLY

    def still_fits(self, fit: Fit) -> bool:
        if fit.lookahead.of is None:
            return is_a_mean_under_falling_epsilon(self.seen, fit) and not fit.misses(self.seen, fit.alpha or 0).any()
        if fit.alpha is not None:
            return not fit.misses(self.seen, fit.alpha).any()
        low, high = fit.alphas(self.seen)
        return bool(low.max() <= 1 and high.min() > 0) and self._schedule(low, high) is not None

    def _gammas(self, terms: Terms) -> list[float]:
        """Two updates with one α give γ. They may be neighbours in time, or each the nth of its own value."""
        solved = []
        for order in (np.arange(len(self.seen)), np.argsort(self.seen["tries"], kind="stable")):
            change, base, ahead = (term[order] for term in terms)
            top, bottom = (
                change[1:] * base[:-1] - change[:-1] * base[1:],
                change[:-1] * ahead[1:] - change[1:] * ahead[:-1],
            )
            solved.append(top / bottom)
        commonest = _commonest(np.concatenate(solved))
        likely = sorted(commonest, key=lambda gamma: gamma not in self._numbers)
        return list(dict.fromkeys([*likely, *self._numbers]))

    def constants(self) -> Iterator[Fit]:
        """Pairs of α and γ worth trying, for a rule whose updates cannot all be worked out."""
        terms = textbook(self.seen, Fit(BEST, 1.0, None).ahead(self.seen))
        for gamma in self._gammas(terms):
            alphas = _commonest(terms.change / (terms.base + gamma * terms.ahead))
            yield from (Fit(BEST, gamma, alpha) for alpha in dict.fromkeys([*alphas, *self._numbers]))

    def loose_fit(self, learns: Learns, holds: Callable[[Evidence, Fit], bool]) -> Fit | None:
        """A constant α and γ with which the implied look-ahead has some property."""
        if len(self.seen) < FEWEST_FOR_A_SCHEDULE:
            return None
        seen, sample = self.seen, self.seen[:: len(self.seen) // 64 + 1]
        for constant in self.constants():
            fit = replace(constant, lookahead=Lookahead(learns, None))
            if holds(sample, fit) and holds(seen, fit) and not fit.misses(seen, fit.alpha or 0).any():
                return fit
        return None


def _commonest(numbers: Floats) -> list[float]:
    """The most frequent share among them, to more and more places."""
    shares = numbers[(numbers > 1e-3) & (numbers < 1.001)]
    if not len(shares):
        return []
    rounded, counts = np.unique(shares.round(3), return_counts=True)
    middle = float(np.median(shares[shares.round(3) == rounded[counts.argmax()]]))
    return [share for places in DECIMALS if 0 < (share := round(middle, places)) <= 1]


def implied_epsilons(seen: Evidence, fit: Fit) -> tuple[Floats, Floats]:
    """The least and the most ε with which each update is Expected SARSA's."""
    seen = seen[~seen["ended"]]
    (ahead, give), rows = fit.implied_ahead(seen), seen["next_row"]
    return _quotients(rows.max(axis=1) - ahead, give, np.maximum(rows.max(axis=1) - rows.mean(axis=1), 1e-300))


def is_a_mean_under_falling_epsilon(seen: Evidence, fit: Fit) -> bool:
    low, high = implied_epsilons(seen, fit)
    if not len(low) or not (low.max() <= 4 / 3 + 1e-6 and high.min() >= 0):
        return False
    return _never_rises(low, high, np.zeros(len(low), dtype=int))


def is_some_next_value(seen: Evidence, fit: Fit) -> bool:
    ahead, give = fit.implied_ahead(seen)
    return bool(((np.abs(seen["next_row"] - ahead[:, None]).min(axis=1) <= give) | seen["ended"]).all())
