"""Choosing the moments of a finished run, and painting each: its first moves, a time-lapse, and its last episode."""

import time
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from engine.run.run import Run
from engine.wording import counted, plain
from tui.export.pixels import coloured
from tui.panels.bars import episode_of, name_of
from tui.panels.curves import curve_lines
from tui.panels.frames import frame_of
from tui.panels.overlays import Overlays, scene_of
from tui.panels.update import update_lines
from tui.render.board.camera import Camera, paint_board, ruler_rows
from tui.render.board.legend import tile_legend
from tui.render.board.zoom import best_fit
from tui.render.lines import Line, Span, bold, fitting, indented, joined, labelled, padded
from tui.render.palette import Palette
from tui.reports.charts import most_telling
from tui.reports.verdicts import headline
from tui.session.session import Opening, Session
from tui.session.trainer import Trainer

WIDTH, BOARD_ROWS, CURVE_ROWS, TEXT_ROWS = 104, 22, 9, 3
LEAST_CURVE_WIDTH = 40
FIRST_MOVES, LAPSE_FRAMES, LAST_MOVES = 12, 60, 40
# Seconds into a move at which it is shown, and for how long.
GLIDE = ((0.05, 0.06), (0.1, 0.06), (0.3, 0.12), (0.9, 0.4))
QUICK_GLIDE = ((0.08, 0.06), (0.2, 0.12))
OPENING_SECONDS, LAPSE_SECONDS, SWEEP_SECONDS, CLOSING_SECONDS = 1.0, 0.1, 0.5, 3.0


class Still(NamedTuple):
    lines: list[list[Span]]  # each of the whole width, in real colours
    seconds: float
    caption: str


