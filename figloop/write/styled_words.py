"""Carries the styled parts of a text over to its new words.

Numbered tags mark the parts that differ from the rest, as in `Read the <1>terms</1>`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from figloop.design.model import Run

_TAG = re.compile(r"<(/?)(\d{1,4})>")
_SENTENCE_END = re.compile(r"(?:[.:!?](?=\s)|[\n·•|。：！？])\s*")
_LETTER = r"[\dA-Za-zÀ-ԯ]"  # of the scripts that put spaces between words


class Piece(NamedTuple):
    text: str
    run: int  # the old run whose style it has


def without_tags(text: str) -> str:
    return _TAG.sub("", text)


def tagged(runs: Sequence[Run], pieces: Sequence[Piece] | None = None) -> str:
    """The text of the runs, or of the pieces that replace them."""
    numbers = {run: at + 1 for at, run in enumerate(_marked(runs))}
    parts = pieces or [Piece(run.text, at) for at, run in enumerate(runs)]
    return "".join(f"<{numbers[run]}>{text}</{numbers[run]}>" if run in numbers else text for text, run in parts)


def restyled(runs: Sequence[Run], new: str, translations: Mapping[str, str]) -> list[Piece] | None:
    """Splits `new` by its tags, else by the marked parts' words, else by sentences. None where that takes a guess."""
    marked = _marked(runs)
    plain = next(at for at in range(len(runs)) if at not in marked)
    if _TAG.search(new):
        pieces = _by_tags(runs, new, marked, plain)
    else:
        pieces = _by_words(runs, new, translations, marked, plain) or _by_sentences(runs, new)
    return pieces and [piece for piece in pieces if piece.text]


def _by_tags(runs: Sequence[Run], new: str, marked: list[int], plain: int) -> list[Piece] | None:
    """None if a tag is missing, unknown or left open, since a link or a style would be lost or misplaced."""
    by_label = {str(number): at for number, at in enumerate(marked, 1)}
    first, *parts = re.split(r"<(\d{1,4})>(.*?)</\1>", new, flags=re.DOTALL)
    pieces = [Piece(first, plain)]
    for label, inside, after in zip(parts[::3], parts[1::3], parts[2::3]):
        if label not in by_label:
            return None
        pieces += [Piece(inside, by_label[label]), Piece(after, plain)]
    missing = set(marked) - {piece.run for piece in pieces}
    is_broken = any(runs[at].text.strip() for at in missing) or any(_TAG.search(piece.text) for piece in pieces)
    return None if is_broken else pieces


def _by_words(
    runs: Sequence[Run], new: str, translations: Mapping[str, str], marked: list[int], plain: int
) -> list[Piece] | None:
    spans = []
    for at in marked:
        if words := runs[at].text.strip():
            found = _only_place(new, translations.get(words, words)) or _only_place(new, words)
            if not found:
                return None
            spans.append((*found, at))
    pieces, done = [], 0
    for start, end, at in sorted(spans):
        if start < done:
            return None
        pieces += [Piece(new[done:start], plain), Piece(new[start:end], at)]
        done = end
    return [*pieces, Piece(new[done:], plain)]


def _by_sentences(runs: Sequence[Run], new: str) -> list[Piece] | None:
    """Where the style changes only between sentences or lines, and the new text has as many of them."""
    old_ends, new_ends = (list(_SENTENCE_END.finditer(text)) for text in ("".join(run.text for run in runs), new))
    places = {}
    for old, found in zip(old_ends, new_ends) if len(old_ends) == len(new_ends) else ():
        places.update({old.start(): found.start(), old.start() + 1: found.start() + 1, old.end(): found.end()})
    changes = list(accumulate(len(run.text) for run in runs[:-1]))
    if not places.keys() >= set(changes):
        return None
    cuts = [0, *(places[change] for change in changes), len(new)]
    return [Piece(new[cuts[at] : cuts[at + 1]], at) for at in range(len(runs))]


def _marked(runs: Sequence[Run]) -> list[int]:
    """The runs that lack the text's plainest style, or among equally plain ones its commonest."""
    lengths: Counter[str] = Counter()
    for text, font in runs:
        lengths[repr(font)] += len(text)

    def emphasis(run: Run) -> tuple[bool, int, int]:
        font = run.font
        return bool(font.link), (font.weight > 500) + font.italic + (font.decoration != "NONE"), -lengths[repr(font)]

    plain = min(runs, key=emphasis).font
    return [at for at, run in enumerate(runs) if run.font != plain]


def _only_place(text: str, words: str) -> tuple[int, int] | None:
    found = list(re.finditer(rf"(?<!{_LETTER}){re.escape(words)}(?!{_LETTER})", text, re.IGNORECASE))
    return found[0].span() if words and len(found) == 1 else None
