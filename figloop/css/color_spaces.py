"""The colour spaces of CSS Color 4, as the sRGB that Figma holds."""

from __future__ import annotations

import colorsys
import math
from collections.abc import Callable, Sequence

from figloop.css.syntax import BadValue, Unsupported, shown
from figloop.design.model import Color

Triple = Sequence[float]

_XYZ_TO_LINEAR = ((3.24096994, -1.53738318, -0.49861076), (-0.96924364, 1.8759675, 0.04155506),
                  (0.05563008, -0.20397696, 1.05697151))  # fmt: skip
_D50_TO_D65 = ((0.95547342, -0.02309845, 0.06325924), (-0.02836971, 1.0099954, 0.02104144),
               (0.01231401, -0.02050765, 1.33036593))  # fmt: skip
_P3_TO_LINEAR = ((1.22494018, -0.22494018, 0), (-0.04205695, 1.04205695, 0), (-0.01963755, -0.07863605, 1.0982736))
_OKLAB_TO_CONES = ((1, 0.39633778, 0.21580376), (1, -0.10556135, -0.06385417), (1, -0.08948418, -1.29148555))
_CONES_TO_LINEAR = ((4.07674166, -3.30771159, 0.23096993), (-1.268438, 2.6097574, -0.3413194),
                    (-0.00419609, -0.70341861, 1.7076147))  # fmt: skip
_D50_WHITE = (0.96429568, 1, 0.8251046)


def _times(matrix: Sequence[Triple], vector: Triple) -> Triple:
    return [sum(a * b for a, b in zip(row, vector)) for row in matrix]


def _encoded(linear: Triple) -> Triple:
    return [12.92 * part if part <= 0.0031308 else 1.055 * part ** (1 / 2.4) - 0.055 for part in linear]


def _decoded(encoded: Triple) -> Triple:
    return [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in encoded]


def _cartesian(parts: Triple) -> Triple:
    lightness, chroma, hue = parts
    return lightness, chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))


def _from_xyz(parts: Triple) -> Triple:
    return _encoded(_times(_XYZ_TO_LINEAR, parts))


def _from_lab(parts: Triple) -> Triple:
    y = (parts[0] + 16) / 116
    roots = y + parts[1] / 500, y, y - parts[2] / 200
    xyz = [(f**3 if f > 6 / 29 else (116 * f - 16) * 27 / 24389) * white for f, white in zip(roots, _D50_WHITE)]
    return _from_xyz(_times(_D50_TO_D65, xyz))


def _from_oklab(parts: Triple) -> Triple:
    return _encoded(_times(_CONES_TO_LINEAR, [cone**3 for cone in _times(_OKLAB_TO_CONES, parts)]))


def _from_hsl(parts: Triple) -> Triple:
    return colorsys.hls_to_rgb(parts[0] / 360 % 1, parts[2] / 100, parts[1] / 100)


def _from_hwb(parts: Triple) -> Triple:
    total = max(100, parts[1] + parts[2])
    white, black = parts[1] / total, parts[2] / total
    return [pure * (1 - white - black) + white for pure in _from_hsl((parts[0], 100, 50))]


_SPACES: dict[str, Callable[[Triple], Triple]] = {
    "srgb": lambda parts: parts,
    "srgb-linear": _encoded,
    "display-p3": lambda parts: _encoded(_times(_P3_TO_LINEAR, _decoded(parts))),
    "hsl": _from_hsl,
    "hwb": _from_hwb,
    "lab": _from_lab,
    "lch": lambda parts: _from_lab(_cartesian(parts)),
    "oklab": _from_oklab,
    "oklch": lambda parts: _from_oklab(_cartesian(parts)),
    "xyz": _from_xyz,
    "xyz-d65": _from_xyz,
    "xyz-d50": lambda parts: _from_xyz(_times(_D50_TO_D65, parts)),
}


