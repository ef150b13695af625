"""The campaign's map, with a preview of the chosen stage."""

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from tui.panels.stars import star_line, total_line
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Scene
from tui.render.lines import BOLD, Line, Span, gap, wrapped
from tui.render.palette import Palette
from tui.screens.campaign.ending_screen import EndingScreen
from tui.screens.campaign.map import ACROSS, MapLayout, map_lines
from tui.screens.campaign.stage_panels import labelled_text, threshold_line
from tui.screens.campaign.stage_screen import StageScreen
from tui.screens.campaign.stages import LoadedStage, campaign, next_unfinished, stars_earned
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel
from tui.widgets.page import FREE_PLAY, Hints, Page
from tui.widgets.screen import KeyAction


class CampaignScreen(Page):
    ACTIONS = (
        KeyAction("enter,space", "enter", "Play the chosen stage", lambda screen: screen.play()),
        KeyAction("right", "arrows", "Choose a stage (or click)", lambda screen: screen.move(1), listed=False),
        KeyAction("left", "", "The stage before", lambda screen: screen.move(-1)),
        KeyAction("down", "", "The row below", lambda screen: screen.move(ACROSS)),
        KeyAction("up", "", "The row above", lambda screen: screen.move(-ACROSS)),
        KeyAction("l", "l", "The lessons", lambda screen: screen.app.push_screen(EndingScreen())),
        FREE_PLAY,
        KeyAction("escape", "Esc", "Back to the menu", Page.leave),
    )
    HELP = "Stages: each teaches one idea. Nothing is locked, and your best stars are kept."

    def __init__(self) -> None:
        super().__init__()
        self._earned = stars_earned(self.app.progress)
        self.chosen = next_unfinished(self._earned)
        self._map = Canvas(self._map_lines, id="map")

    @property
    def loaded(self) -> LoadedStage:
        return campaign()[self.chosen]

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        return [Span("Campaign", palette.text, flags=BOLD)], total_line(self._earned, palette)

    def body(self) -> ComposeResult:
        yield self._map
        with Horizontal():
            yield panel(Board(self._scene), "Board")
            yield panel(Canvas(self._summary, id="summary"), "Stage")

    def hints(self) -> Hints:
        keys = ("enter", "play"), ("arrows", "choose"), ("l", "lessons"), ("f", "free play")
        return *keys, ("esc", "menu"), ("?", "help")

    def on_screen_resume(self) -> None:
        if (earned := stars_earned(self.app.progress)) != self._earned:
            self._earned, self.chosen = earned, next_unfinished(earned)

    def move(self, stages: int) -> None:
        if self.chosen + stages in range(len(campaign())):
            self.chosen += stages

    async def play(self) -> None:
        if self.is_active:
            await self.app.push_screen(StageScreen(self.loaded))

    async def on_click(self, event: events.Click) -> None:
        """A click chooses a stage, and another plays it."""
        if (offset := event.get_content_offset(self._map)) is not None:
            index = MapLayout.fitted(len(campaign()), *self._map.size).stage_at(*offset)
            if index == self.chosen:
                await self.play()
            elif index is not None:
                self.move(index - self.chosen)
                self.wake()

    def _map_lines(self, palette: Palette, width: int, height: int) -> list[Line]:
        return map_lines([one.name for one in campaign()], self._earned, self.chosen, palette, width, height)

    def _scene(self, _: Palette) -> Scene:
        world = self.loaded.world
        return Scene(BoardLayer.of(world), agent=world.cell_of(int(world.starts[0])))

    def _summary(self, palette: Palette, width: int, _: int) -> list[Line]:
        loaded, stage, stars = self.loaded, self.loaded.stage, self._earned[self.chosen]
        parts: list[Line] = [
            [Span(loaded.title, palette.text, flags=BOLD), gap(2), *star_line(stars, palette)],
            [Span(loaded.world.level.about, palette.accent)],
            *([[], [Span(stage.briefing, palette.text)]] if self.is_roomy else []),
            [],
            [Span(stage.challenge, palette.muted)],
            threshold_line(stage, palette),
            *([[], labelled_text("Lesson", stage.lesson, palette)] if self.is_roomy and stars > 0 else []),
        ]
        return [line for part in parts for line in wrapped(part, width)]
