"""Everything that the product draws, for terminals that have only ASCII."""

import codecs
import locale
import re
import sys
import unicodedata
from functools import lru_cache

# Each ASCII character, and those that it stands in for.
_STANDS_FOR = {
    "^": "↑▲△▴⇑",
    ">": "→▶▷►▸›»⇒⇢≥❯",
    "v": "↓▼▽▾⇓✓✔",
    "<": "←◀◁◄◂‹«⇐⇠≤",
    "7": "↗",
    "J": "↘",
    "L": "↙",
    "F": "↖",
    "|": "↕│┃║╎╏┆┇┊┋╵╷╹╻▏▎▍⏸‖",
    "-": "↔─╌╍┄┅┈┉╴╶╸╺╼╾−–—‑",
    "=": "═≡━",
    "+": "".join(map(chr, (*range(0x250C, 0x254C), *range(0x2552, 0x2571), ord("✣")))),
    "/": "╱÷",
    "\\": "╲",
    "#": "█▉▊▋▌▐▓▇▆▙▛▜▟■▪",
    "%": "▒▚▞",
    ":": "░",
    "_": "‿▄▁▂▃",
    "o": "⊙●▅○◦◯°□◇",
    '"': "▀“”″",
    "'": "′‘’▘▝⇡",
    ".": "·…∙▖▗",
    "*": "×★✦✶•◆",
    ",": "⇣",
    "@": "◉",
    "&": "☺",
    "x": "✗✘✕╳",
    "~": "±≈∼≋",
    " ": "\xa0\u2009\u202f\u2800▔▕",
    "a": "α",
    "g": "γ",
    "e": "ε",
    "l": "λ",
    "d": "δ",
    "D": "Δ",
    "p": "π",
    "t": "τ",
    "S": "Σ",
}
_TABLE = {glyph: plain for plain, glyphs in _STANDS_FOR.items() for glyph in glyphs} | {"☆": "."}
_BRAILLE, _UPPER_DOTS, _LOWER_DOTS = range(0x2801, 0x2900), 0x1B, 0xE4
_TABLE |= {
    chr(code): ":" if code & _UPPER_DOTS and code & _LOWER_DOTS else ".'"[code & _UPPER_DOTS > 0] for code in _BRAILLE
}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def to_ascii(text: str) -> str:
    """The same number of terminal cells, in ASCII."""
    return text if text.isascii() else _NOT_ASCII.sub(lambda match: _stand_in(match[0]), text)


@lru_cache(maxsize=4096)
def _stand_in(character: str) -> str:
    if character in _TABLE:
        return _TABLE[character]
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return ""
    if unicodedata.east_asian_width(character) in "WF":
        return "??"
    # An accented letter, a subscript or a superscript is its plain form.
    base = "".join(part for part in unicodedata.normalize("NFKD", character) if unicodedata.category(part) != "Mn")
    return base if len(base) == 1 and base.isascii() and base.isalnum() else "?"


def needs_ascii() -> bool:
    """Python writes UTF-8 even in the C locale, so the locale is asked as well as the stream."""
    stream = getattr(sys.stdout, "encoding", None) or "utf-8"
    return codecs.lookup(stream).name != "utf-8" or codecs.lookup(locale.getencoding()).name == "ascii"
