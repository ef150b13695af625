"""What is said about a student's script: its latest update, its rule, its mistake and its output."""

import math
from collections.abc import Iterator
from textwrap import dedent

from engine.errors import printable
from engine.homework.examiner import Inference
from engine.homework.fitting import USUAL
from engine.homework.grading import in_short, where
from engine.homework.mistakes import MANY_VALUES, SEVERAL_TABLES, Mistake
from engine.homework.script import Script
from engine.runtime.recording import AGAINST
from engine.wording import counted, plain
from tui.panels.bars import KEYS_WIDTH, episode_of, key_hints
from tui.panels.move import entry_name, story
from tui.panels.update import update_lines
from tui.render.lines import Line, Span, bold, clipped, gap, joined, labelled, muted, spread, width_of
from tui.render.palette import Palette
from tui.session.script import ScriptSession

KEYS = ("n", "step"), ("i", "script"), ("t", "turbo"), ("b", "back"), ("o", "output"), ("R", "run again"), ("y", "why")
LINES_AROUND = 4


def is_worked_out(session: ScriptSession) -> bool:
    updates = session.run.state.updates
    return bool(updates) and not math.isnan(updates[0].alpha)


def script_update_lines(session: ScriptSession, palette: Palette, width: int, height: int) -> list[Line]:
    state, shown = session.run.state, session.run.shown
    if state.moved is None or shown is None:
        return [[muted("No move yet. Press n for one step, or space to play.")]]
    code = _code(session.script, shown.line, palette)
    if not is_worked_out(session):
        words = story(state.world, state.moved, palette, brief=width < 100)
        if not state.updates:
            return [words, [muted("The value of this move did not change.")]]
        change = bold(f"{plain(shown.old, 6)} to {plain(shown.new, 6)}", palette.updated)
        return [words, [Span(f"The script changed Q at {entry_name(state, state.updates[0])} from "), change], code]
    words, symbols, numbers, _ = update_lines(session.trainer, None, palette, width, 4)
    if state.updates[0].kind == AGAINST:
        stored = labelled("The script stored", plain(shown.new, 8), palette.bad)
        verdict = [*stored, muted(f", where {state.settings.rule.title} gives the above.")]
        brief = labelled("script:", plain(shown.new, 6), palette.bad)
        if height <= 3:
            numbers = joined([clipped(numbers, width - width_of(brief) - 2), brief])
        code = joined([verdict, code])
    return [words, symbols, numbers, code][:height]


def _code(script: Script, line: int, palette: Palette) -> Line:
    if not 0 < line <= len(script.text):
        return []
    return [muted(f"line {line}  "), Span(printable(script.text[line - 1]).strip())]


def _kind_of(mistake: Mistake) -> str:
    return "unchecked rule" if mistake.name in (MANY_VALUES, SEVERAL_TABLES) else "likely mistake"


def told(mistake: Mistake, script: Script, palette: Palette) -> Line:
    place = where(mistake, script.name)
    lead = "The script crashed" if mistake is script.crash else _kind_of(mistake).capitalize()
    return [bold(f"{lead}{', ' if place else ''}{place}: ", palette.bad), Span(printable(mistake.text))]


def script_news(session: ScriptSession, palette: Palette) -> Iterator[Line]:
    script, run = session.script, session.run
    if mistake := script.mistake:
        if run.step >= (mistake.step or script.steps) or not mistake.step:
            yield told(mistake, script, palette)
        else:
            at = ", ".join(filter(None, [f"step {mistake.step:,}", where(mistake, script.name)]))
            name = mistake.name.replace("-", " ")
            yield [
                Span(f"{_kind_of(mistake).capitalize()} ahead, at {at}: {name}. ", palette.updated),
                bold("m"),
                muted(" goes there."),
            ]
    if script.crash:
        yield told(script.crash, script, palette)
    elif script.stuck_at and run.step == script.steps:
        yield waiting(script, palette)
    if run.step == run.earliest.step > 0:
        yield [muted("The record reaches no further back.")]


def waiting(script: Script, palette: Palette) -> Line:
    if script.stuck_at is None:
        return [muted(f"Starting {printable(script.name)}…")]
    place = where(Mistake("", "", script.stuck_at), script.name)
    return [
        Span(f"The script is making no moves. It is at {place}, perhaps in a loop that never ends.", palette.updated)
    ]


def latest_print(session: ScriptSession) -> list[Line]:
    lines = [text for step, text in session.script.printed if step <= session.run.step]
    return [[muted("It printed: "), Span(printable(lines[-1]))]] if lines else []


def script_status(session: ScriptSession, palette: Palette, width: int) -> Line:
    episode, score = episode_of(session.run.state)
    parts = [labelled("Episode", f"{episode:,}"), labelled("Step", f"{session.run.step:,}")]
    parts.append(labelled("Return", plain(score).ljust(5)))
    right = joined(parts if width_of(joined(parts)) <= width - KEYS_WIDTH else parts[:2])
    keys = [("?", "help"), ("space", "pause" if session.is_busy else "play"), *KEYS]
    return spread(key_hints(keys, palette, width - width_of(right) - 3), [*right, gap(1)], width)


def about_script(script: Script, step: int, palette: Palette) -> Iterator[Line]:
    """All that has been worked out, and the lines that it concerns."""
    stretch = script.stretch_at(step) if script.stretches else None
    if stretch:
        inference = stretch.inference
        yield [muted("Its table: "), Span(printable(inference.table) or "none was found; name it with --table")]
        yield [muted("Its rule: "), Span(_rule(inference))]
        yield from ([muted("Note: "), Span(note)] for note in inference.notes)
    mistakes = [one for one in (script.mistake, script.crash) if one]
    for mistake in mistakes:
        yield []
        yield told(mistake, script, palette)
        if mistake.example:
            yield [muted(f"At step {mistake.step:,}, in the script's own numbers, {mistake.example}.")]
    places = [one.place for one in mistakes if one.place and where(one, script.name) == f"line {one.place.line}"]
    line = places[0].line if places else int(stretch.moves["line"].max()) if stretch and not mistakes else 0
    if line:
        yield []
        yield from _excerpt(script, line, palette.bad if places else palette.good)


def _rule(inference: Inference) -> str:
    if inference.rules:
        return in_short(inference)
    if inference.mistake:
        return f"nearest to {USUAL[inference.compared].rule.title}." if inference.compared else "none fits."
    return f"not yet clear, after {counted(inference.updates, 'update')}."


def _excerpt(script: Script, line: int, colour: int) -> Iterator[Line]:
    first = max(1, line - LINES_AROUND)
    texts = dedent("\n".join(printable(text.expandtabs(4)) for text in script.text[first - 1 : line + LINES_AROUND]))
    for number, text in enumerate(texts.split("\n"), first):
        yield [bold(f"►{number:>4}  {text}", colour)] if number == line else [muted(f"{number:>5}  "), Span(text)]


def output_of(script: Script, step: int) -> list[Line]:
    lines: list[Line] = [[Span(printable(text))] for at, text in script.printed if at <= step]
    return lines or [[muted("It has printed nothing so far.")]]
