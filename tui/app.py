"""The app: its themes, the keys that work everywhere, opening each screen, and quitting."""

import asyncio
import gc
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from inspect import isawaitable
from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.widgets import Input

from engine.campaign.progress import Progress
from engine.campaign.stage import Stage
from engine.errors import printable
from engine.level.reading import LevelFile
from tui.navigation import Navigator
from tui.render.palette import DARK, LIGHT, PALETTES, SUITED
from tui.session.document import Document
from tui.session.recovery.copies import RecoveryCopies
from tui.session.run_file import RunFile
from tui.session.session import Opening, Session
from tui.widgets import saving
from tui.widgets.dialogs import Choice, Help
from tui.widgets.screen import GameScreen, KeyAction, bindings_of
from tui.widgets.themes import AsciiOnly, theme_of

if TYPE_CHECKING:
    from tui.session.script import ScriptOpening

# Few enough that collecting them fits in a frame.
YOUNG_OBJECTS = 2000
# How soon to look again while a recovery copy is waiting to be written.
COPY_SECONDS = 0.25
EVERYWHERE = (
    KeyAction("question_mark", "?", "This help", lambda app: app.show_help(), "Everywhere"),
    KeyAction(
        "colon",
        ":",
        "Find any command (or ctrl+p)",
        lambda app: app.action_command_palette(),
        "Everywhere",
        listed=False,
    ),
    KeyAction("T", "T", "Light or dark theme", lambda app: app.switch_theme(), "Everywhere"),
    KeyAction("M", "M", "Reduced motion on, off", lambda app: app.switch_motion(), "Everywhere"),
    KeyAction("q", "q", "Quit (also ctrl+c)", lambda app: app.action_quit(), "Everywhere"),
)


