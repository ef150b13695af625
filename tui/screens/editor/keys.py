"""The editor's keys, and its help."""

from tui.screens.editor import forms
from tui.screens.editor.brushes import NUMBERED
from tui.widgets.screen import KeyAction, arrow_keys

LEAP = 10
PAINT, LEVEL, LOOK, FILE = "Paint", "The level", "Look", "Play and save"
ACTIONS = (
    *arrow_keys("", "arrows", "Move the cursor", lambda s, move: s.move_cursor(move, 1), PAINT),
    *arrow_keys("ctrl+", "ctrl+↑", "Move ten cells", lambda s, move: s.move_cursor(move, LEAP), PAINT),
    *(
        KeyAction(str(at + 1), "" if at else "1-9", "Pick a brush", lambda s, at=at: s.tools.choose(at), PAINT, False)  # type: ignore[misc]
        for at in range(NUMBERED)
    ),
    KeyAction("tab", "tab", "Next brush", lambda s: s.tools.next_brush(1), PAINT),
    KeyAction("shift+tab", "", "Previous brush", lambda s: s.tools.next_brush(-1), PAINT),
    KeyAction("space,enter", "space", "Paint", lambda s: s.tools.dab(), PAINT),
    KeyAction("x,delete,backspace", "x", "Erase", lambda s: s.tools.dab(erases=True), PAINT),
    KeyAction("d", "d", "Draw while moving, or stop", lambda s: s.tools.toggle_pen(), PAINT),
    KeyAction("r", "r", "Rectangle, corner to corner", lambda s: s.tools.rectangle(), PAINT),
    KeyAction("f", "f", "Fill", lambda s: s.tools.fill(), PAINT),
    KeyAction("u,ctrl+z", "u", "Undo", lambda s: s.undo(), PAINT),
    KeyAction("U,ctrl+y", "U", "Redo", lambda s: s.redo(), PAINT),
    KeyAction("s", "s", "Rules", lambda s: s.app.push_screen(forms.rules(s.tools)), LEVEL),
    KeyAction("t", "t", "The brush's reward and slip", lambda s: s.app.push_screen(forms.tile(s.tools)), LEVEL),
    KeyAction("a", "a", "Add a tile", lambda s: s.app.push_screen(forms.new_tile(s.tools)), LEVEL),
    KeyAction("w", "w", "Column's wind: more up", lambda s: s.tools.blow(1), LEVEL),
    KeyAction("W", "W", "Column's wind: more down", lambda s: s.tools.blow(-1), LEVEL),
    KeyAction("R", "R", "Resize", lambda s: s.app.push_screen(forms.size(s.tools)), LEVEL),
    KeyAction("n", "n", "Name and about", lambda s: s.app.push_screen(forms.naming(s.tools)), LEVEL),
    KeyAction("p", "p", "Play the level", lambda s: s.begin(s.play), FILE),
    KeyAction("S,ctrl+s", "S", "Save", lambda s: s.begin(s.save), FILE),
    KeyAction("A", "A", "Save as…", lambda s: s.begin(lambda: s.save(ask_name=True)), FILE),
    KeyAction("escape", "Esc", "Back", lambda s: s.back(), FILE),
    KeyAction("v", "v", "Values, Q-values or none", lambda s: s.next_overlay(), LOOK),
    KeyAction("z", "z", "Zoom in", lambda s: s.zoom(1), LOOK),
    KeyAction("Z", "Z", "Zoom out", lambda s: s.zoom(-1), LOOK),
    *arrow_keys("shift+", "shift+↑", "Pan (or the wheel)", lambda s, move: s.board.pan_toward(move), LOOK),
)
HELP = """\
Mouse: drag to paint, and drag with the right button to erase. Click a tile in the palette to pick it.
Arrows: the exact best policy, solved again at every stroke. Gold ones are its path from the start.
From a board: Esc or p gives that run the edited level, saved or not. m comes back to your edits."""
