import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tui.render.lines import Span, padded, text_of, width_of, wrapped
from tui.render.palette import DARK
from tui.render.plot import Series, held, plot, resampled, sparkline
from tui.render.surface import Surface

TEXT = st.text("ab 迷[", max_size=40)


@settings(derandomize=True)
@given(TEXT, TEXT, st.integers(2, 30))
def test_wrapping_keeps_every_character_within_the_width(one, other, width):
    lines = wrapped([Span(one), Span(other)], width)
    assert all(width_of(line) <= width for line in lines)
    assert "".join(map(text_of, lines)).replace(" ", "") == (one + other).replace(" ", "")
    assert width_of(padded([Span(one), Span(other)], width)) == width


def test_a_run_of_one_style_is_one_span():
    surface = Surface.blank(10, 1, paper=5)
    surface.write(1, 0, "a", 1)
    surface.write(4, 0, "b", 1)
    surface.write(8, 0, "cdef", 2)
    assert [span.text for span in surface.lines()[0]] == [" ", "a  b   ", "cd"]


def test_points_are_averaged_into_columns():
    assert resampled(np.arange(4), np.array([0.0, 2, 4, 8]), (0, 3), 2).tolist() == [1, 6]


def test_a_held_value_is_a_staircase_and_never_in_between():
    x, y = held(np.array([0, 40, 70]), np.array([0.0, -4, -6]), width=10)
    assert resampled(x, y, (0, 70), 8).tolist() == [0, 0, 0, 0, -4, -4, -4, -6]


def test_a_rising_line_runs_from_bottom_left_to_top_right():
    lines = [
        text_of(line) for line in plot([Series(np.array([0, 9]), np.array([-2.0, 6]), 1)], DARK, 10, 3, trim=False)
    ]
    assert lines == ["    6┤  ⡠⠊", "   -2┤⡠⠊  ", "      0  9"]
    assert sparkline(np.arange(8), np.arange(8.0), 20) == "▁▂▃▄▅▆▇█"
