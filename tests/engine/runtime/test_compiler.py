"""One source, two speeds."""

import os
import shutil
import subprocess
import sys
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.run import learner
from engine.run.learner import Breakpoint
from engine.run.run import Run
from engine.run.starting import start
from engine.run.state import Overflow
from engine.run.warmup import warm_up
from engine.runtime import compiler
from engine.training import train
from tests.engine.runs import AGENTS, WORLDS, bits, compiled_run_of, interpreted, run_of, settings_of
from tests.engine.solver.worlds import CLASSICS, world_of

TRUNCATIONS = st.lists(st.tuples(st.integers(1, 70), st.booleans()), min_size=1, max_size=5)


def advance_in(run, cuts):
    for moves, watched in cuts:
        run.advance(moves, stop_at=Breakpoint() if watched else None)


def assert_same_bits(world, spec, cuts, **options):
    moves = sum(moves for moves, _ in cuts)
    fast_whole, fast_cut = (compiled_run_of(world, spec, **options) for _ in range(2))
    fast_whole.advance(moves)
    advance_in(fast_cut, cuts)
    assert fast_cut.learner.is_compiled == compiler.is_available()
    with interpreted():
        slow = run_of(world, spec, **options)
        advance_in(slow, cuts[::-1])
        assert not slow.learner.is_compiled
    assert bits(slow.state) == bits(fast_cut.state) == bits(fast_whole.state)


@pytest.mark.parametrize("spec", AGENTS)
@settings(derandomize=True, deadline=None, max_examples=12, database=None)
@given(
    world=st.sampled_from(WORLDS), seed=st.integers(0, 10**15), limit=st.sampled_from([3, 12, 1000]), cuts=TRUNCATIONS
)
def test_interpreted_and_compiled_give_the_same_bits_however_the_run_is_cut(spec, world, seed, limit, cuts):
    assert_same_bits(world, spec, cuts, seed=seed, max_steps=limit)


@pytest.mark.parametrize("spec", ["q-learning", "sarsa", "expected-sarsa:policy=softmax"])
def test_so_do_kings_moves(spec):
    assert_same_bits(CLASSICS["windy-gusts"], spec, [(200, False), (1, True), (99, True)])


def test_so_does_a_curve_that_outgrows_its_bins():
    assert_same_bits(world_of("SG"), "q-learning", [(1500, False), (1000, False)])


@pytest.mark.parametrize("agent", ["sarsa", "q-learning", "td"])
def test_the_most_extreme_legal_settings_stay_finite(agent):
    world = world_of("S..#G/.~.##", step=-1e12, tiles={"~": 1e12}, gamma=1)
    run = compiled_run_of(world, f"{agent}:alpha=1:lambda=1:q0=1e12:max-steps=1e9")
    run.advance(300_000)
    assert abs(run.state.values).max() < 1e12 * run.step


@pytest.mark.parametrize("speed", [interpreted, nullcontext])
def test_runaway_values_are_reported_and_the_run_stays_sound(speed):
    world = world_of("S../.CG", gamma=1)
    runaway = replace(settings_of(world, "sarsa:lambda=1"), q0=1e308)  # which no option allows
    with speed():
        run = Run(world, runaway)
        run.learner.compile()
        with pytest.raises(Overflow, match="lower alpha or lambda"):
            run.advance(10_000)
        with pytest.raises(Overflow):
            train(world, runaway)
    assert (run.state.q == 1e308).all() and run.state.tables["visits"].sum() == run.step


def test_warming_up_reads_what_is_in_the_cache(monkeypatch):
    pytest.importorskip("numba")
    one = compiled_run_of(WORLDS[0]).learner
    monkeypatch.setattr(compiler, "_compiled", {})
    assert not one.is_compiled
    warm_up(one)
    assert one.is_compiled and compiler.is_cached(one.kernel) == (compiler.cache_folder() is not None)


