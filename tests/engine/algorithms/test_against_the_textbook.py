"""Every rule makes exactly the updates of a plain learner that was written apart from it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.events import ENDED, TRUNCATED
from engine.runtime.recording import FIRST_HALF
from tests.engine.algorithms.textbook import Move, Textbook
from tests.engine.runs import WORLDS, compiled_run_of

LEARNERS = {
    "q-learning": lambda book, moves, _: book.q_learning(moves),
    "sarsa": lambda book, moves, _: book.sarsa(moves),
    "td": lambda book, moves, _: book.sarsa(moves),
    "expected-sarsa": lambda book, moves, _: book.expected_sarsa(moves),
    "double-q": lambda book, moves, made: book.double_q(moves, [updates[0].kind - FIRST_HALF for updates in made]),
    "q-learning:planning=3": lambda book, moves, made: book.dyna_q(
        moves, [[(update.state, update.action) for update in updates[1:]] for updates in made]
    ),
    "sarsa:n=3": lambda book, moves, _: book.n_step(moves, 3),
    "td:n=4": lambda book, moves, _: book.n_step(moves, 4),
    "monte-carlo": lambda book, moves, _: book.monte_carlo(moves),
    "monte-carlo:follow=random": lambda book, moves, _: book.monte_carlo(moves),
    "sarsa:lambda=0.4": lambda book, moves, _: book.traces(moves, 0.4),
    "td:lambda=0.8": lambda book, moves, _: book.traces(moves, 0.8),
    "q-learning:lambda=0.9": lambda book, moves, _: book.traces(moves, 0.9, watkins=True),
}


def play(run, count):
    """Its moves, and the updates that each made."""
    moves, made = [], []
    for _ in range(count):
        run.advance(1)
        moved, updates = run.state.moved, run.state.updates
        ended, last = bool(moved.events & ENDED), bool(moved.events & (ENDED | TRUNCATED))
        ahead = updates[0].ahead_action if updates else None
        if run.state.settings.agent == "sarsa" and moves and not moves[-1].last and moves[-1].a2 is not None:
            assert moved.action == moves[-1].a2, "SARSA must take the action that it learnt from"
        moves.append(Move(moved.state, moved.action, moved.reward, moved.next_state, ahead, ended, last))
        made.append(updates)
    return moves, made


@pytest.mark.parametrize("spec", LEARNERS)
@settings(derandomize=True, deadline=None, max_examples=8, database=None)
@given(world=st.sampled_from([WORLDS[0], *WORLDS[2:]]), seed=st.integers(0, 10**9), limit=st.sampled_from([9, 200]))
def test_the_updates_are_the_same_to_the_last_bit(spec, world, seed, limit):
    run = compiled_run_of(world, spec, alpha=0.3, seed=seed, max_steps=limit)
    moves, made = play(run, 250)
    book = Textbook(0.3, world.gamma, 0.1, run.state.settings.predicts)
    ours = [(update.state, update.action, update.new) for updates in made for update in updates]
    assert ours == list(LEARNERS[spec](book, moves, made))
    assert ours or not any(move.terminal for move in moves)
