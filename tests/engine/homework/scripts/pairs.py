import random

import gymnasium as gym

env = gym.make("FrozenLake-v1", desc=["SFF", "FHF", "FFG"], is_slippery=False)
config = {"alpha": 0.3, "gamma": 0.9, "epsilon": 0.4}
Q = {}


def policy(state):
    if random.random() < config["epsilon"]:
        return random.choice(range(4))
    return max(range(4), key=lambda a: (Q.get((state, a), 0.0), random.random()))


for _ in range(150):
    state, _ = env.reset()
    action = policy(state)
    while True:
        after, reward, terminated, truncated, _ = env.step(action)
        then = policy(after)
        old = Q.get((state, action), 0.0)
        Q[state, action] = old + config["alpha"] * (
            reward + config["gamma"] * Q.get((after, then), 0.0) - old
        )
        state, action = after, then
        if terminated or truncated:
            break
