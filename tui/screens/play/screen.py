"""The play screen. Its keys command the session, and each frame advances that and has the view draw it."""

import asyncio
from functools import partial
from pathlib import Path

from textual.app import ComposeResult

from engine.actions import DROP_OFF, PICK_UP, STAY, Action
from engine.analysis.breakpoints import CONDITIONS
from engine.errors import InputError
from engine.level.level import place
from engine.world.world import NO_STATE
from tui.screens.play.view import PlayView
from tui.session.document import Document
from tui.session.file_names import write_new_files
from tui.session.session import Session
from tui.session.watching import watch_level
from tui.widgets import saving
from tui.widgets.dialogs import Choice
from tui.widgets.form import Edits, FormDialog
from tui.widgets.screen import MOVE_KEYS, PAN_KEYS, GameScreen, KeyAction, arrow_keys, start_latest
from tui.widgets.settings_form import option_fields, with_edits

JUMP = 1 / 20  # of the timeline
PLAY, TIME, LOOK, CHANGE, MORE = "Play", "Go back", "Look", "Change", "More"


class PlayScreen(GameScreen):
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
        KeyAction(
            "pageup,less_than_sign", "PgUp <", "Back along the timeline", lambda s: s.jump("pageup", -JUMP), TIME
        ),
        KeyAction(
            "pagedown,greater_than_sign", "PgDn >", "On along the timeline", lambda s: s.jump("pagedown", JUMP), TIME
        ),
        KeyAction("home,left_curly_bracket", "Home {", "To the first step", lambda s: s.jump("home", -1), TIME),
        KeyAction("end,right_curly_bracket", "End }", "To the latest step", lambda s: s.jump("end", 1), TIME),
        KeyAction("R", "R", "Restart", lambda s: s.session.restart(), TIME),
        KeyAction("U,ctrl+z", "U", "Bring the last run back", lambda s: s.session.undo(), TIME),
        *arrow_keys("", "arrows", "Inspect a cell (or the mouse)", lambda s, move: s.arrow(move), LOOK),
        *arrow_keys("shift+", "shift+↑", "Pan (or HJKL, the wheel)", lambda s, move: s.view.pan(move), LOOK, PAN_KEYS),
        KeyAction("f", "f", "Follow the agent again", lambda s: s.view.follow(), LOOK),
        KeyAction("l", "l", "Pin the route's next layer", lambda s: s.view.next_layer_on_route(), LOOK),
        KeyAction("left_square_bracket", "[ ]", "Any layer, by number", lambda s: s.bracket(PICK_UP, -1), LOOK),
        KeyAction("right_square_bracket", "", "The next layer", lambda s: s.bracket(DROP_OFF, 1), LOOK),
        KeyAction("full_stop", "", "Stay, while driving", lambda s: s.steer(STAY), PLAY),
        KeyAction("y,enter", "y", "Why this number?", lambda s: s.explain_cell(), LOOK),
        KeyAction("v", "v", "Q-values, visits, error…", lambda s: s.view.next_values(1), LOOK),
        KeyAction("V", "", "The numbers before those", lambda s: s.view.next_values(-1), LOOK),
        KeyAction("a", "a", "Arrows on, off", lambda s: s.view.overlays.toggle("arrows"), LOOK),
        KeyAction("p", "p", "Greedy path on, off", lambda s: s.view.overlays.toggle("path"), LOOK),
        KeyAction("w", "w", "Wrong arrows on, off", lambda s: s.view.overlays.toggle("wrong"), LOOK),
        KeyAction("c", "c", "Next curve", lambda s: s.view.overlays.next_curve(), LOOK),
        KeyAction("C", "C", "Curve of a cell's next action", lambda s: s.view.overlays.next_action(), LOOK),
        KeyAction("F", "F", "Show a cell's next feature", lambda s: s.view.next_feature(), LOOK),
        KeyAction("z", "z", "Zoom in", lambda s: s.view.zoom(1), LOOK),
        KeyAction("Z", "Z", "Zoom out", lambda s: s.view.zoom(-1), LOOK),
        KeyAction("P", "P", "Present, for a projector", lambda s: s.view.toggle_presenting(), LOOK),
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
Tiles: the pink figure is the agent, and the flag is the goal. Holes and cliffs are red. The legend under the board \
names the rest. A brighter tile has a higher value, and each of its sides has the colour of the move that way.
Arrows: each cell's best action. Several heads, or ✣, are a tie, and · is unvisited. The gold line is the greedy path. \
Red, underlined arrows are not among the exact best.
Numbers: the orange one has just been updated, from the violet one. They have the same colours in the equation.
Light: lit cells shared in the update, by features, traces or planning. Blue ones moved the other way, or are queued.
Layers: keys, coins, monsters and a passenger each change the values. The board shows the agent's layer, and the \
small boards those along the greedy route.
Time: click or drag the timeline. A change in the past starts a new future; the old curve stays as a ghost."""

    def __init__(self, session: Session, from_editor: bool) -> None:
        super().__init__()
        self.session, self.view = session, PlayView(session, self.wake)
        self._from_editor, self._is_shown = from_editor, False
        self._watched: Path | None = None

    def compose(self) -> ComposeResult:
        yield self.view

    def on_mount(self) -> None:
        self.call_after_refresh(self._settle_in)

    def _settle_in(self) -> None:
        self._is_shown = True
        self.wake()

    def on_screen_resume(self) -> None:
        self.session.now = self.session.clock()

    # A frame

    def advance(self) -> bool:
        session = self.session
        session.tick()
        self.view.update()
        if self._is_shown:  # this must not delay the first frame
            self._watch_file()
            for trainer in session.trainers:
                trainer.warm_up()
        ends = [notice.until for notice in (session.notice, session.about) if notice and notice.until > session.now]
        self.wake_at(min(ends) - session.now if ends else None)
        return session.is_moving

    def is_hurried(self) -> bool:
        return self.session.is_hurried

    def work(self) -> None:
        self.session.tick()

    def has_more_to_draw(self) -> bool:
        return any([trainer.analysis.take_behind() for trainer in self.session.trainers])  # noqa: C419 (each is asked)

    def _watch_file(self) -> None:
        """A save from the editor can give the level another file."""
        if (path := self.session.file.path if self.session.file else None) != self._watched:
            self._watched = path
            start_latest(self, partial(watch_level, self.session, self.wake), "watch")

    # Keys

    def arrow(self, move: Action) -> None:
        """Steers the agent while driving, and otherwise moves the cursor."""
        if self.session.is_driven:
            self.steer(move)
        else:
            self.view.move_cursor(move)

    def bracket(self, action: Action, direction: int) -> None:
        """Picks up or drops off while driving, and otherwise turns to another layer."""
        if self.session.is_driven:
            self.steer(action)
        else:
            self.view.turn_layer(direction)

    def steer(self, action: Action) -> None:
        session = self.session
        if session.is_driven and action not in session.world.actions:
            session.say(f"{action.name} is not an action here.", "bad")
        elif session.is_driven and not session.has_jobs:
            session.drive(session.world.actions.index(action))

    def jump(self, key: str, share: float) -> None:
        """These keys lie round the arrows on a number pad, so while driving they steer diagonally."""
        if self.session.is_driven:
            self.arrow(MOVE_KEYS[key])
        else:
            self.session.seek(lambda trainer, step: step + round(share * max(trainer.run.furthest, 1 / JUMP)))

    def toggle_driving(self) -> None:
        self.session.toggle_driving()
        if self.session.is_driven:
            self.view.follow()

    async def change_settings(self) -> None:
        session, typed = self.session, self.session.trainer.typed
        fields = partial(option_fields, session.world, typed, has_student=session.student is not None)
        title, world = "Settings, from this step on", session.world
        form = FormDialog(title, fields, lambda edits: session.retune(with_edits(typed, edits, world)))
        await self.app.push_screen(form)

    async def toggle_rival(self) -> None:
        session, settings = self.session, self.session.trainer.state.settings
        typed = {**session.trainer.typed, "agent": settings.rule.rival}
        if settings.follow:
            typed["follow"] = settings.follow

        def start(edits: Edits) -> None:
            session.add_rival(with_edits(typed, edits))
            session.play()

        if len(session.trainers) > 1:
            session.drop_rival()
        else:
            title = f"{settings.title} versus… (both restart)"
            await self.app.push_screen(FormDialog(title, partial(option_fields, session.world, typed), start, "start"))

    async def run_until(self) -> None:
        cell = self.view.inspected
        offered = {name: one for name, one in CONDITIONS.items() if one.is_about(self.session.world.level)}
        labels = {name: one.label.replace("the chosen cell", f"cell {place(cell)}") for name, one in offered.items()}

        def run(name: str | None) -> None:
            if name:
                self.session.run_until(CONDITIONS[name], cell)

        await self.app.push_screen(Choice("Run until…", labels), run)

    async def explain_cell(self) -> None:
        from tui.widgets.why import Why

        session, trainer, cell = self.session, self.session.trainer, self.view.inspected

        def jump(step: int | None) -> None:
            if step is not None:
                session.notice = None
                trainer.seek(step)

        if trainer.state.world.state_of(cell, layer := self.view.inspected_layer) == NO_STATE:
            session.say("That cell has no value. Choose one that the agent can stand on, with the arrow keys.")
        else:
            session.pause()
            await self.app.push_screen(Why(trainer.run, cell, trainer.analysis.reference(trainer.state), layer), jump)

    async def edit_level(self) -> None:
        await (self.leave() if self._from_editor else self.app.edit(self.session.document(), self.session))

    async def quiz(self) -> None:
        try:
            await self.app.quiz(self.session)
        except InputError as error:
            self.session.say(error.message)

    async def duel(self) -> None:
        self.session.pause()
        await self.app.duel(self.session)

    async def save(self) -> None:
        await saving.save_by_name(self.app, self.session)

    async def export(self) -> None:
        from tui.export.states import run_files

        session = self.session
        runs = [trainer.run.fork() for trainer in session.trainers]
        curve, name = self.view.curve_kind, session.world.level.name
        show, layer = self.view.overlays.exported(self.view.boards[0].scene), self.view.shown_layer
        # Not a daemon thread: quitting waits for a file that is being written.
        session.say(
            await asyncio.to_thread(lambda: write_new_files(name, run_files(runs, curve, show, layer))), "good", 10
        )

    async def back(self) -> None:
        if self.view.is_presenting:
            self.view.toggle_presenting()
            return
        self.session.pause()
        if self.session.edits and self.session.edits.is_changed:
            self.begin(partial(self._leave_edits, self.session.edits))
        else:
            await self.leave()

    async def _leave_edits(self, edits: Document) -> None:
        if await saving.may_leave(self.app, edits):
            self.session.file, self.session.edits = edits.file, None
            await self.leave()
