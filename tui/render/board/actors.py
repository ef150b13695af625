"""What moves over the board: the agent, sparks, popups, the numbers of the latest update, and the cursor."""

import numpy as np

from engine.wording import fitted
from tui.render.board.company import draw_company
from tui.render.board.ground import Ground
from tui.render.board.picture import Picture
from tui.render.board.scene import Figure, Mark, Popup, Pose, Spark
from tui.render.board.sprites import AGENT, CLEAR
from tui.render.board.viewport import Viewport
from tui.render.colour import WHITE, ink_on
from tui.render.lines import BOLD, REVERSE, UNDERLINE
from tui.render.surface import CHARACTER, FLAGS, INK, PAPER, Pixels, Surface

# Where there is no room to draw it.
FACES = {Pose.HAPPY: "^‿^", Pose.HURT: "x_x"}
CALM_FACE, AGENT_GLYPH = "•‿•", "@"
WIDEST_SPARK = 11  # the width of a tile beyond which a spark grows no more


def agent_sprite(width: int, depth: int, colour: int, pose: Pose = Pose.FRONT) -> Pixels | None:
    sprite = AGENT.within(width, depth, colour, Pose.RIGHT if pose is Pose.LEFT else pose)
    return sprite[:, ::-1] if sprite is not None and pose is Pose.LEFT else sprite


def draw_actors(picture: Picture, ground: Ground) -> None:
    """The update's numbers come last, so that nothing hides them."""
    scene, view = ground.scene, ground.view
    if scene.cursor is not None and view.shows(scene.cursor) and _has_ring(ground):
        _ring(picture, view, *view.pixel_of(*scene.cursor), ground.palette.accent)
    for spark in scene.sparks if view.zoom.height > 1 and not ground.plain else ():
        _spark(picture, view, spark)
    if scene.agent is not None and view.shows(scene.agent.cell):
        _agent(picture, ground, scene.agent)
    draw_company(picture, ground)
    for popup in scene.popups:
        if view.shows(popup.cell):
            _popup(picture, view, popup)
    for mark in scene.marks:
        if view.shows(mark.cell) and view.zoom.height > 1:
            _mark(picture, ground, mark)


