"""Many seeds of a student's rule. A file's runs are made whole in other processes, one for each thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from engine.analysis.curves import ActionAt
from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.experiment.batch import SeedRunner, Trained
from engine.experiment.configurations import Configuration
from engine.isolation import Child, Exited, Parent, StudentError
from engine.run.learner import Learner
from engine.run.pacing import Pacer
from engine.run.student import Ask, StudentLoop, StudentRule
from engine.run.update_function import update_in
from engine.runtime.agent import Agent

GLANCE_SECONDS = 0.05


class StudentRunner(SeedRunner):
    def __init__(self, configuration: Configuration, greedy_trials: bool, choice: ActionAt | None) -> None:
        super().__init__(configuration, greedy_trials, choice)
        assert configuration.student is not None
        self._student, self._greedy_trials = configuration.student, greedy_trials
        self._idle: SimpleQueue[Child] = SimpleQueue()

    def train(self, seeds: range, pacer: Pacer, cancelled: Callable[[], bool]) -> Trained:
        if (file := self._student.file) is None:
            return super().train(seeds, pacer, cancelled)
        try:
            child = self._idle.get_nowait()
        except Empty:
            child = Child(__name__)
        # Settings remember their rule, and a copy of that in another process would not be the registry's own.
        configuration = replace(self.configuration, settings=replace(self.configuration.settings), student=None)
        child.send((file, seeds, configuration, self._greedy_trials, self._choice))
        while (message := child.receive(GLANCE_SECONDS)) is None:
            if cancelled():
                child.stop()
                return super().train(seeds, pacer, cancelled)  # which makes no move
        if isinstance(message, Exited):
            raise StudentError(message.problem, file=file)
        self._idle.put(child)
        if isinstance(message, InputError):
            raise message
        return message  # type: ignore[no-any-return]

    def _runner(self, episode_logs: Floats, tally: Ints) -> Learner:
        """Its rule serves two agents by turns, and each of their runs has the student's function afresh."""
        loops: dict[int, StudentLoop] = {}

        def learn(agent: Agent, state: int) -> None:
            if agent.now.step == 0:
                loops[id(agent.now)] = self._student.start()
            loops[id(agent.now)](agent, state)

        plain = super()._runner(episode_logs, tally)
        learner = Learner(plain.state, student=learn, waits=False)
        learner.recorder = plain.recorder
        return learner


def _fresh_ask(file: str) -> Ask:
    return StudentRule.of(update_in(file)).fresh_ask()


def serve() -> None:
    parent = Parent()
    while True:
        file, seeds, configuration, *options = parent.receive()
        try:
            runner = StudentRunner(replace(configuration, student=StudentRule(partial(_fresh_ask, file))), *options)
            answer: object = runner.train(seeds, Pacer(GLANCE_SECONDS), lambda: False)
        except InputError as error:
            answer = StudentError(error.message, file=error.file, line=error.line)
        parent.send(answer)


if __name__ == "__main__":
    serve()
