"""`solve`, `compare`, `check`, `new` and `levels`."""

from pathlib import Path

import numpy as np
import pytest

from engine import levels
from tests.platforms import posix_only


def test_solve_gives_grids_with_nulls(gridtui):
    printed = gridtui("solve corridor.txt --set wall_moves=false --json").json
    assert printed["values"] == [[2, 4, 8, None]]
    assert printed["q"] == [[[None, 2, None, None], [None, 4, None, 1], [None, 8, None, 2], None]]
    assert (printed["policy"], printed["start_value"], printed["success"]) == ([[[1], [1], [1], None]], 2, 1)


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("cliff --epsilon 0.1", -20.708),
        ("random-walk --follow random", 0.5),
        ("cliff --sweeps 4", -4),
        ("corridor.txt --gamma 0.25", 0.5),
        ("corridor.txt --start 0,2", 8),
    ],
)
def test_solve_options(gridtui, line, value):
    assert gridtui(f"solve {line} --json").json["start_value"] == pytest.approx(value, abs=1e-3)


def test_solve_explains_unbounded_values(gridtui):
    Path("sealed.txt").write_text("S.G#.")
    assert gridtui("solve sealed.txt --gamma 1 --json").json["values"] == [[9, 10, None, None, "-inf"]]
    assert "Note: Cell 0,4 is worth -inf" in gridtui("solve sealed.txt --gamma 1").out


def test_run_i_of_compare_is_train_with_seed_plus_i(gridtui):
    printed = gridtui("compare cliff --runs 2 --episodes 10 --seed 5 --json").json
    runs = [gridtui(f"train cliff --agent sarsa --episodes 10 --seed {seed} --json").json for seed in (5, 6)]
    returns, sarsa = np.array([run["returns"] for run in runs]), printed["results"][1]
    assert [result["agent"] for result in printed["results"]] == ["q-learning", "sarsa"]
    assert sarsa["mean_return"] == returns.mean(axis=0).tolist()
    assert sarsa["ci95"] == pytest.approx(12.706205 * abs(returns[0] - returns[1]) / 2)
    assert sarsa["late"]["mean_return"] == returns[:, -2:].mean()
    assert sarsa["greedy"]["episodes"][-1] == 10


def test_compare_sweeps_rules_and_writes_them_out(gridtui):
    line = (
        "compare corridor.txt --agents sarsa --runs 3 --episodes 20 --sweep tiles.G.reward=2,6 --csv r.csv --svg r.svg"
    )
    assert "sarsa tiles.G.reward=6 6 ± 0 6 100% 100% 6" in gridtui(line).words
    lines = Path("r.csv").read_text().splitlines()
    assert lines[0].startswith("agent,tiles.G.reward,episode,mean_return,ci95")
    assert (len(lines), lines[-1].startswith("sarsa,6,20,6.0,0.0")) == (41, True)
    assert gridtui(line).status == 0


def test_one_run_has_no_interval_and_a_prediction_has_an_error(gridtui):
    (result,) = gridtui("compare random-walk --agents td --runs 1 --episodes 3 --json").json["results"]
    assert result["ci95"] == [None] * 3
    assert result["rms_error"][-1] == pytest.approx(gridtui("train random-walk --episodes 3 --json").json["rms_error"])


def test_check_describes_and_warns(gridtui):
    Path("lake.txt").write_text("SFH\nHHG\n")
    printed = gridtui("check lake.txt --json").json
    assert printed.items() >= {"format": "frozenlake", "rows": 2, "columns": 3, "shortest_path": None}.items()
    assert printed["warnings"][0].startswith("No route")
    assert "native format" in gridtui("check cliff").out
    assert gridtui("check cliff --json").json["shortest_path"] == 13


def test_check_points_at_an_error(gridtui):
    Path("bad.txt").write_text("S....\n..?.G\n")
    result = gridtui("check bad.txt")
    assert (result.status, result.out) == (2, "")
    assert "line 2, column 3" in result.err
    assert result.err.endswith("  ..?.G\n    ^\n")
    assert gridtui("check bad.txt --tile ?=wall").status == 0


@pytest.mark.parametrize("source", ["", "--from windy", "--maze 9x12", "--rooms 9X12", "--lake 5x5 --seed 2"])
def test_new_makes_a_sound_level_and_never_overwrites(gridtui, source):
    assert gridtui(f"new a.txt {source}").status == 0
    assert gridtui("check a.txt --json").json["warnings"] == []
    text = Path("a.txt").read_text()
    assert "already exists" in gridtui("new a.txt --maze 3x3").err
    assert Path("a.txt").read_text() == text


def test_new_keeps_overridden_rules(gridtui):
    gridtui("new a.txt --from cliff --set step=-2")
    assert gridtui("solve a.txt --json").json["start_value"] == -25


def test_levels_lists_every_bundled_level(gridtui):
    assert [level["name"] for level in gridtui("levels --json").json["levels"]] == levels.names()
    assert "cliff 4 × 12" in gridtui("levels").words


@pytest.mark.parametrize("line", ["check", "solve", "train --episodes 1", "compare --runs 1 --episodes 1"])
@posix_only
def test_a_name_stays_text(gridtui, line):
    Path("[red]\x1b[2J.txt").write_text("S.G")
    assert gridtui(line, "[red]\x1b[2J.txt").out.startswith("[red][2J: ")
