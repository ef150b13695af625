"""The campaign's own pictures: each act's colours and its boss."""

from typing import NamedTuple

import numpy as np

from tui.render.board.picture import Picture
from tui.render.board.sprites import Sprite
from tui.render.lines import Line, bold, muted
from tui.render.palette import Palette
from tui.render.surface import Pixels
from tui.screens.campaign.stages import Act, LoadedStage

BOSS_WIDTH, BOSS_DEPTH = 11, 10


class Scenery(NamedTuple):
    sky: int
    hills: int
    ground: int  # a level's floor, on the map
    boss_colour: int
    boss: Sprite


BAT = Sprite("""
    ...b...b...
    s..bb.bb..s
    ss.bbbbb.ss
    sssbwbwbsss
    sssbkbkbsss
    sssbbbbbsss
    sssbwkwbsss
    s.s.bbb.s.s
    ....bbb....
    ....s.s....
""")
YETI = Sprite("""
    ..s.bbb.s..
    ..bbbbbbb..
    ..bkwbwkb..
    .bbbbbbbbb.
    bbbkwkwkbbb
    bsbkkkkkbsb
    bsbbbbbbbsb
    s.bbbbbbb.s
    ..bbb.bbb..
    .sss...sss.
""")
SLOT_MACHINE = Sprite("""
    ..bbbbb....
    .bbwbwbb..w
    bbbbbbbbb.s
    bwwkwkwwb.s
    bwkkwkkwb.s
    bbbbbbbbbss
    bbkkkkkbb..
    bbkwkwkbb..
    bbbbbbbbb..
    sssssssss..
""")
TROLL = Sprite("""
    .w.......w.
    .wwbbbbbww.
    ..bkkbkkb..
    ..bwkbkwb..
    .bbbbsbbbb.
    bbbwkkkwbbb
    bb.bbbbb.bb
    ss.sssss.ss
    ...bb.bb...
    ..sss.sss..
""")
OWL = Sprite("""
    .b.......b.
    .bbbbbbbbb.
    .bwwwbwwwb.
    .bwkwbwkwb.
    .bwwwswwwb.
    sbbbbsbbbbs
    ssbwbbbwbss
    ssbbbwbbbss
    .sbbbbbbbs.
    ...w...w...
""")
DRAGON = Sprite("""
    .w.w....s..
    .bbb...sss.
    bwkbb.sssss
    bbbbb.sssss
    wkwbbbss.s.
    .bbbbbbb..b
    ...wbbbbb.b
    ...wwbbbbbb
    ...bbbbbbb.
    ..ss..ss...
""")
SCENERY = (
    Scenery(0x2B1F5C, 0x463A86, 0x3F9460, 0x9B5DE5, BAT),
    Scenery(0x1F4E79, 0x5E9CC4, 0xBFE6F5, 0xA9CFF0, YETI),
    Scenery(0x14504A, 0x1F7A4D, 0x7BBF4A, 0xE0433A, SLOT_MACHINE),
    Scenery(0x7A3434, 0xB0603A, 0xDDB071, 0x6FAF4F, TROLL),
    Scenery(0x1D5C8F, 0x2F8F8A, 0x58B88A, 0xB9803F, OWL),
    Scenery(0x4A1020, 0x7A2430, 0x8A6A9A, 0xF06A24, DRAGON),
)


def scenery_of(act: Act | None) -> Scenery:
    return SCENERY[act.place % len(SCENERY) if act else 0]


def boss_sprite(act: Act | None, scale: int, is_beaten: bool = False) -> Pixels:
    """A beaten one lies on its back."""
    scenery = scenery_of(act)
    sprite = scenery.boss.within(BOSS_WIDTH * scale, BOSS_DEPTH * scale, scenery.boss_colour)
    assert sprite is not None
    return np.flipud(sprite) if is_beaten else sprite


def boss_portrait(act: Act | None, palette: Palette, width: int, height: int) -> list[Line]:
    picture = Picture(width, height, palette)
    picture.paint((width - BOSS_WIDTH + 1) // 2, 2, boss_sprite(act, 1))
    return picture.surface().lines()


def health_line(loaded: LoadedStage, won: int, palette: Palette) -> Line:
    """What is left of a stage of several rounds."""
    rounds = len(loaded.stage.rounds)
    left = [bold("██ " * (rounds - won), palette.bad), muted("░░ " * won)] if loaded.is_boss else []
    return [*left, muted(f"round {won + 1} of {rounds}" if won < rounds else "")] if rounds > 1 else []
