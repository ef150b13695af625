"""Gridworlds, learners, exact solutions and pictures of them. docs/python.md describes these names."""

from contextlib import suppress

from engine import InputError, compare, load, make_env, parse, solve, train
from tui.export.drawing import draw

__all__ = ["InputError", "compare", "draw", "load", "make_env", "parse", "solve", "train"]

with suppress(ModuleNotFoundError):  # Gymnasium is optional
    import gymnasium as _gymnasium

    from engine.world import gym as _gym

    _gymnasium.register(_gym.ID, _gym.ENTRY_POINT)
