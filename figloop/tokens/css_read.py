"""Reads CSS custom properties. A theme's selector or a colour scheme's media query makes a mode."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from figloop.css.numbers import NUMBER, PX_PER_REM
from figloop.css.syntax import STRING, BadValue, shown, split, unescaped
from figloop.tokens.css_themes import Switch, ThemeCandidate, switches, themes
from figloop.tokens.incoming import DEFAULT, MAX_DEPTH, MAX_MODES, Problem, Token, TokenFile, bad_file, nfc
from figloop.tokens.literals import measure

_PIECE = re.compile(
    rf"""/\*.*?(?:\*/|\Z)|(?<![^\s;{{}}])//[^\n]*|{STRING}|url\([^"'()]*\)|\\.|[^{{}}();"'/\\u]+|.""", re.DOTALL
)
_DECLARATION = re.compile(r"(--(?:[^\s:\\]|\\.)+)\s*:(.*)", re.DOTALL)
_SCHEME = re.compile(
    r"@media\s*(?:(?:only )?(?:screen|all) and )?\(\s*prefers-color-scheme\s*:\s*(dark|light)\s*\)|@variant (dark)",
    re.IGNORECASE,
)
# At-rules that hold on an ordinary screen in today's browsers.
_ALWAYS = re.compile(r"@(layer|theme|supports(?! ?not))\b.*|@media (only )?(screen|all)", re.IGNORECASE)
# What a theme may set besides custom properties.
_PAGE_PROPERTY = re.compile(r"(accent-|caret-|scrollbar-)?color|background|font|line-|text-|transition|-\w|@")
_LIGHT_DARK = re.compile(r"light-dark\(((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*)\)")
_IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?([\w.][\w./@-]*\.css)["']?[\s)]*(?:layer[\w.()-]*\s*)?;""")
_FONT_SIZE = re.compile(r"font-size\s*:(.*)", re.DOTALL | re.IGNORECASE)
_REMS = re.compile(rf"{STRING}|(?<![\w.-])(?P<size>{NUMBER})rem\b", re.IGNORECASE)
_IMPORTANT = re.compile(r"!\s*important$")
_MAX_SELECTORS = 200_000  # times the properties that each sets


@dataclass(eq=False)
class _Rule:
    """A block, with what the blocks around it say about it."""

    selectors: str = ":root"
    scheme: str = ""
    condition: str = ""  # an at-rule that does not always hold, whose properties are no tokens
    is_layered: bool = False
    is_reference: bool = False  # inside Tailwind's `@theme reference`, which declares nothing
    is_top: bool = True  # no selector is around it
    has_box: bool = False  # it sets a property that a theme would not, such as padding
    font_size: str = ""
    properties: set[str] = field(default_factory=set)

    @cached_property
    def switches(self) -> list[Switch | None]:
        return [None] if self.condition else list(dict.fromkeys(switches(self.selectors, self.scheme)))

    @cached_property
    def is_root(self) -> bool:
        return any(switch and not switch.words for switch in self.switches)

    def rank(self, value: str) -> tuple[bool, ...]:
        """Of two declarations for one mode, the later wins unless it ranks lower."""
        is_weak = self.selectors.startswith(":where(") or self.selectors == "html"
        return bool(_IMPORTANT.search(value)), not self.is_layered, not is_weak


def read_css(sheets: Mapping[str, bytes]) -> TokenFile:
    """`sheets` are in the order of the cascade, by the words that name each in an error."""
    rules: list[_Rule] = []
    declarations: list[tuple[_Rule, str, str]] = []
    for title, data in sheets.items():
        try:
            declarations += _declarations(_decoded(data, title), rules)
        except _SyntaxError as error:
            raise bad_file(f"Line {error.args[0]} of {title}: {error.args[1]}.") from None
    modes = _modes(rules)
    tokens: dict[str, Token] = {}
    ranks: dict[tuple[str, str], tuple[int, ...]] = {}
    for rule, name, value in declarations:
        if not modes[rule]:
            label = f"{name} in {(rule.condition or rule.selectors)[:80]}"
            tokens[label] = Token(label, "", problem=Problem("that rule is neither the root nor a theme", False))
            continue
        token, weight = tokens.setdefault(name, Token(name, name[2:])), rule.rank(value)
        for mode, (collection_hint, precision) in modes[rule].items():
            token.collection_hint = token.collection_hint or collection_hint
            rank = (*weight, precision)
            if rank >= ranks.get((name, mode), rank):
                ranks[name, mode], token.written[mode] = rank, _IMPORTANT.sub("", value).strip()
    if tokens and not ranks:
        message = f"No rule of the CSS file is the root or a theme; the first property is {next(iter(tokens))}."
        raise bad_file(message, "Put the tokens under :root.")
    for token in tokens.values():
        with contextlib.suppress(BadValue):
            _split_schemes(token)
    rem = _root_font_size(rules, tokens)
    if rem != PX_PER_REM:
        for token in tokens.values():
            token.written = {mode: _rems_as_px(text, rem) for mode, text in token.written.items()}
    defaults = {mode for rule in rules if rule.is_root for mode in modes[rule]}
    return TokenFile(list(tokens.values()), is_css=True, root_modes=defaults)


