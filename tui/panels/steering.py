"""A player at the controls: the action that a key stands for, and the story of their move."""

from engine.actions import Action
from engine.errors import InputError
from engine.events import DRIVEN
from engine.run.state import LearnerState
from engine.runtime.records import Moved
from engine.world.world import EXIT, World
from tui.panels.bars import ACTION_KEYS
from tui.panels.move import story
from tui.render.lines import Line
from tui.render.palette import Palette

OTHER_KEYS = {key: action for action, key in ACTION_KEYS.items()}


def action_for(state: LearnerState, key: Action | str) -> int | None:
    """For a direction or a character. On an exit, any direction takes it."""
    world, at = state.world, state.now.state
    wanted = OTHER_KEYS.get(key) if isinstance(key, str) else key
    if wanted is None or wanted not in world.actions:
        return None
    if world.is_exit[at]:
        return EXIT
    if not world.allowed[at, action := world.actions.index(wanted)]:
        raise InputError(f"There is no way {wanted.name} from here.")
    return action


def steering_hints(world: World) -> list[tuple[str, str]]:
    diagonals = [("Home PgUp End PgDn", "diagonals")] if world.level.has_diagonals else []
    others = [(key, action.name) for key, action in OTHER_KEYS.items() if action in world.actions]
    return [("arrows", "move"), *others, *diagonals]


def own_story(world: World, moved: Moved, palette: Palette) -> Line:
    told = story(world, moved._replace(events=moved.events & ~DRIVEN), palette, brief=True)
    return [span._replace(text=span.text.replace(" it ", " you ").replace("was ", "were ")) for span in told]
