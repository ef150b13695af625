"""The play screen for a student's script, and the page that stands in for it until there is a move to show."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from engine.errors import printable
from tui.panels import script as panels
from tui.render.lines import Line, Span, all_wrapped, bold, indented, muted
from tui.render.palette import PALETTES, Palette
from tui.screens.play.arrangement import FULL_TEXT
from tui.screens.play.screen import LOOK, PLAY, TIME, PlayScreen
from tui.screens.play.view import PlayView
from tui.session.script import ScriptOpening, ScriptSession
from tui.widgets.canvas import Canvas, rich_text, screen_bar
from tui.widgets.dialogs import Dialog, Prose
from tui.widgets.screen import Hints, KeyAction, Page

POLL_SECONDS = 0.1
DIALOG_WIDTH = 110
SCRIPT = "Script"
# Of the play screen's keys, those that would change the run.
NOT_FOR_SCRIPTS = ("d", "R", "U")
RUN_AGAIN = KeyAction(
    "R", "R", "Run the script again, as saved", lambda s: s.app.watch_script(s.opening.again()), SCRIPT
)


class ScriptText(Dialog[None]):
    BINDINGS = [("i,o", "dismiss")]

    def __init__(self, title: str, lines: Callable[[Palette], Iterable[Line]], from_the_end: bool = False) -> None:
        super().__init__(title)
        self._lines, self._from_the_end = lines, from_the_end

    def compose(self) -> ComposeResult:
        palette = PALETTES[self.app.theme]
        box = self.box("↑↓ scroll  esc close")
        box.styles.width = DIALOG_WIDTH
        with box, Prose() as prose:
            yield Static(Text("\n").join(rich_text(line, palette) for line in self._lines(palette)))
        prose.anchor(self._from_the_end)


class ScriptView(PlayView):
    session: ScriptSession

    def __init__(self, session: ScriptSession, wake: Callable[[], None]) -> None:
        super().__init__(session, wake)
        self._status = screen_bar(partial(panels.script_status, session))

    def _urgent(self, palette: Palette) -> list[Line]:
        return [*super()._urgent(palette), *panels.script_news(self.session, palette)]

    def _when_quiet(self) -> list[Line]:
        return panels.latest_print(self.session)

    def _update_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        if self.is_presenting and panels.is_worked_out(self.session):
            return super()._update_lines(palette, width, height)
        if height < FULL_TEXT:
            return indented(panels.script_update_lines(self.session, palette, width - 1, 3))
        rule = [Span("──", palette.frame), muted(" Last update "), Span("─" * (width - 15), palette.frame)]
        return [rule, *indented(panels.script_update_lines(self.session, palette, width - 2, 4))]


class ScriptScreen(PlayScreen):
    ACTIONS = (
        *(one for one in PlayScreen.ACTIONS if one.group in (PLAY, TIME, LOOK) and one.shown not in NOT_FOR_SCRIPTS),
        KeyAction("m", "m", "Go to the mistake", lambda s: s.session.go_to_mistake(), SCRIPT),
        KeyAction("i", "i", "Its rule, mistake and lines", lambda s: s.show_script(), SCRIPT),
        KeyAction("o", "o", "What it has printed", lambda s: s.show_output(), SCRIPT),
        RUN_AGAIN,
        KeyAction("X", "X", "Export SVG and CSV", lambda s: s.begin(s.export), SCRIPT),
        KeyAction("escape", "Esc", "Back to the menu", lambda s: s.back(), SCRIPT),
    )
    HELP = f"""\
The script: it runs unchanged, in a process of its own, a little ahead of the board. The board shows its moves over \
its own table. Its rule, α and γ are worked out from the changes to that table. Play stops at the first wrong one.
{PlayScreen.HELP.rpartition("Time: ")[0]}Time: click or drag the timeline."""

    session: ScriptSession

    def __init__(self, session: ScriptSession) -> None:
        super().__init__(session, from_editor=False)
        self.opening, self.view = session.opening, ScriptView(session, self.wake)

    def advance(self) -> bool:
        is_moving = super().advance()
        if self.session.script.is_wanted(self.session.run.furthest):
            self.wake_at(POLL_SECONDS)
        return is_moving

    def on_unmount(self) -> None:
        self.session.script.stop()

    async def show_script(self) -> None:
        script, step = self.session.script, self.session.run.step
        await self.app.push_screen(ScriptText(script.name, partial(panels.about_script, script, step)))

    async def show_output(self) -> None:
        script, run = self.session.script, self.session.run
        lines = panels.output_of(script, run.step + run.is_over)
        await self.app.push_screen(ScriptText(f"Printed by step {run.step:,}", lambda _: lines, from_the_end=True))


class StartingScreen(Page):
    ACTIONS = (RUN_AGAIN, KeyAction("escape", "Esc", "Back to the menu", lambda s: s.stop(), SCRIPT))

    def __init__(self, opening: ScriptOpening) -> None:
        super().__init__()
        self.opening, self._has_handed_over = opening, False

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        return [bold(printable(self.opening.script.name))], [muted("no move yet")]

    def body(self) -> ComposeResult:
        yield Canvas(self._lines)

    def hints(self) -> Hints:
        return ("R", "run again"), ("esc", "menu"), ("q", "quit")

    def advance(self) -> bool:
        script = self.opening.script
        script.read()
        if script.stretches and not self._has_handed_over:
            self._has_handed_over = True
            self.app.call_later(self.app.watch_script, self.opening)
        self.wake_at(None if script.has_ended else POLL_SECONDS)
        return False

    async def stop(self) -> None:
        self.opening.script.stop()
        await self.leave()

    def _lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        script = self.opening.script
        news = (
            [[], panels.waiting(script, palette)] if not script.has_ended else panels.about_script(script, 0, palette)
        )
        lines = [wrapped for line in news for wrapped in all_wrapped([line], width - 2) or [[]]]
        printed = panels.output_of(script, script.steps + 1)[len(lines) + 2 - height :] if script.printed else []
        return indented([*lines, [], *([[muted("It printed:")]] if printed else []), *printed])
