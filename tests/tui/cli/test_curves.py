"""The curves, totals and pictures of `train` and `compare`."""

import csv
from pathlib import Path

import numpy as np
import pytest

from tests.tui.export.test_export import places


def words_in(name):
    return places(Path(name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("command", ["train corridor.txt --curve-svg", "compare corridor.txt --runs 3 --svg"])
@pytest.mark.parametrize("budget", ["--episodes 9", "--steps 90", "--steps 1"])
@pytest.mark.parametrize(
    ("curve", "label"),
    [
        ("cumulative-reward", "Cumulative reward"),
        ("episodes", "Episodes finished"),
        ("action:0,0,right", "% of visits"),
    ],
)
def test_each_curve_is_drawn(gridtui, command, budget, curve, label):
    assert gridtui(f"{command} a.svg {budget} --curve {curve}").status == 0
    assert any(word.startswith(label) for word in words_in("a.svg") if word)


def test_a_picture_takes_a_title_and_ranges(gridtui):
    gridtui("compare cliff --runs 3 --episodes 60 --svg a.svg --x-range 10,50 --y-range -100,0 --title", "<b> & co")
    words = words_in("a.svg")
    assert "<b> & co" in words and (words["10"][0], words["50"][0]) == (120, 1076)
    assert words["−100"][1] - words["0"][1] == 440
    for command in ("solve", "train"):
        gridtui(f"{command} corridor.txt --svg b.svg --title {command}")
        assert command in words_in("b.svg")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train cliff --curve-svg a.svg --y-range 5,1", "the lower first"),
        ("train cliff --curve-svg a.svg --y-range nan,1", "the lower first"),
        ("train cliff --svg a.svg --y-range 0,1", "--curve-svg"),
        ("train cliff --title x", "name a file"),
        ("train cliff --curve-svg a.svg --curve action:3,5,up", "never chooses"),
        ("compare cliff --sweep alpha=0.1,0.2 --svg a.svg --x-range 0,1", "no --x-range"),
    ],
)
def test_a_picture_that_cannot_be_is_refused(gridtui, line, message):
    done = gridtui(line)
    assert done.status == 2 and message in " ".join(done.err.split()) and not Path("a.svg").exists()


def test_an_experiment_in_moves_reports_by_move(gridtui):
    [result] = gridtui("compare blocking-maze --agents dyna-q --runs 4 --json --csv a.csv --svg a.svg").json["results"]
    last = list(csv.DictReader(Path("a.csv").read_text().splitlines()))[-1]
    assert (last["move"], float(last["cumulative_reward"])) == ("3000", result["total_reward"])
    assert result["by_move"]["episodes"][-1] == result["total_reward"] and "the walls change" in words_in("a.svg")


def test_an_average_can_be_of_all_the_episodes(gridtui):
    line = "compare cliff --agents sarsa --runs 4 --episodes 10"
    [result] = gridtui(f"{line} --json").json["results"]
    assert result["overall"]["mean_return"] == pytest.approx(np.mean(result["mean_return"]))
    printed = gridtui(f"{line} --average all").words.rpartition(" sarsa ")[2].split()[0]
    assert float(printed) == pytest.approx(np.mean(result["mean_return"]), abs=0.06)


def test_divergence_is_reported(gridtui):
    options = "cliff --features polynomial:1 --alpha 1 --epsilon 1"
    assert "Diverged" in gridtui(f"train {options}").out and gridtui(f"train {options} --json").json["diverged"]
    assert "left out of the scores" in gridtui(f"compare {options} --agents q-learning --runs 3 --svg a.svg").words


def test_an_endless_level_has_no_goal_to_miss(gridtui):
    assert "eaches goal" not in gridtui("compare teleports --runs 2 --episodes 3").out
