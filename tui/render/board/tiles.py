"""Painting the board where each cell is a character or more."""

from functools import lru_cache

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.wording import fitted
from engine.world.world import NO_STATE
from tui.render.arrows import UNVISITED, arrow_codes
from tui.render.board import terrain
from tui.render.board.colouring import papers_of, within, wrong_at
from tui.render.board.scene import Scene
from tui.render.board.viewport import Viewport
from tui.render.board.zoom import Detail, Slot, Zoom
from tui.render.colour import BLACK, inks_on, mixed
from tui.render.lines import BACKGROUND, BOLD, REVERSE, UNDERLINE
from tui.render.palette import DARK, Palette
from tui.render.surface import CHARACTER, FLAGS, INK, PAPER, Pixels, codes_of

CHECKER = 0.05


def shows_q(scene: Scene, zoom: Zoom) -> bool:
    numbers = scene.numbers
    return numbers is not None and numbers.q is not None and numbers.shows_q and zoom.detail >= Detail.STACK


def shows_value(scene: Scene, zoom: Zoom) -> bool:
    return scene.numbers is not None and zoom.detail >= Detail.VALUE and not shows_q(scene, zoom)


def paint_tiles(scene: Scene, view: Viewport, palette: Palette, plain: bool) -> Pixels:
    return TilePainter(scene, view, palette, plain).paint()


