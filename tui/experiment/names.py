"""What the screen calls an entrant."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from engine.batch import Result
from engine.entrants import Entrant
from engine.errors import printable
from engine.options import Value
from engine.settings import EXTENSIONS, parse_agent
from engine.wording import spelt
from tui.play.bars import SYMBOLS

IN_THE_TITLE = ("agent", "n", "follow")


def key_name(key: str) -> str:
    return printable(SYMBOLS.get(key, key.replace("_", "-")))


def agent_name(entrant: Entrant) -> str:
    """The same at every value of a sweep."""
    idle: dict[str, Any] = {
        key.replace("lambda", "lambda_"): EXTENSIONS[key] for key in entrant.swept if key in EXTENSIONS
    }
    own = {key: value for key, value in parse_agent(entrant.name).items() if key not in IN_THE_TITLE}
    if entrant.settings.follow == "optimal":
        own["follow"] = "optimal"
    return " ".join([replace(entrant.settings, **idle).title, *_pairs(own)])


def full_name(entrant: Entrant) -> str:
    return " ".join([agent_name(entrant), *_pairs(entrant.swept)])


def swept_value(entrant: Entrant) -> str | None:
    return next((printable(spelt(value)) for value in entrant.swept.values()), None)


def by_agent(results: Iterable[Result]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.entrant.name, []).append(result)
    return groups


def _pairs(values: Mapping[str, Value]) -> list[str]:
    return [f"{key_name(key)} {printable(spelt(value))}" for key, value in values.items()]
