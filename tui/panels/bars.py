"""The header, the status line and the timeline."""

from collections.abc import Sequence

from engine.events import ENDED, TRUNCATED
from engine.options import Value
from engine.run.state import LearnerState
from engine.settings import Settings
from engine.wording import fitted, plain
from tui.render.lines import BOLD, Line, Span, clipped, fitting, gap, joined, spread, width_of
from tui.render.palette import Palette
from tui.reports.names import SYMBOLS
from tui.session import speed
from tui.session.session import Session
from tui.session.trainer import Trainer

# Left unsaid while they do nothing, or said elsewhere on the screen.
QUIET = {"epsilon_decay": 1, "epsilon_min": 0, "q0": 0, "lambda": 0, "planning": 0, "policy": "epsilon-greedy"}
ELSEWHERE = ("agent", "episodes", "n")
SPENT_EPSILON = 1e-6
PACE_WIDTH = 30
# Left for the keys in the status line, before the return is given any.
KEYS_WIDTH = 40


def _setting(name: str, value: Value) -> tuple[str, str]:
    label = "" if name == "policy" else f"{SYMBOLS.get(name, name.replace('max_steps', 'limit'))} "
    return label, plain(value, 3 if name == "epsilon" else 6) if isinstance(value, float) else str(value)


def settings_line(settings: Settings, epsilon: float, palette: Palette, colour: int, roomy: bool = False) -> Line:
    parts: list[Line] = [[Span(settings.title, colour, flags=BOLD)]]
    for name, value in settings.in_force().items():
        if name not in ELSEWHERE and value != QUIET.get(name) and (roomy or name != "max_steps"):
            spent = name == "epsilon" and 0 < epsilon < SPENT_EPSILON
            label, text = _setting(name, epsilon if name == "epsilon" else value)
            parts.append([Span(label, palette.muted), Span("≈0" if spent else text, palette.text)])
    return joined(parts, 2 if roomy else 1)


def name_of(trainer: Trainer, trainers: Sequence[Trainer]) -> str:
    """The rule's name, and what sets this learner apart from a rival of the same name."""
    own = trainer.state.settings
    namesakes = [other.state.settings.in_force() for other in trainers if other.state.settings.title == own.title]
    apart = [pair for pair in own.in_force().items() if any(other.get(pair[0]) != pair[1] for other in namesakes)]
    return " ".join([own.title, *("".join(_setting(*pair)) for pair in apart)])


def header(session: Session, palette: Palette, width: int) -> Line:
    state, level = session.trainer.state, session.world.level
    for roomy in (True, False):
        brand = [Span(" gridtui  ", palette.agent, flags=BOLD) if roomy else gap(1)]
        pace = [_pace(session, palette, roomy), gap(1)]
        settings = settings_line(state.settings, state.now.epsilon, palette, palette.series[session.focus], roomy)
        form = Span(
            f" {level.rows}×{level.columns}, {level.format} format" if roomy else f" {level.format}", palette.muted
        )
        # The pace keeps room for its longest words, so that the rest holds still.
        room = width - width_of([*brand, form, *settings]) - max(width_of(pace), PACE_WIDTH * roomy) - 3
        if room >= len(level.name):
            break
    name = [*brand, *clipped([Span(level.name, palette.text, flags=BOLD)], max(room, 6)), form]
    start = min((width - width_of(settings)) // 2, width - width_of(settings) - PACE_WIDTH)
    return spread([*name, gap(max(2, start - width_of(name))), *settings], pace, width)


def _pace(session: Session, palette: Palette, roomy: bool) -> Span:
    trainer, rate = session.trainer, session.rate
    if job := next((trainer.job for trainer in session.trainers if trainer.job), None):
        return Span(f"▶▶ {job.label if roomy else job.label.split()[0]}", palette.updated, flags=BOLD)
    if session.is_driven:
        return Span("◆ you drive", palette.agent, flags=BOLD)
    if rate == speed.TURBO and session.playing:
        waiting = any(trainer.is_compiling for trainer in session.trainers)
        return Span("▶▶ turbo" + (", compiling" if roomy else "…") * waiting, palette.updated, flags=BOLD)
    moves = rate or float(f"{speed.automatic(trainer.state):.2g}")
    count = f"{moves:,.0f}" if moves < 10_000 else fitted(moves, 4)
    pace = "turbo" if rate == speed.TURBO else f"{'auto ' * (rate is None)}{count}{' steps' * roomy}/s"
    if session.playing:
        return Span(f"▶ {pace}", palette.good, flags=BOLD)
    return Span(
        f"{'■ done' if session.is_over else '‖ paused'}{f' ({pace})' * (roomy or rate is not None)}",
        palette.muted,
        flags=BOLD,
    )


def episode_of(state: LearnerState) -> tuple[int, float]:
    """The number and the return so far of the episode that the latest move belongs to."""
    now = state.now
    finished = (
        state.settings.plans
        or (now.length == 0 and now.episode > 0)
        or (state.moved and state.moved.events & (ENDED | TRUNCATED))
    )
    return (now.episode, now.last_score) if finished else (now.episode + 1, now.score)


def status(session: Session, palette: Palette, width: int) -> Line:
    state, budget = session.trainer.state, session.trainer.run.budget
    episode, score = episode_of(state)
    figures = [
        (
            "Episode ",
            f"{episode:,}",
            f" of {max(budget, episode):,}" if width >= 60 and not state.settings.plans else "",
        ),
        ("Step ", f"{state.now.step:,}", ""),
    ]
    figures += [("Return ", plain(score).ljust(5), "")] if not state.settings.plans else []
    parts = [
        [Span(name, palette.muted), Span(value, palette.text, flags=BOLD), Span(rest, palette.muted)]
        for name, value, rest in figures
    ]
    right = joined(parts if width_of(joined(parts)) <= width - KEYS_WIDTH else parts[:2])
    keys = [
        ("space", "pause" if session.is_busy else "play"),
        ("n", "step"),
        ("t", "turbo"),
        ("b", "back"),
        ("s", "settings"),
        ("v", "overlay"),
        ("u", "until"),
        ("y", "why"),
        ("2", "versus"),
        ("x", "many seeds"),
        ("m", "edit"),
    ]
    keys = [("arrows", "move"), ("d", "stop driving")] if session.is_driven else keys
    return spread(key_hints([("?", "help"), *keys], palette, width - width_of(right) - 3), [*right, gap(1)], width)


def timeline(session: Session, palette: Palette, width: int) -> Line:
    run = session.trainer.run
    track = max(width - 2, 1)
    knob = round(run.step / run.furthest * (track - 1)) if run.furthest else 0
    past = run.step < run.furthest
    ahead = f" {run.furthest - run.step:,} ahead " if past else ""
    rest = track - knob - 1
    future = ahead.rjust(rest - 1, "─") + "─" if len(ahead) + 2 < rest else "─" * rest
    return [
        gap(1),
        Span("━" * knob, palette.accent if past else palette.frame),
        Span("●", palette.accent),
        Span(future, palette.muted if past else palette.frame),
    ]


def key_hints(hints: Sequence[tuple[str, str]], palette: Palette, width: int) -> Line:
    """As many as fit, from the first."""
    parts = [[Span(key, palette.accent, flags=BOLD), Span(f" {what}", palette.muted)] for key, what in hints]
    return [Span(" "), *fitting(parts, width - 1)]
