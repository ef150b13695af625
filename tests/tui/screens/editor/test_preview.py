from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.level.editing import painted
from engine.level.generators import generate
from engine.level.level import Tile
from tui.screens.editor.preview import Solved, solved

INNER = st.integers(1, 6)


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    gamma=st.sampled_from([0.9, 0.99, 1]),
    step=st.sampled_from([0, -1]),
    wall_moves=st.booleans(),
    strokes=st.lists(st.tuples(INNER, INNER, st.sampled_from("#HCG$.")), min_size=1, max_size=6),
)
def test_going_on_from_the_last_stroke_shows_what_a_fresh_solve_would(gamma, step, wall_moves, strokes):
    level = generate("lake", 8, 8, 1)
    level = replace(level, tiles={**level.tiles, "$": Tile(reward=0.5)}, gamma=gamma, step=step, wall_moves=wall_moves)
    carried = solved(level)
    for row, column, symbol in strokes:
        level = painted(level, [(row, column)], symbol)
        carried, fresh = solved(level, carried), solved(level)
        assert carried.best.values == approx(fresh.best.values, rel=1e-9, abs=1e-12)
        assert np.array_equal(carried.best.best, fresh.best.best)
        assert carried.best.success == approx(fresh.best.success, abs=1e-9)


def test_a_resized_level_is_solved_afresh():
    answer = solved(generate("lake", 9, 12, 1), solved(generate("lake", 8, 8, 1)))
    assert isinstance(answer, Solved) and answer.best.success > 0
