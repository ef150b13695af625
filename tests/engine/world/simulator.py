"""The rules of docs/worlds.md, one state and one action at a time. It shares no code with `engine.world`."""

from collections import Counter
from itertools import permutations, product
from typing import NamedTuple

COMPASS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
DIAGONALS = {"up-right": (-1, 1), "down-right": (1, 1), "down-left": (1, -1), "up-left": (-1, -1)}
USUAL = {"goal": 10, "hole": -100, "cliff": -100, "coin": 5, "monster": -100}
WON, LOST = "won", "lost"


class State(NamedTuple):
    cell: tuple
    taken: frozenset
    monsters: tuple  # the cell and the heading of each
    passenger: tuple | None
    destination: tuple | None


def sign(number):
    return (number > 0) - (number < 0)


def plus(cell, offset):
    return cell[0] + offset[0], cell[1] + offset[1]


class Simulator:
    def __init__(self, level, move):
        self.level, self.move = level, move
        self.tiles = {(r, c): level.tiles[symbol] for r, row in enumerate(level.grid) for c, symbol in enumerate(row)}
        self.homes, self.stands = self.where("monster"), self.where("stand")
        self.directions = COMPASS | (DIAGONALS if level.moves == 8 else {})
        self.start_cells = self.where(*(["floor", "start", "stand"] if level.starts == "anywhere" else ["start"]))
        self.start_cells = [cell for cell in self.start_cells if self.open_actions(cell, frozenset())]

    def where(self, *kinds):
        return [cell for cell, tile in self.tiles.items() if tile.kind in kinds]

    def starts(self):
        walks = [self.tiles[home].walk for home in self.homes]
        monsters = tuple(zip(self.homes, [COMPASS.get(walk) for walk in walks], strict=True))
        trips = list(permutations(self.stands, 2)) or [(None, None)]
        return [State(cell, frozenset(), monsters, *trip) for trip in trips for cell in self.start_cells]

    def names(self):
        serving = ["pick up", "drop off"] if len(self.stands) > 1 else []
        return [*self.directions, *(["stay"] if self.level.stay else []), *serving]

    def open_actions(self, cell, taken):
        kind = self.tiles[cell].kind
        if kind in ("goal", "hole"):
            return ["up"]
        if self.level.wall_moves or kind == "portal":
            return self.names()
        shut = [name for name, way in self.directions.items() if not self.can_step(cell, plus(cell, way), taken)]
        return [name for name in self.names() if name not in shut]

    def actions(self, state):
        return self.open_actions(state.cell, state.taken) or self.names()

    # Walls

    def is_wall(self, cell):
        tile = self.tiles[cell]
        has_come, has_gone = self.move >= (tile.from_ or 0), tile.until is not None and self.move >= tile.until
        return tile.kind == "wall" and has_come and not has_gone

    def has_thin_wall(self, one, other):
        (row, column), second = sorted([one, other])
        sides = self.level.thin_walls[row][column] if self.level.thin_walls else "0"
        return sides in ("13" if second[0] == row else "23")

    def can_step(self, here, there, taken):
        if there not in self.tiles or self.is_wall(there):
            return False
        held = {self.level.grid[row][column] for row, column in taken if self.tiles[row, column].kind == "key"}
        if self.tiles[there].kind == "door" and self.tiles[there].key not in held:
            return False
        if here[0] == there[0] or here[1] == there[1]:
            return not self.has_thin_wall(here, there)
        corners = (here[0], there[1]), (there[0], here[1])
        return any(not self.has_thin_wall(here, via) and not self.has_thin_wall(via, there) for via in corners)

    def travel(self, here, offset, taken):
        """Where it stops, and whether a wall stopped it."""
        row, column = plus(here, offset)
        target = min(max(row, 0), self.level.rows - 1), min(max(column, 0), self.level.columns - 1)
        while here != target:
            ahead = plus(here, (sign(target[0] - here[0]), sign(target[1] - here[1])))
            if not self.can_step(here, ahead, taken):
                return here, True
            here = ahead
        return here, False

    # The agent's move

    def slips(self, cell, way):
        tile, everywhere = self.tiles[cell], list(self.directions.values())
        slip = self.level.slip if tile.slip is None else tile.slip
        astray = {
            "sides": [(way[1], -way[0]), (-way[1], way[0])],
            "others": [other for other in everywhere if other != way],
            "any": everywhere,
            "stay": [(0, 0)],
        }[self.level.slip_to]
        return [(1 - slip, way), *((slip / len(astray), other) for other in astray)]

    def landings(self, state, name):
        """Each with its chance, and whether it bumped."""
        here = state.cell
        if name not in self.directions:
            yield 1, here, False
            return
        wind = self.level.wind[here[1]] if self.level.wind else 0
        winds = [wind - 1, wind, wind + 1] if wind and self.level.gusts else [wind]
        current = COMPASS.get(self.tiles[here].push, (0, 0))
        for (chance, way), upward in product(self.slips(here, self.directions[name]), winds):
            calm, _ = self.travel(here, way, state.taken)
            landing, stopped = self.travel(here, plus(plus(way, current), (-upward, 0)), state.taken)
            is_shut = way != (0, 0) and not self.can_step(here, plus(here, way), state.taken)
            yield chance / len(winds), landing, stopped or (is_shut and landing == calm)

    def own_reward(self, cell):
        tile = self.tiles[cell]
        return USUAL.get(tile.kind, self.level.step) if tile.reward is None else tile.reward

    def far_end(self, portal):
        return next(cell for cell in self.tiles if self.level.grid[cell[0]][cell[1]] == self.tiles[portal].to)

    def arrivals(self, state, landing, bumped):
        """Each as its chance, its reward, and the next state or the ending."""
        level, kind, there = self.level, self.tiles[landing].kind, state._replace(cell=landing)
        if kind == "cliff":
            share = 1 / len(self.start_cells)
            return [(share, self.own_reward(landing), state._replace(cell=start)) for start in self.start_cells]
        paid = landing if level.pay == "enter" else state.cell
        reward = level.step if self.tiles[paid].kind in ("coin", "key", "monster", "wall") else self.own_reward(paid)
        if level.pay == "enter" and kind in ("goal", "hole"):
            return [(1, reward, WON if kind == "goal" else LOST)]
        if level.pay == "enter" and kind == "portal":
            return [(1, reward, state._replace(cell=self.far_end(landing)))]
        if kind in ("coin", "key") and landing not in state.taken:
            there = there._replace(taken=state.taken | {landing})
            if kind == "coin" and level.last_coin is not None and there.taken >= set(self.where("coin")):
                return [(1, level.last_coin, WON)]
            return [(1, self.own_reward(landing), there)]
        return [(1, level.bump if bumped and level.bump is not None else reward, there)]

    def serve(self, state, name):
        level, is_aboard = self.level, state.passenger is None
        if name == "pick up" and state.passenger == state.cell:
            return level.step, state._replace(passenger=None)
        if name == "drop off" and is_aboard and state.cell == state.destination:
            return level.delivery, WON
        if name == "drop off" and is_aboard and state.cell in self.stands:
            return level.step, state._replace(passenger=state.cell)
        return level.mistake, state

    def agent_turn(self, state, name):
        kind = self.tiles[state.cell].kind
        if kind in ("goal", "hole"):
            yield 1, self.own_reward(state.cell), WON if kind == "goal" else LOST
        elif kind == "portal":
            yield 1, self.own_reward(state.cell), state._replace(cell=self.far_end(state.cell))
        elif name in ("pick up", "drop off"):
            yield 1, *self.serve(state, name)
        else:
            for chance, landing, bumped in self.landings(state, name):
                for share, reward, after in self.arrivals(state, landing, bumped):
                    yield chance * share, reward, after

    # The monsters' move

    def monster_moves(self, home, cell, heading):
        def is_open(way):
            ground = ("floor", "start", "coin", "key", "monster", "wall")
            return self.can_step(cell, plus(cell, way), ()) and self.tiles[plus(cell, way)].kind in ground

        back = heading and (-heading[0], -heading[1])
        onward = [way for way in COMPASS.values() if way != back] if self.tiles[home].walk == "random" else [heading]
        ways = list(filter(is_open, onward)) or list(filter(is_open, [back] if back else []))
        return [(plus(cell, way), way) for way in ways] or [(cell, heading)]

    def catch(self, state):
        met = [home for home, (cell, _) in zip(self.homes, state.monsters, strict=True) if cell == state.cell]
        return min(map(self.own_reward, met), default=None)

    def monsters_turn(self, reward, state):
        if state in (WON, LOST):
            return [(1, reward, state)]
        if self.catch(state) is not None:
            return [(1, self.catch(state), LOST)]
        each = [self.monster_moves(home, *pose) for home, pose in zip(self.homes, state.monsters, strict=True)]
        after = [state._replace(monsters=poses) for poses in product(*each)]
        ends = [(reward, one) if self.catch(one) is None else (self.catch(one), LOST) for one in after]
        return [(1 / len(ends), *end) for end in ends]

    def outcomes(self, state, name):
        """The chance of each pair of a reward and what follows."""
        chances = Counter()
        for chance, reward, after in self.agent_turn(state, name):
            for share, paid, last in self.monsters_turn(reward, after):
                chances[paid, last] += chance * share
        return dict(+chances)

    def reachable(self):
        found = list(self.starts())
        known = set(found)
        for state in found:
            fresh = {after for name in self.actions(state) for _, after in self.outcomes(state, name)}
            found += fresh - known - {WON, LOST}
            known |= fresh
        return found
