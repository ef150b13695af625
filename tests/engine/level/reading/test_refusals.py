import numpy as np
import pytest

from engine.errors import InputError
from engine.level.reading import read_level


def refusal(text):
    with pytest.raises(InputError) as caught:
        read_level(text)
    return caught.value


@pytest.mark.parametrize(
    "text",
    [
        "state,action,next_state,reward\n0,0,1,-1\n0,1,4,-1",
        "state,action,reward\n" + "0,0,-1\n" * 2000,
        'cell,up,down\n"(0, 0)",0,1\n"(1, 0)",1,0',
        "x y\n0 1\n2 3",
        "0 up 1 -1\n0 left 0 -1",
        "(0,0) -> (0,1)\n(0,1) -> (1,1)",
        "[(0, 'up', 1, -1), (0, 'left', 0, -1)]",
        "{0: {0: [(1.0, 0, 0.0, False)]}}",
        "[[[0, 1], [1, 0]], [[2, 0], [0, 3]]]",
        "(0, 1)\n(2, 3)\n(1, 1)",
        "walls = [(1, 1), (2, 3)]",
        "[[0, 1], [1, 2], [2, 2], [3, 2]]",
        "0,1\n5,6\n7,2",
        "0 1\n1 1\n1 2",
        "rows=3\ncols=4\nstart=0,0\ngoal=2,3",
        "start = (0, 0)\ngoal = (2, 3)",
        "width: 4\nheight: 3\ngamma: 0.9",
        '{"rows": 3, "cols": 4}',
        "[[True, False], [False, True]]",
        "Dear all,\nthe maze is attached.",
    ],
    ids=lambda text: text[:30],
)
def test_other_data_is_not_a_drawn_grid(text):
    message = refusal(text).message
    assert "not a drawn grid" in message and "S.#" in message and "--tile" not in message


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("[[2, 0, 1],\n [0, 3],\n [0, 0, 0]]", 2, 7, "this row has 2 cells, the others 3"),
        ("['S..', '.G', '...']", 1, 12, "this row has 2 cells, the others 3"),
        ("| S | . |\n|---|---|\n| . | . |\n| . | . | G |", 4, 11, "this row has 3 cells, the others 2"),
        ("[[2, 0],\n [0, 3]", 1, 1, "never closed"),
        ("[[2, 0],\n [0, 3,\n [0, 0]]", 2, 2, "not closed"),
        ("[[2, 0], [], [0, 3]]", 1, 10, "empty"),
        ("[[2, 0, 0]] * 3", 1, 13, "code is never run"),
        ("np.array([2, 0, 0, 3]).reshape(2, 2)", 1, 23, "code is never run"),
        ("[[2, 0, 1], [0, 0, 3]]\nstart = 0", 2, 1, "keep only the list"),
        ("size = 2\nmaze = [[2, 0], [0, 3]]", 2, 8, "keep only the list"),
        ("gym.make('FrozenLake-v1', desc=['SF', 'FG'], is_slippery=False)", 1, 32, "keep only the list"),
        ("[2, 0, 1,\n 0, 0, 3]", 1, 2, "no rows"),
        ("[2 0 1; 0 0 3]", 1, 2, "no rows"),
        (str(np.zeros((40, 40), dtype=int)), 4, 2, "NumPy left cells out"),
        ("[[2 0 ... 0 3]]", 1, 7, "NumPy left cells out"),
        ("[['S', '..'], ['.', 'G']]", 1, 9, ".. is not one cell"),
        ("```\nS.G\n```\n```\nS#G\n```", 4, 1, "second block"),
        ("```\nS..\n```\n..G", 4, 1, "outside the code fence"),
        ("```\n```", 1, 1, "no grid"),
        ("| | |\n|-|-|\n|S| |\n| |G|", 1, 3, "empty header or a row of floor"),
        ("|0|1|\n|-|-|\n|2|0|\n|0|3|", 1, 2, "column numbers or the first row"),
        ("   0  1  2\n0  2  0  1\n1  1  0  3", 1, 1, "column numbers"),
        ("4\nS..\n..G", 1, 1, "given as 4, but the grid has 2 rows and 3 columns"),
        ("S;_;1,000\n_;_;_", 1, 6, "decimals or thousands"),
        ("S..  # top row\n..G", 1, 8, "these words are not a row"),
        ("left,middle,right\nS,.,.\n.,.,G", 1, 1, "these words are not a row"),
        ('name = "Mine"\nS.G', 1, 1, "between two lines of +++"),
        ("wind = [0, 1, 0]\nS.G", 1, 1, "between two lines of +++"),
        ("#DIV/0!,0,1\n2,0,3", 1, 1, "unknown symbol #DIV/0!"),
        ("S _ 1\n# lava _", 2, 3, "unknown symbol lava"),
        ("S,_,ten\n_,_,_", 1, 5, "unknown symbol ten"),
        ("S,.,wall\n.,.,G", 1, 5, "wall is not one cell"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_the_cause_and_its_place(text, line, column, cause):
    error = refusal(text)
    assert cause in error.message and "--tile" not in error.message
    assert (error.line, error.column) == (line, column)


@pytest.mark.parametrize(
    ("text", "line", "column", "names"),
    [
        ("S,.,j\np,j,G\nn,.,.", 1, 5, "symbols j, p and n;"),
        ("Sooz\nqooG", 1, 2, "symbols o, z and q;"),
        ("S 0 1\n0 0 G", 1, 3, "symbols 0 and 1;"),
        ("2 0 9\n0 0 3", 1, 5, "symbol 9 in a digits grid"),
        ('["S..",\n ".?G"]', 2, 4, "symbol ?;"),
        # None of these rows may pass for a comment, a title or a fence.
        ("########\n#  ab  #\n#S    G#\n########", 2, 4, "symbols a and b;"),
        ("S....\n#.Z.\n....G", 2, 3, "symbol Z;"),
        ("S   #\n# J\n#   G", 2, 3, "symbol J;"),
        ("S**.\n\n....\n\nS..G", 1, 2, "symbol *;"),
        ("~~~\nS.G\n~~~", 1, 1, "symbol ~;"),
        ("|S..|\n|..G|", 1, 1, "symbol |;"),
    ],
)
def test_unknown_symbols_are_named_together_with_the_option_that_defines_them(text, line, column, names):
    error = refusal(text)
    assert f"unknown {names}" in error.message and "--tile" in error.message
    assert (error.line, error.column) == (line, column)


def test_only_a_symbol_that_could_be_a_tile_is_offered_as_one():
    assert "--tile" not in refusal("S.🔥\n..G").message
    assert "give * a kind with --tile '*=wall'" in refusal("S.🔥\n*.G").message.replace('"', "'")


def test_a_long_list_of_unknown_symbols_is_cut_short():
    assert "λ, μ and 3 more" in refusal("S.αβγδεζηθικλμνξο\n................G").message


@pytest.mark.parametrize(
    "text",
    [
        "[" * 200_000,
        "[" * 100_000 + "]" * 100_000,
        "[[" + "0," * 200_000 + "]]",
        "[" + "[0]," * 100_000 + "]",
        "'a'" * 100_000,
        "|" * 200_000,
        "|-" * 100_000 + "x\n|S|",
        "`" * 200_000,
        "#\n" * 100_000 + "[",
        " " * 200_000 + "[" + " " * 200_000,
        "1" * 200_000 + "x 2.0",
        "a=" * 100_000,
        "[[__import__('os').getcwd()]]",
    ],
    ids=lambda text: text[:12],
)
def test_huge_and_deep_input_is_refused(text):
    assert refusal(text).line >= 1
