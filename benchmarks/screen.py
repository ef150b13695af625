"""The screen, timed from outside through a real pseudo-terminal."""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import level_file, percentile, show
from tests.terminal import FRAME_END, Terminal

SIZE = 200, 50
ENDLESS = "--episodes", 1_000_000_000
BARE_APP = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("Episode")

Bare().run()
"""
# Presses of + from the slowest speed.
SPEEDS = {"4 steps/s": 2, "60 steps/s": 6, "1,000 steps/s": 8, "turbo": 12}


def opened(level, *options, **terminal):
    app = Terminal(level, *options, size=SIZE, **terminal)
    app.wait_for_bytes(b"help")
    if "Q-value" in app.text:  # large tiles open on them
        app.send("V")
    return app


def first_frame(*arguments, cold=False, **terminal):
    times = []
    for _ in range(7):
        with tempfile.TemporaryDirectory() as cache:
            env = {"XDG_CACHE_HOME": cache} if cold else {}
            with Terminal(*arguments, size=SIZE, env=env, **terminal) as app:
                app.wait_for_bytes(b"Episode")
                times.append(time.perf_counter() - app.began)
                app.send("\x11")
                app.finish()
    return statistics.median(times)


def key_latency(app, keys=(("v", b"mQ-value"), ("V", b"mvalue")), presses=120):
    """Milliseconds, 95th percentile. By default the keys switch the overlay, which repaints every number."""
    times, pause = [], random.Random(0)
    for press in range(presses):
        key, answer = keys[press % len(keys)]
        app.read_for(pause.uniform(0.03, 0.06))
        since, began = len(app.output), time.perf_counter()
        app.send(key)
        app.wait_for_bytes(answer, since)
        times.append(1000 * (time.perf_counter() - began))
    return percentile(times, 95)


def frames_a_second(app, seconds=3):
    return app.read_for(seconds).count(FRAME_END) / seconds


def process_figures(app):
    """Processor seconds and resident megabytes."""
    fields = Path(f"/proc/{app.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), int(fields[21]) * os.sysconf(
        "SC_PAGE_SIZE"
    ) / 1e6


def processor_share(app, seconds=10):
    before = process_figures(app)[0]
    app.read_for(seconds)
    return 100 * (process_figures(app)[0] - before) / seconds


def playing(level, *options):
    figures = {}
    with opened(level, *options, *ENDLESS, "--paused") as app:
        app.read_for(3)
        app.send("t")
        app.read_for(1)
        app.send(" ", "-" * 14)
        app.read_for(1)
        figures["paused: key, ms"] = key_latency(app)
        app.send(" ")
        for name, presses in SPEEDS.items():
            app.send("-" * 14, "+" * presses)
            app.read_for(0.5)
            # At a few steps a second most frames would repeat the last, and none is sent.
            if presses > SPEEDS["4 steps/s"]:
                figures[f"{name}: frames/s"] = frames_a_second(app)
            figures[f"{name}: key, ms"] = key_latency(app)
    return figures


def while_compiling():
    with tempfile.TemporaryDirectory() as cache, opened("cliff", *ENDLESS, env={"XDG_CACHE_HOME": cache}) as app:
        app.send("t")
        return key_latency(app, presses=100)


def during_an_experiment():
    with opened("frozen-lake-8", "--episodes", 20_000) as app:
        app.send("x")
        app.read_for(4)
        return key_latency(app, (("?", b"scroll"), ("?", b"late return")), presses=40)


def panning_and_zooming():
    """On a huge maze, while it trains. With no text to wait for, the answer is the second frame to end."""
    with opened(level_file("maze", 512), *ENDLESS) as app:
        app.read_for(8)
        app.send("t")
        times = []
        for key in ["z"] * 6 + ["\x1b[1;2C", "\x1b[1;2B"] * 14 + ["Z"] * 6:
            app.read_for(0.05)
            frames, began = app.frames, time.perf_counter()
            app.send(key)
            app.until(lambda: app.frames >= frames + 2)  # noqa: B023
            times.append(1000 * (time.perf_counter() - began))
        return percentile(times, 95)


def sweeping_the_largest_level():
    figures = {}
    for agent in ("value-iteration", "policy-iteration"):
        with opened(level_file("maze", 1024), "--agent", agent, *ENDLESS) as app:
            app.read_for(10)
            app.send("t")
            app.read_for(2)
            figures[f"{agent}, maze 1024, turbo: frames/s"] = frames_a_second(app)
            figures[f"{agent}, maze 1024, turbo: key, ms"] = key_latency(app, (("?", b"scroll"), ("?", b"Sweep")))
    return figures


def save_to_retrained_board():
    path = level_file("rooms", 20, seed=0)
    with opened(path, "--paused", "--episodes", 1600) as app:
        app.read_for(4)
        app.send("t")
        app.wait_for("done")
        times = []
        for seed in range(1, 11):
            app.read_for(0.5)
            text = level_file("rooms", 20, seed).read_text()
            since, began = len(app.output), time.perf_counter()
            path.write_text(f'+++\nname = "Save {seed}"\n+++\n{text}')
            app.wait_for_bytes(f"Save {seed}".encode(), since)
            app.wait_for_bytes(FRAME_END, app.output.find(f"Save {seed}".encode(), since))
            if (retraining := app.output.find(b"retraining", since)) >= 0:
                app.wait_for_bytes(b"done", retraining)
            times.append(1000 * (time.perf_counter() - began))
        return max(times)


def measure():
    figures = {
        "first frame of a bare Textual app, s": first_frame("-c", BARE_APP, command=[sys.executable]),
        "first frame, cache warm, s": first_frame("cliff"),
        "first frame, cache cold, s": first_frame("cliff", cold=True),
        "while compiling: key, ms": while_compiling(),
        "during an experiment: key, ms": during_an_experiment(),
        "panning and zooming 512 × 512 in turbo: two frames, ms": panning_and_zooming(),
        "save to retrained board, 20 × 20, slowest of 10, ms": save_to_retrained_board(),
    }
    with opened(level_file("maze", 20), "--paused") as app:
        app.read_for(14)
        figures["paused, watching a file: processor, %"] = processor_share(app)
    figures |= sweeping_the_largest_level()
    for name, arguments in levels().items():
        figures |= {f"{name}, {what}": figure for what, figure in playing(*arguments).items()}
    return figures


def levels():
    # The worst case: an open field that fills the screen, where in turbo every cell changes in every frame.
    field = level_file("maze", 5).with_name("field.txt")
    field.write_text("\n".join(["S" + "." * 79, *["." * 80] * 33, "." * 79 + "G"]))
    return {
        "cliff": ["cliff"],
        "frozen-lake-8": ["frozen-lake-8"],
        "maze 100": [level_file("maze", 100)],
        "maze 100, tiles:4": [level_file("maze", 100), "--features", "tiles:4", "--gamma", 0.9, "--alpha", 0.1],
        "maze 100, fourier:3": [level_file("maze", 100), "--features", "fourier:3", "--gamma", 0.9, "--alpha", 0.1],
        "maze 512": [level_file("maze", 512)],
        "restless field": [field, "--set", "slip=0.3", "--alpha", 0.9, "--epsilon", 0.9],
    }


if __name__ == "__main__":
    show(measure())
