from pathlib import Path

import pytest

REFUSALS = {
    "cliff": "needs a terminal",
    "trian cliff --json": "did you mean gridtui train?",
    "clif": "did you mean cliff?",
    "--alpha 0.1": "needs a level",
    "cliff --temperature 2": "would ignore",
    "cliff --vs sarsaa": "did you mean sarsa?",
    "cliff --vs sarsa --save a": "one learner",
    "cliff --agent mine.py --vs mine.py": "only one",
    "cliff --save corridor.txt": "not a saved run",
    "cliff --on-reload never": "retrain",
    "edit nowhere/a.txt": "folder does not exist",
    "resume corridor.txt": "not a saved run",
    f"resume {'x' * 5000}": "xxx: ",
    "train": "Missing argument",
    "train cliff extra": "unexpected extra",
    "train cliff --alpah 1": "--alpha",
    "train cliff --alpha": "requires an argument",
    "train cliff --alpha nan": "alpha must be",
    "train cliff --against sarsa": "rule of your own",
    "train cliff --agent absent.py": "no such file",
    "train cliff --agent value-iteration --trace t": "no moves to trace",
    "train cliff --agent policy-iteration --curve-svg t --curve return": "its only curve is its error",
    "train cliff --curve length": "name a file for that too",
    "train cliff --agent sarsa --policy softmax --curve-svg t --curve error": "no error to draw",
    "compare cliff --svg t --curve error": "predictions only",
    "train cliff --svg a.png": "--svg writes .svg files, not .png; name it a.svg",
    "compare cliff --csv a.XLSX": "--csv writes .csv files",
    "train cliff --episodes 1000000000 --svg nowhere/a.svg": "folder does not exist",
    "train cliff --csv .": "a folder",
    "train cliff --csv a --trace ./a": "both name this file",
    "train corridor.txt --csv corridor.txt": "left as it is",
    "train corridor.txt --trace corridor.txt": "left as it is",
    "solve corridor.txt --svg corridor.txt": "left as it is",
    "solve cliff --sweeps -1": "0 or more",
    "solve cliff --epsilon 2": "epsilon must be",
    "solve cliff --epsilon=": "not empty",
    "solve cliff --follow random --epsilon 0.1": "keep one",
    "compare cliff --runs 0": "1 or more",
    "compare cliff --runs many": "not a valid integer",
    "compare cliff --agents ,": "list the agents",
    "compare cliff --sweep alpha=0.1 --sweep alpha=0.2": "swept twice",
    "compare cliff --sweep alpha=0.1 --alpha 0.2": "both set and swept",
    "compare cliff --csv corridor.txt": "left as it is",
    "new a --maze 5": "rows x columns",
    "new a --maze 5x5 --from cliff": "keep one",
    "new a --seed 1": "needs --maze",
}


@pytest.mark.parametrize("line", REFUSALS, ids=lambda line: line[:60])
def test_bad_input_gets_one_line_and_changes_nothing(gridtui, line):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = gridtui(line)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert REFUSALS[line] in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_escape_codes_in_a_mistake_are_not_echoed(gridtui):
    assert "\x1b" not in gridtui("check cliff", "\x1b]0;title\x07").err
