"""The Python API. The command line goes into the engine through the same functions."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from engine import solver, training
from engine.algorithms.registry import Q_LEARNING, STUDENT
from engine.analysis.curves import checked_curve, choice_in
from engine.arrays import Bools, Floats
from engine.errors import InputError
from engine.experiment.batch import Result
from engine.experiment.configurations import configurations_of
from engine.experiment.experiment import Experiment
from engine.level.consistency import check_discount
from engine.level.reading import Overrides, load_level, read_level, with_rule
from engine.options import Value, parse_option, respelt
from engine.run.student import StudentRule, load_rule, reference_rule
from engine.run.update_function import UpdateFunction
from engine.settings import Request, Settings, parse_agent, parse_options
from engine.solver.optimal import followed_chances
from engine.wording import counted, plain, spelt
from engine.world.building import build_world
from engine.world.table_files import with_tables
from engine.world.world import World

if TYPE_CHECKING:
    from engine.world.gym import GridEnv

Source = str | os.PathLike[str] | World
AgentChoice = str | os.PathLike[str] | UpdateFunction | None

RIVALS = (Q_LEARNING.agent, Q_LEARNING.rival)
RUNS = 200
_PYTHON_FILE = re.compile(r"(.*\.py)(:.*)?", re.DOTALL)


def load(level: Source, **rules: object) -> World:
    """A bundled level or a file, compiled. Keywords override its rules: `slip=0`, `tiles={"G": {"reward": 5}}`."""
    if not isinstance(level, World):
        return build_world(load_level(level, _overrides(rules)).level)
    if not rules:
        return level
    return build_world(reduce(lambda changed, rule: with_rule(changed, *rule), _spelt(rules), level.level))


def parse(text: str, **rules: object) -> World:
    """As `load`, from the text of a level file."""
    return build_world(read_level(text, _overrides(rules)).level)


def train(
    level: Source, *, agent: AgentChoice = None, against: str | None = None, layer: int = 0, **options: object
) -> training.Training:
    """Train one learner. `agent` is a rule's name, an `update(q, step)` function or a Python file that has one."""
    world = load(level)
    request, student = set_up(agent, against, with_tables(world, options))
    return training.train(world, request.settings(world), request=request, student=student, layer=layer)


@dataclass(frozen=True, eq=False)
class Exact:
    """Grids of one layer by row and column, with NaN (or False) for what is not a state or not an action."""

    values: Floats
    q: Floats
    policy: Bools  # by row, column and action: every best action
    start_value: float
    success: float
    notes: tuple[str, ...]
    gamma: float
    max_steps: int | None  # within which `success` is measured
    by_state: solver.Solution
    world: World
    layer: int
    epsilon: float
    follow: str | None
    sweeps: int | None

    @property
    def subject(self) -> str:
        explores = f" that explores with epsilon {spelt(self.epsilon)}" if self.epsilon else ""
        policy = f"the {self.follow or 'best'} policy{explores}"
        if self.sweeps is None:
            return f"exact values of {policy}"
        return f"{counted(self.sweeps, 'sweep')} toward the values of {policy}"

    def __repr__(self) -> str:
        figures = f"start_value {plain(self.start_value, 6)}, success {plain(self.success)}"
        return f"<{self.subject} on {self.world.level.name or 'a level'}: {figures}>"


def solve(
    level: Source,
    *,
    gamma: float | None = None,
    epsilon: float | None = None,
    follow: object = None,
    actions: str | Sequence[str] | None = None,
    sweeps: int | None = None,
    max_steps: int | None = None,
    layer: int = 0,
    at: int | None = None,
) -> Exact:
    """The best policy and its values; with `epsilon`, the best that explores; with `follow`, that policy's values."""
    world = layout_of(load(level), at)
    discount = world.gamma if gamma is None else float(parse_option("gamma", gamma))
    check_discount(world.level, discount)
    to_grid = partial(world.to_grid, layer=world.check_layer(layer))
    limit = None if max_steps is None else int(parse_option("max_steps", max_steps))
    given = with_tables(world, {"follow": follow, "actions": actions})["follow"]
    policy = None if given is None else cast(str, parse_option("follow", given))
    found, followed = _solution(world, discount, epsilon, policy, sweeps)
    if limit is not None:
        found = replace(found, success=float(solver.Episodes(world, followed[None]).successes(limit)[0]))
    values, q, best = to_grid(found.values), to_grid(found.q), to_grid(found.best, False)
    asked = world, layer, float(epsilon or 0), policy, sweeps
    return Exact(values, q, best, found.start_value, found.success, found.notes, discount, limit, found, *asked)


def compare(
    level: Source,
    agents: AgentChoice | Sequence[AgentChoice] = RIVALS,
    runs: int = RUNS,
    sweep: Mapping[str, Sequence[object]] | None = None,
    *,
    threads: int | None = None,
    curve: str | None = None,
    **options: object,
) -> list[Result]:
    """Train each agent, at each swept value, on `runs` seeds. One result for each, in that order.

    An `action:` curve must be named here, to be counted as the runs go.
    """
    experiment = plan(load(level), agents, runs, sweep or {}, threads, options, curve)
    experiment.run()
    return experiment.results


