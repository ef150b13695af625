"""The palettes as Textual themes, and the filters for plain terminals."""

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from tui.panels.stars import gold
from tui.render.ascii import to_ascii
from tui.render.colour import css
from tui.render.palette import Palette


def theme_of(palette: Palette) -> Theme:
    return Theme(
        name=palette.name,
        dark=palette.dark,
        primary=css(palette.accent),
        secondary=css(palette.ahead),
        accent=css(palette.agent),
        foreground=css(palette.text),
        background=css(palette.background),
        surface=css(palette.bar),
        panel=css(palette.bar),
        success=css(palette.good),
        warning=css(palette.updated),
        error=css(palette.bad),
        variables={"muted": css(palette.muted), "border-blurred": css(palette.frame), "gold": css(gold(palette))},
    )


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(_plain(text, style), style, control) for text, style, control in segments]


def _plain(text: str, style: Style | None) -> str:
    # In an equation `<` would read as "less than". On the board, where it means left, an arrow is bold.
    return " = " if text == " ← " and not (style and style.bold) else to_ascii(text)
