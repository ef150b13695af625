"""Painted lines as a picture made of pixels."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from engine.level.level import Cell
from engine.world.world import World
from tui.export.font import HEIGHT, shape_of
from tui.render.board.camera import Camera, paint_board, ruler_rows
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Figure, Scene
from tui.render.lines import BACKGROUND, MUTED, REVERSE, TEXT, UNDERLINE, Line, Span, padded
from tui.render.palette import DARK, Palette
from tui.render.surface import Pixels

BOARD_ROOM = 96, 32  # characters


def coloured(line: Line, palette: Palette, width: int) -> list[Span]:
    """The whole width, with the theme's colours filled in and reversed spans turned round."""
    named, spans = {BACKGROUND: palette.background, TEXT: palette.text, MUTED: palette.muted}, []
    for text, ink, paper, flags in padded(line, width):
        ink, paper = named.get(ink, ink), named.get(paper, paper)
        spans.append(Span(text, *((paper, ink) if flags & REVERSE else (ink, paper)), flags))
    return spans


@lru_cache(maxsize=4096)
def _ink_of(text: str) -> NDArray[np.bool_]:
    cells = [shape_of(one) for character in text for one in (character, " ")[: cell_len(character)]]
    return np.hstack(cells) if cells else np.zeros((HEIGHT, 0), dtype=bool)


def pixels_of(spans: Sequence[Span]) -> Pixels:
    """Of one coloured line."""
    parts = []
    for text, ink, paper, flags in spans:
        parts.append(np.where(_ink_of(text), np.uint32(ink), np.uint32(paper)))
        if flags & UNDERLINE:
            parts[-1][-3:-1] = ink
    return np.hstack(parts)


def as_rgb(pixels: Pixels) -> NDArray[np.uint8]:
    return np.ascontiguousarray(pixels.astype(">u4")[..., None].view(np.uint8)[..., 1:])


def board_rgb(world: World, agent: Cell, layer: int) -> NDArray[np.uint8]:
    """By row, column and colour. Its size depends on the level alone."""
    scene = Scene(BoardLayer.of(world, layer), agent=Figure(*agent))
    camera, level = Camera(), world.level
    width, height = camera.aim(scene, min(BOARD_ROOM[0], 12 * level.columns), BOARD_ROOM[1]).size
    height += ruler_rows(level)
    lines = paint_board(scene, camera.aim(scene, width, height, agent), DARK, width, height).lines()
    return as_rgb(np.vstack([pixels_of(coloured(line, DARK, width)) for line in lines]))
