import threading

from tui.session.background import BackgroundAnswer


def asked(later, subject, key, work):
    return later.get(subject, key, lambda: work, quick=False)


def test_a_slow_answer_is_never_given_for_another_subject():
    later, release = BackgroundAnswer(), threading.Event()
    assert asked(later, "old", 1, lambda: release.wait() and "stale") is None
    assert asked(later, "new", 1, lambda: "fresh") is None
    release.set()
    answers = set()
    while later.is_behind:
        answers.add(asked(later, "new", 1, lambda: "fresh"))
    assert answers - {None} == {"fresh"}


def test_the_last_answer_stands_while_the_next_is_worked_out():
    later, release = BackgroundAnswer(), threading.Event()
    later.get("level", 1, lambda: lambda: "first", quick=True)
    assert asked(later, "level", 2, release.wait) == "first"
    assert later.is_behind
    release.set()
