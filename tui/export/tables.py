"""Tables as CSV, with numbers at full precision."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Floats
from engine.errors import printable
from engine.world.world import World


def table_csv(world: World, q: Floats | None, values: Floats) -> str:
    """A row for each state. A move that is not an action is empty."""
    actions = () if q is None else [action.name for action in world.actions]
    columns = [values] if q is None else [values, *np.where(world.allowed, q, np.nan).T]
    header, fields = ["row", "column", "value", *actions], [*world.cells.T.tolist(), *map(with_gaps, columns)]
    if world.level.has_layers:
        described = [as_text(world.layers.describe(layer)) for layer in range(len(world.layers))]
        header += ["layer", "layer_description"]
        fields += [world.layer_of.tolist(), map(described.__getitem__, world.layer_of.tolist())]
    return csv_text(header, zip(*fields, strict=True))


def with_gaps(numbers: Floats) -> list[float | None]:
    return [None if number != number else number for number in numbers.tolist()]


def as_text(words: str) -> str:
    """A field that a spreadsheet will not run as a formula."""
    words = printable(words)
    return ("'" if words.lstrip().startswith(("=", "+", "-", "@")) else "") + words


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(rows)
    return text.getvalue()
