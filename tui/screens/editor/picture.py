"""From the draft and its latest policy to the scene on the board."""

from dataclasses import replace

import numpy as np

from engine.level.level import Cell, Level
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Numbers, Scene, Tint
from tui.render.board.viewport import Viewport
from tui.screens.editor.preview import Solved

OVERLAYS = ("values", "Q-values", "no values")
MARKED = 0.55


def scene_of(level: Level, solved: Solved | None, overlay: str) -> Scene:
    """The tiles are always the draft's. The policy may be that of an earlier draft, while the new one is solved."""
    if solved is None or _shape(solved.world.level) != _shape(level):
        return Scene(BoardLayer.of_draft(level, None))
    best = Numbers.solved(solved.best)
    numbers = None if overlay == "no values" else replace(best, shows_q=overlay == "Q-values")
    scene = Scene(BoardLayer.of_draft(level, solved.world), numbers, best)
    return replace(scene, path=solved.path) if solved.world.level is level else scene


def _shape(level: Level) -> tuple[object, ...]:
    return level.rows, level.columns, level.moves


def marked_out(corner: Cell, cursor: Cell, view: Viewport, colour: int) -> Tint:
    """The part of a rectangle that is in view, one cell to a pixel."""
    shown = zip(corner, cursor, (view.top, view.left), (view.rows, view.columns), strict=True)
    rows, columns = (
        np.arange(max(min(one, other), first), min(max(one, other) + 1, first + count), view.zoom.block)
        for one, other, first, count in shown
    )
    cells = np.stack(np.meshgrid(rows, columns), axis=-1).reshape(-1, 2)
    return Tint(cells, np.full(len(cells), MARKED), colour)
