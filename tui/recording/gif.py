"""A film as an animated GIF."""

import io
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui.export.pixels import as_rgb, pixels_of
from tui.recording.film import Still
from tui.render.lines import Span

SIGNATURE = b"Made by gridtui"
MOST_COLOURS = 255


def gif_of(stills: Sequence[Still]) -> bytes:
    colours, nearest = _colour_table(stills)

    @lru_cache(maxsize=1024)
    def row_of(line: tuple[Span, ...]) -> NDArray[np.uint8]:
        return pixels_of([Span(text, nearest[ink], nearest[paper], flags) for text, ink, paper, flags in line]).astype(
            np.uint8
        )

    def frames() -> Iterator[Image.Image]:
        for still in stills:
            frame = Image.fromarray(np.vstack([row_of(tuple(line)) for line in still.lines]))
            frame.putpalette(colours)
            yield frame

    file, pictures = io.BytesIO(), frames()
    durations = [round(1000 * still.seconds) for still in stills]
    next(pictures).save(
        file,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=durations,
        loop=0,
        comment=SIGNATURE,
        optimize=True,
    )
    return file.getvalue()


def _colour_table(stills: Sequence[Still]) -> tuple[bytes, dict[int, int]]:
    """One for all frames, so that nothing flickers. Each colour chosen is the one that was worst served so far."""
    spans = (span for still in stills for line in still.lines for span in line)
    used, counts = np.unique([colour for span in spans for colour in (span.ink, span.paper)], return_counts=True)
    rgb = as_rgb(used.astype(np.uint32)).astype(int)
    gaps, nearest = np.full(len(used), np.inf), np.zeros(len(used), dtype=int)
    chosen: list[int] = []
    while len(chosen) < min(MOST_COLOURS, len(used)):
        chosen.append(int((gaps * np.sqrt(counts)).argmax()))
        distances = ((rgb - rgb[chosen[-1]]) ** 2).sum(axis=1)
        nearest[distances < gaps], gaps = len(chosen) - 1, np.minimum(gaps, distances)
    return rgb[chosen].astype(np.uint8).tobytes(), dict(zip(used.tolist(), nearest.tolist(), strict=True))
