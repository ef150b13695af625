"""Marks for tests that need more than Windows has."""

import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs pipes, links or control characters in names")
