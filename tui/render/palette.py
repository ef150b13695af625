"""The colours of the whole product, as 0xRRGGBB, and the scale that turns values into them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from tui.render.colour import mix

SHADES = 16


def _ramp(stops: tuple[int, ...], blends: bool) -> tuple[int, ...]:
    if not blends:
        return tuple(stops[shade * len(stops) // SHADES] for shade in range(SHADES))
    places = np.linspace(0, len(stops) - 1.000001, SHADES).tolist()
    return tuple(mix(stops[int(place)], stops[int(place) + 1], place % 1) for place in places)


@dataclass(frozen=True, eq=False)
class Palette:
    """Each scale runs from dark to light or back, so it reads the same to colour-blind eyes and in grey."""

    name: str
    dark: bool
    background: int
    bar: int
    frame: int
    text: int
    muted: int
    accent: int
    good: int
    bad: int
    floor: int
    wall: int
    goal: int
    hole: int
    cliff: int
    agent: int
    updated: int  # the value being changed, on the board and in the equation
    ahead: int  # the value that it learns from
    glow: int  # traces, n-step windows and planning
    series: tuple[int, ...]
    value_stops: tuple[int, ...]
    error_stops: tuple[int, ...]
    blends: bool = True  # whether the terminal can show a colour between two others

    @cached_property
    def value_shades(self) -> tuple[int, ...]:
        return _ramp(self.value_stops, self.blends)

    @cached_property
    def error_shades(self) -> tuple[int, ...]:
        return _ramp(self.error_stops, self.blends)


DARK = Palette(
    name="gridtui-dark",
    dark=True,
    background=0x0F121B,
    bar=0x1B2030,
    frame=0x39415A,
    text=0xDDE2EE,
    muted=0x8C95AD,
    accent=0x5CC8FF,
    good=0x6FDD9B,
    bad=0xFF8573,
    floor=0x1E2333,
    wall=0x5A6078,
    goal=0xFFD23F,
    hole=0x3A0E1A,
    cliff=0x5C1A22,
    agent=0xFF4FA3,
    updated=0xFFA94D,
    ahead=0xD0B8FF,
    glow=0xFFE9A8,
    series=(0x5CC8FF, 0xFFA94D, 0x6FDD9B, 0xFF7EC2, 0xD0B8FF, 0xF2E86D),
    value_stops=(0x282257, 0x27468A, 0x1F6F95, 0x2A9D93, 0x8FDDA4),
    error_stops=(0x1E2333, 0x55305C, 0xA8484F, 0xF2A057),
)
LIGHT = Palette(
    name="gridtui-light",
    dark=False,
    background=0xFAF8F2,
    bar=0xE9E5D9,
    frame=0xB9B4A5,
    text=0x23262F,
    muted=0x666B7A,
    accent=0x0B63B6,
    good=0x167A45,
    bad=0xC0331F,
    floor=0xEBE8DE,
    wall=0x4A4F60,
    goal=0xFFC61A,
    hole=0x47121E,
    cliff=0x8E2A2A,
    agent=0xE0247F,
    updated=0xB85400,
    ahead=0x6A3FD0,
    glow=0xFFB52E,
    series=(0x0B63B6, 0xC75E00, 0x167A45, 0xC0267A, 0x6A3FD0, 0x7D7200),
    value_stops=(0x4F5BA8, 0x5F93C9, 0x7CC2CF, 0xAEE3C4, 0xE6F7C1),
    error_stops=(0xF3F0E7, 0xF6CB93, 0xE07B5A, 0x8E2F54),
)


# For a terminal with sixteen colours, which would round most of the others to the same grey.
BASIC = Palette(
    name="gridtui-basic",
    dark=True,
    background=0x000000,
    bar=0x0000AA,
    frame=0x555555,
    text=0xFFFFFF,
    muted=0xAAAAAA,
    accent=0x55FFFF,
    good=0x55FF55,
    bad=0xFF5555,
    floor=0x000000,
    wall=0xAAAAAA,
    goal=0xFFFF55,
    hole=0xAA0000,
    cliff=0xAA0000,
    agent=0xFF55FF,
    updated=0xFFFF55,
    ahead=0xFFFFFF,
    glow=0xFFFF55,
    series=(0x55FFFF, 0xFFFF55, 0x55FF55, 0xFF55FF, 0xFFFFFF, 0xFF5555),
    value_stops=(0x0000AA, 0x55FFFF, 0x55FF55),
    error_stops=(0x000000, 0xAA0000, 0xFFFF55),
    blends=False,
)
PALETTES = {palette.name: palette for palette in (DARK, LIGHT, BASIC)}


@dataclass(frozen=True, eq=False)
class Scale:
    """Shades by rank among the distinct values, so that one -100 does not flatten the rest."""

    ranked: Floats

    @classmethod
    def over(cls, values: Floats) -> Self:
        finite = np.sort(values[np.isfinite(values)])
        # Values that differ only by rounding share a rank.
        distinct = np.diff(finite, prepend=-np.inf) > 1e-9 * np.abs(finite)
        return cls(finite[distinct])

    def shades(self, values: Floats) -> Ints:
        """From 0 to SHADES - 1."""
        if len(self.ranked) < 2:
            return np.zeros(values.shape, dtype=int)
        shades = np.interp(values, self.ranked, np.linspace(0, SHADES - 1, len(self.ranked)))
        return np.asarray(np.rint(np.nan_to_num(shades)).astype(int))

    @property
    def marks(self) -> tuple[float, ...]:
        """The values at the low end, the middle and the high end, for a legend."""
        return tuple(np.quantile(self.ranked, (0, 0.5, 1)).tolist()) if len(self.ranked) > 1 else ()
