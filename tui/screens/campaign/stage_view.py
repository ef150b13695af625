"""What a stage's screen shows: the briefing, the board with its deck, and the tries and the curve if there is room."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Static

from tui.navigation import Navigator
from tui.panels import curves
from tui.render.board.scene import Scene
from tui.render.board.zoom import best_fit
from tui.render.lines import Line
from tui.render.palette import Palette
from tui.reports.charts import TITLES
from tui.screens.campaign import tries
from tui.screens.campaign.art import boss_portrait
from tui.screens.campaign.briefing import briefing_of, invitation
from tui.screens.campaign.round_play import RoundPlay
from tui.screens.campaign.stages import LoadedStage
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, panel, slowed
from tui.widgets.dialogs import Prose


class StageView(Container):
    app: Navigator

    def __init__(self, loaded: LoadedStage, play: RoundPlay) -> None:
        super().__init__(id="main")
        self._loaded, self._play, self._round, self._sitting = loaded, play, play.round, play.sitting
        self.board, self.deck = Board(self._scene), Canvas(self._deck_lines, id="deck")
        self.briefing = Prose(can_focus=False)

    def compose(self) -> ComposeResult:
        loaded, round_ = self._loaded, self._round
        with Vertical():
            yield panel(self.board, round_.title or "Board")
            yield panel(self.deck, "")
        with Container(id="side"):
            with Horizontal(id="story"):
                if loaded.is_boss:
                    yield Canvas(partial(boss_portrait, loaded.act), id="portrait")
                with panel(self.briefing, "Briefing"):
                    yield Static(briefing_of(loaded, round_))
                    yield Static(invitation(round_, self._play.tool.INVITATION), id="invitation")
            if round_.measure.needs_runs:
                yield panel(Canvas(partial(tries.try_lines, self._sitting), id="tries"), "Your tries")
                curve = slowed(self._curve, while_=lambda: self._sitting.session.is_blurred)
                yield panel(Canvas(curve, id="curve"), TITLES[tries.curve_of(round_)])

    def _scene(self, palette: Palette) -> Scene:
        # The stages teach Q-values, so they show wherever each has its own side, and not only where they have air.
        level = self._round.level
        zoom = best_fit(level, *self.board.size)
        scene = self._play.scene(palette, not self.app.reduced_motion, not zoom.is_stack and zoom.holds_q(level))
        return Scene(scene.layer, agent=scene.agent, seen=scene.seen) if self.screen.has_class("briefing") else scene

    def _deck_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        def has_room(rows: int) -> bool:
            across, down = self.board.size
            return not best_fit(self._round.level, across, down + height - rows).is_stack

        lines = self._play.deck_lines(palette, width, has_room)
        self.deck.styles.height = len(lines) + self.deck.gutter.height
        return lines

    def _curve(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        if self._sitting.is_judged and self._round.episodes > 1:
            return tries.mean_curves(self._sitting, palette, width, height)
        trainers = self._sitting.session.trainers
        return curves.curve_lines(trainers, tries.curve_of(self._round), palette, width, height, titled=False)
