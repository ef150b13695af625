"""What is written and drawn over the tiles of an exported board."""

from collections.abc import Iterator

import numpy as np

from engine.actions import DROP_OFF, PICK_UP, STAY
from engine.arrays import Bools
from engine.wording import fitted
from tui.export.svg import centred, minus, rect, stroke, tag, text, through, width_of
from tui.render.board.ground import Ground
from tui.render.board.lettering import reward_label
from tui.render.colour import WHITE, css, ink_on

# As shares of a cell.
VALUE_SIZE, LONE_VALUE_SIZE, Q_SIZE, ARROW_LIFT, Q_REACH = 0.25, 0.29, 0.115, 0.13, 0.29
ASIDE = {STAY: 0.85 + 0.5j, PICK_UP: -0.85 - 0.5j, DROP_OFF: 0.85 - 0.5j}  # where their Q-values go
MOST_LANDMARKS = 100


def lettering(ground: Ground, size: float) -> Iterator[str]:
    """`size` is the side of a cell."""
    scene, zoom = ground.scene, ground.zoom
    middle = size * zoom.inner[0] / zoom.width / 2
    if zoom.is_pixels:
        yield from _rings(ground, size)
        return
    places = [complex(*cell[::-1]) * size + middle * (1 + 1j) for cell in np.ndindex(ground.view.shape)]
    has_numbers = scene.numbers is not None and bool(zoom.gutter)
    lift = -1j * ARROW_LIFT * size if has_numbers and scene.arrows and not scene.shows_q else 0
    for line in np.split(scene.path, np.flatnonzero(scene.path[:, 0] < 0)) if zoom.gutter else ():
        indices = ground.view.indices_of(line[line[:, 0] >= 0])
        if len(points := [places[index] + lift for index in indices]) > 1:
            # It stops at the edge of a goal or a hole, which keeps its picture.
            points[-1] -= (points[-1] - points[-2]) / max(abs(points[-1] - points[-2]), 1) * size * 0.45
            yield stroke(through((point.real, point.imag) for point in points), ground.palette.path, size / 22)
    yield from _things(ground, places, size)
    if has_numbers:
        yield from _numbers(ground, places, size, bool(lift))
    if scene.arrows and (best := scene.arrows.best_at(ground.states)) is not None:
        reach = size * (0.075 if scene.shows_q else 0.15 if has_numbers else 0.26)
        for index, chosen, is_known in zip(ground.floors, best, scene.arrows.known_at(ground.states), strict=True):
            is_lit = ground.on_path[index] and zoom.gutter
            ink = ground.palette.path if is_lit else ink_on(int(ground.colours[index, -1]))
            yield _heads(ground, places[index] + lift, chosen, reach, ink) if is_known else ""


def _rings(ground: Ground, size: float) -> Iterator[str]:
    """Round starts and goals, which would be lost in one pixel."""
    layer = ground.scene.layer
    for symbol, look in enumerate(ground.looks):
        for row, column in (
            np.argwhere(layer.symbol_at == symbol)[:MOST_LANDMARKS].tolist() if look.glyph in ("S", "★") else ()
        ):
            ring = {
                "fill": "none",
                "stroke": css(ground.palette.agent if look.is_floor else look.colour),
                "stroke_width": 4,
            }
            yield tag("circle", cx=(column + 0.5) * size, cy=(row + 0.5) * size, r=max(10, size), **ring)


