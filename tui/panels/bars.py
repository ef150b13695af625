"""The one-line panels: the pace, the timeline, the status line, and a learner's settings and greedy policy."""

from collections.abc import Sequence

from engine.actions import DROP_OFF, PICK_UP, STAY
from engine.events import ENDED, TRUNCATED
from engine.level.level import Kind, Level
from engine.options import NONE, Value
from engine.run.state import LearnerState
from engine.settings import Settings
from engine.solver import Walk
from engine.wording import fitted, percent, plain
from tui.render.lines import Line, Span, bold, fitting, gap, joined, labelled, muted, spread, width_of
from tui.render.palette import Palette
from tui.render.plot import WALLS_CHANGE
from tui.render.surface import Surface
from tui.reports.results import SYMBOLS
from tui.session.session import Session
from tui.session.trainer import TURBO, Trainer, automatic_speed

# Left unsaid while they do nothing, or said elsewhere on the screen.
QUIET = {"epsilon_decay": 1, "epsilon_min": 0, "q0": 0, "lambda": 0, "planning": 0, "policy": "epsilon-greedy"}
ELSEWHERE = ("agent", "episodes", "steps", "n")
SPENT_EPSILON = 1e-6
BRIEF_PACE, ROOMY_PACE = 19, 31  # columns
# Left for the keys in the status line, before the return is given any.
KEYS_WIDTH = 40
RUN_KEYS = ("n", "step"), ("t", "turbo"), ("b", "back"), ("s", "settings"), ("v", "numbers"), ("u", "until")
MORE_KEYS = ("y", "why"), ("2", "versus"), ("x", "many seeds"), ("P", "present"), ("m", "edit")
ACTION_KEYS = {STAY: ".", PICK_UP: "[", DROP_OFF: "]"}
DRIVING_KEYS = ("arrows", "move"), ("d", "stop driving")


def _setting(name: str, value: Value) -> tuple[str, str]:
    if (name, value) == ("features", NONE):
        return "", "table"
    label = "" if name in ("policy", "features") else f"{SYMBOLS.get(name, name.replace('max_steps', 'limit'))} "
    return label, plain(value, 3 if name == "epsilon" else 6) if isinstance(value, float) else str(value)


def settings_line(
    settings: Settings, epsilon: float, colour: int, roomy: bool = False, width: int = 999, is_named: bool = True
) -> Line:
    parts: list[Line] = [[bold(settings.title, colour)]] if is_named else []
    for name, value in settings.in_force().items():
        if name not in ELSEWHERE and value != QUIET.get(name) and (roomy or name != "max_steps"):
            spent = name == "epsilon" and 0 < epsilon < SPENT_EPSILON
            label, text = _setting(name, epsilon if name == "epsilon" else value)
            parts.append([muted(label), Span("≈0" if spent else text)])
    return fitting(parts, width, 2 if roomy else 1)


def name_of(trainer: Trainer, trainers: Sequence[Trainer]) -> str:
    """The rule's name, and what sets this learner apart from a rival of the same name."""
    own = trainer.state.settings
    namesakes = [other.state.settings.in_full() for other in trainers if other.state.settings.title == own.title]
    apart = [pair for pair in own.in_full().items() if any(other.get(pair[0]) != pair[1] for other in namesakes)]
    return " ".join([own.title, *("".join(_setting(*pair)) for pair in apart)])


def pace(session: Session, palette: Palette, width: int) -> Line:
    return [gap(1), _pace(session, palette, width >= ROOMY_PACE)]


def _pace(session: Session, palette: Palette, roomy: bool) -> Span:
    trainer, rate = session.trainer, session.rate
    if job := next((trainer.job for trainer in session.trainers if trainer.job), None):
        return bold(f"▶▶ {job.label if roomy else job.label.split()[0]}", palette.updated)
    if session.is_driven:
        return bold("◆ you drive", palette.agent)
    if rate == TURBO and session.playing:
        waiting = any(trainer.is_compiling for trainer in session.trainers)
        return bold(
            "▶▶ turbo, compiling" if waiting and roomy else "▶▶ turbo…" if waiting else "▶▶ turbo", palette.updated
        )
    moves = rate or float(f"{automatic_speed(trainer.state):.2g}")
    unit = " sweeps" if trainer.state.settings.plans else " steps"
    count = f"{moves:,.0f}" if moves < 10_000 else fitted(moves, 4)
    speed = "turbo" if rate == TURBO else f"{'auto ' if rate is None else ''}{count}{unit if roomy else ''}/s"
    if session.playing:
        return bold(f"▶ {speed}", palette.good)
    stopped = "■ done" if session.is_over else "‖ paused"
    return bold(stopped if rate is None else f"{stopped} ({speed})", palette.muted)


