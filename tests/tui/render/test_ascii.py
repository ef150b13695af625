from rich.cells import cell_len

from engine.actions import KING_MOVES
from tui.render.ascii import to_ascii


def test_the_eight_arrows_stay_distinct():
    assert to_ascii("".join(move.glyph for move in KING_MOVES)) == "^>v<7JLF"


def test_what_the_product_draws_has_a_stand_in():
    drawn = "↕↔└┌├┘┴┐┤┬┼╭╮╰╯│─┃━┄█▓▒░▀▄▌▁▇⣀⠉⣿αγελδπΣ★☆▶·×−′…±■"
    plain = to_ascii(drawn)
    assert (len(plain), plain.isascii(), "?" in plain) == (len(drawn), True, False)


def test_other_text_keeps_its_width():
    text = "café 迷路 e\u0301 Ж [x]"
    assert to_ascii(text) == "cafe ???? e ? [x]"
    assert len(to_ascii(text)) == cell_len(text)