def _root_font_size(rules: list[_Rule], tokens: Mapping[str, Token]) -> float:
    """The size of a rem in px. Many stylesheets make it 10, with `html { font-size: 62.5% }`."""
    plain = [rule for rule in rules if rule.font_size and not (rule.condition or rule.scheme)]
    sizes = [rule.font_size for rule in plain if {"html", ":root"} & set(re.split(r"\s*,\s*", rule.selectors))]
    text = sizes[-1] if sizes else ""
    named = tokens.get(text.removeprefix("var(").removesuffix(")").strip())
    try:
        size, unit = measure(named.written.get(DEFAULT, "") if named else text)
    except BadValue:
        return PX_PER_REM
    return size * {"px": 1, "%": PX_PER_REM / 100, "em": PX_PER_REM, "rem": PX_PER_REM}.get(unit, 0) or PX_PER_REM


def _rems_as_px(text: str, rem: float) -> str:
    return _REMS.sub(lambda found: f"{float(found['size']) * rem:.7g}px" if found["size"] else found[0], text)


def imports_of(data: bytes) -> list[str]:
    """The relative paths of the stylesheets that this one imports without a condition."""
    text = re.sub(r"/\*.*?(?:\*/|\Z)", "", data.decode("utf-8", "replace"), flags=re.DOTALL)
    return _IMPORT.findall(text)


