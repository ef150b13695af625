"""Expected SARSA (Sutton and Barto, section 6.6).

    Q(s, a) ← Q(s, a) + α [r + γ Σ π(a′ | s′) Q(s′, a′) − Q(s, a)]

The target is the average of those that SARSA might use, so the choice of the next action adds no noise.
"""

from engine.algorithms.exploration import choose_action, softmax_weight
from engine.algorithms.update import update
from engine.runtime.agent import NO_ACTION, SOFTMAX, Agent
from engine.runtime.environment import is_action, step
from engine.runtime.recording import note_ahead
from engine.runtime.values import best_value, value


def expected_sarsa(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    move = step(agent, state, action)
    ahead = 0.0 if move.done else expected_q(agent, move.next_state)
    update(agent, move, target=move.reward + agent.gamma * ahead)


def expected_q(agent: Agent, state: int) -> float:
    """The mean of Q(state, a) over the actions that the policy would choose."""
    best, is_softmax = best_value(agent, state), agent.settings.policy == SOFTMAX
    total = weights = 0.0
    for action in range(len(agent.world.actions)):
        if is_action(agent, state, action):
            weight = softmax_weight(agent, value(agent, state, action), best) if is_softmax else 1.0
            total += weight * value(agent, state, action)
            weights += weight
    # Epsilon-greedy takes the best value, except that with chance ε it takes the plain mean.
    expected = total / weights if is_softmax else best + agent.now.epsilon * (total / weights - best)
    return note_ahead(agent, expected, state, NO_ACTION)
