"""The end of the campaign: the total, and the lesson of every stage that has been won."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from engine.campaign.progress import MOST_STARS
from engine.campaign.table import as_prose
from tui.panels.stars import star_marks, total_line
from tui.render.lines import Line, Span, bold, centred, muted
from tui.render.palette import Palette
from tui.screens.campaign.stages import acts, stars_earned
from tui.screens.campaign.victory_screen import PARTY_SECONDS, party_lines
from tui.widgets.canvas import Canvas, is_plain, panel
from tui.widgets.dialogs import Prose
from tui.widgets.screen import FREE_PLAY, SCROLL, Hints, KeyAction, Page

ONWARD = "Free play has the textbook's worlds and every knob."


class EndingScreen(Page):
    ACTIONS = (SCROLL, FREE_PLAY, KeyAction("escape,enter", "Esc", "Back to the map", Page.leave))
    HELP = "Stars: the large ones are your average over the stages that you have won, rounded down."

    def __init__(self) -> None:
        super().__init__()
        self._earned, self._opened = stars_earned(self.app.progress), self.app.clock()

    def heading(self, palette: Palette) -> tuple[Line, Line]:
        title = "Campaign complete" if all(self._earned) else "The lessons"
        return [bold(title)], total_line(self._earned, palette)

    def body(self) -> ComposeResult:
        yield Canvas(self._banner, id="banner")
        with panel(Prose(), "Lessons"):
            for act in acts():
                yield Static(Content.styled(f"Act {act.numeral}: {act.name}", "$warning bold"), classes="act")
                for loaded in act.stages:
                    stars = self.app.progress.stars(loaded.key)
                    marks = Content.styled(star_marks(stars), "$muted").stylize("$gold bold", 0, stars)
                    yield Static(marks + Content.styled(f" {loaded.title}", "$primary bold" if stars else "$muted"))
                    if stars:
                        yield Static(as_prose(loaded.file.level.stage["lesson"]), markup=False, classes="lesson")

    def hints(self) -> Hints:
        return ("↑↓", "scroll"), ("f", "free play"), ("enter", "map"), ("?", "help"), ("q", "quit")

    def advance(self) -> bool:
        return self.effect_age(self._opened) < PARTY_SECONDS

    def _banner(self, palette: Palette, width: int, height: int) -> list[Line]:
        left = sum(stars < MOST_STARS for stars in self._earned)
        words = f"Stars are left on {left} of the stages." if left else "Every star!"
        told = (
            [*total_line(self._earned, palette), Span(f"  {words}")],
            [muted(ONWARD if all(self._earned) else "A star unlocks its stage's lesson.")],
        )
        lines = [centred(line, width) for line in told]
        average, age = sum(self._earned) // max(1, sum(map(bool, self._earned))), self.effect_age(self._opened)
        return [
            *party_lines(average, None, age, is_plain(self.app), palette, width, max(0, height - len(lines))),
            *lines,
        ]
