import io
import json
import pprint

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.level.level import Level
from engine.level.reading import Overrides, levels_in, read_level

CLEAN = ("S.#.", "..H.", ".#.G")

NATIVE = {
    "list of strings": '["S.#.", "..H.", ".#.G"]',
    "assigned, with comments": "# mine\nMAP = [  # top [first]\n  'S.#.',  # it's (0)\n  '..H.',\n  '.#.G',\n]  # end",
    "annotated": 'maze: list[str] = ["S.#.", "..H.", ".#.G"]',
    "keyword argument": 'desc=["S.#.", "..H.", ".#.G"],',
    "tuple of strings": '(\n    "S.#.",\n    "..H.",\n    ".#.G",\n)',
    "JSON object": '{\n  "3x4": ["S.#.", "..H.", ".#.G"]\n}',
    "JavaScript": 'const maze = [\n  "S.#.", // top\n  "..H.",\n  ".#.G"\n];',
    "a string in each row": '[["S.#."], ["..H."], [".#.G"]]',
    "strings on one line": '"S.#.", "..H.", ".#.G"',
    "strings on two lines": '"S.#.", "..H.",\n".#.G"',
    "strings without commas": "'S.#.' '..H.' '.#.G'",
    "single quotes": "'S.#.',\n'..H.',\n'.#.G'",
    "strings with comments": '"S.#.",  # top\n"..H.",\n".#.G",',
    "assigned strings": 'rows = "S.#.", "..H.", ".#.G"',
    "double-spaced strings": "'S.#.',\n\n'..H.',\n\n'.#.G'",
    "strings of spaced cells": '["S . # .", ". . H .", ". # . G"]',
    "strings with floor of spaces": '["S # ", "  H ", " # G"]',
    "cells in single quotes": "'S','.','#','.'\n'.','.','H','.'\n'.','#','.','G'",
    "cells without quotes": "[[S, ., #, .],\n [., ., H, .],\n [., #, ., G]]",
    "rows printed one by one": "['S', '.', '#', '.']\n['.', '.', 'H', '.']\n['.', '#', '.', 'G']",
    "printed with floor of spaces": "[['S' ' ' '#' ' ']\n [' ' ' ' 'H' ' ']\n [' ' '#' ' ' 'G']]",
    "bytes": "[[b'S' b'.' b'#' b'.']\n [b'.' b'.' b'H' b'.']\n [b'.' b'#' b'.' b'G']]",
    "triple quotes": 'maze = """\nS.#.\n..H.\n.#.G\n"""',
    "fence": "```\nS.#.\n..H.\n.#.G\n```",
    "fence of tildes": "~~~text\nS.#.\n..H.\n.#.G\n~~~",
    "fence in prose": "Here is my maze:\n```text\nS.#.\n..H.\n.#.G\n```\nWhy does it fail?",
    "fenced list": "```python\n\nmaze = ['S.#.', '..H.', '.#.G']\n```\n",
    "fenced front matter": "```level\n+++\nslip = 0\n+++\nS.#.\n..H.\n.#.G\n```\n",
    "table": "| S | . | # | . |\n|---|---|---|---|\n| . | . | H | . |\n| . | # | . | G |",
    "table without a rule": "|S|.|#|.|\n|.|.|H|.|\n|.|#|.|G|",
    "table without sides": "S | . | # | .\n:-: | :-: | :-: | :-:\n. | . | H | .\n. | # | . | G",
    "table with an empty header": "| | | | |\n|-|-|-|-|\n|S|.|#|.|\n|.|.|H|.|\n|.|#|.|G|",
    "table with numbered columns": "|1|2|3|4|\n|-|-|-|-|\n|S| |#| |\n| | |H| |\n| |#| |G|",
    "table with lettered columns": "|A|B|C|D|\n|-|-|-|-|\n|S|.|#|.|\n|.|.|H|.|\n|.|#|.|G|",
    "table with named columns": "|Col 1|Col 2|Col 3|Col 4|\n|-|-|-|-|\n|S|.|#|.|\n|.|.|H|.|\n|.|#|.|G|",
    "table with an index": "| |0|1|2|3|\n|-:|-|-|-|-|\n|**0**|S|.|#|.|\n|**1**|.|.|H|.|\n|**2**|.|#|.|G|",
    "table with marked cells": "| **S** | . | \\# | . |\n|--|--|--|--|\n| . | . | `H` | . |\n| . | # | . | G |",
    "sep line": "sep=;\r\nS;.;#;.\r\n.;.;H;.\r\n.;#;.;G\r\n",
    "sep line with a bar": '"sep=|"\nS||#|\n||H|\n|#||G',
    "comments": "# Maze 3x4\n#\n# S=start, G=goal\nS.#.\n// the middle\n..H.\n.#.G\n% the end",
    "comment without a space": "#maze1\nS.#.\n..H.\n.#.G",
    "comment in a spreadsheet": "# my maze,,,\nS,.,#,.\n.,.,H,.\n.,#,.,G",
    "size of one number": "3\nS.#.\n..H.\n.#.G",
    "columns first": "4 3\nS.#.\n..H.\n.#.G",
    "size with a cross": "3x4\nS.#.\n..H.\n.#.G",
    "double-spaced": "S.#.\n\n..H.\n\n.#.G\n\n",
    "double-spaced with commas": "S,.,#,.\n\n.,.,H,.\n\n.,#,.,G",
    "one blank line": "S . # .\n. . H .\n \n. # . G",
}


