import pytest

from engine.algorithms.registry import STUDENT
from engine.errors import InputError
from engine.isolation import StudentError
from engine.run.rule_process import Unanswered
from engine.run.run import Run
from engine.run.saved import load_run, save_run
from engine.run.student import load_rule
from engine.settings import settle
from engine.training import train
from tests.engine.runs import WORLDS, bits, settings_of
from tests.engine.solver.worlds import RIGHT, world_of

RULE = """import numpy as np

def ahead(row, step):
    return {}

def update(q, step):
    old = q[step.state, step.action]
    return old + step.alpha * (step.reward + step.gamma * ahead(q[step.next_state], step) - old)
"""
AHEAD = {
    "q-learning": "np.max(row)",
    "sarsa": "row[step.next_action]",
    "expected-sarsa": "(1 - step.epsilon) * row.max() + step.epsilon * row.mean()",
}
WORLD = WORLDS[0]
SETTINGS = settle(WORLD, {"agent": STUDENT.agent, "episodes": 20})


@pytest.fixture
def rule_of(tmp_path):
    def write_and_load(text, against=None):
        (tmp_path / "rule.py").write_text(text)
        return load_rule(tmp_path / "rule.py", against)

    return write_and_load


@pytest.mark.parametrize(("agent", "against"), [*zip(AHEAD, AHEAD, strict=True), ("sarsa", None)])
def test_a_right_rule_makes_the_built_in_rules_run(rule_of, agent, against):
    own = train(WORLD, SETTINGS, student=rule_of(RULE.format(AHEAD[agent]), against))
    built_in = train(WORLD, settings_of(WORLD, agent, episodes=20))
    assert own.difference is None and own.returns.tolist() == built_in.returns.tolist()
    assert own.run.state.q == pytest.approx(built_in.run.state.q)


def test_a_wrong_rule_stops_on_the_first_move_that_differs(rule_of):
    checked = train(WORLD, SETTINGS, student=rule_of(RULE.format(AHEAD["q-learning"]), "sarsa"))
    sarsa = Run(WORLD, settings_of(WORLD, "sarsa"))
    for _ in range(1000):
        before = sarsa.state.tables["q"].copy()
        sarsa.advance(1)
        (right,) = sarsa.state.updates
        if right.ahead_value != before[right.next_state].max():
            break
    wrong = checked.difference
    assert wrong.step == checked.steps == sarsa.step
    assert (wrong.ahead_value, wrong.error) == (right.ahead_value, right.error)
    assert wrong.target == pytest.approx(right.reward + 0.9 * before[right.next_state].max())


def test_without_against_any_rule_runs_and_its_target_is_inferred(rule_of):
    world = world_of("S.G")
    run = Run(world, settle(world, {"agent": STUDENT.agent}), student=rule_of("def update(q, step):\n    return 3"))
    run.drive(RIGHT)
    assert (run.state.q[0, RIGHT], run.state.updates[0].target) == (3, 6)


def test_an_exception_has_its_line_and_the_run_stands_before_that_move(rule_of):
    rule = rule_of(RULE.format("row.max() + 0 / (not step.done)"))
    run, straight = (Run(WORLD, SETTINGS, student=rule) for _ in range(2))
    for _ in range(2):
        with pytest.raises(StudentError, match=r"rule.py: line 4: ZeroDivisionError: .*0 / \(not step.done\)"):
            run.advance(1000)
    straight.advance(run.step)
    assert run.step == run.furthest > 0 and bits(run.state) == bits(straight.state)
    run.change(settings=settings_of(WORLD, "sarsa"))
    run.advance(1000, 3)
    assert run.state.now.episode == 3


def test_a_driven_move_that_fails_leaves_the_run_usable(rule_of):
    run = Run(WORLD, SETTINGS, student=rule_of(RULE.format("1 / (step.next_action != 1)")))
    run.drive(0)
    with pytest.raises(StudentError):
        run.drive(RIGHT)
    run.drive(0)
    assert run.state.tables["visits"].sum() == run.step == run.furthest


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("q[step.state] += 1", "line 1: update changed a value other than"),
        ("import os; os._exit(7)", "ended without warning, with status 7"),
        ("pass", "line 1: update returned None"),
        ("return q[step.state]", "update returned array"),
        ("return float('nan')", "update returned nan"),
        ("return 10 ** 400", "update returned 1000"),
        ("return q[step.state, step.action] * 1e30 + 1", r"within ±1e\+100"),
        ("raise SystemExit(3)", "line 2: SystemExit"),
    ],
)
def test_a_bad_update_is_explained(rule_of, body, message):
    with pytest.raises(StudentError, match=message):
        train(WORLD, SETTINGS, student=rule_of(f"def update(q, step):\n    {body}\n"))


