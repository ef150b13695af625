import re

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.level.reading import read_level

ALPHABETS = [
    ".#SGHCxg ",
    "SG ",
    ".SG$KDMO",
    "SFHG",
    "#AB ",
    "%P. ",
    "w-ag",
    "01234",
    ["_", "#", "S", "1", "-10", ".5"],
    '.SG~"\t,;',
]
HEADINGS = ["", "\n", "Title\n\n", "2,2\n", "1 3\n\n", ",,\n", "type octile\nheight 2\nwidth 2\nmap\n"]
KEYS = ["name", "format", "gamma", "moves", "wind", "gusts", "tiles", "tiles.G", "tiles.'.'.kind", "G", "'~'", "stage"]
KEYS += ["endless", "last_coin", "pay", "tiles.O", "tiles.M.walk", "tiles.D.key", "tiles.'#'.until"]
VALUES = [
    "0",
    "8",
    "nan",
    "true",
    '"cs188"',
    '"wall"',
    "[1, 0]",
    "[{ a = 1 }]",
    "{}",
    "{ kind = 'hole' }",
    "1979-05-27",
    '"S"',
    '"leave"',
    "{ kind = 'portal', to = 'S' }",
]


@st.composite
def grids(draw):
    cell = st.sampled_from(draw(st.sampled_from(ALPHABETS)))
    width = draw(st.integers(1, 4))
    row = st.lists(cell, min_size=width - draw(st.booleans()), max_size=width)
    separator, margin = draw(st.sampled_from(["", "", " ", ",", ";", "\t"])), st.sampled_from(["", "", " ", "\t", ","])
    before, after = draw(margin), draw(margin)
    rows = [before + separator.join(cells) + after for cells in draw(st.lists(row, min_size=1, max_size=4))]
    return draw(st.sampled_from(HEADINGS)) + "\n".join(rows)


toml_lines = st.one_of(
    st.builds("{} = {}".format, st.sampled_from(KEYS), st.sampled_from(VALUES)),
    st.sampled_from(["[tiles]", "[learner]", "[stage]", "[[tiles]]", "[tiles.G]", "# note", ""]),
    st.text(max_size=8),
)
front_matter = st.lists(toml_lines, max_size=3).map(lambda lines: "\n".join(["+++", *lines, "+++", ""]))
PIECES = [*"[](){}'\"|,;#SG.023- \n\n\t", "```\n", "|-|-|\n", "a = ", "sep=;\n", "# note\n", "2.0", "None", "..."]
scraps = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
wrapped = st.builds(str.format, st.sampled_from(["{}", "[[{}]]", "['{}']", "|S|{}\n|-|\n|G|", "```\n{}\n```"]), scraps)
drawings = st.lists(st.sampled_from([*"+-| SG?\t\n", "+-+-+\n", "|S G|\n", "+ +-+\n"]), max_size=8).map(
    lambda parts: "+-+-+\n" + "".join(parts)
)
texts = st.one_of(
    st.text(), grids(), wrapped, drawings, st.builds("{}{}".format, front_matter, grids() | st.just("S.\n.G"))
)


@settings(derandomize=True, max_examples=800, deadline=None)
@given(texts)
def test_any_text_gives_a_whole_level_or_a_located_error(text):
    try:
        level = read_level(text).level
    except InputError as error:
        lines = re.split(r"\r{0,2}\n|\r", text)
        assert 1 <= error.line <= len(lines) and 1 <= error.column <= len(lines[error.line - 1]) + 1
        assert all(line.isprintable() for line in str(error).split("\n"))
    else:
        assert {len(row) for row in level.grid} == {level.columns}
        assert set("".join(level.grid)) <= set(level.tiles)
        assert "start" in {level.tiles[symbol].kind for symbol in "".join(level.grid)}
