"""An experiment run behind a screen, which looks at it once a frame."""

import os
import sys

from engine.errors import InputError
from engine.experiment.experiment import Experiment
from engine.run import starting
from engine.run.learner import Learner
from tui.session.background import in_background


class BackgroundExperiment:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.is_compiling = True
        self._outcome = in_background(self._run)

    @property
    def is_running(self) -> bool:
        return not self._outcome.done()

    @property
    def error(self) -> InputError | None:
        """Why it stopped, if the settings were at fault. Any other failure is raised."""
        return None if self.is_running else self._outcome.result()

    def _run(self) -> InputError | None:
        from engine.run.warmup import warm_up

        try:
            for configuration in self.experiment.configurations:
                warm_up(Learner(starting.blank_state(configuration.world, configuration.settings)))
            self.is_compiling = False
            if sys.platform == "linux":  # where it lowers only this thread and those it starts, so keys come first
                os.nice(10)
            self.experiment.run()
        except InputError as error:
            return error
        return None
