"""What the frame of a learner's board says: whose it is, how its greedy policy does, and what the colours mean."""

from engine.wording import counted
from tui.panels.bars import episode_of, greedy_summary, name_of, settings_line
from tui.panels.layers import holdings
from tui.panels.overlays import Overlays
from tui.render.board.frame import Frame
from tui.render.board.legend import scale_legend
from tui.render.board.scene import Scene
from tui.render.lines import Line, Span, bold, joined, muted
from tui.render.palette import Palette
from tui.session.session import Session

OVERLAY_NAMES = {"values": "value", "Q-values": "Q-value", "exact values": "exact value", "error": "largest error"}


def frame_of(
    session: Session,
    index: int,
    scene: Scene,
    overlays: Overlays,
    palette: Palette,
    has_foot: bool,
    is_presenting: bool,
) -> Frame:
    trainer, colour, has_rival = session.trainers[index], palette.series[index], len(session.trainers) > 1
    state, is_chosen = trainer.state, has_rival and index == session.focus
    mark = [Span("► ", colour)] if is_chosen else []
    name = [*mark, bold(name_of(trainer, session.trainers), colour)]
    roomy, brief = ([*mark, *settings_line(state.settings, state.now.epsilon, colour, one)] for one in (True, False))
    level, summary = [bold(state.world.level.name)], greedy_summary(trainer, palette)
    holds = _layer_line(scene, len(state.world.layers), overlays.pinned is not None, palette)
    done = [muted(counted(state.now.step, "sweep") if state.settings.plans else f"episode {episode_of(state)[0]:,}")]
    if not has_foot:
        rights = [joined([summary, done]) if has_rival else summary, summary, summary[:2], summary[1:2]]
        rights[:0] = [joined([holds, one]) for one in (summary, summary[1:2])] if holds else []
        tops = [(left, right) for right in rights for left in (joined([level, brief]), brief)[has_rival:]]
        return Frame(colour, [*tops, *((name, right) for right in rights[1:]), (name, [])], [])
    overlay = overlays.shown_in(scene)
    scale = scale_legend(scene, OVERLAY_NAMES.get(overlay, overlay), palette)
    left: Line = joined([summary, done]) if has_rival or is_presenting else summary
    rights = (
        [[bold("P", palette.accent), muted(" leaves")]]
        if is_presenting
        else [scale, [*scale[:5], *scale[6:]], scale[:1] if overlays.values else []]
    )
    foot = [*((left, right) for right in rights), (summary, []), (summary[:2], []), (summary[1:2], [])]
    tops = (
        [(roomy, joined([holds, level])), (brief, joined([holds, level])), (brief, holds), (name, holds)]
        if holds
        else []
    )
    return Frame(colour, [*tops, (roomy, level), (brief, level), (name, level), (brief, []), (name, [])], foot)


def _layer_line(scene: Scene, layers: int, is_pinned: bool, palette: Palette) -> Line:
    pin = [bold(f"pinned to layer {scene.layer.number:,}", palette.accent)] if is_pinned and layers > 1 else []
    return joined([part for part in (pin, holdings(scene.layer, palette)) if part])
