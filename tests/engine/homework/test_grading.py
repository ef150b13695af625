import pytest

from engine.algorithms.registry import AGENTS
from engine.homework.grading import grade, submissions
from tests.engine.homework.submissions import RIGHT, WRONG, Submission


def graded(submission, folder, **options):
    return grade(submission.write(folder / "homework.py"), AGENTS[submission.against], **options)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_submission_passes(name, tmp_path):
    result = graded(RIGHT[name], tmp_path)
    assert (result.mistake, result.rule) == (None, RIGHT[name].against), result.message
    assert RIGHT[name].says in result.message


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_submission_has_its_mistake_named(name, tmp_path):
    submission = WRONG[name]
    result = graded(submission, tmp_path)
    assert result.mistake == submission.mistake and submission.says in result.message, result.message
    if submission.line:
        assert submission.line in submission.text.splitlines()[result.line - 1]
        assert f"Line {result.line}" in result.message


@pytest.mark.parametrize("text", ["while True: print('.')", "def update(q, step):\n    while True: pass"])
def test_an_endless_loop_runs_out_of_time(text, tmp_path):
    (tmp_path / "homework.py").write_text(text)
    assert grade(tmp_path / "homework.py", AGENTS["sarsa"], timeout=0.5).mistake == "timeout"


def test_the_table_can_be_named(tmp_path):
    both = Submission(
        "lake",
        "q-learning",
        {
            "wins = 0": "wins, Q2 = 0, Q.copy()",
            "        state = n": "        Q2[state, action] -= 0.5\n        state = n",
        },
    )
    assert graded(both, tmp_path).mistake == "several-tables"
    assert graded(both, tmp_path, table="Q").passed
    assert "No table called R" in graded(both, tmp_path, table="R").message


def test_a_script_may_learn_in_a_module_beside_it(tmp_path):
    WRONG["drawn twice"].write(tmp_path / "levels.py")
    (tmp_path / "main.py").write_text("import gymnasium, levels\nlevels.train(gymnasium.make('CliffWalking-v1'))")
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "other.py").touch()
    assert submissions([tmp_path]) == [tmp_path / "main.py"]
    assert grade(tmp_path / "main.py", AGENTS["sarsa"]).message.startswith("Line 22 of levels.py: The target uses one")
