"""The axes of an exported plot."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from engine.arrays import Floats

TICKS = 6


class Framing(NamedTuple):
    """What the user chose, in place of a plot's own title and ranges."""

    title: str | None = None
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None


AS_IT_COMES = Framing()


@dataclass(frozen=True)
class Axis:
    """Values from `low` to `high`, drawn from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, low: float, high: float, start: float, end: float, spare: float = 0.0) -> "Axis":
        is_flat = high - low <= 1e-9 * max(abs(low), abs(high), 1e-200)
        pad = max(1.0, abs(low) / 10) if is_flat else (high - low) * spare
        return cls(low - pad, high + pad, start, end)

    def place(self, values: Floats | float) -> Floats | float:
        return self.start + (values - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self, finest: float = 0.0) -> list[tuple[float, str]]:
        """The place and label of each round number."""
        rough = max(finest, (self.high - self.low) / TICKS / 1.4)
        power = 10.0 ** math.floor(math.log10(rough))
        gap = next(step * power for step in (1, 2, 5, 10) if step * power >= rough)
        values = [count * gap for count in range(math.ceil(self.low / gap), math.floor(self.high / gap + 1e-9) + 1)]
        return [(float(self.place(value)), f"{value:,.10g}") for value in values]
