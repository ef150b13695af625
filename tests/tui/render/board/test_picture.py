import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.color import Color, ColorSystem

import engine
from engine import solver
from engine.level.generators import generate
from engine.world.building import build_world
from tui.render.board.camera import Camera, paint_board
from tui.render.board.ground import Ground
from tui.render.board.layer import BoardLayer
from tui.render.board.legend import tile_legend
from tui.render.board.scene import Figure, Mark, Numbers, Popup, Pose, Scene, Spark
from tui.render.board.zoom import Zoom, best_fit, ladder
from tui.render.colour import css
from tui.render.lines import text_of, width_of
from tui.render.palette import DARK, DARK_256, LIGHT_256, PALETTES, SHADES, Scale

LOPSIDED = "S.#...G\n#.#.###\n#...###\n"
HEADINGS = {"▲": (-1, 0), "►": (0, 1), "▼": (1, 0), "◄": (0, -1)}
MUD = '+++\n[tiles]\nm = { reward = -5 }\n"~" = { name = "tar", colour = "#102030" }\n+++\nS.m~G\n'


def aimed(scene, zoom, width, height):
    camera = Camera()
    camera.zoom = zoom
    view = camera.aim(scene, width, height)
    return scene.at_zoom(view.zoom), view


def picture(scene, zoom, width, height, plain=False):
    scene, view = aimed(scene, zoom, width, height)
    return [text_of(line) for line in paint_board(scene, view, DARK, width, height, plain).lines()], view


def pixels(scene, zoom, palette=DARK):
    return Ground(*aimed(scene, zoom, 400, 200), palette).pixels()


def solved(level, shows_q=False):
    world = engine.parse(level) if isinstance(level, str) else level
    best = solver.solve(world)
    numbers = replace(Numbers.solved(best), shows_q=shows_q)
    return Scene(BoardLayer.of(world), numbers, numbers, path=np.array(solver.walk(world, best.policy).cells))


@pytest.mark.parametrize("zoom", [Zoom(2, 1), Zoom(5, 2), Zoom(6, 4), Zoom(18, 8)])
def test_following_the_drawn_arrows_reaches_the_goal(zoom):
    lines, view = picture(solved(LOPSIDED), zoom, 130, 30, plain=True)
    row, column = 0, 0
    for _ in range(10):
        x, y = np.add(view.place_of(row, column), zoom.centre)
        row, column = np.add((row, column), HEADINGS[lines[y][x]])
    x, y = np.add(view.place_of(row, column), zoom.centre)
    assert lines[y][x] == "★"


@pytest.mark.parametrize(
    ("level", "heading"), [("S.G", (0, 1)), ("G.S", (0, -1)), ("S\n.\nG", (1, 0)), ("G\n.\nS", (-1, 0))]
)
def test_a_large_arrow_narrows_toward_its_move(level, heading):
    scene, view = aimed(replace(solved(level), path=np.zeros((0, 2), int), numbers=None), Zoom(12, 6), 36, 18)
    cells = paint_board(scene, view, DARK, 36, 18).cells
    x, y = view.place_of(*np.argwhere(np.array([list(row) for row in level.split()]) == ".")[0])
    tile = cells[y : y + 6, x : x + 12, 1:3].swapaxes(1, 2).reshape(12, 12)
    lit = np.argwhere((tile != DARK.floor) & (tile != DARK.background))
    along = lit @ heading
    assert np.bincount(along - along.min()).tolist() == [5, 3, 1]


def test_the_path_is_an_unbroken_line():
    lines, _ = picture(solved("S..\n##.\n##G"), Zoom(6, 4), 18, 12)
    assert "►━━━━━►━━━━━▼" in lines[1]
    assert [lines[y][14] for y in (3, 4, 5, 7)] == ["┃", "┃", "▼", "┃"]


def test_each_q_value_is_on_its_own_side():
    numbers = Numbers(np.array([[1.0, 2, 3, 4], [0, 0, 0, 0]]), visits=np.array([1, 0]), shows_q=True)
    scene = Scene(BoardLayer.of(engine.parse("S.G\n")), numbers, numbers)
    compass, _ = picture(scene, Zoom(12, 5), 36, 5, plain=True)
    assert [line[:24].split() for line in compass[1:4]] == [["1.00"], ["4.00", "◄", "2.00", "·"], ["3.00"]]
    stack, _ = picture(scene, Zoom(6, 4), 18, 4)
    assert [line[:6].strip() for line in stack] == ["↑1.00", "→2.00", "↓3.00", "◄4.00"]


