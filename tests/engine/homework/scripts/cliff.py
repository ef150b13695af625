import gymnasium
import numpy as np

rng = np.random.default_rng(1)


def choose(q, s, eps):
    if rng.random() < eps:
        return int(rng.integers(4))
    return int(np.argmax(q[s]))


def train(env, episodes=25, lr=0.5, discount=0.9, eps=0.1):
    q = np.zeros((48, 4))
    for _ in range(episodes):
        s, _ = env.reset()
        a = choose(q, s, eps)
        for _ in range(300):
            s2, r, done, _, _ = env.step(a)
            a2 = choose(q, s2, eps)
            ahead = 0 if done else q[s2, a2]
            q[s, a] = q[s, a] + lr * (r + discount * ahead - q[s, a])
            if done:
                break
            s, a = s2, a2
    return q


if __name__ == "__main__":
    print(train(gymnasium.make("CliffWalking-v1")).round(1))
