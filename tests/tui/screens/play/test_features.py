"""What the screen shows of features, queues, bonuses, budgets in moves and the curves."""

import numpy as np
import pytest

from tests.tui.game import playing

FIELD = "+++\ngamma = 0.5\n+++\nS...\n....\n....\n...G\n"
CORRIDOR = "+++\ngamma = 0.5\nstep = 0\n[tiles]\nG = { reward = 1 }\n+++\nS...G\n"
LARGE = 160, 60


def lit(game):
    scene = game.screen.view.boards[0].scene
    return [dict(zip(map(tuple, tint.cells.tolist()), tint.strengths.tolist(), strict=True)) for tint in scene.tints]


async def test_an_update_shows_a_weight_and_lights_the_cells_that_share_it():
    async with playing(FIELD, LARGE, agents=["q-learning:features=tiles:2"], reduced_motion=True) as game:
        await game.press("d", "right")
        assert "w₁(→) ← w₁ + α/2 × (r + γ × max Q(s′) − Q) × x₁" in game.prose
        assert "-0.25 ← 0 + 0.25 × (-1 + 0.5 × 0 − 0) × 1" in game.prose
        assert "2 weights like this move Q from 0 to -0.5, and 3 other cells (lit)." in game.prose
        [cells] = lit(game)
        assert cells.keys() == {(0, 0), (0, 1), (1, 0), (1, 1)} and cells[0, 0] > cells[0, 1] == cells[1, 1]


async def test_why_names_the_neighbour():
    async with playing(FIELD, agents=["q-learning:features=tiles:2"]) as game:
        await game.press("d", "right", "d", "down", "y")
        await game.until(lambda: "Never updated" in game.text)
        await game.press("right")
        await game.until(lambda: "50% of 0,0's update" in game.text)
        assert "because a neighbour was updated" in game.text


async def test_the_overlay_goes_round_the_features_of_a_cell():
    async with playing(FIELD, agents=["q-learning:features=tiles:2"]) as game:
        shown = []
        for _ in range(3):
            await game.press("F")
            shown.append(np.flatnonzero(game.screen.view.boards[0].scene.numbers.values).tolist())
        assert shown == [[0, 1, 4, 5], [0], [0, 1, 4, 5]] and "tiling 1's tile at 0,0" in game.text
    async with playing(FIELD) as game:
        await game.press("F")
        assert "keeps a table" in game.text


async def test_the_error_has_two_parts():
    # The random policy is worth 1/3 and 2/3 here, and one block can only hold their mean.
    walk = "+++\ngamma = 1\nstep = 0\nwall_moves = false\n[tiles]\nG = { reward = 1 }\nH = { reward = 0 }\n+++\nHS.G\n"
    async with playing(walk, agents=["td:features=blocks:4"]) as game:
        game.screen.view.overlays.values = "not yet learnt"
        await game.press("v")
        await game.until(lambda: "RMS error 0.527: 0.5 not yet learnt, 0.167 beyond blocks:4" in game.prose)
        await game.frame()
        assert game.screen.view.boards[0].scene.numbers.values_at(np.arange(2)) == pytest.approx([1 / 6, 1 / 6])


async def test_divergence_stops_the_run_and_is_explained():
    async with playing("cliff", agents=["q-learning:features=polynomial:1:alpha=1:epsilon=1"]) as game:
        game.session.trainer.run.learner.compile()
        await game.press("t")
        await game.until(lambda: "Diverged" in game.text and "feed on themselves" in game.prose)
        step = game.session.trainer.run.step
        await game.press("n", "e", "space")
        assert game.session.trainer.run.step == step
        await game.press("b")
        assert not game.session.trainer.state.has_diverged


async def test_the_queue_is_listed_and_lit_behind_the_updates():
    async with playing(
        CORRIDOR, LARGE, agents=["prioritized-sweeping:planning=2:alpha=1"], reduced_motion=True
    ) as game:
        await game.press("d", "right")
        assert "the queue is empty" in game.text
        await game.press("right", "right", "right")
        assert "From the queue: 0,3 →, then 1 more (lit). 1 still queued: 0,1 → 0.25" in game.prose
        assert [set(cells) for cells in lit(game)] == [{(0, 1)}, {(0, 2), (0, 3)}]


async def test_the_inspector_gives_each_actions_bonus():
    async with playing(CORRIDOR, LARGE, agents=["q-learning:bonus=3"]) as game:
        await game.press("d", "right")
        assert (game.text.count("+ 3.00"), game.text.count("+ 1.50")) == (3, 1)


async def test_a_budget_in_moves_ends_the_run_and_is_granted_again():
    async with playing(CORRIDOR, (120, 36), agents=["q-learning:steps=50"]) as game:
        await game.press("E")
        assert "Step 50 of 50" in game.text and "Reward so far" in game.text
        await game.press("n")
        assert "Step 51 of 100" in game.text


async def test_the_curve_of_an_action():
    async with playing(CORRIDOR, (120, 36)) as game:
        await game.press("E", "C", "C")
        await game.until(lambda: "right at 0,0" in game.text and "100┤" in game.text)
