"""The app: its themes, the keys that work everywhere, and getting from screen to screen."""

import asyncio
import gc
import io
import signal
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.css.query import NoMatches
from textual.filter import LineFilter, NoColor
from textual.screen import Screen

from engine.errors import InputError, printable
from engine.progress import Progress
from engine.reading import LevelFile
from engine.stage import Stage
from tui.cli import console
from tui.editor.document import Document
from tui.opening import Opening
from tui.palette import BASIC, DARK, LIGHT, PALETTES
from tui.recovery.edits import EditCopies
from tui.recovery.ending import keep_edits, keep_runs
from tui.recovery.runs import RunCopies
from tui.run_dialogs import save_before_quitting, start_over_a_run
from tui.session.run_file import RunFile
from tui.session.session import Session
from tui.themes import AsciiOnly, theme_of
from tui.widgets.base import Action, GameScreen
from tui.widgets.dialogs import Choice
from tui.widgets.help import Help

# A thread that is busy in Python must hand the screen the interpreter quickly, many times in each frame.
SWITCH_SECONDS = 0.0002
# Few enough that collecting them fits in a frame.
YOUNG_OBJECTS = 2000
# How soon to look again while a recovery copy is waiting to be written.
COPY_SECONDS = 0.25
EVERYWHERE = (
    Action("question_mark", "?", "This help", lambda app: app.show_help(), "Everywhere"),
    Action("", "ctrl+p", "Find any command", lambda app: app.action_command_palette(), "Everywhere", listed=False),
    Action("T", "T", "Light or dark theme", lambda app: app.switch_theme(), "Everywhere"),
    Action("M", "M", "Reduced motion on, off", lambda app: app.switch_motion(), "Everywhere"),
    Action("q", "q", "Quit (also ctrl+c)", lambda app: app.ask_to_quit(), "Everywhere"),
)


