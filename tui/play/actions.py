"""Everything that a key can do on the play screen."""

from functools import partial
from importlib import import_module
from typing import Any

from engine.level import ACTION_NAMES
from tui.play import commands
from tui.play.commands import TIMELINE_JUMPS
from tui.widgets.base import Action


def _in(module: str, function: str) -> Any:
    """A command whose module is imported when it is first used."""
    return lambda screen: getattr(import_module(module), function)(screen)


PLAY, TIME, LOOK, CHANGE, MORE = "Play", "Go back", "Look", "Change", "More"
ACTIONS = (
    Action("space", "space", "Play or pause", lambda s: s.session.toggle(), PLAY),
    Action("n", "n", "One step", lambda s: s.session.step(), PLAY),
    Action("e", "e", "Finish the episode", lambda s: s.session.finish_episodes(1), PLAY),
    Action("E", "E", "Finish ten episodes", lambda s: s.session.finish_episodes(10), PLAY),
    Action("plus,equals_sign", "+", "Faster", lambda s: s.session.change_speed(1), PLAY),
    Action("minus", "-", "Slower", lambda s: s.session.change_speed(-1), PLAY),
    Action("t", "t", "Turbo, to the budget's end", lambda s: s.session.toggle_turbo(), PLAY),
    Action("u", "u", "Run until…", commands.until, PLAY),
    Action("d", "d", "Drive the agent yourself", commands.drive, PLAY),
    Action("b", "b", "One step back", lambda s: s.session.seek(lambda _, step: step - 1), TIME),
    Action("B", "B", "One episode back", lambda s: s.session.episode_back(), TIME),
    Action(
        "pageup",
        "PgUp",
        "Back along the timeline",
        partial(commands.diagonal, action=4, otherwise=-1 / TIMELINE_JUMPS),
        TIME,
    ),
    Action(
        "pagedown",
        "PgDn",
        "On along the timeline",
        partial(commands.diagonal, action=5, otherwise=1 / TIMELINE_JUMPS),
        TIME,
    ),
    Action("home", "Home", "To the first step", partial(commands.diagonal, action=7, otherwise=-1), TIME),
    Action("end", "End", "To the latest step", partial(commands.diagonal, action=6, otherwise=1), TIME),
    Action("R", "R", "Restart", lambda s: s.session.restart(), TIME),
    Action("U,ctrl+z", "U", "Bring the last run back", lambda s: s.session.undo(), TIME),
    *(
        Action(
            name,
            "arrows" * (action == 0),
            "Inspect a cell (or the mouse)",
            partial(commands.arrow, action=action),
            LOOK,
            listed=False,
        )
        for action, name in enumerate(ACTION_NAMES[:4])
    ),
    *(
        Action(
            f"shift+{name}",
            "shift+↑" * (action == 0),
            "Pan (or the wheel)",
            partial(commands.pan, action=action),
            LOOK,
            listed=False,
        )
        for action, name in enumerate(ACTION_NAMES[:4])
    ),
    Action("f", "f", "Follow the agent again", lambda s: s.pointer.put_away(), LOOK),
    Action("y,enter", "y", "Why this number?", commands.why, LOOK),
    Action("v", "v", "Next value overlay", lambda s: s.overlays.next_values(), LOOK),
    Action("V", "", "Previous value overlay", lambda s: s.overlays.next_values(-1), LOOK),
    Action("a", "a", "Arrows on, off", partial(commands.toggle, overlay="arrows"), LOOK),
    Action("p", "p", "Greedy path on, off", partial(commands.toggle, overlay="path"), LOOK),
    Action("w", "w", "Wrong arrows on, off", partial(commands.toggle, overlay="wrong"), LOOK),
    Action("c", "c", "Next curve", lambda s: s.overlays.next_curve(), LOOK),
    Action("z", "z", "Zoom in", partial(commands.zoom, steps=1), LOOK),
    Action("Z", "Z", "Zoom out", partial(commands.zoom, steps=-1), LOOK),
    Action("s", "s", "Settings", commands.settings, CHANGE),
    Action("A", "A", "Retrain as advised", commands.take_advice, CHANGE),
    Action("2", "2", "Second learner on, off", commands.versus, CHANGE),
    Action("tab", "tab", "The other learner", commands.other_learner, CHANGE),
    Action("m", "m", "Edit the level", _in("tui.editor.opening", "edit_played_level"), CHANGE),
    Action("k", "k", "Keep Q when the level changes", commands.switch_reload, CHANGE),
    Action("x", "x", "Experiment over many seeds", _in("tui.experiment.opening", "experiment_on_played_level"), MORE),
    Action("g", "g", "Guess the next update", _in("tui.game.quiz", "quiz_played_run"), MORE),
    Action("h", "h", "Beat the agent, by hand", _in("tui.game.duel", "duel_on_played_level"), MORE),
    Action("S,ctrl+s", "S", "Save the run", _in("tui.play.storing", "save"), MORE),
    Action("X", "X", "Export SVG and CSV", _in("tui.play.storing", "export"), MORE),
    Action("escape", "Esc", "Back to the menu", commands.back, MORE),
)
HELP = """\
Tiles: S start, ★ goal, ○ hole, ▒ cliff, █ wall, ≈ ice, ╎ wind. The pink one is the agent.
Arrows: each cell's best action. Lines such as └ or ┼ point along actions that tie, and · is unvisited. \
Gold arrows are the greedy path; red, underlined ones are not among the exact best.
Numbers: the orange one has just been updated, from the violet one. They have the same colours in the equation.
Time: click or drag the timeline. A change in the past starts a new future; the old curve stays as a ghost."""
