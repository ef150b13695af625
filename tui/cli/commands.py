"""What can be typed. Each command imports its work when it runs, so that help never waits for NumPy."""

from pathlib import Path

import click

from tui.cli.flags import ACTIONS_HELP, AVERAGE, LEARNER, PLOT, RULES, TITLE, Flag, Typed, command, notice, output

LEVEL = click.Argument(["level"])
JSON = Flag("--json", "Print one JSON object instead.")
ASCII = Flag("--ascii", "Use ASCII characters only.")
PAUSED = Flag("--paused", "Wait for a key before the first move.")
AGAINST = Flag("--against", "Stop where your_rule.py first differs from q-learning, sarsa or expected-sarsa.", "RULE")
VS = Flag("--vs", "Put a second learner beside the first, as in sarsa or sarsa:alpha=0.1.", "AGENT")
LIGHT = Flag("--light", "Use the light theme.")
LOOK = (ASCII, LIGHT, Flag("--reduced-motion", "Turn off gliding and effects."))
FILE = click.Argument(["file"])
BOARD_SVG = output("--svg", "Draw the board as SVG.")
SHOW = Flag(
    "--show",
    "What --svg puts on the tiles: values, arrows, both, or q-values. By default both, or Q-values on a small level.",
    "WHAT",
    type=click.Choice(["values", "arrows", "both", "q-values"]),
)
TABLE_CSV = output("--csv", "Write the Q-table as CSV.")
LAYER = Flag("--layer", "The layer to show, counting from 0. By default the one where episodes begin.", "N", type=int)
AT = Flag("--at", "Use the walls that stand after this many moves. By default the last layout.", "MOVE", type=int)
TABLE = Flag("--table", "The variable that holds the table, when that is not clear.", "NAME")
SECONDS = click.FloatRange(0, min_open=True)
MOST_THREADS = 1024


def _version(_: click.Context) -> str:
    from importlib.metadata import version

    return f"gridtui {version('gridtui')}"


@command(
    click.Argument(["level"], required=False),
    VS,
    PAUSED,
    AGAINST,
    output("--save", "Keep the run in this file on quitting."),
    Flag(
        "--on-reload",
        "When the level's file is saved: retrain from scratch (the default), or adapt what was learnt.",
        "HOW",
        type=click.Choice(["retrain", "adapt"]),
    ),
    *LOOK,
    notice("--version", "Show the version.", _version),
    *LEARNER,
    *RULES,
)
def play(typed: Typed) -> int:
    """Watch reinforcement learning happen, one update at a time.

    LEVEL is a file or a bundled level: try `gridtui cliff`. Without one, the menu opens.
    Each command has its own page: `gridtui COMMAND --help`.
    """
    from tui.cli import launching

    return launching.play(typed)


@command(
    LEVEL,
    JSON,
    output("--trace", "Write a CSV row for every update."),
    output("--save", "Keep the run, for `gridtui resume`."),
    AGAINST,
    BOARD_SVG,
    SHOW,
    output("--curve-svg", "Draw the learning curve as SVG."),
    *PLOT,
    TABLE_CSV,
    LAYER,
    ASCII,
    *LEARNER,
    *RULES,
)
def train(typed: Typed) -> int:
    """Train without the screen; print the arrows and a summary."""
    from tui.cli import training

    return training.train(typed)


@command(
    LEVEL,
    Flag("--epsilon", "Find the best policy that still explores this often.", "X"),
    Flag("--follow", "Evaluate this policy instead: random, optimal, or a file with a table or arrows.", "NAME"),
    Flag("--actions", ACTIONS_HELP, "A,B"),
    Flag("--sweeps", "Stop after this many synchronous sweeps from zero.", "K", type=int),
    Flag("--gamma", "Discount, in place of the level's.", "X"),
    Flag("--max-steps", "Count only the episodes that reach a goal within this many moves as successes.", "N"),
    JSON,
    BOARD_SVG,
    SHOW,
    TITLE,
    TABLE_CSV,
    LAYER,
    AT,
    ASCII,
    *RULES,
)
def solve(typed: Typed) -> None:
    """Work out the exact values and the best policy."""
    from tui.cli import solving

    solving.solve(typed)


