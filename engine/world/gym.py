"""Any level as a Gymnasium environment."""

from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete

from engine.arrays import Floats
from engine.errors import InputError
from engine.events import ENDED
from engine.options import parse_option
from engine.world.numbering import observed_states
from engine.world.world import ANY_START, EXIT, NO_STATE, World

ID, ENTRY_POINT = "gridtui/Level-v0", "engine.api:make_env"
RENDER_MODES = ["ansi", "rgb_array"]

Info = dict[str, Any]
Outcome = tuple[float, int, float, bool]  # chance, observation, reward, terminated


class GridEnv(gymnasium.Env[int, int]):
    """Observations are numbered as `observed_states` says.

    A move that the action mask rules out is an ordinary bump. On an exit, every action exits.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}

    def __init__(self, world: World, render_mode: str | None, max_steps: int | None, made_from: Info) -> None:
        """`made_from` is what `make_env` was given besides, so that the spec can make it again."""
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"unknown render mode {render_mode}; use {' or '.join(RENDER_MODES)}")
        self.world, self.render_mode = world.layout_at(0), render_mode
        default = world.level.learner.get("max_steps") or world.default_max_steps
        self.max_steps = int(parse_option("max_steps", default if max_steps is None else max_steps))
        self.shape = self.nrow, self.ncol = world.level.rows, world.level.columns
        self._states = observed_states(world)
        self._observations = np.zeros(world.states, dtype=int)
        self._observations[self._states[self._states != NO_STATE]] = np.flatnonzero(self._states != NO_STATE)
        self.observation_space = Discrete(len(self._states))  # type: ignore[assignment]
        self.action_space = Discrete(world.action_count)  # type: ignore[assignment]
        arguments = made_from | {"render_mode": render_mode, "max_steps": self.max_steps}
        self.spec = EnvSpec(ID, ENTRY_POINT, kwargs=arguments)
        self.s = int(self._observations[world.starts[0]])  # the observation, as in Gymnasium's own grids
        self._is_under_way, self._moves, self._cell, self._layer = False, 0, world.cell_of(world.starts[0]), 0
        self._moves_in_all = 0  # since it was seeded, which is what timed walls go by
        self._tables: dict[World, dict[int, dict[int, list[Outcome]]]] = {}

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """`gymnasium.make` sets one of its own, which knows nothing of the level's step limit."""
        self._spec = spec and replace(spec, max_episode_steps=self.max_steps)

    @property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """By observation and action, with the walls in force. A cell that is no state keeps the agent, for nothing."""
        if self.world not in self._tables:
            actions = range(self.world.action_count)
            self._tables[self.world] = {
                observation: {action: self._outcomes(observation, action) for action in actions}
                for observation in range(len(self._states))
            }
        return self._tables[self.world]

    @property
    def initial_state_distrib(self) -> Floats:
        return np.bincount(self._observations[self.world.starts], minlength=len(self._states)) / len(self.world.starts)

    def _outcomes(self, observation: int, action: int) -> list[Outcome]:
        world, state = self.world, int(self._states[observation])
        if state == NO_STATE:
            return [(1.0, observation, 0.0, True)]
        outcomes = []
        for outcome in np.flatnonzero(world.chance[state]).tolist():
            move = state, EXIT if world.is_exit[state] else action, outcome
            afters = world.starts.tolist() if world.next_state[move] == ANY_START else [world.next_state[move]]
            chance, reward = float(world.chance[state, outcome]) / len(afters), float(world.reward[move])
            outcomes += [(chance, self._seen(move, after), reward, bool(after == world.end)) for after in afters]
        return outcomes

    def _seen(self, move: tuple[int, int, int], after: int) -> int:
        if after != self.world.end:
            return int(self._observations[after])
        return self.world.end if self.world.level.has_layers else int(self.world.landing[move])

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        self._moves, self._moves_in_all = 0, self._moves_in_all if seed is None else 0
        self.world, self._is_under_way = self.world.layout_at(self._moves_in_all), True
        start = self._any_start()
        self.s = int(self._observations[start])
        return self.s, self._stand(start)

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        world, state = self.world, int(self._states[self.s])
        if not self._is_under_way or state == NO_STATE:
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset first")
        if not self.action_space.contains(action):
            raise InputError(f"an action is a whole number from 0 to {world.action_count - 1}, not {action}")
        move = state, EXIT if world.is_exit[state] else int(action), self._outcome(state)
        ended, reward, after = bool(world.events[move] & ENDED), float(world.reward[move]), int(world.next_state[move])
        if spread := float(world.reward_sd[move]):
            reward += spread * self.np_random.standard_normal()
        after = self._any_start() if after == ANY_START else after
        self.s, self._cell, self._is_under_way = self._seen(move, after), world.landing_of(*move), not ended
        self._moves_in_all += 1
        self._moves += 1
        return self.s, reward, ended, not ended and self._moves >= self.max_steps, self._stand(after)

    def render(self) -> Any:
        """A picture of the board, or the level's own symbols with @ for the agent."""
        if self.render_mode == "rgb_array":
            from tui.export.pixels import board_rgb  # the engine's one use of a painter

            return board_rgb(self.world, self._cell, self._layer)
        if self.render_mode is None:
            return None
        rows, (row, column) = self.world.symbols_in(self._layer), self._cell
        rows[row] = f"{rows[row][:column]}@{rows[row][column + 1 :]}"
        return "\n".join(rows) + "\n"

    def _outcome(self, state: int) -> int:
        if not self.world.drifts:
            return 0
        totals = self.world.chance[state].cumsum()
        return int(totals.searchsorted(self.np_random.random() * totals[-1], side="right"))

    def _any_start(self) -> int:
        return int(self.world.starts[self.np_random.integers(len(self.world.starts))])

    def _stand(self, state: int) -> Info:
        """At the end, the agent is left where its last move stopped."""
        world, allowed = self.world, np.ones(self.world.action_count, dtype=bool)
        if state != world.end:
            self._cell, self._layer, allowed = world.cell_of(state), int(world.layer_of[state]), world.allowed[state]
        return {"action_mask": allowed.astype(np.int8), "cell": self._cell}