def _decoded(data: bytes, title: str) -> str:
    try:
        text = nfc(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise bad_file(f"Byte {error.start} of {title} is not UTF-8.", "Save it as UTF-8.") from None
    if "\0" in text:
        raise bad_file(f"There are NUL characters in {title}, as in UTF-16.", "Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)


def _themes(rules: list[_Rule]) -> dict[Switch, set[str]]:
    """The switches that are themes, with the properties that each sets."""
    if sum(len(rule.switches) * len(rule.properties) for rule in rules if len(rule.switches) > 8) > _MAX_SELECTORS:
        raise bad_file(f"The rules of the CSS file give over {MAX_MODES} modes or selectors the same properties.")
    candidates: dict[Switch, ThemeCandidate] = {}
    root: set[str] = set()
    of_components: set[str] = set()
    for rule in rules:
        for switch in rule.switches:
            if switch and switch.words:
                candidate = candidates.setdefault(switch, ThemeCandidate())
                candidate.properties |= rule.properties
                candidate.has_box |= rule.has_box or (None in rule.switches and not rule.is_root)
                candidate.is_certain |= switch.is_on_root or (rule.is_root and not rule.has_box)
            elif switch or not rule.condition:
                (root if switch else of_components).update(rule.properties)
    # Beside the root, a bare attribute only makes var() resolve again; it chooses nothing.
    beside_root = {switch for rule in rules if rule.is_root for switch in rule.switches if switch}
    bare = {item for item in beside_root if item.is_attribute and item.mode == item.source.removeprefix("data-")}
    return {item: candidates[item].properties for item in themes(candidates, root, of_components) if item not in bare}


def _modes(rules: list[_Rule]) -> dict[_Rule, dict[str, tuple[str, int]]]:
    """The modes that each rule holds in, with a name for their collection and the number of conditions met."""
    found = _themes(rules)
    words = {switch.mode: set(switch.words) for switch in found}
    if len(words) > MAX_MODES:
        raise bad_file(f"The CSS file names over {MAX_MODES} modes.")
    has_root = any(rule.is_root and rule.properties for rule in rules)
    families = _families(found)
    axes = _axes(families, has_root)
    # Without a root, a class that has no sibling stands for it, as .ui does beside .ui--light and .ui--dark.
    lone = [family[0] for family in families if len({switch.mode for switch in family}) == 1]
    alone = {item.mode for item in lone if not has_root and len(lone) < len(families) and "dark" not in item.mode}
    modes: dict[_Rule, dict[str, tuple[str, int]]] = {}
    for rule in rules:
        modes[rule] = {DEFAULT: ("", 0)} if rule.is_root else {}
        for switch in (switch for switch in rule.switches if switch and switch in found):
            if switch.mode in alone:
                modes[rule][DEFAULT] = "", 0
                continue
            named = switch.source.removeprefix("data-") if rule.is_root and switch.is_attribute else ""
            # .dark also holds where .dark.contrast does.
            for mode in (mode for mode in words if words[mode].issuperset(switch.words)):
                modes[rule][mode] = named or axes.get(switch, ""), len(switch.words)
    return modes


def _families(found: dict[Switch, set[str]]) -> list[list[Switch]]:
    """Groups the themes that share a name, an attribute, or most of their properties. The largest comes first."""
    families: list[tuple[set[str], list[Switch]]] = []
    for switch, names in sorted(found.items(), key=lambda item: -len(item[1])):
        marks = {"." + word for word in switch.words if word in ("dark", "light")} | {"." + switch.mode}
        marks = {switch.source, *(marks & {".dark", ".light"})} if switch.is_attribute else marks
        family = next((item for item in families if marks & item[0] or 2 * len(names & item[0]) > len(names)), None)
        if not family:
            families.append(family := (set(), []))
        family[0].update(names, marks)
        family[1].append(switch)
    return [family for _, family in families]


def _axes(families: list[list[Switch]], has_root: bool) -> dict[Switch, str]:
    """The collection of each theme that can be chosen independently of the largest family, such as a density."""
    if len(families) < 2:
        return {}
    axes = {}
    for family in families[1:] if has_root else families:
        modes = sorted({switch.mode for switch in family})
        attribute = next((switch.source.removeprefix("data-") for switch in family if switch.is_attribute), "")
        if attribute or len(modes) > 1 or not has_root:
            stems = {mode.rpartition("-")[0] for mode in modes}
            stem = stems.pop() if len(stems) == 1 else ""
            axes.update(dict.fromkeys(family, attribute or stem or "-".join(modes[:3])))
    return axes


class _SyntaxError(Exception):
    """Has the line, and what is wrong there."""


def _syntax_error(text: str, at: int, what: str) -> Exception:
    return _SyntaxError(text.count("\n", 0, at) + 1, what)


def _statements(text: str) -> Iterator[tuple[str, str, int]]:
    """Each statement without its comments, with the "{", "}" or ";" that ends it and the offset of that character."""
    brackets = 0
    pending: list[str] = []
    for found in _PIECE.finditer(text + "\n;"):
        piece = found[0]
        if piece in ('"', "'") or (piece.startswith("/*") and not piece[2:].endswith("*/")):
            raise _syntax_error(text, found.start(), "a string or a comment is not closed")
        brackets += (piece == "(") - (piece == ")")
        if piece not in ("{", "}", ";"):
            pending.append(" " if piece.startswith(("/*", "//")) else piece)
        elif brackets:
            raise _syntax_error(text, found.start(), "the brackets do not match")
        else:
            yield "".join(pending).strip(), piece, found.start()
            pending = []


def _declarations(text: str, seen: list[_Rule]) -> Iterator[tuple[_Rule, str, str]]:
    """The rule, name and value of each custom property. Adds every rule to `seen`."""
    rules = [_Rule()]
    seen += rules
    for statement, end, at in _statements(text):
        if end == "{":
            if len(rules) > MAX_DEPTH:
                raise _syntax_error(text, at, f"rules nest more than {MAX_DEPTH} levels deep")
            rules.append(_nested_rule(" ".join(statement.split()), rules[-1]))
            seen.append(rules[-1])
            continue
        declaration = _DECLARATION.fullmatch(statement)
        if statement.startswith("--") and not declaration:
            raise _syntax_error(text, at, f"{shown(statement)} has no colon")
        if not declaration and statement[:1] != "@" and re.search(r"\s--[\w-]+\s*:", statement):
            raise _syntax_error(text, at, f"a semicolon is missing in {shown(statement)}")
        if declaration and not rules[-1].is_reference and not declaration[1].endswith("*"):
            rules[-1].properties.add(unescaped(declaration[1]))
            yield rules[-1], unescaped(declaration[1]), declaration[2].strip()
        elif statement and not _PAGE_PROPERTY.match(statement) and not declaration:
            rules[-1].has_box = True
        elif font_size := _FONT_SIZE.fullmatch(statement):
            rules[-1].font_size = _IMPORTANT.sub("", font_size[1]).strip()
        if end == "}":
            if len(rules) == 1:
                raise _syntax_error(text, at, "this } closes nothing")
            rules.pop()
    if len(rules) > 1:
        raise _syntax_error(text, len(text), "a { is not closed")


def _nested_rule(prelude: str, outer: _Rule) -> _Rule:
    rule = replace(outer, has_box=False, font_size="", properties=set())
    scheme = _SCHEME.fullmatch(prelude)
    if scheme:
        rule.scheme = (scheme[1] or scheme[2]).lower()
    elif _ALWAYS.fullmatch(prelude):
        rule.is_layered |= prelude.startswith(("@layer", "@theme"))
        rule.is_reference = prelude.startswith("@theme") and "reference" in prelude.split()
    elif prelude.startswith("@"):
        rule.condition = prelude
    elif outer.is_top:
        rule.selectors, rule.is_top = prelude, False
    else:
        around = ":root" if outer.is_root else outer.selectors.partition(",")[0][:200]
        nested = (part if "&" in part else f"& {part}" for part in prelude.split(","))
        rule.selectors = ",".join(nested).replace("&", around)
    return rule


def _split_schemes(token: Token) -> None:
    """light-dark() holds two modes."""
    for mode, text in list(token.written.items()):
        if "light-dark(" in text:
            token.written[mode] = _in_scheme(text, "dark" in mode)
            if mode in (DEFAULT, "light"):
                token.written.setdefault("dark", _in_scheme(text, True))


def _in_scheme(text: str, is_dark: bool) -> str:
    def chosen(found: re.Match[str]) -> str:
        pair = split(found[1], at_commas=True)
        return pair[is_dark] if len(pair) == 2 else found[0]

    return _LIGHT_DARK.sub(chosen, text)
