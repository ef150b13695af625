import subprocess
import sys

import pytest

WITNESS = """
import atexit, os, threading
from tui import cli, process
from tui.session.background import in_background

class Callback:
    def __del__(self, write=os.write):
        write(1, b"freed")

cli.callback = Callback()

def main():
    {background}
    atexit.register(print, "tidied", end=" ")
    {ending}

cli.main = main
process.run()
"""
INTERRUPTED_IMPORT = """
import sys
from tui import process

class Interrupting:
    def find_spec(self, *_):
        raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupting())
process.run()
"""


def python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)


@pytest.mark.parametrize(("ending", "status"), [("return 7", 7), ("raise KeyboardInterrupt", 130), ("1 / 0", 1)])
def test_nothing_is_freed_under_a_background_thread(ending, status):
    done = python(WITNESS.format(background="in_background(threading.Event().wait)", ending=ending))
    assert (done.returncode, done.stdout) == (status, "tidied ")


def test_without_one_python_exits_as_usual():
    done = python(WITNESS.format(background="", ending="return 7"))
    assert (done.returncode, done.stdout) == (7, "tidied freed")


def test_ctrl_c_during_the_imports_ends_quietly():
    done = python(INTERRUPTED_IMPORT)
    assert (done.returncode, done.stderr) == (130, "")