def make_env(
    level: Source, *, render_mode: str | None = None, max_steps: int | None = None, **rules: object
) -> GridEnv:
    """The level as a Gymnasium environment. Other keywords override its rules, as in `load`."""
    try:
        from engine.world.gym import GridEnv
    except ModuleNotFoundError as error:
        raise ImportError("make_env needs Gymnasium; install it with: pip install gymnasium") from error
    named = level if isinstance(level, World) else os.fspath(level)
    return GridEnv(load(level, **rules), render_mode, max_steps, {"level": named, **rules})


def layout_of(world: World, at: int | None) -> World:
    """With only the walls that stand after so many moves of a run, by default the last."""
    if not world.level.wall_changes or (at is None and len(world.layouts) == 1):
        return world
    return build_world(world.level, world.since if at is None else _count("at", at, 0))


def set_up(
    agent: AgentChoice, against: str | None, options: Mapping[str, object]
) -> tuple[Request, StudentRule | None]:
    """One learner's checked options, and the student's rule if it is one."""
    own, student = choose_agent(agent, against)
    return Request(parse_options(options), own), student


def choose_agent(agent: AgentChoice, against: str | None = None) -> tuple[dict[str, Value], StudentRule | None]:
    """An agent's own options, as in `sarsa:alpha=0.1` or `my_rule.py:alpha=0.1`, and the student's rule if any."""
    if callable(agent):
        return {"agent": STUDENT.agent}, StudentRule.of(agent, reference_rule(against))
    if match := _PYTHON_FILE.fullmatch(str(agent)):
        own = parse_agent(Settings.agent + (match[2] or ""))
        return own | {"agent": STUDENT.agent}, load_rule(Path(match[1]), against)
    if against is not None:
        raise InputError("--against checks a rule of your own; name its file, as in --agent my_rule.py")
    return {} if agent is None else parse_agent(str(agent)), None


def plan(
    world: World,
    agents: AgentChoice | Sequence[AgentChoice],
    runs: int,
    sweep: Mapping[str, Sequence[object]],
    threads: int | None,
    options: Mapping[str, object],
    curve: str | None = None,
) -> Experiment:
    """An experiment that is checked and ready to run."""
    agents = [agents] if callable(agents) or isinstance(agents, os.PathLike) else agents
    names = [name.strip() for name in agents.split(",") if name.strip()] if isinstance(agents, str) else agents
    if not names or "agent" in {*options, *sweep}:
        raise InputError("list the agents to compare in --agents, as in q-learning,sarsa")
    owns, students = zip(*map(choose_agent, names), strict=True)
    shared = parse_options(with_tables(world, options))
    for key, values in sweep.items():
        if isinstance(values, str) or not isinstance(values, Iterable) or not len(values):
            raise InputError(f"the sweep of {key} needs a list of values")
        if respelt(key) in shared:
            raise InputError(f"{key} is both set and swept; keep one of the two")
    configurations = configurations_of(world, shared, owns, sweep, students)
    threads = None if threads is None else _count("threads", threads, 1)
    choices = [choice_in(checked_curve(curve or "return", configuration.world)) for configuration in configurations]
    return Experiment(configurations, _count("runs", runs, 1), threads, choice=choices[0])


def _solution(
    world: World, gamma: float, epsilon: float | None, follow: str | None, sweeps: int | None
) -> tuple[solver.Solution, Floats]:
    """With the chances of the policy that its success is about."""
    if follow is not None and epsilon is not None:
        raise InputError("--follow evaluates a fixed policy, which would ignore --epsilon; keep one of the two")
    explores = 0.0 if epsilon is None else float(parse_option("epsilon", epsilon))
    chances = None if follow is None else followed_chances(world, follow, gamma)
    if sweeps is not None:
        found = solver.sweeps(world, _count("sweeps", sweeps, 0), gamma, explores, chances)
    else:
        found = solver.solve(world, gamma, explores) if chances is None else solver.evaluate(world, chances, gamma)
    return found, solver.chances_of(world, found.policy, explores) if chances is None else chances


def _count(name: str, given: object, least: int) -> int:
    if not isinstance(given, int | np.integer) or given < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {given}")
    return int(given)


def _overrides(rules: Mapping[str, object]) -> Overrides:
    others = dict(rules)
    start, goal, hole = (_cells(others.pop(key, None)) for key in ("start", "goal", "hole"))
    return Overrides(tuple(f"{key}={value}" for key, value in _spelt(others)), start=start, goal=goal, hole=hole)


def _cells(given: object) -> str | None:
    """One cell or a list of cells, as `--goal` would give them."""
    if not isinstance(given, Iterable) or isinstance(given, str):
        return None if given is None else str(given)
    items = list(given)
    if any(isinstance(item, Iterable) and not str(item).isdigit() for item in items):
        return ";".join(str(_cells(item)) for item in items)
    return ",".join(map(str, items)) or None


def _spelt(rules: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Python values as `--set` would give them."""
    for key, value in rules.items():
        name = f'{prefix}"{key}"' if prefix == "tiles." else f"{prefix}{key}"
        if isinstance(value, Mapping):
            yield from _spelt(value, f"{name}.")
        else:
            yield name, ",".join(map(str, value)) if isinstance(value, list | tuple | np.ndarray) else str(value)
