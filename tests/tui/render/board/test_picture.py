import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine import solver
from engine.actions import KING_MOVES
from tui.render.board.camera import Camera
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Numbers, Scene
from tui.render.board.zoom import Detail, Zoom, best_fit, ladder
from tui.render.lines import text_of, width_of
from tui.render.palette import DARK, SHADES, Scale

LOPSIDED = "S.#...G\n#.#.###\n#...###\n"


def picture(scene, zoom, width, height, plain=False):
    camera = Camera()
    camera.zoom = zoom
    return [text_of(line) for line in camera.picture(scene, DARK, width, height, plain=plain)], camera.view


def solved(text):
    world = engine.parse(text)
    layer = Numbers.solved(solver.solve(world))
    return Scene(BoardLayer.of(world), layer, layer)


@pytest.mark.parametrize("zoom", [Zoom(Detail.ARROW, 2, 1), Zoom(Detail.VALUE, 6, 2), Zoom(Detail.COMPASS, 18, 6)])
def test_following_the_drawn_arrows_reaches_the_goal(zoom):
    lines, view = picture(solved(LOPSIDED), zoom, 130, 20)
    row, column = 0, 0
    for _ in range(10):
        x, y = np.add(view.place_of(row, column), zoom.centre)
        row, column = np.add((row, column), {move.glyph: move.direction for move in KING_MOVES}[lines[y][x]])
    x, y = np.add(view.place_of(row, column), zoom.centre)
    assert lines[y][x] == "★"


def test_each_q_value_is_on_its_own_side():
    world = engine.parse("S.G\n")
    layer = Numbers(np.array([[1.0, 2, 3, 4], [0, 0, 0, 0]]), visits=np.array([1, 0]))
    compass, _ = picture(Scene(BoardLayer.of(world), layer, layer), Zoom(Detail.COMPASS, 12, 3), 36, 3)
    assert [line[:24].split() for line in compass] == [["S", "1.00"], ["4.00", "←", "2.00", "·"], ["3.00"]]
    stack, _ = picture(Scene(BoardLayer.of(world), layer, layer), Zoom(Detail.STACK, 6, 4), 18, 4)
    assert [line[:6].strip() for line in stack] == ["↑1.00", "→2.00", "↓3.00", "←4.00"]


def test_a_tie_shows_as_a_tie_and_an_unvisited_cell_as_unvisited():
    world = engine.parse("S...G\n")
    q = np.array([[1.0, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]])
    layer = Numbers(q, visits=np.array([1, 1, 1, 0]))
    lines, _ = picture(Scene(BoardLayer.of(world), layer, layer), Zoom(Detail.ARROW, 2, 1), 10, 1)
    assert lines == ["└S↔ ┼ · ★ "]


def test_walls_show_in_pixels_without_colour():
    lines, _ = picture(solved("S.#.\n#.#.\n#..G\n"), Zoom(Detail.PIXELS), 4, 2, plain=True)
    assert lines == ["S·█·", "▀··★"]


def test_zoom_follows_room():
    cliff = engine.load("cliff").level
    rooms = [(198, 30), (80, 16), (72, 8), (30, 4), (12, 2), (4, 1)]
    details = [best_fit(cliff, *room).detail for room in rooms]
    assert details == [Detail.COMPASS, Detail.STACK, Detail.VALUE, Detail.ARROW, Detail.PIXELS, Detail.PIXELS]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from(["cliff", "windy-gusts", "discount", "open-20"]), st.integers(1, 220), st.integers(1, 60), st.data()
)
def test_any_zoom_fills_any_room_and_the_mouse_finds_the_cell(name, width, height, data):
    world = engine.load(name)
    layer = Numbers.solved(solver.solve(world))
    camera = Camera()
    camera.zoom = data.draw(st.sampled_from([None, *ladder(world.level)]))
    cell = world.cell_of(data.draw(st.integers(0, world.states - 1)))
    lines = camera.picture(
        Scene(BoardLayer.of(world), layer, layer, agent=cell, cursor=cell), DARK, width, height, follow=cell
    )
    assert len(lines) == height and {width_of(line) for line in lines} == {width}
    if camera.view.zoom.detail is not Detail.PIXELS:
        assert camera.view.cell_at(*camera.view.place_of(*cell)) == cell


def test_one_outlier_does_not_flatten_the_colours():
    values = np.array([-100.0, -3, -2, -1])
    assert Scale.over(values).shades(values).tolist() == [0, 5, 10, SHADES - 1]


@pytest.mark.parametrize(("width", "height"), [(11, 3), (11, 4), (12, 3), (12, 4), (18, 6)])
def test_neighbouring_cells_numbers_never_touch(width, height):
    world = engine.parse("S...G")
    layer = Numbers(np.full((world.states, 4), 0.235))
    lines, _ = picture(Scene(BoardLayer.of(world), layer, layer), Zoom(Detail.COMPASS, width, height), 100, 8)
    numbers = re.findall(r"[\d.]+", " ".join(lines))
    assert sum(number in ("0.235", ".235") for number in numbers) == 4 * world.states
