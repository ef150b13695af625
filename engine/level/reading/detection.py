"""Which format a grid is in, judged by its whole alphabet."""

from collections import Counter
from collections.abc import Iterable, Sequence

from engine.level.level import Kind
from engine.level.reading.formats import CS188, FORMATS, NATIVE, REWARDS, Format
from engine.level.reading.legend import Definitions, GridText, Legend

_SAMPLE = 50_000


def legends(text: str, defined: Definitions, forced: Format | None = None) -> list[Legend]:
    """A legend for each format that the text could be in, the native one first."""
    grid = GridText(text, defined)
    formats = [forced] if forced else [row for row in FORMATS.values() if _is_detectable(row, grid)]
    return [Legend(row, grid) for row in formats]


def _is_detectable(row: Format, grid: GridText) -> bool:
    """A table of nothing but numbers is data, not a grid of exits."""
    return row.is_detected and not (row is CS188 and grid.characters.isdisjoint(row.symbols))


def is_row(text: str, defined: Definitions) -> bool:
    """Whether some format knows every symbol in this line."""
    candidates = legends(text, defined)
    return any(not legend.unknown for legend in (*candidates, Legend(REWARDS, candidates[0].grid)))


def matching(candidates: Iterable[Legend], start_is_given: bool) -> Legend | None:
    """The first format that knows every symbol. Another tool's format must also yield a start."""
    for legend in candidates:
        if not legend.unknown and (legend.format is NATIVE or start_is_given or legend.has(Kind.START)):
            return legend
    return None


def unknown_share(legend: Legend) -> float:
    """The share of cells that a format cannot read, in the first part of the grid."""
    (sample,) = legends(legend.grid.text[:_SAMPLE], legend.defined, legend.format)
    counts = Counter(sample.grid.runs if sample.has_long_cells else "".join(sample.grid.runs))
    return sum(counts[symbol] for symbol in sample.unknown) / max(counts.total(), 1)


def nearest(candidates: Sequence[Legend]) -> Legend:
    """The format that a grid most likely means to be in. Digits beside a G are tiles, not exits."""
    likely = [one for one in candidates if one.format is not CS188 or "_" in one.symbols or "G" not in one.symbols]
    best = min(likely or candidates, key=unknown_share)
    has_letters = {"S", "G"} <= best.unknown
    return best if unknown_share(best) < 0.5 and not has_letters else candidates[0]