class GridApp(Navigator):
    CSS_PATH = "gridtui.tcss"
    TITLE = "gridtui"
    ALLOW_SELECT = False  # dragging paints and seeks
    BINDINGS = [Binding("ctrl+c", "quit", priority=True), *bindings_of(EVERYWHERE)]

    def __init__(self, opening: Opening, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.opening, self.clock = opening, clock
        self.animation_level = "none"  # scrolling that glides would lag behind a held key
        self.progress = Progress.load()
        self.reduced_motion = opening.reduced_motion or self.progress.preference("reduced_motion", False)
        self.sessions_to_save: list[Session] = []  # on quitting, each to its own file
        self.documents, self.copies = set(), RecoveryCopies(self.progress.path.with_name("recovery"), clock)
        self._copy_timer: asyncio.TimerHandle | None = None
        self._has_warned_of_copies = self._is_quitting = False
        self._plain: list[LineFilter] = [NoColor()] if self.no_color else []
        self._plain += [AsciiOnly()] if opening.ascii else []
        self.set_class(opening.ascii, "ascii", update=False)
        for palette in PALETTES.values():
            self.register_theme(theme_of(palette))
        self._dark, self._light = SUITED.get(self.console.color_system or "", (DARK, LIGHT))
        self.theme = (self._light if opening.light or self.progress.preference("light", False) else self._dark).name

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's own answer to NO_COLOR is shades of grey, which are still colours.
        return self._plain

    async def on_mount(self) -> None:
        opening = self.opening
        if hasattr(opening, "script"):  # told without its class, which is slow to import
            await self.watch_script(cast("ScriptOpening", opening))
        elif opening.edit and opening.file:
            await self.edit(Document(opening.file))
        elif opening.stage and opening.file:
            await self.play_stage(opening.file, opening.stage)
        elif opening.run is None and opening.run_file and opening.run_file.has_progress():
            self.run_worker(self._ask_and_open(opening.run_file))
        elif opening.file or opening.run:
            await self.open(opening)
        else:
            await self.show_menu()
        self.call_after_refresh(self._collect_only_what_is_new)
        if self.progress.notice:
            self.notify(self.progress.notice, severity="warning", markup=False)

    async def _ask_and_open(self, file: RunFile) -> None:
        await self.open(await saving.start_over_a_run(self, self.opening, file))

    async def on_event(self, event: events.Event) -> None:
        is_fresh = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if not (is_fresh and self.return_code is None and await self._act_at_once(event)):
            await super().on_event(event)

    async def _act_at_once(self, event: events.Event) -> bool:
        """Left to bubble up from the focused widget, a key would be overtaken by the next ones of a burst."""
        self.app_focus = True
        if isinstance(event, events.Key) and (bound := self.active_bindings.get(event.key)):
            return await self.run_action(bound.binding.action, bound.node)
        if isinstance(self.focused, Input) and (not isinstance(event, events.Key) or event.is_printable):
            await self.focused.on_event(event)
            return True
        event.stop()  # or it could bubble up late, to a screen on which it does mean something
        return False

    def _collect_only_what_is_new(self) -> None:
        """A full collection over all that has been imported would drop frames."""
        if not gc.isenabled():
            gc.freeze()
            gc.set_threshold(YOUNG_OBJECTS)
            gc.enable()

    # Screens are imported when first shown, so that the first frame waits for one of them only.

    async def show_menu(self) -> None:
        from tui.screens.menu.screen import MenuScreen

        await self.push_screen(MenuScreen())

    async def show_campaign(self) -> None:
        from tui.screens.campaign.map_screen import CampaignScreen

        await self.push_screen(CampaignScreen())

    async def play(self, session: Session, from_editor: bool = False) -> None:
        from tui.screens.play.screen import PlayScreen

        self.session = session
        if session.run_file and session not in self.sessions_to_save:
            self.sessions_to_save.append(session)
        await self.push_screen(PlayScreen(session, from_editor))

    async def watch_script(self, opening: "ScriptOpening") -> None:
        """In place of whichever screen showed the script before."""
        from tui.screens.play.script import ScriptScreen, StartingScreen
        from tui.session.script import ScriptSession

        has_moves = bool(opening.script.stretches)
        screen = ScriptScreen(ScriptSession(opening, self.clock)) if has_moves else StartingScreen(opening)
        is_shown = isinstance(self.screen, ScriptScreen | StartingScreen)
        await (self.switch_screen(screen) if is_shown else self.push_screen(screen))

    async def play_stage(self, file: LevelFile, stage: Stage) -> None:
        from tui.screens.campaign.stage_screen import StageScreen
        from tui.screens.campaign.stages import own_stage

        await self.push_screen(StageScreen(own_stage(file, stage)))

    async def edit(self, document: Document, played: Session | None = None) -> None:
        from tui.screens.editor.screen import EditorScreen

        self.documents.add(document)
        await self.push_screen(EditorScreen(document, played))

    async def experiment(self, session: Session) -> None:
        from tui.screens.experiment.screen import ExperimentScreen

        await self.push_screen(ExperimentScreen(session))

    async def quiz(self, session: Session, is_opening: bool = False) -> None:
        from tui.screens.quiz.screen import OpeningQuiz, QuizScreen

        await self.push_screen(OpeningQuiz(session) if is_opening else QuizScreen(session))

    async def duel(self, session: Session) -> None:
        from tui.screens.duel.screen import DuelScreen

        await self.push_screen(DuelScreen(session))

    # Actions

    async def action_perform(self, index: int) -> None:
        if isawaitable(result := EVERYWHERE[index].run(self)):
            await result

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for owner, actions in ((screen, getattr(screen, "ACTIONS", ())), (self, EVERYWHERE)):
            for index, action in enumerate(actions):
                if action.shown and action.listed:
                    yield SystemCommand(action.title, f"key {action.shown}", partial(owner.action_perform, index))  # type: ignore[union-attr]

    async def show_help(self) -> None:
        if isinstance(self.screen, GameScreen):
            await self.push_screen(Help([*self.screen.ACTIONS, *EVERYWHERE], self.screen.HELP))

    def switch_theme(self) -> None:
        self.theme = (self._dark if self.theme == self._light.name else self._light).name
        self._remember("light", self.theme == self._light.name)

    def switch_motion(self) -> None:
        self.reduced_motion = not self.reduced_motion
        self.notify(f"Reduced motion is {'on' if self.reduced_motion else 'off'}.", timeout=2)
        self._remember("reduced_motion", self.reduced_motion)

    def _remember(self, name: str, value: bool) -> None:
        if isinstance(self.screen, GameScreen):
            self.screen.wake()
        with self.showing_errors():
            self.progress.prefer(name, value)

    async def action_quit(self) -> None:
        async def quit_if_agreed() -> None:
            if await self._may_lose_edits() and await self._save_runs():
                self.documents.clear()
                self.call_later(self.exit)  # not in the middle of a key that is opening a screen
            self._is_quitting = False

        if not self._is_quitting:
            self._is_quitting = True
            self.run_worker(quit_if_agreed())

    async def _may_lose_edits(self) -> bool:
        """True once no unsaved edits are left, or the user has given them up."""
        while document := next((one for one in self.documents if one.loss), None):
            options = {"stay": "Go back", "quit": "Quit and lose it", "save": "Save and quit"}
            answer = await self.push_screen_wait(Choice("Quit?", options, document.loss or ""))
            if not (answer == "save" and await saving.save_level(self, document)):
                return answer == "quit"
            if self.session and self.session.edits is document:
                self.session.file = document.file
        return True

    async def _save_runs(self) -> bool:
        for session in self.sessions_to_save:
            if not await saving.save_before_quitting(self, session):
                return False
        return True

    # Recovery copies

    def update_copies(self) -> None:
        """Called after each frame, and by a timer only while a change is waiting, so a screen at rest stays so."""
        if self.copies.update(self.session, self.documents) and self._copy_timer is None:
            self._copy_timer = asyncio.get_running_loop().call_later(COPY_SECONDS, self._update_copies_again)
        if (problem := self.copies.problem) and not self._has_warned_of_copies:
            self._has_warned_of_copies = True
            warning = f"No recovery copy can be kept in {self.copies.folder}: {problem}. S still saves."
            self.notify(printable(warning), severity="warning", markup=False)

    def _update_copies_again(self) -> None:
        self._copy_timer = None
        if self.is_running:
            self.update_copies()
