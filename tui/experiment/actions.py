"""Everything that a key can do on the experiment screen."""

import asyncio
from typing import TYPE_CHECKING

from engine.errors import InputError
from tui.experiment.names import full_name
from tui.experiment.setup import Setup
from tui.experiment.study import Study
from tui.opening import Opening
from tui.play.storing import write_new_files
from tui.session.session import Session
from tui.widgets.base import Action
from tui.widgets.dialogs import Prompt

if TYPE_CHECKING:
    from tui.experiment.screen import ExperimentScreen

NO_COMMAND = "No command repeats this, because no file holds the level as it is played. Save it from the editor."


def set_up(screen: "ExperimentScreen") -> None:
    if screen.is_active:
        screen.app.push_screen(Setup(screen.study.plan, screen.start))


def watch_seed(screen: "ExperimentScreen") -> None:
    study, name = screen.study, full_name(screen.study.chosen)

    async def open_board(text: str | None) -> None:
        if text:
            seed = study.seed_from(text)
            file = screen.file if screen.file and screen.file.level == study.chosen.world.level else None
            session = Session(Opening(file, run=study.run_of(seed)), screen.app.clock)
            session.say(f"{name}, seed {seed}, as in the experiment. t runs it to the end; Esc goes back.", seconds=12)
            await screen.app.open(session)

    if screen.is_active:
        suggested = str((study.unsolved_seeds or study.seeds)[0])
        screen.app.push_screen(Prompt(f"Watch {name}", _which_seed(study), suggested, study.seed_from), open_board)


def _which_seed(study: Study) -> str:
    question, unsolved = f"Which seed, from {study.seeds[0]} to {study.seeds[-1]}?", study.unsolved_seeds
    return question + f" Among those that did not solve the level: {', '.join(map(str, unsolved))}." * bool(unsolved)


def export(screen: "ExperimentScreen") -> None:
    results, name = screen.study.findings.results, f"{screen.study.plan.world.level.name[:28]} experiment"
    view = screen.study.view.name
    if not results:
        raise InputError("there is nothing to export until a run has finished")

    def write() -> str:
        from tui.export import results_csv, results_svg

        return write_new_files(
            name, {".csv": results_csv(results).encode(), ".svg": results_svg(results, view).encode()}
        )

    async def report() -> None:
        try:
            # Not a daemon thread: quitting waits for a file that is being written.
            screen.app.notify(await asyncio.to_thread(write), markup=False)
        except InputError as error:
            screen.app.complain(error)

    screen.app.run_worker(report())


def copy_command(screen: "ExperimentScreen") -> None:
    if not screen.command:
        raise InputError(NO_COMMAND)
    screen.app.copy_to_clipboard(screen.command)
    screen.app.notify(screen.command, title="Sent to the terminal's clipboard", timeout=10, markup=False)


async def back(screen: "ExperimentScreen") -> None:
    if screen.is_active:
        screen.study.cancel()
        await screen.app.go_back(screen)


RUN, LOOK, MORE = "Run", "Look", "More"
ACTIONS = (
    Action("s", "s", "Set up: agents, runs, sweep", set_up, RUN),
    Action("space", "space", "Stop, keeping what is done", lambda s: s.study.cancel(), RUN),
    Action("r", "r", "Run again", lambda s: s.run_again(s.study.plan), RUN),
    Action("n", "n", "Run on new seeds", lambda s: s.run_again(s.study.plan.with_fresh_seeds()), RUN),
    Action("v,tab,right", "v", "Next view (also ←→)", lambda s: s.study.turn(1), LOOK),
    Action("V,shift+tab,left", "", "Previous view", lambda s: s.study.turn(-1), LOOK),
    Action("down", "↑↓", "Choose an agent (or click)", lambda s: s.study.choose(s.study.row + 1), LOOK, listed=False),
    Action("up", "", "The agent above", lambda s: s.study.choose(s.study.row - 1), LOOK),
    Action("enter", "enter", "Watch one of its seeds", watch_seed, LOOK),
    Action("X", "X", "Export CSV and SVG", export, MORE),
    Action("c", "c", "Copy the compare command", copy_command, MORE),
    Action("escape", "Esc", "Back to the board", back, MORE),
)
HELP = """\
Late return: each run's mean over the last fifth of its episodes, exploring included.
Greedy return: of a trial episode without exploring. A trial that never finishes has none, so the mean is over the \
runs where it does, and their share is given.
Reaches goal: the share of runs whose greedy policy does so within the step limit, at least 0.95 as often as the best.
Solved: the share whose greedy policy also comes within 5% of the best value. A safe detour is not solved.
Best: the exact expected return of the best policy, which never explores.
Bands: 95% intervals of the mean, not the spread of single runs. The first episodes may run off the plot."""