def _solve(matrix: Sequence[Triple], vector: Triple) -> Triple:
    """The vector that `_times` turns into this one, by Cramer's rule."""

    def determinant(rows: Sequence[Triple]) -> float:
        (a, b, c), (d, e, f), (g, h, i) = rows
        return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)

    swapped = ([[*row[:at], part, *row[at + 1 :]] for row, part in zip(matrix, vector)] for at in range(3))
    return [determinant(rows) / determinant(matrix) for rows in swapped]


def _polar(parts: Triple) -> Triple:
    return parts[0], math.hypot(parts[1], parts[2]), math.degrees(math.atan2(parts[2], parts[1])) % 360


def _to_lab(rgb: Triple) -> Triple:
    xyz = _solve(_D50_TO_D65, _solve(_XYZ_TO_LINEAR, _decoded(rgb)))
    ratios = (part / white for part, white in zip(xyz, _D50_WHITE))
    x, y, z = (t ** (1 / 3) if t > 216 / 24389 else (24389 / 27 * t + 16) / 116 for t in ratios)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def _to_oklab(rgb: Triple) -> Triple:
    return _solve(_OKLAB_TO_CONES, [abs(cone) ** (1 / 3) for cone in _solve(_CONES_TO_LINEAR, _decoded(rgb))])


def _to_hsl(rgb: Triple) -> Triple:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(round(part, 9) for part in rgb))
    return hue * 360, saturation * 100, lightness * 100


_FROM_SRGB: dict[str, Callable[[Triple], Triple]] = {
    "srgb": lambda rgb: rgb,
    "srgb-linear": _decoded,
    "display-p3": lambda rgb: _encoded(_solve(_P3_TO_LINEAR, _decoded(rgb))),
    "hsl": _to_hsl,
    "hwb": lambda rgb: (_to_hsl(rgb)[0], min(rgb) * 100, 100 - max(rgb) * 100),
    "lab": _to_lab,
    "lch": lambda rgb: _polar(_to_lab(rgb)),
    "oklab": _to_oklab,
    "oklch": lambda rgb: _polar(_to_oklab(rgb)),
}
_HUE_AT = {"hsl": 0, "hwb": 0, "lch": 2, "oklch": 2}


def components_in(space: str, color: Color) -> list[float]:
    if space not in _FROM_SRGB:
        raise Unsupported(f"colours are not worked out in {shown(space)}")
    return list(_FROM_SRGB[space](color[:3]))


def mix(first: Color, second: Color, share: float, method: str) -> Color:
    """`share` is that of the second colour. `method` is what follows "in" in CSS, such as "oklch longer hue"."""
    space, _, way = method.partition(" ")
    space = "srgb-linear" if space.startswith("xyz") else space  # all linear spaces mix alike
    start, end = components_in(space, first), components_in(space, second)
    alpha = first.a + (second.a - first.a) * share
    weight = second.a * share / alpha if alpha else share
    parts = [a + (b - a) * weight for a, b in zip(start, end)]
    if space in _HUE_AT:
        at = _HUE_AT[space]
        # A grey has no hue, and takes the other colour's.
        is_grey = [max(color[:3]) - min(color[:3]) < 1e-4 for color in (first, second)]
        hue, other = (end if is_grey[0] else start)[at], (start if is_grey[1] else end)[at]
        rising = (other - hue) % 360
        rises = {"longer hue": rising >= 180 or not rising, "increasing hue": True, "decreasing hue": not rising}
        turn = rising if rises.get(way, rising <= 180) else rising - 360
        parts[at] = hue + (turn or 360 * (way == "longer hue")) * share
    return to_srgb(space, parts, alpha)


def is_known_space(space: str) -> bool:
    return space in _SPACES


def to_srgb(space: str, components: Triple, alpha: float = 1) -> Color:
    """A colour outside sRGB is clipped, as browsers do."""
    if space not in _SPACES or len(components) != 3:
        raise BadValue(f"a colour takes three components in one of {', '.join(_SPACES)}")
    return Color(*(min(1.0, max(0.0, float(part))) for part in (*_SPACES[space](components), alpha)))
