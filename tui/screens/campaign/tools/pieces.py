"""Building: a cursor that puts pieces down and takes them up."""

from dataclasses import replace

from engine.campaign.challenges import Build
from engine.level.level import Cell, Kind
from engine.wording import percent, signed
from tui.render.board.looks import look_of
from tui.render.lines import Line, Span, bold, fitting, muted
from tui.render.palette import Palette
from tui.screens.campaign.sitting import Remark
from tui.screens.campaign.tools.tool import CursorTool
from tui.widgets.screen import Hints


class PiecesTool(CursorTool):
    NAME, INVITATION = "build", "start building"

    def hints(self) -> Hints:
        is_taken = self.cursor in self.sitting.attempt.pieces
        again = "take up" if self._next_piece() is None else "change"
        return ("arrows", "move"), ("space", again if is_taken else "place"), ("enter", "test")

    def _next_piece(self) -> str | None:
        """Pressing again goes through the kinds that are left, and then back to bare floor."""
        attempt, build = self.sitting.attempt, self.challenge(Build)
        kinds, here = list(build.stock), attempt.pieces.get(self.cursor)
        later = kinds[kinds.index(here) + 1 :] if here else kinds
        return next((symbol for symbol in later if build.left(attempt)[symbol]), None)

    def type(self, character: str) -> bool:
        if character != " ":
            return False
        if not self.challenge(Build).is_free(self.cursor):
            self.sitting.remark = Remark("Not there", "Pieces go on plain floor.", "bad")
        elif (symbol := self._next_piece()) or self.cursor in self.sitting.attempt.pieces:
            self._put(symbol)
        else:
            self.sitting.remark = Remark("None left", "Press space on a piece of yours to take it up again.", "bad")
        return True

    def erase(self) -> bool:
        if self.cursor in self.sitting.attempt.pieces:
            self._put(None)
        return True

    def point(self, cell: Cell) -> None:
        super().point(cell)
        self.type(" ")

    def _put(self, symbol: str | None) -> None:
        attempt = self.sitting.attempt
        pieces = {cell: piece for cell, piece in {**attempt.pieces, self.cursor: symbol}.items() if piece}
        self.sitting.change(replace(attempt, pieces=pieces, moves=()))

    def lines(self, palette: Palette, width: int, is_active: bool) -> list[Line]:
        build, level = self.challenge(Build), self.sitting.setup.level
        parts: list[Line] = [[bold("► To place:", palette.accent) if is_active else muted("  To place:")]]
        for symbol, left in build.left(self.sitting.attempt).items():
            look, tile = look_of(level, symbol, palette), level.tiles[symbol]
            facts = [] if tile.kind is Kind.WALL else [f"pays {signed(level.reward_of(tile))}"]
            facts += [f"slip {percent(tile.slip)}"] if tile.slip else []
            stock = [Span("██ " * left, look.colour), muted("░░ " * (build.stock[symbol] - left))]
            stock = stock if build.stock[symbol] <= 4 else [bold(f"{left} × ", look.colour)]
            parts.append([*stock, bold(look.name), muted(f" ({', '.join(facts)})" if facts else "")])
        return [fitting(parts, width)]
