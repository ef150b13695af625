"""Something that is wrong with a level or a run."""

from typing import NamedTuple


class Finding(NamedTuple):
    name: str
    text: str  # one sentence
