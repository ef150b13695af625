"""Exact values and best policies, against which every learner is judged."""

from engine.solver.episodes import Episodes
from engine.solver.evaluation import backup, chances_of, evaluate, random_policy, sweeps
from engine.solver.judging import Optimum, Prospects, Verdict, Walk, episodes_of, prospects, walk
from engine.solver.optimal import safest_policy, solve
from engine.solver.solution import Solution

__all__ = [
    "Episodes",
    "Optimum",
    "Prospects",
    "Solution",
    "Verdict",
    "Walk",
    "backup",
    "chances_of",
    "episodes_of",
    "evaluate",
    "prospects",
    "random_policy",
    "safest_policy",
    "solve",
    "sweeps",
    "walk",
]
