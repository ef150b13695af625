"""How large a world may be, and the refusal that says what made it larger."""

from engine.errors import InputError
from engine.level.level import Kind, Level
from engine.wording import listed
from engine.world.layers import multipliers

MOST_STATES = 4_000_000
LARGEST_TABLE = 2 << 30
OUTCOME_BYTES, NOISE_BYTES = 20, 8
MOST_THINGS = 256  # of each sort; they widen every layer's row


def check_things(level: Level) -> None:
    for kinds in ((Kind.COIN, Kind.KEY), (Kind.MONSTER,), (Kind.STAND,)):
        if (count := sum(map(level.count, kinds))) > MOST_THINGS:
            sort = " and ".join(f"{kind}s" for kind in kinds)
            raise InputError(f"its {count:,} {sort} would multiply the states too far; the limit is {MOST_THINGS}")


def check_states(level: Level, states: int, outcomes: int, layouts: int) -> None:
    """`states` are those found so far, each with so many outcomes of each action."""
    outcome_bytes = OUTCOME_BYTES + (NOISE_BYTES if any(tile.reward_sd for tile in level.tiles_used) else 0)
    if states > MOST_STATES:
        problem = f"it has over {MOST_STATES:,} states"
    elif states * len(level.actions) * outcomes * layouts * outcome_bytes > LARGEST_TABLE:
        walls = f" in each of {layouts} layouts of walls" if layouts > 1 else ""
        ways = f"{outcomes:,}" if outcomes < MOST_STATES else "millions of"
        problem = f"its transition table is over {LARGEST_TABLE >> 30} GB, with {ways} outcomes of each move{walls}"
    else:
        return
    if not level.has_layers:
        raise InputError(f"{problem}; use a smaller grid, or fewer ways to slip")
    reasons = {
        Kind.COIN: "each coin can double the states",
        Kind.KEY: "each key can double the states",
        Kind.MONSTER: "each monster multiplies them by the places where it can be",
    }
    why = [reason for kind, reason in reasons.items() if level.has(kind)]
    cause = f"{listed(multipliers(level))} on {level.rows} × {level.columns} cells"
    raise InputError(f"{problem}, from {cause}{f' ({listed(why)})' if why else ''}; use fewer, or a smaller grid")
