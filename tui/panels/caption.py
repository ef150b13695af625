"""The line under a board: whose it is, how its greedy policy does, and the key to its colours."""

from engine.wording import percent, plain
from tui.panels.bars import episode_of, name_of, settings_line
from tui.panels.overlays import Overlays
from tui.render.board.colouring import legend
from tui.render.board.scene import Scene
from tui.render.lines import BOLD, Line, Span, spread, width_of
from tui.render.palette import Palette
from tui.session.session import Session
from tui.session.trainer import Trainer

WALKS = {"goal": "goal in {moves:,}", "hole": "hole in {moves:,}", "loop": "loops"}


def caption(trainer: Trainer, scene: Scene, overlays: Overlays, palette: Palette, width: int) -> Line:
    left, right = greedy_summary(trainer, palette), legend(scene, _overlay_name(trainer, overlays), palette)
    return [Span(" "), *spread(left, right if width_of([*left, *right]) + 3 <= width else right[:1], width - 2)]


def rival_caption(session: Session, index: int, palette: Palette, width: int) -> Line:
    """The longest form that fits. The learner's name is the last thing to go."""
    trainer, colour = session.trainers[index], palette.series[index]
    mark, state = Span("▶ " if index == session.focus else "  ", colour), trainer.state
    full = settings_line(state.settings, state.now.epsilon, palette, colour)
    name = [Span(name_of(trainer, session.trainers), colour, flags=BOLD)]
    summary, episode = greedy_summary(trainer, palette), Span(f"  episode {episode_of(state)[0]:,}", palette.muted)
    forms = ((full, [*summary, episode]), (full, summary), (name, summary), (name, summary[1:2]))
    left, right = next((form for form in forms if width_of([*form[0], *form[1]]) + 5 <= width), (name, []))
    return spread([mark, *left], right, width - 1)


def greedy_summary(trainer: Trainer, palette: Palette) -> Line:
    """A label, then the figure."""
    state, analysis = trainer.state, trainer.analysis
    if state.settings.predicts:
        reference = analysis.reference(state)
        return _figure("RMS error ", plain(reference.rms_error(state), 3) if reference else "…", False, palette)
    if state.now.step == 0:
        return _figure("greedy path: ", "none yet", False, palette)
    if not state.world.drifts and len(state.world.starts) == 1:
        route = analysis.route(state)
        words = WALKS[route.walk.outcome].format(moves=route.walk.moves) if route else "…"
        verdict = analysis.verdict(state) if words.startswith("goal") else None
        return _figure("greedy path: ", words, bool(verdict and verdict.solved), palette)
    verdict, exact = analysis.verdict(state), analysis.exact(state)
    if verdict is None or exact is None:
        return _figure("greedy success: ", "…", False, palette)
    best = Span(f" (best policy's {percent(exact.optimum.success)})", palette.muted)
    return [*_figure("greedy success: ", percent(verdict.success), verdict.solved, palette), best]


def _figure(label: str, figure: str, good: bool, palette: Palette) -> Line:
    return [Span(label, palette.muted), Span(figure, palette.good if good else palette.text, flags=BOLD)]


def _overlay_name(trainer: Trainer, overlays: Overlays) -> str:
    settings = trainer.state.settings
    if overlays.values == "Q-values" and (settings.predicts or settings.plans):
        return "values"
    return {"Q-values": "max Q", "error": "largest error"}.get(overlays.values, overlays.values)
