import pytest

from tests.tui.waiting import lasting_notifications  # noqa: F401

# One move to the right pays 10 and one to the left pays 1. Only optimism makes a greedy agent try both.
OWN_STAGE = """\
+++
name = "Two [b]doors"
step = 0
wall_moves = false

[tiles]
1 = { kind = "goal", reward = 1 }

[learner]
policy = "greedy"
alpha = 1
episodes = 10

[stage]
briefing = "Pick a door [/x]."
watch = "The two numbers."
lesson = "Optimism explores."
measure = "late-return"
stars = [3, 8, 10]
runs = 50
solution = { q0 = 20 }
knobs = { q0 = [0, 0.5, 20] }
+++
1SG
"""


@pytest.fixture
def own_stage(tmp_path, monkeypatch):
    """Named like the campaign's first stage, in the current folder."""
    path = tmp_path / "01-one-update.txt"
    path.write_text(OWN_STAGE)
    monkeypatch.chdir(tmp_path)
    return path
