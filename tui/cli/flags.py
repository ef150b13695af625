"""The options that several commands share, and help pages that show them in sections."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from engine.errors import InputError
from engine.options import OPTIONS
from tui.cli.console import say

Typed = dict[str, Any]

LEARNER_SECTION = "Learner (each beats the level's own)"
FILES = {"agent": "your_rule.py", "q0": "a table's file", "follow": "a file with a table or a grid of arrows"}
LARGEST_END, NARROWEST = 1e100, 1e-9  # of an axis


class Flag(click.Option):
    def __init__(self, names: str, help: str, metavar: str | None = None, section: str = "Options", **more: Any):
        """Without a `metavar` it takes no value."""
        # To Click, an explicit False makes the value optional.
        super().__init__(names.split(), help=help, metavar=metavar, is_flag=None if metavar else True, **more)
        self.section = section


class Command(click.Command):
    listed: Sequence[click.Command] = ()

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.listed:
            with formatter.section("Commands"):
                formatter.write_dl([(str(command.name), command.get_short_help_str(70)) for command in self.listed])
        flags = [flag for flag in self.params if isinstance(flag, Flag)]
        for section, its_flags in groupby(flags, lambda flag: flag.section):
            with formatter.section(section):
                formatter.write_dl([record for flag in its_flags if (record := flag.get_help_record(ctx))])


def command(argument: click.Argument | None, *flags: Flag) -> Callable[[Callable[..., int | None]], Command]:
    """The function is given everything that was typed, by name."""
    own = [flag for flag in flags if flag.section == "Options"]
    params = [*filter(None, [argument]), *own, HELP, *(flag for flag in flags if flag not in own)]
    return lambda function: Command(
        function.__name__,
        callback=lambda **typed: function(typed),
        params=params,
        help=function.__doc__,
        add_help_option=False,
        context_settings={"max_content_width": 110},
    )


def notice(names: str, help: str, text: Callable[[click.Context], str]) -> Flag:
    """An option that prints something and stops."""

    def show(context: click.Context, _: click.Parameter, given: bool) -> None:
        if given:
            say(text(context))
            context.exit()

    return Flag(names, help, is_eager=True, expose_value=False, callback=show)


def output(name: str, help: str) -> Flag:
    return Flag(name, help, "FILE", type=Path)


def _learner_flag(name: str) -> Flag:
    return Flag(f"--{name.replace('_', '-')}", _help(name), _metavar(name), LEARNER_SECTION)


def _help(name: str) -> str:
    option = OPTIONS[name]
    choices = [*(["a number"] if option.bounds else []), *option.words, *filter(None, [FILES.get(name)])]
    return f"{option.help[:-1]}: {', '.join(choices[:-1])} or {choices[-1]}." if choices[1:] else option.help


def _metavar(name: str) -> str:
    return "NAME" if OPTIONS[name].bounds is None else "N" if OPTIONS[name].whole else "X"


def _as_range(_: click.Context, flag: click.Parameter, text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    with suppress(ValueError):
        low, high = map(float, text.replace("−", "-").split(","))
        if max(abs(low), abs(high)) < LARGEST_END and high - low > NARROWEST * max(abs(low), abs(high), NARROWEST):
            return low, high
    raise InputError(f"write {flag.opts[0]} as two numbers, the lower first, such as -100,0, not {text}")


def learner_options(typed: Typed) -> Typed:
    """The learner options that were given, apart from the agent."""
    return {name: typed[name] for name in (*OPTIONS, "actions") if name != "agent" and typed.get(name) is not None}


HELP = notice("-h --help", "Show this page.", click.Context.get_help)
RULES = (
    Flag(
        "--set", "Override a rule, as in slip=0 or tiles.G.reward=5. Repeatable.", "KEY=VALUE", "Level", multiple=True
    ),
    Flag("--format", "Read the file as this format, such as rewards, instead of detecting it.", "NAME", "Level"),
    Flag("--tile", "Define a symbol, as in x=wall. Repeatable.", "SYMBOL=KIND", "Level", multiple=True),
    Flag("--start", "Put the start here, counting from 0,0 at the top left.", "R,C", "Level"),
    Flag("--goal", "Put a goal here, in place of the file's own. Repeatable.", "R,C", "Level", multiple=True),
    Flag("--hole", "Add a hole here. Repeatable.", "R,C", "Level", multiple=True),
)
TITLE = Flag("--title", "The title of a picture, in place of its own.", "TEXT")
PLOT = (
    Flag(
        "--curve",
        "The curve to draw: return, length, error, cumulative-reward, episodes, or action:R,C,NAME. "
        "By default the one that the app opens on.",
        "NAME",
    ),
    TITLE,
    Flag("--x-range", "The ends of a plot's x axis.", "LOW,HIGH", callback=_as_range),
    Flag("--y-range", "The ends of a plot's y axis.", "LOW,HIGH", callback=_as_range),
)
AVERAGE = Flag(
    "--average",
    "Score each run over its late episodes, the default, or over all.",
    "late|all",
    type=click.Choice(["late", "all"]),
)
ACTIONS_HELP = "The order of a loaded table's columns, as in left,down,right,up."
LEARNER = [*map(_learner_flag, OPTIONS), Flag("--actions", ACTIONS_HELP, "A,B", LEARNER_SECTION)]
