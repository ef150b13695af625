"""What the command line asks the app to open."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.campaign.stage import Stage
from engine.level.reading import LevelFile
from engine.run.run import Run
from engine.run.student import StudentRule
from engine.settings import Options
from engine.world.world import World
from tui.session.run_file import RunFile


@dataclass(frozen=True)
class Opening:
    """With neither a file nor a run, the menu."""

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
