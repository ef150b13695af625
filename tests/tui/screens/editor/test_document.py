from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import levels
from engine.level import editing
from engine.level.reading import Overrides, load_level, read_level
from tui.session.document import Document


def opened(path, text, **overrides):
    path.write_bytes(text.encode())
    return Document(load_level(path, Overrides(**overrides)))


def saved(document, path, kept_out=()):
    file, problem = document.copy_for(path, document.draft.level, kept_out)
    assert problem is None
    document.write(file, overwrite=True)


@pytest.mark.parametrize("text", ["S.G\n", "\ufeffS.G\r\n", "Title\n\n  S.G", "+++\nslip = 0.1\n+++\nS.G\n"])
def test_its_own_plain_file_is_safe_until_it_changes_outside(tmp_path, text):
    document = opened(path := tmp_path / "a.txt", text)
    assert document.danger(path) is None
    path.write_bytes(text.encode() + b"\n...")
    assert "changed outside" in document.danger(path)


@pytest.mark.parametrize(
    ("text", "overrides", "said"),
    [
        ("SFH\nFFG\n", {}, "frozenlake"),
        ("S,,G\n,#,\n", {}, "separators"),
        ("S*G\n...\n", {"tiles": ("*=wall",)}, "--tile"),
        ("S.G\n...\n", {"start": "1,1"}, "--start"),
    ],
)
def test_another_tools_file_is_asked_about_once(tmp_path, text, overrides, said):
    document = opened(path := tmp_path / "a.csv", text, **overrides)
    assert said in document.danger(path)
    saved(document, path)
    assert document.danger(path) is None and not document.is_changed
    assert load_level(path).level == document.draft.level


def test_bundled_levels_and_other_files_are_asked_about(tmp_path):
    bundled, link, other = levels.path_of("cliff"), tmp_path / "link.txt", tmp_path / "other.txt"
    link.symlink_to(bundled)
    for source in ("cliff", bundled, link):
        assert "bundled" in Document(load_level(source)).danger(link)
    new = Document(replace(read_level("S.G"), path=other))
    assert new.danger(other) is None
    other.write_text("S.G")
    assert "outside" in new.danger(other)
    assert "exists already" in Document(load_level("cliff")).danger(other)


def test_sets_are_kept_out_unless_an_edit_has_replaced_them(tmp_path):
    sets = ("slip=0", "step=-2", "tiles.G.reward=5", "learner.alpha=0.1", "wind=none")
    document = opened(path := tmp_path / "a.txt", "+++\nslip = 0.2\nwind = [0, 1, 0]\n+++\nS.G\n", sets=sets)
    document.draft.change(editing.resized(editing.with_rules(document.draft.level, {"step": "-3"}), 1, 4))
    assert document.standing_sets == (sets[0], *sets[2:])
    saved(document, path, document.standing_sets)
    assert path.read_text() == "+++\nslip = 0.2\nwind = [0, 1, 0, 0]\nstep = -3\n+++\nS.G.\n"
    assert load_level(path, document.file.overrides).level == document.draft.level


@pytest.mark.parametrize("name", [name for name in levels.names() if "lake" not in name])
def test_a_native_bundled_level_is_copied_to_the_letter(tmp_path, name):
    document = Document(load_level(name))
    saved(document, path := tmp_path / f"{name}.txt")
    assert path.read_text("utf-8") == levels.path_of(name).read_text("utf-8")


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.sampled_from(["S.G", "Title\n\nS.G", "SFG", "S _ 5", "2,3\n203\n010"]),
    st.lists(st.text(".#SGHC", min_size=2, max_size=2), min_size=1, max_size=3),
)
def test_whatever_is_painted_is_read_back(text, rows):
    document = Document(read_level(text, name="a"))
    level = replace(document.draft.level, grid=tuple(rows))
    written = document.copy_for(Path("a.txt"), level, ())[0].text
    assert read_level(written, name="a", unfinished=True).level == level
