"""Predicting a route: the arrow keys draw it from the start."""

from dataclasses import replace

import numpy as np

from engine.actions import Action
from engine.campaign.challenges.predict import Traced, traced
from engine.events import BUMPED
from engine.level.level import Cell
from engine.wording import counted, plain
from tui.panels.steering import OTHER_KEYS
from tui.render.board.layer import BoardLayer
from tui.render.board.scene import Figure, Scene, Tint
from tui.render.lines import Line, Span, bold, muted
from tui.render.palette import Palette
from tui.screens.campaign.sitting import Remark
from tui.screens.campaign.tools.tool import Tool
from tui.widgets.screen import Hints


class RouteTool(Tool):
    NAME, INVITATION, HOLDS_RUN = "draw", "draw your prediction", True

    @property
    def _traced(self) -> Traced:
        return traced(self.sitting.setup.world, self.sitting.attempt.route)

    def hints(self) -> Hints:
        if self.sitting.is_judged:
            return [("enter", "draw again")]
        return ("arrows", "draw") if self._traced.state is not None else ("enter", "test"), ("backspace", "undo")

    def arrow(self, move: Action) -> None:
        """Going back the way that it came rubs out."""
        world, route, state = self.sitting.setup.world, self.sitting.attempt.route, self._traced.state
        if self.sitting.is_handed_in or move not in world.actions:
            return
        action = world.actions.index(move)
        is_about_turn = route and move.is_move and not np.add(world.actions[route[-1]].direction, move.direction).any()
        if is_about_turn and (state is None or world.next_state[state, action, 0] == traced(world, route[:-1]).state):
            self.erase()
        elif state is not None and world.allowed[state, action] and not world.events[state, action, 0] & BUMPED:
            self._draw((*route, action))

    def type(self, character: str) -> bool:
        if character in OTHER_KEYS:
            self.arrow(OTHER_KEYS[character])
        return character in OTHER_KEYS

    def erase(self) -> bool:
        if not self.sitting.is_judged:
            self._draw(self.sitting.attempt.route[:-1])
        return True

    def _draw(self, route: tuple[int, ...]) -> None:
        self.sitting.note(replace(self.sitting.attempt, route=route))
        if self.sitting.remark and self.sitting.remark.tone == "bad":
            self.sitting.remark = None

    def confirm(self) -> bool:
        if self.sitting.is_judged:
            self.restart()
        elif self._traced.state is not None:
            self.sitting.remark = Remark("Not yet", "Draw on with the arrow keys, to where the episode ends.", "bad")
        else:
            return False
        return True

    def restart(self) -> None:
        self.sitting.change(replace(self.sitting.attempt, route=()))

    def scored(self) -> None:
        """The run has shown the answer."""
        self.sitting.note(replace(self.sitting.attempt, misses=self.sitting.attempt.misses + 1))

    @property
    def focus(self) -> Cell | None:
        return self._traced.cells[-1]

    def over(self, scene: Scene, palette: Palette) -> Scene:
        (cells, state, _), sitting = self._traced, self.sitting
        if not sitting.session.trainer.run.step:
            agent = Figure(*cells[0 if state is None else -1])
            world = sitting.setup.world
            layer = BoardLayer.of(world, 0 if state is None else int(world.layer_of[state]))
            return Scene(layer, path=np.array(cells), agent=agent, seen=scene.seen)
        if not sitting.is_judged or sitting.is_win(sitting.tries[-1].score):
            return scene
        return replace(scene, tints=[Tint(np.array(cells), np.full(len(cells), 0.4), palette.agent)])

    def story(self, palette: Palette, width: int) -> list[Line] | None:
        return []

    def lines(self, palette: Palette, width: int, is_active: bool) -> list[Line]:
        if self.sitting.is_judged:
            return [[Span("The gold line is the route that it learnt, and the pink tiles are yours.")]]
        route, total = self.sitting.attempt.route, self._traced.earned
        told = [muted(f"{counted(len(route), 'move')}, for a return of "), bold(plain(total))]
        return [[bold("Your route: ", palette.accent), *(told if route else [muted("press an arrow key to begin.")])]]
