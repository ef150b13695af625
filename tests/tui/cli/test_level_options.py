from pathlib import Path

import pytest

from engine.campaign.stage_table import read_stage
from engine.level.reading import Overrides, load_level
from tui.screens.campaign.stages import campaign, own_stage
from tui.screens.experiment.plan import level_words
from tui.session.session import Opening, Session

MATRIX = "--format rewards --start 1,0 --goal 0,2 --goal 0,0 --hole 1,1 --hole 1,2"


@pytest.fixture(autouse=True)
def files(gridtui):
    Path("digits.csv").write_text("2,1,3\n0,0,0\n")
    Path("matrix.txt").write_text("3 -1 10\n-1 -5 -6\n")


def test_check_prints_the_legend_and_it_is_no_warning(gridtui):
    words = gridtui("check digits.csv").words
    assert "Legend: 0 floor, 1 wall, 2 start, 3 goal; to swap 0 and 1, use --tile 0=wall --tile 1=floor" in words
    assert words.endswith("No problems found.")
    printed = gridtui("check digits.csv --json").json
    assert printed["legend"] == {"0": "floor", "1": "wall", "2": "start", "3": "goal"}
    assert (printed["warnings"], printed["shortest_path"]) == ([], 4)
    assert gridtui("check digits.csv --json --tile 0=wall --tile 1=floor").json["shortest_path"] == 2
    assert gridtui("check corridor.txt --json").json["legend"] == {}


def test_other_commands_and_the_screen_say_what_was_assumed(gridtui):
    assert "note: Read as digits: 0 floor, 1 wall" in gridtui("solve digits.csv --json").err
    assert gridtui("solve digits.csv --format digits").err == ""
    assert Session(Opening(load_level("digits.csv"))).about.text.startswith("Read as digits: 0 floor, 1 wall")


def test_goals_and_holes_are_repeatable_and_survive_a_copy(gridtui):
    assert gridtui(f"check matrix.txt {MATRIX} --json").json["start_value"] == 3
    gridtui(f"new copy.txt --from matrix.txt {MATRIX}")
    level = load_level("copy.txt").level
    endings = [level.tile_at(cell) for cell in [(0, 0), (0, 2), (1, 1), (1, 2)]]
    assert [(tile.kind, tile.reward) for tile in endings] == [("goal", 3), ("goal", 10), ("hole", -5), ("hole", -6)]


def test_an_experiments_command_repeats_every_place():
    file = load_level("matrix.txt", Overrides(format="rewards", start="1,0", goal="0,2;0,0", hole="1,1;1,2"))
    assert level_words(file, file.level) == ["matrix.txt", *MATRIX.split()]


def test_stars_stay_under_the_keys_that_players_already_have():
    path = Path("stage.txt").resolve()
    path.write_text("+++\n" + campaign()[5].file.text.split("+++\n")[1] + "+++\nS...G\n", encoding="utf-8")

    def key(**options):
        file = load_level(path, Overrides(**options))
        return own_stage(file, read_stage(file)).key.removeprefix(f"file:{path}")

    assert key() == ""
    assert (
        key(sets=("slip=0",), goal="0,3")
        == " Overrides(sets=('slip=0',), format=None, tiles=(), start=None, goal='0,3')"
    )
    assert key(hole="0,1") not in (key(), key(hole="0,2"))
