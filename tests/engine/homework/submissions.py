"""Homework, right and wrong. Each is one of the scripts beside this file, with a few edits."""

from pathlib import Path
from typing import NamedTuple

Q, SARSA, EXPECTED = "q-learning", "sarsa", "expected-sarsa"


class Submission(NamedTuple):
    script: str
    against: str
    edits: dict = {}
    mistake: str | None = None
    line: str | None = None  # text from the line that is to be blamed
    says: str = ""

    @property
    def text(self):
        text = (Path(__file__).with_name("scripts") / f"{self.script}.py").read_text(encoding="utf-8")
        for old, new in self.edits.items():
            assert old in text, old
            text = text.replace(old, new)
        return text

    def write(self, path):
        path.write_text(self.text, encoding="utf-8")
        return path


def right(script, against, says, edits=None):
    return Submission(script, against, edits or {}, says=says)


LAKE, CLIFF, LISTS = "Q[state, action] +=", "q[s, a] =", "table[here][move] ="
RULE_MAX, RULE_NEW = "q[step.next_state].max()", "return old + step.alpha"
RULE_SARSA = {RULE_MAX: "q[step.next_state][step.next_action]"}
RULE_MEAN = {RULE_MAX: f"(1 - step.epsilon) * {RULE_MAX} + step.epsilon * q[step.next_state].mean()"}
EVALUATION = """
for _ in range(50):
    state, done = env.reset()[0], False
    while not done:
        state, _, terminated, truncated, _ = env.step(int(Q[state].argmax()))
        done = terminated or truncated
"""
BOTH = """    other = gymnasium.make("CliffWalking-v1")
    first = train(other, lr=0.3)
    OFF_POLICY = True
    second = train(other, lr=0.7)
    print("""
MASKED = {
    "random.randrange(6)": "env.action_space.sample(info['action_mask'])",
    "int(self.q_values[obs].argmax())": "int(np.where(info['action_mask'], self.q_values[obs], -np.inf).argmax())",
    "[next_obs].max()": "[next_obs][info['action_mask'] == 1].max()",
}

RIGHT = {
    "array in a global": right("lake", Q, "α 0.1 and γ 0.95"),
    "array in a local": right("cliff", SARSA, "α 0.5 and γ 0.9,"),
    "dict of arrays in an attribute": right("taxi", Q, "α 0.2 and γ 0.99"),
    "lists beside a table of counts": right("lists", Q, "α 0.25 and γ 0.98"),
    "dict of pairs": right("pairs", SARSA, "α 0.3 and γ 0.9,"),
    "float32 by row and column, with epsilon decaying": right("expected", EXPECTED, "α 0.4 and γ 0.95"),
    "updates a move late": right("late", SARSA, "α 0.3 and γ 0.97"),
    "a gridtui level and random first values": right("level", Q, "α 0.2 and γ 0.9,"),
    "float32, then greedy trials": right(
        "lake", Q, "α 0.1 and γ 0.95", {"space.n))": "space.n), np.float32)", 'wins")\n': 'wins")\n' + EVALUATION}
    ),
    "alpha decays by episode": right(
        "lake", Q, "α falling and γ 0.95", {"    wins +=": "    alpha *= 0.998\n    wins +="}
    ),
    "alpha decays by move": right(
        "cliff",
        SARSA,
        "α falling and γ 0.9,",
        {"            if done:": "            lr *= 0.9995\n            if done:"},
    ),
    "alpha is 1/n": right(
        "lists", Q, "α 1/n and γ 0.98", {"        best =": "        ALPHA = 1 / visits[here][move]\n        best ="}
    ),
    "no discount": right("cliff", SARSA, "γ 1,", {"discount=0.9": "discount=1.0"}),
    "rewards of its own": right(
        "lake",
        Q,
        "rewards of its own",
        {"        done = t": "        if terminated and not reward:\n            reward = -1\n        done = t"},
    ),
    "takes a cut for an end": right(
        "taxi",
        Q,
        "step limit",
        {
            "agent.update(obs, action, reward, terminated": "agent.update(obs, action, reward, terminated or truncated",
            "np.zeros": "np.ones",
        },
    ),
    "action masks": right("taxi", Q, "α 0.2 and γ 0.99", MASKED),
    "dict of dicts": right(
        "lists",
        Q,
        "α 0.25",
        {
            "[[0.0] * 4 for _ in range(48)]": "{s: dict.fromkeys(range(4), 0.0) for s in range(48)}",
            "row.index(max(row))": "max(row, key=row.get)",
            "max(table[there])": "max(table[there].values())",
        },
    ),
    "optimistic and greedy": right(
        "pairs",
        SARSA,
        "α 0.3",
        {"), 0.0)": "), 1.0)", "Q.get((after, then), 1.0)": "(0 if terminated else Q.get((after, then), 1.0))"},
    ),
    "trains two rules in turn": right(
        "cliff",
        Q,
        "α 0.7",
        {
            "q[s2, a2]": "q[s2].max() if OFF_POLICY else q[s2, a2]",
            "    print(": BOTH,
            "rng = ": "OFF_POLICY = False\nrng = ",
        },
    ),
    "rule": right("rule", Q, "Q-learning"),
    "rule for SARSA": right("rule", SARSA, "SARSA", RULE_SARSA),
    "rule for Expected SARSA": right("rule", EXPECTED, "Expected SARSA", RULE_MEAN),
    "rule in place": right("rule", Q, "Q-learning", {RULE_NEW: "q[step.state, step.action] += step.alpha"}),
    "rule in float32": right(
        "rule",
        Q,
        "Q-learning",
        {"def": "from numpy import float32\ndef", "old + step.alpha": "float32(old) + float32(step.alpha)"},
    ),
    "rule that decays alpha": right(
        "rule",
        Q,
        "Q-learning",
        {"def": "calls = []\ndef", RULE_NEW: "calls.append(1)\n    return old + step.alpha / (1 + len(calls) / 100)"},
    ),
}

