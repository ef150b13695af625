"""Each command of docs/figures.md runs, and what it draws has the shape of the book's figure."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.test_docs import blocks
from tests.tui.export.test_export import elements
from tui.cli import main

COMMANDS = {re.findall(r"([\w.-]+)\.svg", code)[0]: code.replace("\\\n", " ") for _, code in blocks("figures.md", "sh")}


def top_row(found):
    return np.round(np.array(found["values"][0], float), 1).tolist()


def of_each(found, measure):
    return np.array([measure(result) for result in found["results"]])


def random_walk(found):
    errors = of_each(found, lambda result: result["rms_error"][-1])
    return errors[:3].max() < errors[3:].min() and errors[0] == pytest.approx(0.035, abs=0.005)


def step_sizes(found):
    sarsa, expected, q_learning = of_each(found, lambda result: result["overall"]["mean_return"]).reshape(3, -1)
    return (expected > sarsa).all() and (sarsa > q_learning).all() and (np.diff(expected) > 0).all()


def bias(found):
    q_learning, double = of_each(found, lambda result: result["action_share"])
    return q_learning.max() > 0.9 and double.max() < 0.56 and 0.05 < double[-50:].mean() < q_learning[-50:].mean()


def n_steps(found):
    best = min(found["results"], key=lambda result: result["overall"]["rms_error"])
    return (best["settings"]["n"], best["settings"]["alpha"]) == (4, 0.4) and 0.25 < best["overall"]["rms_error"] < 0.28


def planning(found):
    none, some, much = of_each(found, lambda result: np.argmax(np.array(result["mean_length"]) < 25) + 1)
    return much == 3 and much < some < 8 and none > 18


def is_ahead(found, by):
    first, second = of_each(found, lambda result: result["total_reward"])
    return first > second + by


SHAPES = {
    "figure-3.2": lambda found: top_row(found) == [3.3, 8.8, 4.4, 5.3, 1.5],
    "figure-3.5": lambda found: top_row(found) == [22.0, 24.4, 22.0, 19.4, 17.5],
    "figure-4.1": lambda found: top_row(found)[1:] == [-2.4, -2.9, -3.0],
    "example-6.2": random_walk,
    "example-6.5": lambda found: 150 < found["episodes"] < 190,
    "example-6.6": lambda found: (
        of_each(found, lambda one: one["late"]["mean_return"]) == pytest.approx([-27, -50], abs=2)
    ),
    "figure-6.3": step_sizes,
    "figure-6.5": bias,
    "figure-7.2": n_steps,
    "figure-8.2": planning,
    "figure-8.4": lambda found: is_ahead(found, 45),
    "figure-8.5": lambda found: is_ahead(found, 60),
    "example-8.4": lambda found: of_each(found, lambda result: result["reaches_goal"]).min() == 1,
}


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() | SHAPES.keys()))
def test_a_figure(name, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([*shlex.split(COMMANDS[name])[1:], "--json"]) == 0
    assert SHAPES[name](json.loads(capsys.readouterr().out))
    assert elements(Path(f"{name}.svg").read_text(encoding="utf-8"), "path")
