import re
from xml.etree import ElementTree

import numpy as np
import pytest

import engine
from engine.level.generators import generate
from engine.world.building import build_world
from tui.export.curves import SvgSeries, curves_svg
from tui.export.results import results_csv, results_svg
from tui.export.states import numbers_board, run_files
from tui.export.tables import as_text, table_csv
from tui.render.board.scene import Numbers


def elements(svg, name):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{name}"))


def places(svg):
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in elements(svg, "text")}


def strokes(svg):
    """Each path's separate lines, as arrays of points."""
    paths = [path.get("d").split("M")[1:] for path in elements(svg, "path") if "L" in path.get("d")]
    return [[np.array(re.findall(r"[-\d.]+", line), float).reshape(-1, 2) for line in path] for path in paths]


def one_cell(q, known=True, title="", show=None):
    numbers = Numbers(np.array([q], float), visits=np.array([int(known)]))
    return numbers_board(engine.parse("SG"), 0, numbers, (), title, show)


def test_q_values_lie_on_their_own_sides():
    at = places(one_cell([1, 2, 3, -4]))
    assert at["1.00"][1] < at["2.00"][1] == at["−4.00"][1] < at["3.00"][1]
    assert at["−4.00"][0] < at["1.00"][0] == at["3.00"][0] < at["2.00"][0]


@pytest.mark.parametrize(
    ("q", "headings"), [([1, 0, 0, 0], [[0, -1]]), ([0, 0, 0, 1], [[-1, 0]]), ([0, 1, 1, 0], [[1, 0], [0, 1]])]
)
def test_arrows_point_along_every_best_move(q, headings):
    (heads,) = strokes(one_cell(q))
    assert [np.sign(tip - notch).tolist() for tip, _, notch, _ in heads] == headings


@pytest.mark.parametrize(
    ("show", "numbers", "arrows"),
    [("values", {"3.00"}, 0), ("arrows", set(), 1), ("both", {"3.00"}, 1), ("q-values", {"1.00", "3.00"}, 1)],
)
def test_a_board_shows_only_what_is_asked_for(show, numbers, arrows):
    svg = one_cell([1, 2, 3, -4], show=show)
    assert {"1.00", "3.00"} & set(places(svg)) == numbers and len(strokes(svg)) == arrows


def test_the_cliff_can_be_read_on_a_slide_and_states_its_reward_once():
    svg = run_files([engine.train("cliff").run], "return")["-board.svg"]
    texts = [(text.text, float(text.get("font-size"))) for text in elements(svg, "text")]
    # A slide is 960 points wide, and 18 points is the least that is read from the back.
    assert dict(texts)["−13.0"] * 960 / float(ElementTree.fromstring(svg).get("width")) >= 18
    assert [words for words, _ in texts if "100" in words] == ["cliff −100"] * 2  # on the board, and in the legend


def test_an_unvisited_cell_has_no_arrow_and_no_numbers():
    svg = one_cell([1, 2, 3, 4], known=False)
    assert not strokes(svg)
    assert "4.00" not in places(svg)
    assert "not visited" in places(svg)


def test_a_title_stays_text():
    assert "<script>&[b][2J" in places(one_cell([0] * 4, title="<script>&[b]\x1b[2J\x00"))


def test_a_large_noisy_map_stays_a_small_file():
    world = build_world(generate("maze", 300, 300, 0))
    values = np.random.default_rng(0).random(world.states)
    svg = numbers_board(world, 0, Numbers(values=values), (), "", None)
    assert len(svg) < 500_000
    assert len(elements(svg, "path")) < 40


def test_a_curve_meets_its_axis_labels():
    svg = curves_svg([SvgSeries("a", np.array([0, 10]), np.array([-20.0, 60.0]), np.ones(2))], "", "x", "y", best=60)
    at, lines = places(svg), [path[0] for path in strokes(svg)]
    curve, best = lines[-2:]
    assert curve[:, 0].tolist() == [at["0"][0], at["10"][0]]
    assert curve[:, 1] == pytest.approx([at["−20"][1] - 5.25, at["60"][1] - 5.25], abs=0.1)
    assert best[0, 1] == curve[1, 1]


@pytest.mark.parametrize("y", [[], [3.0], [1.0, 1.0], [np.nan, np.inf], [1e-300, 2e-300], list(range(100_000))])
def test_odd_curves_still_draw(y):
    svg = curves_svg(
        [SvgSeries("a", np.arange(len(y)), np.array(y, float), np.full(len(y), np.nan))], "", "", "", -np.inf
    )
    assert "a" in places(svg)
    assert not re.search("nan|inf", svg)
    assert len(svg) < 50_000


def test_the_table_leaves_gaps_for_what_is_not_an_action():
    q = np.array([[-np.inf, 1 / 3, -np.inf, -np.inf]])
    text = table_csv(engine.parse("SG", wall_moves=False), q, np.array([1 / 3]))
    assert text == f"row,column,value,up,right,down,left\n0,0,{1 / 3},,{1 / 3},,\n"


def test_csv_text_is_never_a_formula():
    assert [as_text(text) for text in ("=A1", "+1", "-x", "\t@a", "a=b")] == ["'=A1", "'+1", "'-x", "' @a", "a=b"]
    results = engine.compare("first-steps", "sarsa", 1, {"name": ["=1+1"]}, episodes=1)
    assert results_csv(results).splitlines()[1].startswith("sarsa,'=1+1,1,")


def test_two_learners_get_a_board_each_and_one_plot_that_tells_them_apart():
    runs = [engine.train("cliff", episodes=3, alpha=alpha).run for alpha in (0.1, 0.9)]
    files = run_files(runs, "return")
    assert set(files) == {"-board-1.svg", "-board-2.svg", "-table-1.csv", "-table-2.csv", "-curve.svg"}
    assert {"Q-learning α 0.1", "Q-learning α 0.9", "exact best −13"} <= set(places(files["-curve.svg"]))


def test_predictions_of_two_policies_are_told_apart():
    runs = [engine.train("random-walk", episodes=3, follow=follow).run for follow in ("random", "optimal")]
    labels = {"TD prediction follow random", "TD prediction follow optimal"}
    assert labels <= set(places(run_files(runs, "return")["-curve.svg"]))


def test_a_planner_has_its_error_for_a_curve():
    assert set(run_files([engine.train("cliff", agent="value-iteration").run], "error")) == {
        "-curve.svg",
        "-board.svg",
        "-table.csv",
    }


@pytest.mark.parametrize(("key", "values"), [("alpha", ["0.1", "1/n", "0.5"]), ("pay", ["enter", "leave"])])
def test_any_sweep_is_plotted_against_its_values_in_order(key, values):
    found = places(results_svg(engine.compare("cliff", runs=2, sweep={key: values}, episodes=5)))
    assert {key, "SARSA"} <= set(found) and "Episode" not in found
    assert sorted(values, key=found.get) == values


def test_an_agent_that_ignores_the_swept_option_is_a_level_line():
    results = engine.compare("cliff", runs=2, sweep={"planning": [0, 5, 9]}, episodes=5)
    dots = [(dot.get("cx"), dot.get("cy")) for dot in elements(results_svg(results), "circle")]
    assert [x for x, _ in dots[:3]] == [x for x, _ in dots[3:]]
    assert [len({y for _, y in line}) for line in (dots[:3], dots[3:])] == [3, 1]


def test_without_a_sweep_results_are_plotted_by_episode():
    assert {"Episode", "SARSA"} <= set(places(results_svg(engine.compare("first-steps", runs=2, episodes=5))))