@command(
    LEVEL,
    Flag("--agents --agent", "Who takes part, as in sarsa,sarsa:n=4,my_rule.py. By default q-learning,sarsa.", "A,B"),
    Flag("--runs", "Seeds for each. By default 200.", "N", type=int),
    Flag("--sweep", "Values of an option or rule, as in alpha=0.1,0.5. Repeatable.", "KEY=A,B", multiple=True),
    Flag("--threads", "By default one a core. Never changes a result.", "N", type=click.IntRange(1, MOST_THREADS)),
    JSON,
    output("--svg", "Draw the mean curves as SVG."),
    *PLOT,
    AVERAGE,
    output("--csv", "Write the mean curves as CSV."),
    ASCII,
    *(flag for flag in LEARNER if flag.name != "agent"),
    *RULES,
)
def compare(typed: Typed) -> None:
    """Compare learners over many seeds."""
    from tui.cli import comparing

    comparing.compare(typed)


@command(LEVEL, JSON, AT, ASCII, *RULES)
def check(typed: Typed) -> None:
    """Validate and describe a level."""
    from tui.cli import designing

    designing.check(typed)


@command(
    FILE,
    Flag("--from", "Copy this level.", "NAME"),
    Flag("--maze", "A maze of this size, as in 15x31.", "RxC"),
    Flag("--rooms", "Rooms joined by doors.", "RxC"),
    Flag("--lake", "Slippery ice with holes.", "RxC"),
    Flag("--dungeon", "Rooms with locked doors, keys, coins and a guard.", "RxC"),
    Flag("--seed", "Which maze, rooms, lake or dungeon. By default 0.", "N"),
    *RULES,
)
def new(typed: Typed) -> None:
    """Start a level file: a commented example, a copy or a generated one."""
    from tui.cli import designing

    designing.new(typed)


@command(FILE, *LOOK, *RULES)
def edit(typed: Typed) -> int:
    """Open a level, or a new file, in the editor."""
    from tui.cli import launching

    return launching.edit(typed)


@command(FILE, Flag("--agent", "The rule of your own that the run used.", "FILE", type=Path), AGAINST, PAUSED, *LOOK)
def resume(typed: Typed) -> int:
    """Open a saved run, paused on the step where it was saved."""
    from tui.cli import launching

    return launching.resume(typed)


@command(
    click.Argument(["script"], metavar="SCRIPT.py"),
    TABLE,
    Flag("--against", "The rule that it should follow: q-learning, sarsa or expected-sarsa.", "RULE"),
    PAUSED,
    *LOOK,
)
def watch(typed: Typed) -> int:
    """Show an unchanged Gymnasium training script on the board.

    It stops at the first update that no rule fits, and names the likely mistake.
    """
    from tui.cli import launching

    return launching.watch(typed)


watch.params.insert(1, click.Argument(["arguments"], nargs=-1, metavar="[-- ARGS]"))


@command(
    click.Argument(["files"], nargs=-1, required=True, type=Path, metavar="FILE..."),
    Flag("--against", "The rule that was set: q-learning, sarsa or expected-sarsa.", "RULE"),
    Flag("--timeout", "The time that each file may take. By default 120.", "SECONDS", type=SECONDS),
    TABLE,
    output("--csv", "Write a row for each file."),
    JSON,
    ASCII,
)
def grade(typed: Typed) -> int:
    """Check students' scripts and update rules, or folders of them.

    Each file runs with your permissions. This is not a sandbox.
    """
    from tui.cli import grading

    return grading.grade(typed)


@command(LEVEL, VS, LIGHT, *LEARNER, *RULES)
def record(typed: Typed) -> None:
    """Write a run as an animated .gif, or as an .html page that plays it.

    LEVEL may also be a saved run.
    """
    from tui.cli import recording

    recording.record(typed)


record.params.insert(1, FILE)


@command(None, JSON, ASCII)
def levels(typed: Typed) -> None:
    """List the bundled levels."""
    from tui.cli import designing

    designing.list_levels(typed)


play.listed = (train, solve, compare, check, new, edit, resume, record, watch, grade, levels)
COMMANDS = {str(listed.name): listed for listed in play.listed}