class GridApp(App[None]):
    CSS_PATH = "gridtui.tcss"
    TITLE = "gridtui"
    ALLOW_SELECT = False  # dragging paints and seeks
    BINDINGS = [
        Binding("ctrl+c", "quit", "Quit", priority=True),
        *(
            Binding(action.keys, f"perform({index})", action.title)
            for index, action in enumerate(EVERYWHERE)
            if action.keys
        ),
    ]

    def __init__(self, opening: Opening, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.opening, self.clock = opening, clock
        self.progress = Progress.load()
        self.reduced_motion = opening.reduced_motion or self.progress.preference("reduced_motion", False)
        self.session: Session | None = None  # the latest, so that leaving it loses nothing
        self.sessions_to_save: list[Session] = []  # on quitting, each to its own file
        self.documents: set[Document] = set()  # opened in the editor, and not given up
        recovery = self.progress.path.with_name("recovery")
        self.run_copies, self.edit_copies = RunCopies(recovery / "runs", clock), EditCopies(recovery / "edits", clock)
        self._copy_timer: asyncio.TimerHandle | None = None
        self._has_warned_of_copies = self._is_quitting = False
        self._plain: list[LineFilter] = [NoColor()] * self.no_color + [AsciiOnly()] * opening.ascii
        self.set_class(opening.ascii, "ascii", update=False)
        for palette in PALETTES.values():
            self.register_theme(theme_of(palette))
        self._dark = BASIC if self.console.color_system == "standard" else DARK
        self.theme = (LIGHT if opening.light or self.progress.preference("light", False) else self._dark).name

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's own answer to NO_COLOR is shades of grey, which are still colours.
        return self._plain

    async def on_mount(self) -> None:
        opening = self.opening
        if opening.edit and opening.file:
            await self.edit(opening.file)
        elif opening.stage and opening.file:
            await self.play_stage(opening.file, opening.stage)
        elif opening.file or opening.run:
            await self._open_first(opening)
        else:
            await self.show_menu()
        self.call_after_refresh(self._collect_only_what_is_new)
        if self.progress.notice:
            self.notify(self.progress.notice, severity="warning", markup=False)

    async def _open_first(self, opening: Opening) -> None:
        async def ask_and_open(file: RunFile) -> None:
            await self.open(Session(await start_over_a_run(self, opening, file), self.clock))

        if opening.run is None and (file := opening.run_file) and file.has_progress():
            self.run_worker(ask_and_open(file))
        else:
            await self.open(Session(opening, self.clock))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and self.screen_stack and isinstance(self.screen, GameScreen):
            self.screen.expect_key()
        await super().on_event(event)

    def _handle_exception(self, error: Exception) -> None:
        """Once the app is exiting Textual mounts nothing, so a screen that was just opening misses its widgets."""
        if not (self._exit and isinstance(error, NoMatches)):
            super()._handle_exception(error)

    def _collect_only_what_is_new(self) -> None:
        """A full collection over all that has been imported would drop frames."""
        if not gc.isenabled():
            gc.freeze()
            gc.set_threshold(YOUNG_OBJECTS)
            gc.enable()

    # Screens are imported when first shown, so that the first frame waits for one of them only.

    async def show_menu(self) -> None:
        from tui.menu.screen import MenuScreen

        await self.push_screen(MenuScreen())

    async def open(self, session: Session) -> None:
        from tui.play.screen import PlayScreen

        self.session = session
        if session.run_file and session not in self.sessions_to_save:
            self.sessions_to_save.append(session)
        await self.push_screen(PlayScreen(session))

    async def play_stage(self, file: LevelFile, stage: Stage) -> None:
        from tui.game.missions import own_mission
        from tui.game.stage import StageScreen

        await self.push_screen(StageScreen(own_mission(file, stage)))

    async def edit(self, file: LevelFile) -> None:
        await self.edit_document(Document(file))

    async def edit_document(self, document: Document) -> None:
        from tui.editor.screen import EditorScreen

        self.documents.add(document)
        await self.push_screen(EditorScreen(document))

    async def go_back(self, screen: GameScreen) -> None:
        """To the screen below, which is the menu if there is none."""
        if screen.is_active:
            with self.batch_update():
                self.pop_screen()
                if len(self.screen_stack) == 1:
                    await self.show_menu()

    # Actions

    def action_perform(self, index: int) -> None:
        EVERYWHERE[index].run(self)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for owner, actions in ((screen, getattr(screen, "ACTIONS", ())), (self, EVERYWHERE)):
            for index, action in enumerate(actions):
                if action.shown and action.listed:
                    yield SystemCommand(action.title, f"key {action.shown}", partial(owner.action_perform, index))  # type: ignore[union-attr]

    def show_help(self) -> None:
        if isinstance(self.screen, GameScreen):
            self.push_screen(Help([*self.screen.ACTIONS, *EVERYWHERE], self.screen.HELP))

    def switch_theme(self) -> None:
        self.theme = (self._dark if self.theme == LIGHT.name else LIGHT).name
        self._remember("light", self.theme == LIGHT.name)

    def switch_motion(self) -> None:
        self.reduced_motion = not self.reduced_motion
        self.notify(f"Reduced motion is {'on' if self.reduced_motion else 'off'}.", timeout=2)
        self._remember("reduced_motion", self.reduced_motion)

    def _remember(self, name: str, value: bool) -> None:
        if isinstance(self.screen, GameScreen):
            self.screen.wake()
        try:
            self.progress.prefer(name, value)
        except InputError as error:
            self.complain(error)

    def complain(self, error: InputError) -> None:
        self.clear_notifications()
        self.notify(str(error), severity="error", markup=False)

    async def action_quit(self) -> None:
        self.ask_to_quit()

    def ask_to_quit(self) -> None:
        async def quit_if_agreed() -> None:
            if await self._may_lose_edits() and await self._save_runs():
                self.documents.clear()
                self.exit()
            self._is_quitting = False

        if not self._is_quitting:
            self._is_quitting = True
            self.run_worker(quit_if_agreed())

    async def _may_lose_edits(self) -> bool:
        """True once no unsaved edits are left, or the user has given them up."""
        while losing := [one for one in self.screen_stack if isinstance(one, GameScreen) and one.unsaved_work()]:
            options = {"stay": "Go back", "quit": "Quit and lose it"}
            options |= {"save": "Save and quit"} if (save := losing[-1].saver()) else {}
            answer = await self.push_screen_wait(Choice("Quit?", options, losing[-1].unsaved_work() or ""))
            if not (answer == "save" and save and await save()):
                return answer == "quit"
        return True

    async def _save_runs(self) -> bool:
        for session in self.sessions_to_save:
            if not await save_before_quitting(self, session, can_recover=self.run_copies.writer.problem is None):
                return False
        return True

    # Recovery copies

    def update_copies(self) -> None:
        """Called after each frame, and by a timer only while a change is waiting, so a screen at rest stays so."""
        is_waiting = self.run_copies.update(self.session) | self.edit_copies.update(self.documents)
        if is_waiting and self._copy_timer is None:
            self._copy_timer = asyncio.get_running_loop().call_later(COPY_SECONDS, self._update_copies_again)
        problem = self.run_copies.writer.problem or self.edit_copies.writer.problem
        if problem and not self._has_warned_of_copies:
            self._has_warned_of_copies = True
            warning = f"No recovery copy can be kept in {self.run_copies.folder.parent}: {problem}. S still saves."
            self.notify(printable(warning), severity="warning", markup=False)

    def _update_copies_again(self) -> None:
        self._copy_timer = None
        if self.is_running:
            self.update_copies()

    def keep_unsaved_work(self) -> list[str]:
        """Once the app has ended, in whatever way. Returns what to tell the user."""
        told = [*keep_edits(self.documents, self.edit_copies), *keep_runs(self.sessions_to_save, self.run_copies)]
        return [printable(message) for message in told]


class _Outliving(io.FileIO):
    """Output to a terminal that may vanish. After a failed write, Textual would wait for ever on its writing thread."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def launch(opening: Opening) -> int:
    """Run the app until it is quit. Returns the exit status."""
    sys.setswitchinterval(SWITCH_SECONDS)
    if sys.platform != "win32" and (drawn_on := sys.__stderr__):
        output = io.BufferedWriter(_Outliving(drawn_on.fileno(), "w", closefd=False))
        sys.__stderr__ = io.TextIOWrapper(output, drawn_on.encoding, drawn_on.errors)  # type: ignore[misc]
    app = GridApp(opening)
    asyncio.run(_run_until_told(app))
    return app.return_code or 0


async def _run_until_told(app: GridApp) -> None:
    """A signal ends the app in the ordinary way, which gives the terminal back."""
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        if number := getattr(signal, name, None):
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(number, partial(app.exit, return_code=128 + number))
    try:
        await app.run_async()
    finally:
        # Here, where the handlers still stand: a closing terminal may send its signal twice.
        for message in app.keep_unsaved_work():
            console.complain(message)
