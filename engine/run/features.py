"""The features of a level's states: what each family makes of a cell, and the values that weights give."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.errors import InputError
from engine.runtime.linear import GROUP
from engine.world.world import World

MOST_AMOUNTS = 1 << 24  # over all states, which bounds the memory
ROUNDING = 1e-12


class Coding(NamedTuple):
    """By state and slot: the features of its cell that may be other than 0, and how much of each it has."""

    codes: Ints
    amounts: Floats
    name: Callable[[int], str]  # of a code
    is_binary: bool = False


def _refuse_beyond_memory(world: World, slots: int) -> None:
    if world.states * slots > MOST_AMOUNTS:
        raise InputError(f"{slots:,} features for each of {world.states:,} states are too many; lower K in --features")


def _tilings(world: World, side: int, count: int) -> Coding:
    """Each tiling lies one cell further up and left than the one before."""
    _refuse_beyond_memory(world, count)
    shifts = np.arange(count)
    down, across = ((world.cells[:, axis, None].astype(np.int64) + shifts) // side for axis in (0, 1))
    shape = count, int(down.max()) + 1, int(across.max()) + 1

    def name(code: int) -> str:
        tiling, row, column = map(int, np.unravel_index(code, shape))
        corner = f"{max(0, row * side - tiling)},{max(0, column * side - tiling)}"
        return f"the block at {corner}" if count == 1 else f"tiling {tiling + 1}'s tile at {corner}"

    return Coding(np.asarray(np.ravel_multi_index((shifts, down, across), shape)), np.ones(down.shape), name, True)


def _terms(world: World, most: int, total: int) -> tuple[Ints, Ints]:
    """Pairs of numbers up to `most`, for y and x, lowest sum first. A level of one row has no y, and likewise x."""
    ys, xs = (range(most + 1 if side > 1 else 1) for side in world.walls.shape)
    pairs = sorted(((y, x) for y in ys for x in xs if y + x <= total), key=sum)
    _refuse_beyond_memory(world, len(pairs))
    return np.array([y for y, _ in pairs]), np.array([x for _, x in pairs])


def _places(world: World) -> tuple[Floats, Floats]:
    """y and x, from 0 at the top left to 1 at the bottom right, as columns."""
    scaled = world.cells / np.maximum(np.array(world.walls.shape) - 1, 1)
    return scaled[:, :1], scaled[:, 1:]


def _everywhere(amounts: Floats, name: Callable[[int], str]) -> Coding:
    return Coding(np.broadcast_to(np.arange(amounts.shape[1]), amounts.shape), amounts, name)


def _bumps(world: World, count: int) -> Coding:
    (y, x), centres = _places(world), np.linspace(0, 1, count) if count > 1 else np.array([0.5])
    down, across = (centres[index] for index in _terms(world, count - 1, 2 * count))
    rows, columns = (side - 1 for side in world.walls.shape)
    amounts = np.exp(-((y - down * (rows > 0)) ** 2 + (x - across * (columns > 0)) ** 2) * count**2 / 2)
    return _everywhere(amounts, lambda code: f"the bump at {down[code] * rows:.0f},{across[code] * columns:.0f}")


def _polynomial(world: World, degree: int) -> Coding:
    """From -1 to 1, since on 0 to 1 all the powers look alike and learning is slow."""
    (y, x), (down, across) = _places(world), _terms(world, degree, degree)

    def name(code: int) -> str:
        powers = (("x", across[code]), ("y", down[code]))
        return " ".join(f"{axis}^{power}".removesuffix("^1") for axis, power in powers if power) or "the constant"

    return _everywhere((2 * y - 1) ** down * (2 * x - 1) ** across, name)


def _fourier(world: World, order: int) -> Coding:
    (y, x), (down, across) = _places(world), _terms(world, order, 2 * order)

    def name(code: int) -> str:
        waves = (("x", across[code]), ("y", down[code]))
        angle = " + ".join(f"{times if times > 1 else ''}{axis}" for axis, times in waves if times)
        return f"cos π({angle})" if angle else "the constant"

    return _everywhere(np.cos(np.pi * (down * y + across * x)), name)


CODINGS: dict[str, Callable[[World, int], Coding]] = {
    "blocks": lambda world, side: _tilings(world, side, 1),
    "tiles": lambda world, side: _tilings(world, side, side),
    "rbf": _bumps,
    "polynomial": _polynomial,
    "fourier": _fourier,
}


@dataclass(frozen=True, eq=False)
class Basis:
    """The features of every state. Each layer has its own. Weights are by action and feature, as in `Features`."""

    active: Ints  # by state and slot, with a last row of nothing for the end
    amounts: Floats
    is_binary: bool
    codes: Ints  # by feature
    name_of_code: Callable[[int], str]

    @property
    def count(self) -> int:
        return len(self.codes)

    @cached_property
    def slots(self) -> int:
        """Those that hold a feature, and do not only fill a group."""
        return int(np.flatnonzero(self.amounts.any(axis=0))[-1]) + 1

    def name(self, feature: int) -> str:
        return self.name_of_code(int(self.codes[feature]))

    @cached_property
    def squared_lengths(self) -> Floats:
        return np.asarray((self.amounts * self.amounts).sum(axis=1))

    @cached_property
    def largest(self) -> float:
        """The largest squared length of any state's features, which α is divided by."""
        return float(self.squared_lengths.max())

    @cached_property
    def shares(self) -> Floats:
        """By state: how much of its own update its value gets."""
        return self.squared_lengths / self.largest

    @cached_property
    def _by_slot(self) -> tuple[Ints, Floats]:
        return self.active[:-1].T.astype(np.intp, order="C"), np.ascontiguousarray(self.amounts[:-1].T)

    def values(self, weights: Floats) -> Floats:
        """By state and row of the weights. Summed in the order of `weighted_sum`, so that the bits are the same."""
        sums = np.zeros((1 if self.is_binary else GROUP, len(weights), len(self.active) - 1))
        for slot, (active, amounts) in enumerate(zip(*self._by_slot, strict=True)):
            # With one layer, a slot of dense features has the same weight in every state.
            is_shared = not self.is_binary and active[0] == active[-1]
            sums[slot % len(sums)] += weights.take(active[:1] if is_shared else active, axis=1) * amounts
        return np.asarray(sums[0] if self.is_binary else (sums[0] + sums[2]) + (sums[1] + sums[3])).T

    def blank(self, rows: int) -> Floats:
        return np.zeros((rows, self.count + GROUP))

    def of_feature(self, feature: int) -> Floats:
        """By state: how much of the feature it has."""
        return np.asarray(np.where(self.active[:-1] == feature, self.amounts[:-1], 0).sum(axis=1))

    def spread(self, state: int) -> Floats:
        """By state: the share that it gets of an update at this one. It is the same the other way round."""
        weights = self.blank(1)
        weights[0, self.active[state]] = self.amounts[state]
        shares = self.values(weights)[:, 0] / self.largest
        return np.where(np.abs(shares) < ROUNDING, 0.0, shares)

    def sharing_with(self, states: Bools) -> Bools:
        """By state: whether it has a feature in common with one of these."""
        active = self.active[:-1] if self.is_binary else self.active[:-1, :1]
        met = np.zeros(self.count, dtype=bool)
        met[active[states]] = True
        return np.asarray(met[active].any(axis=1))

    def fit(self, values: Floats) -> Floats:
        """The weights that come nearest, in squared error, to the finite entries of a table of values."""
        weights = self.blank(values.shape[1])
        ones = (self.amounts[:-1] == 1).all(axis=0)
        for own, wanted in zip(weights, values.T, strict=True):
            known = np.flatnonzero(np.isfinite(wanted))
            if not wanted[known].any():
                continue
            if ones.any() and np.ptp(wanted[known]) == 0:  # features that are 1 everywhere give this without rounding
                own[self.active[:-1, ones]] = wanted[known[0]] / ones.sum()
            else:
                own[:] = self._least_squares(known, wanted[known])
        return weights

    def _least_squares(self, states: Ints, values: Floats) -> Floats:
        from scipy.sparse import csr_array
        from scipy.sparse.linalg import lsqr

        rows = np.arange(len(states) + 1) * self.active.shape[1]
        entries = self.amounts[states].ravel(), self.active[states].ravel().astype(np.intp), rows
        matrix = csr_array(entries, shape=(len(states), self.count + GROUP))
        return np.asarray(lsqr(matrix, values, atol=1e-12, btol=1e-12, conlim=1e12, iter_lim=2000)[0])


def basis_of(world: World, features: str) -> Basis:
    return _basis(world.layouts[-1], features)


@lru_cache(maxsize=4)
def _basis(world: World, features: str) -> Basis:
    family, _, size = features.partition(":")
    codes, amounts, name, is_binary = CODINGS[family](world, int(size))
    in_a_layer, slots = int(codes.max()) + 1, codes.shape[1]
    used, active = np.unique(world.layer_of[:, None].astype(np.int64) * in_a_layer + codes, return_inverse=True)
    active, spare = active.reshape(codes.shape), 0 if is_binary else -slots % GROUP
    active = np.hstack([active, active[:, -1:] + 1 + np.arange(spare)])
    active = np.vstack([active, np.full(slots, len(used)) if is_binary else active[0]]).astype(np.uint32)
    return Basis(active, np.pad(amounts, ((0, 1), (0, spare))), is_binary, used % in_a_layer, name)
