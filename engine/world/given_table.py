"""A table or a policy that the user has given, as the value of an option."""

import hashlib
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.options import Given
from engine.world.world import NO_STATE, World


class GivenTable(Given):
    """It reads as its file's name, and carries its numbers by state and action: values, or a policy's chances."""

    world: World
    numbers: Floats
    _digest: bytes

    def __new__(cls, name: str, world: World, numbers: Floats) -> Self:
        table = super().__new__(cls, name)
        table.world, table.numbers = world, np.ascontiguousarray(numbers, dtype=float)
        table._digest = hashlib.sha256(table.numbers.data).digest()
        return table

    def __getnewargs__(self) -> tuple[str, World, Floats]:  # type: ignore[override]
        return str(self), self.world, self.numbers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GivenTable) and other._digest == self._digest

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"<{self} {self._digest.hex()[:16]}>"

    def values_on(self, world: World) -> Floats:
        """For a level that may have been edited since. What is new there has 0."""
        numbers, states = np.zeros(world.allowed.shape), world.counterparts(self.world)
        for theirs, action in enumerate(self.world.actions):
            if action in world.actions:
                numbers[states[states != NO_STATE], world.actions.index(action)] = self.numbers[
                    states != NO_STATE, theirs
                ]
        return np.where(world.allowed, numbers, 0.0)

    def chances_on(self, world: World) -> Floats:
        """Where the policy says nothing, it acts at random."""
        chances = self.values_on(world)
        chances = np.where(chances.any(axis=1, keepdims=True), chances, world.allowed)
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))