def _things(ground: Ground, places: list[complex], size: float) -> Iterator[str]:
    layer = ground.scene.layer
    for symbol in np.unique(ground.symbol_at).tolist():
        look, where = ground.looks[symbol], np.flatnonzero(ground.symbol_at == symbol)
        if look.is_floor or not (ground.zoom.gutter or look.is_region):
            corner, share = (0.33 * size * (1 + 1j), 0.18) if look.is_floor else (0j, 0.7)
            for index in where if look.glyph else ():
                at, ink = (
                    places[index] - corner,
                    look.colour if look.is_goal or look.is_thing else ink_on(int(ground.colours[index, -1])),
                )
                yield centred(at.real, at.imag, look.glyph, share * size, ink, font_weight="bold")
        elif not look.is_wall and not look.is_thing and ground.zoom.gutter:
            run, label = (
                ground.longest_run(symbol),
                minus(reward_label(layer, layer.level.tiles[layer.symbols[symbol]], 7)),
            )
            at = (places[run[0]] + places[run[-1]]) / 2 + (size * (0.12 + 0.25j) if look.is_goal else 0)
            label = f"{look.name} {label}" if len(run) > 2 else label
            font = min(VALUE_SIZE * size, 0.75 * size * len(run) / width_of(label, 1))
            yield centred(at.real, at.imag, label, font, WHITE, font_weight="bold")


def _numbers(ground: Ground, places: list[complex], size: float, is_under_arrow: bool) -> Iterator[str]:
    scene, numbers = ground.scene, ground.scene.numbers
    assert numbers is not None
    known = numbers.known_at(ground.states)
    where, states = ground.floors[known].tolist(), ground.states[known]
    if not scene.shows_q:
        font, drop = (VALUE_SIZE, 0.2j * size) if is_under_arrow else (LONE_VALUE_SIZE, 0j)
        for index, value in zip(where, numbers.values_at(states).tolist(), strict=True):
            yield _number(ground, index, -1, places[index] + drop, value, font * size, bool(ground.on_path[index]))
        return
    q, best = numbers.q_at(states), (scene.arrows or numbers).best_at(states)
    assert best is not None
    font = Q_SIZE * size * (0.8 if scene.layer.level.has_diagonals else 1)
    for row, action in np.argwhere(scene.layer.allowed[states]).tolist():
        move = scene.layer.level.actions[action]
        way = complex(*move.direction[::-1]) if move.is_move else ASIDE[move]
        at, name = places[where[row]] + Q_REACH * size * way, "" if move.is_move else f"{move.glyph} "
        yield _number(
            ground,
            where[row],
            action,
            at,
            float(q[row, action]),
            font * (1 if move.is_move else 0.75),
            bool(best[row, action]),
            name,
        )


def _number(
    ground: Ground, index: int, side: int, at: complex, value: float, font: float, is_bold: bool, name: str = ""
) -> str:
    """On the path it has a patch of its tile's colour behind it, so that the line does not strike it out."""
    words, paper = name + minus(fitted(value, 5)), int(ground.colours[index, side])
    across = min(width_of(words, font) * 0.9, 2.4 * font)
    patch = rect(at.real - across / 2, at.imag - font / 2, across, font, paper) if ground.on_path[index] else ""
    weight = "bold" if is_bold else "normal"
    return patch + text(at.real, at.imag, words, font, ink_on(paper), text_anchor="middle", font_weight=weight)


def _heads(ground: Ground, at: complex, chosen: Bools, reach: float, ink: int) -> str:
    """One arrowhead or, for a tie, a smaller one toward each action that ties."""
    outlines, is_tie, level = [], chosen.sum() > 1, ground.scene.layer.level
    if not chosen[: level.moves].any():
        return centred(
            at.real,
            at.imag,
            "".join(level.actions[one].glyph for one in np.flatnonzero(chosen)),
            2 * reach,
            ink,
            font_weight="bold",
        )
    for action in np.flatnonzero(chosen[: level.moves]):
        heading = complex(*level.actions[action].direction[::-1])
        ahead = heading / abs(heading) * reach * (1 if not is_tie else 0.34 if chosen[4:].any() else 0.45)
        middle = at + heading / abs(heading) * reach * 0.9 * is_tie
        corners = middle + ahead, middle + ahead * (-0.8 + 0.8j), middle - 0.35 * ahead, middle + ahead * (-0.8 - 0.8j)
        outlines.append(through((corner.real, corner.imag) for corner in corners) + "z")
    return tag("path", d="".join(outlines), fill=css(ink))
