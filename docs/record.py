"""Records the README's animation from the real app: `python -m docs.record`. Needs the DejaVu Sans Mono font."""

import tempfile
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import engine
from tests.terminal import FRAME_END, Terminal

SIZE = 132, 42
CELL = 8, 17
FRAME_SECONDS = 0.08
# Keys, then how long to film.
SCRIPT = (
    ("++ ", 3.6),
    ("++++", 1.6),
    ("t", 0.3),
    ("", 1.2),
    ("2", 0),
    ("\r", 0),
    ("t", 2.2),
    ("x", 3.2),
)
# Drawn as rectangles, so that neighbours join: left, top, right and bottom, as shares of a cell.
SOLIDS = {"█": (0, 0, 1, 1), "▀": (0, 0, 1, 0.5), "▄": (0, 0.5, 1, 1), "▐": (0.5, 0, 1, 1), "│": (0.5, 0, 0.6, 1)}
SOLIDS |= {"━": (0, 0.42, 1, 0.62), "┃": (0.3, 0, 0.7, 1), "─": (0, 0.5, 1, 0.56)} | {
    glyph: (0, 0, eighths / 8, 1) for eighths, glyph in enumerate("▏▎▍▌▋▊▉", 1)
}


@cache
def font(bold):
    return ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", 13.3)


@cache
def picture_of(cell):
    ink, paper = (f"#{colour}" if colour != "default" else "black" for colour in (cell.fg, cell.bg))
    ink, paper = (paper, ink) if cell.reverse else (ink, paper)
    image = Image.new("RGB", CELL, paper)
    pen, (width, height) = ImageDraw.Draw(image), CELL
    if cell.data in SOLIDS:
        left, top, right, bottom = (
            round(share * side) for share, side in zip(SOLIDS[cell.data], CELL * 2, strict=True)
        )
        pen.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), ink)
    elif "⠀" <= cell.data <= "⣿":
        for bit, place in enumerate((0, 2, 4, 1, 3, 5, 6, 7)):
            if ord(cell.data) >> bit & 1:
                x, y = place % 2 * width // 2 + 1, place // 2 * height // 4 + 1
                pen.rectangle((x, y, x + 1, y + 1), ink)
    else:
        pen.text((0, 0), cell.data, ink, font(cell.bold))
    return image


def photograph(screen):
    image = Image.new("RGB", (SIZE[0] * CELL[0], SIZE[1] * CELL[1]))
    for y in range(SIZE[1]):
        for x in range(SIZE[0]):
            image.paste(picture_of(screen.buffer[y][x]), (x * CELL[0], y * CELL[1]))
    return image


def film(app):
    """Where in the output each frame of the animation ends. Drawing them now would slow the app."""
    app.wait_for("Step 0")
    app.read_for(3)
    for episodes in range(10, 130, 10):
        app.send("E")
        app.wait_for(f"Episode {episodes} ")
    app.send("-" * 12)
    ends = []
    for keys, seconds in SCRIPT:
        app.send(keys)
        app.read_for(0.1)
        for _ in range(round(seconds / FRAME_SECONDS)):
            app.read_for(FRAME_SECONDS)
            ends.append(app.output.rfind(FRAME_END))
    return ends


def main():
    engine.compare("cliff", runs=1)  # fills the compile cache
    with (
        tempfile.TemporaryDirectory() as data,
        Terminal("cliff", "--paused", size=SIZE, env={"XDG_DATA_HOME": data}) as app,
    ):
        ends, frames = film(app), []
        for end in ends:
            app.emulate_to(end)
            frames.append(photograph(app.screen))
    samples = frames[:: len(frames) // 6]
    strip = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)))
    for index, frame in enumerate(samples):
        strip.paste(frame, (0, index * frame.height))
    colours = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        Path(__file__).with_name("demo.gif"), save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0
    )


if __name__ == "__main__":
    main()
