from tests.tui.game import playing


async def test_the_menu_previews_and_opens_a_bundled_level(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with playing() as game:
        await game.press("down", "down", "down")
        assert "Cliff walking" in game.text and "cliff -100" in game.text
        await game.press("enter")
        assert "Episode 1" in game.text and game.session.playing


async def test_the_folders_levels_are_listed_and_a_broken_one_says_why(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "[b]mine.txt").write_text("S.G\n")
    (tmp_path / "broken.txt").write_text("+++\ngama = 1\n+++\nS.G\n")
    (tmp_path / "shopping.txt").write_text("milk and eggs\n")
    async with playing() as game:
        await game.until(lambda: "[b]mine.txt" in game.text)
        assert "shopping" not in game.text
        await game.press("down", "down", "down")
        await game.until(lambda: "did you mean gamma" in game.prose)
        await game.press("enter")
        assert game.session is None


async def test_free_play_is_one_key_away():
    async with playing() as game:
        await game.press("f")
        assert "First steps" in game.lines[0]


async def test_an_unfinished_level_is_listed_and_opens_in_the_editor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "half.txt").write_text("S.#\n...\n")
    (tmp_path / "data.csv").write_text("0,1,1\n1,0,0\n")
    async with playing() as game:
        await game.until(lambda: "half.txt" in game.text)
        assert "data.csv" not in game.text
        await game.press("down", "down", "m")
        await game.until(lambda: "it has no goal; paint G" in game.prose)


async def test_a_long_name_keeps_its_end_and_is_whole_where_there_is_room(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / (name := "assignment-3-windy-maze-second-try.txt")).write_text("S.G\n")
    async with playing() as game:
        await game.until(lambda: "In this folder" in game.text)
        await game.press("down", "down")
        assert "assignment-3-…econd-try.txt" in game.text
        await game.resize(160, 45)
        assert name in game.text and game.screen.entry.label == name


async def test_the_page_keys_do_nothing_where_the_list_has_no_room():
    async with playing(size=(120, 2)) as game:
        await game.press("pagedown", "pageup")
        assert game.screen.entry.kind == "campaign"
