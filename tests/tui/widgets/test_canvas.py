from textual.app import App

from tui.render.lines import Span, text_of
from tui.render.palette import DARK
from tui.widgets.canvas import RATION, Canvas
from tui.widgets.themes import theme_of


async def test_a_rationed_sheet_catches_up_a_few_rows_a_frame():
    mark, rows = "a", 24
    canvas, app = Canvas(lambda _, width, height: [[Span(mark)] * width for _ in range(height)]), App()
    app.register_theme(theme_of(DARK))
    app.theme = DARK.name
    async with app.run_test(size=(RATION // 10, rows)) as pilot:
        await app.mount(canvas)
        await pilot.pause()
        mark, canvas.is_rationed, fresh = "b", True, []
        for _ in range(3):
            canvas.redraw()
            fresh.append(sum(text_of(line).startswith("b") for line in canvas.lines))
    # Eleven rows a frame, and the caption at once.
    assert fresh == [12, 23, rows]
