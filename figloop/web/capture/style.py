"""An element's computed style. Like elements share one, so each value is parsed once."""

from __future__ import annotations

import functools
import math
import re
from functools import cached_property

from figloop.css.colors import css_color
from figloop.css.numbers import NUMBER, expand_sides
from figloop.css.syntax import BadValue, split, unescaped
from figloop.design.geometry import Matrix
from figloop.design.model import Color, Sides

PROPERTIES = """
    display position float visibility opacity z-index overflow-x overflow-y clip clip-path content-visibility
    padding margin min-width max-width min-height box-sizing transform rotate scale backface-visibility text-rendering
    writing-mode direction flex-direction flex-wrap flex-grow justify-content align-items align-self
    justify-items justify-self row-gap column-gap columns border-collapse zoom content list-style-image
    background-color background-image background-size background-position background-repeat background-clip
    border-width border-style border-color border-radius border-image-source outline outline-offset box-shadow
    filter backdrop-filter mix-blend-mode mask-image object-fit object-position appearance accent-color color-scheme
    font-family font-size font-weight font-style line-height letter-spacing text-align text-transform text-shadow
    -webkit-text-fill-color -webkit-text-decorations-in-effect -webkit-text-security -webkit-line-clamp fill
    white-space-collapse text-wrap-mode text-wrap-style text-overflow caption-side text-indent text-align-last
    word-spacing word-break hyphens font-variant-caps font-variant-numeric text-emphasis-style initial-letter
    text-decoration-line text-decoration-style text-decoration-color -webkit-text-stroke-width
    -webkit-text-stroke-color column-rule-style background-blend-mode -webkit-box-reflect
""".split()  # noqa: SIM905
CLEAR = Color(0, 0, 0, 0)
_TERM = re.compile(rf"(- )?({NUMBER})(px|%)")
_URL = re.compile(r'url\("((?:[^"\\]|\\.)*)"\)')
_PIXELS = re.compile(rf"({NUMBER})px")


def length(text: str, whole: float = 0) -> float:
    """Pixels, a percentage of `whole`, or a calc() that adds them. A keyword is 0."""
    return sum(amount * whole / 100 if unit == "%" else amount for amount, unit in _terms(text))


@functools.lru_cache(maxsize=4096)
def _terms(text: str) -> list[tuple[float, str]]:
    return [(-float(amount) if minus else float(amount), unit) for minus, amount, unit in _TERM.findall(text)]


@functools.lru_cache(maxsize=4096)
def color(text: str) -> Color:
    try:
        return css_color(text)
    except BadValue:
        return CLEAR


@functools.lru_cache(maxsize=256)
def families(text: str) -> tuple[str, ...]:
    return tuple(unescaped(name.strip('"')) for name in split(text, at_commas=True))


def url_in(value: str) -> str:
    """The first address in a value; else empty."""
    found = _URL.search(value)
    return unescaped(found[1]) if found else ""


