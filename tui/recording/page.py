"""A film as one HTML page, which plays and scrubs and fetches nothing."""

import base64
import gzip
import json
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from pathlib import Path
from string import Template

import numpy as np
from rich.cells import cell_len

from engine.errors import printable
from tui.export.font import HEIGHT, WIDTH, is_shape, shape_of
from tui.recording.film import Still
from tui.render.colour import css
from tui.render.lines import Span
from tui.render.palette import Palette

SIGNATURE = '<!doctype html>\n<meta name="generator" content="gridtui">'


def page_of(stills: Sequence[Still], title: str, palette: Palette) -> bytes:
    """Users' text is in the page twice: escaped in its title, and as data that is only ever drawn."""
    rows: dict[tuple[Span, ...], int] = {}
    frames = [
        {"rows": [rows.setdefault(tuple(line), len(rows)) for line in lines], "seconds": seconds, "caption": caption}
        for lines, seconds, caption in stills
    ]
    characters = {character for row in rows for span in row for character in span.text}
    film = {
        "cell": [WIDTH, HEIGHT],
        "columns": sum(cell_len(span.text) for span in stills[0].lines[0]),
        "frames": frames,
        "rows": list(rows),
        "shapes": {one: _rectangles(one) for one in sorted(characters) if is_shape(one)},
        "widths": {one: cell_len(one) for one in sorted(characters) if cell_len(one) != 1},
    }
    packed = gzip.compress(json.dumps(film, separators=(",", ":")).encode(), 6, mtime=0)
    colours = {name: css(getattr(palette, name)) for name in ("background", "text", "muted", "accent", "frame")}
    page = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return page.substitute(colours, title=escape(printable(title)), film=base64.b64encode(packed).decode()).encode()


def _rectangles(character: str) -> list[list[int]]:
    """Blocks and lines are drawn as these, since no font's would join up."""
    ink = np.pad(shape_of(character), 1)
    tops = np.flatnonzero((ink[1:] != ink[:-1]).any(axis=1)).tolist()
    return [
        [left, top, right - left, bottom - top]
        for top, bottom in pairwise(tops)
        for left, right in np.flatnonzero(ink[top + 1, 1:] != ink[top + 1, :-1]).reshape(-1, 2).tolist()
    ]
