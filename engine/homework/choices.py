"""Checking how a script chooses its actions. One choice proves nothing, so these are counts over a whole run."""

import numpy as np

from engine.arrays import Bools
from engine.homework import source
from engine.homework.evidence import Evidence, at_actions, within
from engine.homework.mistakes import Mistake
from engine.wording import percent

# Choices. With so many, chance alone is most unlikely to make a sound script meet a test below.
ENOUGH = 200
LEAST_EXPECTED = 40
SMALL_EPSILON = 0.3
COMPARES_EPSILON = r"(?i)[<>]=? *[\w.]*(eps|explor)|(eps|explor)\w* *[<>]"


def is_greedy(seen: Evidence) -> Bools:
    """Among all actions, or among those that the environment's mask allows."""
    rows = np.nan_to_num(seen["row"])
    taken = at_actions(rows, seen["action"])
    return np.asarray(taken >= within(rows, seen["mask"]).max(axis=1))


class Choices:
    def __init__(self, actions: int) -> None:
        self._telling = self._worst = self._explored = self._expected = 0.0
        self._calm = self._calm_explored = self._calm_room = 0.0  # the same, while ε is small
        self._passed_over, self._explored_with = np.zeros(actions), np.zeros(actions)

    def add(self, seen: Evidence) -> None:
        """The moves of episodes in which it learns."""
        # After a bump, the action may have been chosen before or after the update to its own row.
        moved_on = np.diff(seen["state"], prepend=-1) != 0
        seen = seen[moved_on & np.isfinite(seen["row"]).all(axis=1)]
        rows, explored, epsilon = within(seen["row"], seen["mask"]), ~is_greedy(seen), seen["epsilon"]
        is_lesser = np.isfinite(rows) & (rows < rows.max(axis=1, keepdims=True))
        room = is_lesser.mean(axis=1)  # the chance that a random action is seen to be one
        self._telling += (room > 0).sum()
        self._worst += (explored & (at_actions(seen["row"], seen["action"]) == seen["row"].min(axis=1))).sum()
        self._explored += explored.sum()
        self._expected += np.nansum(room * epsilon)
        calm = epsilon < SMALL_EPSILON
        self._calm += (calm & (room > 0)).sum()
        self._calm_explored += explored[calm].sum()
        self._calm_room += room[calm].sum()
        is_random = explored & np.isfinite(epsilon)
        self._passed_over += is_lesser[is_random].sum(axis=0)
        self._explored_with += np.bincount(seen["action"][is_random], minlength=len(self._explored_with))

    def mistake(self, file: str) -> Mistake | None:
        is_perverse = self._telling >= ENOUGH and self._worst > max(0.5 * self._telling, 0.85 * self._explored)
        if is_perverse and (place := source.find(file, r"argmin|\bmin\(.*key")):
            text = f"It takes the worst action in {percent(self._worst / self._telling)} of its choices."
            return Mistake.at("chooses-worst", f"{text} The greedy action is the argmax.", place)
        place = source.find(file, COMPARES_EPSILON)
        if self._calm >= ENOUGH and self._calm_explored > 0.7 * self._calm_room:
            share = percent(min(1.0, self._calm_explored / self._calm_room))
            text = f"While epsilon is small it acts at random in about {share} of its moves."
            return Mistake.at("epsilon-reversed", f"{text} Is the test the right way round?", place)
        if self._expected >= LEAST_EXPECTED and not self._explored:
            text = f"It never explores, although its epsilon should have given about {self._expected:,.0f} such moves."
            return Mistake.at("never-explores", text, place)
        if len(missed := np.flatnonzero((self._passed_over >= ENOUGH) & (self._explored_with == 0))):
            text = f"Exploring never picks action {missed[0]}. Check the range that a random action is drawn from."
            return Mistake.at("action-never-explored", text, source.find(file, r"randint|randrange|integers|choice\("))
        return None
