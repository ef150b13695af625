"""A damaged or edited file is refused plainly, or else is a run that works."""

import json
import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from engine.errors import InputError
from engine.run.saved import is_saved_run, load_run, save_run
from tests.engine.run.saved.editing import entries_of, with_index, with_number, write_entries
from tests.engine.runs import WORLDS, bits, interpreted, run_of
from tests.engine.solver.worlds import DOWN, LEFT, RIGHT, UP, world_of

EDITS = 40
DAMAGED = "this is not a saved run, or it is damaged"
SPECS = [
    "prioritized-sweeping:planning=1:bonus=1",
    "dyna-q+:planning=2",
    "q-learning:features=tiles:2",
    "sarsa",
    "sarsa:n=3",
    "td:n=2",
    "monte-carlo:max-steps=20",
    "sarsa:lambda=0.9:alpha=1/n",
    "q-learning:planning=2",
    "double-q:alpha=1/n",
    "policy-iteration",
]
ODD_VALUES = [None, True, -1, 0, 1, 2, 3, 7, 255, 2**32, 2**62 - 1, 2**64, 0.0, 0.5, 1e308, np.nan, "", "td", [], {}]
ODD_NUMBERS = {"f": [0, -1, 2, 1e308, -1e308, np.inf, -np.inf, np.nan], "i": [0, -1, 1, 2**62], "u": [0, 1, 3, 9, 255]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.gridrun"


def eventful(spec):
    run = run_of(WORLDS[1], spec)
    run.advance(35)
    run.change(settings=replace(run.state.settings, gamma=0.8), world=replace(WORLDS[1]))
    run.advance(4)
    if not run.state.settings.plans:
        run.drive(run.state.world.allowed[run.state.now.state].argmax())
    run.seek(run.step - 2)
    return run


def loaded(path):
    try:
        return load_run(path, waits=False)
    except InputError as error:
        assert error.file == str(path) and "\n" not in str(error)
        return None


def exercise(run, path):
    """Interpreted, so that a bad index is an exception."""
    with interpreted():
        for step in (run.step, 0, 32):
            run.seek(step)
            for moves in (0, 1, 12):
                run.advance(moves)
                state = run.state
                assert np.isfinite(state.values).all() and not np.isnan(state.q).any()
                assert np.isfinite(state.curve).all() and len(state.greedy) == state.world.states
                assert (state.spanned_states() < state.world.states).all()
    save_run(run, path)


def places_in(value, place=()):
    if place:
        yield place
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places_in(value[key], (*place, key))


def mutations(run, entries, dice):
    places = list(places_in(json.loads(entries["run.json"])))
    tables = [name for name in entries if name.startswith("states/")]
    while True:
        yield with_index(entries, dice.choice(places), dice.choice(ODD_VALUES))
        name = dice.choice(tables)
        table = run.state.tables[name.rpartition("/")[2]]
        value = dice.choice(ODD_NUMBERS.get(table.dtype.kind, [0, 1]))
        yield with_number(entries, name, table.dtype, dice.randrange(min(table.size, 100)), value)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spec", SPECS)
def test_an_edited_file_is_refused_or_works(spec, path):
    run, opened = eventful(spec), []
    save_run(run, path)
    for entries in islice(mutations(run, entries_of(path), random.Random(spec)), EDITS):
        write_entries(path, entries)
        opened.append(loaded(path))
        if opened[-1]:
            exercise(opened[-1], path)
    assert any(opened) and not all(opened)


def test_a_flipped_bit_is_refused_or_harmless(path):
    run, dice = eventful("sarsa:n=3"), random.Random(0)
    save_run(run, path)
    whole, refused = path.read_bytes(), 0
    for _ in range(2 * EDITS):
        data = bytearray(whole)
        data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
        path.write_bytes(data)
        resumed = loaded(path)
        refused += resumed is None
        assert resumed is None or (is_saved_run(path) and bits(resumed.state) == bits(run.state))
    assert refused > EDITS


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_file_is_refused(path, share):
    save_run(eventful("sarsa"), path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=DAMAGED):
        load_run(path)


def test_a_zip_that_python_cannot_open_is_not_a_saved_run(path):
    save_run(eventful("sarsa"), path)
    data = bytearray(path.read_bytes())
    data[data.rindex(b"PK\x01\x02") + 6] = 200  # the zip version that it needs
    path.write_bytes(data)
    assert not is_saved_run(path) and loaded(path) is None


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["version"], 4, r"newer gridtui \(format 4; this reads up to 3\); upgrade"),
        (["kind"], "other", DAMAGED),
        (["ghost"], 0, DAMAGED),
        (["states", -1, "now", "state"], 99, DAMAGED),
        (["states", -1, "now", "step"], 2**62 - 1, DAMAGED),
        (["states", -1, "now", "score"], 1e308, DAMAGED),
        (["states", -1, "settings", "alpha"], 7, DAMAGED),
        (["states", -1, "settings", "agent"], "rule.py", DAMAGED),
        (["states", -1, "settings", "agent"], "student", "your own rule"),
    ],
)
def test_an_edited_index_is_refused(path, place, value, message):
    save_run(eventful("sarsa"), path)
    write_entries(path, with_index(entries_of(path), place, value))
    with pytest.raises(InputError, match=message):
        load_run(path)


@pytest.mark.parametrize(
    ("spec", "table", "position", "value"),
    [
        ("sarsa", "q", RIGHT, 1e308),
        ("sarsa", "q", DOWN, 0),
        ("double-q", "halves", RIGHT, -np.inf),
        ("sarsa:n=3", "rewards", 0, -np.inf),
        ("sarsa:n=3", "moves", 0, 99),
        ("sarsa:n=3", "moves", 1, UP),
        ("monte-carlo", "moves", 1, UP),
        ("q-learning:planning=1", "moves", 1, UP),
        ("sarsa:lambda=0.5", "moves", 1, UP),
        ("sarsa:lambda=0.5", "weights", 0, 1e50),
        ("sarsa:lambda=0.5:alpha=1/n", "updates", RIGHT, 0),
    ],
)
def test_an_edited_table_is_refused(path, spec, table, position, value):
    run = run_of(world_of("S..G", wall_moves=False), spec)
    run.drive(RIGHT)
    save_run(run, path)
    assert loaded(path)
    dtype = run.state.tables[table].dtype
    write_entries(path, with_number(entries_of(path), f"states/1/{table}", dtype, position, value))
    with pytest.raises(InputError, match=DAMAGED):
        load_run(path)


def test_a_driven_move_that_is_not_an_action_is_ignored(path):
    run = run_of(world_of("S..G", wall_moves=False), "sarsa")
    run.drive(RIGHT)
    run.drive(LEFT)
    save_run(run, path)
    write_entries(path, with_index(entries_of(path), ["steers", 1, 1], UP))
    resumed = load_run(path)
    resumed.restore(next(iter(resumed.checkpoints)))
    resumed.advance(2)
    assert resumed.state.moved.action in (LEFT, RIGHT) and np.isfinite(resumed.state.values).all()
