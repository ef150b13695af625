"""A learner's settings: which options each agent uses, and how typed ones, the level's and the defaults combine."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from engine.algorithms.registry import Q_LEARNING, Keeps, Rule, is_varied, rule_for, rules_of
from engine.arrays import Floats
from engine.errors import InputError
from engine.level.consistency import check_discount
from engine.options import NONE, OPTIONS, Value, option_name, parse_option
from engine.wording import spelt
from engine.world.given_table import GivenTable
from engine.world.world import World

Options = Mapping[str, Value]

# Each turns a one-step rule into another, so only one of them can be used at a time.
EXTENSIONS = ("n", "lambda", "planning")
EXCLUSIVE = (*EXTENSIONS, "features")
# With these values they do nothing, and are not worth listing.
IDLE: dict[str, Value] = {"features": NONE, "bonus": 0, "steps": NONE}
POLICY_OPTIONS = {
    "epsilon-greedy": ("epsilon", "epsilon_decay", "epsilon_min"),
    "greedy": (),
    "softmax": ("temperature",),
}
WHY_NOT = {
    "n": "n-step targets are defined here for sarsa and td, which learn from the moves that they really take",
    "lambda": "traces are defined here for sarsa, q-learning (Watkins's) and td",
    "planning": "planning is for q-learning, dyna-q, dyna-q+ and prioritized-sweeping",
    "kappa": "it is the bonus of dyna-q+",
    "theta": "it is the threshold of prioritized-sweeping",
    "features": "features are defined here for q-learning, sarsa, expected-sarsa and td",
    "follow": "only td and monte-carlo evaluate a fixed policy",
    "temperature": "it needs --policy softmax",
    "epsilon": "it needs --policy epsilon-greedy",
}
FEWEST_EPISODES, FEWEST_SWEEPS = 500, 20_000
USUAL_PLANNING = 10
LONGEST_REMEMBERED_EPISODE = 1 << 22


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run, apart from its level."""

    gamma: float
    episodes: int  # with a budget in moves, as many as those could hold
    max_steps: int
    agent: str = Q_LEARNING.agent
    alpha: float | str = 0.5
    policy: str = "epsilon-greedy"
    epsilon: float = 0.1
    epsilon_decay: float = 1.0
    epsilon_min: float = 0.0
    temperature: float = 1.0
    q0: float | GivenTable = 0.0
    n: int = 1
    lambda_: float = 0.0
    planning: int = 0
    follow: str | None = None
    seed: int = 0
    kappa: float = 0.001
    theta: float = 0.0001
    bonus: float = 0.0
    features: str | None = None
    steps: int | None = None

    @cached_property
    def rule(self) -> Rule:
        return rule_for(self._by_name())

    @property
    def predicts(self) -> bool:
        return self.follow is not None

    @property
    def plans(self) -> bool:
        return self.rule.plans

    @property
    def title(self) -> str:
        """The textbook's name for the rule."""
        return self.rule.title.format(n=self.n)

    @property
    def budget(self) -> tuple[int, str]:
        """How many of what."""
        return (self.steps, "move") if self.steps else (self.episodes, "sweep" if self.plans else "episode")

    def first_values(self, world: World) -> Floats:
        """By state and action. A rule that keeps V alone begins with the highest of a state's."""
        if not isinstance(self.q0, GivenTable):
            return np.broadcast_to(float(self.q0), world.allowed.shape)
        values = self.q0.values_on(world)
        best = np.where(world.allowed, values, -np.inf).max(axis=1, keepdims=True)
        return np.broadcast_to(best, values.shape) if self.predicts else values

    def in_force(self) -> dict[str, Value]:
        """The options that bear on this run, by their names in level files."""
        return {name: value for name, value in self.in_full().items() if value != IDLE.get(name)}

    def in_full(self) -> dict[str, Value]:
        """With those that this agent could use, but that are idle."""
        values = self._by_name()
        used = used_options(values)
        return {name: NONE if values[name] is None else values[name] for name in OPTIONS if name in used}

    def _by_name(self) -> dict[str, Any]:
        return {field.name.removesuffix("_"): getattr(self, field.name) for field in fields(self)}


def used_options(options: Mapping[str, Any]) -> set[str]:
    rule = rule_for(options)
    variants = {other.chosen_by for other in rules_of(rule.agent)}.intersection(EXTENSIONS)
    policy = POLICY_OPTIONS[options.get("policy", Settings.policy)] if "policy" in rule.options else ()
    features = {"features"}.intersection(rules_of(rule.agent)[-1].options)
    used = {"agent", *rule.options, *filter(None, variants), *policy, *features}
    return used - {"episodes"} if "steps" in used and _is_set("steps", options) else used


def _is_set(name: str, options: Mapping[str, Any]) -> bool:
    return options.get(name) not in (None, IDLE[name]) if name in IDLE else is_varied(name, options)


def parse_options(given: Mapping[str, object]) -> dict[str, Value]:
    return {option_name(key): parse_option(option_name(key), value) for key, value in given.items()}


def parse_agent(spec: str) -> dict[str, Value]:
    """An agent with its own settings, as in `sarsa:alpha=0.1:epsilon-decay=0.99`."""
    name, *parts = re.split(r":(?!\s*[0-9]+\s*(?::|$))", spec)  # not at the colon of features=tiles:4
    given = {"agent": name}
    for part in parts:
        key, equals, value = part.partition("=")
        if not equals:
            raise InputError(f"{spec}: write each setting as name=value, as in sarsa:alpha=0.1")
        given[key] = value
    return parse_options(given)


