"""Saved runs: one zip file of JSON, level text and raw arrays. docs/saved-runs.md describes it."""

from engine.run.saved.layout import SUFFIX, VERSION
from engine.run.saved.loading import load_run
from engine.run.saved.saving import is_saved_run, save_run

__all__ = ["SUFFIX", "VERSION", "is_saved_run", "load_run", "save_run"]
