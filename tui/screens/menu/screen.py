"""The title screen: the campaign, the bundled levels and this folder's, with a live preview."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets.option_list import Option

from engine import levels
from engine.campaign.stage_table import read_stage
from engine.level.reading import load_level
from tui.panels.bars import key_hints
from tui.render.board.scene import Scene
from tui.render.lines import Line
from tui.render.palette import Palette
from tui.screens.menu.entries import Entry, bundled_entries, folder_entries, headed, recovery_entries
from tui.screens.menu.logo import logo
from tui.screens.menu.preview import LevelPreview
from tui.session.background import off_thread
from tui.session.document import Document
from tui.session.recovery.store import RecoveryCopy
from tui.session.run_file import RunFile
from tui.session.session import Opening
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, is_plain, screen_bar
from tui.widgets.dialogs import Choice, SafeOptionList
from tui.widgets.screen import GameScreen, KeyAction, start_latest

# The list grows with its longest name, up to this share of the screen.
NARROWEST_LIST, WIDEST_SHARE = 28, 0.4
LIST_FRAME = 3  # two borders and a scroll bar
KEYS = (
    ("enter", "open"),
    ("↑↓", "choose"),
    ("c", "campaign"),
    ("f", "free play"),
    ("m", "edit"),
    ("?", "help"),
    ("q", "quit"),
)
RECOVERY_KEYS = (("enter", "recover"), ("d", "discard"), ("↑↓", "choose"), ("?", "help"), ("q", "quit"))


class MenuScreen(GameScreen):
    ACTIONS = (
        KeyAction("c", "c", "Play the campaign", lambda s: s.open(Entry("", "campaign"))),
        KeyAction("f", "f", "Free play", lambda s: s.play_freely()),
        KeyAction("m", "m", "Edit the chosen level", lambda s: s.edit()),
        KeyAction("n", "n", "New level", lambda s: s.open(Entry("", "new"))),
        KeyAction("d,delete", "d", "Discard the chosen unsaved work", lambda s: s.discard()),
    )
    HELP = (
        "Levels: any level file in the current folder is listed after the bundled ones. `gridtui new FILE` starts one."
    )

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[Entry] = []
        self._local: list[Entry] = []
        self._preview = LevelPreview()
        self._logo = Canvas(partial(logo, is_plain(self.app)))
        self._list = SafeOptionList(id="entries")

    def compose(self) -> ComposeResult:
        yield self._logo
        with Horizontal():
            yield self._list
            yield Board(self._scene, self._caption).add_class("panel")
        yield screen_bar(lambda *room: key_hints(RECOVERY_KEYS if self.entry.copy else KEYS, *room))

    def on_mount(self) -> None:
        self._fill()
        self.on_resize()

    def on_resize(self) -> None:
        height = self.app.size.height
        self._logo.styles.height = 7 if height >= 36 else 5 if height >= 20 else 1
        self._show_entries(self._list.highlighted)

    def on_screen_resume(self) -> None:
        self._fill()
        start_latest(self, self._look_in_folder)

    async def _look_in_folder(self) -> None:
        app = self.app
        runs = await asyncio.wrap_future(app.copies.runs.on_offer())

        def look() -> list[Entry]:
            unsaved = recovery_entries([*runs, *app.copies.edits.on_offer()])
            unsaved += folder_entries(app.progress.path.with_name("unsaved"))  # where version 0.1 left edits
            return [*headed("Unsaved work", unsaved), *headed("In this folder", folder_entries(Path()))]

        self._local = await off_thread(look)
        self._fill()

    def _fill(self) -> None:
        stars = sum(self.app.progress.stars(path.stem) for path in levels.stages())
        entries = [Entry(f"Campaign  ★ {stars}/{3 * len(levels.stages())}", "campaign")]
        if self.app.session:
            entries.append(Entry(f"Continue {self.app.session.world.level.name}", "continue"))
        entries += [Entry("New level…", "new"), *self._local, *bundled_entries()]
        if entries != self._entries:
            before = self.entry if self._entries else entries[bool(self.app.session)]
            chosen = before.kind, before.source
            self._entries, places = entries, [(one.kind, one.source) for one in entries]
            self._show_entries(places.index(chosen) if chosen in places else 0)
        self._preview.chosen_at = self.app.clock()

    def _show_entries(self, highlighted: int | None) -> None:
        wanted = max(cell_len(f" {one.label} ") for one in self._entries) + LIST_FRAME
        self._list.styles.width = width = max(NARROWEST_LIST, min(wanted, int(WIDEST_SHARE * self.app.size.width)))
        self._list.set_options(
            Option(Content(one.row(width - LIST_FRAME)), disabled=one.kind == "heading") for one in self._entries
        )
        self._list.highlighted = highlighted

    @property
    def entry(self) -> Entry:
        return self._entries[self._list.highlighted or 0]

    def on_option_list_option_highlighted(self) -> None:
        self._preview.chosen_at = self.app.clock()
        self.wake()

    async def on_option_list_option_selected(self) -> None:
        with self.app.showing_errors():
            await self.open(self.entry)

    async def open(self, entry: Entry, freely: bool = False) -> None:
        app = self.app
        if not self.is_active:
            return
        if entry.kind == "campaign":
            await app.show_campaign()
        elif entry.kind == "new":
            from tui.screens.menu.new_level import edit_new_level

            await edit_new_level(self)
        elif entry.kind == "continue" and app.session:
            await app.play(app.session)
        elif entry.kind == "saved" and isinstance(entry.source, Path):
            saved = RunFile(entry.source)
            await app.open(Opening(run=saved.read(), run_file=saved, paused=True))
        elif entry.copy:
            await self._recover(entry.copy)
        elif entry.source:
            file = load_level(entry.source)
            stage = None if freely else read_stage(file)
            await (app.play_stage(file, stage) if stage else app.open(Opening(file)))

    async def _recover(self, copy: RecoveryCopy) -> None:
        app = self.app
        if copy.kind == "edits":
            await app.edit(app.copies.edits.recover(copy))
        else:
            await app.open(await asyncio.wrap_future(app.copies.runs.recover(copy)))

    def discard(self) -> None:
        def answered(answer: str | None) -> None:
            if copy and answer == "discard" and copy.lock():
                copy.remove()
                start_latest(self, self._look_in_folder)

        if copy := self.entry.copy:
            options = {"keep": "Keep it", "discard": "Discard it"}
            self.app.push_screen(Choice("Discard it?", options, f"{copy.about.description}."), answered)

    async def play_freely(self) -> None:
        entry = self.entry if self.entry.kind == "level" else Entry("", "level", levels.names()[0])
        await self.open(entry, freely=True)

    async def edit(self) -> None:
        if self.entry.kind == "level" and self.entry.source:
            await self.app.edit(Document(load_level(self.entry.source, unfinished=True)))

    # The preview

    def advance(self) -> bool:
        if self.entry.kind in ("continue", "saved", "recovery"):
            self._preview.hold(self.app.session if self.entry.kind == "continue" else None)
            return False
        return self._preview.play(self.entry, self.app.clock, self.app.reduced_motion)

    def _scene(self, palette: Palette) -> Scene | None:
        return self._preview.scene(palette, self.app.reduced_motion)

    def _caption(self, _: Scene | None, palette: Palette, width: int) -> Sequence[Line]:
        return self._preview.caption(self.entry, palette, width)
