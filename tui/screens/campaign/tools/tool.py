"""What every tool has."""

from dataclasses import replace
from typing import ClassVar, TypeVar

from engine.actions import Action
from engine.campaign.challenges import Challenge
from engine.level.level import Cell
from tui.render.board.scene import Scene
from tui.render.lines import Line
from tui.render.palette import Palette
from tui.screens.campaign.sitting import Sitting
from tui.widgets.screen import Hints

Wanted = TypeVar("Wanted", bound=Challenge)


class Tool:
    """A method that returns a truth value says whether it used the key."""

    NAME: ClassVar[str]
    INVITATION: ClassVar[str]  # follows "Press enter to"
    HOLDS_RUN: ClassVar[bool] = False  # whether the learner waits for the player

    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting

    def challenge(self, kind: type[Wanted]) -> Wanted:
        challenge = self.sitting.round.challenge(kind)
        assert challenge is not None
        return challenge

    def hints(self) -> Hints:
        raise NotImplementedError

    def arrow(self, move: Action) -> None:
        pass

    def type(self, character: str) -> bool:
        return False

    def erase(self) -> bool:
        return False

    def confirm(self) -> bool:
        """Enter, which otherwise has the attempt scored."""
        return False

    def point(self, cell: Cell) -> None:
        """A click on the board."""

    def click(self, x: int, y: int) -> None:
        """A click on its own lines."""

    def restart(self) -> None:
        self.sitting.change(self.sitting.attempt)

    def scored(self) -> None:
        """After a score that did not win."""

    def score_so_far(self) -> float | None:
        """Where stars are earned along the way, so that a player who stops short keeps them."""
        return None

    def tick(self) -> bool:
        """True while it is waiting for something."""
        return False

    @property
    def focus(self) -> Cell | None:
        """The cell to keep in view."""
        return None

    def over(self, scene: Scene, palette: Palette) -> Scene:
        return scene

    def lines(self, palette: Palette, width: int, is_active: bool) -> list[Line]:
        return []

    def progress(self, palette: Palette) -> Line | None:
        """In place of the count of episodes."""
        return None

    def story(self, palette: Palette, width: int) -> list[Line] | None:
        """In place of the latest move's."""
        return None


class CursorTool(Tool):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self.cursor = sitting.setup.world.cell_of(int(sitting.setup.world.starts[0]))

    def arrow(self, move: Action) -> None:
        level, (down, right) = self.sitting.round.level, move.direction
        row, column = self.cursor[0] + down, self.cursor[1] + right
        self.cursor = min(max(row, 0), level.rows - 1), min(max(column, 0), level.columns - 1)

    def point(self, cell: Cell) -> None:
        self.cursor = cell

    @property
    def focus(self) -> Cell | None:
        return self.cursor

    def over(self, scene: Scene, palette: Palette) -> Scene:
        return replace(scene, cursor=self.cursor)
