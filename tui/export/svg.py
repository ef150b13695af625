"""SVG elements. Only plain shapes and attributes, which every slide program can import."""

from collections.abc import Iterable
from html import escape

from engine.errors import printable
from tui.render.colour import WHITE, css
from tui.render.palette import LIGHT

FONT = "Helvetica Neue, Helvetica, Arial, sans-serif"
MARGIN, HEADER, TITLE_SIZE = 32, 76, 26
# Of the font size. Generous, since the viewer chooses the font.
LETTER_WIDTH = 0.58

Point = tuple[float, float]


def tag(name: str, inside: str = "", /, **attributes: object) -> str:
    spelt = "".join(f' {key.replace("_", "-")}="{_value(value)}"' for key, value in attributes.items())
    return f"<{name}{spelt}>{inside}</{name}>" if inside else f"<{name}{spelt}/>"


def _value(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)


def text(x: float, y: float, words: str, size: float, colour: int = LIGHT.text, **more: float | str) -> str:
    """`y` is the middle of the line."""
    return tag("text", _escaped(words), x=x, y=y + 0.35 * size, font_size=size, fill=css(colour), **more)


def centred(x: float, y: float, words: str, size: float, colour: int = LIGHT.text, **more: float | str) -> str:
    return text(x, y, words, size, colour, text_anchor="middle", **more)


def rect(x: float, y: float, width: float, height: float, colour: int, **more: float | str) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, fill=css(colour), **more)


def through(points: Iterable[Point]) -> str:
    """Path data for straight lines through the points."""
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def stroke(data: str, colour: int, width: float, **more: float | str) -> str:
    shape = {"stroke_linecap": "round", "stroke_linejoin": "round"}
    return tag("path", d=data, fill="none", stroke=css(colour), stroke_width=width, **shape, **more)


def width_of(words: str, size: float) -> float:
    return len(words) * size * LETTER_WIDTH


def minus(number: str) -> str:
    return number.replace("-", "−").replace("inf", "∞")


def document(width: float, height: float, title: str, parts: Iterable[str]) -> str:
    size = min(TITLE_SIZE, (width - 2 * MARGIN) / max(1.0, width_of(title, 1)))
    heading = text(MARGIN, HEADER / 2 + 2, title, size, font_weight="bold")
    inside = "\n".join(["", tag("title", _escaped(title)), rect(0, 0, width, height, WHITE), heading, *parts, ""])
    frame = {"width": width, "height": height, "viewBox": f"0 0 {_value(width)} {_value(height)}"}
    return (
        tag("svg", inside, **{"class": "gridtui"}, xmlns="http://www.w3.org/2000/svg", **frame, font_family=FONT) + "\n"
    )


def _escaped(words: str) -> str:
    return escape(printable(words), quote=False)
