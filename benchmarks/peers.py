"""Q-learning as other tools do it: a Gymnasium loop, a tight plain-Python loop, and JAX.

Each breaks ties at random, as gridtui does, and returns its Q-table so that its learning can be checked.
"""

import math
import os
import random
from bisect import bisect_right
from functools import partial

import numpy as np

ALPHA, EPSILON = 0.25, 0.1
STEP_LIMIT = 200
CORES = os.cpu_count()
# One device for each core, and each loop compiled whole instead of dispatched an operation at a time.
XLA_FLAGS = (
    f"--xla_force_host_platform_device_count={CORES} "
    "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=100000000"
)


def tables_of(world):
    """By state, action and outcome. These levels have the same slip everywhere, and one start if they have cliffs."""
    start = int(world.starts[0])
    return np.where(world.next_state < 0, start, world.next_state), world.reward, np.cumsum(world.chance[0])[:-1], start


def gymnasium_loop(env, gamma, moves):
    rng, q = np.random.default_rng(0), np.zeros((env.observation_space.n, env.action_space.n))
    state, _ = env.reset(seed=0)
    for _ in range(moves):
        row = q[state]
        options = range(len(row)) if rng.random() < EPSILON else np.flatnonzero(row == row.max())
        action = int(options[int(rng.random() * len(options))])
        after, reward, ended, cut, _ = env.step(action)
        row[action] += ALPHA * (reward + (0 if ended else gamma * q[after].max()) - row[action])
        state = env.reset()[0] if ended or cut else after
    return q


def python_loop(world, moves):
    after_of, reward_of, thresholds, start = tables_of(world)
    by_state = zip(after_of.tolist(), reward_of.tolist(), strict=True)
    outcomes = [[list(zip(*pair, strict=True)) for pair in zip(*rows, strict=True)] for rows in by_state]
    thresholds, gamma, end, uniform = thresholds.tolist(), world.gamma, world.end, random.Random(0).random
    q, state = [[0.0] * 4 for _ in range(end + 1)], start
    for _ in range(moves):
        row = q[state]
        if uniform() < EPSILON:
            action = int(uniform() * 4)
        elif row.count(best := max(row)) == 1:
            action = row.index(best)
        else:
            ties = [action for action in range(4) if row[action] == best]
            action = ties[int(uniform() * len(ties))]
        after, reward = outcomes[state][action][bisect_right(thresholds, uniform()) if thresholds else 0]
        row[action] += ALPHA * (reward + gamma * max(q[after]) - row[action])
        state = start if after == end else after
    return np.array(q)


def jax_table(world):
    """The first parameters, how to read a state's row of values from them, and how to add to one value."""
    import jax
    import jax.numpy as jnp

    def add(q, state, action, row, change):
        return jax.lax.dynamic_update_slice(q, (row[action] + change)[None, None], (state, action))

    return jnp.zeros((world.end + 1, world.action_count), jnp.float32), lambda q, state: q[state], add


def jax_sparse(basis, scatters):
    """Binary features, as tiles are: only the weights of the active ones are touched."""
    import jax
    import jax.numpy as jnp

    active, scale = jnp.asarray(basis.active, jnp.int32), 1 / basis.largest

    def read(weights, state):
        return sum(weights[feature] for feature in active[state])

    def add(weights, state, action, row, change):
        if scatters:
            return weights.at[active[state], action].add(scale * change, unique_indices=True, mode="promise_in_bounds")
        for feature in active[state]:
            new = weights[feature, action] + scale * change
            weights = jax.lax.dynamic_update_slice(weights, new[None, None], (feature, action))
        return weights

    return jnp.zeros((basis.count + 1, 4), jnp.float32), read, add


