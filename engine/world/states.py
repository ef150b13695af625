"""Finding a world's states. Each is known by its *code*, layer × cells + cell, until it is given a number."""

from collections.abc import Callable, Iterator

import numpy as np

from engine.arrays import Ints
from engine.events import BUMPED, ENDED, FELL
from engine.level.level import Kind
from engine.world.dynamics import Dynamics
from engine.world.mechanics.monsters import UNKNOWN

CHUNK = 1 << 17  # outcomes at a time, so that the work stays in the processor's cache
FEWEST_CELLS_FOR_REGIONS = 1000  # below this, importing SciPy takes longer than it saves


def chunks(dynamics: Dynamics, states: int) -> Iterator[slice]:
    size = max(1, CHUNK // (len(dynamics.actions) * dynamics.outcome_count))
    return (slice(first, first + size) for first in range(0, states, size))


def standing_cells(dynamics: Dynamics) -> Ints:
    """The states of a level with one layer: every cell that can be stood on, reachable or not."""
    terrain, level = dynamics.terrain, dynamics.terrain.level
    passed_through = terrain.of_kind(Kind.GOAL, Kind.HOLE, Kind.PORTAL) & ~dynamics.rewards.acts_on_leaving
    cells = np.flatnonzero(~(dynamics.walls.solid | passed_through | terrain.of_kind(Kind.CLIFF, Kind.DOOR)))
    if level.wall_moves or dynamics.wind.blows or level.has(Kind.PORTAL):
        return cells  # the agent can be carried into a cell that is walled in
    return cells[dynamics.allowed(np.zeros_like(cells), cells).any(axis=1)]


def reachable_states(dynamics: Dynamics, starts: Ints, check: Callable[[int], None]) -> Ints:
    """Breadth first. `check` is told how many there are so far, and may refuse them."""
    seen, regions = _CodeSet(), _Regions(dynamics)

    def discover(codes: Ints) -> Ints:
        fresh = regions.firsts(seen.without(distinct(codes)))
        check(len(seen) + regions.size(fresh))
        return seen.add(regions.whole(fresh))

    frontier = discover(starts)
    while len(frontier):
        parts = chunks(dynamics, len(frontier))
        frontier = np.concatenate([discover(_successors(dynamics, frontier[part])) for part in parts])
    return seen.codes()


def distinct(codes: Ints) -> Ints:
    """Sorted. On large arrays this is several times quicker than `np.unique`."""
    codes = np.sort(codes, axis=None)
    return np.asarray(codes[np.diff(codes, prepend=-1) != 0])


def _successors(dynamics: Dynamics, codes: Ints) -> Ints:
    size = np.int64(dynamics.terrain.size)
    layers, cells = np.divmod(codes, size)
    turns = dynamics.agent_turns(layers, cells)
    allowed = dynamics.allowed(layers, cells)
    allowed[~allowed.any(axis=1)] = True
    possible = allowed[:, :, None] & (dynamics.drift_chances(cells) > 0)[:, None]
    after = np.where(turns.have(ENDED), -1, turns.layer * size + turns.cell).take(dynamics.course_of, axis=1)
    after = after[possible & (after >= 0)]
    if dynamics.monsters is None:
        return np.asarray(after)
    layers, cells = np.divmod(distinct(after), size)
    layers, catcher = dynamics.monsters_turn(layers, cells)
    return np.asarray((layers * size + cells[:, None])[catcher == UNKNOWN])


class _CodeSet:
    """Sorted runs, each under half as long as the one before, so that adding a few codes to many is cheap."""

    def __init__(self) -> None:
        self._runs: list[Ints] = []

    def __len__(self) -> int:
        return sum(map(len, self._runs))

    def without(self, codes: Ints) -> Ints:
        for run in self._runs:
            codes = codes[run.take(run.searchsorted(codes), mode="clip") != codes]
        return codes

    def add(self, codes: Ints) -> Ints:
        run = np.sort(codes)
        while self._runs and len(self._runs[-1]) < 2 * len(run):
            run = np.sort(np.append(self._runs.pop(), run), kind="stable")
        self._runs += [run] if len(run) else []
        return codes

    def codes(self) -> Ints:
        return np.concatenate(self._runs)


class _Regions:
    """Sets of cells between which the agent can walk without changing the layer. To reach one is to reach them all.

    Without them a long maze would be searched one cell at a time. With monsters, every move changes the layer.
    """

    def __init__(self, dynamics: Dynamics) -> None:
        self._cells = cells = dynamics.terrain.size
        is_worthwhile = dynamics.monsters is None and cells >= FEWEST_CELLS_FOR_REGIONS
        self._region = _strong_components(dynamics) if is_worthwhile else np.arange(cells)
        self._members, self._sizes = np.argsort(self._region), np.bincount(self._region)
        self._offsets = np.cumsum(self._sizes) - self._sizes

    def firsts(self, codes: Ints) -> Ints:
        """One code for each layer and region, with the region in place of the cell."""
        cells = codes % self._cells
        return distinct(codes - cells + self._region[cells])

    def size(self, firsts: Ints) -> int:
        return int(self._sizes[firsts % self._cells].sum())

    def whole(self, firsts: Ints) -> Ints:
        regions = firsts % self._cells
        sizes = self._sizes[regions]
        places = np.arange(sizes.sum()) + np.repeat(self._offsets[regions] - (np.cumsum(sizes) - sizes), sizes)
        return np.asarray(np.repeat(firsts - regions, sizes) + self._members[places])


def _strong_components(dynamics: Dynamics) -> Ints:
    """By cell, over the moves that go the same way in every layer. Layer 0 has every door locked."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    cells, edges = standing_cells(dynamics), []
    for part in chunks(dynamics, len(cells)):
        here, layers = cells[part], np.zeros_like(cells[part])
        turns = dynamics.agent_turns(layers, here)
        is_plain = (~turns.have(BUMPED | ENDED | FELL) & (turns.layer == 0))[:, dynamics.course_of]
        is_plain &= dynamics.allowed(layers, here)[:, :, None] & (dynamics.drift_chances(here) > 0)[:, None]
        edges.append((here[np.nonzero(is_plain)[0]], turns.cell[:, dynamics.course_of][is_plain]))
    tails, heads = map(np.concatenate, zip(*edges, strict=True))
    graph = csr_array((np.ones(len(tails), dtype=bool), (tails, heads)), shape=(dynamics.terrain.size,) * 2)
    graph.sum_duplicates()  # or SciPy 1.13 never returns
    return np.asarray(connected_components(graph, connection="strong")[1])
