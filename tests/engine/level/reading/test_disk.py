import os
from pathlib import Path

import pytest

from engine.errors import InputError
from engine.level.reading import Overrides, levels_in, load_level, read_level
from tests.platforms import posix_only


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(name):
    with pytest.raises(InputError) as caught:
        load_level(name)
    return str(caught.value)


def test_a_file_is_named_after_itself_and_remembers_how_it_was_read():
    Path("tiny.txt").write_bytes(b"\xef\xbb\xbfS.G\r\n")
    overrides = Overrides(sets=("slip=0.5",))
    loaded = load_level("tiny.txt", overrides)
    assert (loaded.level.name, loaded.level.slip) == ("tiny", 0.5)
    assert (loaded.text, loaded.path, loaded.overrides) == ("S.G\r\n", Path("tiny.txt"), overrides)


def test_a_bundled_name_wins_over_a_file_and_says_so():
    assert load_level("cliff").warnings == ()
    Path("cliff").write_text("S.G")
    bundled = load_level("cliff")
    assert (bundled.level.columns, bundled.path) == (12, None)
    assert "./cliff" in bundled.warnings[0]
    assert load_level("./cliff").level.columns == load_level(Path("cliff")).level.columns == 3


@posix_only
def test_a_missing_level_gets_a_suggestion():
    Path("my-maze.txt").write_text("S.G")
    assert refusal("clif") == "clif: no such level or file; did you mean cliff?"
    assert "did you mean my-maze.txt?" in refusal("my-maze")
    assert "gridtui levels" in refusal("zzz/\x1bqqq")


def test_errors_carry_the_file_name():
    Path("bad.txt").write_text("S?G")
    assert refusal("bad.txt").startswith("bad.txt: line 1, column 2: unknown symbol ?")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_other_encodings_are_refused(encoding):
    Path("old.txt").write_text("Café\n\nS.G", encoding=encoding)
    assert "save it as UTF-8" in refusal("old.txt")


@posix_only
def test_only_regular_files_are_read(monkeypatch):
    Path("folder").mkdir()
    os.mkfifo("pipe")
    assert "is a folder" in refusal("folder")
    assert "not a regular file" in refusal("pipe")

    def deny(path):
        raise PermissionError(13, "Permission denied")

    Path("private.txt").write_text("S.G")
    monkeypatch.setattr(Path, "read_bytes", deny)
    assert "cannot read the file (Permission denied)" in refusal("private.txt")


def test_a_huge_file_is_refused_unread(monkeypatch):
    with Path("huge.txt").open("wb") as file:
        file.truncate(16 * 2**20 + 1)
    monkeypatch.setattr(Path, "read_bytes", None)
    assert "limit of 16 MiB" in refusal("huge.txt")


@pytest.mark.parametrize("separator", ["", " ", ","])
def test_the_size_limit_is_exact(separator):
    assert read_level(separator.join("S" + "." * 1022 + "G")).level.columns == 1024
    assert read_level("\n".join("S" + "." * 1022 + "G")).level.rows == 1024
    for text in (separator.join("S" + "." * 1023 + "G"), "\n".join("S" + "." * 1023 + "G"), "S.G" + "\n." * 99_999):
        with pytest.raises(InputError, match="limit of 1024 × 1024"):
            read_level(text)


@posix_only
def test_a_folder_lists_its_levels_and_not_its_clutter():
    files = {
        "a.txt": "Tiny\n\n1,3\nS.G",
        "B.csv": "2,0\n0,3",
        "big": "Big\n\nS" + "." * 99 + ("\n" + "." * 100) * 98 + "\n" + "G" * 100,
        "broken.txt": "+++\ngama = 1",
        "city.map": "type octile\nheight 1\nwidth 2\nmap\n..",
        "typo.txt": "S....\n..Z..\n....G",
        "notes.txt": "Some notes.\nGo on.\n",
        "data.csv": "0,1\n1,0\n",
        "post.md": "+++\ntitle = 'A post'\n+++",
        "empty.txt": "",
        ".hidden.txt": "S.G",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    Path("binary").write_bytes(bytes(range(256)))
    Path("folder.txt").mkdir()
    os.mkfifo("pipe")
    assert [path.name for path in levels_in(".")] == ["a.txt", "B.csv", "big", "broken.txt", "city.map", "typo.txt"]
    assert levels_in("missing") == []