def jax_dense(basis, masks):
    """Features that every state has, looked up and not worked out again. Weights are by action."""
    import jax
    import jax.numpy as jnp

    amounts, scale = jnp.asarray(basis.amounts[:, : basis.count], jnp.float32), 1 / basis.largest

    def add(weights, state, action, row, change):
        step = scale * change * amounts[state]
        if masks:
            return weights + jnp.where(jnp.arange(4)[:, None] == action, step, 0)
        return jax.lax.dynamic_update_slice(weights, (weights[action] + step)[None], (action, 0))

    return jnp.zeros((4, basis.count), jnp.float32), lambda weights, state: (weights * amounts[state]).sum(1), add


def jax_programs(world, moves, seeds, basis=None):
    """Compiled ways of doing the work, by name. The benchmark keeps the fastest."""
    os.environ.setdefault("XLA_FLAGS", XLA_FLAGS)
    if basis is None:
        forms = {"table": jax_table(world)}
    elif basis.is_binary:
        forms = {"scatter": jax_sparse(basis, True), "slices": jax_sparse(basis, False)}
    else:
        forms = {"mask": jax_dense(basis, True), "slice": jax_dense(basis, False)}
    return {
        f"{form}, {way}": program
        for form, values in forms.items()
        for way, program in jax_ways(world, moves, seeds, *values).items()
    }


def jax_ways(world, moves, seeds, blank, read, add):
    import jax
    import jax.numpy as jnp

    after_of, reward_of, thresholds, start = tables_of(world)
    after_of, reward_of = jnp.asarray(after_of), jnp.asarray(reward_of, jnp.float32)
    actions, rows, starts = world.action_count, math.lcm(*range(1, world.action_count + 1)), jnp.asarray(world.starts)
    # By the set of best actions and a number below `rows`: one of them, each as often.
    tied = [[action for action in range(actions) if bits >> action & 1] or [0] for bits in range(1 << actions)]
    pick = jnp.asarray([[best[number % len(best)] for number in range(rows)] for best in tied])

    def move(carry, bits):
        # The row is carried, and read after the write, or XLA would copy the whole table at every move.
        q, state, row, length = carry
        explores, number, drift = (bits & 1023) < round(1024 * EPSILON), (bits >> 10 & 2047) * rows >> 11, bits >> 21
        best = row.max()
        ties = sum((row[action] == best).astype(jnp.int32) << action for action in range(actions))
        action = pick[jnp.where(explores, (1 << actions) - 1, ties), number]
        outcome = sum((drift >= round(2048 * threshold)).astype(jnp.int32) for threshold in thresholds)
        after = after_of[state, action, outcome]
        target = reward_of[state, action, outcome] + world.gamma * read(q, after).max()
        q = add(q, state, action, row, ALPHA * (target - row[action]))
        if len(starts) == 1:
            state = jnp.where(after == world.end, start, after)
        else:  # as on Taxi, which has a step limit too, and no drift to spend these bits on
            is_over = (after == world.end) | (length + 1 >= STEP_LIMIT)
            state, length = (
                jnp.where(is_over, starts[drift * len(starts) >> 11], after),
                jnp.where(is_over, 0, length + 1),
            )
        return (q, state, read(q, state), length), None

    def run(key):
        # One draw of 32 bits decides a whole move.
        first = blank, jnp.int32(start), jnp.zeros(actions, jnp.float32), jnp.int32(0)
        return jax.lax.scan(move, first, jax.random.bits(key, (moves,)))[0][0]

    keys = jax.random.split(jax.random.key(0), seeds)
    programs = {"jit": (jax.jit(run), keys[0])}
    if seeds > 1:
        shared_out = keys.reshape(CORES, -1)
        programs = {
            "vmap": (jax.jit(jax.vmap(run)), keys),
            "vmap on each core": (jax.pmap(jax.vmap(run)), shared_out),
            "scan over seeds on each core": (jax.pmap(partial(jax.lax.map, run)), shared_out),
        }
    return {
        name: partial(lambda program, keys: program(keys).block_until_ready(), *pair) for name, pair in programs.items()
    }
