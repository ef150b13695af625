"""Loading and calling a student's `update(q, step)`. As a program, this answers for a file from its own process."""

import inspect
import runpy
import sys
from collections.abc import Callable
from dis import opmap
from numbers import Real
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from engine.arrays import Floats
from engine.isolation import Parent, StudentError, located
from engine.runtime.agent import LARGEST_VALUE


class Step(NamedTuple):
    """What an update function is told about a move."""

    state: int
    action: int
    reward: float
    next_state: int
    next_action: int  # 0 when done
    done: bool
    alpha: float
    gamma: float
    epsilon: float


UpdateFunction = Callable[[Floats, Step], float | None]


class WrongCell(StudentError):
    pass


def update_in(file: str) -> UpdateFunction:
    """Runs the file afresh. It is for a child process, since the modules beside the file stay imported."""
    if (folder := str(Path(file).resolve().parent)) not in sys.path:
        sys.path.append(folder)  # last, so that they cannot hide a library
    try:
        update: UpdateFunction = runpy.run_path(file).get("update")  # type: ignore[assignment]
    except (Exception, SystemExit) as error:
        raise located(error, file) from error
    try:
        inspect.signature(update).bind("q", "step")
    except (TypeError, ValueError):
        problem = "it needs a function `def update(q, step):` that returns the new value"
        raise StudentError(problem, file=file) from None
    return update


class Caller:
    """Calls a function on a table of its own, so that it may return the new value or write it in place."""

    def __init__(self, update: UpdateFunction) -> None:
        self._update, self._q = update, np.zeros((0, 0))
        code = getattr(update, "__code__", None)
        self._file: str | None = code.co_filename if code else None
        self._line: int | None = code.co_firstlineno if code else None

    def __call__(self, table: Floats | None, step: Step) -> float:
        """Without a table, it goes on with the last one and its own answers."""
        q = self._q = self._q if table is None else table.copy()
        rows = step.state, step.next_state
        before = [q[row].tolist() for row in rows]
        old = before[0][step.action]
        try:
            new: object = self._update(q, step)
        except (Exception, SystemExit) as error:
            raise located(error, self._file) from error
        written, q[step.state, step.action] = q[step.state, step.action], old
        if [q[row].tolist() for row in rows] != before:
            problem = "update changed a value other than q[step.state, step.action]"
            raise WrongCell(problem, file=self._file, line=self._line)
        is_in_place = new is q or (new is None and (written != old or self._stores()))
        q[step.state, step.action] = answer = self._checked(written if is_in_place else new)
        return answer

    def _stores(self) -> bool:
        """Tells writing the same value again from forgetting to return one."""
        code = getattr(self._update, "__code__", None)
        return code is not None and opmap["STORE_SUBSCR"] in code.co_code[::2]

    def _checked(self, new: object) -> float:
        new = new.item() if isinstance(new, np.generic | np.ndarray) and new.ndim == 0 else new
        if not isinstance(new, Real) or not -LARGEST_VALUE <= cast(float, new) <= LARGEST_VALUE:
            shown = f"{new}" if isinstance(new, Real) else repr(new)
            problem = f"update returned {shown:.60}; it must return the new value, one number within ±{LARGEST_VALUE}"
            raise StudentError(problem, file=self._file, line=self._line)
        return float(new)


def serve() -> None:
    """A file's name asks for that file afresh, and a table and a step for a new value."""
    parent = Parent()
    while True:
        question = parent.receive()
        answer: object = None
        try:
            if isinstance(question, str):
                call = Caller(update_in(question))
            else:
                answer = call(question[0], Step(*question[1]))
        except StudentError as error:
            answer = error
        parent.send((answer, parent.take_printed()))


if __name__ == "__main__":
    from engine.run import update_function  # under its own name, by which its errors are pickled

    update_function.serve()
