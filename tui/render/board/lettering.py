"""What is written on the tiles: their glyphs and rewards, the arrows, the greedy path and the numbers."""

from functools import lru_cache

import numpy as np

from engine.actions import KING_MOVES
from engine.arrays import Bools, Floats, Ints
from engine.level.level import LOWER_SIDE, RIGHT_SIDE, Kind, Tile
from engine.wording import fitted
from engine.world.world import NO_STATE
from tui.render.arrows import HEADS, arrows_of, sets_of
from tui.render.board.ground import Ground
from tui.render.board.layer import BoardLayer
from tui.render.board.looks import ICE, WIND
from tui.render.board.path import draw_path
from tui.render.board.picture import FAINT, GROUND, SOFT, STRONG, Picture
from tui.render.board.sprites import ARROW, CLEAR
from tui.render.board.zoom import Slot
from tui.render.colour import BLACK, WHITE, ink_on, inks_on
from tui.render.lines import BOLD, REVERSE, UNDERLINE
from tui.render.surface import CHARACTER, FLAGS, INK, PAPER, Pixels, codes_of

# On a narrow tile, values that reach this size are shown as whole numbers.
WHOLE_FROM = 10


def reward_label(layer: BoardLayer, tile: Tile, width: int) -> str:
    reward = layer.reward_of(tile)
    text = fitted(float(f"{reward:.3g}"), width - (reward > 0))
    text = ("+" if reward > 0 else "") + (text.rstrip("0").rstrip(".") if "." in text and text[-1].isdigit() else text)
    noisy = f"{text}±{tile.reward_sd:g}"
    return noisy if tile.reward_sd and len(noisy) <= width else text


