"""One round while it is being played: the attempt, the run that shows it, the tries so far, and what was last said."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from engine.campaign.attempt import Attempt
from engine.campaign.challenges import Diagnose, DrawRoute, Teach, Tune, WorkOut
from engine.campaign.stage import Round, Score
from engine.campaign.trial import StageTrial
from engine.errors import InputError
from engine.run.run import Run
from tui.session.footprints import Footprints
from tui.session.session import Opening, Session

SCORES_BEFORE_SOLUTION = 2


class Try(NamedTuple):
    attempt: Attempt
    score: Score
    trial: StageTrial


class Remark(NamedTuple):
    heading: str
    text: str
    tone: Literal["plain", "good", "bad"] = "plain"


class Sitting:
    def __init__(self, round_: Round, clock: Callable[[], float]) -> None:
        self.round, self.clock = round_, clock
        self.tries: list[Try] = []  # one for each attempt, the latest last
        self.remark: Remark | None = None
        self.hints_read = self._scorings = 0
        self.is_due = False  # to be scored without being asked
        self.is_handed_in = False  # from the start of scoring until the attempt changes
        self.is_being_shown = False  # while its score is known, and not yet told
        self.is_judged = False  # whether the watched run is the one shown for this attempt's score
        tune = round_.challenge(Tune)
        self.attempt = Attempt(knobs=tune.start if tune else {})
        self.setup = round_.setup(self.attempt)
        self.session = Session(Opening(run=self.setup.run(self.is_hands_on), paused=True), clock)
        self.footprints = Footprints(self.session.trainer.state)

    # The attempt

    def note(self, attempt: Attempt) -> None:
        """Take an attempt that the watched run already shows."""
        self.attempt, self.setup = attempt, self.round.setup(attempt, self.setup.world)

    def change(self, attempt: Attempt) -> None:
        """Take another attempt, and start the watched run again. One that cannot be played is refused whole."""
        setup = self.round.setup(attempt, self.setup.world)
        run = setup.run(self.is_hands_on)
        self.attempt, self.setup, self.remark, self.is_handed_in = attempt, setup, None, False
        self.watch(run)

    def watch(self, run: Run) -> None:
        speed, self.session = self.session.speed, Session(Opening(run=run, paused=True), self.clock)
        self.session.speed, self.is_judged = speed, False

    def watch_next_seed(self) -> None:
        """The budget is part of the challenge, so a run that has spent it gives way to another."""
        seed = self.session.trainer.state.settings.seed + 1
        self.watch(replace(self.setup, options={**self.setup.options, "seed": seed}).run(self.is_hands_on))

    # Scores

    def take(self, trial: StageTrial, score: Score) -> Try:
        latest = Try(trial.setup.attempt, score, trial)
        self.tries = [*(one for one in self.tries if one.attempt != latest.attempt), latest]
        self._scorings += 1
        return latest

    def try_of(self, attempt: Attempt) -> Try | None:
        return next((one for one in self.tries if replace(one.attempt, misses=attempt.misses) == attempt), None)

    @property
    def best(self) -> Try | None:
        """The latest of those with most stars, if any has one."""
        return max((one for one in self.tries[::-1] if one.score.stars), key=lambda one: one.score.stars, default=None)

    def is_win(self, score: Score) -> bool:
        """Even if wrong guesses have cost stars."""
        return self.round.measure.meets(score.value, self.round.stars[-1])

    @property
    def is_undiagnosed(self) -> bool:
        return self.round.challenge(Diagnose) is not None and not self.setup.is_diagnosed

    @property
    def is_hands_on(self) -> bool:
        """Whether an attempt is made move by move, so that an earlier one's score says nothing of this one."""
        return any(self.round.challenge(kind) for kind in (Teach, DrawRoute, WorkOut))

    @property
    def has_secret(self) -> bool:
        """Whether the play screen, the quiz or the duel would give the answer away."""
        is_guess = self.round.fog or self.round.challenge(DrawRoute) or self.round.challenge(WorkOut)
        return self.is_undiagnosed or bool(is_guess and not (self.best and self.is_win(self.best.score)))

    # Help

    def next_hint(self) -> None:
        """After the last, they come round again."""
        hints = self.round.hints
        if not hints:
            raise InputError("This stage has no hints. Press b for its briefing.")
        if self.setup.is_diagnosed and self.round.challenge(Diagnose):  # only the last is about the cure
            self.hints_read = max(self.hints_read, len(hints) - 1)
        index, self.hints_read = self.hints_read % len(hints), self.hints_read + 1
        self.remark = Remark(f"Hint {index + 1} of {len(hints)}", hints[index])

    @property
    def offers_solution(self) -> bool:
        is_stuck = self._scorings >= SCORES_BEFORE_SOLUTION and self.hints_read >= len(self.round.hints)
        return is_stuck and not self.round.solution.answers  # the quiz shows its own

    def reveal_solution(self) -> None:
        if not self.offers_solution:
            hints = " and the last hint" if self.round.hints else ""
            raise InputError(f"Try it yourself first: the solution comes after {SCORES_BEFORE_SOLUTION} scores{hints}.")
        self.change(replace(self.round.solution, misses=self.attempt.misses))
        moves = "".join(self.setup.world.actions[action].glyph for action in self.attempt.moves)
        told = f"It has been driven for you: {moves}." if moves else "This is one that wins."
        self.remark = Remark("Solution", f"{told} Press enter to test it.", "good")
