import re

import pytest

from engine.algorithms.registry import AGENTS
from engine.errors import InputError
from engine.options import parse_option
from engine.settings import parse_agent, settle, settle_all
from tests.engine.runs import settings_of
from tests.engine.solver.worlds import Tile, world_of

PLAIN = world_of("S.G")
MOVING = {"alpha", "max-steps", "seed", "steps"}
CHOOSING = MOVING | {"policy", "epsilon", "epsilon-decay", "epsilon-min", "bonus"}
ACCEPTED = {
    "q-learning": CHOOSING | {"lambda", "planning", "features"},
    "sarsa": CHOOSING | {"n", "lambda", "features"},
    "expected-sarsa": CHOOSING | {"features"},
    "double-q": CHOOSING,
    "monte-carlo": CHOOSING | {"follow"},
    "td": MOVING | {"n", "lambda", "follow", "features"},
    "dyna-q": CHOOSING | {"planning"},
    "dyna-q+": CHOOSING | {"planning", "kappa"},
    "prioritized-sweeping": CHOOSING | {"planning", "theta"},
    "value-iteration": set(),
    "policy-iteration": set(),
}
# A value for each option, and a word from the reason for refusing it.
SAMPLES = {
    "alpha": (0.2, None),
    "max-steps": (9, None),
    "seed": (3, None),
    "policy": ("greedy", "fixed policy"),
    "epsilon": (0.3, "fixed policy"),
    "epsilon-decay": (0.9, "fixed policy"),
    "epsilon-min": (0.01, "fixed policy"),
    "temperature": (2, "--policy softmax|fixed policy"),
    "n": (3, "sarsa and td"),
    "lambda": (0.5, "traces"),
    "planning": (5, "dyna-q"),
    "kappa": (0.1, "dyna-q+"),
    "theta": (0.1, "prioritized-sweeping"),
    "bonus": (2, "fixed policy"),
    "features": ("tiles:4", "expected-sarsa and td"),
    "steps": (50, None),
    "follow": ("optimal", "only td and monte-carlo"),
}


@pytest.mark.parametrize("agent", AGENTS)
def test_each_option_is_in_force_or_refused_with_its_reason(agent):
    for option, (value, reason) in SAMPLES.items():
        spec = f"{agent}:{option}={value}"
        if option in ACCEPTED[agent]:
            assert settings_of(PLAIN, spec).in_force()[option.replace("-", "_")] == value
            continue
        why = "without moving" if "iteration" in agent else reason
        with pytest.raises(InputError, match=f"^{re.escape(agent)} would ignore --{option}: .*({why})"):
            settings_of(PLAIN, spec)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("sarsa:n=2:lambda=0.5", "n and lambda .* cannot be combined"),
        ("q-learning:planning=2:lambda=0.5", "lambda and planning .* cannot be combined"),
        ("sarsa:policy=softmax:epsilon=0.2", "it needs --policy epsilon-greedy"),
        ("monte-carlo:follow=random:epsilon=0.2", "it follows a fixed policy"),
        ("monte-carlo:max-steps=1e9", "max-steps is at most 4,194,304"),
        ("sarsa:epsilon-min=0.5", "epsilon-min 0.5 is above epsilon 0.1"),
        ("sarsa:alpha", "name=value"),
        ("sarsa:alhpa=1", "did you mean alpha"),
        ("sarsaa", "did you mean sarsa"),
        ("sarsa:alpha=0", "above 0 and up to 1, or 1/n, or visits, not 0"),
        ("sarsa:alpha=", "not empty"),
        ("sarsa:gamma=nan", "from 0 to 1"),
        ("sarsa:q0=inf", "q0 must be"),
        ("sarsa:n=1.5", "whole number from 1 to 10,000"),
        ("sarsa:seed=-1", "seed must be"),
    ],
)
def test_refusals(spec, message):
    with pytest.raises(InputError, match=message):
        settings_of(PLAIN, spec)


def test_values_come_from_text_or_numbers():
    assert parse_agent("SARSA:epsilon-decay=0.99:episodes=1e3") == {
        "agent": "sarsa",
        "epsilon_decay": 0.99,
        "episodes": 1000,
    }
    assert type(parse_option("n", 3.0)) is int
    with pytest.raises(InputError):
        parse_option("n", True)


def test_defaults_follow_the_level():
    small, large = settle(PLAIN), settle(world_of("S" + "." * 298 + "G"))
    assert (small.alpha, small.gamma, small.episodes, small.max_steps) == (0.5, 0.99, 500, 1000)
    assert (large.episodes, large.max_steps) == (1200, 1200)
    assert settle(world_of("S.G", slip=0.1)).alpha == "visits"
    assert settle(world_of("S~G", tiles={"~": Tile(reward_sd=1)})).alpha == "visits"


def test_an_option_beats_the_level_which_beats_the_default():
    world = world_of("S.G", learner={"alpha": 0.2, "epsilon": 0.3, "planning": 5, "episodes": 7})
    assert (settle(world).title, settle(world, {"lambda": 0.5}).title) == ("Dyna-Q", "Watkins's Q(λ)")
    sarsa = settle(world, {"agent": "sarsa", "alpha": 0.9})
    assert (sarsa.alpha, sarsa.epsilon, sarsa.planning, sarsa.q0, sarsa.episodes) == (0.9, 0.3, 0, 0, 7)
    assert settle(world, {"agent": "value-iteration"}).episodes == 20_000


def test_a_shared_option_needs_one_agent_that_uses_it():
    agents = [{"agent": "sarsa"}, {"agent": "double-q"}]
    assert [settings.title for settings in settle_all(PLAIN, {"n": 4}, agents)] == ["4-step SARSA", "Double Q-learning"]
    with pytest.raises(InputError, match="sarsa and double-q would ignore --planning"):
        settle_all(PLAIN, {"planning": 4}, agents)
