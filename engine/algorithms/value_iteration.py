"""Value iteration (Sutton and Barto, section 4.4), one synchronous sweep at a time.

    V(s) ← max Q(s, ·),  where Q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)]

Each sweep carries news of the goal one move further back.
"""

from engine.algorithms.sweeps import Backup, Sweep, is_close


def value_iteration(last: Sweep, backup: Backup) -> Sweep:
    q = backup(last.values)
    values = q.max(axis=1)
    return last._replace(values=values, before=last.values, q=q, settled=is_close(values, last.values).all())
