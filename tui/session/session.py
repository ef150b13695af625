"""A level being played, and changing what is played: settings, rivals, restarts and reloads."""

import time
from collections.abc import Callable, Mapping

from engine.dynamics import build_world
from engine.options import Value
from engine.reading import LevelFile
from engine.run import Run
from engine.settings import Options, Settings, fit, settle_all
from engine.world import World
from tui.opening import Opening
from tui.session.choices import chosen_options, overruled
from tui.session.jobs import ToEpisode
from tui.session.lane import Lane
from tui.session.playback import Notice, Playback
from tui.session.run_file import RunFile
from tui.session.summary import RunSummary

ABOUT_SECONDS = 12.0
UNDOABLE = 5


class Session(Playback):
    def __init__(self, opening: Opening, clock: Callable[[], float] = time.monotonic) -> None:
        self.file, self.student = opening.file, opening.student
        super().__init__(self._first_lanes(opening), not opening.paused, clock)
        self.keeps_table = opening.keep_table
        self.run_file = opening.run_file  # where quitting saves the run
        self.saved_in: list[RunFile] = []  # files that hold its runs, the latest last
        self.given_up: list[RunSummary] = []  # runs that the user chose not to keep
        self.before_replacing: Callable[[], None] = lambda: None  # is called while the outgoing runs are still here
        self.file_problem: str | None = None  # stands until a good save
        about = f"{self.world.level.about} {self.file.assumption if self.file else ''}".strip()
        self.about = Notice(about, until=self.now + ABOUT_SECONDS)
        self._undo: list[list[tuple[Run, Options]]] = []

    def _first_lanes(self, opening: Opening) -> list[Lane]:
        if opening.run is not None:
            resumed = [opening.run, opening.rival] if opening.rival else [opening.run]
            return [Lane(run, chosen_options(run.state.world, run.state.settings), self.student) for run in resumed]
        assert opening.file is not None
        world = opening.world or build_world(opening.file.level)
        settled = zip(settle_all(world, opening.options, opening.agents), opening.agents, strict=True)
        runs = [(Run(world, settings, student=self.student, waits=False), own) for settings, own in settled]
        return [Lane(run, {**opening.options, **own}, self.student) for run, own in runs]

    @property
    def earlier_runs(self) -> list[Run]:
        """Those that undo would bring back."""
        return [run for lanes in self._undo for run, _ in lanes]

    @property
    def files(self) -> list[RunFile]:
        return [self.run_file, *self.saved_in] if self.run_file else self.saved_in

    @property
    def saved_or_given_up(self) -> list[RunSummary]:
        return [*(summary for file in self.files if (summary := file.summary)), *self.given_up]

    def save(self, run: Run, file: RunFile) -> None:
        """Slow, so it is given a fork of the run and another thread."""
        file.write(run)
        self.saved_in = [*(other for other in self.saved_in if other is not file), file]

    def restart(self) -> None:
        self._keep_for_undo()
        for lane in self.lanes:
            self._start_again(lane, lane.state.world)
        self.turbo = False
        self.say("Restarted. U brings the last run back.")

    def undo(self) -> None:
        if not self._undo:
            self.say("There is no earlier run to bring back.")
            return
        self.pause()
        self.before_replacing()
        self.lanes = [Lane(run, typed, self.student) for run, typed in self._undo.pop()]
        self.focus = min(self.focus, len(self.lanes) - 1)
        self.say("The earlier run is back.")

    def drive(self, action: int) -> None:
        self._keep_future()
        super().drive(action)

    def _keep_future(self) -> None:
        """Acting in the past drops what came after, so that is made undoable."""
        if any(lane.run.step < lane.run.furthest for lane in self.lanes):
            self._keep_for_undo()

    def _keep_for_undo(self) -> None:
        if any(lane.run.furthest for lane in self.lanes):
            self.before_replacing()
            self._undo = [*self._undo[1 - UNDOABLE :], [(lane.run.fork(), dict(lane.typed)) for lane in self.lanes]]

    def _start_again(self, lane: Lane, world: World) -> None:
        before = lane.state
        lane.run, lane.job = Run(world, fit(world, lane.typed), student=self.student, waits=False), None
        lane.run.ghost = before.curve if before.now.episode and not before.settings.plans else None
        lane.effects.clear()
        lane.changed()

    # Changing

    def retune(self, changes: Mapping[str, Value | None]) -> None:
        """Change the focused learner's settings from this step on. `None` gives an option up."""
        lane = self.lane
        typed = {name: value for name, value in {**lane.typed, **changes}.items() if value is not None}
        settings = fit(lane.state.world, typed)
        afresh = settings.plans != lane.state.settings.plans or lane.run.furthest == 0
        if afresh:
            self._keep_for_undo()
        elif settings != lane.state.settings:
            self._keep_future()
        lane.typed = typed
        if afresh:
            self._start_again(lane, lane.state.world)
        elif settings != lane.state.settings:
            lane.job = None
            lane.run.change(settings=settings)
            lane.changed()

    def retrain(self, changes: Options) -> None:
        """Start the focused learner again with other options, and run it to the end of its budget."""
        lane = self.lane
        self._keep_for_undo()
        lane.typed |= changes
        self._start_again(lane, lane.state.world)
        lane.job = ToEpisode(lane.run.budget, "retraining")
        self.say("Retrained as advised. U undoes that.", "good", 3)

    def add_rival(self, typed: Options) -> None:
        """Two learners start together, on the same level and seed."""
        first = self.lane
        rival = Lane(Run(self.world, fit(self.world, typed), student=self.student, waits=False), typed, self.student)
        self._keep_for_undo()
        self._start_again(first, self.world)
        first.run.ghost = None
        self.lanes, self.focus = [first, rival], 0

    def drop_rival(self) -> None:
        self._keep_for_undo()
        self.lanes, self.focus = [self.lane], 0

    def reload(self, file: LevelFile, world: World) -> None:
        """Take a new version of the level: keep the Q-table and adapt, or retrain to the same episode."""
        settled = [fit(world, lane.typed) for lane in self.lanes]
        unchanged = {name for lane in self.lanes for name in overruled(lane.typed, self.world.level, world.level)}
        self.file = file
        self._keep_for_undo()
        if self.keeps_table and all(
            new.plans == lane.state.settings.plans for new, lane in zip(settled, self.lanes, strict=True)
        ):
            self._adapt(world, settled)
        else:
            self._retrain(world)
        if unchanged:
            self.say(f"Level changed, but this run keeps its own {', '.join(sorted(unchanged))}. s changes that.")

    def _adapt(self, world: World, settled: list[Settings]) -> None:
        for lane, settings in zip(self.lanes, settled, strict=True):
            lane.job = None
            lane.run.change(world=world, settings=settings)
            lane.effects.clear()
            lane.changed()
        self.say("Level changed. The Q-table is kept: watch it adapt.", "good")

    def _retrain(self, world: World) -> None:
        for lane in self.lanes:
            done = lane.job.episode if isinstance(lane.job, ToEpisode) else lane.state.now.episode
            settled_before, budget = lane.state.has_settled, lane.run.budget
            self._start_again(lane, world)
            lane.run.budget = budget if done > lane.run.budget else lane.run.budget
            lane.job = ToEpisode(lane.run.budget if settled_before else done, "retraining")
        self.say("Level changed, so it retrains. U undoes that; k keeps the Q-table next time.", "good")
