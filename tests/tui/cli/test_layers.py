"""The commands on levels with layers and timed walls."""

import csv
from pathlib import Path

import pytest

LOCK = "+++\ngamma = 1\n+++\nKS.DG\n"
GATE = '+++\ngamma = 1\ntiles.w = { kind = "wall", from = 50 }\n+++\nSwG\n...\n'


@pytest.fixture(autouse=True)
def levels(gridtui):
    Path("lock.txt").write_text(LOCK)
    Path("gate.txt").write_text(GATE)


def test_check_counts_states_layers_and_actions(gridtui):
    report = gridtui("check taxi --json").json
    assert (report["states"], report["layers"], report["actions"][4:]) == (400, 16, ["pick up", "drop off"])
    assert "6 that can be reached, out of 4 cells in each of 2 layers made by 1 key" in gridtui("check lock.txt").words


@pytest.mark.parametrize("command", ["solve", "train --agent value-iteration"])
def test_a_grid_is_of_one_layer(gridtui, command):
    assert gridtui(f"{command} lock.txt --json").json["values"] == [[None, 6, 5, None, None]]
    assert gridtui(f"{command} lock.txt --json --layer 1").json["values"] == [[7, 8, 9, 10, None]]
    refused = gridtui(f"{command} lock.txt --layer 2")
    assert refused.status == 2 and "choose from 0 to 1" in refused.err


def test_a_table_has_every_state_with_its_layer(gridtui):
    gridtui("solve lock.txt --csv q.csv --svg board.svg --layer 1")
    rows = list(csv.DictReader(Path("q.csv").read_text().splitlines()))
    assert [row["layer_description"] for row in rows] == ["took nothing"] * 2 + ["took key at 0,0"] * 4
    assert "layer 1" in Path("board.svg").read_text()


def test_a_trace_has_the_layers_of_each_move(gridtui):
    gridtui("train lock.txt --episodes 1 --trace trace.csv")
    rows = list(csv.DictReader(Path("trace.csv").read_text().splitlines()))
    assert [row["next_column"] for row in rows if (row["layer"], row["next_layer"]) == ("0", "1")] == ["0"]


def test_solve_and_check_take_the_walls_at_a_move(gridtui):
    assert [gridtui(f"solve gate.txt --json {at}").json["start_value"] for at in ("--at 49", "--at 50", "")] == [
        9,
        7,
        7,
    ]
    assert [gridtui(f"check gate.txt --json {at}").json["states"] for at in ("--at 0", "")] == [5, 4]


def test_a_new_dungeon_has_no_faults(gridtui):
    gridtui("new cellar.txt --dungeon 7x13 --seed 2")
    report = gridtui("check cellar.txt --json").json
    assert report["layers"] > 1 and report["success"] == 1 and report["warnings"] == []
