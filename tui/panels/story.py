"""The latest move in words."""

from engine.events import BLOWN, BUMPED, DRIVEN, EXPLORED, FELL, FOLLOWED, LOST, SLIPPED, TIED, TRUNCATED, WON
from engine.level.level import place
from engine.runtime.records import Moved
from engine.wording import plain
from engine.world.world import World
from tui.render.lines import BOLD, Line, Span
from tui.render.palette import Palette

CHOICES = ((DRIVEN, "was steered"), (EXPLORED, "explored"), (TIED, "broke a tie with"), (FOLLOWED, "drew"))


def action_name(world: World, state: int, action: int) -> str:
    return "exit" if world.is_exit[state] else world.actions[action].glyph


def story(world: World, moved: Moved, palette: Palette, brief: bool = False) -> Line:
    events = moved.events
    opening = Span(f"At {place(world.cell_of(moved.state))} {'it' if brief else 'the agent'} ", palette.text)
    if world.is_exit[moved.state]:
        told = [opening, Span("took the exit", palette.text, flags=BOLD), Span(".", palette.text)]
    else:
        how = next((words for event, words in CHOICES if events & event), "chose")
        choice = Span(
            f"{how} {world.actions[moved.action].glyph}",
            palette.agent if events & EXPLORED else palette.text,
            flags=BOLD,
        )
        *middle, last = _happenings(world, moved, palette)
        told = [opening, choice, *(span for part in middle for span in (Span(", ", palette.text), part))]
        told += [Span(" and ", palette.text), last, Span(".", palette.text)]
    told += [
        Span(" Reward ", palette.text),
        Span(plain(moved.reward), reward_colour(moved.reward, palette), flags=BOLD),
    ]
    cut = " Step limit." if brief else " Cut at the step limit."
    return [*told, Span("." + cut * bool(events & TRUNCATED), palette.text)]


def reward_colour(reward: float, palette: Palette) -> int:
    return palette.good if reward > 0 else palette.bad if reward < 0 else palette.text


def _happenings(world: World, moved: Moved, palette: Palette) -> list[Span]:
    events, landing = moved.events, place(world.landing_of(moved.state, moved.action, moved.outcome))
    drifts = (
        (SLIPPED, f"slipped {world.actions[world.heading[moved.action, moved.outcome]].glyph}"),
        (BLOWN, "was blown"),
    )
    parts = [Span(words, palette.accent, flags=BOLD) for event, words in drifts if events & event]
    if events & FELL:
        return [*parts, Span(f"fell, back to {place(world.cell_of(moved.next_state))}", palette.bad, flags=BOLD)]
    if events & LOST:
        return [*parts, Span(f"fell in the hole at {landing}", palette.bad, flags=BOLD)]
    if events & WON:
        return [*parts, Span("reached the goal", palette.good, flags=BOLD)]
    if events & BUMPED:
        parts.append(Span("bumped", palette.text, flags=BOLD))
    return [*parts, Span(f"{'stayed at' if moved.next_state == moved.state else 'reached'} {landing}", palette.text)]
