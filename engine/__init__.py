"""Gridworlds, learners and exact solutions on NumPy. docs/python.md describes these names; the rest is private."""

from typing import TYPE_CHECKING

from engine.errors import InputError

__all__ = ["InputError", "compare", "load", "make_env", "parse", "solve", "train"]

if TYPE_CHECKING:
    from engine.api import compare, load, make_env, parse, solve, train
else:

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that `gridtui --help` does not wait for NumPy."""
        if name not in __all__:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        from engine import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
