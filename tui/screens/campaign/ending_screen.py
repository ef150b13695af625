"""The end of the campaign: the total, and every lesson."""

from textual.app import ComposeResult

from engine.campaign.progress import MOST_STARS
from tui.panels.stars import EFFECT_SECONDS, large_stars, star_line, total_line
from tui.render.lines import BOLD, Line, Span, centred, gap, wrapped
from tui.render.palette import Palette
from tui.screens.campaign.stages import campaign, stars_earned
from tui.widgets.canvas import Canvas, panel
from tui.widgets.page import FREE_PLAY, Hints, Page
from tui.widgets.screen import KeyAction
from tui.widgets.scrolling import Prose, scroll_keys

ONWARD = "Free play has the textbook's worlds and every knob."


class EndingScreen(Page):
    ACTIONS = (
        *scroll_keys(lambda screen: screen.lessons),
        FREE_PLAY,
        KeyAction("escape,enter", "Esc", "Back to the map", Page.leave),
    )
    HELP = "Stars: the large ones are your average for a stage, rounded down."

    def __init__(self) -> None:
        super().__init__()
        self.lessons = Prose(self._lessons, id="lessons")
        self._earned, self._opened = stars_earned(self.app.progress), self.app.clock()

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        title = "Campaign complete" if all(self._earned) else "The lessons"
        return [Span(title, palette.text, flags=BOLD)], total_line(self._earned, palette)

    def body(self) -> ComposeResult:
        yield Canvas(self._banner, id="banner")
        yield panel(self.lessons, "Lessons")

    def hints(self) -> Hints:
        return ("↑↓", "scroll"), ("f", "free play"), ("enter", "map"), ("?", "help"), ("q", "quit")

    def advance(self) -> bool:
        return self.effect_age(self._opened) < EFFECT_SECONDS

    def _banner(self, palette: Palette, width: int, height: int) -> list[Line]:
        left = sum(stars < MOST_STARS for stars in self._earned)
        words = f"Stars are left on {left} of the stages." if left else "Every star!"
        told = [*total_line(self._earned, palette), Span(f"  {words}", palette.text)], [Span(ONWARD, palette.muted)]
        lines = [centred(line, width) for line in told]
        average, age = sum(self._earned) // len(self._earned), self.effect_age(self._opened)
        return [*large_stars(average, age, palette, width, height - len(lines)), *lines]

    def _lessons(self, palette: Palette, width: int) -> list[Line]:
        lines: list[Line] = []
        for loaded, stars in zip(campaign(), self._earned, strict=True):
            lines.append([*star_line(stars, palette), Span(f" {loaded.title}", palette.accent, flags=BOLD)])
            lines += [[gap(4), *line] for line in wrapped([Span(loaded.stage.lesson, palette.text)], width - 4)]
        return lines
