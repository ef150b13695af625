"""The line under a board: whose it is, how its greedy policy does, and the key to its colours."""

from engine.wording import percent, plain
from tui.board.legend import legend
from tui.board.scene import Scene
from tui.draw.lines import BOLD, Line, Span, spread, width_of
from tui.palette import Palette
from tui.play.bars import episode_of, name_of, settings_line
from tui.play.overlays import Overlays
from tui.session.lane import Lane
from tui.session.session import Session

WALKS = {"goal": "goal in {moves:,}", "hole": "hole in {moves:,}", "loop": "loops"}


def caption(lane: Lane, scene: Scene, overlays: Overlays, palette: Palette, width: int) -> Line:
    left, right = greedy_summary(lane, palette), legend(scene, _overlay_name(lane, overlays), palette)
    return [Span(" "), *spread(left, right if width_of([*left, *right]) + 3 <= width else right[:1], width - 2)]


def rival_caption(session: Session, index: int, palette: Palette, width: int) -> Line:
    """The longest form that fits. The learner's name is the last thing to go."""
    lane, colour = session.lanes[index], palette.series[index]
    mark, state = Span("▶ " if index == session.focus else "  ", colour), lane.state
    full = settings_line(state.settings, state.now.epsilon, palette, colour)
    name = [Span(name_of(lane, session.lanes), colour, flags=BOLD)]
    summary, episode = greedy_summary(lane, palette), Span(f"  episode {episode_of(state)[0]:,}", palette.muted)
    forms = ((full, [*summary, episode]), (full, summary), (name, summary), (name, summary[1:2]))
    left, right = next((form for form in forms if width_of([*form[0], *form[1]]) + 5 <= width), (name, []))
    return spread([mark, *left], right, width - 1)


def greedy_summary(lane: Lane, palette: Palette) -> Line:
    """A label, then the figure."""
    state, insights = lane.state, lane.insights
    if state.settings.predicts:
        truth = insights.truth(state)
        return _figure("RMS error ", plain(truth.rms_error(state), 3) if truth else "…", False, palette)
    if state.now.step == 0:
        return _figure("greedy path: ", "none yet", False, palette)
    if not state.world.drifts and len(state.world.starts) == 1:
        route = insights.route(state)
        words = WALKS[route.walk.outcome].format(moves=route.walk.moves) if route else "…"
        verdict = insights.verdict(state) if words.startswith("goal") else None
        return _figure("greedy path: ", words, bool(verdict and verdict.solved), palette)
    verdict, exact = insights.verdict(state), insights.exact(state)
    if verdict is None or exact is None:
        return _figure("greedy success: ", "…", False, palette)
    best = Span(f" (best policy's {percent(exact.optimum.success)})", palette.muted)
    return [*_figure("greedy success: ", percent(verdict.success), verdict.solved, palette), best]


def _figure(label: str, figure: str, good: bool, palette: Palette) -> Line:
    return [Span(label, palette.muted), Span(figure, palette.good if good else palette.text, flags=BOLD)]


def _overlay_name(lane: Lane, overlays: Overlays) -> str:
    settings = lane.state.settings
    if overlays.values == "Q-values" and (settings.predicts or settings.plans):
        return "values"
    return {"Q-values": "max Q", "error": "largest error"}.get(overlays.values, overlays.values)
