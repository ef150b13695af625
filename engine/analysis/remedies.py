"""Finding settings that solve a level, by trying them. Training is nearly free, so advice need not be a guess."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import NamedTuple

from engine.algorithms.registry import Q_LEARNING, SARSA, STUDENT
from engine.analysis.level_faults import clear_gamma
from engine.analysis.reference import optimum_of
from engine.errors import InputError
from engine.level.level import Kind
from engine.options import NONE, Value
from engine.run import starting
from engine.run.learner import Learner
from engine.run.pacing import Pacer
from engine.run.planner import Planner
from engine.run.run import Run
from engine.run.state import LearnerState
from engine.runtime import compiler
from engine.settings import Options, Settings, fit
from engine.world.world import World

SLICE_SECONDS = 0.02
INTERPRETED_SECONDS = 0.1
FEWEST_MOVES = 50_000  # that a trial may make in its first round
MOST_EPISODES = 1_000_000
MOST_STATES = 2_000_000  # in all trials together, which bounds their memory
OTHER_SEEDS = 2
FINEST = 12  # of the features that are tried
ROUNDS_WITH_OWN_AGENT = 2  # before another is considered
ROUNDS_TO_DO_BETTER = 2  # than a remedy that suits only this seed
# No setting of a learner can mend these.
HOPELESS = ("no-goal", "no-route", "hole-pays", "stalling-pays")

# From changed options to the settings that they would give. It raises InputError if they cannot be combined.
Settle = Callable[[Options], Settings]


class Remedy(NamedTuple):
    changes: Options
    reason: str = ""

    def __or__(self, other: "Remedy") -> "Remedy":
        return Remedy({**self.changes, **other.changes}, f"{self.reason} {other.reason}".strip())


def may_have_remedy(cause: str, settings: Settings) -> bool:
    """A student's own rule is not run more often than they asked for."""
    return cause not in HOPELESS and settings.rule is not STUDENT and not settings.predicts and settings.episodes > 0