def spec_of(agent: Options) -> str:
    """The reverse of `parse_agent`."""
    own = (f"{name.replace('_', '-')}={typed_as(value)}" for name, value in agent.items() if name != "agent")
    return ":".join([str(agent["agent"]), *own])


def as_words(options: Options) -> list[str]:
    """As on a command line."""
    return [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", typed_as(value))]


def typed_as(value: Value) -> str:
    """Short, but never rounded."""
    return spelt(value) if not isinstance(value, float) or float(spelt(value)) == value else repr(value)


@dataclass(frozen=True)
class Request:
    """One learner as it was asked for."""

    shared: Options
    own: Options  # as in `sarsa:alpha=0.1`, and stronger than the shared ones

    def settings(self, world: World, changes: Options | None = None) -> Settings:
        return settle_all(world, self.shared, [{**self.own, **(changes or {})}])[0]

    def addition(self, changes: Options) -> dict[str, Value]:
        """The options to give as well, to bring these changes about."""
        return {"agent": spec_of({**self.own, **changes})} if len(self.own) > 1 else dict(changes)


def settle(world: World, typed: Options | None = None) -> Settings:
    """The settings of one learner. A typed option beats the level's, which beats the default."""
    return settle_all(world, typed or {}, [{}])[0]


def settle_all(world: World, shared: Options, agents: Sequence[Options]) -> list[Settings]:
    """The settings of several learners. A shared option must matter to one of them, an agent's own to that agent."""
    settled = [fit(world, overlaid(shared, own)) for own in agents]
    for settings, own in zip(settled, agents, strict=True):
        if any("episodes" in given and _is_set("steps", given) for given in (shared, own)):
            raise InputError("--steps is a budget in place of --episodes; keep one of the two")
        _refuse_ignored(own, [settings])
        if "epsilon_min" in {**shared, **own} and settings.epsilon_min > settings.epsilon:
            raise InputError(f"epsilon-min {settings.epsilon_min:g} is above epsilon {settings.epsilon:g}; lower it")
    _refuse_ignored(shared, settled)
    return settled


def overlaid(weaker: Options, stronger: Options) -> dict[str, Value]:
    """A budget in episodes replaces one in moves, and the other way round."""
    replaced = "episodes" if _is_set("steps", stronger) else "steps" if "episodes" in stronger else None
    return {**{name: value for name, value in weaker.items() if name != replaced}, **stronger}


def fit(world: World, typed: Options, *, use_level: bool = True) -> Settings:
    """As `settle`, but skipping typed options that the agent has no use for."""
    own = dict(world.level.learner) if use_level else {}
    if any(_is_set(name, typed) for name in EXCLUSIVE):
        own = {name: value for name, value in own.items() if name not in EXCLUSIVE}
    wanted = overlaid(own, typed)
    used = used_options(wanted)
    options: dict[str, Any] = {name: value for name, value in wanted.items() if name in used and value != NONE}
    plans = rule_for(wanted).plans
    if plans:
        # A level's budget counts episodes and its q0 is there to make a learner explore. Neither suits sweeps.
        options = {name: value for name, value in options.items() if name in typed or name not in ("episodes", "q0")}
    defaults = {
        "gamma": world.gamma,
        "alpha": "visits" if world.is_noisy else Settings.alpha,
        "planning": USUAL_PLANNING if "planning" in rule_for(wanted).options else 0,
        "episodes": options.get("steps") or max(FEWEST_SWEEPS if plans else FEWEST_EPISODES, 4 * world.size),
        "max_steps": world.default_max_steps,
        "follow": "random" if "follow" in used else None,
    }
    chosen = {"lambda_" if name == "lambda" else name: value for name, value in options.items()}
    settings = Settings(**{**defaults, **chosen})
    _refuse_undefined(settings, options)
    check_discount(world.level, settings.gamma)
    return settings


def _refuse_undefined(settings: Settings, options: Options) -> None:
    if settings.episodes == 0 and not isinstance(settings.q0, GivenTable):
        raise InputError("episodes must be 1 or more, unless a table is given with --q0 to be judged as it is")
    extensions = [name for name in EXCLUSIVE if _is_set(name, options)]
    if len(extensions) > 1:
        raise InputError(f"{' and '.join(extensions)} each define a different rule and cannot be combined; keep one")
    if settings.rule.keeps is Keeps.QUEUED_MODEL and not settings.planning:
        raise InputError(f"{settings.agent} learns only by planning, so planning must be at least 1")
    if settings.rule.keeps is Keeps.EPISODE and settings.max_steps > LONGEST_REMEMBERED_EPISODE:
        most = f"{LONGEST_REMEMBERED_EPISODE:,}"
        raise InputError(f"{settings.agent} keeps whole episodes, so max-steps is at most {most}")


def _refuse_ignored(typed: Options, settled: Sequence[Settings]) -> None:
    for name in typed:
        if all(name not in settings.in_full() for settings in settled):
            who = " and ".join(dict.fromkeys(settings.agent for settings in settled))
            raise InputError(f"{who} would ignore --{name.replace('_', '-')}: {why_unused(name, settled[0])}")


def why_unused(name: str, settings: Settings) -> str:
    if settings.plans:
        return "it computes values from the level's rules, without moving or sampling"
    if name in ("episodes", "steps"):
        return "it has a budget of its own"
    if settings.predicts and name not in (*EXCLUSIVE, "kappa", "theta"):
        return "it follows a fixed policy, chosen with --follow"
    return WHY_NOT[name.partition("_")[0]]
