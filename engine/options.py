"""The learner options: one table for the command line, level files, the app and the API."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from engine.algorithms.registry import AGENTS
from engine.errors import InputError, suggestion

Value = float | int | str

# Far enough from the largest float that no sum of rewards can overflow.
MAX_MAGNITUDE = 1e12
MOST_LOGGED_EPISODES = 10_000_000
POLICIES = ("epsilon-greedy", "greedy", "softmax")
FIXED_POLICIES = ("random", "optimal")
SCHEDULES = ("1/n", "visits")
NONE = "none"
FAMILIES = ("blocks", "tiles", "rbf", "polynomial", "fourier")
LARGEST_FAMILY = 64


class Given(str):
    """The name of a file that has been read for an option. Only the user can name one; a level cannot."""


@dataclass(frozen=True)
class Option:
    help: str
    words: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    whole: bool = False
    above_low: bool = False

    @property
    def expects(self) -> str:
        if self.bounds is None:
            return f"one of {', '.join(self.words)}"
        low, high = (f"{bound:,.0f}" if self.whole else f"{bound:g}" for bound in self.bounds)
        span = f"above {low} and up to {high}" if self.above_low else f"from {low} to {high}"
        return ", or ".join([f"a whole number {span}" if self.whole else f"a number {span}", *self.words])

    def number(self, given: object) -> float | None:
        convert: Callable[[str], float] = int if self.whole and str(given).isdecimal() else float
        try:
            number = convert(str(given))
        except ValueError:
            return None
        if self.bounds is None or not self.bounds[0] <= number <= self.bounds[1]:
            return None
        if (self.above_low and number == self.bounds[0]) or (self.whole and number != math.floor(number)):
            return None
        return int(number) if self.whole else number


OPTIONS = {
    "agent": Option("The learning rule.", tuple(AGENTS)),
    "alpha": Option("Step size.", SCHEDULES, (0, 1), above_low=True),
    "gamma": Option("Discount.", bounds=(0, 1)),
    "policy": Option("How actions are chosen.", POLICIES),
    "epsilon": Option("Chance of a random action.", bounds=(0, 1)),
    "epsilon_decay": Option("Multiplies epsilon after each episode.", bounds=(0, 1)),
    "epsilon_min": Option("Epsilon decays no further than this.", bounds=(0, 1)),
    "temperature": Option("How evenly softmax chooses.", bounds=(1e-6, MAX_MAGNITUDE)),
    "q0": Option("Initial value.", bounds=(-MAX_MAGNITUDE, MAX_MAGNITUDE)),
    "n": Option("Rewards in the target; 1 is TD(0).", bounds=(1, 10_000), whole=True),
    "lambda": Option("Decay of eligibility traces.", bounds=(0, 1)),
    "planning": Option("Dyna-Q updates from memory after each move.", bounds=(0, 1_000), whole=True),
    "kappa": Option("Dyna-Q+'s bonus for a move that is long untried.", bounds=(0, MAX_MAGNITUDE)),
    "theta": Option("The least error that prioritized sweeping queues.", bounds=(0, MAX_MAGNITUDE)),
    "bonus": Option("Actions are chosen on Q + bonus / (1 + tries).", bounds=(0, MAX_MAGNITUDE)),
    "features": Option("Weighted features in place of a table.", (NONE, *(f"{name}:K" for name in FAMILIES))),
    "follow": Option("A fixed policy to evaluate.", FIXED_POLICIES),
    "episodes": Option("Episode budget.", bounds=(0, 1e9), whole=True),
    "steps": Option("A budget in moves, in place of episodes.", (NONE,), (1, 1e9), whole=True),
    "max_steps": Option("Moves after which an episode is cut.", bounds=(1, 1e9), whole=True),
    "seed": Option("One seed, one run.", bounds=(0, 1e15), whole=True),
}


def respelt(spelling: str) -> str:
    """An option may be written with dashes, or as Python's `lambda_`."""
    return spelling.strip().replace("-", "_").removesuffix("_")


def option_name(spelling: str) -> str:
    name = respelt(spelling)
    if name not in OPTIONS:
        raise InputError(f"unknown learner option {spelling}; {suggestion(name, OPTIONS)}")
    return name


def parse_option(name: str, given: object) -> Value:
    """The checked value of an option, from text or from a number."""
    if isinstance(given, Given):
        return given
    option, word = OPTIONS[name], str(given).strip().lower()
    if word in option.words:
        return word
    if name == "features":
        return _features(word)
    if (number := option.number(given)) is not None:
        return number
    if option.bounds is None:
        raise InputError(f"unknown {name} {given}; {suggestion(word, option.words)}")
    raise InputError(f"{name.replace('_', '-')} must be {option.expects}, not {str(given) or 'empty'}")


def _features(text: str) -> str:
    family, _, size = (part.strip() for part in text.partition(":"))
    if family not in FAMILIES:
        raise InputError(f"unknown features {text or '(empty)'}; {suggestion(family, (*FAMILIES, NONE))}")
    if not (size.isdecimal() and len(size) < 9 and 1 <= int(size) <= LARGEST_FAMILY):
        raise InputError(f"features need a size from 1 to {LARGEST_FAMILY}, as in {family}:3, not {text}")
    return f"{family}:{int(size)}"
