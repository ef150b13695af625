"""n-step SARSA (Sutton and Barto, section 7.2). For a fixed policy it learns V, and is n-step TD (section 7.1).

    Q(s, a) ← Q(s, a) + α [r₁ + γ r₂ + … + γⁿ Q(sₙ, aₙ) − Q(s, a)]

Each move waits in a window for its n rewards. When the episode is over, those still waiting get shorter targets.
"""

from engine.algorithms.exploration import choose_action, choose_next_action
from engine.algorithms.update import q_value, update
from engine.runtime.agent import Agent
from engine.runtime.environment import episode_is_over, step
from engine.runtime.memory import recall, remember
from engine.runtime.recording import note_rewards


def n_step_sarsa(agent: Agent, state: int) -> None:
    now = agent.now  # now.kept counts the moves that are waiting
    action = choose_action(agent, state)
    move = step(agent, state, action)
    next_action = choose_next_action(agent, move)
    remember(agent, slot_of(agent, 1), move)
    now.kept += 1
    while now.kept == agent.settings.n or (now.kept > 0 and episode_is_over(agent)):
        oldest = recall(agent, slot_of(agent, now.kept))
        rewards, discount = waiting_rewards(agent)
        ahead = 0.0 if move.done else q_value(agent, move.next_state, next_action)
        update(agent, oldest, target=rewards + discount * ahead)
        now.kept -= 1


def waiting_rewards(agent: Agent) -> tuple[float, float]:
    """r₁ + γ r₂ + … over the k moves that are waiting, and γᵏ."""
    rewards, discount = 0.0, 1.0
    for moves_ago in range(1, agent.now.kept + 1):
        rewards = agent.memory.rewards[slot_of(agent, moves_ago)] + agent.gamma * rewards
        discount *= agent.gamma
    note_rewards(agent, rewards, discount, agent.now.kept)
    return rewards, discount


def slot_of(agent: Agent, moves_ago: int) -> int:
    """The window is a ring whose size is a power of two."""
    return (agent.now.length - moves_ago) & (len(agent.memory.rewards) - 1)
