"""Every-visit Monte Carlo (Sutton and Barto, chapter 5). For a fixed policy it learns V in place of Q.

    Q(s, a) ← Q(s, a) + α [G − Q(s, a)],  where G = r₁ + γ r₂ + … to the end of the episode

Nothing is learnt until the episode ends. One that the step limit truncates has no G, and is dropped.
On an endless level none ever ends, so there G is completed with the value of the place where the stretch stops.
"""

from engine.algorithms.exploration import choose_action, choose_next_action
from engine.algorithms.update import update
from engine.runtime.agent import Agent
from engine.runtime.environment import episode_is_over, step
from engine.runtime.memory import recall, remember
from engine.runtime.recording import note_rewards
from engine.runtime.values import value


def monte_carlo(agent: Agent, state: int) -> None:
    action = choose_action(agent, state)
    move = step(agent, state, action)
    remember(agent, agent.now.kept, move)
    agent.now.kept += 1
    if move.done:
        learn_from_episode(agent, agent.now.kept, 0.0)
    elif episode_is_over(agent) and agent.world.is_endless:
        learn_from_episode(agent, agent.now.kept, value(agent, move.next_state, choose_next_action(agent, move)))
    if episode_is_over(agent):
        agent.now.kept = 0


def learn_from_episode(agent: Agent, length: int, beyond: float) -> None:
    returns, gained = agent.memory.weights, beyond
    for time in range(length - 1, -1, -1):
        gained = agent.memory.rewards[time] + agent.gamma * gained
        returns[time] = gained
    for time in range(length):
        note_rewards(agent, returns[time], 0.0, length - time)
        update(agent, recall(agent, time), target=returns[time])
