"""A player at the controls: the action that a key stands for, and the story of their move."""

from engine.actions import Action
from engine.errors import InputError
from engine.events import DRIVEN
from engine.run.state import LearnerState
from engine.runtime.records import Moved
from engine.world.world import EXIT, World
from tui.panels.move import story
from tui.render.lines import Line
from tui.render.palette import Palette


def action_for(state: LearnerState, key: Action | str) -> int | None:
    """For a direction or a character. On an exit, any direction takes it."""
    world, at = state.world, state.now.state
    if isinstance(key, str) or key not in world.actions:
        return None
    if world.is_exit[at]:
        return EXIT
    if not world.allowed[at, action := world.actions.index(key)]:
        raise InputError(f"There is no way {key.name} from here.")
    return action


def steering_hints(world: World) -> list[tuple[str, str]]:
    diagonals = [("Home PgUp End PgDn", "diagonals")] if world.level.has_diagonals else []
    return [("arrows", "move"), *diagonals]


def own_story(world: World, moved: Moved, palette: Palette) -> Line:
    told = story(world, moved._replace(events=moved.events & ~DRIVEN), palette, brief=True)
    return [span._replace(text=span.text.replace(" it ", " you ").replace("was ", "were ")) for span in told]