class Film:
    """The runs are taken back to their start, and played up to the step that they stood on."""

    def __init__(self, runs: Sequence[Run], palette: Palette) -> None:
        self.palette, self._ends = palette, [(run.step, run.state.now.episode) for run in runs]
        self._session = Session(Opening(run=runs[0], rival=runs[1] if runs[1:] else None, paused=True), lambda: 0.0)
        self._session.focus, self._trainers = len(runs), self._session.trainers  # neither board is the chosen one
        state = runs[0].state
        self._overlays = Overlays(curve=most_telling(state.world, state.settings))
        self._cameras, self._time = [Camera() for _ in runs], 0.0
        level = state.world.level
        self.title = (
            f"{level.name or 'gridtui'}: {' and '.join(name_of(one, self._trainers) for one in self._trainers)}"
        )
        extra = 2 + ruler_rows(level)
        # Two wide boards stand one above the other, and a lone narrow one has the curve beside it.
        rooms = [(WIDTH // len(runs) - 2, BOARD_ROWS - extra), (WIDTH - 2, (BOARD_ROWS + 8) // 2 - extra)][: len(runs)]
        room = max(rooms, key=lambda room: best_fit(level, *room).pixels_a_cell[::-1])
        width, height = best_fit(level, *room).size_of(level.rows, level.columns)
        self._is_stacked = room != rooms[0]
        self._has_side = len(runs) == 1 and width + 6 + LEAST_CURVE_WIDTH <= WIDTH and height > CURVE_ROWS
        self._room = WIDTH - LEAST_CURVE_WIDTH - 4 if self._has_side else room[0], min(height, room[1]) + extra - 2

    def stills(self) -> Iterator[Still]:
        for trainer in self._trainers:
            trainer.run.seek(0)
            trainer.changed()
        yield self._still(OPENING_SECONDS)
        plans = all(trainer.state.settings.plans for trainer in self._trainers)
        yield from self._moves(FIRST_MOVES, ((0.0, SWEEP_SECONDS),) if plans else GLIDE)
        episodes = max(episode for _, episode in self._ends)
        for episode in np.unique(np.geomspace(1, max(1, episodes - 1), LAPSE_FRAMES).round().astype(int)).tolist():
            if self._go(episode):
                yield self._still(LAPSE_SECONDS, is_lapse=True)
        yield from self._moves(LAST_MOVES, QUICK_GLIDE)
        self._go(None)
        yield self._still(CLOSING_SECONDS, is_lapse=True, is_last=True)

    def _moves(self, count: int, moments: Sequence[tuple[float, float]]) -> Iterator[Still]:
        for _ in range(count):
            going = [one for one, (end, _) in zip(self._trainers, self._ends, strict=True) if one.run.step < end]
            if not going:
                return
            began = self._time = self._time + 2 * GLIDE[-1][0]
            for trainer in going:
                trainer.step(began)
            for age, seconds in moments:
                self._time = began + age
                yield self._still(seconds)

    def _go(self, episode: int | None) -> bool:
        """To the end of an episode before the last, or with none to the very end. True if any run moved."""
        before = [trainer.run.step for trainer in self._trainers]
        for trainer, (end, last) in zip(self._trainers, self._ends, strict=True):
            trainer.run.advance(end - trainer.run.step, last + 1 if episode is None else min(episode, last - 1))
            trainer.effects.clear()
            trainer.changed()
        return before != [trainer.run.step for trainer in self._trainers]

    def _still(self, seconds: float, is_lapse: bool = False, is_last: bool = False) -> Still:
        lines = self._lines(is_lapse, is_last)
        while any([trainer.analysis.take_behind() for trainer in self._trainers]):  # noqa: C419 (each is asked)
            time.sleep(0.002)
            lines = self._lines(is_lapse, is_last)
        state = self._trainers[0].state
        caption = f"episode {episode_of(state)[0]:,}, step {state.now.step:,}"
        caption = f"sweep {state.now.step:,}" if state.settings.plans else caption
        return Still([coloured(line, self.palette, WIDTH + 2) for line in ([], *indented(lines), [])], seconds, caption)

    def _lines(self, is_lapse: bool, is_last: bool) -> list[Line]:
        palette, trainers = self.palette, self._trainers
        boards, legends = zip(*(self._board(index, is_lapse) for index in range(len(trainers))), strict=True)
        top = (
            [line for board in boards for line in board]
            if self._is_stacked
            else _side_by_side(boards, self._room[0] + 2)
        )
        kind = "error" if all(trainer.state.settings.plans for trainer in trainers) else self._overlays.curve
        if self._has_side:
            curve = curve_lines(trainers, kind, palette, WIDTH - self._room[0] - 4, len(top), True)
            top, below = _side_by_side([top, curve[: len(top)]], self._room[0] + 3), []
        else:
            below = _filled(indented(curve_lines(trainers, kind, palette, WIDTH - 2, CURVE_ROWS, True)), CURVE_ROWS)
        words = self._summaries(is_last) if is_lapse or not trainers[0].run.step else self._update()
        legend = indented([fitting(legends[0], WIDTH - 2)])
        return [*top, *legend, [], *_filled(indented(words), TEXT_ROWS), *below]

    def _board(self, index: int, is_lapse: bool) -> tuple[list[Line], list[Line]]:
        trainer, palette, (width, height) = self._trainers[index], self.palette, self._room
        scene = scene_of(trainer, self._overlays, palette, self._time, None, is_lapse, True)
        view = self._cameras[index].aim(scene, width, height, scene.agent.cell if scene.agent else None)
        scene = scene.at_zoom(view.zoom)
        frame = frame_of(self._session, index, scene, self._overlays, palette, True, False)
        lines = frame.round(paint_board(scene, view, palette, width, height), view, *scene.layer.state_at.shape)
        return lines, tile_legend(scene, view.zoom, palette, False)

    def _update(self) -> list[Line]:
        """Two learners have room for their stories only."""
        told = [update_lines(trainer, None, self.palette, WIDTH - 2, TEXT_ROWS) for trainer in self._trainers]
        named = zip(self._trainers, self.palette.series, told, strict=False)
        stories: list[Line] = [
            joined([[bold(name_of(one, self._trainers), ink)], lines[0]]) for one, ink, lines in named
        ]
        return stories if told[1:] else told[0]

    def _summaries(self, is_last: bool) -> list[Line]:
        named = zip(self._trainers, self.palette.series, strict=False)
        return [self._summary(trainer, colour, is_last) for trainer, colour in named]

    def _summary(self, trainer: Trainer, colour: int, is_last: bool) -> Line:
        state = trainer.state
        parts: list[Line] = [[bold(name_of(trainer, self._trainers), colour)]]
        if state.settings.plans:
            parts.append([Span(counted(state.now.step, "sweep"))])
        elif state.now.step:
            episode, score = episode_of(state)
            parts += [labelled("Episode", f"{episode:,}"), labelled("Step", f"{state.now.step:,}")]
            parts.append(labelled("Return", plain(score)))
        if is_last and not state.settings.predicts and (report := trainer.analysis.report(state)):
            parts.append([bold(headline(*report), self.palette.good if report.verdict.solved else self.palette.accent)])
        return joined(parts, 3)


def _side_by_side(blocks: Sequence[Sequence[Line]], width: int) -> list[Line]:
    rows = zip_longest(*blocks, fillvalue=[])
    return [[*(span for part in row[:-1] for span in padded(part, width)), *row[-1]] for row in rows]


def _filled(lines: Sequence[Line], height: int) -> list[Line]:
    return [*lines[:height], *([] for _ in range(height - len(lines)))]
