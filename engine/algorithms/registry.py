"""Every learning rule, with all that the rest of gridtui knows about it. docs/adding-a-rule.md shows how to add one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from engine.algorithms.double_q_learning import double_q_learning
from engine.algorithms.dyna_q import dyna_q
from engine.algorithms.dyna_q_plus import dyna_q_plus
from engine.algorithms.expected_sarsa import expected_sarsa
from engine.algorithms.monte_carlo import monte_carlo
from engine.algorithms.n_step_sarsa import n_step_sarsa
from engine.algorithms.policy_iteration import policy_iteration
from engine.algorithms.prioritized_sweeping import prioritized_sweeping
from engine.algorithms.q_lambda import q_lambda
from engine.algorithms.q_learning import q_learning
from engine.algorithms.sarsa import sarsa
from engine.algorithms.sarsa_lambda import sarsa_lambda
from engine.algorithms.td import td
from engine.algorithms.value_iteration import value_iteration

PLANNING = ("gamma", "q0", "episodes")
PREDICTION = (*PLANNING, "steps", "alpha", "max_steps", "seed", "follow")
CONTROL = (*PLANNING, "steps", "alpha", "max_steps", "seed", "policy", "bonus")
# A rule can have features if it updates only the move just made, and looks no further than the next state.
LINEAR_PREDICTION, LINEAR_CONTROL = (*PREDICTION, "features"), (*CONTROL, "features")
DYNA = (*CONTROL, "planning")
# Each of these options turns an agent into another rule, unless it has this value.
VARIANTS = {"n": 1, "lambda": 0, "planning": 0, "follow": None}


class Learns(Enum):
    """Whose values a rule heads for."""

    BEST_POLICY = auto()  # off-policy
    OWN_POLICY = auto()  # on-policy, from the actions that it happens to draw
    OWN_POLICY_ON_AVERAGE = auto()  # on-policy, without that noise
    OTHER_VALUES = auto()  # which the solver cannot work out, so no errors are shown


class Keeps(Enum):
    """The tables that a rule needs besides its values."""

    NOTHING = auto()
    WINDOW = auto()  # the last n moves
    EPISODE = auto()
    TRACES = auto()
    MODEL = auto()
    TIMED_MODEL = auto()  # and when each action was last tried
    QUEUED_MODEL = auto()  # and a queue of its moves
    TWO_TABLES = auto()
    POLICY = auto()


@dataclass(frozen=True)
class Rule:
    agent: str  # as typed after --agent
    title: str
    learn: Callable[..., Any]  # makes one move or, for a planner, one sweep
    learns: Learns
    ahead: str  # how the screen writes the value that the target looks ahead to
    rival: str  # the agent that it is usually compared with
    options: tuple[str, ...] = CONTROL
    keeps: Keeps = Keeps.NOTHING
    chosen_by: str | None = None  # the one of VARIANTS that turns its agent into this rule

    @property
    def is_off_policy(self) -> bool:
        return self.learns is Learns.BEST_POLICY

    @property
    def is_on_policy(self) -> bool:
        return self.learns in (Learns.OWN_POLICY, Learns.OWN_POLICY_ON_AVERAGE)

    @property
    def plans(self) -> bool:
        return self.options == PLANNING

    @property
    def has_model(self) -> bool:
        return self.keeps in (Keeps.MODEL, Keeps.TIMED_MODEL, Keeps.QUEUED_MODEL)

    @property
    def is_one_step_control(self) -> bool:
        return "policy" in self.options and self.keeps is Keeps.NOTHING


BEST, OWN, AVERAGED = Learns.BEST_POLICY, Learns.OWN_POLICY, Learns.OWN_POLICY_ON_AVERAGE
MAX_Q = "max Q({state})"

Q_LEARNING = Rule("q-learning", "Q-learning", q_learning, BEST, MAX_Q, "sarsa", LINEAR_CONTROL)
SARSA = Rule("sarsa", "SARSA", sarsa, OWN, "Q({state},{action})", "q-learning", LINEAR_CONTROL)

RULES = (
    Q_LEARNING,
    SARSA,
    Rule("expected-sarsa", "Expected SARSA", expected_sarsa, AVERAGED, "Σπ Q({state})", "sarsa", LINEAR_CONTROL),
    Rule("double-q", "Double Q-learning", double_q_learning, BEST, SARSA.ahead, "q-learning", keeps=Keeps.TWO_TABLES),
    Rule("q-learning", "Dyna-Q", dyna_q, BEST, MAX_Q, "sarsa", CONTROL, Keeps.MODEL, "planning"),
    Rule("q-learning", "Watkins's Q(λ)", q_lambda, BEST, MAX_Q, "sarsa", CONTROL, Keeps.TRACES, "lambda"),
    Rule("sarsa", "{n}-step SARSA", n_step_sarsa, OWN, SARSA.ahead, "q-learning", CONTROL, Keeps.WINDOW, "n"),
    Rule("sarsa", "SARSA(λ)", sarsa_lambda, OWN, SARSA.ahead, "q-learning", CONTROL, Keeps.TRACES, "lambda"),
    Rule("monte-carlo", "Monte Carlo control", monte_carlo, OWN, "", "q-learning", CONTROL, Keeps.EPISODE),
    Rule("monte-carlo", "Monte Carlo prediction", monte_carlo, OWN, "", "td", PREDICTION, Keeps.EPISODE, "follow"),
    Rule("td", "TD prediction", td, OWN, "V({state})", "monte-carlo", LINEAR_PREDICTION),
    Rule("td", "{n}-step TD prediction", n_step_sarsa, OWN, "V({state})", "monte-carlo", PREDICTION, Keeps.WINDOW, "n"),
    Rule("td", "TD(λ)", sarsa_lambda, OWN, "V({state})", "monte-carlo", PREDICTION, Keeps.TRACES, "lambda"),
    Rule("dyna-q", "Dyna-Q", dyna_q, BEST, MAX_Q, "dyna-q+", DYNA, Keeps.MODEL),
    Rule("dyna-q+", "Dyna-Q+", dyna_q_plus, BEST, MAX_Q, "dyna-q", (*DYNA, "kappa"), Keeps.TIMED_MODEL),
    Rule(
        "prioritized-sweeping",
        "Prioritized sweeping",
        prioritized_sweeping,
        BEST,
        MAX_Q,
        "dyna-q",
        (*DYNA, "theta"),
        Keeps.QUEUED_MODEL,
    ),
    Rule("value-iteration", "Value iteration", value_iteration, BEST, "", "policy-iteration", PLANNING),
    Rule("policy-iteration", "Policy iteration", policy_iteration, BEST, "", "value-iteration", PLANNING, Keeps.POLICY),
)
# A student's own function decides each new value, and the moves are SARSA's. Only a file can name it.
STUDENT = Rule("student", "Your rule", sarsa, Learns.OTHER_VALUES, "", "q-learning")

AGENTS = {rule.agent: rule for rule in RULES if rule.chosen_by is None}


def rules_of(agent: str) -> list[Rule]:
    """The agent's variants, and last its plain rule."""
    plain = STUDENT if agent == STUDENT.agent else AGENTS[agent]
    return [*(rule for rule in RULES if rule.agent == agent and rule.chosen_by), plain]


def rule_for(options: Mapping[str, Any]) -> Rule:
    rules = rules_of(options.get("agent", Q_LEARNING.agent))
    return next(rule for rule in rules if rule.chosen_by is None or is_varied(rule.chosen_by, options))


def is_varied(name: str, options: Mapping[str, Any]) -> bool:
    return bool(options.get(name, VARIANTS[name]) != VARIANTS[name])
