"""An agent that learns from each move only when it is asked for the one after the next."""

import gymnasium as gym
import numpy as np

env = gym.make("CliffWalking-v1")
values = np.zeros((48, 4))
for episode in range(15):
    state, _ = env.reset()
    previous, done = None, False
    while not done:
        action = np.random.randint(4) if np.random.rand() < 0.15 else values[state].argmax()
        after, reward, done, _, _ = env.step(action)
        if previous:
            s, a, r = previous
            values[s, a] += 0.3 * (r + 0.97 * values[state, action] - values[s, a])
        if done:
            values[state, action] += 0.3 * (reward - values[state, action])
        previous, state = (state, action, reward), after
