"""A verdict in words, the same on every screen and on the command line."""

from engine import solver
from engine.analysis.level_faults import Finding
from engine.level.level import place
from engine.run.state import LearnerState
from engine.wording import counted, percent, plain

NO_REMEDY = "Other settings were tried, but none of them solved it in the time allowed."


def is_cautious(cause: Finding | None) -> bool:
    """Whether the learner took the route that is safer while exploring, which is neither solved nor a failure."""
    return cause is not None and cause.name == "safer-route"


def headline(verdict: solver.Verdict, cause: Finding | None) -> str:
    if verdict.solved:
        return "Solved"
    return "Safer route" if is_cautious(cause) else "Not solved"


def fate(state: LearnerState, optimum: solver.Optimum, verdict: solver.Verdict) -> str:
    """What the greedy policy does."""
    moves, limit = counted(verdict.moves or 0, "move"), counted(optimum.max_steps, "move")
    if verdict.outcome is None or len(state.world.starts) > 1:
        best = percent(optimum.success)
        return f"reaches a goal within {limit} in {percent(verdict.success)} of episodes (the best policy: {best})"
    if verdict.outcome == "loop":
        cell = solver.walk(state.world, state.greedy).cells[-1]
        return f"never finishes; its walk loops after {moves}, at {place(cell)}"
    if verdict.outcome == "hole":
        return f"ends in a hole after {moves}"
    return f"reaches a goal in {moves}" if verdict.success else f"cannot finish its {moves} within the limit of {limit}"


def worth(optimum: solver.Optimum, verdict: solver.Verdict, digits: int = 4) -> str:
    """The greedy policy's value beside the best, with enough digits to tell the two apart."""
    own, best = verdict.value, optimum.solution.start_value
    if not verdict.regret:
        return plain(own, digits) + (", the best possible" if verdict.solved else ", and so is the best")
    digits = next((more for more in range(digits, 12) if plain(own, more) != plain(best, more)), digits)
    return f"{plain(own, digits)}; the best possible is {plain(best, digits)}"
