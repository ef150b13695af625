"""The key to a board's colours."""

from engine.wording import plain
from tui.board.colouring import shades_for
from tui.board.scene import Scene
from tui.draw.lines import Line, Span
from tui.palette import Palette


def legend(scene: Scene, name: str, palette: Palette) -> Line:
    """The scale goes by rank, so it names its middle as well as its ends."""
    if scene.numbers is None or not scene.scale.marks:
        return [Span(name, palette.muted)]
    shades = shades_for(scene.numbers, palette)
    low, middle, high = (
        Span(f" {'≈' * scene.is_sampled}{plain(mark, 3)} ", palette.text) for mark in scene.scale.marks
    )
    swatches = [Span(glyph, shade, shade) for glyph, shade in zip("░░▒▓██", shades[::3], strict=True)]
    return [Span(name, palette.muted), low, *swatches[:3], middle, *swatches[3:], high]
