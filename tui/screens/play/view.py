"""The play screen's panels: where each goes, what it shows, and which cell is pointed at."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical

from engine.actions import Action
from engine.level.level import Cell, place
from tui.navigation import Navigator
from tui.panels import bars, curves
from tui.panels.features import feature_line
from tui.panels.frames import frame_of
from tui.panels.inspector import inspector_line, inspector_lines
from tui.panels.layers import Strip, next_on_route
from tui.panels.overlays import Overlays, greedy_legs, scene_of
from tui.panels.poster import poster_lines
from tui.panels.update import update_lines
from tui.render.board.frame import Frame
from tui.render.board.route import Leg
from tui.render.board.scene import Scene
from tui.render.lines import Line, Span, gap, indented, muted, packed, spread
from tui.render.palette import Palette
from tui.reports.charts import most_telling, title_of
from tui.screens.play import footnote
from tui.screens.play.arrangement import FULL_TEXT, Arrangement, arrange
from tui.screens.play.pointer import Pointer
from tui.screens.play.strips import LayerStrip, Timeline
from tui.session.analysis import QUICK_STATES
from tui.session.session import Session
from tui.widgets.board import Board
from tui.widgets.canvas import Canvas, screen_bar, set_title, slowed

ROOMY_WIDTH = 120
# A narrower frame has no room for the settings, which then stand beside the timeline.
TITLE_WIDTH = 64


class PlayView(Vertical):
    def __init__(self, session: Session, wake: Callable[[], None]) -> None:
        super().__init__()
        self.session, self._wake, state = session, wake, session.trainer.state
        self.overlays, self.pointer = Overlays(curve=most_telling(state.world, state.settings)), Pointer()
        self.boards = [Board(partial(self._scene, index), frame_of=partial(self._frame, index)) for index in range(2)]
        self.is_presenting = False
        self._curve = Canvas(slowed(self._curve_lines, lambda: session.is_busy), classes="panel")
        self._spark = Canvas(slowed(self._spark_lines, lambda: session.is_busy))
        self._inspector = Canvas(slowed(self._inspector_lines, lambda: session.is_blurred), id="inspector")
        self._update = slowed(self._update_lines, lambda: session.is_blurred)
        self._text = Canvas(self._text_lines)
        self._pace = Canvas(lambda palette, width, _: [bars.pace(session, palette, width)])
        self._strip = Horizontal(self._pace, Timeline(session, wake), self._spark, id="strip")
        self._status = screen_bar(partial(bars.status, session))
        self._boards = Container(*self.boards)
        self._panels = Container(self._curve, self._inspector.add_class("panel"))
        self._stage = Container(self._boards, self._panels)
        self._layers = LayerStrip(self._strip_of, self._pin)
        self._arranged: tuple[object, ...] = ()
        self._plan: Arrangement

    def compose(self) -> ComposeResult:
        self._arrange()
        yield from (self._stage, self._layers, self._text, self._strip, self._status)

    @property
    def inspected(self) -> Cell:
        return self.pointer.inspected(self.session.trainer.state)

    @property
    def shown_layer(self) -> int:
        return self.overlays.layer_of(self.session.trainer.state, self._is_past, not self.session.is_driven)

    @property
    def inspected_layer(self) -> int:
        """With no cursor, that of the state which the latest move was made from."""
        state = self.session.trainer.state
        if self.pointer.cell is None and self.overlays.pinned is None and state.moved:
            return int(state.world.layer_of[state.moved.state])
        return self.shown_layer

    @property
    def _is_past(self) -> bool:
        """At the end of a run the agent waits at the start, and leaves the goal and every number in view."""
        return self.session.is_blurred or (self.session.is_over and not self.session.is_moving)

    @property
    def _legs(self) -> Sequence[Leg]:
        return greedy_legs(self.session.trainer, self._is_past, not self.session.is_driven)

    @property
    def curve_kind(self) -> str:
        """A planner plays no episodes, so its error is all that there is to plot."""
        if all(one.state.settings.plans for one in self.session.trainers):
            return "error"
        return self.overlays.curve_in(self.session.trainer.state, self.pointer.chosen)

    def update(self) -> None:
        """Before each frame is drawn."""
        session = self.session
        self.pointer.keep_within(session.world.level)
        self._arrange()
        set_title(self._curve, title_of(self.curve_kind, session.trainer.state.settings))
        layer = f", layer {self.inspected_layer:,}" if session.world.level.has_layers else ""
        set_title(self._inspector, f"Cell {place(self.inspected)}{layer}")
        for trainer, board in zip(session.trainers, self.boards, strict=False):
            board.is_rationed = self._layers.is_rationed = session.is_blurred
            board.follow = self.pointer.to_follow(trainer.state, session.is_blurred)

    def _arrange(self) -> None:
        session, size, is_presenting = self.session, self.app.size, self.is_presenting
        if (key := (session.world, len(session.trainers), size, is_presenting)) == self._arranged:
            return
        plan = arrange(session.world.level, len(session.trainers), size.width, size.height, is_presenting)
        self._arranged, self._plan = key, plan
        self.set_class(not plan.has_borders, "bare")
        self._layers.display, self._layers.styles.height = plan.strip_rows > 0, plan.strip_rows
        self.boards[1].display = len(session.trainers) > 1
        self._strip.display = self._status.display = not is_presenting
        self._panels.display = plan.panels != "none"
        self._spark.display = plan.panels == "none" or (
            plan.panels == "side" and size.width - plan.panel_size < TITLE_WIDTH
        )
        self._boards.styles.layout = "vertical" if plan.stacked else "horizontal"
        self._spark.styles.width = "1fr" if plan.panels == "none" else "2fr"
        self._pace.styles.width = bars.ROOMY_PACE if size.width >= ROOMY_WIDTH else bars.BRIEF_PACE
        self._text.styles.height, self._text.is_stark = plan.text_rows, is_presenting
        for board in self.boards:
            board.has_foot, board.is_stark = plan.has_feet, is_presenting
        if plan.panels == "side":
            self._stage.styles.layout = "horizontal"
            self._panels.set_styles(layout="vertical", width=plan.panel_size, height="1fr")
            self._inspector.set_styles(width="1fr", height=session.world.action_count + 3 + 2 * plan.has_borders)
        else:
            self._stage.styles.layout = "vertical"
            self._panels.set_styles(layout="horizontal", width="1fr", height=plan.panel_size)
            self._inspector.set_styles(width=46 if size.width >= ROOMY_WIDTH else 34, height="1fr")

    # Looking about

    def next_values(self, direction: int) -> None:
        self.overlays.next_values(self.boards[0].scene, direction, self._has_features)

    def next_feature(self) -> None:
        if self._has_features:
            self.overlays.next_feature()
        else:
            self.session.say("This learner keeps a table. Choose features for it with s.")

    @property
    def _has_features(self) -> bool:
        return any(trainer.state.basis for trainer in self.session.trainers)

    def next_layer_on_route(self) -> None:
        self._pin(next_on_route(self._legs, self.overlays.pinned))

    def turn_layer(self, direction: int) -> None:
        self._pin((self.shown_layer + direction) % len(self.session.world.layers))

    def follow(self) -> None:
        self.pointer.put_away()
        self.overlays.pinned = None

    def _pin(self, layer: int | None) -> None:
        layers = self.session.world.layers
        if len(layers) == 1:
            self.session.say("This level has one layer. Coins, keys, monsters and a passenger make more.")
        elif layer is None:
            self.session.say("The board follows the agent again.")
        else:
            self.session.say(f"Layer {layer:,}: {layers.describe(layer)}. Press f to follow the agent.")
        self.overlays.pinned = layer if len(layers) > 1 else None
        self._wake()

    def toggle_presenting(self) -> None:
        self.is_presenting = not self.is_presenting

    def move_cursor(self, move: Action) -> None:
        (down, right), stride = move.direction, self.boards[0].stride
        self.pointer.move(self.session.trainer.state, down * stride, right * stride)

    def pan(self, move: Action) -> None:
        self.pointer.following = False
        for board in self.boards:
            board.pan_toward(move)

    def zoom(self, steps: int) -> None:
        for trainer, board in zip(self.session.trainers, self.boards, strict=False):
            view = None if self.pointer.following else board.camera.view
            middle = view and (view.top + view.rows // 2, view.left + view.columns // 2)
            board.zoom_by(steps, middle or self.pointer.inspected(trainer.state))

    def on_board_pointed(self, event: Board.Pointed) -> None:
        if event.pressed:
            self.session.focus = min(self.boards.index(event.board), len(self.session.trainers) - 1)
            self.pointer.choose(event.cell)
        else:
            self.pointer.hovered = event.cell
        self._wake()

    @on(events.MouseScrollDown)
    @on(events.MouseScrollUp)
    def _stop_following(self) -> None:
        self.pointer.following = False

    # What each panel shows

    def _scene(self, index: int, palette: Palette) -> Scene | None:
        session = self.session
        if index >= len(session.trainers):
            return None
        trainer, time = session.trainers[index], None if cast(Navigator, self.app).reduced_motion else session.now
        cursor, lingers = self.pointer.cell, not session.is_driven
        return scene_of(trainer, self.overlays, palette, time, cursor, self._is_past, lingers)

    def _strip_of(self, width: int, height: int) -> tuple[Strip, Scene] | None:
        if (scene := self.boards[self.session.focus].scene) is None:
            return None
        return Strip(self.session.trainer.state.world, self._legs, scene.layer.contents, width, height), scene

    def _frame(self, index: int, scene: Scene, palette: Palette) -> Frame:
        return frame_of(self.session, index, scene, self.overlays, palette, self._plan.has_feet, self.is_presenting)

    def _urgent(self, palette: Palette) -> list[Line]:
        return list(footnote.urgent(self.session, palette))

    def _when_quiet(self) -> list[Line]:
        """What to say when there is nothing else."""
        return []

    def _text_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        session, said = self.session, self._urgent(palette)
        if self.is_presenting:
            lines = list(self._update(palette, width, height))
            return [*packed(said, width, 1), *lines[1:]] if said else lines
        if self.pointer.cell is not None and self._plan.panels == "none":
            said.append(inspector_line(session.trainer.state, self.pointer.cell, palette, width - 2, self.shown_layer))
        state = session.trainer.state
        if (feature := self.overlays.feature_in(state, self.pointer.cell, self.shown_layer)) is not None:
            said.append(feature_line(state, feature, palette))
        said += footnote.remarks(session, self.overlays, palette) or ([] if said else self._when_quiet())
        legend = self.boards[0].legend(palette)
        return footnote.shared_out(session, said, legend, self._update(palette, width, height), width, height)

    def _update_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        trainer = self.session.trainer
        if self.is_presenting:
            return poster_lines(trainer, palette, width, height)
        if height < FULL_TEXT:
            return indented(update_lines(trainer, self.pointer.cell, palette, width - 1, 3, layer=self.shown_layer))
        title = " Last sweep " if trainer.state.settings.plans else " Last update "
        rule = [Span("──", palette.frame), muted(title), Span("─" * (width - len(title) - 2), palette.frame)]
        return [
            rule,
            *indented(update_lines(trainer, self.pointer.cell, palette, width - 2, 4, layer=self.shown_layer)),
        ]

    def _curve_lines(self, palette: Palette, width: int, height: int) -> Sequence[Line]:
        return curves.curve_lines(
            self.session.trainers, self.curve_kind, palette, width, height, not self._plan.has_borders
        )

    def _spark_lines(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        if self._plan.panels != "none":
            state = self.session.trainer.state
            line = bars.settings_line(state.settings, state.now.epsilon, palette.text, width=width - 2, is_named=False)
            return [spread([], [*line, gap(1)], width)]
        return [curves.spark_line(self.session.trainers, self.curve_kind, palette, width)]

    def _inspector_lines(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        state, analysis = self.session.trainer.state, self.session.trainer.analysis
        wanted = self.overlays.needs_reference or state.world.states <= QUICK_STATES
        reference = analysis.reference(state) if wanted else None
        return inspector_lines(
            state, self.inspected, reference, palette, width, not self._plan.has_borders, self.inspected_layer
        )
