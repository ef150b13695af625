"""The names inside a saved run, and what reading a damaged one can raise."""

import zipfile
import zlib

SUFFIX = ".gridrun"
KIND = "gridtui run"
VERSION = 3
INDEX = "run.json"
ANSWERS = "answers"
# The generator that the run drew from. Replaying between saved states needs the same one.
GENERATOR = "splitmix64"
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError),
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError),
)


def level_entry(number: int) -> str:
    return f"levels/{number}.txt"


def given_entry(number: int) -> str:
    return f"given/{number}"


def table_entry(state: int, name: str) -> str:
    return f"states/{state}/{name}"
