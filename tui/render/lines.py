"""Lines of coloured text. There is no markup here, so users' text stays text."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from tui.render.colour import ink_on
from tui.render.palette import Palette

# As colours: whatever is behind, and the theme's ordinary and quiet text.
BACKGROUND, TEXT, MUTED = 1 << 24, 2 << 24, 3 << 24
BOLD, REVERSE, UNDERLINE = 1, 2, 4
BLOCKS = " ▏▎▍▌▋▊▉█"
# Anything but the Latin, Greek, arrows, boxes, stars and braille that nearly every line is made of.
_MAYBE_WIDE = re.compile("[^ -~®-˿Α-ω‖…′←-⋿─-◼★☆⠀-⣿]")


class Span(NamedTuple):
    text: str
    ink: int = TEXT
    paper: int = BACKGROUND
    flags: int = 0


Line = Sequence[Span]


def gap(width: int) -> Span:
    return Span(" " * width)


def muted(text: str) -> Span:
    return Span(text, MUTED)


def bold(text: str, ink: int = TEXT) -> Span:
    return Span(text, ink, flags=BOLD)


def highlight(text: str, colour: int) -> Span:
    """On a block of colour. It is drawn reversed, so that it stands out without colour too."""
    return Span(text, colour, ink_on(colour), BOLD | REVERSE)


def labelled(label: str, value: str, colour: int = TEXT) -> Line:
    return [muted(f"{label} "), bold(value, colour)]


def headed(heading: str, text: str, palette: Palette) -> Line:
    return [bold(f"{heading}: ", palette.updated), Span(text)]


def text_of(line: Line) -> str:
    return "".join([span.text for span in line])


def width_of(line: Line) -> int:
    text = text_of(line)
    return cell_len(text) if _MAYBE_WIDE.search(text) else len(text)


def clipped(line: Line, width: int) -> list[Span]:
    """The line, ending in an ellipsis if it is too long."""
    if width_of(line) <= width:
        return list(line)
    kept: list[Span] = []
    room = width - 1
    for span in line if width > 0 else ():
        if cell_len(span.text) > room:
            return [*kept, span._replace(text=set_cell_size(span.text, room) + "…")]
        kept.append(span)
        room -= cell_len(span.text)
    return kept


def padded(line: Line, width: int) -> list[Span]:
    return [*(kept := clipped(line, width)), gap(width - width_of(kept))]


def centred(line: Line, width: int) -> list[Span]:
    return [gap((width - width_of(line)) // 2), *line]


def spread(left: Line, right: Line, width: int) -> list[Span]:
    """One part at each end. The left one gives way."""
    return [*padded(left, width - width_of(right) - 1), gap(1), *right] if right else list(left)


def joined(parts: Iterable[Line], between: int = 2) -> list[Span]:
    return [span for part in parts if part for span in (gap(between), *part)][1:]


def fitting(parts: Sequence[Line], width: int, between: int = 2) -> list[Span]:
    """As many of the parts, from the first, as there is room for."""
    lines = (joined(parts[:count], between) for count in range(len(parts), 0, -1))
    return next((line for line in lines if width_of(line) <= width), [])


def flowed(parts: Sequence[Line], width: int) -> list[Line]:
    """On as many lines as they need, with none of them broken."""
    lines: list[Line] = []
    for part in parts:
        if lines and width_of(longer := joined([lines[-1], part])) <= width:
            lines[-1] = longer
        else:
            lines.append(part)
    return lines


def wrapped(line: Line, width: int) -> list[Line]:
    width = max(width, 2)
    lines: list[list[Span]] = [[]]
    room = width
    for span in line:
        for word in re.findall(r"[^ ]+ *| +", span.text):
            for piece in chop_cells(word, width) if cell_len(word.rstrip()) > width else [word]:
                if cell_len(piece.rstrip()) > room:
                    lines.append([])
                    room = width
                lines[-1].append(span._replace(text=piece if cell_len(piece) <= room else piece.rstrip()))
                room -= cell_len(piece)
    return list(lines)


def paragraph(text: str, width: int, ink: int = TEXT) -> list[Line]:
    return wrapped([Span(text, ink)], width)


def all_wrapped(lines: Iterable[Line], width: int) -> list[Line]:
    return [part for line in lines for part in wrapped(line, width)]


def indented(lines: Iterable[Line]) -> list[Line]:
    return [[gap(1), *line] for line in lines]


def packed(messages: Sequence[Line], width: int, height: int) -> list[Line]:
    """The first message, and as many of the others as fit whole."""
    lines: list[Line] = []
    for message in messages:
        more = wrapped(message, width - 2)
        if not lines and len(more) > height:
            more[height - 1 :] = [clipped([*more[height - 1], gap(1), *more[height]], width - 2)]
        if len(lines) + len(more) <= height:
            lines += more
    return indented(lines)


def bar(share: float, width: int) -> str:
    whole, eighths = divmod(round(min(max(share, 0.0), 1.0) * width * 8), 8)
    return ("█" * whole + BLOCKS[eighths]).ljust(width)[:width]
