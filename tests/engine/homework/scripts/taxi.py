import random
from collections import defaultdict

import gymnasium as gym
import numpy as np


class Agent:
    def __init__(self, actions):
        self.q_values = defaultdict(lambda: np.zeros(actions))
        self.learning_rate, self.discount_factor, self.epsilon = 0.2, 0.99, 1.0
        self.errors = []

    def act(self, obs, info):
        if random.random() < self.epsilon:
            return random.randrange(6)
        return int(self.q_values[obs].argmax())

    def update(self, obs, action, reward, terminated, next_obs, info):
        future = (not terminated) * self.q_values[next_obs].max()
        error = reward + self.discount_factor * future - self.q_values[obs][action]
        self.q_values[obs][action] += self.learning_rate * error
        self.errors.append(error)


env = gym.make(max(name for name in gym.registry if name.startswith("Taxi-")))
agent = Agent(env.action_space.n)
for episode in range(12):
    obs, info = env.reset(seed=episode)
    over = False
    while not over:
        action = agent.act(obs, info)
        next_obs, reward, terminated, truncated, info = env.step(action)
        agent.update(obs, action, reward, terminated, next_obs, info)
        obs, over = next_obs, terminated or truncated
    agent.epsilon = max(0.1, agent.epsilon * 0.8)
