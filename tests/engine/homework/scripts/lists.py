import random
import time

import gymnasium as gym

ALPHA = 0.25
GAMMA = 0.98
EPSILON = 0.2

env = gym.make("CliffWalking-v1", render_mode="human")
table = [[0.0] * 4 for _ in range(48)]
visits = [[0] * 4 for _ in range(48)]

for episode in range(20):
    here, info = env.reset()
    finished = False
    while not finished:
        row = table[here]
        move = row.index(max(row))
        if random.random() < EPSILON:
            move = random.randint(0, 3)
        there, paid, finished, cut, info = env.step(move)
        visits[here][move] += 1
        best = max(table[there])
        table[here][move] = (1 - ALPHA) * table[here][move] + ALPHA * (paid + GAMMA * best)
        here = there
        time.sleep(0.1)
input("Press Enter to finish")
