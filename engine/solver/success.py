"""The exact chance of ending on a goal."""

import numpy as np

from engine.arrays import Floats
from engine.events import LOST, WON
from engine.solver.chain import END, by_node
from engine.solver.problem import Problem


def win_chances(problem: Problem, chances: Floats) -> Floats:
    """By node. Certain success and certain failure are found by search, so they are exactly 1 and 0."""
    chain = problem.chain(chances)
    wins, losses = (by_node((chances * problem.world.chance_of(event)).sum(axis=0)) for event in (WON, LOST))
    hopeful = chain.leads_to(wins > 0)
    failing = ~hopeful | (losses > 0)
    failing[END] = False
    sure = hopeful & ~chain.leads_to(failing)
    settled = sure | ~hopeful
    if settled.all():
        return sure.astype(float)
    totals = chain.totals_until(settled)(wins + chain.ahead(sure.astype(float)))
    return np.where(settled, sure, np.minimum(totals, 1.0))
