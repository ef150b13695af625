"""Why a run has not solved its level. Each sentence reports something that was measured."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine import solver
from engine.algorithms.registry import Learns
from engine.analysis.finding import Finding
from engine.analysis.level_faults import level_faults
from engine.analysis.reference import ReferenceValues, TargetPolicy, nearest_fit
from engine.events import CAUGHT, WON
from engine.level.level import Kind, place
from engine.run.assembly import divergent_value
from engine.run.state import LearnerState
from engine.wording import counted, percent, plain

# These leave a learner free to solve the level, so they explain no failure.
HARMLESS_FAULTS = ("stranded", "rare-goal", "faint-goal", "locked-door", "shut-goal", "sure-catch")
LOST_IN_ROUNDING = 1e-12
FEW_TRIES = 10
SPENT_EPSILON = 0.01
# With a constant alpha, a value has forgotten where it began after about this many updates, divided by alpha.
FORGETTING = 5


def diagnose(state: LearnerState, optimum: solver.Optimum, verdict: solver.Verdict) -> Finding | None:
    """`None` for a solved run, and for a prediction, which does not try to solve anything."""
    if state.has_diverged:
        return divergence(state)
    if verdict.solved or state.settings.predicts:
        return None
    return _in_the_level(optimum) or _Run(state, optimum, verdict).cause()


def divergence(state: LearnerState) -> Finding:
    return Finding(
        "diverged",
        f"At move {state.now.step:,} a value passed ±{divergent_value(state.world, state.settings):.2g}. "
        "With features, an update also moves the values in its own target, so errors can feed on themselves.",
    )


@lru_cache(maxsize=2)
def _best_values(optimum: solver.Optimum) -> ReferenceValues:
    return ReferenceValues(TargetPolicy(optimum.world, optimum.gamma), optimum.solution)


def _in_the_level(optimum: solver.Optimum) -> Finding | None:
    world, faults = optimum.world, level_faults(optimum.world, optimum.gamma)
    # Beside the cost of the steps, a goal is lost in rounding long before its share reaches zero.
    is_invisible = optimum.gamma ** (world.shortest_path or 0) <= (LOST_IN_ROUNDING if world.level.step else 0)
    for fault in faults:
        if fault.name not in HARMLESS_FAULTS or (fault.name == "faint-goal" and is_invisible):
            return fault
    if optimum.success > 0 or world.level.endless:
        return None
    if optimum.solution.success == 0:
        return faults[0] if faults else Finding("stalling-pays", "Even the best policy never ends on a goal.")
    limit = counted(optimum.max_steps, "move")
    return Finding("step-limit", f"The step limit of {limit} is too short: even the best policy needs more.")


@dataclass(frozen=True, eq=False)
class _Run:
    state: LearnerState
    optimum: solver.Optimum
    verdict: solver.Verdict

    def cause(self) -> Finding:
        if self.state.now.step == 0 and isinstance(self.state.settings.q0, str):
            return self._as_given()
        if self.state.settings.plans:
            return self._unfinished_sweeps()
        return (
            self._no_goal_seen()
            or self._coarse_features()
            or self._safer_route()
            or self._lesser_goal()
            or self._coins_left()
            or self._untried_route()
            or self._misjudged_move()
        )

    @cached_property
    def _best_walk(self) -> solver.Walk:
        return solver.walk(self.state.world, self.optimum.solution.policy)

    def _move(self, state: int, action: int) -> str:
        return f"{self.state.world.actions[action].name} at {self.state.world.describe(state)}"

    def _as_given(self) -> Finding:
        state, exact = self.state, self.optimum.solution
        reach = np.flatnonzero(state.greedy_reach)
        wrong = reach[~exact.best[reach, state.greedy[reach]]]
        if not len(wrong):
            return Finding("given", "Each of its arrows ties with the best, but together they lead nowhere.")
        at = int(wrong[(exact.values[wrong] - exact.q[wrong, state.greedy[wrong]]).argmax()])
        best = state.world.actions[exact.policy[at]].name
        count = counted(len(wrong), "state")
        worst = f"The costliest is {self._move(at, int(state.greedy[at]))}, where {best} is best."
        return Finding("given", f"In {count} on its way, its arrow is not a best one. {worst}")

    def _unfinished_sweeps(self) -> Finding:
        if self.state.has_settled:
            return Finding("ties", "The values are exact, but some moves that lead nowhere tie with the best.")
        return Finding("unsettled", f"After {counted(self.state.now.step, 'sweep')} the values are still changing.")

    def _no_goal_seen(self) -> Finding | None:
        now = self.state.now
        if now.met & WON or self.state.world.level.endless:
            return None
        cut = self.state.truncated_episodes / max(now.episode, 1)
        lost = "were lost" if now.met & CAUGHT else "ended in a hole"
        fate = f"{percent(cut)} were cut at the step limit" if cut >= 0.5 else f"{percent(1 - cut)} {lost}"
        text = f"The agent has not found a goal in {counted(now.episode, 'episode')}, so it has none to learn from"
        return Finding("no-goal-seen", f"{text}: {fate}." if now.episode else f"{text}.")

    def _coarse_features(self) -> Finding | None:
        if (basis := self.state.basis) is None:
            return None
        exact = _best_values(self.optimum)
        nearest = nearest_fit(exact, basis)
        if not exact.measured.any() or self.optimum.judge(nearest.argmax(axis=1)).solved:
            return None
        return Finding(
            "coarse-features",
            f"{self.state.settings.features} cannot represent the exact values. Its nearest fit is out by "
            f"{plain(exact.rms(nearest, exact.q), 3)} (RMS), and does not solve the level either.",
        )

    def _safer_route(self) -> Finding | None:
        """An on-policy learner is right to prefer a route that does better while it explores."""
        world, settings = self.state.world, self.state.settings
        if not self.verdict.reaches_goal or settings.rule.is_off_policy or "epsilon" not in settings.in_force():
            return None
        epsilon = self.state.now.epsilon if self._explores else settings.epsilon
        policies = self.state.greedy, self.optimum.solution.policy
        chances = np.array([solver.chances_of(world, policy, epsilon) for policy in policies])
        own, shortest = solver.Episodes(world, chances).values(settings.gamma).tolist()
        if own <= shortest or plain(own, 3) == plain(shortest, 3):
            return None
        return Finding(
            "safer-route",
            f"It is the safer route while exploring: with epsilon {plain(epsilon, 2)} it is worth {plain(own, 3)}, "
            f"and the best route only {plain(shortest, 3)}.",
        )

    def _lesser_goal(self) -> Finding | None:
        world, walk = self.state.world, solver.walk(self.state.world, self.state.greedy)
        if walk.outcome != "goal" or self._best_walk.outcome != "goal":
            return None
        own, better = walk.cells[-1], self._best_walk.cells[-1]
        tiles = [world.level.tile_at(cell) for cell in (own, better)]
        pays, would_pay = map(world.reward_of, tiles)
        if pays >= would_pay or any(tile.kind is not Kind.GOAL for tile in tiles):
            return None
        nearer = "nearer " if walk.moves < self._best_walk.moves else ""
        return Finding(
            "lesser-goal",
            f"It settles for the {nearer}goal at {place(own)}, which pays {plain(pays)}; "
            f"the one at {place(better)} pays {plain(would_pay)}.",
        )

    def _coins_left(self) -> Finding | None:
        world, walk = self.state.world, solver.walk(self.state.world, self.state.greedy)
        if world.drifts or walk.outcome != "goal" or self._best_walk.outcome != "goal":
            return None
        left = sorted(set(self._best_walk.cells) - set(walk.cells))
        coins = [cell for cell in left if world.level.tile_at(cell).kind is Kind.COIN]
        if not coins:
            return None
        text = f"It finishes without {counted(len(coins), 'coin')} that the best route takes"
        return Finding("coins-left", f"{text}, {'the first ' if len(coins) > 1 else ''}at {place(coins[0])}.")

    def _untried_route(self) -> Finding | None:
        route = np.array(self._best_walk.states)
        actions = self.optimum.solution.policy[route]
        # Where several moves are best, any one of them would do.
        tries = (self.state.update_counts[route] * self.optimum.solution.best[route]).sum(axis=1)
        if tries.min() >= FEW_TRIES:
            return None
        at = int(np.argmax(tries < FEW_TRIES))
        often = f"tried only {counted(int(tries[at]), 'time')}" if tries[at] else "never tried"
        stuck = "" if self._explores else ", and it makes no more exploring moves"
        return Finding(
            "untried-route",
            f"It hardly knows the best route, which goes {self._move(route[at], actions[at])}: "
            f"it has {often} that{stuck}.",
        )

    def _misjudged_move(self) -> Finding:
        state, best, settings = self.state, self.optimum.solution, self.state.settings
        greedy = state.greedy
        wrong = np.flatnonzero(state.greedy_reach & ~best.best[np.arange(state.world.states), greedy])
        if self.verdict.outcome == "loop":  # a mistake on the way there does not explain it
            route = solver.walk(state.world, greedy).states
            in_loop = np.isin(wrong, route[route.index(route[-1]) :])
            wrong = wrong[in_loop] if in_loop.any() else wrong
        if not len(wrong):
            return Finding("ties", "Each of its moves ties with the best, yet together they do not finish in time.")
        with np.errstate(invalid="ignore"):  # an unbounded value has no loss to speak of
            losses = np.nan_to_num(best.values[wrong] - best.q[wrong, greedy[wrong]], posinf=1e100)
        at = int(wrong[np.argmax(losses * state.visits[wrong])])
        taken, right = int(greedy[at]), int(best.policy[at])
        mistake = f"it takes {self._move(at, taken)}, where {state.world.actions[right].name} is better"
        updates = int(state.update_counts[at, [taken, right]].min())
        learns_from_exploring = settings.rule.learns is Learns.OWN_POLICY and self._explores
        is_noisy = state.world.is_noisy or learns_from_exploring
        if is_noisy and not isinstance(settings.alpha, str) and updates * settings.alpha >= FORGETTING:
            source = "the level's luck" if state.world.is_noisy else "its own exploring moves"
            return Finding("noise", f"At a constant alpha its values swing with {source}. Just now {mistake}.")
        if settings.rule.is_on_policy and self._explores and self._suits_exploring(at, taken):
            return Finding("safer-move", f"It learns what is best while exploring, so {mistake} without exploring.")
        return Finding(
            "unsettled", f"Its values are still rough after {counted(state.now.episode, 'episode')}: {mistake}."
        )

    def _suits_exploring(self, at: int, action: int) -> bool:
        exploring = solver.solve(self.state.world, self.optimum.gamma, self.state.now.epsilon)
        return bool(exploring.best[at, action])

    @property
    def _explores(self) -> bool:
        return self.state.settings.policy == "softmax" or self.state.now.epsilon >= SPENT_EPSILON
