"""What the board's tiles and colours mean."""

from functools import lru_cache

from engine.level.level import DEFAULT_REWARDS, NATIVE_TILES, Kind, Tile
from engine.wording import percent, plain
from tui.render.arrows import MANY_WAYS, UNVISITED
from tui.render.board.actors import AGENT_GLYPH, CALM_FACE
from tui.render.board.company import RIDER, WANTED
from tui.render.board.ground import shades_for
from tui.render.board.layer import BoardLayer
from tui.render.board.lettering import reward_label
from tui.render.board.looks import ICE, MOST_TOLD_APART, WIND, Look, look_of, paper_of
from tui.render.board.scene import Scene
from tui.render.board.zoom import Zoom
from tui.render.colour import WHITE, ink_on
from tui.render.lines import BOLD, REVERSE, Line, Span, muted
from tui.render.palette import DARK, Palette

ORDER = (
    *(Kind.GOAL, Kind.MONSTER, Kind.COIN, Kind.KEY, Kind.DOOR, Kind.PORTAL),
    *(Kind.CLIFF, Kind.HOLE, Kind.FLOOR, Kind.WALL),
)
MOST_ENTRIES = 12


def swatch(look: Look, palette: Palette) -> Span:
    """Much as the tile looks on a small board."""
    if look.is_region:
        return Span(look.glyph * 3, look.colour if look.is_wall else palette.abyss, look.colour)
    if look.is_goal or look.is_thing:
        return Span(f" {look.glyph} ", look.colour, paper_of(look, palette), BOLD)
    if look.trim:
        return Span(f"[{look.glyph}]", look.trim, DARK.floor, BOLD)
    return Span(f" {look.glyph or (ICE if look.is_icy else '·')} ", ink_on(look.colour), look.colour, BOLD)


@lru_cache(maxsize=4)
def legend_entries(layer: BoardLayer) -> list[tuple[str, str]]:
    """The symbol and the facts of each tile that needs explaining. A designer's own come first."""
    level = layer.level
    is_plain = {".": not level.slip, level.symbol_of(Kind.WALL): True}
    is_plain |= {tile.to: True for tile in level.tiles_used}  # a portal's entry names its end
    tiles = {symbol: level.tiles[symbol] for symbol in level.symbols_used if level.tiles[symbol].kind in ORDER}
    tiles = {symbol: tile for symbol, tile in tiles.items() if tile.name or not is_plain.get(symbol)}
    if len(level.tiles) > MOST_TOLD_APART:
        tiles = {symbol: tile for symbol, tile in tiles.items() if tile.kind is not Kind.FLOOR or tile.name}
    return [
        (symbol, _facts(layer, tile))
        for symbol, tile in sorted(tiles.items(), key=lambda pair: (pair[0] in NATIVE_TILES, ORDER.index(pair[1].kind)))
    ][:MOST_ENTRIES]


def _facts(layer: BoardLayer, tile: Tile) -> str:
    slip = layer.level.slip_of(tile) if tile.kind is Kind.FLOOR else 0
    pays = tile.kind is not Kind.WALL and (tile.kind in DEFAULT_REWARDS or layer.reward_of(tile) != layer.level.step)
    habits = [] if tile.kind in (Kind.DOOR, Kind.MONSTER) else tile.habits
    return ", ".join(
        [*habits, *([reward_label(layer, tile, 9)] if pays else []), *([f"slip {percent(slip)}"] if slip else [])]
    )


def tile_legend(scene: Scene, zoom: Zoom, palette: Palette, is_plain: bool) -> list[Line]:
    level, entries = scene.layer.level, []
    if scene.agent is not None:
        entries.append(
            [Span(f" {AGENT_GLYPH} " if is_plain else CALM_FACE, palette.agent, WHITE, BOLD | REVERSE), muted(" agent")]
        )
    for symbol, reward in legend_entries(scene.layer):
        look = look_of(level, symbol, palette)
        entries.append([swatch(look, palette), muted(f" {look.name}"), Span(f" {reward}".rstrip())])
    if level.has_passenger:
        entries += [
            [Span(f" {RIDER} ", DARK.floor, WHITE, BOLD), muted(" passenger")],
            [Span(f" {WANTED} ", palette.goal, palette.lawn), muted(" destination")],
        ]
    if scene.arrows is not None:
        entries += [
            [Span(action.glyph, flags=BOLD), muted(f" {action.name}")] for action in level.actions[level.moves :]
        ]
    if any(level.wind):
        entries.append([Span(WIND, palette.accent), muted(" wind")])
    if len(scene.path) > 1:
        entries.append([Span("━►", palette.path, flags=BOLD), muted(" greedy path")])
    if (
        scene.numbers
        and scene.numbers.q is not None
        and zoom.gutter
        and not is_plain
        and scene.layer.costly_margin < float("inf")
    ):
        entries.append([Span("▄▄", palette.danger), muted(" costly move")])
    if scene.arrows is not None and not zoom.is_pixels:
        entries += [[Span(MANY_WAYS), muted(" tie")], [Span(UNVISITED), muted(" unvisited")]]
    return list(entries)


def scale_legend(scene: Scene, name: str, palette: Palette) -> Line:
    """The scale goes by rank, so it names its middle as well as its ends."""
    if scene.numbers is None or not scene.scale.marks:
        return [muted(name)]
    about = "≈" if scene.is_sampled else ""
    low, middle, high = (Span(f" {about}{plain(mark, 3)} ") for mark in scene.scale.marks)
    swatches = [
        Span(glyph, shade, shade) for glyph, shade in zip("░░▒▓██", shades_for(scene, palette)[::3], strict=True)
    ]
    return [muted(name), low, *swatches[:3], middle, *swatches[3:], high._replace(text=high.text.rstrip())]
