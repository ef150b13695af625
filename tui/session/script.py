"""A student's script on the board."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.analysis.finding import Finding
from engine.events import DIFFERED
from engine.homework.replay import ScriptRun
from engine.homework.script import Script
from engine.run.learner import Breakpoint
from tui.session.session import Opening, Session
from tui.session.trainer import Job, Trainer


@dataclass(frozen=True, kw_only=True)
class ScriptOpening(Opening):
    script: Script

    def again(self) -> "ScriptOpening":
        """With the script as it is on disk now."""
        script = Script(self.script.assignment)
        self.script.stop()
        return replace(self, script=script)


class ScriptTrainer(Trainer):
    run: ScriptRun

    def warm_up(self) -> None:
        """There is nothing to compile."""

    @property
    def cause(self) -> Finding | None:
        """Advice is about options, and a script has none of ours."""
        return None

    @property
    def can_go_on(self) -> bool:
        return False

    def work(self, deadline: float) -> Job | None:
        """Any job ends where the script does."""
        job, done = self.job, super().work(deadline)
        if self.run.is_over:
            self.job, done = None, job
        return done

    def seek(self, step: int) -> None:
        super().seek(min(max(step, self.run.earliest.step), self.run.script.steps))

    def _moves_to_hand(self) -> int:
        return self.run.script.steps - self.run.step

    def _breakpoint(self, stop_on: int = 0) -> Breakpoint | None:
        """Only a run that is near its mistake pays for looking out for it."""
        mistake = self.run.script.mistake
        is_ahead = mistake and mistake.step and self.run.step < mistake.step
        return super()._breakpoint(stop_on | DIFFERED if is_ahead else stop_on)


class ScriptSession(Session):
    def __init__(self, opening: ScriptOpening, clock: Callable[[], float]) -> None:
        self.opening, self.script, self.run = opening, opening.script, ScriptRun(opening.script)
        super().__init__(opening, clock)

    def _first_trainers(self, opening: Opening) -> list[Trainer]:
        return [ScriptTrainer(self.run, {})]

    def tick(self) -> None:
        self.run.read()
        super().tick()

    def go_to_mistake(self) -> None:
        if (mistake := self.script.mistake or self.script.crash) is None:
            self.say("No mistake has been found." if self.script.has_ended else "No mistake has been found so far.")
            return
        self.pause()
        self.notice = None
        self.trainer.seek(mistake.step or self.script.steps)
