import csv
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import engine
from engine.run.saved import load_run


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_one_seed_gives_the_same_table_in_json_csv_a_saved_run_and_python(gridtui):
    printed = gridtui("train cliff --agent sarsa --episodes 40 --seed 7 --json --csv q.csv --save a.gridrun").json
    run = engine.train("cliff", agent="sarsa", episodes=40, seed=7)
    assert printed["q"] == [[None if np.isnan(cell[0]) else cell for cell in row] for row in run.q.tolist()]
    assert (printed["returns"], printed["steps"]) == (run.returns.tolist(), sum(printed["lengths"]))
    assert [float(row["left"]) for row in rows_of("q.csv")] == run.q[..., 3][~np.isnan(run.values)].tolist()
    assert np.array_equal(load_run(Path("a.gridrun")).state.q, run.run.state.q)


def test_the_summary_shows_arrows_settings_and_verdict(gridtui):
    result = gridtui("train corridor.txt --alpha 1 --episodes 30")
    assert result.status == 0
    for expected in (
        "S→ → → G",
        "2.00 4.00 8.00 G",
        "alpha=1 gamma=0.5",
        "Solved: the greedy policy reaches a goal in 3",
    ):
        assert expected in result.words


def test_a_looping_sarsa_is_explained(gridtui):
    options = {"agent": "sarsa", "alpha": 0.9, "episodes": 30}
    seed = next(seed for seed in range(50) if engine.train("cliff", seed=seed, **options).greedy.outcome == "loop")
    line = f"train cliff --agent sarsa --alpha 0.9 --episodes 30 --seed {seed}"
    assert re.search("Not solved: .* never finishes; .* Why: It", gridtui(line).words)
    assert gridtui(line, "--json").json["greedy"]["value"] == "-inf"


def test_monte_carlo_says_what_it_dropped(gridtui):
    assert "dropped 7 episodes" in gridtui("train corridor.txt --agent monte-carlo --episodes 7 --max-steps 2").words


