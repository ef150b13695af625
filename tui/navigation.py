"""What a screen may ask of the app. Screens open each other through this, so that none imports another."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.screen import Screen

from engine.campaign.progress import Progress
from engine.campaign.stage import Stage
from engine.errors import InputError
from engine.level.reading import LevelFile
from tui.session.document import Document
from tui.session.recovery.copies import RecoveryCopies
from tui.session.session import Opening, Session

if TYPE_CHECKING:
    from tui.session.script import ScriptOpening


class Navigator(App[None]):
    clock: Callable[[], float]
    progress: Progress
    reduced_motion: bool
    copies: RecoveryCopies
    session: Session | None = None  # the latest, so that leaving it loses nothing
    documents: set[Document]  # opened in the editor, and not given up

    @abstractmethod
    async def show_menu(self) -> None: ...

    @abstractmethod
    async def show_campaign(self) -> None: ...

    @abstractmethod
    async def play(self, session: Session, from_editor: bool = False) -> None: ...

    @abstractmethod
    async def watch_script(self, opening: "ScriptOpening") -> None: ...

    @abstractmethod
    async def play_stage(self, file: LevelFile, stage: Stage) -> None: ...

    @abstractmethod
    async def edit(self, document: Document, played: Session | None = None) -> None: ...

    @abstractmethod
    async def experiment(self, session: Session) -> None: ...

    @abstractmethod
    async def quiz(self, session: Session, is_opening: bool = False) -> None: ...

    @abstractmethod
    async def duel(self, session: Session) -> None: ...

    @abstractmethod
    def update_copies(self) -> None: ...

    async def go_back(self, screen: Screen[Any]) -> None:
        """To the screen below, which is the menu if there is none."""
        if screen.is_active:
            self.pop_screen()
            if len(self.screen_stack) == 1:
                await self.show_menu()

    async def open(self, opening: Opening) -> None:
        await self.play(Session(opening, self.clock))

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.complain(error)

    def complain(self, error: InputError) -> None:
        self.clear_notifications()
        self.notify(str(error), severity="error", markup=False)
