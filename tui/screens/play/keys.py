"""The play screen's keys, and its help."""

from tui.widgets.screen import KeyAction, arrow_keys

JUMP = 1 / 20  # of the timeline
PLAY, TIME, LOOK, CHANGE, MORE = "Play", "Go back", "Look", "Change", "More"
ACTIONS = (
    KeyAction("space", "space", "Play or pause", lambda s: s.session.toggle(), PLAY),
    KeyAction("n", "n", "One step", lambda s: s.session.step(), PLAY),
    KeyAction("e", "e", "Finish the episode", lambda s: s.session.finish_episodes(1), PLAY),
    KeyAction("E", "E", "Finish ten episodes", lambda s: s.session.finish_episodes(10), PLAY),
    KeyAction("plus,equals_sign", "+", "Faster", lambda s: s.session.change_speed(1), PLAY),
    KeyAction("minus", "-", "Slower", lambda s: s.session.change_speed(-1), PLAY),
    KeyAction("t", "t", "Turbo, to the budget's end", lambda s: s.session.toggle_turbo(), PLAY),
    KeyAction("u", "u", "Run until…", lambda s: s.run_until(), PLAY),
    KeyAction("d", "d", "Drive the agent yourself", lambda s: s.toggle_driving(), PLAY),
    KeyAction("b", "b", "One step back", lambda s: s.session.seek(lambda _, step: step - 1), TIME),
    KeyAction("B", "B", "One episode back", lambda s: s.session.episode_back(), TIME),
    KeyAction("pageup", "PgUp", "Back along the timeline", lambda s: s.jump("pageup", -JUMP), TIME),
    KeyAction("pagedown", "PgDn", "On along the timeline", lambda s: s.jump("pagedown", JUMP), TIME),
    KeyAction("home", "Home", "To the first step", lambda s: s.jump("home", -1), TIME),
    KeyAction("end", "End", "To the latest step", lambda s: s.jump("end", 1), TIME),
    KeyAction("R", "R", "Restart", lambda s: s.session.restart(), TIME),
    KeyAction("U,ctrl+z", "U", "Bring the last run back", lambda s: s.session.undo(), TIME),
    *arrow_keys("", "arrows", "Inspect a cell (or the mouse)", lambda s, move: s.arrow(move), LOOK),
    *arrow_keys("shift+", "shift+↑", "Pan (or the wheel)", lambda s, move: s.view.pan(move), LOOK),
    KeyAction("f", "f", "Follow the agent again", lambda s: s.view.pointer.put_away(), LOOK),
    KeyAction("y,enter", "y", "Why this number?", lambda s: s.explain_cell(), LOOK),
    KeyAction("v", "v", "Next value overlay", lambda s: s.view.overlays.next_values(), LOOK),
    KeyAction("V", "", "Previous value overlay", lambda s: s.view.overlays.next_values(-1), LOOK),
    KeyAction("a", "a", "Arrows on, off", lambda s: s.view.overlays.toggle("arrows"), LOOK),
    KeyAction("p", "p", "Greedy path on, off", lambda s: s.view.overlays.toggle("path"), LOOK),
    KeyAction("w", "w", "Wrong arrows on, off", lambda s: s.view.overlays.toggle("wrong"), LOOK),
    KeyAction("c", "c", "Next curve", lambda s: s.view.overlays.next_curve(), LOOK),
    KeyAction("z", "z", "Zoom in", lambda s: s.view.zoom(1), LOOK),
    KeyAction("Z", "Z", "Zoom out", lambda s: s.view.zoom(-1), LOOK),
    KeyAction("s", "s", "Settings", lambda s: s.change_settings(), CHANGE),
    KeyAction("A", "A", "Retrain as advised", lambda s: s.session.take_advice(), CHANGE),
    KeyAction("2", "2", "Second learner on, off", lambda s: s.toggle_rival(), CHANGE),
    KeyAction("tab", "tab", "The other learner", lambda s: s.session.focus_next(), CHANGE),
    KeyAction("m", "m", "Edit the level", lambda s: s.edit_level(), CHANGE),
    KeyAction("k", "k", "Keep Q when the level changes", lambda s: s.session.toggle_keeping(), CHANGE),
    KeyAction("x", "x", "Experiment over many seeds", lambda s: s.app.experiment(s.session), MORE),
    KeyAction("g", "g", "Guess the next update", lambda s: s.quiz(), MORE),
    KeyAction("h", "h", "Beat the agent, by hand", lambda s: s.duel(), MORE),
    KeyAction("S,ctrl+s", "S", "Save the run", lambda s: s.begin(s.save), MORE),
    KeyAction("X", "X", "Export SVG and CSV", lambda s: s.begin(s.export), MORE),
    KeyAction("escape", "Esc", "Back to the menu", lambda s: s.back(), MORE),
)

HELP = """\
Tiles: S start, ★ goal, ○ hole, ▒ cliff, █ wall, ≈ ice, ╎ wind. The pink one is the agent.
Arrows: each cell's best action. Lines such as └ or ┼ point along actions that tie, and · is unvisited. \
Gold arrows are the greedy path; red, underlined ones are not among the exact best.
Numbers: the orange one has just been updated, from the violet one. They have the same colours in the equation.
Time: click or drag the timeline. A change in the past starts a new future; the old curve stays as a ghost."""
