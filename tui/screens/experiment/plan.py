"""What an experiment is to be, in the terms of the `compare` command."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from engine import api, levels
from engine.algorithms.registry import Q_LEARNING, STUDENT, is_varied
from engine.errors import InputError
from engine.experiment.configurations import parse_sweep
from engine.experiment.experiment import Experiment
from engine.level.level import Level
from engine.level.reading import LevelFile, Overrides, load_level
from engine.level.reading.overrides import each_cell
from engine.options import OPTIONS, Value
from engine.settings import EXTENSIONS, FEWEST_EPISODES, Options, Settings, as_words, fit, spec_of
from engine.wording import as_typed_in_a_shell, counted
from engine.world.world import World
from tui.session.session import Session

FOR_ALL = ("episodes", "steps", "seed")
MOST_EPISODES = 1_000_000  # each is a point of every curve
RUN_COUNTS = (10, 20, 50, 100, 200, 500, 1000)
WORK = 30_000_000  # runs × episodes × states that take a second or two


@dataclass(frozen=True)
class Plan:
    world: World
    agents: Sequence[Options]  # each with the settings in which it departs from the level's
    runs: int
    episodes: int
    seed: int = 0  # the first
    sweep: str = ""  # as in alpha=0.1,0.5
    steps: int | None = None  # a budget in place of `episodes`

    @property
    def sweeps(self) -> dict[str, list[str]]:
        return dict([parse_sweep(self.sweep)]) if self.sweep else {}

    def terms(self) -> tuple[list[str], dict[str, Value]]:
        """The agents as they would be typed, and the options that they all share."""
        agents = [self._in_full(agent) for agent in self.agents]
        first = {name: value for name, value in agents[0].items() if name != "agent"}
        shared = {name: value for name, value in first.items() if all(one.get(name) == value for one in agents)}
        return [spec_of({name: one[name] for name in one if name not in shared}) for one in agents], shared

    def _in_full(self, agent: Options) -> dict[str, Value]:
        """A sweep replaces an agent's own value, and must not disturb a default that depends on what is swept."""
        settings, swept = fit(self.world, agent).in_force(), {key.replace("-", "_") for key in self.sweeps}
        wanted = {"steps": self.steps} if self.steps else {"episodes": self.episodes}
        budget = {name: value for name, value in {**wanted, "seed": self.seed}.items() if value != settings.get(name)}
        held = ["alpha"] if swept - OPTIONS.keys() else []
        if swept & set(EXTENSIONS):
            held = [name for name in EXTENSIONS if is_varied(name, settings)]
        full = {**agent, **{name: settings[name] for name in held}, **budget}
        return {name: value for name, value in full.items() if name not in swept}

    def experiment(self) -> Experiment:
        if not self.agents:
            raise InputError("no agent is taking part; choose at least one")
        if len({fit(self.world, self._in_full(agent)) for agent in self.agents}) < len(self.agents):
            raise InputError(f"two agents are the same{' but for what is swept' if self.sweep else ''}; change one")
        specs, shared = self.terms()
        experiment = api.plan(self.world, specs, self.runs, self.sweeps, None, shared)
        if any(configuration.settings.episodes > MOST_EPISODES for configuration in experiment.configurations):
            raise InputError(
                f"this screen takes up to {MOST_EPISODES:,} episodes or moves; for more, use gridtui compare"
            )
        return experiment

    def with_fresh_seeds(self) -> Self:
        return replace(self, seed=self.seed + self.runs)


def departures(world: World, settings: Settings) -> dict[str, Value]:
    """The agent, and those of its settings that it would not have on this level anyway."""
    usual = fit(world, {"agent": settings.agent}).in_full()
    own = {name: value for name, value in settings.in_full().items() if value != usual.get(name)}
    return {"agent": settings.agent} | {name: value for name, value in own.items() if name not in FOR_ALL}


def recast(world: World, settings: Settings, agent: str) -> Settings:
    """Another agent, with as many of these settings as it can use."""
    changed = {name: value for name, value in departures(world, settings).items() if name != "follow"}
    follow = {"follow": settings.follow} if settings.follow else {}
    budget = {"steps": settings.steps} if settings.steps else {"episodes": settings.episodes}
    return fit(world, {**changed, **follow, **budget, "agent": agent, "seed": settings.seed})


def plan_for(session: Session) -> tuple[Plan, str]:
    """The experiment that a board suggests, and what it had to leave out."""
    world, shown = session.world, [trainer.state.settings for trainer in session.trainers]
    able = [settings for settings in shown if not settings.plans and settings.rule is not STUDENT]
    notes = dict.fromkeys(_why_not(settings) for settings in shown if settings not in able)
    first = able[0] if able else _stand_in(world, shown[0])
    agents = [departures(world, settings) for settings in (first, *able[1:])]
    if agents[0] == agents[-1]:
        agents[1:] = [departures(world, recast(world, first, first.rule.rival))]
    if first.episodes > MOST_EPISODES:
        notes[f"Each run stops after {counted(MOST_EPISODES, first.budget[1])} here."] = None
    episodes = min(first.episodes, MOST_EPISODES)
    work = episodes * (1 if first.steps else world.states) * (1 + first.planning // 5)
    runs = max((count for count in RUN_COUNTS if count * work <= WORK), default=RUN_COUNTS[0])
    if first.steps:
        return Plan(world, agents, runs, FEWEST_EPISODES, first.seed, steps=episodes), " ".join(notes)
    return Plan(world, agents, runs, episodes, first.seed), " ".join(notes)


def _stand_in(world: World, settings: Settings) -> Settings:
    """A planner's budget counts sweeps, so only its discount carries over."""
    kept = {"gamma": settings.gamma} if settings.plans else settings.in_force()
    return fit(world, {**kept, "agent": Q_LEARNING.agent})


def _why_not(settings: Settings) -> str:
    if settings.plans:
        return f"{settings.title} cannot take part: it is the same for every seed."
    return "Your own rule cannot take part: experiments run the built-in rules only."


def level_words(file: LevelFile | None, level: Level) -> list[str] | None:
    """What to type for this level. None if no file holds it as it is being played."""
    overrides = file.overrides if file else Overrides()
    for source in [_as_typed(str(file.path))] if file and file.path else levels.names():
        with suppress(InputError):
            if load_level(source, overrides).level == level:
                return [source, *_override_words(overrides)]
    return None


def command_for(plan: Plan, level: list[str]) -> str:
    specs, shared = plan.terms()
    options = {"agents": ",".join(specs), "runs": plan.runs, **shared} | ({"sweep": plan.sweep} if plan.sweep else {})
    words = ["gridtui", "compare", *level, *as_words(options)]
    return as_typed_in_a_shell(*words)


def _as_typed(path: str) -> str:
    return f"./{path}" if levels.path_of(path) or path.startswith("-") else path


def _override_words(overrides: Overrides) -> list[str]:
    given = [
        ("--format", overrides.format),
        *(("--tile", tile) for tile in overrides.tiles),
        ("--start", overrides.start),
        *(("--goal", cell) for cell in each_cell(overrides.goal)),
        *(("--hole", cell) for cell in each_cell(overrides.hole)),
        *(("--set", change) for change in overrides.sets),
    ]
    return [word for flag, value in given if value is not None for word in (flag, value)]
