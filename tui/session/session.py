"""A level being played, and changing what is played: settings, rivals, restarts and reloads."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from engine.campaign.stage import Stage
from engine.errors import InputError
from engine.level.level import Level
from engine.level.reading import LevelFile
from engine.options import Value
from engine.run.run import Run
from engine.run.student import StudentRule
from engine.settings import Options, Settings, fit, overlaid, settle_all
from engine.world.building import build_world
from engine.world.world import World
from tui.session.document import Document, as_native, unfiled
from tui.session.playback import Notice, Playback
from tui.session.run_file import ProgressAtRiskError, RunFile, RunSummary
from tui.session.trainer import ToEpisode, Trainer

ABOUT_SECONDS = 12.0
UNDOABLE = 5


@dataclass(frozen=True)
class Opening:
    """What the app is asked to open. With neither a file nor a run, the menu."""

    file: LevelFile | None = None
    world: World | None = None  # the file's, if it has been built already
    options: Options = field(default_factory=dict)  # as typed, for every learner
    agents: Sequence[Options] = ({},)  # each learner's own
    student: StudentRule | None = None
    run: Run | None = None  # to resume
    rival: Run | None = None  # to resume beside it
    stage: Stage | None = None  # the file's, if it is to be played as one
    run_file: RunFile | None = None  # where quitting saves the run
    paused: bool = False
    edit: bool = False
    keep_table: bool = False  # on a reload, adapt instead of retraining
    ascii: bool = False
    reduced_motion: bool = False
    light: bool = False


class Session(Playback):
    def __init__(self, opening: Opening, clock: Callable[[], float] = time.monotonic) -> None:
        self.file, self.student = opening.file, opening.student
        super().__init__(self._first_trainers(opening), not opening.paused, clock)
        self.keeps_table = opening.keep_table
        self.run_file = opening.run_file  # where quitting saves the run
        self.saved_in: list[RunFile] = []  # files that hold its runs, the latest last
        self.given_up: list[RunSummary] = []  # runs that the user chose not to keep
        self.before_replacing: Callable[[], None] = lambda: None  # is called while the outgoing runs are still here
        self.edits: Document | None = None  # the level, as the editor left it
        self.file_problem: str | None = None  # stands until a good save
        about = f"{self.world.level.about} {self.file.assumption if self.file else ''}".strip()
        self.about = Notice(about, until=self.now + ABOUT_SECONDS)
        self._undo: list[Sequence[tuple[Run, Options]]] = []

    def _first_trainers(self, opening: Opening) -> list[Trainer]:
        if opening.run is not None:
            resumed = [opening.run, opening.rival] if opening.rival else [opening.run]
            return [Trainer(run, chosen_options(run.state.world, run.state.settings), self.student) for run in resumed]
        assert opening.file is not None
        world = opening.world or build_world(opening.file.level)
        settled = zip(settle_all(world, opening.options, opening.agents), opening.agents, strict=True)
        runs = [(Run(world, settings, student=self.student, waits=False), own) for settings, own in settled]
        return [Trainer(run, overlaid(opening.options, own), self.student) for run, own in runs]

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

    def runs_to_save(self, file: RunFile) -> list[Run]:
        """On quitting: the run shown, after one that it replaced if that was longer or took the file's run further."""

        def rank(run: Run) -> tuple[bool, int]:
            return continues_file(run), RunSummary.of(run).episodes

        def continues_file(run: Run) -> bool:
            return bool(file.summary and file.summary.steps and RunSummary.of(run).includes(file.summary))

        shown = next((trainer.run for trainer in self.trainers if continues_file(trainer.run)), self.trainer.run)
        undoable = [run for trainers in self._undo for run, _ in trainers]
        best = max([shown, *reversed(undoable)], key=rank)
        if any(other.includes(RunSummary.of(best)) for other in (RunSummary.of(shown), *self.saved_or_given_up)):
            return [shown.fork()]
        return [best.fork(), shown.fork()]

    def save_if_needed(self, run: Run, file: RunFile) -> None:
        """As `save`, but it is no failure if the run is empty, is in another file, or was given up."""
        summary = RunSummary.of(run)
        if file.has(summary):
            return
        try:
            self.save(run, file)
        except (ProgressAtRiskError, InputError):
            is_given_up = any(other.includes(summary) for other in self.given_up)
            if summary.steps and not is_given_up and not any(other.has(summary) for other in self.saved_in):
                raise

    def restart(self) -> None:
        self._keep_for_undo()
        for trainer in self.trainers:
            self._start_again(trainer, trainer.state.world)
        self.turbo = False
        self.say("Restarted. U brings the last run back.")

    def undo(self) -> None:
        if not self._undo:
            self.say("There is no earlier run to bring back.")
            return
        self.pause()
        self.before_replacing()
        self.trainers = [Trainer(run, typed, self.student) for run, typed in self._undo.pop()]
        self.focus = min(self.focus, len(self.trainers) - 1)
        self.say("The earlier run is back.")

    def drive(self, action: int) -> None:
        self._keep_future()
        super().drive(action)

    def _keep_future(self) -> None:
        """Acting in the past drops what came after, so that is made undoable."""
        if any(trainer.run.step < trainer.run.furthest for trainer in self.trainers):
            self._keep_for_undo()

    def _keep_for_undo(self) -> None:
        if any(trainer.run.furthest for trainer in self.trainers):
            self.before_replacing()
            runs = [(trainer.run.fork(), dict(trainer.typed)) for trainer in self.trainers]
            self._undo = [*self._undo[1 - UNDOABLE :], runs]

    def _start_again(self, trainer: Trainer, world: World) -> None:
        before = trainer.state
        trainer.run, trainer.job = Run(world, fit(world, trainer.typed), student=self.student, waits=False), None
        trainer.run.ghost = before.curve if before.now.episode and not before.settings.plans else None
        trainer.effects.clear()
        trainer.changed()

    # Changing

    def retune(self, typed: Options) -> None:
        """Change the focused learner's settings from this step on."""
        trainer = self.trainer
        settings = fit(trainer.state.world, typed)
        afresh = settings.plans != trainer.state.settings.plans or trainer.run.furthest == 0
        if afresh:
            self._keep_for_undo()
        elif settings != trainer.state.settings:
            self._keep_future()
        trainer.typed = dict(typed)
        if afresh:
            self._start_again(trainer, trainer.state.world)
        elif settings != trainer.state.settings:
            trainer.job = None
            trainer.run.change(settings=settings)
            trainer.changed()

    def take_advice(self) -> None:
        """Start the focused learner again with the advised options, and run it to the end of its budget."""
        trainer, advice = self.trainer, self.trainer.advice
        if advice is None or advice.remedy is None:
            self.say("There is no advice just now. It is offered under the board when a run does not learn.")
            return
        self._keep_for_undo()
        trainer.typed = overlaid(trainer.typed, advice.remedy.changes)
        self._start_again(trainer, trainer.state.world)
        trainer.job = ToEpisode(trainer.run.budget, "retraining")
        self.say("Retrained as advised. U undoes that.", "good", 3)

    def add_rival(self, typed: Options) -> None:
        """Two learners start together, on the same level and seed."""
        first = self.trainer
        rival = Trainer(Run(self.world, fit(self.world, typed), student=self.student, waits=False), typed, self.student)
        self._keep_for_undo()
        self._start_again(first, self.world)
        first.run.ghost = None
        self.trainers, self.focus = [first, rival], 0

    def drop_rival(self) -> None:
        self._keep_for_undo()
        self.trainers, self.focus = [self.trainer], 0

    def toggle_keeping(self) -> None:
        self.keeps_table = not self.keeps_table
        then = "the Q-table is kept and adapts" if self.keeps_table else "the agent retrains from scratch"
        self.say(f"When the level changes, {then}.")

    def document(self) -> Document:
        """For the editor: the edits that are not yet saved, or else the level as it is being played."""
        file, edits = self.file or unfiled(self.world.level), self.edits
        if edits is None or not edits.is_changed:
            # The file may have been saved elsewhere since, or the run taken back to an earlier level.
            edits = self.edits = edits if edits and edits.file.text == file.text else Document(file)
            edits.draft.change(as_native(self.world.level))
        return edits

    def take_edits(self, document: Document, world: World) -> None:
        if world.level == as_native(self.world.level):
            self.file = document.file
        else:
            self.reload(document.file, world)

    def reload(self, file: LevelFile, world: World) -> None:
        """Take a new version of the level: keep the Q-table and adapt, or retrain to the same episode."""
        settled = [fit(world, trainer.typed) for trainer in self.trainers]
        unchanged = {
            name for trainer in self.trainers for name in overruled(trainer.typed, self.world.level, world.level)
        }
        self.file = file
        self._keep_for_undo()
        were_planning = [trainer.state.settings.plans for trainer in self.trainers]
        if self.keeps_table and were_planning == [settings.plans for settings in settled]:
            self._adapt(world, settled)
        else:
            self._retrain(world)
        if unchanged:
            self.say(f"Level changed, but this run keeps its own {', '.join(sorted(unchanged))}. s changes that.")

    def _adapt(self, world: World, settled: list[Settings]) -> None:
        for trainer, settings in zip(self.trainers, settled, strict=True):
            trainer.job = None
            trainer.run.change(world=world, settings=settings)
            trainer.effects.clear()
            trainer.changed()
        self.say("Level changed. The Q-table is kept: watch it adapt.", "good")

    def _retrain(self, world: World) -> None:
        for trainer in self.trainers:
            done = trainer.job.episode if isinstance(trainer.job, ToEpisode) else trainer.state.now.episode
            goes_to_the_end, budget = trainer.state.has_settled, trainer.run.budget
            goes_to_the_end |= bool(trainer.state.settings.steps) and trainer.run.is_over
            self._start_again(trainer, world)
            trainer.run.budget = budget if done > trainer.run.budget else trainer.run.budget
            trainer.job = ToEpisode(trainer.run.budget if goes_to_the_end else done, "retraining")
        self.say("Level changed, so it retrains. U undoes that; k keeps the Q-table next time.", "good")


def chosen_options(world: World, settings: Settings) -> Options:
    """For a run that does not say what was typed: the options that its level and the defaults would not give."""
    chosen = settings.in_full()
    for name in settings.in_full():
        others = {other: value for other, value in chosen.items() if other != name}
        with suppress(InputError):  # the level's own value does not go with the others
            if fit(world, others).in_force() == settings.in_force():
                chosen = others
    return chosen


def overruled(typed: Options, old: Level, new: Level) -> list[str]:
    """The settings that an edit to the level changed in vain, since the user's own choice comes first."""
    before, after = _settings_in(old), _settings_in(new)
    return [name for name in typed if after.get(name) not in (None, before.get(name), typed[name])]


def _settings_in(level: Level) -> dict[str, Value | None]:
    return {"gamma": level.gamma, **level.learner}
