"""The experiment screen. It looks at the work on the other threads a few times a second, and draws what is done."""

import asyncio
from collections.abc import Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Size

from engine.errors import InputError
from engine.experiment.experiment import Experiment
from engine.wording import counted
from tui.render.lines import Line, Span, all_wrapped, bold, indented, muted, paragraph, wrapped
from tui.render.palette import Palette
from tui.reports.results import full_name, late_span, table_key
from tui.screens.experiment import panels
from tui.screens.experiment.charts import chart_lines, title_of
from tui.screens.experiment.plan import Plan, command_for, level_words, plan_for
from tui.screens.experiment.setup import SetupDialog
from tui.screens.experiment.state import ExperimentState
from tui.session.background import BackgroundAnswer, off_thread
from tui.session.file_names import write_new_files
from tui.session.session import Opening, Session
from tui.widgets.canvas import Canvas, panel
from tui.widgets.form import Field, prompt
from tui.widgets.screen import Hints, KeyAction, Page, start_latest

RUN, LOOK, MORE = "Run", "Look", "More"
NO_COMMAND = "No command repeats this, because no file holds the level as it is played. Save it from the editor."
LOOK_SECONDS = 0.15
WIDE, TALL = 110, 32
TWO_CHARTS_WIDTH = 60


class ExperimentScreen(Page):
    ROOMY = Size(0, 18)
    ACTIONS = (
        KeyAction("s", "s", "Set up: agents, runs, sweep", lambda s: s.set_up(), RUN),
        KeyAction("space", "space", "Stop, keeping what is done", lambda s: s.study.cancel(), RUN),
        KeyAction("r", "r", "Run again", lambda s: s.run_again(s.study.plan), RUN),
        KeyAction("n", "n", "Run on new seeds", lambda s: s.run_again(s.study.plan.with_fresh_seeds()), RUN),
        KeyAction("v,tab,right", "v", "Next view (also ←→)", lambda s: s.study.turn(1), LOOK),
        KeyAction("V,shift+tab,left", "", "Previous view", lambda s: s.study.turn(-1), LOOK),
        KeyAction("down", "↑↓", "Choose an agent (or click)", lambda s: s.choose(1), LOOK, listed=False),
        KeyAction("up", "", "The agent above", lambda s: s.choose(-1), LOOK),
        KeyAction("enter", "enter", "Watch one of its seeds", lambda s: s.watch_seed(), LOOK),
        KeyAction("X", "X", "Export CSV and SVG", lambda s: s.begin(s.export), MORE),
        KeyAction("c", "c", "Copy the compare command", lambda s: s.copy_command(), MORE),
        KeyAction("escape", "Esc", "Back to the board", lambda s: s.leave(), MORE),
    )
    HELP = """\
Late return: each run's mean over the last fifth of its episodes, exploring included.
Greedy return: of a trial episode without exploring. A trial that never finishes has none, so the mean is over the \
runs where it does, and their share is given.
Reaches goal: the share of runs whose greedy policy does so within the step limit, at least 0.95 as often as the best.
Solved: the share whose greedy policy also comes within 5% of the best value. A safe detour is not solved.
Best: the exact expected return of the best policy, which never explores.
Bands: 95% intervals of the mean, not the spread of single runs. The first episodes may run off the plot."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        plan, self._note = plan_for(session)
        self.study, self.file = ExperimentState(plan, plan.experiment()), session.file
        self._level_words: list[str] | None = None
        self._home: Session | None = None
        self._charts = [Canvas(partial(self._chart, index)) for index in range(2)]
        self._pictures: list[BackgroundAnswer[list[Line]]] = [BackgroundAnswer(), BackgroundAnswer()]
        self._table = panels.ResultsTable()
        self._results = Vertical(id="results")
        self._notes = Canvas(self._paint_notes)
        self._arranged: tuple[object, ...] = ()

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        plan, budgets = self.study.plan, {one.settings.budget for one in self.study.configurations}
        size = counted(plan.runs, "seed") + (f" × {counted(*min(budgets))}" if len(budgets) == 1 else "")
        return [bold(plan.world.level.name), muted(f"  {size}")], [panels.run_state(self.study, palette)]

    def hints(self) -> Hints:
        study = self.study
        run = ("space", "stop") if study.is_running else ("r", "again")
        view = "v", study.views[(study.page + 1) % len(study.views)].name
        more = ("esc", "back"), ("X", "export"), ("n", "new seeds"), ("c", "copy the command")
        return ("?", "help"), run, ("s", "setup"), view, ("↑↓", "agent"), ("enter", "watch a seed"), *more

    def body(self) -> ComposeResult:
        yield Horizontal(*self._charts)
        with self._results:
            yield self._table
            yield Canvas(lambda palette, width, _: [panels.chosen_settings(self.study, palette, width)], id="settings")
        yield self._notes

    def on_mount(self) -> None:
        self._home = self.app.session
        self._arrange()
        start_latest(self, self._name_the_level)

    async def _name_the_level(self) -> None:
        self._level_words = await off_thread(partial(level_words, self.file, self.study.plan.world.level))
        self.wake()

    def on_screen_resume(self) -> None:
        """A seed that was watched does not take the place of the board that this screen came from."""
        if self.is_active:
            self.app.session = self._home

    def on_unmount(self) -> None:
        self.study.cancel()

    @property
    def command(self) -> str:
        command = command_for(self.study.plan, self._level_words) if self._level_words else ""
        return command if command.isprintable() else ""

    def choose(self, rows: int) -> None:
        self._table.move_cursor(row=self._table.cursor_row + rows)
        self.study.row = self._table.cursor_row

    def start(self, plan: Plan, experiment: Experiment, row: int = 0, page: int = 0) -> None:
        self.study.cancel()
        self.study, self._note = ExperimentState(plan, experiment), ""
        self.study.page = page
        self.choose(row - self._table.cursor_row)
        self.wake()

    def run_again(self, plan: Plan) -> None:
        async def again() -> None:
            with self.app.showing_errors():
                self.start(plan, await off_thread(plan.experiment), self.study.row, self.study.page)

        start_latest(self, again, "again")

    async def set_up(self) -> None:
        await self.app.push_screen(SetupDialog(self.study.plan, self.start))

    async def watch_seed(self) -> None:
        study, name = self.study, full_name(self.study.chosen)

        async def open_board(seed: int | None) -> None:
            if seed is not None:
                file = self.file if self.file and self.file.level == study.chosen.world.level else None
                session = Session(Opening(file, run=study.run_of(seed)), self.app.clock)
                told = f"{name}, seed {seed}, as in the experiment. t runs it to the end; Esc goes back."
                session.say(told, seconds=12)
                await self.app.play(session)

        question, unsolved = f"Which seed, from {study.seeds[0]} to {study.seeds[-1]}?", study.unsolved_seeds
        if unsolved:
            question += f" Among those that did not solve the level: {', '.join(map(str, unsolved))}."
        field = Field("seed", str((unsolved or study.seeds)[0]), help=question)
        await self.app.push_screen(prompt(f"Watch {name}", field, study.seed_from, "watch"), open_board)

    async def export(self) -> None:
        from tui.export.results import results_csv, results_svg

        results, view = self.study.findings.results, self.study.view.name
        if not results:
            raise InputError("there is nothing to export until a run has finished")

        def write() -> str:
            files = {".csv": results_csv(results).encode(), ".svg": results_svg(results, view).encode()}
            return write_new_files(f"{results[0].configuration.world.level.name[:28]} experiment", files)

        # Not a daemon thread: quitting waits for a file that is being written.
        self.app.notify(await asyncio.to_thread(write), markup=False)

    def copy_command(self) -> None:
        if not self.command:
            raise InputError(NO_COMMAND)
        self.app.copy_to_clipboard(self.command)
        self.app.notify(self.command, title="Sent to the terminal's clipboard", timeout=10, markup=False)

    # A frame

    def advance(self) -> bool:
        self.study.look()
        self._arrange()
        self.wake_at(LOOK_SECONDS if self.study.is_running else None)
        return False

    def _arrange(self) -> None:
        study, (width, height) = self.study, self.app.size
        self._table.show(study, self._notes.palette, width - 3 if self.is_roomy else width - 1)
        notes = len(self._paint_notes(self._notes.palette, width, height))
        if (key := (study, study.row, study.page, width, height, notes)) == self._arranged:
            return
        self._arranged = key
        self._table.styles.height = min(len(study.configurations), max(2, (height - 18) // 2)) + 1
        panel(self._results, "Results", f"late: the last {late_span(study.configurations)}; ± 95% interval")
        self._notes.styles.height = notes
        self._charts[1].display = len(study.view.charts) > 1 and width >= TWO_CHARTS_WIDTH
        for canvas, chart in zip(self._charts, study.view.charts, strict=False):
            panel(canvas, title_of(chart, study.configurations, study.chosen), chart.note)

    # Painters

    def _chart(self, index: int, palette: Palette, width: int, height: int) -> Sequence[Line]:
        study, results = self.study, self.study.findings.results
        if index >= len(study.view.charts):
            return []
        chart, size, answer = study.view.charts[index], (width, height), self._pictures[index]
        draw = partial(chart_lines, chart, study.configurations, results, study.chosen, palette, size)
        picture = answer.get((study, chart, palette, size), (results, study.row), lambda: draw, quick=study.is_quick)
        if answer.is_behind:
            self.wake()
        return picture or []

    def _paint_notes(self, palette: Palette, width: int, _: int) -> Sequence[Line]:
        """Room is kept for what is said at the end, so that the plots do not jump when it comes."""
        study, height, room = self.study, self.app.size.height, width - 2
        said = [panels.progress(study, palette, room)] if study.is_running else self._conclusion(palette, room)
        lines = [*said, *[[]] * ((3 if width < WIDE else 2) - len(said))]
        if self._note:
            lines += paragraph(self._note, room, palette.updated)
        if height >= TALL:
            keys = table_key(study.configurations)
            lines += all_wrapped(([muted(key)] for key in keys), room)
        command = wrapped([Span("$ ", palette.frame), Span(self.command, palette.accent)], room)
        if self.command and len(command) <= (height - 20) // 3:
            lines += command
        return indented(lines[: height // 3])

    def _conclusion(self, palette: Palette, width: int) -> list[Line]:
        study = self.study
        if error := study.trial.error:
            return paragraph(error.headline, width, palette.bad)
        if not study.findings.verdict and study.done < study.experiment.total:
            return paragraph("Stopped before all the runs were done. r runs it again.", width, palette.muted)
        return wrapped([bold(study.findings.verdict)], width)

    # The mouse

    def on_click(self, event: events.Click) -> None:
        if event.widget in self._charts:
            self.study.turn(1)
            self.wake()

    def on_data_table_row_highlighted(self) -> None:
        self.choose(0)
        self.wake()

    async def on_data_table_row_selected(self) -> None:
        """A click on the row that is already chosen."""
        await self.watch_seed()
