"""Playing a round, without the screen: which tool has the keys, the scoring, and what there is to draw."""

from collections.abc import Callable
from dataclasses import replace

from engine.campaign.trial import StageTrial
from engine.errors import InputError
from tui.panels.overlays import Overlays, greedy_legs, scene_of
from tui.panels.update import update_lines
from tui.render.board.route import path_in
from tui.render.board.scene import Scene
from tui.render.lines import Line, wrapped
from tui.render.palette import Palette
from tui.screens.campaign import deck
from tui.screens.campaign.judging import Judging, JudgingPhase
from tui.screens.campaign.sitting import Remark, Sitting, Try
from tui.screens.campaign.tools import tools_for
from tui.screens.campaign.tools.tool import Tool
from tui.session.session import Session
from tui.session.trainer import ToEpisode

NUMBERS = ("Q-values", "values", "visits")
NARRATION_ROWS, EQUATION_ROWS = 2, 3


class RoundPlay:
    def __init__(self, sitting: Sitting, on_score: Callable[[Try], None]) -> None:
        self.sitting, self.round, self._on_score = sitting, sitting.round, on_score
        self.judging: Judging | None = None
        self.won: Try | None = None  # for the screen to take
        self.numbers: str | None = None  # until the player chooses, those that the stage asks for
        self.tools = tools_for(sitting)
        self.tool = self.tools[0]
        self.tool_rows: dict[int, tuple[Tool, int]] = {}  # by row of the deck, as last drawn
        self._was_undiagnosed = sitting.is_undiagnosed
        self._playing: Session | None = None  # the latest that was set going
        self._scored: Try | None = None

    @property
    def is_held(self) -> bool:
        """Whether the learner waits for the player."""
        return any(tool.HOLDS_RUN for tool in self.tools)

    def next_tool(self) -> None:
        self.tool = self.tools[(self.tools.index(self.tool) + 1) % len(self.tools)]

    def next_numbers(self, scene: Scene | None) -> None:
        shown = self.numbers or NUMBERS[not (scene and scene.shows_q)]
        self.numbers = NUMBERS[(NUMBERS.index(shown) + 1) % len(NUMBERS)]

    def control(self, command: Callable[[Session], None]) -> None:
        """Of the watched run, where that is the player's to play."""
        if self.is_held or self.judging:
            return
        if self.sitting.session.is_over:
            self.sitting.watch_next_seed()
        self._playing = self.sitting.session
        command(self.sitting.session)

    def restart(self) -> None:
        if self.sitting.session.is_over and not self.is_held:
            self.sitting.watch_next_seed()
        else:
            self.tool.restart()

    def submit(self, is_animated: bool) -> None:
        if any(tool.confirm() for tool in self.tools):
            return
        sitting = self.sitting
        tried = sitting.try_of(sitting.attempt) if sitting.is_judged else None
        if tried and not sitting.is_win(tried.score):  # often an enter that came too late to skip the replay
            score = self.round.measure.show(tried.score.value)
            sitting.remark = Remark("Tested already", f"This try scores {score} every time. Change something first.")
        else:
            self._judge(is_animated)

    def _judge(self, is_animated: bool) -> None:
        self.sitting.is_due, self.judging = False, Judging(self.sitting, is_animated)
        self.sitting.is_handed_in = True
        if self.judging.has_runs:
            self.sitting.remark = None

    def tick(self, is_animated: bool) -> bool:
        """True while it will go on changing by itself."""
        sitting = self.sitting
        if sitting.is_due:
            self._judge(is_animated)
        if self._was_undiagnosed and not sitting.is_undiagnosed:
            self._was_undiagnosed, self.tools = False, tools_for(sitting)
            self.tool = self.tools[0]
        if sitting.session is not self._playing:
            self._playing = sitting.session
            if not self.is_held and not sitting.session.is_over:
                sitting.session.play()
        self._catch_up()
        is_waiting = self.tool.tick()
        self._keep_stars_so_far()
        sitting.session.tick()
        if self.judging:
            self._follow(self.judging)
        sitting.is_being_shown = self.judging is not None
        return is_waiting or self.judging is not None or sitting.session.is_moving

    def _keep_stars_so_far(self) -> None:
        sitting, value = self.sitting, self.tool.score_so_far()
        if value is not None:
            score = self.round.rated(value, sitting.attempt)
            if score.stars > (sitting.best.score.stars if sitting.best else 0):
                self._on_score(sitting.take(StageTrial(sitting.setup, self.round.runs), score))

    def step_back(self) -> None:
        if not self.is_held:
            self.sitting.is_judged = False
            self.sitting.session.seek(lambda _, step: step - 1)

    def _catch_up(self) -> None:
        """With the head start, a slice at a time, since it may be long."""
        trainer, head_start = self.sitting.session.trainer, self.sitting.setup.head_start
        is_behind = trainer.state.now.episode < head_start and trainer.run.step == trainer.run.furthest
        if is_behind and not (trainer.job or self.sitting.is_handed_in):
            trainer.job = ToEpisode(head_start)

    def _follow(self, judging: Judging) -> None:
        sitting = self.sitting
        try:
            judging.tick()
        except InputError as error:
            self.judging, sitting.remark = None, Remark("This cannot be scored", f"{error.message}.", "bad")
        self._playing = sitting.session
        if (latest := judging.latest) is None:
            return
        if latest is not self._scored:
            self._scored = latest
            self._on_score(latest)
        if judging.phase is JudgingPhase.OVER:
            self.judging, sitting.is_judged = None, True
            sitting.remark = sitting.remark if self.round.is_right_or_wrong else None
            if sitting.is_win(latest.score):
                self.won = latest
            else:
                for tool in self.tools:
                    tool.scored()

    # What is drawn

    def scene(self, palette: Palette, is_animated: bool, has_room_for_q: bool) -> Scene:
        sitting, show, session = self.sitting, self.round.show, self.sitting.session
        state, walker = session.trainer.state, self.judging and self.judging.walker
        wants_q = "q-values" in show and has_room_for_q and not (state.settings.plans or state.settings.predicts)
        has_values = "values" in show or "q-values" in show
        numbers = self.numbers or ("Q-values" if wants_q else "values" if has_values else "no values")
        overlays = Overlays(numbers, arrows="arrows" in show, path="arrows" in show)
        time = sitting.clock() if is_animated else None
        is_still = session.is_blurred or sitting.is_judged or bool(walker)
        scene = scene_of(session.trainer, overlays, palette, time, None, is_still)
        if walker:
            walking = scene_of(walker, Overlays("no values", False, False), palette, time, None, False, lingers=True)
            scene = replace(walking, numbers=scene.numbers, arrows=scene.arrows)
        if overlays.path and (walker or sitting.is_judged):  # every leg of the route, whatever has been taken
            scene = replace(scene, path=path_in(greedy_legs(session.trainer, True, False)))
        if "rewards" in show:
            scene = replace(scene, numbers=sitting.footprints.numbers(state.world))
        elif numbers == "values" and "arrows" not in show:  # nor the colours of the moves, on the tiles' sides
            scene = replace(scene, numbers=scene.numbers and replace(scene.numbers, q=None, values=state.values))
        if self.round.fog:
            scene = replace(scene, seen=sitting.footprints.seen)
        return scene if self.judging and not self.tool.HOLDS_RUN else self.tool.over(scene, palette)

    def outcome(self, palette: Palette) -> Scene:
        """The board as it stands, at rest and with the lights on."""
        return replace(self.scene(palette, False, False), marks=(), tints=(), cursor=None, seen=None)

    def deck_lines(self, palette: Palette, width: int, has_room: Callable[[int], bool]) -> list[Line]:
        """`has_room` says whether so many rows would leave the board as large as it can be."""
        sitting, judging = self.sitting, self.judging
        is_running = not self.is_held or bool(judging and judging.has_runs)
        progress = self.tool.progress(palette) or (deck.run_progress(sitting, palette) if is_running else [])
        said = wrapped(deck.narration(sitting, judging, palette), width)
        lines = [deck.goal_bar(sitting, progress, palette, width), *said, *[[]] * (NARRATION_ROWS - len(said))]
        tools = [(tool, tool.lines(palette, width, tool is self.tool)) for tool in self.tools]
        rows = sum(len(own) for _, own in tools)
        if (story := self.tool.story(palette, width)) is None:
            story = self._story(palette, width, has_room(len(lines) + EQUATION_ROWS + rows))
        elif judging and judging.has_runs:
            story = [[] for _ in story]
        lines += story
        self.tool_rows = {}
        for tool, own in tools:
            self.tool_rows |= {len(lines) + row: (tool, row) for row in range(len(own))}
            lines += own
        return lines

    def _story(self, palette: Palette, width: int, has_room: bool) -> list[Line]:
        """The latest move, with its equation if there is room. That would tell a sick learner's settings."""
        sitting, session = self.sitting, self.sitting.session
        if "update" not in self.round.show:
            return []
        rows = EQUATION_ROWS if has_room and not sitting.is_undiagnosed else 1
        lines = [] if self.judging or sitting.is_judged else [deck.move_line(sitting, palette, width)]
        if lines and rows > 1 and not session.is_blurred and not session.is_over:
            # Another rule's target would mean nothing until a stage lets the player choose between rules.
            lines = update_lines(session.trainer, None, palette, width, rows, "agent" in sitting.attempt.knobs)
        return [*lines, *[[]] * (rows - len(lines))]
