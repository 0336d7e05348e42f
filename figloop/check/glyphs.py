"""How wide letters are. Only Inter's are known; other fonts are taken to be a cautious share of that."""

from __future__ import annotations

import functools
import re
import unicodedata

from figloop.design.model import Font

# Inter's advances from the space to the tilde, in hundredths of an em.
_REGULAR = (
    "28 28 40 63 64 81 64 22 36 36 50 66 28 46 28 36 62 46 61 64 64 61 62 57 62 62 28 28 66 66 66 51 94 "
    "68 65 73 72 60 59 74 74 26 54 65 56 89 75 76 63 76 64 64 64 74 68 95 64 66 62 36 36 36 47 45 50 56 "
    "62 56 62 58 36 61 59 24 24 54 24 87 59 60 61 61 37 52 36 58 56 81 54 56 54 36 33 36 66 "
)
_BOLD = (
    "23 32 39 65 65 86 67 21 41 41 56 68 30 47 30 39 69 49 63 66 68 64 66 59 66 66 30 30 68 68 68 56 103 "
    "75 66 75 73 61 58 76 75 28 57 69 57 91 74 78 65 78 66 65 67 73 75 104 71 72 67 41 39 41 49 48 50 58 "
    "64 59 64 60 39 63 62 27 27 58 27 91 62 61 63 63 41 56 39 62 59 85 57 59 57 41 37 41 68 "
)
_ADVANCES = {
    chr(code): (int(regular) / 100, int(bold) / 100)
    for code, (regular, bold) in enumerate(zip(_REGULAR.split(), _BOLD.split()), ord(" "))
}
_KERNING = {**dict.fromkeys("ATVWYL17", 0.06), **dict.fromkeys("FKP,.", 0.03)}  # em that neighbours may move in

_SHARES = (
    (re.compile(".*(icon|symbol|awesome)", re.IGNORECASE), 0.05),  # a whole word may become one glyph
    (re.compile(".*(condensed|narrow|compressed|gothic|bebas|oswald|anton|script|hand)", re.IGNORECASE), 0.55),
    (re.compile("(Roboto|Helvetica|Helvetica Neue|Arial|Open Sans|Noto Sans|Montserrat|Poppins)/"), 0.88),
    (re.compile("Inter/"), 0.985),
)
_OTHER_SHARE = 0.78


def width_share(font: Font) -> float:
    """Of Inter's width, at the least."""
    name = f"{font.family}/{font.style}"
    return next((share for pattern, share in _SHARES if pattern.match(name)), _OTHER_SHARE)


@functools.lru_cache(maxsize=8192)
def width_in_ems(word: str, weight: float) -> float:
    return sum(_advance(character, weight) for character in word)


@functools.lru_cache(maxsize=4096)
def _advance(character: str, weight: float) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    letter = unicodedata.normalize("NFKD", character)[0]
    regular, bold = _ADVANCES.get(letter) or ((0.45, 0.45) if letter.isalpha() else (0.2, 0.2))
    return regular + (bold - regular) * (weight - 400) / 300 - _KERNING.get(letter, 0)