@pytest.mark.parametrize("text", NATIVE.values(), ids=NATIVE)
def test_a_wrapped_grid_gives_the_clean_level_without_warnings(text):
    loaded = read_level(text)
    assert (loaded.level, loaded.warnings) == (Level(CLEAN), ())


def saved(array, **options):
    text = io.StringIO()
    np.savetxt(text, array, **options)
    return text.getvalue()


def as_table(rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


WRITERS = {
    "repr": repr,
    "pprint": lambda rows: pprint.pformat(rows, width=20),
    "tuples": lambda rows: repr(tuple(map(tuple, rows))),
    "JSON": json.dumps,
    "indented JSON": lambda rows: json.dumps({"grid": rows}, indent=2),
    "print": lambda rows: str(np.array(rows)),
    "print floats": lambda rows: str(np.array(rows, dtype=float)),
    "repr with dtype": lambda rows: repr(np.array(rows, dtype=np.float32)),
    "script": lambda rows: f"import numpy as np\n\nmaze = np.array({rows}, dtype=np.int8)\n",
    "savetxt": lambda rows: saved(rows, header="my maze\nsaved today"),
    "savetxt with names": lambda rows: saved(rows, fmt="%d", delimiter=",", header="x,y,z"),
    "savetxt with commas": lambda rows: saved(rows, fmt="%.1f", delimiter=",", footer="the end"),
    "decimal commas": lambda rows: saved(rows, fmt="%.1f", delimiter=";").replace(".", ","),
    "double-spaced floats": lambda rows: saved(rows, fmt="%.1f", newline="\n\n"),
    "digit strings": lambda rows: json.dumps(["".join(map(str, row)) for row in rows]),
    "table": as_table,
}


@st.composite
def digit_grids(draw):
    width = draw(st.sampled_from([3, 4, 45]))  # NumPy wraps the widest
    rows = draw(st.lists(st.lists(st.sampled_from([0, 1, 4]), min_size=width, max_size=width), min_size=2, max_size=4))
    rows[0][0], rows[-1][-1] = 2, 3
    return rows


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@settings(derandomize=True, max_examples=15, deadline=None)
@given(digit_grids())
def test_digits_read_the_same_however_a_program_wrote_them(write, rows):
    grid = tuple("".join(".#SGH"[digit] for digit in row) for row in rows)
    loaded = read_level(write(rows))
    assert (loaded.level, loaded.warnings) == (Level(grid, format="digits"), ())


@pytest.mark.parametrize("write", [repr, as_table, WRITERS["indented JSON"], lambda rows: repr(np.array(rows))])
@settings(derandomize=True, max_examples=15, deadline=None)
@given(digit_grids(), st.data())
def test_an_error_points_at_the_cell_in_the_file(write, rows, data):
    rows[data.draw(st.integers(1, len(rows) - 1))][data.draw(st.integers(0, len(rows[0]) - 2))] = 7
    text = write(rows)
    with pytest.raises(InputError, match="unknown symbol 7") as caught:
        read_level(text)
    assert text.split("\n")[caught.value.line - 1][caught.value.column - 1] == "7"


@pytest.mark.parametrize(
    ("text", "name", "grid"),
    [
        ('["  S ", " #G ", "    "]', "native", ("..S.", ".#G.", "....")),
        ('["S", ".", "G"]', "native", ("S.G",)),
        ('"SFH", "FFG"', "frozenlake", ("S.H", "..G")),
        ('"S","_","10"\n"_","-1","_"', "cs188", ("S.G", ".H.")),
        ("[[' ', ' ', +1],\n [' ', '#', -1],\n ['S', ' ', ' ']]", "cs188", ("..G", ".#H", "S..")),
        ("| a | w |\n| - | - |\n| - | g |", "simple-rl", ("S#", "..", ".G")),
        ("wwwww\nwa gw\nwwwww", "simple-rl", ("#####", "#S.G#", "#####")),
        ('###\n"S.G"\n###', "native", ("###", "S.G", "###")),
        ('# my maze\n"S","."\n"#","G"', "native", ("S.", "#G")),
        ("a w g", "simple-rl", ("S#G",)),
        ("3\n201\n000\n103", "digits", ("S.#", "...", "#.G")),
        ("2\n0\n3", "digits", ("S", ".", "G")),
        ("2,3\n0,0\n0,0\n0,1", "digits", ("SG", "..", "..", ".#")),
        ("# a walled maze\n#####\n#S G#\n#####", "native", ("#####", "#S.G#", "#####")),
        ('+++\n[tiles]\n"[" = {}\n"]" = {}\n+++\n[SG]', "native", ("[SG]",)),
        ('+++\n[tiles]\n"|" = {}\n+++\n|S|G|', "native", ("|S|G|",)),
        ("+++\n[tiles]\n1 = {}\n+++\n1.\nSG", "native", ("1.", "SG")),
    ],
)
def test_what_only_looks_like_wrapping_is_kept(text, name, grid):
    level = read_level(text).level
    assert (level.format, level.grid) == (name, grid)


@pytest.mark.parametrize("title", ["# My maze", "[draft] My maze", "Maze (v2)", "1999"])
def test_a_title_is_still_a_title(title):
    assert read_level(f"{title}\n\nS.G").level == Level(("S.G",), name=title)


def test_a_title_may_stand_above_or_inside_a_wrapping():
    for text in ("Tiny\n\n['S.G']", "Tiny\n\n```\nS.G\n```", "```\nTiny\n\nS.G\n```"):
        assert read_level(text).level == Level(("S.G",), name="Tiny")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("S.#\n..G\n\nS..\n#.G", "read as one"),
        ("3\nS..\n..G", "check that none is missing"),
        ("0,1\n1,2\n2,2\n3,2", "coordinates do not draw a grid"),
    ],
)
def test_a_doubtful_reading_comes_with_a_warning(text, warning):
    assert warning in "".join(read_level(text).warnings)


def test_spelt_numbers_take_the_tiles_of_their_digits():
    swapped = Overrides(tiles=("0=wall", "1=floor"), start="0,0", goal="1,1")
    assert read_level("[[1. 0.]\n [1. 1.]]", swapped).level.grid == ("S0", "1G")
    assert read_level("1. 0.\n1. 1.", swapped).level.grid == ("S0", "1G")


def test_a_list_may_have_more_lines_than_a_drawn_grid():
    rows = [[2] + [0] * 138 + [3]] * 140
    assert read_level(json.dumps(rows, indent=1)).level.grid == ("S" + "." * 138 + "G",) * 140


def test_a_folder_lists_wrapped_levels(tmp_path):
    rows = [[2] + [0] * 20 + [3]] * 9
    for name in ("print floats", "savetxt", "script", "table"):
        (tmp_path / f"{name}.txt").write_text(WRITERS[name](rows))
    (tmp_path / "settings.txt").write_text("[section]\n" + "key = value\n" * 20)
    assert [path.stem for path in levels_in(tmp_path)] == ["print floats", "savetxt", "script", "table"]
