"""The `record` command."""

from pathlib import Path

from engine import api, training
from engine.algorithms.registry import STUDENT
from engine.errors import InputError, printable
from engine.files import FileKind, check_output, write_atomically
from engine.run.run import Run
from engine.run.saved import is_saved_run, load_run
from tui.cli import files
from tui.cli.console import progress, say
from tui.cli.flags import LEARNER, RULES, Typed
from tui.cli.launching import learners_of
from tui.recording import gif, page
from tui.recording.film import Film
from tui.render.palette import DARK, LIGHT


def _is_our_gif(path: Path) -> bool:
    with path.open("rb") as file:
        return gif.SIGNATURE in file.read(1024)


KINDS = {
    ".gif": FileKind("an animation that gridtui made", _is_our_gif),
    ".html": FileKind("a page that gridtui made", files.starting_with(page.SIGNATURE)),
}


def record(typed: Typed) -> None:
    path = Path(typed["file"])
    if (kind := KINDS.get(path.suffix.lower())) is None:
        raise InputError(f"record writes .gif or .html; name it {path.stem}.gif or {path.stem}.html", file=str(path))
    check_output(path, kind)
    source = Path(typed["level"])
    runs = [_saved(source, typed)] if source.is_file() and is_saved_run(source) else _trained(typed)
    film = Film(runs, LIGHT if typed["light"] else DARK)
    stills = list(film.stills())
    write_atomically(
        path, gif.gif_of(stills) if kind is KINDS[".gif"] else page.page_of(stills, film.title, film.palette)
    )
    seconds = sum(still.seconds for still in stills)
    say(f"Wrote {printable(str(path))}: {len(stills)} frames, {seconds:.0f} seconds.")


def _saved(path: Path, typed: Typed) -> Run:
    for name in ("vs", *(str(flag.name) for flag in (*LEARNER, *RULES) if flag.name != "agent")):
        if typed[name] not in (None, ()):
            raise InputError(f"a saved run keeps its own level and settings; leave out --{name.replace('_', '-')}")
    _, student = api.choose_agent(typed["agent"])
    if typed["agent"] and not student:
        raise InputError("--agent is for the Python file of a run that used one; this run keeps its own agent")
    run = load_run(path, student=student)
    run.seek(run.furthest)
    return run


def _trained(typed: Typed) -> list[Run]:
    world, runs = files.named_world(typed), []
    learners = learners_of(typed | {"against": None}, world)
    for settings in learners.settings:
        with progress(settings.budget[0], f"{settings.budget[1]}s") as show:
            student = learners.student if settings.rule is STUDENT else None
            runs.append(training.train(world, settings, student=student, by_episode=False, on_progress=show).run)
    return runs
