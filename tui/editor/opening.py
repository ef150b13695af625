"""Opening the editor from a board, and what a board does about the edits that it holds."""

from typing import TYPE_CHECKING

from tui.editor import saving
from tui.editor.document import Document, as_native, unfiled
from tui.editor.leaving import follow_file
from tui.editor.screen import EditorScreen

if TYPE_CHECKING:
    from tui.play.screen import PlayScreen


async def edit_played_level(played: "PlayScreen") -> None:
    app, session = played.app, played.session
    if not played.is_active:
        return
    below = app.screen_stack[-2]
    if isinstance(below, EditorScreen) and below.session is session:
        await app.go_back(played)
        return
    file, kept = session.file or unfiled(session.world.level), played.edits
    if kept is None or not kept.is_changed:
        # The file may have been saved elsewhere since, or the run taken back to an earlier level.
        kept = played.edits = kept if kept and kept.file.text == file.text else Document(file)
        kept.draft.change(as_native(session.world.level))
    app.documents.add(kept)
    await app.push_screen(EditorScreen(kept, played))


async def save_edits(played: "PlayScreen") -> bool:
    assert played.edits is not None
    if is_saved := await saving.save(played.app, played.edits):
        follow_file(played, played.edits)
    return is_saved


async def leave_edited_board(played: "PlayScreen") -> None:
    if played.is_active and played.edits and await saving.may_leave(played.app, played.edits):
        played.session.file = played.edits.file
        await played.app.go_back(played)
