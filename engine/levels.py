"""The bundled levels."""

from pathlib import Path

THEMES = {
    "First steps": ("first-steps", "cliff", "windy", "windy-king", "four-by-four", "open-20"),
    "Luck and risk": (
        "windy-gusts",
        "four-by-three",
        "discount",
        "bridge",
        "frozen-lake",
        "frozen-lake-8",
        "casino",
        "max-bias",
    ),
    "Values without a goal": ("random-walk", "long-walk", "teleports", "forbidden"),
    "Mazes and planning": ("dyna-maze", "blocking-maze", "shortcut-maze", "four-rooms", "labyrinth"),
    "Beyond the table": ("prairie", "hairpin"),
    "Puzzles": ("heist", "coin-run", "river", "wormholes", "patrol", "taxi", "ghost"),
}
_TEACHING_ORDER = [name for theme in THEMES.values() for name in theme]
_ENGINE = Path(__file__).parent
# A wheel carries the repository's `levels` folder inside this package, where it cannot clash with a user's own.
FOLDER = _ENGINE / "bundled" if (_ENGINE / "bundled").is_dir() else _ENGINE.parent / "levels"


def names() -> list[str]:
    """Every bundled level, in teaching order. A file that the order does not mention comes last."""
    others = {path.stem for path in FOLDER.glob("*.txt")}.difference(_TEACHING_ORDER)
    return [*_TEACHING_ORDER, *sorted(others)]


def path_of(name: str) -> Path | None:
    return FOLDER / f"{name}.txt" if name in names() else None


def stages() -> list[Path]:
    """The campaign's files, in order."""
    return sorted((FOLDER / "stages").glob("*.txt"))
