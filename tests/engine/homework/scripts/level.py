import gymnasium as gym
import numpy as np

env = gym.make("gridtui:gridtui/Level-v0", level="four-by-three")
q_table = np.random.uniform(-1, 1, (env.observation_space.n, env.action_space.n))
alpha, gamma, epsilon = 0.2, 0.9, 0.2
for episode in range(80):
    state, info = env.reset()
    terminated = truncated = False
    while not (terminated or truncated):
        action = env.action_space.sample() if np.random.rand() < epsilon else q_table[state].argmax()
        next_state, reward, terminated, truncated, info = env.step(action)
        target = reward if terminated else reward + gamma * q_table[next_state].max()
        q_table[state, action] += alpha * (target - q_table[state, action])
        state = next_state
