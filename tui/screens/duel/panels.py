"""The text of the duel: the score as it goes, and the result."""

import math

from engine.errors import InputError
from engine.events import DRIVEN
from engine.level.level import Kind, place
from engine.wording import plain, signed
from tui.panels.move import reward_colour, story
from tui.panels.stars import star_line
from tui.render.lines import Line, Span, bold, fitting, paragraph, wrapped
from tui.render.palette import Palette
from tui.screens.duel.duel import EPISODES, Comparison, Duel, Standards

NAME_WIDTH, SCORE_WIDTH = 20, 11
OUTCOMES = {1: "✓ you win", 0: "✓ level", -1: "✗ you lose"}


def duel_lines(duel: Duel, palette: Palette, width: int, _: int) -> list[Line]:
    standards = duel.standards
    if isinstance(standards, InputError):
        return paragraph(f"The learner could not finish: {standards}", width, palette.bad)
    if duel.is_over and standards:
        return _result(duel, standards, palette, width)
    return [*_scores(duel, palette), _discoveries(duel, palette, width), *wrapped(_news(duel, palette), width)]


def _scores(duel: Duel, palette: Palette) -> list[Line]:
    """The learner's score for an episode is shown once the player has finished theirs."""
    yours = duel.yours if duel.is_over else [*duel.yours, duel.run.state.now.score]
    heads = [*(f"episode {number}" for number in range(1, EPISODES + 1)), "total"]
    return [
        [Span(" " * NAME_WIDTH + "".join(head.rjust(SCORE_WIDTH) for head in heads), palette.muted)],
        _score_row("You", yours, palette.agent),
        _score_row(duel.settings.title, duel.theirs[: len(duel.yours)], palette.accent),
    ]


def _score_row(name: str, returns: list[float], colour: int) -> Line:
    cells = [*map(plain, returns), *"·" * (EPISODES - len(returns))]
    total = bold((plain(sum(returns)) if returns else "·").rjust(SCORE_WIDTH), colour)
    scores = Span("".join(cell.rjust(SCORE_WIDTH) for cell in cells), colour)
    return [bold(name.ljust(NAME_WIDTH), colour), scores, total]


def _discoveries(duel: Duel, palette: Palette, width: int) -> Line:
    """What the board has no place for: the rewards of goals, holes and cliffs, the newest first."""
    found: dict[str, float] = {}
    for cell, reward in reversed(duel.paid.items()):
        kind = duel.world.level.tile_at(cell).kind
        if kind not in (Kind.FLOOR, Kind.START):
            found.setdefault("cliff" if kind is Kind.CLIFF else f"{kind} at {place(cell)}", reward)
    parts: list[Line] = [
        [Span(f"{name} "), bold(signed(reward), reward_colour(reward, palette))] for name, reward in found.items()
    ]
    return fitting([[bold("Found:", palette.updated)], *parts], width) if parts else []


def _news(duel: Duel, palette: Palette) -> Line:
    moved = duel.run.state.moved
    if duel.is_over:
        done, budget = duel.rival.state.now.episode, duel.settings.episodes
        return [Span(f"The learner is still training: episode {done:,} of {budget:,}…")]
    if duel.refusal:
        return [Span(duel.refusal, palette.bad)]
    if duel.is_on_exit:
        return [bold("You are on an exit. Press any arrow to take it.", palette.accent)]
    if moved is None:
        words = (
            f"Earn all you can in {EPISODES} episodes. Like the agent, you learn what a tile pays only by being paid."
        )
        return [Span(words)]
    opening, *rest = story(duel.world, moved._replace(events=moved.events & ~DRIVEN), palette, brief=True)
    return [opening._replace(text=opening.text.replace(" it ", " you ")), *(_to_player(span) for span in rest)]


def _to_player(span: Span) -> Span:
    return span._replace(text=span.text.replace("was ", "were "))


def _result(duel: Duel, standards: Standards, palette: Palette, width: int) -> list[Line]:
    comparisons, settings = duel.comparisons(standards), duel.settings
    held = sum(comparison.margin >= 0 for comparison in comparisons)
    head = f" You held your own against {held} of {len(comparisons)}"
    columns = Span(f"{'you':>{SCORE_WIDTH}}{'rival':>{SCORE_WIDTH}}", palette.muted)
    note = (
        f"Beginner is {settings.title} from scratch. Trained (greedy, after {max(settings.episodes, EPISODES):,} "
        f"episodes) and Best policy (the arrows, at γ {plain(settings.gamma)}) score their exact mean."
    )
    return [
        [*star_line(held, palette), bold(head.ljust(2 * NAME_WIDTH - 3)), columns],
        *(_comparison_row(comparison, palette) for comparison in comparisons),
        *paragraph(note, width, palette.muted),
    ]


def _comparison_row(comparison: Comparison, palette: Palette) -> Line:
    theirs = plain(comparison.theirs) if math.isfinite(comparison.theirs) else "never ends"
    return [
        bold(f"{comparison.rival:13}"),
        Span(comparison.basis.ljust(2 * NAME_WIDTH - 13), palette.muted),
        bold(plain(comparison.yours).rjust(SCORE_WIDTH), palette.agent),
        bold(theirs.rjust(SCORE_WIDTH), palette.accent),
        Span(f"   {OUTCOMES[comparison.margin]}", palette.bad if comparison.margin < 0 else palette.good),
    ]
