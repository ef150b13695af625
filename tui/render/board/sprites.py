"""Drawings of things, each at a few sizes. A new thing needs only its drawings here and its entry among the looks.

A letter is a pixel: b is the thing's colour, s a darker shade of it, w white and k black. Poses stand side by side.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tui.render.colour import BLACK, WHITE, mix
from tui.render.surface import Pixels

CLEAR = 1 << 24


@dataclass(frozen=True)
class Sprite:
    drawings: str  # with a blank line between sizes

    @lru_cache(maxsize=256)  # noqa: B019 (sprites are constants)
    def within(self, width: int, depth: int, colour: int, pose: int = 0) -> Pixels | None:
        """The drawing that best fills this many pixels, magnified if there is room. None if none fits."""
        sizes = [[row.split()[pose] for row in size.strip().splitlines()] for size in self.drawings.split("\n\n")]
        scales = [min(width // len(rows[0]), depth // len(rows)) for rows in sizes]
        # Magnified pixels look coarse, so each doubling must gain more than a few of them.
        rows, scale = max(
            zip(sizes, scales, strict=True), key=lambda pair: pair[1] ** 1.2 * len(pair[0][0]) * len(pair[0])
        )
        inks = {".": CLEAR, "b": colour, "s": mix(colour, BLACK, 0.3), "w": WHITE, "k": BLACK}
        drawing = np.array([[inks[letter] for letter in row] for row in rows], dtype=np.uint32)
        return drawing.repeat(scale, axis=0).repeat(scale, axis=1) if scale else None


# From the front, going right, going up, happy and hurt.
AGENT = Sprite("""
    .bb. .bb. wbbw .bb. ....
    wbbw bwbw bbbb wbbw kbbk
    bbbb bbbb bbbb bkkb bbbb
    s..s s..s s..s s..s sbbs

    .bbb. .bbb. .wbw. .bbb. .....
    bwbwb bbwbw bbbbb bwbwb bkbkb
    bbbbb bbbbb bbbbb bbkbb bbbbb
    .s.s. .s.s. .s.s. s...s sbbbs

    .bbb. .bbb. .bbb. .bbb. .....
    bwbwb bbwbw bkbkb bwbwb .bbb.
    bkbkb bbwbw bwbwb bbbbb bkbkb
    bbbbb bbbbb bbbbb bkkkb bbbbb
    bbbbb bbbbb bbbbb bbbbb bbkbb
    .s.s. .s.s. .s.s. s...s sbbbs

    ...w... ..w.... ...w... ...w... .......
    .bbbbb. .bbbbb. .bbbbb. .bbbbb. .....w.
    bwwbwwb bwwbwwb bwkbkwb bbwbwbb .bbbbb.
    bwkbkwb bwkbwkb bwwbwwb bbbbbbb bkkbkkb
    bbbbbbb bbbbbbb bbbbbbb bkbbbkb bbbbbbb
    .bbbbb. .bbbbb. .bbbbb. .bkkkb. bbbkbbb
    .s...s. ..s.s.. .s...s. s.....s sbbbbbs

    ....w.... ...w..... ....w.... ....w.... .........
    ....s.... ....s.... ....s.... ....s.... ......sw.
    .bbbbbbb. .bbbbbbb. .bbbbbbb. .bbbbbbb. .....s...
    bbwwbwwbb bbbwwbwwb bbwkbkwbb bbwbbbwbb .bbbbbbb.
    bbwkbkwbb bbbwkbwkb bbwwbwwbb bwbwbwbwb bkbkbkbkb
    bbbbbbbbb bbbbbbbbb bbbbbbbbb bbbbbbbbb bbkbbbkbb
    bbbkkkbbb bbbbbkkbb bbbbkbbbb bbkkkkkbb bkbkbkbkb
    .bbbbbbb. .bbbbbbb. .bbbbbbb. .bbkkkbb. bbbbbbbbb
    .ss...ss. ..ss.ss.. .ss...ss. ss.....ss ssbbbbbss
""")

FLAG = Sprite("""
    wbbb
    wbb.
    w...
    w...

    wbbb.
    wbbbb
    wbbs.
    w....
    w....
    w....

    wbbb...
    wbbbbbb
    wbbbbbb
    w..sss.
    w......
    w......
    w......

    .wbbbb...
    .wbbbbbbb
    .wbbbbbbb
    .wbbbbbbb
    .w...ssss
    .w.......
    .w.......
    .w.......
    www......
""")

# Pointing right, and pointing up and to the right. The others are these, turned.
ARROW = Sprite("""
    .b... .....
    .bb.. .bbb.
    .bbb. ..bb.
    .bb.. .b.b.
    .b... b....

    ..b.... .......
    ..bb... ..bbbb.
    ..bbb.. ...bbb.
    ..bbbb. ...bbb.
    ..bbb.. ..b..b.
    ..bb... .b.....
    ..b.... b......
""")

COIN = Sprite("""
    .bb.
    bwbb
    bbbs
    .ss.

    .bbb.
    bwbbb
    bwbbs
    bbbbs
    .sss.

    ..bbb..
    .bwbbb.
    bwbsbbs
    bwbsbbs
    bbbsbbs
    .bbbbs.
    ..sss..

    ...bbbbb...
    ..bwwbbbb..
    .bwbbbbbbb.
    bwbbbsbbbbs
    bwbbbsbbbbs
    bbbbbsbbbbs
    bbbbbsbbbbs
    bbbbbsbbbbs
    .bbbbbbbbs.
    ..bbbbbss..
    ...sssss...
""")

KEY = Sprite("""
    bb.
    bbb

    bb..
    bbbb
    bb.b

    bbb..
    b.bbb
    bbb.b

    .bb....
    b..bbbb
    b..bs.b
    .bb.s.s

    .bbb.....
    bw..b....
    b...bbbbb
    b...s.b.b
    .sss..s.s
""")

# Looking right, and looking at the viewer.
MONSTER = Sprite("""
    .bb. .bb.
    bwbw wbbw
    bbbb bbbb
    b..b b..b

    .bbb. .bbb.
    bbwbw bwbwb
    bbkbk bkbkb
    bbbbb bbbbb
    b.b.b b.b.b

    ..bbb.. ..bbb..
    .bbbbb. .bbbbb.
    bwwbwwb bwwbwwb
    bwkbwkb bwkbkwb
    bbbbbbb bbbbbbb
    bbbbbbb bbkkkbb
    b.b.b.b b.b.b.b

    ...bbb... ...bbb...
    .bbbbbbb. .bbbbbbb.
    .bbwwbww. .bwwbwwb.
    bbbwkbwkb bbwkbkwbb
    bbbwwbwwb bbwwbwwbb
    bbbbbbbbb bbbbbbbbb
    bbbbkkkbb bbbkkkbbb
    bbbbbbbbb bbbbbbbbb
    b.bb.bb.b b.bb.bb.b
""")

PASSENGER = Sprite("""
    .w.
    bbb
    b.b

    ..w.w
    .wwwb
    bbbb.
    bbbb.
    .s.s.

    ..www.w
    ..wwk.b
    ..www.b
    .bbbbb.
    b.bbb..
    ..s.s..
    ..s.s..
""")