class TilePainter:
    """Works on all the cells in view at once, as an array of cell, row, column and channel."""

    def __init__(self, scene: Scene, view: Viewport, palette: Palette, plain: bool) -> None:
        self.plain = plain
        self.scene, self.view, self.zoom, self.palette = scene, view, view.zoom, palette
        self.layer = layer = scene.layer
        window = np.s_[view.top : view.top + view.rows, view.left : view.left + view.columns]
        self.symbols, symbol_at = layer.symbols, layer.symbol_at
        self.symbol_at, self.state_at = symbol_at[window].ravel(), layer.state_at[window].ravel()
        self.where = np.flatnonzero(self.state_at != NO_STATE)
        stamps = [terrain.stamp(layer, s, view.zoom, palette, scene.hides_rewards) for s in self.symbols]
        self.cells = np.array(stamps)[self.symbol_at]
        self.is_exit = layer.is_exit[self.state_at[self.where]]

    def paint(self) -> Pixels:
        view, zoom = self.view, self.zoom
        self._colour()
        self.where = self.where[~self.is_exit]
        self.states = self.state_at[self.where]
        if not (
            is_crowded := zoom.detail is Detail.COMPASS and self.layer.level.has_diagonals and shows_q(self.scene, zoom)
        ):
            self._write_notes()
        self._write_exits()
        if shows_q(self.scene, zoom):
            self._write_q()
        elif shows_value(self.scene, zoom):
            self._write_values()
        if self.scene.arrows is not None:
            self._write_arrows()
        if is_crowded:
            self._write_initials()
        self._set_apart()
        by_row = self.cells.reshape(view.rows, view.columns, zoom.height, zoom.width, 4).swapaxes(1, 2)
        return by_row.reshape(view.rows * zoom.height, view.columns * zoom.width, 4)

    def _colour(self) -> None:
        view, own = self.view, self.cells[:, 0, 0, PAPER].copy()
        papers = papers_of(self.scene, self.palette, own, self.state_at, lambda cells: within(view, cells))
        if not self.zoom.gutter and self.zoom.detail > Detail.ARROW:
            odd = (self.where // view.columns + view.top + self.where % view.columns + view.left) % 2
            papers[self.where] = mixed(papers[self.where], inks_on(papers[self.where]), CHECKER * odd)
        self.cells[..., PAPER] = papers[:, None, None]
        self.inks = inks_on(papers)
        shares = (0.36, 0.78) if self.palette.blends else (0.7, 1.0)
        self.faint, self.soft = (mixed(papers, self.inks, share) for share in shares)

    def _put(self, where: Ints, slot: Slot, codes: Pixels, inks: Pixels, flags: Ints | int = 0) -> None:
        area = np.s_[where, slot.y, slot.x : slot.x + slot.width]
        self.cells[(*area, CHARACTER)] = codes
        self.cells[(*area, INK)] = inks[:, None]
        self.cells[(*area, FLAGS)] = np.asarray(flags)[..., None]

    def _write_notes(self) -> None:
        """In the corners: starts and special floors, then ice and wind."""
        level, zoom = self.layer.level, self.zoom
        compass = zoom.detail is Detail.COMPASS and not level.has_diagonals
        room = zoom.centre[0] - 3 + 4 * (zoom.height >= 8) if compass else 1
        for index, symbol in enumerate(self.symbols):
            tile, where = level.tiles[symbol], self.where[self.symbol_at[self.where] == index]
            if note := terrain.corner_note(self.layer, symbol, room, self.scene.hides_rewards):
                slot = Slot(zoom.width - 1 if zoom.height == 1 else 0, zoom.gutter, len(note))
                self._put(where, slot, codes_of(note), self.inks[where], BOLD)
            if level.slip_of(tile) and zoom.height > 1 and zoom.detail is not Detail.STACK:
                self._put(
                    where, Slot(zoom.width - zoom.gutter - 1, zoom.gutter, 1), codes_of(terrain.ICE), self.faint[where]
                )
        if any(level.wind) and zoom.height > 1 and zoom.detail is not Detail.STACK:
            where = self.where[np.array(level.wind)[self.view.left + self.where % self.view.columns] != 0]
            slot = Slot(zoom.width - zoom.gutter - 1, zoom.height - 1 if compass else 0, 1)
            self._put(where, slot, codes_of(terrain.WIND), self.soft[where])

    def _write_initials(self) -> None:
        """With a number in every corner, a tile's note is one character beside the arrow."""
        for index, symbol in enumerate(self.symbols):
            if note := terrain.corner_note(self.layer, symbol, 1, self.scene.hides_rewards):
                where, (x, y) = self.where[self.symbol_at[self.where] == index], self.zoom.centre
                self.cells[where, y, x - 1, CHARACTER] = ord(note)

    def _write_exits(self) -> None:
        """A goal or hole that is a state keeps its look, and adds what its one action is worth."""
        numbers, zoom = self.scene.numbers, self.zoom
        if numbers is not None and zoom.height >= 3 and self.is_exit.any():
            where = np.flatnonzero(self.state_at != NO_STATE)[self.is_exit]
            slot = zoom.value_slot()._replace(y=zoom.centre[1] - 1)
            self._put(where, slot, _texts(numbers.values_at(self.state_at[where]), slot), self.soft[where])

    def _write_values(self) -> None:
        numbers, where, slot = self.scene.numbers, self.where, self.zoom.value_slot()
        assert numbers is not None
        inks = np.where(numbers.known_at(self.states), self.inks[where], self.faint[where])
        whole = numbers.values is not None and numbers.values.dtype.kind == "i"
        self._put(where, slot, _texts(numbers.values_at(self.states), slot, whole), inks)

    def _write_q(self) -> None:
        numbers, where, actions = self.scene.numbers, self.where, self.layer.level.actions
        assert numbers is not None and numbers.q is not None
        q = np.where(self.layer.allowed[self.states], numbers.q_at(self.states), np.nan)
        known, best = numbers.known_at(self.states), (self.scene.arrows or numbers).best_at(self.states)
        assert best is not None
        # A cell that has nothing but zeros and no visit is left bare, unless the latest update read it.
        marked = np.isin(self.states, [self.layer.state_at[mark.cell] for mark in self.scene.marks])
        q[~known & ~marked & ~np.nan_to_num(q).any(axis=1)] = np.nan
        for action, move in enumerate(actions):
            slot, strong = self.zoom.q_slot(action, self.layer.level), best[:, action] & known
            inks = np.where(strong, self.inks[where], np.where(known, self.soft[where], self.faint[where]))
            self._put(where, slot, _texts(q[:, action], slot), inks, strong * BOLD)
            if self.zoom.detail is Detail.STACK:
                named = where[~np.isnan(q[:, action])]
                self._put(named, Slot(0, slot.y, 1), codes_of(move.glyph), self.faint[named])

    def _write_arrows(self) -> None:
        arrows, where, zoom = self.scene.arrows, self.where, self.zoom
        assert arrows is not None
        best, known = arrows.best_at(self.states), arrows.known_at(self.states)
        if best is None:
            return
        on_path = np.isin(where, within(self.view, self.scene.path))
        wrong = wrong_at(self.scene, self.states)
        if zoom.detail is Detail.STACK and shows_q(self.scene, zoom):
            bare = where[~known & (self.cells[where, :, 1, CHARACTER] == ord(" ")).all(axis=1)]
            self._put(bare, Slot(*zoom.centre, 1), codes_of(UNVISITED), self.faint[bare])
            for action, move in enumerate(self.layer.level.actions):
                chosen, slot = best[:, action] & known, Slot(0, zoom.q_slot(action, self.layer.level).y, 1)
                self._put(where[chosen], slot, codes_of(move.glyph), self.inks[where[chosen]], BOLD | REVERSE)
                self._badge(slot, chosen & on_path & (best.argmax(axis=1) == action), chosen & wrong)
            return
        slot = zoom.arrow_slot(shows_value(self.scene, zoom))
        codes = np.full((len(where), slot.width), ord(" "), dtype=np.uint32)
        codes[:, slot.width // 2] = arrow_codes(best, known, np.zeros(len(where), dtype=bool))
        self._put(where, slot, codes, np.where(known, self.inks[where], self.faint[where]), known * BOLD)
        self._badge(Slot(0, 0, zoom.width) if zoom.width == 2 else slot, on_path & known, wrong)

    def _badge(self, slot: Slot, on_path: Bools, wrong: Bools) -> None:
        """On a plain screen the path is underlined too. Reversed, it would look like a wall."""
        path = BLACK, self.palette.goal, BOLD | UNDERLINE * self.plain
        for chosen, style in ((on_path, path), (wrong, (DARK.bad, BLACK, BOLD | REVERSE | UNDERLINE))):
            self.cells[self.where[chosen], slot.y, slot.x : slot.x + slot.width, INK:] = style

    def _set_apart(self) -> None:
        if self.zoom.gutter:
            tops = self.cells[:, 0]
            tops[..., CHARACTER], tops[..., INK], tops[..., PAPER] = ord("▄"), tops[..., PAPER], BACKGROUND
            self.cells[:, :, -1] = ord(" "), BACKGROUND, BACKGROUND, 0


def _texts(values: Floats, slot: Slot, whole: bool = False) -> Pixels:
    text = "".join([_aligned(value, slot.width, slot.align, whole) for value in values.tolist()])
    return codes_of(text).reshape(len(values), slot.width)


@lru_cache(maxsize=16384)
def _aligned(value: float, width: int, align: str, whole: bool) -> str:
    text = f"{value:.0f}" if whole and value < 10**width else fitted(value, width)
    if align == "^" and width % 2 == 0 and len(text) % 2:
        text = f" {text}"  # an even slot has its extra column left of the arrow
    return f"{text:{align}{width}}"[:width]
