"""Teaching: the arrow keys drive the agent, and cues name what has just happened."""

from dataclasses import replace

from engine.actions import Action
from engine.campaign.challenges import Teach
from engine.errors import InputError
from engine.events import ENDED, TRUNCATED
from engine.level.level import Cell
from engine.wording import plain
from tui.panels.move import reward_colour
from tui.panels.steering import action_for, own_story, steering_hints
from tui.render.board.scene import Mark, Scene
from tui.render.lines import Line, Span, bold, joined, muted
from tui.render.palette import Palette
from tui.screens.campaign.sitting import Remark, Sitting
from tui.screens.campaign.tools.tool import Tool
from tui.widgets.screen import Hints

RETURNS_SHOWN = 5


class DrivingTool(Tool):
    NAME, INVITATION, HOLDS_RUN = "drive", "take the controls", True

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self._teach, self._cued = self.challenge(Teach), set[str]()
        self._is_solo = not sitting.round.measure.needs_runs  # the agent will not go alone afterwards

    @property
    def _returns(self) -> list[float]:
        """Of the episodes that the player has finished, which come before the agent's own."""
        sitting, run = self.sitting, self.sitting.session.trainer.run
        last = run.budget - sitting.round.episodes + sitting.round.head_start
        return list(run.state.curve.returns[sitting.round.head_start : last].tolist())

    @property
    def _has_episodes_left(self) -> bool:
        return len(self._returns) < self._teach.episodes

    @property
    def _is_spent(self) -> bool:
        return self.sitting.is_handed_in or not self._has_episodes_left

    def hints(self) -> Hints:
        if self.sitting.is_handed_in:
            return [("enter", "drive on"), ("R", "restart")] if self._has_episodes_left else [("enter", "try again")]
        alone = [("enter", "score" if self._is_solo else "let it go alone")] if self._returns else []
        return alone if self._is_spent else [*steering_hints(self.sitting.setup.world), *alone, ("R", "restart")]

    def arrow(self, move: Action) -> None:
        self._drive(move)

    def type(self, character: str) -> bool:
        return self._drive(character)

    def _drive(self, key: Action | str) -> bool:
        sitting, trainer = self.sitting, self.sitting.session.trainer
        try:
            if self._is_spent or (action := action_for(trainer.state, key)) is None:
                return False
        except InputError as error:
            sitting.remark = Remark("Blocked", error.message, "bad")
            return True
        trainer.drive(action, sitting.clock())
        sitting.note(replace(sitting.attempt, moves=(*sitting.attempt.moves, action)))
        sitting.footprints.note(trainer.state)
        has_ended = bool(trainer.state.moved and trainer.state.moved.events & (ENDED | TRUNCATED))
        # A cue would seem to speak of this ending. A hint, which has a heading, still holds.
        if sitting.remark and (sitting.remark.tone == "bad" or (has_ended and not sitting.remark.heading)):
            sitting.remark = None
        if cue := next((name for name in self._teach.cues_after(trainer.state) if name not in self._cued), None):
            self._cued.add(cue)
            sitting.remark = Remark("", self._teach.cues[cue])
        if has_ended:
            trainer.run.budget += 1
            self._end_episode(trainer.state.now.last_score)
        return True

    def _end_episode(self, score: float) -> None:
        sitting = self.sitting
        if self._is_solo:
            sitting.is_due = self._is_spent or sitting.round.measure.meets(score, sitting.round.stars[-1])
        elif self._is_spent:
            sitting.remark = Remark("Its turn", "That was your last episode. Press enter to let the agent go alone.")

    def confirm(self) -> bool:
        if self.sitting.is_handed_in and self._has_episodes_left:
            self.sitting.change(self.sitting.attempt)  # back to where the player let go
        elif self.sitting.is_handed_in:
            self.restart()
        elif self.sitting.session.trainer.state.now.length or not self._returns:
            self.sitting.remark = Remark("Not yet", "Finish this episode first. The arrow keys move you.", "bad")
        else:
            return False
        return True

    def restart(self) -> None:
        self.sitting.change(replace(self.sitting.attempt, moves=()))

    @property
    def focus(self) -> Cell | None:
        state = self.sitting.session.trainer.state
        return state.world.cell_of(state.now.state)

    def over(self, scene: Scene, palette: Palette) -> Scene:
        """The agent would hide the value of its own cell, which is often the one that matters."""
        state = self.sitting.session.trainer.state
        here = state.world.cell_of(state.now.state)
        if "values" not in self.sitting.round.show or scene.shows_q or self.sitting.is_handed_in:
            return scene
        is_there = scene.agent is not None and scene.agent.cell == here and state.visits[state.now.state]
        own = [Mark(here, None, float(state.values[state.now.state]), palette.ahead)] if is_there else []
        updated = [
            mark._replace(action=None, value=float(state.values[state.updates[0].state]))
            for mark in scene.marks
            if mark.colour == palette.updated
        ]
        return replace(scene, marks=[*own, *updated])

    def story(self, palette: Palette, width: int) -> list[Line] | None:
        state = self.sitting.session.trainer.state
        if self.sitting.is_judged:
            return [[]]
        return [own_story(state.world, state.moved, palette) if state.moved else [muted("Press an arrow key.")]]

    def lines(self, palette: Palette, width: int, is_active: bool) -> list[Line]:
        state, returns = self.sitting.session.trainer.state, self._returns
        done = [[bold(plain(one), reward_colour(one, palette))] for one in returns[-RETURNS_SHOWN:]]
        parts: list[Line] = [[muted("Your returns: "), *joined(done)]] if done else []
        if not self._is_spent:
            left, score = state.settings.max_steps - state.now.length, state.now.score
            trip = bold(f"Episode {len(returns) + 1} of {self._teach.episodes}", palette.accent)
            clock = Span(f"  {left} moves left" if left < 100 else "", palette.bad if left <= 5 else palette.muted)
            parts.insert(0, [trip, muted("  So far "), bold(plain(score), reward_colour(score, palette)), clock])
        return [joined(parts, 4)]
