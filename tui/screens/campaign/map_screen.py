"""The campaign's map: a tile for each stage along a road, and a preview of the chosen one."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple, Self

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from engine.campaign.progress import MOST_STARS
from tui.panels.stars import gold, star_line, star_marks, total_line
from tui.render.board.actors import CALM_FACE
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Figure, Scene
from tui.render.colour import BLACK, WHITE, mix
from tui.render.lines import BOLD, REVERSE, Line, Span, all_wrapped, bold, gap, headed, muted
from tui.render.palette import Palette
from tui.render.surface import Surface
from tui.screens.campaign.ending_screen import EndingScreen
from tui.screens.campaign.panels import threshold_line
from tui.screens.campaign.stage_screen import StageScreen
from tui.screens.campaign.stages import LoadedStage, campaign, next_unfinished, stars_earned
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel
from tui.widgets.screen import FREE_PLAY, Hints, KeyAction, Page

ACROSS = 5
NAME_ROWS = 2
MARGIN = 2  # for the road's bends


class MapLayout(NamedTuple):
    """Where everything goes. Each stage has a plot of ground, with its tile at the top and its name below."""

    left: int
    top: int
    plot_width: int
    plot_height: int
    tile_width: int
    tile_height: int

    @classmethod
    def fitted(cls, stages: int, width: int, height: int) -> Self:
        rows, plot_width = -(-stages // ACROSS), max(1, min((width - 2 * MARGIN) // ACROSS, 30))
        large = height >= 9 * rows and plot_width >= 20
        tile_width, tile_height = (17, 5) if large else (max(3, min(9, plot_width - 2)), 3)
        plot_height = tile_height + NAME_ROWS + 1 + large
        top = max(0, (height - rows * plot_height + 2 + large) // 2)
        return cls((width - ACROSS * plot_width) // 2, top, plot_width, plot_height, tile_width, tile_height)

    def corner(self, index: int) -> tuple[int, int]:
        return self.left + index % ACROSS * self.plot_width, self.top + index // ACROSS * self.plot_height

    def stage_at(self, x: int, y: int) -> int | None:
        row, column = (y - self.top) // self.plot_height, (x - self.left) // self.plot_width
        return row * ACROSS + column if row >= 0 and 0 <= column < ACROSS else None


def _map_lines(earned: Sequence[int], chosen: int, palette: Palette, width: int, height: int) -> list[Line]:
    names = [loaded.name for loaded in campaign()]
    surface, layout = Surface.blank(width, height), MapLayout.fitted(len(names), width, height)
    for index, stars in enumerate(earned):
        _draw_road(surface, layout, index, index == len(names) - 1, gold(palette) if stars else palette.frame)
    for index, (name, stars) in enumerate(zip(names, earned, strict=True)):
        _draw_tile(surface, layout, index, stars, index == chosen, palette)
        (x, y), ink = layout.corner(index), palette.text if index == chosen else palette.muted
        for row, part in enumerate(_name_rows(name, layout.plot_width)):
            at = x + (layout.plot_width - len(part)) // 2
            surface.write(at, y + layout.tile_height + row, part, ink, flags=BOLD * (index == chosen))
    return surface.lines()


def _name_rows(name: str, room: int) -> list[str]:
    """The second row is seldom full, so it may lean a little into the next plots."""
    first, *rest = textwrap.wrap(name, max(1, room - 1))
    return [first, textwrap.shorten(" ".join(rest), room + 2, placeholder="…")]


def _draw_road(surface: Surface, layout: MapLayout, index: int, is_last: bool, ink: int) -> None:
    """From this stage to the next. At the end of a row it winds back to the left."""
    x, y = layout.corner(index)
    x, y, half = x + layout.plot_width // 2, y + layout.tile_height // 2, layout.plot_width // 2
    if is_last:
        surface.write(x, y, "─" * half + "★", ink)
    elif (index + 1) % ACROSS:
        surface.write(x, y, "─" * layout.plot_width, ink)
    else:
        left, right = layout.left - 1, layout.left + ACROSS * layout.plot_width
        turn, below = y - layout.tile_height // 2 + layout.tile_height + NAME_ROWS, y + layout.plot_height
        for row in range(y + 1, below):
            surface.write(right if row < turn else left, row, "│", ink)
        surface.write(x, y, "─" * (right - x) + "╮", ink)
        surface.write(left, turn, "╭" + "─" * (right - left - 1) + "╯", ink)
        surface.write(left, below, "╰" + "─" * half, ink)


def _draw_tile(surface: Surface, layout: MapLayout, index: int, stars: int, chosen: bool, palette: Palette) -> None:
    """A stage lights up like a cell whose value is being learnt, and the agent stands on the chosen one."""
    (x, y), width, height = layout.corner(index), layout.tile_width, layout.tile_height
    paper = mix(palette.floor, palette.value_shades[-5], stars / MOST_STARS * 0.6)
    paper = palette.goal if stars == MOST_STARS else paper if stars else mix(palette.floor, palette.wall, 0.25)
    ink = BLACK if stars == MOST_STARS else palette.text
    tile, middle = Surface.blank(width, height, ink, paper), width // 2
    tile.write(1, 0, str(index + 1), ink, flags=BOLD)
    marks = " ".join(star_marks(stars))
    tile.write(middle - 2, height - 1, marks, ink if stars == MOST_STARS else gold(palette) if stars else palette.muted)
    if chosen:
        tile.write(middle - 2, height // 2, f" {CALM_FACE} ", palette.agent, WHITE, BOLD | REVERSE)
        tile.write(middle - 2, height // 2 - 1, "▄▄▄▄▄" if height > 3 else "", palette.agent)
        tile.write(middle - 2, height // 2 + 1, "▀█▀█▀" if height > 3 else "", palette.agent)
    surface.paste(x + (layout.plot_width - width) // 2, y, tile.cells)


class CampaignScreen(Page):
    ACTIONS = (
        KeyAction("enter,space", "enter", "Play the chosen stage", lambda s: s.play()),
        KeyAction("right", "arrows", "Choose a stage (or click)", lambda s: s.move(1), listed=False),
        KeyAction("left", "", "The stage before", lambda s: s.move(-1)),
        KeyAction("down", "", "The row below", lambda s: s.move(ACROSS)),
        KeyAction("up", "", "The row above", lambda s: s.move(-ACROSS)),
        KeyAction("l", "l", "The lessons", lambda s: s.app.push_screen(EndingScreen())),
        FREE_PLAY,
        KeyAction("escape", "Esc", "Back to the menu", Page.leave),
    )
    HELP = "Stages: each teaches one idea. Nothing is locked, and your best stars are kept."

    def __init__(self) -> None:
        super().__init__()
        self._earned = stars_earned(self.app.progress)
        self.chosen = next_unfinished(self._earned)
        self._map = Canvas(lambda *room: _map_lines(self._earned, self.chosen, *room), id="map")

    @property
    def loaded(self) -> LoadedStage:
        return campaign()[self.chosen]

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        return [bold("Campaign")], total_line(self._earned, palette)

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

    def _scene(self, _: Palette) -> Scene:
        world = self.loaded.world
        return Scene(BoardLayer.of(world), agent=Figure(*world.cell_of(int(world.starts[0]))))

    def _summary(self, palette: Palette, width: int, _: int) -> list[Line]:
        loaded, stage, stars = self.loaded, self.loaded.stage, self._earned[self.chosen]
        parts: list[Line] = [
            [bold(loaded.title), gap(2), *star_line(stars, palette)],
            [Span(loaded.world.level.about, palette.accent)],
            *([[], [Span(stage.briefing)]] if self.is_roomy else []),
            [],
            [muted(stage.challenge)],
            threshold_line(stage, palette),
            *([[], headed("Lesson", stage.lesson, palette)] if self.is_roomy and stars > 0 else []),
        ]
        return all_wrapped(parts, width)
