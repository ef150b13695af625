"""Arithmetic on colours, which are 0xRRGGBB: for arrays of them, and for one."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLACK, WHITE = 0x0B0E14, 0xFFFFFF


def mixed(colours: Any, others: Any, share: Any) -> NDArray[np.uint32]:
    """`share` of the way from each colour to the other."""
    share = np.asarray(share)[..., None]
    blend = np.rint(_channels(colours) * (1 - share) + _channels(others) * share)
    return np.asarray(blend @ (65536, 256, 1), dtype=np.uint32)


def inks_on(papers: Any) -> NDArray[np.uint32]:
    """Black or white, whichever can be read."""
    return np.where(_channels(papers) @ (0.299, 0.587, 0.114) > 128, BLACK, WHITE).astype(np.uint32)


@lru_cache(maxsize=1024)
def mix(one: int, other: int, share: float) -> int:
    return int(mixed(one, other, share))


@lru_cache(maxsize=1024)
def ink_on(paper: int) -> int:
    return int(inks_on(paper))


def css(colour: int) -> str:
    return f"#{colour:06x}"


def _channels(colours: Any) -> NDArray[Any]:
    return np.asarray(np.asarray(colours, dtype=np.uint32)[..., None] >> np.array([16, 8, 0], dtype=np.uint32) & 255)
