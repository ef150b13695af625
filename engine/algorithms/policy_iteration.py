"""Policy iteration (Sutton and Barto, section 4.3), one synchronous sweep at a time.

    V(s) ← Σ π(a | s) Q(s, a),  until V stands still; then π(s) ← argmax Q(s, ·) wherever that is better

It starts from the random policy.
"""

from engine.algorithms.sweeps import Backup, Sweep, is_close
from engine.runtime.agent import Array

# A policy that never finishes has no finite values at gamma 1, so an evaluation cannot wait for them to stand still.
EVALUATION_SWEEPS = 30


def policy_iteration(last: Sweep, backup: Backup) -> Sweep:
    q = backup(last.values)
    values = mean_under(last.chances, q)
    is_still = is_close(values, last.values).all()
    sweep = last._replace(values=values, before=last.values, q=q, followed=last.chances)
    if not is_still and last.evaluated + 1 < EVALUATION_SWEEPS:
        return sweep._replace(evaluated=last.evaluated + 1, improved=-1)

    beaten = ~is_close(q.max(axis=1), values)
    chances = last.chances.copy()
    chances[beaten] = 0
    chances[beaten, q[beaten].argmax(axis=1)] = 1
    return sweep._replace(chances=chances, evaluated=0, improved=beaten.sum(), settled=is_still and not beaten.any())


def mean_under(chances: Array, q: Array) -> Array:
    """Clipping keeps the -inf of a move that is not an action out of the sum."""
    return sum(chances[:, action] * q[:, action].clip(min=-1e308) for action in range(q.shape[1]))