def episode_of(state: LearnerState) -> tuple[int, float]:
    """The number and the return so far of the episode that the latest move belongs to."""
    now = state.now
    has_ended = state.moved and state.moved.events & (ENDED | TRUNCATED)
    finished = state.settings.plans or has_ended or (now.length == 0 and now.episode > 0)
    return (now.episode, now.last_score) if finished else (now.episode + 1, now.score)


def status(session: Session, palette: Palette, width: int) -> Line:
    state, (spent, budget) = session.trainer.state, session.trainer.run.progress
    episode, score = episode_of(state)
    out_of = muted(f" of {max(budget, spent if state.settings.steps else episode):,}" if width >= 60 else "")
    parts = [labelled("Episode", f"{episode:,}"), labelled("Step", f"{state.now.step:,}")]
    budgeted = 1 if state.settings.steps else 0
    parts[budgeted] = [*parts[budgeted], out_of]
    parts.append(labelled("Return", plain(score).ljust(5)))
    if state.settings.plans:
        parts = [labelled("Sweep", f"{state.now.step:,}")]
    right = joined(parts if width_of(joined(parts)) <= width - KEYS_WIDTH else parts[:2])
    toggle = "space", "pause" if session.is_busy else "play"
    others = [(ACTION_KEYS[action], action.name) for action in state.world.actions if not action.is_move]
    layers = [("l", "layers")] if state.world.level.has_layers else []
    keys = (
        (DRIVING_KEYS[0], *others, DRIVING_KEYS[1])
        if session.is_driven
        else (toggle, *RUN_KEYS[:3], *layers, *RUN_KEYS[3:], *MORE_KEYS)
    )
    return spread(key_hints([("?", "help"), *keys], palette, width - width_of(right) - 3), [*right, gap(1)], width)


def timeline(session: Session, palette: Palette, width: int) -> Line:
    run = session.trainer.run
    track = max(width - 2, 1)
    knob = round(run.step / run.furthest * (track - 1)) if run.furthest else 0
    past = run.step < run.furthest
    ahead = f" {run.furthest - run.step:,} ahead " if past else ""
    rest = track - knob - 1
    future = ahead.rjust(rest - 1, "─") + "─" if len(ahead) + 2 < rest else "─" * rest
    line = Surface.blank(track + 1, 1)
    line.write(1, 0, "━" * knob, palette.accent if past else palette.frame)
    line.write(knob + 2, 0, future, palette.muted if past else palette.frame)
    for move in () if run.state.settings.plans else run.state.world.level.wall_changes:
        if move <= run.furthest:
            line.write(1 + round(move / run.furthest * (track - 1)), 0, WALLS_CHANGE, palette.updated)
    line.write(knob + 1, 0, "●", palette.accent)
    return line.lines()[0]


def key_hints(hints: Sequence[tuple[str, str]], palette: Palette, width: int) -> Line:
    """As many as fit, from the first."""
    parts = [[bold(key, palette.accent), muted(f" {what}")] for key, what in hints]
    return [gap(1), *fitting(parts, width - 1)]


def walk_words(level: Level, walk: Walk) -> str:
    is_caught = walk.outcome == "hole" and level.tile_at(walk.cells[-1]).kind is not Kind.HOLE
    return "loops" if walk.outcome == "loop" else f"{'caught' if is_caught else walk.outcome} in {walk.moves:,}"


def greedy_summary(trainer: Trainer, palette: Palette) -> Line:
    """A label, then the figure."""
    state, analysis = trainer.state, trainer.analysis
    if state.settings.predicts:
        reference = analysis.reference(state)
        return labelled("RMS error", plain(reference.rms_error(state), 3) if reference else "…")
    if state.now.step == 0 and not isinstance(state.settings.q0, str):
        return labelled("greedy path:", "none yet")
    is_endless = state.world.level.endless
    if not state.world.drifts and len(state.world.starts) == 1 and not is_endless:
        route = analysis.route(state)
        words = walk_words(state.world.level, route.walk) if route else "…"
        verdict = analysis.verdict(state) if words.startswith("goal") else None
        return labelled("greedy path:", words, palette.good if verdict and verdict.solved else palette.text)
    verdict, exact = analysis.verdict(state), analysis.exact(state)
    label = "greedy value:" if is_endless else "greedy success:"
    if verdict is None or exact is None:
        return labelled(label, "…")
    own, best = percent(verdict.success), percent(exact.optimum.success)
    if is_endless:
        own, best = plain(verdict.value), plain(exact.optimum.solution.start_value)
    return [*labelled(label, own, palette.good if verdict.solved else palette.text), muted(f" (best policy's {best})")]
