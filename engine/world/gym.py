"""Any level as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete

from engine.errors import InputError
from engine.events import ENDED
from engine.level.level import Cell
from engine.options import parse_option
from engine.world.world import ANY_START, EXIT, NO_STATE, World

Info = dict[str, Any]


class GridEnv(gymnasium.Env[int, int]):
    """Observations are the World's states, and `world.end` once an episode has ended.

    A move that the action mask rules out is an ordinary bump. On an exit, every action exits.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(self, world: World, render_mode: str | None = None, max_steps: int | None = None) -> None:
        if render_mode not in (None, "ansi"):
            raise InputError(f"unknown render mode {render_mode}; use ansi")
        self.world, self.render_mode = world, render_mode
        default = world.level.learner.get("max_steps") or world.default_max_steps
        self.max_steps = int(parse_option("max_steps", default if max_steps is None else max_steps))
        self.observation_space = Discrete(world.states + 1)  # type: ignore[assignment]
        self.action_space = Discrete(world.action_count)  # type: ignore[assignment]
        arguments = {"world": world, "render_mode": render_mode, "max_steps": self.max_steps}
        self.spec = EnvSpec("gridtui/Level-v0", "engine.world.gym:GridEnv", kwargs=arguments)
        self._state, self._moves, self._cell = NO_STATE, 0, world.cell_of(world.starts[0])
        self._layer = 0
        self._moves_in_all = 0  # since it was seeded, which is what timed walls go by

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        self._moves, self._moves_in_all = 0, self._moves_in_all if seed is None else 0
        self.world = self.world.layout_at(self._moves_in_all)
        self._stand(self._any_start())
        return self._state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        world = self.world
        if self._state in (NO_STATE, world.end):
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset first")
        if not self.action_space.contains(action):
            raise InputError(f"an action is a whole number from 0 to {world.action_count - 1}, not {action}")
        move = self._state, EXIT if world.is_exit[self._state] else int(action), self._outcome()
        events, reward = int(world.events[move]), float(world.reward[move])
        if spread := float(world.reward_sd[move]):
            reward += spread * self.np_random.standard_normal()
        after = int(world.next_state[move])
        self._stand(self._any_start() if after == ANY_START else after, world.landing_of(*move))
        self._moves_in_all += 1
        self._moves += 1
        ended = bool(events & ENDED)
        return self._state, reward, ended, not ended and self._moves >= self.max_steps, self._info()

    def render(self) -> Any:
        """The level's own symbols, with @ for the agent."""
        if self.render_mode is None:
            return None
        rows, (row, column) = self.world.symbols_in(self._layer), self._cell
        rows[row] = f"{rows[row][:column]}@{rows[row][column + 1 :]}"
        return "\n".join(rows) + "\n"

    def _outcome(self) -> int:
        if not self.world.drifts:
            return 0
        totals = self.world.chance[self._state].cumsum()
        return int(totals.searchsorted(self.np_random.random() * totals[-1], side="right"))

    def _any_start(self) -> int:
        return int(self.world.starts[self.np_random.integers(len(self.world.starts))])

    def _stand(self, state: int, landing: Cell = (0, 0)) -> None:
        self._state, self._cell = state, landing if state == self.world.end else self.world.cell_of(state)
        self._layer = self._layer if state == self.world.end else int(self.world.layer_of[state])

    def _info(self) -> Info:
        world = self.world
        allowed = np.ones(world.action_count) if self._state == world.end else world.allowed[self._state]
        return {"action_mask": allowed.astype(np.int8), "cell": self._cell}
