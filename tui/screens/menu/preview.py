"""The board beside the menu, where the chosen level plays by itself."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from engine.errors import InputError, printable
from engine.level.reading import load_level
from tui.panels.overlays import Overlays, scene_of
from tui.render.board.scene import Scene
from tui.render.lines import Line, Span, all_wrapped, bold, indented, muted, paragraph
from tui.render.palette import Palette
from tui.screens.menu.entries import Entry
from tui.session.background import BackgroundAnswer
from tui.session.session import Opening, Session

SPEED = 14
# A preview is played for this long and then stands still, so that a menu left open costs nothing.
PLAYED_SECONDS = 40
HEAD_START = 10  # episodes
BACKDROPS = {"campaign": "cliff", "new": "four-rooms"}  # for the entries that are not levels
BLURBS = {
    "campaign": (
        "Campaign",
        "Six acts, from a walk in the dark to keys, monsters and features. New to all this? Start here.",
    ),
    "new": ("New level", "Paint a level and watch its best policy redraw with every stroke."),
    "saved": ("Saved run", "Go on from where it was saved. It can still be rewound."),
}


class LevelPreview:
    def __init__(self) -> None:
        self.chosen_at = 0.0  # setting it plays the level afresh
        self._loaded: BackgroundAnswer[Session | InputError] = BackgroundAnswer()
        self._shown: Session | InputError | None = None

    def hold(self, session: Session | None) -> None:
        """Show a run as it stands, or nothing."""
        self._shown = session

    def play(self, entry: Entry, clock: Callable[[], float], reduced_motion: bool) -> bool:
        """Move on by a frame. True while more are needed."""
        source = entry.source or BACKDROPS[entry.kind]
        is_bundled = isinstance(source, str)
        found = self._loaded.get(None, (source, self.chosen_at), lambda: partial(_run_of, source), quick=is_bundled)
        if self._loaded.is_behind:
            return True
        is_new, self._shown = found is not self._shown, found
        if not isinstance(found, Session):
            return False
        if is_new:
            found.finish_episodes(HEAD_START)
            found.clock, found.now, found.speed, found.playing = clock, clock(), SPEED, True
        if clock() > self.chosen_at + PLAYED_SECONDS or (reduced_motion and not found.trainer.job):
            found.pause()
        found.tick()
        return found.is_moving

    def scene(self, palette: Palette, reduced_motion: bool) -> Scene | None:
        if not isinstance(self._shown, Session):
            return None
        now = None if reduced_motion else self._shown.now
        return scene_of(self._shown.trainer, Overlays("values"), palette, now, None, blurred=True)

    def caption(self, entry: Entry, palette: Palette, width: int) -> Sequence[Line]:
        if isinstance(self._shown, InputError):
            parts = str(self._shown).splitlines()
            lines = all_wrapped(([Span(part, palette.bad)] for part in parts), width - 2)
        else:
            title, facts, about = self._description(entry)
            told = paragraph(about, width - 2, palette.muted)
            if not entry.copy:  # the same height for every level, so that the board does not jump
                told = [*told, [], []][: 3 if width < 100 else 2]
            lines = [[bold(title), muted(facts)], *told]
        return indented(lines)

    def _description(self, entry: Entry) -> tuple[str, str, str]:
        if entry.copy:
            kept = entry.copy.about
            when = time.strftime("  %d %b %Y, %H:%M", time.localtime(kept.time))
            belongs = f" For {kept.file}." if kept.file else ""
            return "Unsaved work", when, printable(f"{kept.description}.{belongs}")
        if entry.kind in BLURBS or not isinstance(self._shown, Session):
            title, about = BLURBS.get(entry.kind, ("", ""))
            return title, "", about
        level = self._shown.world.level
        return level.name, f"  {level.rows}×{level.columns}", level.about


def _run_of(source: str | Path) -> Session | InputError:
    """A run of the level with its own settings, or what is wrong with it."""
    try:
        return Session(Opening(load_level(source)))
    except InputError as error:
        return error
