"""The kinds of learning curve, and which one shows a level best."""

from engine.level.level import Kind
from engine.settings import Settings
from engine.world.world import World

TITLES = {"return": "Return per episode", "length": "Moves per episode", "error": "RMS error by step"}


def most_telling(world: World, settings: Settings) -> str:
    """Where every episode earns the same, only its length shows any learning."""
    if settings.predicts or settings.plans:
        return "error"
    tiles = [tile for tile in world.level.tiles_used if tile.kind is not Kind.WALL]
    endings = [tile for tile in tiles if tile.kind in (Kind.GOAL, Kind.HOLE)]
    is_free_to_walk = not any(world.reward_of(tile) for tile in tiles if tile not in endings)
    return "length" if is_free_to_walk and len(set(map(world.reward_of, endings))) == 1 else "return"
