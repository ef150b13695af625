"""The commands that open the app. Everything is checked first, while an error can still be read."""

import gc
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine import api, levels
from engine.algorithms.registry import STUDENT
from engine.campaign.stage_table import read_stage
from engine.errors import InputError
from engine.level.generators import STARTER_LEVEL
from engine.level.reading import LevelFile, load_level, read_level
from engine.options import Value
from engine.run.student import StudentRule, reference_rule
from engine.settings import Options, Settings, parse_options, settle_all
from engine.world.table_files import with_tables
from engine.world.world import World
from tui.cli.console import complain, is_ascii
from tui.cli.files import SAVED_RUN, check_outputs, named_level, overrides_of
from tui.cli.flags import LEARNER, RULES, Typed, learner_options
from tui.session.run_file import RunFile
from tui.session.session import Opening

NEED_A_LEVEL = ("vs", "against", "save", *(str(flag.name) for flag in (*LEARNER, *RULES)))
# With any of these, a level that has a stage opens as a plain board.
FOR_THE_BOARD = ("vs", "paused", "save", "on_reload", *(str(flag.name) for flag in LEARNER))


def play(typed: Typed) -> int:
    opening = _menu(typed) if typed["level"] is None else _board(typed)
    return _launch(replace(opening, paused=typed["paused"], keep_table=typed["on_reload"] == "adapt"), typed)


def edit(typed: Typed) -> int:
    return _launch(Opening(_to_edit(typed), edit=True), typed)


def resume(typed: Typed) -> int:
    _, student = api.choose_agent(typed["agent"], typed["against"])
    file = RunFile(Path(typed["file"]), student)
    run = file.read()
    used = {point.state.settings.agent for point in run.checkpoints} | {one.settings.agent for one in run.changes}
    if typed["agent"] and not (student and STUDENT.agent in used):
        raise InputError("--agent is for the Python file of a run that used one; this run keeps its own agent")
    return _launch(Opening(run=run, student=student, run_file=file, paused=True), typed)


def watch(typed: Typed) -> int:
    from engine.homework.journal import Assignment
    from engine.homework.script import Script
    from engine.homework.source import is_rule
    from tui.session.script import ScriptOpening

    file, against = typed["script"], reference_rule(typed["against"])
    if not Path(file).is_file():
        raise InputError("no such file; name a Python script", file=file)
    if is_rule(file):
        raise InputError(f"this is an update rule, not a whole script; try gridtui cliff --agent {file}", file=file)
    _need_terminal("gridtui grade SCRIPT.py --against RULE")
    script = Script(Assignment(file, typed["arguments"], typed["table"], against.learns if against else None))
    try:
        return _launch(ScriptOpening(script=script, paused=typed["paused"]), typed)
    finally:
        script.stop()


def _menu(typed: Typed) -> Opening:
    for name in NEED_A_LEVEL:
        if typed[name] not in (None, ()):
            raise InputError(f"--{name.replace('_', '-')} needs a level; name one, such as cliff, or leave it out")
    return Opening()


class Learners(NamedTuple):
    """The one or two that were asked for."""

    options: Options
    agents: list[dict[str, Value]]
    student: StudentRule | None
    settings: list[Settings]


def learners_of(typed: Typed, world: World) -> Learners:
    first, student = api.choose_agent(typed["agent"], typed["against"])
    options, agents = parse_options(with_tables(world, learner_options(typed))), [first]
    if "agent" in first:
        options["agent"] = first.pop("agent")
    if typed["vs"] is not None:
        second, other_student = api.choose_agent(typed["vs"])
        if student and other_student:
            raise InputError("only one of the two learners can be a rule of your own; give --vs a built-in rule")
        agents, student = [first, second], student or other_student
    return Learners(options, agents, student, settle_all(world, options, agents))


def _board(typed: Typed) -> Opening:
    file, world = named_level(typed)
    options, agents, student, _ = learners_of(typed, world)
    if typed["vs"] is not None and typed["save"]:
        raise InputError("a saved run holds one learner; leave out --save or --vs")
    check_outputs(typed, {"save": SAVED_RUN})
    if not any(typed[name] for name in FOR_THE_BOARD) and (stage := read_stage(file)):
        return Opening(file, world, stage=stage)
    run_file = RunFile(typed["save"], student) if typed["save"] else None
    return Opening(file, world, options, agents, student, run_file=run_file)


def _to_edit(typed: Typed) -> LevelFile:
    name, overrides = typed["file"], overrides_of(typed)
    path = Path(name)
    if levels.path_of(name) or os.path.lexists(path):
        return load_level(name, overrides, unfinished=True)
    if not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
        raise InputError("its folder does not exist or is read-only; choose another", file=name)
    return replace(read_level(STARTER_LEVEL, overrides, path.stem), path=path)


def _need_terminal(instead: str = "gridtui train LEVEL") -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise InputError(f"the screen needs a terminal, and there is none here; `{instead}` runs without one")


def _launch(opening: Opening, typed: Typed) -> int:
    _need_terminal()
    gc.disable()  # until the first frame, which collecting during the imports would delay by a tenth
    from tui.terminal import launch

    opening = replace(opening, ascii=is_ascii(), light=typed["light"], reduced_motion=typed["reduced_motion"])
    return launch(opening, complain)