def _agent(picture: Picture, ground: Ground, agent: Figure) -> None:
    scene, view, zoom, colour = ground.scene, ground.view, ground.zoom, ground.palette.agent
    (x, y), (width, depth) = view.pixel_of(agent.row, agent.column), zoom.inner
    if ground.is_stack:
        body = picture.text.area(x, y // 2, zoom.width, zoom.height)
        body[..., CHARACTER] = np.maximum(body[..., CHARACTER], ord(" "))
        body[..., INK], body[..., PAPER], body[..., FLAGS] = colour, WHITE, body[..., FLAGS] & BOLD | REVERSE
        return
    room = width - 2 * (width > 9), depth - 2 * (width > 9)
    if scene.shows_q:  # between the numbers
        up, left = (zoom.q_slot(action, scene.layer.level) for action in (0, 3))
        room = width - 2 * (left.x + left.width), 4 * (zoom.centre[1] - up.y) - 2
    whole = None if ground.plain else agent_sprite(*room, colour, agent.pose)
    if whole is None:
        face = FACES.get(agent.pose, CALM_FACE) if room[0] >= 3 else AGENT_GLYPH.ljust(zoom.width)
        face = face if not ground.plain else AGENT_GLYPH.center(min(room[0], 3))
        picture.text.write(
            x + max(0, (width - len(face)) // 2), y // 2 + zoom.centre[1], face, colour, WHITE, BOLD | REVERSE
        )
        return
    _clear_tile(picture, ground, agent)
    sprite = agent_sprite(int(room[0] * agent.size), int(room[1] * agent.size), colour, agent.pose)
    sprite = np.full((2, 1 + 2 * (agent.size > 0.4)), colour, dtype=np.uint32) if sprite is None else sprite
    x += (width - sprite.shape[1]) // 2
    y += 2 * zoom.centre[1] + 1 - len(sprite) // 2 if scene.shows_q else (depth - len(sprite) + 1) // 2
    picture.erase(x, y // 2, sprite.shape[1], (y + len(sprite) + 1) // 2 - y // 2)
    picture.paint(x, y, sprite)


def _clear_tile(picture: Picture, ground: Ground, agent: Figure) -> None:
    """Or the ends of an arrow or a number would stick out from behind the agent."""
    (x, y), zoom = ground.view.place_of(*agent.cell), ground.zoom
    index = ground.view.indices_of(np.array([agent.cell]))[0]
    if not ground.scene.shows_q:
        picture.erase(x, y + zoom.value_slot.y, zoom.inner[0], 1)
    if ground.arrow_depth is not None and ground.is_floor[index]:
        picture.restore(x + zoom.centre[0] - 3, 2 * y + ground.arrow_depth - 3, 7)


def _spark(picture: Picture, view: Viewport, spark: Spark) -> None:
    (x, y), (width, depth) = view.pixel_of(spark.row, spark.column), view.zoom.inner
    reach = int(spark.size * min(width, WIDEST_SPARK) / 2)
    down, across = np.abs(np.indices((2 * reach + 1, 2 * reach + 1)) - reach)
    diamond = np.where(down + across <= reach, spark.colour, CLEAR).astype(np.uint32)
    picture.paint(x + width // 2 - reach, y + depth // 2 - reach, diamond)


def _mark(picture: Picture, ground: Ground, mark: Mark) -> None:
    scene, zoom, (x, y) = ground.scene, ground.zoom, ground.view.place_of(*mark.cell)
    is_exit = scene.layer.is_exit[scene.layer.state_at[mark.cell]]
    glyph = "" if mark.action is None or is_exit else scene.layer.level.actions[mark.action].glyph
    if scene.shows_q and not is_exit:
        slot = zoom.q_slot(mark.action or 0, scene.layer.level)
        is_named = zoom.is_stack or (mark.action or 0) >= scene.layer.level.moves
        text = glyph + fitted(mark.value, 5) if is_named else fitted(mark.value, slot.width)
    else:
        slot, is_under_agent = zoom.value_slot, scene.agent is not None and scene.agent.cell == mark.cell
        if is_under_agent and zoom.height == 2:
            return
        slot = slot._replace(y=zoom.height - 1) if is_under_agent or is_exit else slot
        text = glyph + fitted(mark.value, min(max(slot.width, zoom.width) - len(glyph), 6))
    text = f"{text:^{max(slot.width, len(text))}}"
    picture.text.write(x + slot.x, y + slot.y, text, mark.colour, ink_on(mark.colour), BOLD | REVERSE)


def _popup(picture: Picture, view: Viewport, popup: Popup) -> None:
    (x, y), text = view.place_of(*popup.cell), f" {popup.text} "
    rise = 1 + round(popup.rise * max(1, view.zoom.height // 3))
    x = min(max(x + view.zoom.centre[0] - len(text) // 2, 0), picture.text.width - len(text))
    picture.text.write(x, max(y - rise, 0), text, popup.colour, ink_on(popup.colour), BOLD | REVERSE)


def _has_ring(ground: Ground) -> bool:
    return bool(ground.zoom.gutter) and not ground.plain and not ground.is_stack


def _ring(picture: Picture, view: Viewport, x: int, y: int, colour: int) -> None:
    """In the gutter round a tile."""
    ring = np.full((view.zoom.depth + 1, view.zoom.width + 1), colour, dtype=np.uint32)
    ring[1:-1, 1:-1] = CLEAR
    picture.paint(x - 1, y - 1, ring)


def draw_flat_cursor(surface: Surface, ground: Ground) -> None:
    """Over the finished picture, where there is no gutter for a ring."""
    cursor, view, colour = ground.scene.cursor, ground.view, ground.palette.accent
    if cursor is not None and view.shows(cursor) and not _has_ring(ground):
        area = surface.area(*view.place_of(*cursor), view.zoom.width, max(1, view.zoom.height))
        glyphs = area[..., CHARACTER]
        glyphs[glyphs == ord("█")], glyphs[glyphs == ord("▀")] = ord("#"), ord(" ")
        area[..., INK], area[..., PAPER] = ink_on(colour), colour
        area[..., FLAGS] = area[..., FLAGS] & ~np.uint32(REVERSE) | BOLD
        area[-1:, :, FLAGS] |= UNDERLINE
