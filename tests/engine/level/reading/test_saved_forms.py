import pytest

from engine.errors import InputError
from engine.level.level import Level
from engine.level.reading import read_level

CLEAN = ("S.#.", "..H.", "C#.G")

FORMS = {
    "clean": "S.#.\n..H.\nC#.G\n",
    "byte-order mark": "\ufeffS.#.\n..H.\nC#.G\n",
    "CRLF": "S.#.\r\n..H.\r\nC#.G\r\n",
    "CR": "S.#.\r..H.\rC#.G\r",
    "no final newline": "S.#.\n..H.\nC#.G",
    "blank lines": "\n  \nS.#.\n..H.\nC#.G\n\n\t\n",
    "trailing white space": "S.#.  \n..H.\t\nC#.G \n",
    "trailing commas on whole rows": "S.#.,\n..H.,\nC#.G,\n",
    "indented": "  S.#.\n  ..H.\n  C#.G\n",
    "indented by tabs": "\tS.#.\n\t..H.\n\tC#.G\n",
    "lower case and X": "s.x.\n..h.\ncX.g\n",
    "spaces": "S . # .\n. . H .\nC # . G\n",
    "aligned and indented": "\tS  .  #  .\n\t.  .  H  .\n\tC  #  .  G \n",
    "no-break spaces": "S\xa0.\xa0#\xa0.\n. . H .\nC # . G\n",
    "tabs": "S\t.\t#\t.\n.\t.\tH\t.\nC\t#\t.\tG\n",
    "tabs, indented": "\tS\t.\t#\t.\n\t.\t.\tH\t.\n\tC\t#\t.\tG\n",
    "tabs, empty cells": "S\t\t#\t\n\t\tH\t\nC\t#\t\tG\n",
    "commas and spaces": "S, ., #, .\n., ., H, .\nC, #, ., G\n",
    "commas, empty cells": "S,,#,\n,,H,\nC,#,,G\n",
    "trailing separators": "S;.;#;.;\n.;.;H;.;\nC;#;.;G;\n",
    "some trailing separators": "S,.,#,.,\n.,.,H,.\nC,#,.,G,,\n",
    "empty spreadsheet rows": ",,,\nS,.,#,.\n.,.,H,.\nC,#,.,G\n,,,\n",
    "quoted cells": '"S",".","#","."\n".",".","H","."\n"C","#",".","G"\n',
    "size line": "3,4\nS.#.\n..H.\nC#.G\n",
    "size line and a gap": "3 4\n\nS.#.\n..H.\nC#.G\n",
    "size line in a spreadsheet": "3;4;;\nS;;#;\n;;H;\nC;#;;G\n",
    "floor of spaces": "S # \n  H \nC# G\n",
    "floor of spaces, trimmed": "S #\n  H\nC# G\n",
    "empty front matter": "\n+++\n+++\n\nS.#.\n..H.\nC#.G\n",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_a_saved_form_gives_the_clean_level_without_warnings(text):
    loaded = read_level(text)
    assert (loaded.level, loaded.warnings) == (Level(CLEAN), ())


@pytest.mark.parametrize(
    "text",
    [
        "Week 3, part b\n\nS.#.\n..H.\nC#.G\n",
        "\n  Week 3, part b\r\n\r\n\r\n3,4\r\nS.#.\r\n..H.\r\nC#.G",
        '"Week 3, part b",,,\n,,,\nS,,#,\n,,H,\nC,#,,G\n',
    ],
)
def test_a_title_becomes_the_name(text):
    assert read_level(text, name="file").level == Level(CLEAN, name="Week 3, part b")


def test_front_matter_beats_the_title_which_beats_the_fallback():
    assert read_level('+++\nname = "Front"\n+++\nTitle\n\nS.G', name="file").level.name == "Front"
    assert read_level("S.G", name="fi\x1ble").level.name == "file"


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("S #\n\n# G", ("S.#", "...", "#.G")),
        ("S,,G,\n#,#,#,", ("S.G.", "###.")),
        ("S,#,G\n,,", ("S#G", "...")),
        ("S\t\t\n\t\t\n\t\tG", ("S..", "...", "..G")),
        ("S  \n##G", ("S..", "##G")),
        ("\tS\n\t.\n\tG", ("S", ".", "G")),
        ("S . G", ("S.G",)),
        ('+++\n[tiles]\n"," = {}\n+++\nS,G', ("S,G",)),
        ('+++\n[tiles]\n"~" = {}\n+++\nS ~ G', ("S~G",)),
    ],
)
def test_empty_cells_and_spaces(text, grid):
    assert read_level(text).level.grid == grid


@pytest.mark.parametrize(
    ("text", "grid", "warning"),
    [
        ("  S  #\n  ## G", ("S..#", "##.G"), "indentation"),
        ("\nS  #\n## G", ("S..#", "##.G"), "blank lines"),
        ("S  # \n## G ", ("S..#", "##.G"), "trailing spaces"),
        ("S..\n ..G", ("S...", "...G"), "short rows were filled"),
        ("S . . .\n. .. .G", ("S......", "......G"), "some cells touch"),
        ("S   G", ("S...G",), "not as separators"),
        ("S,.,G,,\n.,.,.,,", ("S.G..", "....."), "empty row or column"),
        ("S;;G\n;;", ("S.G", "..."), "empty row or column"),
    ],
)
def test_a_doubtful_reading_comes_with_a_warning(text, grid, warning):
    loaded = read_level(text)
    assert loaded.level.grid == grid
    assert warning in "".join(loaded.warnings)


def test_a_walled_grid_loses_its_margins_without_a_warning():
    assert read_level("\n  ######\n  #S  G#\n  ######\n\n").warnings == ()


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("S H G", 1, 2, "write . for floor"),
        ("S..\n..\n..G", 2, 3, "has 2 cells, the others 3"),
        ("S...\n...\n..G", 1, 4, "has 4 cells, the others 3"),
        ("S . .\n. .\n. . G", 2, 4, "has 2 cells, the others 3"),
        ("S,,\n,\n,,G", 2, 2, "has 2 cells, the others 3"),
        ("S#\n\n#G", 2, 1, "blank line"),
        ("S,,#\n\n,,G", 2, 1, "blank line"),
        ("..Z..\n\nS...G", 1, 3, "unknown symbol Z"),
        ("2,4\nS..\n..G", 1, 1, "the grid has 2 and 3"),
        ("S...\n..,.\n...G", 2, 1, "put a comma between all cells"),
        ("S..\n\t..\n..G", 2, 1, "tab"),
        ("Our new level\nS..G", 1, 1, "blank line after it"),
        ("gamma = 0.9\nS..G", 1, 2, "between two lines of +++"),
        ("S.\u200bG", 1, 3, "U+200B"),
        ("\n...G", 2, 1, "no start; add an S or use --start"),
        ("S...", 1, 1, "no goal or hole"),
        (" \n", 1, 1, "empty"),
        (",,\n,,", 1, 1, "no symbols"),
        ("S\0.\0G\0", 1, 1, "save it as UTF-8"),
    ],
)
def test_a_grid_is_refused_with_its_place_and_a_fix(text, line, column, message):
    with pytest.raises(InputError) as caught:
        read_level(text)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert message in caught.value.message
