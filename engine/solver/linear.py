"""Solves x = b + P x, where row i of P sums to 1 − leak[i] and every node leads to a leak.

Each entry of x is accurate in proportion to its own size, so 0.9³⁰⁰ comes out right beside 100.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, Ints
from engine.solver.elimination import Elimination

Solver = Callable[[Floats], Floats]

# Up to here, plain Python is done long before SciPy has been imported.
SMALL = 450
ACCURACY = 1e-14
# LU factors that miss a known answer by more than this cannot be refined.
WORST_ERROR = 0.01
# A node with more edges than this, as where many cliffs lead, makes ordering by minimum degree take quadratic time.
HUB_EDGES = 500


def linear_solver(tails: Ints, heads: Ints, weights: Floats, leaks: Floats) -> Solver:
    """The function from b to x, for P given as weighted edges."""
    # Staying put is whatever chance is left over; leaving it out avoids the cancellation in 1 − P[i, i].
    moving = (tails != heads) & (weights > 0)
    tails, heads, weights = tails[moving], heads[moving], weights[moving]
    if np.bincount(tails, minlength=1).max() <= 1:
        return _by_doubling(tails, heads, weights, leaks)
    by_lu = _by_sparse_lu(tails, heads, weights, leaks) if len(leaks) > SMALL else None
    return by_lu or _by_elimination(tails, heads, weights, leaks)


def _by_doubling(tails: Ints, heads: Ints, weights: Floats, leaks: Floats) -> Solver:
    """With one way on from each node, add up 1, 2, 4, 8... moves until nothing is left."""
    successor, weight = np.arange(len(leaks)), np.zeros(len(leaks))
    successor[tails], weight[tails] = heads, weights
    outflow = leaks + weight

    def solve(gains: Floats) -> Floats:
        total, ahead, left, lost = gains / outflow, successor, weight / outflow, leaks / outflow
        while left.any():
            total, lost = total + left * total[ahead], lost + left * lost[ahead]
            # Squaring a number close to 1 would double its rounding error each time.
            left, ahead = np.where(lost < 0.5, 1 - lost, left * left[ahead]), ahead[ahead]
        return total

    return solve


def _by_elimination(tails: Ints, heads: Ints, weights: Floats, leaks: Floats) -> Solver:
    edges = zip(tails.tolist(), heads.tolist(), weights.tolist(), strict=True)
    elimination = Elimination(edges, leaks.tolist())
    return lambda gains: np.array(elimination.solve(gains.tolist()))


def _by_sparse_lu(tails: Ints, heads: Ints, weights: Floats, leaks: Floats) -> Solver | None:
    """`None` if some way out is so rare that rounding swallows it."""
    from scipy.sparse import csc_array
    from scipy.sparse.linalg import splu

    nodes = np.arange(len(leaks))
    entries = np.append(-weights, leaks + np.bincount(tails, weights, len(nodes)))
    matrix = csc_array((entries, (np.append(tails, nodes), np.append(heads, nodes))))
    has_hub = np.bincount(np.append(tails, heads)).max() > HUB_EDGES
    try:
        # Pivots on the diagonal never mix a large value into a small one. Grids have no dense blocks to group.
        factors = splu(
            matrix,
            permc_spec="COLAMD" if has_hub else "MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            relax=1,
            panel_size=1,
            options={"SymmetricMode": True},
        )
    except RuntimeError:
        return None
    # Everything leaks away in the end, so this answer is known to be 1.
    error = np.abs(factors.solve(leaks) - 1).max()
    if not error < WORST_ERROR:
        return None
    refinements = int(np.log(ACCURACY) / np.log(max(error, ACCURACY / 2)))

    def solve(gains: Floats) -> Floats:
        x: Floats = factors.solve(gains)
        for _ in range(refinements):
            x += factors.solve(gains - leaks * x - np.bincount(tails, weights * (x[tails] - x[heads]), len(x)))
        return x

    return solve
