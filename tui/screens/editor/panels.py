"""The editor's header, captions, messages and key hints."""

from engine.errors import InputError, printable
from engine.level.level import Kind, Level, place
from engine.wording import percent, plain
from engine.world.world import NO_STATE
from tui.panels.bars import walk_words
from tui.render.board.layer import BoardLayer
from tui.render.board.legend import scale_legend
from tui.render.board.scene import Scene
from tui.render.lines import Line, Span, bold, gap, headed, joined, labelled, muted, packed, spread, width_of
from tui.render.palette import Palette
from tui.screens.editor.forms import rule_fields
from tui.screens.editor.preview import PolicyPreview
from tui.screens.editor.tools import DrawingTools
from tui.session.document import Document

KEYS = (
    ("?", "help"),
    ("space", "paint"),
    ("tab", "brush"),
    ("d", "draw"),
    ("x", "erase"),
    ("u", "undo"),
    ("p", "play"),
    ("S", "save"),
    ("s", "rules"),
    ("t", "tile"),
    ("w W", "wind"),
    ("R", "resize"),
    ("f", "fill"),
    ("r", "rectangle"),
    ("a", "add tile"),
    ("c", "connect"),
    ("l", "layers"),
    ("z Z", "zoom"),
    ("esc", "back"),
)
MOUSE = (("drag", "paint"), ("right drag", "erase"))
MORE_KEYS = (("U", "redo"), ("n", "name, about"), ("A", "save as"))
PEN_KEYS = (("?", "help"), ("arrows", "draw"), ("1-9", "brush"), ("d", "lift the pen"))
LINK_KEYS = (("?", "help"), ("arrows", "go to the other end"), ("space", "connect it"), ("esc", "cancel"))
RECTANGLE_KEYS = (("?", "help"), ("arrows", "stretch"), ("r", "paint it"), ("x", "erase it"), ("esc", "cancel"))


def heading(document: Document, palette: Palette, width: int) -> tuple[Line, Line]:
    level, path = document.draft.level, document.file.path
    size = muted(f" {level.rows}×{level.columns}")
    if document.is_changed:
        state = bold("● unsaved", palette.updated)
    else:
        state = Span("saved", palette.good) if document.is_on_disk else muted("no file yet")
    name = printable(path.name) if path else ""
    file = muted(f"{name}  " if len(name) < width // 2 else "")
    return [bold("Editing ", palette.accent), bold(level.name), size], [file, state]


def key_lines(palette: Palette, _: int, height: int) -> list[Line]:
    """From the end of the list, where the bar below is likeliest to have run out of room."""
    keys = (*MOUSE, *KEYS[1:], *MORE_KEYS)[-height:]
    return [[bold(key.ljust(11), palette.accent), muted(what)] for key, what in keys]


def caption(preview: PolicyPreview, scene: Scene, overlay: str, palette: Palette, width: int, _: int) -> list[Line]:
    left, right = _verdict(preview, palette), scale_legend(scene, overlay, palette) if scene.numbers else []
    return [[gap(1), *spread(left, right if width_of([*left, *right]) + 3 <= width else [], width - 2)]]


def _verdict(preview: PolicyPreview, palette: Palette) -> Line:
    answer, label = preview.current, muted("best policy: ")
    if not preview.is_current:
        return [label, Span("solving…", palette.updated)]
    if answer is None:
        return [label, muted("none yet")]
    if answer.world.level.endless and not answer.best.success:
        return labelled("best policy's start value", plain(answer.best.start_value))
    if answer.world.drifts or len(answer.world.starts) > 1:
        fate = f"{percent(answer.best.success)} success"
    else:
        fate = walk_words(answer.world.level, answer.walk)
    return [
        label,
        bold(fate, palette.good if answer.best.success else palette.bad),
        *labelled(", start value", plain(answer.best.start_value)),
    ]


def cell_line(tools: DrawingTools, preview: PolicyPreview, layer: BoardLayer, palette: Palette) -> Line:
    level, cell, answer = tools.level, tools.cursor, preview.current
    tile = level.tile_at(cell)
    figures = {} if tile.kind is Kind.WALL else {"reward": (answer.world if answer else level).reward_of(tile)}
    drift = {"noise": tile.reward_sd, "slip": level.slip_of(tile) * (tile.kind in (Kind.FLOOR, Kind.START))}
    figures |= {name: value for name, value in drift.items() if value}
    if level.wind and level.wind[cell[1]]:
        figures["wind"] = level.wind[cell[1]]
    if answer and (state := layer.state_at[cell]) != NO_STATE and layer.level is answer.world.level:
        figures["value"] = float(answer.best.values[state])
    heading = [bold(f"{place(cell)} ", palette.accent), Span(" ".join([tile.name or tile.kind, *tile.habits]))]
    told = ([muted(f"{name} "), Span(plain(value))] for name, value in figures.items())
    return joined([heading, *told])


def messages(
    notice: str,
    tools: DrawingTools,
    preview: PolicyPreview,
    layer: BoardLayer,
    palette: Palette,
    width: int,
    height: int,
) -> list[Line]:
    """The most pressing first, and as many more as fit whole."""
    said: list[Line] = [[Span(notice, palette.good)]] if notice else []
    if tools.linking:
        said.append(
            [bold("Choose the other end: ", palette.accent), Span("a floor cell for a portal, or a key for a door.")]
        )
    elif isinstance(preview.answer, InputError):
        said.append([bold("Not playable: ", palette.bad), Span(f"{preview.answer.message}.")])
    said += [headed("Warning", one, palette) for one in preview.warnings]
    said += [cell_line(tools, preview, layer, palette), [muted(tools.level.about)]]
    return packed(said, width, height)


def _is_listed(level: Level, rule: str) -> bool:
    return rule in ("gamma", "step", "slip", "moves") or getattr(level, rule) != getattr(Level, rule)


def rule_lines(level: Level, preview: PolicyPreview, width: int) -> list[Line]:
    rules = {field.name.replace("_", "-"): field.value for field in rule_fields(level) if _is_listed(level, field.name)}
    if level.gamma is None and preview.current:
        rules["gamma"] = plain(preview.current.world.gamma)
    rules["slip"] = plain(level.slip)
    rules["wind"] = f"{min(level.wind)} to {max(level.wind)}" if any(level.wind) else "none"
    return [spread([muted(name)], [Span(text)], width - 1) for name, text in rules.items()]
