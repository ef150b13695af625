"""Starting a level from the menu: the starter, or a seeded maze, rooms, lake or dungeon."""

from dataclasses import replace
from functools import partial

from engine.level.generators import STARTER_LEVEL, generate
from engine.level.reading import LevelFile, read_level
from engine.options import parse_option
from tui.session.background import off_thread
from tui.session.document import Document, unfiled
from tui.widgets.form import Edits, Field, FormDialog
from tui.widgets.screen import GameScreen
from tui.widgets.settings_form import size_fields, size_from

STARTER = "starter"
KINDS = {
    STARTER: "A small level whose file explains the format. → for a maze, rooms, a lake or a dungeon.",
    "maze": "One route between any two cells.",
    "rooms": "Rooms joined by doors.",
    "lake": "Slippery ice with holes, under FrozenLake's rules.",
    "dungeon": "Rooms with locked doors, their keys, coins and a guard. It can always be won.",
}
USUAL_SIZE = 9, 15


async def edit_new_level(menu: GameScreen) -> None:
    async def open_editor(kind: str, size: tuple[int, int], seed: int) -> None:
        file = await off_thread(partial(_new_file, kind, size, seed))
        if menu.is_active:
            await menu.app.edit(Document(file))

    def submit(edits: Edits) -> None:
        size, seed = size_from(edits, *USUAL_SIZE), int(parse_option("seed", edits.get("seed", "0")))
        menu.run_worker(open_editor(edits.get("kind", STARTER), size, seed), group="new level", exclusive=True)

    await menu.app.push_screen(FormDialog("New level", _fields, submit, "edit it"))


def _fields(edits: Edits) -> list[Field]:
    kind = edits.get("kind", STARTER)
    choice = Field("kind", STARTER, list(KINDS), KINDS[kind], typed=False)
    seed = Field("seed", "0", [str(seed) for seed in range(1000)], "The same seed gives the same level.")
    return [choice] if kind == STARTER else [choice, *size_fields(*USUAL_SIZE, "It can be resized later."), seed]


def _new_file(kind: str, size: tuple[int, int], seed: int) -> LevelFile:
    if kind == STARTER:
        return read_level(STARTER_LEVEL, name="my-level")
    return unfiled(replace(generate(kind, *size, seed), name=f"{kind}-{seed}"))
