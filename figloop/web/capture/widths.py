"""How wide a page's fonts run, beside the fonts that may replace them."""

from __future__ import annotations

from collections import defaultdict

from figloop.design.model import Font, Run, Text
from figloop.design.text_metrics import likely_width
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.style import length

SANS, SERIF, MONOSPACE = "sans", "serif", "monospace"  # as wide as Inter, as Times, and 0.6 em a letter
# How many times as wide as regular Times a serif font runs in English prose: regular, and bold.
_SERIFS = {SERIF: (1, 1.06), "Noto Serif": (1.177, 1.25), "Georgia": (1.106, 1.278)}
KINDS = (SANS, MONOSPACE, *_SERIFS)
# The advances of Times from the space to the tilde, in hundredths of an em.
_TIMES = (
    "25 33 41 50 50 83 78 18 33 33 50 56 25 33 25 28 50 50 50 50 50 50 50 50 50 50 28 28 56 56 56 44 92 72 67 67 72 61 "
    "56 72 72 33 39 72 61 89 72 72 56 72 67 56 61 72 72 94 72 72 61 33 28 33 47 50 33 44 50 44 50 44 33 50 50 28 28 50 "
    "28 78 50 50 50 50 33 39 28 50 50 72 50 50 44 48 20 48 54"
)
_TIMES_ADVANCES = {chr(code): int(advance) / 100 for code, advance in enumerate(_TIMES.split(), ord(" "))}
_SAMPLE = 2000  # characters for each family and weight
_TRUSTED = 60  # characters at which a weight's own sample counts as much as its family's
MAX_TRACKING = 0.15  # em


def ems(words: str, weight: float, kind: str) -> float:
    if kind == MONOSPACE:
        return 0.6 * len(words)
    if kind in _SERIFS:
        return sum(_TIMES_ADVANCES.get(letter, 0.5) for letter in words) * _SERIFS[kind][weight > 550]
    font = Font(size=1, weight=weight)
    return likely_width(Text(words, font, (Run(words, font),)))


def tracking_key(family: str, weight: float, kind: str) -> str:
    return f"{family}/{weight:g}/{kind}"


def measure_tracking(context: CaptureContext) -> dict[str, float]:
    """By `tracking_key`, the letter spacing in em at which a font of that kind runs as wide as the page's."""
    samples: dict[str, dict[float, str]] = defaultdict(lambda: defaultdict(str))
    measured: dict[tuple[str, float], float] = defaultdict(float)
    for node in context.dom.root.walk():
        style = node.style
        for box, words in node.fragments:
            family, weight = context.families[style["font-family"]], float(style["font-weight"])
            is_plain = words.isascii() and words.strip() and words.split() == words.strip(" ").split(" ")
            is_natural = style.font_size and style["text-align"] != "justify"
            if is_plain and is_natural and len(samples[family][weight]) < _SAMPLE:
                samples[family][weight] += words
                spacing = length(style["letter-spacing"], style.font_size) * len(words)
                measured[family, weight] += (box.width - spacing) / style.font_size
    found = {}
    for family, by_weight in samples.items():
        sizes = {weight: len(words) for weight, words in by_weight.items()}
        for kind in KINDS:
            missing = {weight: measured[family, weight] - ems(by_weight[weight], weight, kind) for weight in sizes}
            usual = sum(missing.values()) / sum(sizes.values())
            for weight, size in sizes.items():
                tracking = (missing[weight] + usual * _TRUSTED) / (size + _TRUSTED)
                found[tracking_key(family, weight, kind)] = round(max(-MAX_TRACKING, min(tracking, MAX_TRACKING)), 3)
    return found