WRONG = {
    "max in SARSA": Submission(
        "cliff", SARSA, {"q[s2, a2]": "q[s2].max()"}, "max-for-next-action", CLIFF, "See also line 21"
    ),
    "SARSA for Q-learning": Submission("cliff", Q, {}, "next-action-for-max", CLIFF),
    "Q-learning for Expected SARSA": Submission("lake", EXPECTED, {}, "other-rule", LAKE),
    "Expected SARSA for SARSA": Submission("expected", SARSA, {}, "other-rule", "Q[cell][a] +="),
    "drawn twice": Submission(
        "cliff", SARSA, {"s, a = s2, a2": "s, a = s2, choose(q, s2, eps)"}, "next-action-drawn-twice", CLIFF
    ),
    "drawn twice in a dict": Submission(
        "pairs", SARSA, {"= after, then\n": "= after, policy(after)\n"}, "next-action-drawn-twice", "Q[state, action] ="
    ),
    "argmax": Submission("lake", Q, {"np.max(": "np.argmax("}, "argmax-for-max", LAKE),
    "argmax in a method": Submission(
        "taxi", Q, {"[next_obs].max()": "[next_obs].argmax()"}, "argmax-for-max", "[action] +="
    ),
    "next state's cell": Submission(
        "lake", Q, {LAKE: "Q[next_state, action] +="}, "wrong-cell", "Q[next_state, action] +=", "next state"
    ),
    "next action's cell": Submission(
        "cliff", SARSA, {CLIFF: "q[s, a2] ="}, "wrong-cell", "q[s, a2] =", "another action"
    ),
    "whole row": Submission("cliff", SARSA, {CLIFF: "q[s] ="}, "wrong-cell", "q[s] =", "whole row"),
    "old value not subtracted": Submission("lake", Q, {" - Q[state, action])": ")"}, "old-value-not-subtracted", LAKE),
    "old value dropped": Submission("cliff", SARSA, {"= q[s, a] + lr": "= lr"}, "old-value-dropped", CLIFF),
    "old value added twice": Submission(
        "lists",
        Q,
        {LISTS: "table[here][move] +=", "range(20)": "range(1)", "while not finished": "for _ in range(60)"},
        "old-value-added-twice",
        "table[here][move] +=",
    ),
    "bracket round the old value": Submission(
        "cliff", SARSA, {"ahead - q[s, a])": "(ahead - q[s, a]))"}, "misplaced-bracket", CLIFF
    ),
    "error the wrong way": Submission("taxi", Q, {"[action] +=": "[action] -="}, "wrong-sign", "[action] -="),
    "best starts from 0": Submission(
        "lists",
        Q,
        {
            "max(table[there])": "max(0, *table[there])",
            "[[0.0]": "[[1.0]",
            "GAMMA * best": "GAMMA * best * (not finished)",
        },
        "clipped-at-zero",
        LISTS,
    ),
    "looks at the state it left": Submission(
        "lists", Q, {"max(table[there])": "max(table[here])"}, "looks-at-current-state", LISTS
    ),
    "same action ahead": Submission("cliff", SARSA, {"q[s2, a2]": "q[s2, a]"}, "same-action-ahead", CLIFF),
    "done the wrong way round": Submission(
        "taxi", Q, {"(not terminated)": "terminated"}, "no-look-ahead", "[action] +="
    ),
    "plain mean": Submission(
        "expected",
        EXPECTED,
        {"chances(Q[after], 0.5 / k) @ Q[after]": "Q[after].mean()"},
        "plain-mean",
        "Q[cell][a] +=",
    ),
    "ignores done": Submission(
        "level", Q, {"reward if terminated else ": ""}, "ignores-done", "q_table[state, action] +="
    ),
    "forgets gamma": Submission("lake", Q, {"gamma * ": ""}, "no-discount", LAKE),
    "forgets alpha": Submission("cliff", SARSA, {"lr * ": ""}, "no-step-size", CLIFF),
    "gamma written out": Submission("lake", Q, {"gamma * ": "0.8 * "}, "hard-coded-gamma", LAKE),
    "alpha and gamma swapped": Submission(
        "cliff", SARSA, {"lr * (r + discount": "discount * (r + lr"}, "alpha-gamma-swapped", CLIFF
    ),
    "rows are one list": Submission(
        "lists", Q, {"[[0.0] * 4 for _ in range(48)]": "[[0.0] * 4] * 48"}, "shared-rows", LISTS
    ),
    "table of integers": Submission("cliff", SARSA, {"(48, 4))": "(48, 4), int)"}, "integer-table", CLIFF),
    "state never advanced": Submission(
        "taxi", Q, {"obs, over = next_obs, ": "over = "}, "state-not-advanced", "[action] +="
    ),
    "leaves before the last update": Submission(
        "cliff",
        SARSA,
        {"            ahead =": "            if done:\n                break\n            ahead ="},
        "last-move-skipped",
        CLIFF,
    ),
    "leaves before the only reward": Submission(
        "lake",
        Q,
        {"        Q[state, action] +=": "        if done:\n            break\n        Q[state, action] +="},
        "last-move-skipped",
        LAKE,
    ),
    "table made in the loop": Submission(
        "cliff",
        SARSA,
        {"    q = np.zeros((48, 4))\n": "", "        s, _ =": "        q = np.zeros((48, 4))\n        s, _ ="},
        "table-reset",
        "q = np.zeros",
    ),
    "epsilon the wrong way round": Submission("cliff", SARSA, {"< eps": "> eps"}, "epsilon-reversed", "> eps"),
    "never explores": Submission(
        "lists", Q, {"random.random() < EPSILON": "random.randint(1, 100) < EPSILON"}, "never-explores", "< EPSILON"
    ),
    "explores three actions": Submission(
        "cliff", SARSA, {"integers(4)": "integers(3)", "eps=0.1": "eps=0.4"}, "action-never-explored", "integers(3)"
    ),
    "chooses the worst": Submission("cliff", SARSA, {"argmax": "argmin"}, "chooses-worst", "argmin"),
    "stuck on the first action": Submission(
        "lake", Q, {" or not Q[state].any()": "", "0.3": "0.01", "True": "False", "600": "30"}, "never-rewarded"
    ),
    "plays on after the end": Submission(
        "lake", Q, {"terminated or truncated": "truncated"}, "moves-after-the-end", "env.step"
    ),
    "squashes its error": Submission(
        "cliff",
        SARSA,
        {"(r + discount * ahead - q[s, a])": "np.tanh(r + discount * ahead - q[s, a])"},
        "no-rule-fits",
        CLIFF,
    ),
    "rounds": Submission(
        "cliff",
        SARSA,
        {"= q[s, a] + lr": "= round(q[s, a] + lr", "q[s, a])\n": "q[s, a]), 2)\n"},
        "rounds-values",
        CLIFF,
    ),
    "plans": Submission(
        "cliff",
        SARSA,
        {"            if done:": "            q[36, 0] -= 0.1\n            if done:"},
        "many-values",
        "q[36, 0]",
    ),
    "crashes": Submission(
        "lake", Q, {"state, _ = env.reset()": "state = env.reset()"}, "crash", "Q[state].any()", "IndexError"
    ),
    "does not parse": Submission("lake", Q, {"while not done:": "while not done"}, "syntax-error", "while not done"),
    "kills itself": Submission("lake", Q, {"wins = 0": "import os; os._exit(3)"}, "crash", says="status 3"),
    "no environment": Submission("rule", Q, {"def update": "def learn"}, "no-moves"),
    "rule with its own alpha": Submission("rule", Q, {"step.alpha": "0.5"}, "hard-coded-alpha", "return old"),
    "rule with its own gamma": Submission("rule", Q, {"step.gamma": "0.99"}, "hard-coded-gamma", "return old"),
    "rule with its own epsilon": Submission(
        "rule", EXPECTED, {RULE_MAX: RULE_MEAN[RULE_MAX].replace("step.epsilon", "0.1")}, "hard-coded-epsilon"
    ),
    "rule without gamma": Submission("rule", Q, {"step.gamma * ": ""}, "no-discount"),
    "rule that clips": Submission("rule", Q, {RULE_MAX: f"max(0, {RULE_MAX})"}, "clipped-at-zero"),
    "rule that ignores done": Submission("rule", Q, {"0 if step.done else ": ""}, "ignores-done"),
    "SARSA rule that ignores done": Submission(
        "rule", SARSA, {"0 if step.done else ": "", **RULE_SARSA}, "ignores-done"
    ),
    "rule with max for SARSA": Submission("rule", SARSA, {}, "max-for-next-action"),
    "rule that writes the row": Submission(
        "rule", Q, {RULE_NEW: "q[step.state] += step.alpha"}, "wrong-cell", "q[step.state] +="
    ),
    "rule that returns nothing": Submission("rule", Q, {"return ": "new = "}, "crash", says="returned None"),
}