class Lettering:
    """Works on all the cells in view at once. A `where` is an array of their indices."""

    def __init__(self, picture: Picture, ground: Ground) -> None:
        self.picture, self.ground, self.palette = picture, ground, ground.palette
        self.scene, self.layer, self.view, self.zoom = ground.scene, ground.scene.layer, ground.view, ground.zoom
        rows, columns = np.divmod(np.arange(len(ground.state_at)), self.view.columns)
        self._x, self._y = self.view.x + columns * self.zoom.width, self.view.y + rows * self.zoom.height
        self.where, self.states = ground.floors, ground.states

    def write(self) -> None:
        scene, zoom = self.scene, self.zoom
        self._edges()
        self._things()
        if not self.ground.is_stack:
            self._notes()
        if zoom.height > 1 and not self.ground.is_stack:
            draw_path(self.picture, self.ground)
        if scene.shows_q:
            self._q_values()
        elif scene.numbers is not None and zoom.height > 1:
            self._values()
        if scene.arrows is not None and not self.ground.is_stack:
            self._arrows()
        if self.layer.level.thin_walls and not self.ground.has_drawn_thin_walls:
            self._thin_walls()

    def _put(
        self,
        where: Ints,
        slot: Slot,
        codes: Pixels,
        ink: Ints | int = STRONG,
        flags: Ints | int = 0,
        paper: Ints | int = GROUND,
    ) -> None:
        """Spaces leave what is under them."""
        codes = np.broadcast_to(codes, (len(where), slot.width))
        cell, offset = np.nonzero(codes != ord(" "))
        written = np.empty((len(where), 4), dtype=np.uint32)
        written[:, INK], written[:, PAPER], written[:, FLAGS] = ink, paper, flags
        written = written[cell]
        written[:, CHARACTER] = codes[cell, offset]
        self.picture.text.cells[self._y[where[cell]] + slot.y, self._x[where[cell]] + slot.x + offset] = written

    def _edges(self) -> None:
        """For tiles that are neither set apart by a gutter nor checkered."""
        ground, zoom, where = self.ground, self.zoom, np.flatnonzero(self.ground.is_floor)
        if zoom.gutter and ground.plain and not ground.is_stack:
            self._put(where, Slot(zoom.width - 1, zoom.height - 1, 1), codes_of("+"), FAINT)
        elif zoom.height == 2 and not ground.is_checkered and not ground.plain:
            self._put(where, Slot(0, 0, zoom.width), codes_of("▔"), self.palette.background)
            self._put(where, Slot(zoom.width - 1, 1, 1), codes_of("▕"), self.palette.background)

    def _thin_walls(self) -> None:
        """A stroke at the right of a tile, and a line under it."""
        zoom, below, text = self.zoom, self.ground.walled_on(LOWER_SIDE), self.picture.text.cells
        foot = self._y[below, None] + zoom.height - 1, self._x[below, None] + np.arange(zoom.width)
        text[(*foot, CHARACTER)] = np.where(text[(*foot, CHARACTER)] == 0, ord("_"), text[(*foot, CHARACTER)])
        text[(*foot, FLAGS)] |= UNDERLINE
        for row in range(zoom.height):
            self._put(self.ground.walled_on(RIGHT_SIDE), Slot(zoom.width - 1, row, 1), codes_of("┃"), STRONG, BOLD)

    def _things(self) -> None:
        """Walls, hazards and goals: a glyph where they are not drawn, and each one's reward once."""
        ground, zoom = self.ground, self.zoom
        for index in np.unique(ground.symbol_at[~ground.is_floor]).tolist():
            look, where = ground.looks[index], np.flatnonzero(ground.symbol_at == index)
            if look.is_region and (ground.plain or zoom.height == 1):
                for row in range(zoom.height):
                    ink = look.colour if look.is_wall else self.palette.abyss
                    self._put(where, Slot(0, row, zoom.width), codes_of(look.glyph), ink)
            elif ground.plain or zoom.height == 1:
                self._put(
                    where,
                    Slot(*zoom.centre, 1),
                    codes_of(look.glyph),
                    look.colour if look.is_goal or look.is_thing else STRONG,
                    BOLD,
                )
            elif self.layer.level.tiles[self.layer.symbols[index]].kind is Kind.PORTAL:
                self._put(where, Slot(0, 0, 1), codes_of(look.glyph), WHITE, BOLD)
            if not look.is_wall and not look.is_thing and not self.scene.hides_rewards:
                self._reward(index)
        exits = np.flatnonzero(~ground.is_floor & (ground.state_at != NO_STATE))
        if self.scene.numbers is not None and zoom.is_airy:
            exits = exits[self.scene.numbers.known_at(ground.state_at[exits])]
            slot = Slot(zoom.inner[0] - 7, zoom.height - 2, 7)
            texts = (f"V={fitted(value, 5)}" for value in self.scene.numbers.values_at(ground.state_at[exits]).tolist())
            self._put(
                exits, slot, codes_of("".join(text.rjust(7) for text in texts)).reshape(-1, 7), WHITE, paper=BLACK
            )

    def _reward(self, index: int) -> None:
        look, tile, zoom = self.ground.looks[index], self.layer.level.tiles[self.layer.symbols[index]], self.zoom
        run = self.ground.longest_run(index)
        room, is_flag = len(run) * zoom.width - 1, look.is_goal
        label = reward_label(self.layer, tile, min(room, 9))
        if (named := f" {look.name} {label} ").isascii() and look.is_region and len(named) <= room:
            label = named
        if room >= 3 and (zoom.height > 2 or is_flag or look.is_region):
            is_below = is_flag or zoom.height == 2 or (self.ground.plain and not look.is_region)
            row = min(zoom.centre[1] + 1, zoom.height - 1) if is_below else (zoom.height - 1) // 2
            x = int(self._x[run[0]]) + (room - len(label) + 1) // 2 + (is_flag and room - len(label) > 3)
            ink, paper = (STRONG, GROUND) if is_flag else (WHITE, self.palette.abyss if look.is_region else BLACK)
            self.picture.text.write(x, int(self._y[run[0]]) + row, label, ink, paper, BOLD)

    def _notes(self) -> None:
        """In the corners: the start, a designer's own floor, ice and wind."""
        ground, zoom, level = self.ground, self.zoom, self.layer.level
        has_full_corners = self.scene.shows_q and level.has_diagonals
        left = Slot(zoom.centre[0] - 2, zoom.centre[1], 1) if has_full_corners else Slot(0, 0, 1)
        ice = ICE if zoom.height > 1 and (ground.plain or not zoom.is_airy) else " "
        notes = codes_of("".join(look.glyph or (ice if look.is_icy else " ") for look in ground.looks))
        notes = notes[ground.symbol_at[self.where]]
        slot, is_own = Slot(zoom.width - 1, 0, 1) if zoom.height == 1 else left, notes != ord(ICE)
        self._put(self.where, slot, notes[:, None], np.where(is_own, STRONG, FAINT), is_own * BOLD)
        if any(level.wind) and zoom.height > 1 and not has_full_corners:
            pushes = np.array(level.wind)[self.view.left + self.where % self.view.columns]
            for sign, glyph in ((1, WIND), (-1, "⇣")):
                slot = Slot(zoom.inner[0] - 1 - zoom.gutter * (zoom.width > 6), int(zoom.is_large), 1)
                self._put(self.where[pushes * sign > 0], slot, codes_of(glyph), SOFT)

    def _values(self) -> None:
        numbers, slot, ranked = self.scene.numbers, self.zoom.value_slot, self.scene.scale.ranked
        assert numbers is not None
        values, known = numbers.values_at(self.states), numbers.known_at(self.states)
        # A cell that has nothing but a zero and no visit is left bare.
        shown = known | (values != 0)
        where, known, is_narrow = self.where[shown], known[shown], slot.width < 6
        is_whole = numbers.values is not None and numbers.values.dtype.kind == "i"
        is_whole |= is_narrow and len(ranked) > 0 and np.abs(ranked[[0, -1]]).max() >= WHOLE_FROM
        codes = _texts(
            values[shown],
            slot.width,
            min(slot.width, 4 if is_narrow else 5 + (self.zoom.width >= 16)),
            is_whole,
            is_narrow,
        )
        on_path = self.ground.on_path[where]
        inks = np.where(on_path, STRONG, np.where(known, SOFT, FAINT))
        self._put(
            where, slot, codes, inks, on_path * BOLD, np.where(self.ground.is_road[where], self.palette.path, GROUND)
        )

    def _q_values(self) -> None:
        numbers, where, level = self.scene.numbers, self.where, self.layer.level
        assert numbers is not None
        q = self.scene.q_at(self.states)
        known, best = numbers.known_at(self.states), (self.scene.arrows or numbers).best_at(self.states)
        assert best is not None
        # A cell that has nothing but zeros and no visit is left bare, unless the latest update read it.
        marked = np.isin(self.states, [self.layer.state_at[mark.cell] for mark in self.scene.marks])
        q[~known & ~marked & ~np.nan_to_num(q).any(axis=1)] = np.nan
        for action, move in enumerate(level.actions):
            slot, strong = self.zoom.q_slot(action, level), best[:, action] & known
            inks = np.where(strong, STRONG, np.where(known, SOFT, FAINT))
            if self.ground.is_stack:
                named = ~np.isnan(q[:, action])
                self._put(where[named], Slot(0, action, 1), codes_of(move.glyph), inks[named], strong[named] * BOLD)
                self._stacked_arrows(action, move.glyph, strong & (self.scene.arrows is not None), best)
                slot = Slot(1, slot.y, slot.width - 1)
            elif not move.is_move:
                named = ~np.isnan(q[:, action])
                self._put(where[named], slot._replace(width=1), codes_of(move.glyph), inks[named], strong[named] * BOLD)
                slot = Slot(slot.x + 1, slot.y, slot.width - 1)
            codes = _texts(q[:, action], slot.width, min(slot.width, 6), False)
            self._put(where, slot, codes, inks, strong * BOLD)

    def _stacked_arrows(self, action: int, glyph: str, chosen: Bools, best: Bools) -> None:
        slot, codes, where, road = Slot(0, action, 1), codes_of(glyph.translate(HEADS)), self.where, self.palette.path
        self._put(where[chosen], slot, codes, STRONG, BOLD | UNDERLINE * self.ground.plain)
        on_path = where[chosen & self.ground.on_path[where] & (best.argmax(axis=1) == action)]
        self._put(on_path, slot, codes, road, BOLD | REVERSE, ink_on(road))
        self._put_wrong(where[chosen & self.scene.wrong_at(self.states)], slot, codes)

    def _put_wrong(self, where: Ints, slot: Slot, codes: Pixels) -> None:
        self._put(where, slot, codes, self.palette.danger, BOLD | REVERSE | UNDERLINE, WHITE)

    def _arrows(self) -> None:
        arrows, zoom, ground, where = self.scene.arrows, self.zoom, self.ground, self.where
        assert arrows is not None
        if (best := arrows.best_at(self.states)) is None:
            return
        known, wrong, on_path = arrows.known_at(self.states), self.scene.wrong_at(self.states), ground.on_path[where]
        is_single = known & (best.sum(axis=1) == 1)
        width = min(zoom.inner[0], 3)
        slot = Slot(max(0, zoom.centre[0] - width // 2), zoom.centre[1], width)
        sets, set_at = np.unique(sets_of(best, self.layer.level.actions, known), return_inverse=True)
        heads = [arrows_of(bits, min(width, zoom.width - 1)).translate(HEADS) for bits in sets.tolist()]
        codes = codes_of("".join(f"{one:^{width}}" for one in heads)).reshape(-1, width)[set_at]
        is_drawn = (
            is_single & ~wrong & (ground.arrow_depth is not None) & (best.argmax(axis=1) < self.layer.level.moves)
        )
        if ground.arrow_depth is not None:
            self._draw_arrows(where[is_drawn], best[is_drawn].argmax(axis=1), ground.arrow_depth)
        inks = np.where(is_single, STRONG, np.where(known & ~best.all(axis=1), SOFT, FAINT))
        is_road = ground.is_road[where]
        inks = np.where(is_road, STRONG, np.where(on_path, self.palette.path, inks))
        papers = np.where(is_road, self.palette.path, GROUND)
        flags = is_single * BOLD | is_road * UNDERLINE * ground.plain
        self._put(where[~is_drawn], slot, codes[~is_drawn], inks[~is_drawn], flags[~is_drawn], papers[~is_drawn])
        self._put_wrong(where[wrong], slot, codes[wrong])

    def _draw_arrows(self, where: Ints, actions: Ints, depth: int) -> None:
        zoom, ground = self.zoom, self.ground
        papers = ground.colours[where, -1]
        # Quieter than a character would be, so that the path stands out among them.
        quiet = self.palette.blend(papers, inks_on(papers), self.palette.ink_strengths[1] ** 2)
        inks = np.where(ground.on_path[where], self.palette.path, quiet)
        for action in np.unique(actions).tolist():
            dy, dx = _arrow_pixels(action, 7 if zoom.height >= 9 and not self.scene.shows_q else 5)
            chosen = where[actions == action]
            ys, xs = 2 * self._y[chosen, None] + depth + dy, self._x[chosen, None] + zoom.centre[0] + dx
            self.picture.pixels[ys, xs] = inks[actions == action, None]


@lru_cache(maxsize=16)
def _arrow_pixels(action: int, size: int) -> tuple[Ints, Ints]:
    """Rows and columns, from its middle."""
    move = KING_MOVES[action]
    drawing = ARROW.within(size, size, WHITE, int(move.is_diagonal))
    assert drawing is not None
    rows, columns = np.nonzero(np.rot90(drawing, -action if move.is_diagonal else 1 - action) != CLEAR)
    return rows - size // 2, columns - size // 2


def _texts(values: Floats, width: int, digits: int, is_whole: bool, is_rough: bool = False) -> Pixels:
    text = "".join([_centred(value, width, digits, is_whole, is_rough) for value in values.tolist()])
    return codes_of(text).reshape(len(values), width)


@lru_cache(maxsize=16384)
def _centred(value: float, width: int, digits: int, is_whole: bool, is_rough: bool) -> str:
    text = f"{value:.0f}" if is_whole and 0.95 <= abs(value) < 10 ** (digits - 1) - 1 else fitted(value, digits)
    if is_rough and 0 < abs(value) < 0.95:
        text = "~0" if abs(value) < 0.005 else fitted(value, min(digits, 3 + (value < 0)))
    # An odd column goes on the right, so that a sign hangs to the left of the arrow.
    return (" " * ((width - len(text) + (width % 2 == 0)) // 2) + text).ljust(width)[:width]
