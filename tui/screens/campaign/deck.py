"""The lines under a stage's board: the goal, a word to the player, the latest move, and the tools."""

import math
from collections import Counter
from collections.abc import Collection

import numpy as np

from engine.campaign.measures import Ask
from engine.campaign.progress import MOST_STARS
from engine.campaign.stage import Round, most_stars
from engine.campaign.trial import ending_of
from engine.campaign.words import words_in
from engine.level.level import Kind
from engine.solver import Walk
from engine.wording import percent, plain, signed
from engine.world.world import World
from tui.panels.bars import episode_of
from tui.panels.move import story
from tui.panels.stars import gold, star_line
from tui.render.lines import BOLD, UNDERLINE, Line, Span, bar, bold, clipped, gap, joined, labelled, muted, width_of
from tui.render.palette import Palette
from tui.screens.campaign.judging import Judging, JudgingPhase
from tui.screens.campaign.sitting import Remark, Sitting, Try
from tui.screens.campaign.tries import curve_of

ENDINGS_TOLD = 2


def with_words(text: str, new: Collection[str], palette: Palette) -> list[Span]:
    """With the words that are being introduced picked out."""
    spans, done = [], 0
    for name, start, end in words_in(text):
        if name in new:
            spans += [Span(text[done:start]), Span(text[start:end], palette.ahead, flags=BOLD | UNDERLINE)]
            done = end
    return [*spans, Span(text[done:])]


def threshold_line(round_: Round, palette: Palette, most: int = 3) -> Line:
    """Stars beyond `most` are out of reach, after wrong guesses."""
    if round_.is_right_or_wrong:
        return [muted("Worth "), *star_line(most, palette)]
    parts: list[Line] = [
        [bold("★" * stars, gold(palette) if stars <= most else palette.frame), Span(f" {round_.measure.show(needed)}")]
        for stars, needed in enumerate(round_.stars, 1)
    ]
    return joined([[muted(round_.measure.title + (", at most" if round_.measure.lower_is_better else ""))], *parts])


def goal_bar(sitting: Sitting, progress: Line, palette: Palette, width: int) -> Line:
    left = [*threshold_line(sitting.round, palette, most_stars(sitting.attempt)), gap(1)]
    right = [gap(1), *progress] if progress and width_of([*left, *progress]) + 2 < width else []
    return [*left, Span("─" * (width - width_of([*left, *right])), palette.frame), *right]


def run_progress(sitting: Sitting, palette: Palette) -> Line:
    session = sitting.session
    state, budget = session.trainer.state, session.trainer.run.budget
    taught = budget - sitting.round.episodes
    pace = Span("▶ " if session.is_busy else "■ " if session.is_over else "‖ ", palette.good)
    episode = max(episode_of(state)[0] - taught, 1)
    return [pace, *labelled("Episode", f"{episode:,}"), muted(f" of {sitting.round.episodes:,}")]


def move_line(sitting: Sitting, palette: Palette, width: int) -> Line:
    """The latest move, and what it did to a value."""
    session, state = sitting.session, sitting.session.trainer.state
    if session.is_over:
        return [muted("This run is over. Press R to watch another.")]
    if session.is_blurred or state.moved is None:
        returns = state.curve.returns[-1:]
        return labelled("Latest return", plain(returns[0])) if len(returns) else []
    told = story(state.world, state.moved, palette, brief=True)
    if not state.updates:
        return told
    update, table = state.updates[0], "V" if state.settings.predicts else "Q"
    change = Span(f"  {table} {plain(update.old, 3)} to {plain(update.new, 3)}", palette.updated)
    return [*told, change] if width_of([*told, change]) <= width else clipped(told, width)


def narration(sitting: Sitting, judging: Judging | None, palette: Palette) -> Line:
    round_ = sitting.round
    if judging and judging.has_runs:
        return _commentary(judging, palette)
    if sitting.remark:
        return remark_line(sitting.remark, round_, palette)
    if (tried := sitting.try_of(sitting.attempt)) and (sitting.is_judged or not sitting.is_hands_on):
        return verdict_line(sitting, tried, palette)
    watch = [bold("Watch: ", palette.updated), *with_words(round_.watch, round_.words, palette)] if round_.watch else []
    task = with_words(round_.task or ("" if watch else round_.goal), round_.words, palette)
    return joined([task if width_of(task) else [], watch], 1)


