import pytest

import engine
from engine.algorithms.registry import AGENTS, RULES, VARIANTS
from engine.settings import Settings, settle

WORLD = engine.load("cliff")
TURNED_ON = {"n": 2, "lambda": 0.5, "planning": 1, "follow": "random"}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.title)
def test_each_entry_can_be_chosen_and_trains_with_its_own_function(rule):
    variant = {rule.chosen_by: TURNED_ON[rule.chosen_by]} if rule.chosen_by else {}
    run = engine.train(WORLD, agent=rule.agent, episodes=2, **variant).run
    assert run.state.settings.rule is rule and run.step > 0
    assert rule.plans or run.learner.learn is rule.learn
    assert rule.rival in AGENTS and rule.rival != rule.agent and rule.chosen_by in (None, *VARIANTS)


def test_an_agent_that_is_not_registered_never_trains_as_another():
    with pytest.raises(engine.InputError, match="unknown agent"):
        engine.train(WORLD, agent="my-rule")
    with pytest.raises(KeyError):
        settle(WORLD, {"agent": "my-rule"})
    with pytest.raises(KeyError):
        _ = Settings(1, 1, 1, agent="my-rule").rule