def find_remedy(run: Run, cause: str, settle: Settle, out_of_time: Callable[[], bool]) -> Remedy | None:
    """Changes under which a new run with the same seed solves the level. If possible, they suit other seeds too."""
    state, search = run.state, _Search(run.state.world, out_of_time)
    trials = list(_trials(state, cause, settle))[: max(2, MOST_STATES // state.world.states)]
    for trial in trials:
        if trial.settings == state.settings and not (run.changes or run.steers):
            trial.learner = starting.resume(state.copy(), waits=False)  # it would only get here again
            trial.budget = max(trial.budget, run.progress[1])
    lucky, last_round = None, None
    for round_ in count():
        if not trials or out_of_time() or round_ == last_round:
            break
        keeping_agent = [trial for trial in trials if trial.settings.agent == state.settings.agent]
        for trial in keeping_agent if round_ < ROUNDS_WITH_OWN_AGENT else list(trials):
            try:
                solved = search.take_turn(trial, max(FEWEST_MOVES, 2 * state.now.step) << round_)
                if solved and search.suits_other_seeds(trial):
                    return trial.remedy
            except InputError:  # its values overflowed
                trials.remove(trial)
                continue
            if solved and lucky is None:
                lucky, last_round = trial.remedy, round_ + 1 + ROUNDS_TO_DO_BETTER
            if not trial.go_on():
                trials.remove(trial)
    return lucky


@dataclass(eq=False)
class _Trial:
    """One remedy, tried with ever larger budgets. A longer run begins as the shorter one did, so it just goes on."""

    changed: Remedy
    settings: Settings
    budget: int  # in the unit of the settings' own
    learner: Learner | Planner | None = None

    @property
    def remedy(self) -> Remedy:
        if self.budget == self.settings.episodes:
            return self.changed
        more: Options = {"steps" if self.settings.steps else "episodes": self.budget}
        return self.changed | Remedy(more, "More practice gives the values time to settle.")

    @property
    def is_over(self) -> bool:
        if self.learner is None:
            return False
        state = self.learner.state
        return (state.now.step if self.settings.steps else state.now.episode) >= self.budget or state.has_stopped

    def go_on(self) -> bool:
        """With the next round number for a budget, once this one is spent. False if there is no more to try."""
        if self.is_over:
            budgets = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
            self.budget = next(budget for budget in budgets if budget >= 2 * self.budget)
        return not self.is_over and self.budget <= max(MOST_EPISODES, self.settings.episodes)


class _Search:
    def __init__(self, world: World, out_of_time: Callable[[], bool]) -> None:
        self._world, self._out_of_time, self._began = world, out_of_time, time.perf_counter()

    def take_turn(self, trial: _Trial, moves: int) -> bool:
        """Train for at most so many moves. True if the trial then stands solved at the end of its budget."""
        if self._out_of_time():
            return False
        learner = trial.learner = trial.learner or starting.start(self._world, trial.settings, waits=False)
        end, pacer = learner.state.now.step + moves, Pacer(SLICE_SECONDS)
        end = min(end, trial.budget) if trial.settings.steps else end

        def advance(slice_: int) -> None:
            learner.advance(min(slice_, end - learner.state.now.step), trial.budget)

        while learner.state.now.step < end and not trial.is_over:
            if self._out_of_time():
                return False
            self._load_kernel(learner)
            pacer.run(advance, lambda: learner.state.now.step)
        optimum = optimum_of(self._world, trial.settings)
        return (
            trial.is_over
            and not learner.state.has_diverged
            and bool(optimum.judge_all(learner.state.greedy[None])[1][0])
        )

    def suits_other_seeds(self, trial: _Trial) -> bool:
        assert trial.learner is not None
        seeds = range(trial.settings.seed + 1, trial.settings.seed + 1 + OTHER_SEEDS)
        others = (replace(trial, settings=replace(trial.settings, seed=seed), learner=None) for seed in seeds)
        patience = 4 * trial.learner.state.now.step + FEWEST_MOVES
        return trial.settings.plans or all(map(partial(self.take_turn, moves=patience), others))

    def _load_kernel(self, learner: Learner | Planner) -> None:
        """Only from the cache, since compiling would take longer than the whole search."""
        is_long = time.perf_counter() - self._began > INTERPRETED_SECONDS
        if is_long and isinstance(learner, Learner) and compiler.is_cached(learner.kernel):
            learner.compile()


def _trials(state: LearnerState, cause: str, settle: Settle) -> Iterator[_Trial]:
    """Without repeats, and without the changes that would change nothing."""
    now, seen = state.settings.in_force(), set()
    needed = _needed(state, cause)
    for remedy in _likely(state, cause):
        remedy = needed | remedy
        with suppress(InputError):
            remedy = remedy._replace(changes={key: new for key, new in remedy.changes.items() if new != now.get(key)})
            if (settings := settle(remedy.changes)) not in seen:
                seen.add(settings)
                yield _Trial(remedy, settings, settings.episodes)


def _needed(state: LearnerState, cause: str) -> Remedy:
    """What must change before anything else can help. Only here may gamma change, since that changes the task."""
    world, settings = state.world, state.settings
    if cause == "ties":
        return Remedy({"gamma": min(clear_gamma(world), 0.999)}, "With a discount, sooner is better than later.")
    if cause == "paying-loop":
        return Remedy({"gamma": 0.9 if settings.gamma > 0.9 else 0.5}, "A stronger discount makes the loop worth less.")
    if cause == "faint-goal":
        return Remedy({"gamma": clear_gamma(world)}, "The goal then shows in the start's value.")
    if cause == "step-limit":
        roomy = max(world.default_max_steps, 10 * settings.max_steps)
        return Remedy({"max_steps": roomy}, "Episodes are then long enough to finish.")
    return Remedy({})


def _likely(state: LearnerState, cause: str) -> list[Remedy]:
    """The ones that best fit the cause come first."""
    world, settings, same = state.world, state.settings, Remedy({})
    if settings.plans:
        return [same]
    usual = fit(world, {"agent": settings.agent}, use_level=False)
    exploring: dict[str, Value] = {"policy": "epsilon-greedy"}
    payments = 1 / (1 - settings.gamma) if world.level.endless else 1 + world.level.count(Kind.COIN)
    prize = float(f"{max(0.0, world.reward[world.possible].max()) * payments:.3g}")
    fade = 1 - float(f"{10 / max(settings.episodes, 100):.1g}")

    is_timid = not isinstance(settings.q0, str) and prize > settings.q0
    optimism = Remedy({"q0": prize}, "Every untried move then looks worth a visit.") if is_timid else same
    bolder = Remedy(
        {**exploring, "epsilon": 0.5 if settings.epsilon < 0.5 else 1.0, "epsilon_decay": 1.0},
        "It then tries other moves far more often.",
    )
    fading = Remedy(
        {**exploring, "epsilon": max(0.1, settings.epsilon), "epsilon_decay": fade},
        "Exploring then dies away, and its risks stop counting.",
    )
    calmer = Remedy({"alpha": "visits" if world.drifts else 0.1}, "Smaller steps average the noise out.")
    patient = Remedy({"max_steps": 10 * settings.max_steps}, "Longer episodes search further.")
    defaults = Remedy(
        {name: value for name, value in usual.in_force().items() if name not in ("gamma", "episodes", "seed")},
        "These are the usual settings.",
    )
    faster = Remedy({"alpha": 0.5}, "Larger steps carry news further.")
    on_policy = settings.rule.is_on_policy
    table = Remedy({"features": NONE}, "A table can hold any values, and cannot diverge.")
    if cause == "coarse-features":
        return [*_finer(str(settings.features)), table, table | optimism]
    if cause == "diverged":
        steady = Remedy({"agent": SARSA.agent}, "SARSA's targets come from the moves that it makes.")
        return [
            Remedy({"alpha": 0.05}, "Smaller steps overshoot less."),
            steady,
            *_finer(str(settings.features)),
            table,
        ]
    if cause == "no-goal-seen":
        was_cut = state.curve.truncated.any()
        likely = [optimism, optimism | fading if on_policy else same, patient if was_cut else same, bolder]
    else:
        likely = {"noise": [calmer], "safer-route": [fading], "safer-move": [fading]}.get(cause, [])
        likely += [optimism, bolder, calmer, faster, optimism | calmer, optimism | bolder]
        likely += [fading, optimism | fading, optimism | fading | calmer] if on_policy else []
    if world.drifts:
        careful = Remedy({**exploring, "epsilon": 0.01, "alpha": 0.1}, "It takes fewer risks, and smaller steps.")
        likely.append(optimism | careful)
    likely = [same, *likely, defaults, defaults | optimism, table if settings.features else same]
    off_policy = Remedy({"agent": Q_LEARNING.agent}, "Q-learning learns the best route even while it explores.")
    return [*likely, off_policy, off_policy | optimism] if settings.agent != Q_LEARNING.agent else likely


def _finer(features: str) -> list[Remedy]:
    """Blocks and tiles get smaller, and other families get more members."""
    family, _, size = features.partition(":")
    sizes = [int(size) // 2] if family in ("blocks", "tiles") else [2 * int(size), 4 * int(size)]
    reason = "Finer features can tell more cells apart."
    return [Remedy({"features": f"{family}:{finer}"}, reason) for finer in sizes if 1 < finer <= FINEST]
