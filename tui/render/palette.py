"""The colours of the whole product, as 0xRRGGBB, and the scale that turns values into them."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from tui.render.colour import mix, mixed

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
    lawn: int  # behind the goal's flag
    hole: int
    cliff: int
    rock: int
    abyss: int
    ice: int
    path: int
    danger: int  # a costly move, or a wrong arrow
    agent: int
    updated: int  # the value being changed, on the board and in the equation
    ahead: int  # the value that it learns from
    glow: int  # traces, n-step windows and planning
    series: tuple[int, ...]
    value_stops: tuple[int, ...]
    error_stops: tuple[int, ...]
    blends: bool = True  # whether the terminal can show a colour between two others
    ink_strengths: tuple[float, ...] = (1.0, 0.8, 0.4)  # of strong, soft and faint lettering on a tile

    def blend(self, colours: Any, other: Any, share: Any) -> NDArray[np.uint32]:
        """Where colours cannot be mixed, one or the other."""
        return mixed(colours, other, share if self.blends else np.greater(share, 0.45))

    @cached_property
    def stark(self) -> "Palette":
        """For a projector, which washes out whatever is faint."""
        paper, ink = (0x000000, 0xFFFFFF) if self.dark else (0xFFFFFF, 0x000000)
        return replace(self, background=paper, text=ink, muted=ink, frame=self.muted, ink_strengths=(1.0, 1.0, 0.6))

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
    floor=0x232A3D,
    wall=0x7D8499,
    goal=0xFFD23F,
    lawn=0x4A3C0E,
    hole=0xE0433A,
    cliff=0xD0392F,
    rock=0x9A6B42,
    abyss=0x45101A,
    ice=0x24394F,
    path=0xFFD23F,
    danger=0xE0433A,
    agent=0xFF4FA3,
    updated=0xFFA94D,
    ahead=0xD0B8FF,
    glow=0xFFE9A8,
    series=(0x5CC8FF, 0xFFA94D, 0x6FDD9B, 0xFF7EC2, 0xD0B8FF, 0xF2E86D),
    value_stops=(0x2E2668, 0x2A4594, 0x1E6A98, 0x1A8784, 0x33A160),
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
    floor=0xE6E2D5,
    wall=0x646A7D,
    goal=0xFFC61A,
    lawn=0x5C4A10,
    hole=0xE0433A,
    cliff=0xD9402F,
    rock=0xA9774A,
    abyss=0x55141F,
    ice=0xDCEBF2,
    path=0x8F2A00,
    danger=0xD9302A,
    agent=0xE0247F,
    updated=0xB85400,
    ahead=0x6A3FD0,
    glow=0xFFB52E,
    series=(0x0B63B6, 0xC75E00, 0x167A45, 0xC0267A, 0x6A3FD0, 0x7D7200),
    value_stops=(0x9D9FE0, 0x8DB9E8, 0x86D3DA, 0xA6E6BE, 0xDDF5AE),
    error_stops=(0xF3F0E7, 0xF6CB93, 0xE07B5A, 0x8E2F54),
)

# For a terminal with 256 colours. Each is one of its own, so none is rounded to look like another.
_in_256_colours = partial(
    replace,
    goal=0xFFD700,
    lawn=0x5F5F00,
    hole=0xFF5F5F,
    cliff=0xD70000,
    rock=0xAF875F,
    abyss=0x5F0000,
    danger=0xFF0000,
    blends=False,
    ink_strengths=(1.0, 1.0, 0.55),
)
DARK_256: Palette = _in_256_colours(
    DARK,
    name="gridtui-dark-256",
    background=0x000000,
    bar=0x262626,
    frame=0x4E4E4E,
    text=0xE4E4E4,
    muted=0x9E9E9E,
    floor=0x303030,
    wall=0x8A8A8A,
    ice=0x3A3A3A,
    path=0xFFD700,
    value_stops=(0x00005F, 0x000087, 0x0000AF, 0x005F87, 0x005FAF, 0x008787, 0x0087AF, 0x00AF5F, 0x00AF87),
    error_stops=(0x303030, 0x5F005F, 0x87005F, 0xAF005F, 0xD75F5F, 0xFF875F, 0xFFAF5F),
)
LIGHT_256: Palette = _in_256_colours(
    LIGHT,
    name="gridtui-light-256",
    background=0xFFFFFF,
    bar=0xE4E4E4,
    frame=0xB2B2B2,
    text=0x262626,
    muted=0x626262,
    floor=0xDADADA,
    wall=0x6C6C6C,
    ice=0xD7FFFF,
    path=0x870000,
    value_stops=(0x8787D7, 0x87AFD7, 0x87AFFF, 0x87D7D7, 0x87D7FF, 0xAFD7D7, 0xAFFFAF, 0xAFFFD7, 0xD7FFAF),
    error_stops=(0xEEEEEE, 0xFFD7AF, 0xFFAF87, 0xFF875F, 0xD75F5F, 0xAF005F, 0x87005F),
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
    floor=0x555555,
    wall=0xAAAAAA,
    goal=0xFFFF55,
    lawn=0x000000,
    hole=0xFF5555,
    cliff=0xFF5555,
    rock=0xAA5500,
    abyss=0xAA0000,
    ice=0x555555,
    path=0xFFFF55,
    danger=0xFF5555,
    agent=0xFF55FF,
    updated=0xFFFF55,
    ahead=0xFFFFFF,
    glow=0xFFFF55,
    series=(0x55FFFF, 0xFFFF55, 0x55FF55, 0xFF55FF, 0xFFFFFF, 0xFF5555),
    value_stops=(0x0000AA, 0x00AAAA, 0x00AA00),
    error_stops=(0x555555, 0xAA0000, 0xFFFF55),
    blends=False,
    ink_strengths=(1.0, 1.0, 0.7),
)
PALETTES = {palette.name: palette for palette in (DARK, LIGHT, DARK_256, LIGHT_256, BASIC)}
# The dark and the light one, by the name that Rich gives a terminal's colours.
SUITED = {"standard": (BASIC, LIGHT), "256": (DARK_256, LIGHT_256)}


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
