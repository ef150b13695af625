"""The latest update for a projector: the story, and the equation with its numbers drawn large if there is room."""

from tui.panels.move import equation, story
from tui.panels.update import shown_terms, update_lines
from tui.render.lines import BOLD, Line, Span, centred, width_of
from tui.render.palette import Palette
from tui.render.surface import half_blocks
from tui.session.trainer import Trainer

LETTERS = "0123456789.-+−×←()e "
FONT = """
    ### .#. ### ### #.# ### ### ### ### ### . .. ... ... ... ..#... .# #. ... .
    #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# . .. .#. ... #.# .#.... #. .# ### .
    #.# .#. ### .## ### ### ### ..# ### ### . ## ### ### .#. ###### #. .# ### .
    #.# .#. #.. ..# ..# ..# #.# ..# #.# ..# . .. .#. ... #.# .#.... #. .# #.. .
    ### ### ### ### ..# ### ### ..# ### ### # .. ... ... ... ..#... .# #. ### .
"""
SHAPES = dict(zip(LETTERS, zip(*map(str.split, FONT.strip().splitlines()), strict=True), strict=True))
LARGE_ROWS = 3


def poster_lines(trainer: Trainer, palette: Palette, width: int, height: int) -> list[Line]:
    state = trainer.state
    if height > 2 + LARGE_ROWS and not state.settings.plans and state.moved and state.updates:
        terms = shown_terms(trainer, palette)
        for digits in (4, 3):
            if (lines := _enlarged(*equation(terms, digits))) and width_of(lines[0]) <= width:
                return [centred(line, width) for line in (story(state.world, state.moved, palette), [], *lines)]
    lines = update_lines(trainer, None, palette, width - 1, 3)
    margin = Span(" " * max(1, (width - max(map(width_of, lines))) // 2))
    return [[margin, *(span._replace(flags=span.flags | BOLD) for span in line)] for line in lines]


def _enlarged(symbols: Line, numbers: Line) -> list[Line]:
    """Each number under its symbol. Nothing, if one has a letter that the font lacks."""
    lines: list[list[Span]] = [[] for _ in range(1 + LARGE_ROWS)]
    for symbol, number in zip(symbols, numbers, strict=True):
        is_operator = symbol == number
        text = number.text.replace(" ", "") if is_operator else number.text.strip()
        if not set(text) <= SHAPES.keys():
            return []
        rows = [".".join(SHAPES[letter][row] for letter in text) + ".." for row in range(5)]
        drawn = half_blocks(["." * len(rows[0]), *rows], 1)
        parts = ["" if is_operator else symbol.text.strip(), *("".join(map(chr, row)) for row in drawn)]
        width = max(map(len, parts))
        for line, part in zip(lines, parts, strict=True):
            line.append(Span(part.center(width), number.ink, flags=BOLD))
    return list(lines)