def test_a_prediction_reports_its_error_and_no_verdict(gridtui):
    printed = gridtui("train random-walk --json").json
    errors = np.array(printed["values"][0][1:6]) - np.arange(1, 6) / 6
    assert printed["q"] is None
    assert printed["rms_error"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert "olved" not in gridtui("train random-walk").out


def test_a_planner_says_whether_it_converged(gridtui):
    assert "Converged after" in gridtui("train corridor.txt --agent value-iteration").out
    assert "Stopped after 2 sweeps" in gridtui("train corridor.txt --agent value-iteration --episodes 2").out


def test_a_large_board_is_summarised(gridtui):
    gridtui("new big.txt --maze 70x120")
    result = gridtui("train big.txt --episodes 1 --max-steps 5")
    assert "too large to print" in result.out
    assert len(result.out.splitlines()) < 20


def test_a_sarsa_trace_replays_by_hand(gridtui):
    printed = gridtui("train cliff --agent sarsa --episodes 5 --trace t.csv --json").json
    rows, q = rows_of("t.csv"), {}
    assert [int(row["step"]) for row in rows] == list(range(1, printed["steps"] + 1))
    for row in rows:
        here, there = ((row[f"{it}row"], row[f"{it}column"], row[f"{it}action"]) for it in ("", "next_"))
        old, target = q.get(here, 0), float(row["reward"]) + q.get(there, 0)
        q[here] = old + 0.25 * (target - old)
        assert [float(row[name]) for name in ("old", "target", "new")] == [old, target, q[here]]
    for row, following in pairwise(rows):
        if row["episode"] == following["episode"]:
            assert all(row[f"next_{name}"] == following[name] for name in ("row", "column", "action"))
    assert {(row["next_row"], row["next_column"]) for row in rows if row["reward"] == "-100.0"} == {("3", "0")}
    assert {(row["next_column"], row["next_action"]) for row in rows if row["ended"] == "1"} == {("11", "")}


@pytest.mark.parametrize(
    "options", ["", "--lambda 0.8", "--planning 3", "--agent double-q", "--agent monte-carlo", "--agent td --n 3"]
)
def test_every_trace_row_is_a_step_toward_its_target(gridtui, options):
    gridtui(f"train four-by-three --episodes 8 --trace t.csv {options}")
    rows = rows_of("t.csv")
    alpha, old, target, new = (np.array([float(row[key]) for row in rows]) for key in ("alpha", "old", "target", "new"))
    np.testing.assert_allclose(old + alpha * (target - old), new, atol=1e-12)
    assert {row["next_action"] for row in rows} == {""}
    assert {row["next_column"] for row in rows if row["ended"] == "1"} == {"3"}


def test_a_students_printing_stays_out_of_the_json(gridtui):
    result = gridtui("train corridor.txt --agent mine.py --against q-learning --episodes 5 --json")
    assert (result.status, result.json["difference"]) == (0, None)
    assert result.json["q"] == gridtui("train corridor.txt --episodes 5 --json").json["q"]
    assert "updating" in result.err


def test_a_difference_shows_both_calculations_and_exits_with_1(gridtui):
    Path("wrong.py").write_text("def update(q, step):\n    return 3.0\n")
    line = "train corridor.txt --agent wrong.py --against sarsa --q0 2"
    result = gridtui(line)
    assert result.status == 1
    assert "2 + 0.5 × (0 + 0.5 × 2 − 2) = 1.5" in result.out
    assert "2 + 0.5 × (4 − 2) = 3" in result.out
    assert gridtui(line, "--json").json["difference"].items() >= {"step": 1, "yours": 3, "expected": 1.5}.items()


def test_a_failed_run_leaves_the_earlier_trace_and_no_litter(gridtui):
    gridtui("train corridor.txt --episodes 2 --trace t.csv")
    Path("bad.py").write_text("def update(q, step):\n    return 1 / 0\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = gridtui("train corridor.txt --agent bad.py --trace t.csv")
    assert (result.status, "line 2: ZeroDivisionError" in result.err) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_outputs_replace_their_own_kind(gridtui):
    line = "train corridor.txt --episodes 2 --trace t --save s --svg b --curve-svg c --csv q"
    assert [gridtui(line).status, gridtui(line).status] == [0, 0]


def test_a_loop_is_not_called_the_best_where_the_discount_hides_the_goal(gridtui):
    words = gridtui("train corridor.txt --gamma 0").words
    assert "Not solved" in words and "raise gamma to 0.9" in words and "best possible" not in words


def test_sarsas_route_along_the_top_is_neither_solved_nor_a_failure(gridtui):
    words = gridtui("train cliff --agent sarsa").words
    assert "reaches a goal in 17 moves, but not by the best route" in words and "safer route while exploring" in words
    assert "olved" not in words
    greedy = gridtui("train cliff --agent sarsa --json").json["greedy"]
    assert [greedy[key] for key in ("success", "reaches_goal", "regret", "solved")] == [1, True, 4, False]


@pytest.mark.parametrize("agent", ["q-learning", "q-learning:q0=0.5:alpha=0.9"])
def test_the_advice_solves_the_level_when_appended_to_the_command(gridtui, monkeypatch, agent):
    monkeypatch.setattr("engine.training.SEARCH_SECONDS", 600)
    Path("two.txt").write_text('+++\n[tiles]\ng = { kind = "goal", reward = 1 }\nG = { reward = 50 }\n+++\ngS.....G\n')
    line = f"train two.txt --agent {agent} --episodes 100 --json"
    first = gridtui(line).json
    assert not first["greedy"]["solved"] and "nearer goal" in first["hints"][0]
    second = gridtui(line, *first["advice"]).json
    assert second["greedy"]["solved"] and (second["advice"], second["hints"]) == (None, [])


def test_a_search_that_finds_nothing_says_so(gridtui, monkeypatch):
    monkeypatch.setattr("engine.training.find_remedy", lambda *_: None)
    assert "none of them solved it in the time allowed" in gridtui("train cliff --episodes 2").words


def test_solve_counts_successes_within_a_limit_only_if_given_one(gridtui):
    assert gridtui("solve frozen-lake --json").json["success"] == pytest.approx(14 / 17)
    assert gridtui("solve frozen-lake --max-steps 100 --json").json["success"] == pytest.approx(0.74, abs=0.001)
    # Right three times in a row, out of four actions.
    assert gridtui("solve corridor.txt --follow random --max-steps 3 --json").json["success"] == 1 / 64


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("compare dyna-maze --sweep planning=0,5 --runs 2 --episodes 3 --svg", ">Moves<"),
        ("compare dyna-maze --runs 2 --episodes 3 --curve return --svg", ">Return<"),
        ("train dyna-maze --episodes 40 --curve-svg", ">Moves (running mean)<"),
        ("train random-walk --curve-svg", ">RMS error<"),
        ("train cliff --agent value-iteration --curve-svg", ">Sweep<"),
    ],
)
def test_an_export_draws_the_curve_that_shows_the_learning(gridtui, line, label):
    gridtui(line, "curve.svg")
    assert label in Path("curve.svg").read_text(encoding="utf-8")