@pytest.mark.parametrize(
    ("text", "against", "message"),
    [
        ("x = 1\ndef update(q, step)\n", None, "line 2, column 20: SyntaxError"),
        ("\nimport no_such_module", None, "line 2: ModuleNotFoundError"),
        ("x = 1", None, "it needs a function"),
        ("def update(q): pass", None, "it needs a function"),
        ("update = max", None, "it needs a function"),
        ("def update(q, step): pass", "sarsaa", "did you mean sarsa"),
    ],
)
def test_a_bad_file_is_explained(rule_of, text, against, message):
    with pytest.raises(InputError, match=message):
        rule_of(text, against)


def test_a_saved_run_never_names_the_rule_so_it_must_be_given_again(rule_of, tmp_path):
    rule, path = rule_of(RULE.format(AHEAD["sarsa"])), tmp_path / "own.gridrun"
    run = train(WORLD, SETTINGS, student=rule).run
    save_run(run, path)
    with pytest.raises(InputError, match="name that file again"):
        load_run(path)
    resumed = load_run(path, student=rule)
    run.advance(50)
    resumed.advance(50)
    assert bits(resumed.state) == bits(run.state)


@pytest.mark.parametrize(
    "returned",
    ["np.float32(new)", "np.array(new, dtype=np.float32)", "round(new, 6)", "round(new, 9)", "np.round(new, 6)"],
)
def test_a_right_rule_may_round(rule_of, returned):
    text = RULE.format("row.max()").replace("    return old +", "    new = old +") + f"    return {returned}\n"
    assert train(WORLD, SETTINGS, student=rule_of(text, "q-learning")).difference is None


def test_a_mistake_shows_however_small_the_rewards_are(rule_of):
    world = world_of("S..G", goal=1e-9, step=0, gamma=0.9)
    rule = rule_of(RULE.format("row.max() / step.gamma"), "q-learning")
    assert train(world, settle(world, {"agent": STUDENT.agent, "episodes": 5}), student=rule).difference


def test_each_rule_imports_the_module_beside_it(tmp_path):
    for name in ("1", "2"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "my_numbers.py").write_text(f"ANSWER = {name}")
        (tmp_path / name / "rule.py").write_text("import my_numbers\ndef update(q, step): return my_numbers.ANSWER")
    rules = [load_rule(tmp_path / name / "rule.py") for name in ("1", "2")]
    assert [train(WORLD, SETTINGS, student=rule).run.state.q.max() for rule in rules] == [1, 2]


COUNTING = "calls = []\ndef update(q, step):\n    calls.append(step)\n    return len(calls)"


def test_a_rule_with_a_state_of_its_own_shows_the_same_numbers_on_going_back(rule_of, tmp_path):
    rule = rule_of(COUNTING)
    run = Run(WORLD, SETTINGS, student=rule)
    run.advance(100)
    for step in (99, 7, 100, 101, 50):
        run.seek(step)
        assert run.state.updates[0].new == step
    save_run(run, tmp_path / "run")
    resumed = load_run(tmp_path / "run", student=rule)
    resumed.seek(70)
    again = Run(WORLD, SETTINGS, student=rule)
    again.advance(3)
    assert (resumed.state.updates[0].new, again.state.updates[0].new) == (70, 3)


def test_a_new_future_asks_the_rule_again_and_leaves_the_old_one_whole(rule_of):
    run = Run(WORLD, SETTINGS, student=rule_of(COUNTING))
    run.advance(10)
    old = run.fork()
    run.seek(0)
    run.drive(RIGHT)
    old.seek(1)
    assert (run.state.updates[0].new, old.state.updates[0].new) == (11, 1)


@pytest.mark.parametrize("ending", ["", "return q", "return q[step.state, step.action]"])
def test_a_rule_may_write_in_place(rule_of, ending):
    text = RULE.format("row.max()").replace("return old +", "q[step.state, step.action] +=") + f"    {ending}\n"
    assert train(WORLD, SETTINGS, student=rule_of(text, "q-learning")).difference is None


def test_after_going_back_the_rule_sees_the_table_as_it_was(rule_of):
    run = Run(WORLD, SETTINGS, student=rule_of("def update(q, step):\n    return q.max() + 1"))
    run.advance(10)
    run.seek(0)
    run.drive(RIGHT)
    assert run.state.q.max() == 1


def test_a_screen_never_waits_for_a_slow_rule_and_asks_it_once(rule_of, tmp_path):
    gate = tmp_path / "gate"
    wait = f"    import os\n    while not os.path.exists({str(gate)!r}): pass\n    return"
    run = Run(WORLD, SETTINGS, student=rule_of(COUNTING.replace("    return", wait)), waits=False)
    for _ in range(2):
        with pytest.raises(Unanswered):
            run.advance(1)
    assert run.step == 0 and run.student.is_at_work
    gate.touch()
    run.student.ask.waits = True
    run.advance(1)
    assert run.state.updates[0].new == 1
