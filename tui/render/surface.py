"""A rectangle of characters held as arrays, so that thousands of cells are painted at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tui.render.lines import BACKGROUND, Line, Span

CHARACTER, INK, PAPER, FLAGS = range(4)
Pixels = NDArray[np.uint32]


def codes_of(text: str) -> Pixels:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")


@dataclass(frozen=True, eq=False)
class Surface:
    """Only for characters one column wide."""

    cells: Pixels  # by row and column: CHARACTER, INK, PAPER and FLAGS

    @classmethod
    def blank(cls, width: int, height: int, ink: int = BACKGROUND, paper: int = BACKGROUND) -> Self:
        return cls(np.full((max(height, 0), max(width, 0), 4), (ord(" "), ink, paper, 0), dtype=np.uint32))

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    def area(self, x: int, y: int, width: int, height: int = 1) -> Pixels:
        """A view of the part of a rectangle that is on the surface."""
        return self.cells[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]

    def write(self, x: int, y: int, text: str, ink: int, paper: int | None = None, flags: int = 0) -> None:
        area = self.area(x, y, len(text))
        if area.size:
            area[..., CHARACTER] = codes_of(text)[max(-x, 0) :][: area.shape[1]]
            area[..., INK], area[..., FLAGS] = ink, flags
            if paper is not None:
                area[..., PAPER] = paper

    def paste(self, x: int, y: int, cells: Pixels) -> None:
        area = self.area(x, y, cells.shape[1], cells.shape[0])
        area[:] = cells[max(-y, 0) :, max(-x, 0) :][: area.shape[0], : area.shape[1]]

    def lines(self) -> list[Line]:
        return [Row(row) for row in self.cells]


class Row(Sequence[Span]):
    """Its spans are made when first read. On a busy board most rows are only compared, and are replaced unseen."""

    def __init__(self, cells: Pixels) -> None:
        self._bytes, self.width = cells.tobytes(), len(cells)

    @cached_property
    def runs(self) -> tuple[list[str], list[int], list[int], list[int]]:
        """The text, ink, paper and flags of each run of one style. Cost on screen follows their number."""
        row = np.frombuffer(self._bytes, dtype=np.uint32).reshape(-1, 4)
        text = row[:, CHARACTER].astype("<u4").tobytes().decode("utf-32-le")
        # A plain space shows no ink, so it can join the run before it.
        inked = (row[:, CHARACTER] != ord(" ")) | (row[:, FLAGS] != 0)
        inked[1:] |= (row[1:, PAPER] != row[:-1, PAPER]) | (row[:-1, FLAGS] != 0)
        styles = row[np.maximum.accumulate(inked * np.arange(len(row))), INK:]
        starts = [0, *(np.flatnonzero((styles[1:] != styles[:-1]).any(axis=1)) + 1).tolist()][: len(row)]
        inks, papers, flags = styles[starts].T.tolist()
        return [text[start:end] for start, end in pairwise([*starts, len(row)])], inks, papers, flags

    @cached_property
    def _spans(self) -> Line:
        return list(map(Span, *self.runs))

    def __getitem__(self, index: Any) -> Any:
        return self._spans[index]

    def __iter__(self) -> Iterator[Span]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self.runs[0])

    def __eq__(self, other: object) -> bool:
        return self._bytes == other._bytes if isinstance(other, Row) else self._spans == other

    def __hash__(self) -> int:
        return hash(self._bytes)


HALVES = np.array([*map(ord, " ▀▄█")])


def half_blocks(rows: Sequence[str], scale: int) -> NDArray[Any]:
    lit = np.array([[mark == "#" for mark in row] for row in rows]).repeat(scale, axis=0).repeat(scale, axis=1)
    return np.asarray(HALVES[lit[::2] + 2 * lit[1::2]])