def test_each_side_has_its_action_s_colour_and_a_fall_is_red():
    tile = pixels(solved(engine.load("cliff")), Zoom(6, 4))[16:23, 30:35]  # of cell 2,5, worth -7
    up, right, down, left, middle = tile[0, 2], tile[3, 4], tile[6, 2], tile[3, 0], tile[3, 2]
    rank = DARK.value_shades.index
    assert down == DARK.danger and right == middle and rank(up) == rank(left) < rank(middle)


def test_a_tie_is_several_arrowheads_and_an_unvisited_cell_is_a_dot():
    q = np.array([[1.0, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]])
    numbers = Numbers(q, visits=np.array([1, 1, 1, 0]))
    scene = Scene(BoardLayer.of(engine.parse("....G\n", start=(0, 3))), None, numbers)
    assert picture(scene, Zoom(5, 2), 25, 2)[0][0][:20].split() == ["▲►", "◄►", "✣", "S", "·"]
    assert picture(scene, Zoom(2, 1), 10, 1)[0] == ["✣ ↔ ✣ ·S★ "]


def test_neighbouring_walls_are_one_block_and_floors_have_a_gutter():
    drawn = pixels(Scene(BoardLayer.of(engine.parse("##S\n##G"))), Zoom(6, 4))
    assert DARK.background not in drawn[:15, :11]
    assert set(drawn[:, 11]) == set(drawn[7, 12:]) == {DARK.background}


def test_a_region_states_its_reward_once():
    lines, _ = picture(Scene(BoardLayer.of(engine.load("cliff"))), Zoom(6, 4), 72, 16)
    assert re.findall(r"\w* ?-100", "\n".join(lines)) == ["cliff -100"]


def test_a_designer_s_tiles_can_be_seen_and_are_in_the_legend():
    scene = Scene(BoardLayer.of(engine.parse(MUD)))
    _, floor, mud, tar, _ = pixels(scene, Zoom(2, 1), DARK_256)[0, ::2]
    assert tar == 0x102030 and mud != floor
    assert picture(scene, Zoom(2, 1), 10, 1)[0] == [" S   m ~★ "]
    legend = [text_of(entry).split() for entry in tile_legend(scene, Zoom(2, 1), DARK, False)]
    assert legend == [["m", "worse", "floor", "-5"], ["~", "tar"], ["★", "goal", "+10"]]


def test_a_matrix_of_rewards_is_not_covered_in_symbols():
    world = engine.parse("S," + ",".join(str(-number) for number in range(1, 30)) + ",G", format="rewards")
    scene = Scene(BoardLayer.of(world))
    assert picture(scene, Zoom(2, 1), 62, 1)[0][0].split() == ["S", "★"]
    assert len(tile_legend(scene, Zoom(2, 1), DARK, False)) == 1


def test_hidden_rewards_do_not_show_in_a_tile_s_colour():
    scenes = (Scene(BoardLayer.of(engine.parse(MUD.replace("-5", pay))), hides_rewards=True) for pay in ("-5", "5"))
    assert np.array_equal(*(pixels(scene, Zoom(6, 4)) for scene in scenes))


def test_nothing_hides_the_number_just_updated():
    marks, cell = [Mark((1, 1), 2, -4.25, DARK.updated)], (1, 1)
    effects = {"agent": Figure(*cell), "sparks": [Spark(*cell, 0, 0.9)], "popups": [Popup((2, 1), "-100", 0, 0)]}
    for zoom in Zoom(6, 3), Zoom(6, 4), Zoom(12, 6):
        lines, _ = picture(replace(solved("S..\n...\n..G"), marks=marks, **effects), zoom, 40, 20)
        assert "↓-4.25" in "".join(lines)


def test_a_spark_passes_behind_the_agent():
    def middle(sparks):
        scene = Scene(BoardLayer.of(engine.parse("S.G")), agent=Figure(0, 1), sparks=sparks)
        return paint_board(*aimed(scene, Zoom(6, 4), 18, 4), DARK, 18, 4).cells[1, 6:11]

    assert np.array_equal(middle([Spark(0, 1, DARK.ahead, 0.4)]), middle([]))


