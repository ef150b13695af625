"""The command line: choosing the command, and turning whatever stops it into a message and an exit status."""

import difflib
import os
import sys
from collections.abc import Sequence

import click

from engine import levels
from engine.errors import InputError, printable
from tui.cli.commands import COMMANDS, play
from tui.cli.console import complain

BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.UsageError as error:
        name = error.ctx.command_path if error.ctx else "gridtui"
        complain(f"{printable(error.format_message())} See {name} --help.")
    except InputError as error:
        complain(str(error))
    except OSError as error:
        if error.filename is None:
            raise
        complain(printable(f"{error.filename}: {error.strerror}; check the path and its permissions"))
    except MemoryError:
        complain("there is not enough memory for that; ask for fewer episodes or use a smaller level")
    return BAD_INPUT


def _run(arguments: list[str]) -> int:
    command, name, at = play, "gridtui", _first_word(arguments)
    if at is not None and arguments[at] in COMMANDS:
        word = arguments.pop(at)
        command, name = COMMANDS[word], f"gridtui {word}"
    elif at is not None:
        _refuse_mistyped(arguments[at])
    with command.make_context(name, arguments) as context:
        return int(command.invoke(context) or 0)


def _first_word(arguments: Sequence[str]) -> int | None:
    """The place of the first argument that is neither an option nor an option's value."""
    options = [option for command in (play, *COMMANDS.values()) for option in command.params]
    valued = {name for option in options if not getattr(option, "is_flag", True) for name in option.opts}
    places = iter(range(len(arguments)))
    for at in places:
        if arguments[at] in valued:
            next(places, None)
        elif not arguments[at].startswith("-"):
            return at
    return None


def _refuse_mistyped(word: str) -> None:
    if word in levels.names() or not word.isalpha() or os.path.lexists(word):
        return
    meant = {name: name for name in COMMANDS} | {"help": "--help", "version": "--version"}
    close = difflib.get_close_matches(word.lower(), [*meant, *levels.names()], n=1)
    if close and close[0] in meant:
        raise InputError(f"{word}: no such command or level; did you mean gridtui {meant[close[0]]}?")