class ComputedStyle(dict[str, str]):
    def scaled(self, factor: float) -> ComputedStyle:
        """Figma has no scale transform, so every length takes the factor."""

        def scale(value: str) -> str:
            return value if '"' in value else _PIXELS.sub(lambda found: f"{float(found[1]) * factor:.3f}px", value)

        return ComputedStyle({name: scale(value) for name, value in self.items()})

    def sides(self, name: str) -> tuple[str, str, str, str]:
        return expand_sides(split(self[name]) or ["0"])

    @cached_property
    def padding(self) -> Sides:
        return Sides(*map(length, self.sides("padding")))

    @cached_property
    def margin(self) -> Sides:
        return Sides(*map(length, self.sides("margin")))

    @cached_property
    def border(self) -> Sides:
        styles = self.sides("border-style")
        widths = zip(self.sides("border-width"), styles)
        return Sides(*(0 if style in ("none", "hidden") else length(width) for width, style in widths))

    @cached_property
    def insets(self) -> Sides:
        """From the border box to the content box. Table cells share collapsed borders."""
        share = 0.5 if self.collapses else 1
        return Sides(*(border * share + padding for border, padding in zip(self.border, self.padding)))

    @cached_property
    def collapses(self) -> bool:
        return self["border-collapse"] == "collapse" and "table" in self["display"]

    @cached_property
    def radii(self) -> tuple[str, str, str, str]:
        """The horizontal radius of each corner: Figma has no elliptical corners."""
        return expand_sides(split(self["border-radius"].partition("/")[0]) or ["0"])

    @cached_property
    def background(self) -> Color:
        return color(self["background-color"])

    @cached_property
    def font_size(self) -> float:
        return length(self["font-size"])

    @cached_property
    def is_positioned(self) -> bool:
        """Whether the element is out of the flow."""
        return self["position"] in ("absolute", "fixed")

    @cached_property
    def transform(self) -> list[float]:
        """The 6 numbers of matrix(), or the 16 of matrix3d()."""
        return [float(part) for part in re.findall(NUMBER, self["transform"].partition("(")[2])] or [1, 0, 0, 1, 0, 0]

    @cached_property
    def is_tilted(self) -> bool:
        """Whether a 3D transform turns the element out of the page's plane."""
        depths = self.transform[2:7:4] if len(self.transform) == 16 else ()
        return any(abs(depth) > 0.02 for depth in depths) or " " in self["rotate"]

    @cached_property
    def is_skewed(self) -> bool:
        matrix = self.matrix
        return matrix is not None and (abs(matrix.a * matrix.c + matrix.b * matrix.d) > 0.02 or self.is_tilted)

    @cached_property
    def clips(self) -> bool:
        is_box = self["display"] not in ("inline", "table-row", "table-row-group")
        return is_box and (self["overflow-x"], self["overflow-y"]) != ("visible", "visible")

    @cached_property
    def is_flex(self) -> bool:
        return "flex" in self["display"]

    @cached_property
    def is_grid(self) -> bool:
        return "grid" in self["display"]

    @cached_property
    def clips_background_to_text(self) -> bool:
        """The property has one value for each of the background's layers."""
        return set(self.get("background-clip", "").split(", ")) == {"text"}

    @cached_property
    def has_background(self) -> bool:
        return (self.background.a > 0 or self["background-image"] != "none") and not self.clips_background_to_text

    @cached_property
    def blank_border(self) -> Sides:
        """The sides of the border in which nothing shows: they are transparent, and the background ends before them."""
        is_cut = self.has_background and self["background-clip"] == "padding-box" and self["display"] != "inline"
        if not is_cut or self["box-shadow"] != "none":
            return Sides()
        return Sides(*(0 if color(side).a else width for width, side in zip(self.border, self.sides("border-color"))))

    @cached_property
    def is_decorated(self) -> bool:
        """Whether the element's own box shows."""
        has_border = any(width and color(side).a for width, side in zip(self.border, self.sides("border-color")))
        return self.has_background or has_border or self["box-shadow"] != "none"

    @cached_property
    def matrix(self) -> Matrix | None:
        """`rotate`, `scale` and `transform` without their translation, which the measured boxes have already."""
        if self["transform"] == self["rotate"] == self["scale"] == "none":
            return None
        parts = self.transform
        matrix = Matrix(*parts[:2], *(parts[4:6] if len(parts) == 16 else parts[2:4]))
        factors = [float(part) for part in self["scale"].replace("none", "1").split()]
        angle = re.fullmatch(rf"({NUMBER})deg", self["rotate"])
        turn = Matrix.turn(-float(angle[1]) if angle else 0)
        return turn.times(Matrix(a=factors[0], d=factors[:2][-1])).times(matrix)


def rotation_of(matrix: Matrix) -> Matrix:
    """What is left of a transform without its scale and skew."""
    scale = math.hypot(matrix.a, matrix.b) or 1
    cos, sin = matrix.a / scale, matrix.b / scale
    return Matrix(cos, sin, sin, -cos) if matrix.is_mirrored else Matrix(cos, sin, -sin, cos)