def test_the_agent_looks_where_it_goes():
    def eyes(pose):
        scene, view = aimed(Scene(BoardLayer.of(engine.parse(".SG")), agent=Figure(0, 0, pose)), Zoom(6, 4), 18, 4)
        return np.nonzero(paint_board(scene, view, DARK, 18, 4).cells[:, :6, 1:3] == 0xFFFFFF)[1].mean()

    assert eyes(Pose.LEFT) < eyes(Pose.FRONT) < eyes(Pose.RIGHT)


def test_walls_show_in_pixels_without_colour():
    lines, _ = picture(solved("S.#.\n#.#.\n#..G\n"), Zoom(), 4, 2, plain=True)
    assert lines == ["So█·", "▀oo★"]


def test_a_maze_larger_than_the_screen_keeps_its_walls_and_a_field_shrinks():
    maze = build_world(generate("maze", 101, 101, 0))
    scene, view = aimed(Scene(BoardLayer.of(maze)), None, 78, 16)
    walls = np.array([list(row) for row in maze.level.grid]) == "#"
    assert np.array_equal(Ground(scene, view, DARK).pixels() == DARK.wall, walls[:32, :78])
    assert best_fit(engine.parse("S" + "\n".join(["." * 99] * 100)[1:-1] + "G").level, 78, 16) == Zoom(block=4)


def test_tiles_are_the_largest_that_fit_and_are_never_squashed():
    cliff = engine.load("cliff").level
    rooms = [(198, 30), (78, 16), (78, 8), (30, 4), (12, 2)]
    assert [best_fit(cliff, *room) for room in rooms] == [Zoom(16, 7), Zoom(6, 4), Zoom(5, 2), Zoom(2, 1), Zoom()]
    shapes = [best_fit(cliff, width, height).pixels_a_cell for width in range(1, 330, 7) for height in range(1, 60)]
    assert all(2 / 3 <= across / down <= 3 / 2 for across, down in shapes)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.sampled_from(["cliff", "windy-gusts", "discount", "open-20"]), st.integers(1, 220), st.integers(1, 60), st.data()
)
def test_any_zoom_fills_any_room_and_the_mouse_finds_the_cell(name, width, height, data):
    world, camera = engine.load(name), Camera()
    camera.zoom = data.draw(st.sampled_from([None, *ladder(world.level)]))
    cell = world.cell_of(data.draw(st.integers(0, world.states - 1)))
    agent = Figure(*cell, data.draw(st.sampled_from(Pose)), data.draw(st.sampled_from([1, 0.5, 0.1])))
    scene = solved(world, data.draw(st.sampled_from([None, True, False])))
    scene = replace(scene, agent=agent, cursor=cell, marks=[Mark(cell, 0, -1.5, 0)], sparks=[Spark(*cell, 0, 0.4)])
    view, palette = camera.aim(scene, width, height, follow=cell), data.draw(st.sampled_from([*PALETTES.values()]))
    lines = paint_board(scene.at_zoom(view.zoom), view, palette, width, height, data.draw(st.booleans())).lines()
    assert len(lines) == height and {width_of(line) for line in lines} == {width}
    if not view.zoom.is_pixels:
        assert view.cell_at(*view.place_of(*cell)) == cell


def test_one_outlier_does_not_flatten_the_colours():
    values = np.array([-100.0, -3, -2, -1])
    assert Scale.over(values).shades(values).tolist() == [0, 5, 10, SHADES - 1]


@pytest.mark.parametrize("palette", [DARK_256, LIGHT_256], ids=lambda palette: palette.name)
def test_a_terminal_with_256_colours_keeps_the_board_s_colours_apart(palette):
    colours = {*palette.value_shades, palette.floor, palette.wall, palette.hole, palette.cliff, palette.danger}
    rounded = {Color.parse(css(colour)).downgrade(ColorSystem.EIGHT_BIT).number for colour in colours}
    assert len(rounded) == len(colours) == 14


@pytest.mark.parametrize("zoom", [Zoom(12, 5), Zoom(14, 6), Zoom(18, 8), Zoom(26, 12)])
def test_neighbouring_cells_numbers_never_touch(zoom):
    world = engine.parse("S...G")
    numbers = Numbers(np.full((world.states, 4), 0.235), shows_q=True)
    lines, _ = picture(Scene(BoardLayer.of(world), numbers, numbers), zoom, 130, 12)
    assert sum(number in ("0.235", ".235") for number in re.findall(r"[\d.]+", " ".join(lines))) == 4 * world.states