def remark_line(remark: Remark, round_: Round, palette: Palette) -> Line:
    ink = {"plain": palette.updated, "good": palette.good, "bad": palette.bad}[remark.tone]
    return [bold(f"{remark.heading}: " if remark.heading else "", ink), *with_words(remark.text, round_.words, palette)]


def _commentary(judging: Judging, palette: Palette) -> Line:
    trial = judging.trial
    if judging.phase is JudgingPhase.SCORING:
        waiting = judging.sitting.session.trainer.is_compiling
        filled = Span(bar(trial.done / trial.total, 20), palette.accent, palette.bar)
        return [
            Span(f"Testing {trial.total:,} agents "),
            filled,
            muted(" Slow the first time: it is compiling." if waiting else ""),
        ]
    if judging.walker:
        return [bold("Trained. ", palette.good), Span("Now it follows its best moves, with none at random.")]
    doing = "go alone" if trial.setup.attempt.moves else "learn"
    return [Span(f"{trial.total:,} agents were tested, each with its own luck. Watch a typical one {doing}.")]


def verdict_line(sitting: Sitting, tried: Try, palette: Palette) -> Line:
    """What came of it, and never what to do about it."""
    round_, (value, stars) = sitting.round, tried.score
    if math.isnan(value):
        return [*star_line(0, palette), Span(" No episode was finished.")]
    shown = bold(round_.measure.show(value), palette.accent)
    told = f" {round_.measure.title}: "
    endings = _endings(tried, round_) if round_.measure.needs_runs else ""
    if tried.attempt.route:
        endings = "" if sitting.is_win(tried.score) else "It learnt another route. That guess has cost a star."
    onward = " Try for more, or press c to carry on." if stars and not sitting.is_win(tried.score) else ""
    if sitting.is_win(tried.score) and stars < MOST_STARS:
        onward = " Each wrong guess cost a star."
    return [*star_line(stars, palette), bold(told), shown, Span(f". {endings}".rstrip()), muted(onward)]


def _endings(tried: Try, round_: Round) -> str:
    """Where the trained agents' arrows lead, if nothing is left to chance. Otherwise, how the learning went."""
    world, walks, ask = tried.trial.setup.world, tried.trial.walks, round_.ask
    if tried.attempt.moves:
        return f"Alone, it took a mean of {plain(tried.trial.result.mean_length.mean(), 3)} moves an episode."
    if not any(ask) and (world.drifts or len(world.starts) > 1 or tried.trial.setup.settings.predicts):
        return _course(tried, round_)
    counts: Counter[str] = Counter()
    for walk in walks:
        counts[_fate(walk, world, ask)] += 1
    told = (f"{percent(count / len(walks))} {words}" for words, count in counts.most_common(ENDINGS_TOLD))
    return f"Of the routes learnt, {' and '.join(told)}."


def _course(tried: Try, round_: Round) -> str:
    """The learning curve in five numbers, which tell a slow learner from one that has stopped improving."""
    result, kind = tried.trial.result, curve_of(round_)
    if round_.measure.is_share or kind == "error" or round_.episodes < 5:
        return ""
    means, name = (result.mean_length, "moves") if kind == "length" else (result.mean_return, "return")
    fifths = ", ".join(round_.measure.show(float(part.mean())) for part in np.array_split(means, 5))
    return f"Mean {name} in each fifth of a run: {fifths}."


def _fate(walk: Walk, world: World, ask: Ask) -> str:
    if (cell := ending_of(walk)) is None:
        return "go round in circles"
    level, tile = world.level, world.level.tile_at(cell)
    passed = {level.grid[row][column] for row, column in walk.cells}
    faults = [("go through the", symbol) for symbol in ask.avoid if symbol in passed]
    if walk.outcome == "goal" and not faults and not ask.is_met(level, walk):
        faults = [("miss a", next((symbol for symbol in ask.visit if symbol not in passed), ask.visit[0]))]
    for verb, symbol in faults:
        if level.tiles[symbol].kind is not Kind.GOAL:
            return f"{verb} {level.tiles[symbol].name or symbol}"
    return f"end at the {signed(world.reward_of(tile))} {tile.name or tile.kind}"
