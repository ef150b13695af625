"""The knobs: each is a row of its values, marked with what they have scored."""

from dataclasses import replace

from engine.actions import Action
from engine.campaign.challenges import Tune
from engine.campaign.progress import MOST_STARS
from engine.level.level import Level
from engine.options import Value
from engine.wording import spelt
from tui.panels.stars import gold
from tui.render.lines import Line, Span, bold, gap, highlight, muted
from tui.render.palette import Palette
from tui.screens.campaign.sitting import Sitting, Try
from tui.screens.campaign.tools.tool import Tool
from tui.widgets.screen import Hints

LABELS = {
    "alpha": "α step size",
    "gamma": "γ discount",
    "epsilon": "ε exploring",
    "epsilon_decay": "decay of ε",
    "lambda": "λ trace",
    "n": "n steps",
    "q0": "q0 first value",
    "agent": "rule",
    "max_steps": "step limit",
    "step": "a move pays",
}
MOST_ROWS = 4


def label_of(name: str, level: Level) -> str:
    symbol, _, field = name.removeprefix("tiles.").rpartition(".")
    if tile := level.tiles.get(symbol.strip("\"'")):
        return f"{tile.name or tile.kind} {'pays' if field == 'reward' else field}"
    return LABELS.get(name, name.replace("_", " "))


class KnobsTool(Tool):
    NAME, INVITATION = "knobs", "watch it learn, and turn the knobs"

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self._knobs, self._row = self.challenge(Tune).knobs, 0
        self._places: dict[tuple[int, int], tuple[int, Value]] = {}  # of the values, as last drawn

    def hints(self) -> Hints:
        return ("←→" if len(self._knobs) == 1 else "↑↓←→", "turn"), ("enter", "test")

    def arrow(self, move: Action) -> None:
        down, right = move.direction
        self._row = (self._row + down) % len(self._knobs)
        name, values = list(self._knobs.items())[self._row]
        self._turn(values[min(max(values.index(self.sitting.attempt.knobs[name]) + right, 0), len(values) - 1)])

    def click(self, x: int, y: int) -> None:
        if (x, y) in self._places:
            self._row, value = self._places[x, y]
            self._turn(value)

    def _turn(self, value: Value) -> None:
        attempt, name = self.sitting.attempt, list(self._knobs)[self._row]
        if value != attempt.knobs[name]:
            self.sitting.change(replace(attempt, knobs={**attempt.knobs, name: value}, moves=()))

    def _try_at(self, name: str, value: Value) -> Try | None:
        sitting, attempt = self.sitting, self.sitting.attempt
        if value == attempt.knobs[name] and sitting.is_being_shown:
            return None
        return sitting.try_of(replace(attempt, knobs={**attempt.knobs, name: value}))

    def lines(self, palette: Palette, width: int, is_active: bool) -> list[Line]:
        labels = [label_of(name, self.sitting.round.level) for name in self._knobs]
        first, indent = max(0, self._row + 1 - MOST_ROWS), max(map(len, labels)) + 3
        lines: list[Line] = []
        self._places = {}
        for row in range(first, min(first + MOST_ROWS, len(labels))):
            is_chosen = is_active and row == self._row
            label = f"{'►' if is_chosen else ' '} {labels[row]}".ljust(indent)
            values, scores = self._strip(row, len(lines), indent, width - indent, is_chosen, palette)
            lines.append([bold(label, palette.accent) if is_chosen else muted(label), *values])
            if len(labels) == 1:
                lines.append([muted(("  scored" if self.sitting.tries else "").ljust(indent)), *scores])
        return lines

    def _strip(self, row: int, y: int, x: int, room: int, is_chosen: bool, palette: Palette) -> tuple[Line, Line]:
        """The values round the chosen one that fit, and their scores. A knob among others has room only for stars."""
        (name, values), measure = list(self._knobs.items())[row], self.sitting.round.measure
        pitch = max(7, max(len(spelt(value)) for value in values) + 2 + MOST_STARS)
        count, at = max(1, (room - 2) // pitch), values.index(self.sitting.attempt.knobs[name])
        first = max(0, min(at - count // 2, len(values) - count))
        strip, scores = [muted("‹" if first else " ")], [gap(1)]
        for column, value in enumerate(values[first : first + count]):
            text, tried = f" {spelt(value)} ", self._try_at(name, value)
            stars = tried.score.stars if tried else 0
            mark = ("★" * stars or "✗" if tried else "").ljust(pitch - len(text))
            ink = palette.accent if is_chosen else palette.muted
            strip += [highlight(text, ink) if value == values[at] else Span(text)]
            strip += [Span(mark, gold(palette) if stars else palette.bad)]
            scores.append(muted((f" {measure.show(tried.score.value)}" if tried else "").ljust(pitch)))
            self._places |= {(x + 1 + column * pitch + offset, y): (row, value) for offset in range(pitch)}
        return [*strip, muted("›" if first + count < len(values) else "")], scores
