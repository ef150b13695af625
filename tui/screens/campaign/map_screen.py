"""The campaign's map: one act at a time, and a preview of the chosen stage."""

import math

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from engine.campaign.progress import MOST_STARS
from tui.panels.stars import gold, star_line, total_line
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Figure, Scene
from tui.render.lines import Line, Span, all_wrapped, bold, gap, headed, highlight, muted, width_of
from tui.render.palette import Palette
from tui.screens.campaign.briefing import WordList
from tui.screens.campaign.ending_screen import EndingScreen
from tui.screens.campaign.landscape import HOP_SECONDS, Plots, Walker, landscape_lines
from tui.screens.campaign.stage_screen import StageScreen
from tui.screens.campaign.stages import Act, LoadedStage, acts, campaign, next_unfinished, opening_view, stars_earned
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, is_plain, panel
from tui.widgets.screen import FREE_PLAY, Hints, KeyAction, Page

KINDS = {
    "walk": "walk it yourself",
    "teach": "teach the agent",
    "predict": "predict",
    "build": "build",
    "tune": "turn the knobs",
    "diagnose": "diagnose",
}


class CampaignScreen(Page):
    ACTIONS = (
        KeyAction("enter,space", "enter", "Play the chosen stage", lambda s: s.play()),
        KeyAction("right", "←→", "Choose a stage (or click)", lambda s: s.choose(s.chosen + 1), listed=False),
        KeyAction("left", "", "The stage before", lambda s: s.choose(s.chosen - 1)),
        KeyAction("down,tab", "↑↓", "Choose an act", lambda s: s.choose_act(s.act.place + 1), listed=False),
        KeyAction("up", "", "The act before", lambda s: s.choose_act(s.act.place - 1)),
        KeyAction("l", "l", "The lessons", lambda s: s.app.push_screen(EndingScreen())),
        KeyAction("w", "w", "Look up a word", lambda s: s.app.push_screen(WordList())),
        FREE_PLAY,
        KeyAction("escape", "Esc", "Back to the menu", Page.leave),
    )
    HELP = """\
Stages: each teaches one idea, and builds on those before it. Nothing is locked, and your best stars are kept.
Bosses: the last stage of an act has several rounds, which combine its ideas."""

    def __init__(self) -> None:
        super().__init__()
        self._earned = stars_earned(self.app.progress)
        self.chosen = self._came_from = next_unfinished(self._earned)
        self._set_off = -math.inf
        self._map, self._tabs = Canvas(self._landscape, id="map"), Canvas(self._tab_line, id="acts")
        self._tab_ends: list[int] = []

    @property
    def loaded(self) -> LoadedStage:
        return campaign()[self.chosen]

    @property
    def act(self) -> Act:
        return next(act for act in acts() if self.loaded in act.stages)

    def _first_of(self, act: Act) -> int:
        return campaign().index(act.stages[0])

    def _earned_in(self, act: Act) -> list[int]:
        return self._earned[self._first_of(act) :][: len(act.stages)]

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        return [bold("Campaign")], total_line(self._earned, palette)

    def body(self) -> ComposeResult:
        yield from (self._tabs, self._map)
        with Horizontal():
            yield panel(Board(self._scene), "Board")
            yield panel(Canvas(self._summary, id="summary"), "Stage")

    def hints(self) -> Hints:
        keys = ("enter", "play"), ("←→", "stage"), ("↑↓", "act"), ("l", "lessons"), ("f", "free play")
        return *keys, ("esc", "menu"), ("?", "help"), ("w", "words")

    def on_screen_resume(self) -> None:
        """It goes to the latest stage that has gained stars, or to the one after if that has all of them."""
        earned = stars_earned(self.app.progress)
        if gained := [index for index, (old, new) in enumerate(zip(self._earned, earned, strict=True)) if new > old]:
            self._earned, latest = earned, gained[-1]
            self.choose(min(latest + (earned[latest] == MOST_STARS or campaign()[latest].is_boss), len(earned) - 1))

    def choose(self, index: int) -> None:
        if index in range(len(campaign())):
            self._came_from, self.chosen, self._set_off = self.chosen, index, self.app.clock()

    def choose_act(self, place: int) -> None:
        if place in range(len(acts())):
            self.choose(self._first_of(acts()[place]) + next_unfinished(self._earned_in(acts()[place])))

    async def play(self) -> None:
        if self.is_active:
            await self.app.push_screen(StageScreen(self.loaded))

    async def on_click(self, event: events.Click) -> None:
        """A click chooses a stage, and another plays it."""
        if (offset := event.get_content_offset(self._tabs)) is not None:
            self.choose_act(sum(offset.x >= end for end in self._tab_ends))
        elif (offset := event.get_content_offset(self._map)) is not None:
            place = Plots.fitted(len(self.act.stages), *self._map.size).place_at(offset.x)
            if (index := self._first_of(self.act) + place) == self.chosen:
                await self.play()
            elif place in range(len(self.act.stages)):
                self.choose(index)
        self.wake()

    def advance(self) -> bool:
        return self.effect_age(self._set_off) < HOP_SECONDS

    def _tab_line(self, palette: Palette, width: int, _: int) -> list[Line]:
        line, self._tab_ends = [gap(1)], []
        for act in acts():
            earned, is_chosen = self._earned_in(act), act is self.act
            name = f" {act.numeral} {act.name} " if is_chosen or width >= 150 else f" {act.numeral} "
            line += [highlight(name, palette.accent) if is_chosen else Span(name)]
            tally = f"{' ' * is_chosen}★{sum(earned)}" + f"/{MOST_STARS * len(earned)}" * is_chosen
            line += [Span(tally, gold(palette) if any(earned) else palette.muted), gap(2)]
            self._tab_ends.append(width_of(line))
        return [line]

    def _landscape(self, palette: Palette, width: int, height: int) -> list[Line]:
        act, first = self.act, self._first_of(self.act)
        came_from = min(max(self._came_from - first, -1), len(act.stages))
        walker = Walker(self.chosen - first, came_from, self.effect_age(self._set_off))
        return landscape_lines(act, self._earned_in(act), walker, is_plain(self.app), palette, width, height)

    def _scene(self, _: Palette) -> Scene:
        world, seen = opening_view(self.loaded)
        agent = Figure(*world.cell_of(int(world.starts[0])))
        return Scene(BoardLayer.of(world), agent=agent, seen=None if self._earned[self.chosen] else seen)

    def _summary(self, palette: Palette, width: int, _: int) -> list[Line]:
        loaded, stage, stars = self.loaded, self.loaded.stage, self._earned[self.chosen]
        rounds = f"{len(stage.rounds)} rounds. " if len(stage.rounds) > 1 else ""
        *others, last = (KINDS[kind] for kind in stage.kinds)
        doing = f"{rounds}You will {', '.join(others) + ' and ' if others else ''}{last}."
        parts: list[Line] = [
            [bold(loaded.title), gap(2), *star_line(stars, palette)],
            [Span(loaded.file.level.about, palette.accent)],
            *([[], [Span(stage.briefing)]] if self.is_roomy else []),
            [],
            [bold("Boss. " if loaded.is_boss else "", palette.bad), muted(doing)],
            *([[], headed("Lesson", stage.lesson, palette)] if self.is_roomy and stars > 0 else []),
        ]
        return all_wrapped(parts, width)
