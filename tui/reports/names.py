"""What the screen calls a configuration."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from engine.algorithms.registry import VARIANTS
from engine.errors import printable
from engine.experiment.batch import Result
from engine.experiment.configurations import Configuration
from engine.options import Value
from engine.settings import EXTENSIONS, parse_agent
from engine.wording import spelt

IN_THE_TITLE = ("agent", "n", "follow")


def key_name(key: str) -> str:
    return printable(SYMBOLS.get(key, key.replace("_", "-")))


def agent_name(configuration: Configuration) -> str:
    """The same at every value of a sweep."""
    idle: dict[str, Any] = {
        key.replace("lambda", "lambda_"): VARIANTS[key] for key in configuration.swept if key in EXTENSIONS
    }
    own = {key: value for key, value in parse_agent(configuration.name).items() if key not in IN_THE_TITLE}
    if configuration.settings.follow == "optimal":
        own["follow"] = "optimal"
    return " ".join([replace(configuration.settings, **idle).title, *_pairs(own)])


def full_name(configuration: Configuration) -> str:
    return " ".join([agent_name(configuration), *_pairs(configuration.swept)])


def swept_value(configuration: Configuration) -> str | None:
    return next((printable(spelt(value)) for value in configuration.swept.values()), None)


def by_agent(results: Iterable[Result]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.configuration.name, []).append(result)
    return groups


def _pairs(values: Mapping[str, Value]) -> list[str]:
    return [f"{key_name(key)} {printable(spelt(value))}" for key, value in values.items()]


SYMBOLS = {
    "alpha": "α",
    "gamma": "γ",
    "epsilon": "ε",
    "epsilon_decay": "decay",
    "epsilon_min": "min",
    "temperature": "τ",
    "lambda": "λ",
}
