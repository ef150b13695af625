import re
from pathlib import Path

import pytest

from engine.campaign.attempt import Attempt
from engine.campaign.challenges import Tune
from engine.campaign.checking import check_stage
from engine.campaign.measures import MEASURES
from engine.campaign.stage_table import read_stage
from engine.campaign.table import EXAMPLES
from engine.campaign.trial import StageTrial
from engine.campaign.words import WORDS
from engine.errors import InputError
from engine.level.reading import load_level, read_level

GUIDE = (Path(__file__).parents[3] / "docs" / "stages.md").read_text(encoding="utf-8")
# One way to go and nothing left to chance: after k episodes V is 1 - (1 - alpha)^k.
TEXT = """+++
wall_moves = false
[tiles]
G = { reward = 1 }
[learner]
agent = "td"
alpha = 0.25
episodes = 2
[stage]
briefing = '''Two
lines.\t'''
watch = "The \\u001b[31mcell."
lesson = "Done."
measure = "error"
stars = [0.6, 0.25, 0.1]
runs = 3
solution = { alpha = 1 }
[stage.knobs]
alpha = [0.1, 0.25, 0.5, 1]
+++
SG
"""


def load(text=TEXT):
    [only] = read_stage(read_level(text)).rounds
    return only


def test_a_level_without_the_table_is_no_stage():
    assert read_stage(load_level("cliff")) is None


def test_the_words_of_a_stage():
    one = load()
    assert (one.briefing, one.watch, one.predict) == ("Two lines.", "The [31mcell.", False)
    assert one.goal == "For three stars, get an RMS error of at most 0.100 after 2 episodes, across 3 runs."
    assert one.describe(0.25) == "an RMS error of 0.250 after 2 episodes"
    assert one.challenge(Tune).start == {"alpha": 0.25}


@pytest.mark.parametrize(("alpha", "error", "stars"), [(0.1, 0.81, 0), (0.25, 0.5625, 1), (0.5, 0.25, 2), (1, 0, 3)])
def test_scores_by_hand(alpha, error, stars):
    assert load().play(Attempt({"alpha": alpha})) == (pytest.approx(error), stars)


def test_a_score_is_judged_as_it_is_shown():
    assert MEASURES["solved"].meets(0.8975, 0.9) and not MEASURES["solved"].meets(0.8925, 0.9)
    assert MEASURES["return"].show(-0.01) == "0.0"


def test_a_share_reads_100_percent_only_if_every_run_counts():
    solved = MEASURES["solved"]
    assert (solved.show(799 / 800), solved.show(1.0)) == ("99%", "100%")
    assert solved.meets(799 / 800, 0.99) and not solved.meets(799 / 800, 1.0)


@pytest.mark.parametrize("knobs", [{"alpha": 0.3}, {"episodes": 100}])
def test_only_the_offered_knobs_can_be_turned(knobs):
    with pytest.raises(InputError, match="does not offer"):
        load().setup(Attempt(knobs))


def test_a_cancelled_trial_earns_nothing():
    trial = StageTrial((one := load()).setup(Attempt()), 3)
    trial.cancel()
    with pytest.raises(InputError, match="stopped"):
        one.score(trial)


@pytest.mark.parametrize(("name", "start", "solved"), [("edge", -62.61, -27.4348), ("one-update", -5.088, 2.235)])
def test_a_released_stage_file_scores_as_it_did(name, start, solved):
    [one] = read_stage(load_level(Path(__file__).with_name("fixtures") / f"stage-1-{name}.txt")).rounds
    assert one.play(Attempt()) == (pytest.approx(start), 0)
    assert one.play(one.solution) == (pytest.approx(solved, abs=1e-4), 3)


KNOB = "alpha = [0.1, 0.25, 0.5, 1]"


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("lesson =", "leson =", 13, "did you mean lesson?"),
        ('lesson = "Done."', "", 9, "has no lesson"),
        ('"Done."', "3", 13, "write lesson like this"),
        ('"error"', '"eror"', 14, "did you mean error?"),
        ('"error"', '"solved"', 14, "TD prediction cannot be scored this way"),
        ("[0.6, 0.25, 0.1]", "[0.1, 0.25, 0.6]", 15, "must be lower"),
        ("[0.6, 0.25, 0.1]", "[0.6, 0.25]", 15, "three numbers"),
        ("[0.6, 0.25, 0.1]", "[0.6, nan, true]", 15, "three numbers"),
        ("runs = 3", "runs = 0", 16, "from 1 to"),
        ("runs = 3", "runs = true", 16, "write runs like this"),
        ("{ alpha = 1 }", "{ alpha = 0.7 }", 17, "cannot choose alpha = 0.7"),
        (KNOB, f"{KNOB}\nn = [1, 2]", 17, "add n"),
        (KNOB, "alpha = [0.5, 1]", 19, "alpha starts at 0.25"),
        (KNOB, "alpha = [0.25, 2]", 19, "alpha must be"),
        (KNOB, "alpha = 0.25", 19, "a knob is a list"),
        (KNOB, "alpha = [0.25, 0.25]", 19, "different values"),
        (KNOB, "alfa = [0.25, 1]", 19, "did you mean alpha?"),
        (KNOB, "seed = [0, 1]", 19, "cannot be a knob"),
        (KNOB, "n = [1, 2]\nlambda = [0, 0.5]", 18, "with n = 2, lambda = 0.5: n and lambda"),
        (KNOB, "epsilon = [0, 0.1]", 18, "td would ignore"),
        (KNOB, 'agent = ["td", "value-iteration"]', 18, "plays no episodes"),
        (KNOB, f"n = {list(range(1, 50))}\nq0 = {list(range(50))}", 18, "combinations"),
    ],
)
def test_a_fault_in_the_table_is_located(old, new, line, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        load(TEXT.replace(old, new))
    assert caught.value.line == line


def test_an_error_names_the_file(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text(TEXT.replace("runs = 3", "runs = 0"), encoding="utf-8")
    with pytest.raises(InputError, match=r"mine\.txt: line 16"):
        read_stage(load_level(path))


@pytest.mark.parametrize("example", re.findall(r"```level\n(.*?)```", GUIDE, re.DOTALL))
def test_the_guides_examples_are_fair_stages(example):
    checks = check_stage(read_stage(read_level(example)))
    assert [(check.start.stars, check.solution.stars) for check in checks] == [(0, 3)] * len(checks)


def test_the_guide_lists_every_key_measure_and_word():
    assert [name for name in (*MEASURES, *EXAMPLES, *WORDS) if f"`{name}`" not in GUIDE] == []
