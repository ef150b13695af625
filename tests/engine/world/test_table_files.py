import gymnasium
import numpy as np
import pytest

import engine
from engine.run.saved import load_run, save_run
from tests.engine.runs import bits

LAKE = "left,down,right,up"
CORRIDOR = engine.parse("S..G", gamma=0.5, step=0, tiles={"G": {"reward": 8}})


def value_iteration(name, gamma):
    """On Gymnasium's own table, in its own numbering."""
    table = gymnasium.make(name).unwrapped.P
    q = np.zeros((len(table), len(table[0])))
    for _ in range(300 if "Lake" in name else 25):
        best = q.max(axis=1).tolist()
        q[:] = [
            [sum(p * (r + gamma * best[s] * (not ends)) for p, s, r, ends in outs) for outs in moves.values()]
            for moves in table.values()
        ]
    return q


def test_gymnasiums_lake_table_is_best_only_in_its_own_order(tmp_path):
    np.save(path := tmp_path / "q.npy", value_iteration("FrozenLake-v1", 0.99))
    with pytest.raises(engine.InputError, match=f"--actions {LAKE} is Gymnasium's"):
        engine.train("frozen-lake", q0=path, episodes=0)
    assert engine.train("frozen-lake", q0=path, episodes=0, actions=LAKE).greedy.regret == pytest.approx(0)
    assert not engine.train("frozen-lake", q0=path, episodes=0, actions="up,right,down,left").greedy.solved
    assert engine.solve("frozen-lake", follow=np.load(path).argmax(axis=1), actions=LAKE).success == pytest.approx(
        14 / 17
    )


def test_gymnasiums_taxi_table_earns_its_known_return():
    q = value_iteration(max(name for name in gymnasium.registry if name.startswith("Taxi-")), 1)
    exact = engine.solve("taxi", follow=q, actions="down,up,right,left,pickup,drop-off")
    assert exact.start_value == pytest.approx(7.93)


def test_a_run_goes_on_from_its_own_grid_of_q_values():
    first = engine.train("cliff", episodes=20)
    np.testing.assert_array_equal(engine.train("cliff", q0=first.q, episodes=0).q, first.q)
    assert engine.train("cliff", q0=engine.solve("cliff").q, epsilon=0, episodes=2).returns.tolist() == [-13, -13]


@pytest.mark.parametrize("text", [">>>G", "→ → → G\n", "S→,>,>,", "\ufeff  >>>\u00b7\r\n\r\n"])
def test_arrows_are_read_as_people_write_them(text, tmp_path):
    (path := tmp_path / "policy.txt").write_text(text, encoding="utf-8")
    assert engine.solve(CORRIDOR, follow=path).start_value == 2


def test_a_cell_without_an_arrow_acts_at_random(tmp_path):
    (path := tmp_path / "policy.txt").write_text("S>>G")
    # V = 0.5 × (V × 3/4 + 4 × 1/4), as three moves in four stay put.
    assert engine.solve(CORRIDOR, follow=str(path)).start_value == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (np.zeros((5, 3)), {}, "its shape is 5 × 3; this level needs 4 × 4"),
        (np.full((4, 4), np.nan), {}, "a value at 0,0 is missing"),
        (np.array({0: [1]}), {}, "a dict or a pickle is not read"),
        (np.zeros((4, 4)), {"actions": "up,up,down,left"}, "each of the level's actions once"),
        (">>>G", {}, "this is a policy"),
        (">>G", {}, "line 1: this row does not have the level's 4 cells"),
        ("row,column,value\n0,0,1", {}, "no column called up"),
        ("row,column,value,up,right,down,left\n0,3,0,0,0,0,0", {}, "line 2: 0,3 is not a state"),
        ("row,column,value,up,right,down,left\n0,0,0,0,0,0,0", {}, "a value at 0,1 is missing"),
        ("row,column,value,up,right,down,left\n0,0,0,x", {}, "line 2: this row holds something other"),
    ],
)
def test_a_bad_table_is_explained(content, options, message, tmp_path):
    path = tmp_path / "table.npy"
    path.write_text(content) if isinstance(content, str) else np.save(path, content)
    with pytest.raises(engine.InputError, match=f"table.npy: .*{message}"):
        engine.train(CORRIDOR, q0=path, **options)


def test_a_level_cannot_name_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("q.npy", np.zeros((2, 4)))
    with pytest.raises(engine.InputError, match="q0 must be a number"):
        engine.parse('+++\n[learner]\nq0 = "q.npy"\n+++\nSG')


def test_a_saved_run_needs_neither_its_table_nor_its_policy_again(tmp_path):
    (policy := tmp_path / "policy.txt").write_text("S>>G")
    np.save(table := tmp_path / "q.npy", np.arange(16).reshape(4, 4))
    run = engine.train(CORRIDOR, agent="td", follow=policy, q0=table, episodes=3).run
    save_run(run, tmp_path / "run")
    policy.unlink(), table.unlink()
    resumed = load_run(tmp_path / "run")
    for one in (run, resumed):
        one.advance(50)
    assert bits(resumed.state) == bits(run.state) and resumed.state.settings == run.state.settings
    resumed.seek(0)
    assert resumed.state.values.tolist() == [3, 7, 11]