def test_many_short_runs_add_up_to_work_that_is_worth_compiling(monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setattr(compiler, "_compiled", {})
    monkeypatch.setattr(learner, "_seconds_interpreted", defaultdict(float))
    # Each run is one slice, and each slice takes a fifth of a second.
    monkeypatch.setattr(learner, "time", SimpleNamespace(perf_counter=count(step=0.2).__next__))
    compiled = []
    for _ in range(3):
        one = start(WORLDS[0], settings_of(WORLDS[0], "sarsa"))
        one.advance(1)
        compiled.append(one.is_compiled)
    assert compiled == [False, False, True]


FROM_THE_CACHE = """
import sys
from dataclasses import replace
from engine.run.run import Run
from engine.run.state import Overflow
from tests.engine.runs import WORLDS, compiled_run_of, settings_of
run = compiled_run_of(WORLDS[0], "sarsa:lambda=0.5")
run.advance(500)
try:
    Run(WORLDS[0], replace(settings_of(WORLDS[0], "sarsa:lambda=1"), q0=1e308)).advance(10_000)
except Overflow:
    print(run.learner.is_compiled, "scipy.linalg" in sys.modules, run.state.q.tolist())
"""


def test_a_new_process_runs_a_cached_loop_without_loading_the_whole_compiler(pytestconfig):
    pytest.importorskip("numba")
    run = compiled_run_of(WORLDS[0], "sarsa:lambda=0.5")
    run.advance(500)
    printed = subprocess.check_output([sys.executable, "-c", FROM_THE_CACHE], cwd=pytestconfig.rootpath, text=True)
    assert printed.strip() == f"True {compiler.cache_folder() is None} {run.state.q.tolist()}"


def test_a_cache_folder_that_cannot_be_written_is_done_without(monkeypatch, tmp_path):
    pytest.importorskip("numba")
    (tmp_path / "file").touch()
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "file" / name)
    monkeypatch.setattr(compiler, "cache_folder", compiler.cache_folder.__wrapped__)
    monkeypatch.setattr(compiler, "_compiled", {})
    run = run_of(WORLDS[0], "double-q")  # the quickest loop to compile
    warm_up(run.learner)
    assert compiler.cache_folder() is None and run.learner.is_compiled
    assert_same_bits(WORLDS[0], "double-q", [(100, False)])


WITHOUT_NUMBA = """
import sys
sys.path.insert(0, sys.argv[1])
sys.modules["lzma"] = sys.modules["_lzma"] = None
import engine.run.saved
from engine.run import learner
from engine.experiment.configurations import configurations_of
from engine.experiment.experiment import Experiment
from engine.training import train
from engine.run.warmup import warm_up
from tests.engine.runs import WORLDS, settings_of
learner.INTERPRETED_SECONDS = 0
training = train(WORLDS[0], settings_of(WORLDS[0], "sarsa:episodes=40"))
warm_up(training.run.learner)
experiment = Experiment(configurations_of(WORLDS[0], {"episodes": 40}, [{"agent": "sarsa"}]), 1)
experiment.run()
print(training.run.learner.is_compiled, experiment.steps, training.run.state.q.tolist())
"""


def test_with_a_numba_that_will_not_import_and_no_lzma_the_same_run_is_interpreted(pytestconfig, tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('Numba needs NumPy 2.4 or less')")
    command = [sys.executable, "-c", WITHOUT_NUMBA, tmp_path]
    printed = subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True)
    run = compiled_run_of(WORLDS[0], "sarsa")
    run.advance(10**6, 40)
    assert printed.strip() == f"False {run.step} {run.state.q.tolist()}"


@pytest.mark.parametrize("suffix", [".nbc", ".nbi"])
def test_a_truncated_cache_is_made_again(monkeypatch, tmp_path, suffix):
    pytest.importorskip("numba")
    loop = compiled_run_of(WORLDS[0], "double-q").learner.learn
    shutil.copytree(compiler.cache_folder(), tmp_path, dirs_exist_ok=True)
    [file] = tmp_path.glob(f"*/*.double_q_learning_4-*{suffix}")
    size = file.stat().st_size
    file.write_bytes(file.read_bytes()[: size // 2])
    monkeypatch.setattr(compiler, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(compiler, "_compiled", {})
    assert_same_bits(WORLDS[0], "double-q", [(100, False)])
    assert compiler.is_ready(compiler.Kernel(loop, 4)) and file.stat().st_size > 0.9 * size


def test_old_cache_folders_are_removed_and_those_of_other_installs_kept(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path)
    current = compiler.cache_folder.__wrapped__()
    superseded, in_use, forgotten = (tmp_path / name for name in (current.name[:-3], "kernel-other", "kernel-gone"))
    for folder in (superseded, in_use, forgotten):
        (folder / "inside").mkdir(parents=True)
    os.utime(forgotten, (0, 0))
    compiler.cache_folder.__wrapped__()
    assert set(tmp_path.iterdir()) == {current, in_use}
