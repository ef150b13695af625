import gymnasium as gym
import numpy as np

env = gym.make("CliffWalking-v1")
Q = np.zeros((4, 12, 4), dtype=np.float32)
step_size, gamma = 0.4, 0.95


def chances(values, explore):
    p = np.full(4, explore / 4)
    p[values.argmax()] += 1 - explore
    return p


for k in range(1, 21):
    cell = divmod(env.reset()[0], 12)
    done = False
    while not done:
        a = np.random.choice(4, p=chances(Q[cell], 0.5 / k))
        obs, r, done, _, _ = env.step(a)
        after = divmod(obs, 12)
        mean = 0.0 if done else chances(Q[after], 0.5 / k) @ Q[after]
        Q[cell][a] += step_size * (r + gamma * mean - Q[cell][a])
        cell = after
