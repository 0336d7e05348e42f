"""Markup as text: tags, attributes and escapes, with no knowledge of what they mean."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from figloop.core.errors import ToolError, note, on_line
from figloop.design.model import MAX_DEPTH
from figloop.markup.guesses import DIRECTIONS
from figloop.markup.tags import CONTAINERS, TEXT_TAGS, TYPE_OF_TAG

MAX_CHARACTERS = 20_000_000
MAX_LAYERS = 100_000
MAX_SVG_BYTES = 5_000_000
QUOTED = '"'  # starts the key of an attribute that is a component's property, not one of ours
HELP = 'See figma_help topic "markup".'

_OPEN = re.compile(r"<([A-Za-z][\w-]*)")
_CLOSE = re.compile(r"</([A-Za-z][\w-]*)\s*>")
_END = re.compile(r"\s*(/?)>")
_IMG_CLOSE = re.compile(r"\s*</img\s*>")
_SPACE = re.compile(r"[\s\ufeff]*")
_ATTRIBUTE = re.compile(
    r"""\s*(?:"([^"]*)"|([^\s"'<>/=]+))(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|((?:[^\s"'<>/]|/(?!>))+)))?"""
)
_WORDS = re.compile(r"(?:[^<]+|</?(?:span|br|strong|em|[abisu])\b[^<>]*>)*")
_LAYER_EDGE = re.compile(rf"</?({'|'.join(TYPE_OF_TAG)})\b")
_SVG_EDGE = re.compile(r"<svg\b[^<>]*>|</svg\s*>")
_COUNTED = r"""<!--.*?(?:-->|\Z)|<(?!(?:span|br|strong|em|[abisu])\b)([A-Za-z][\w-]*)(?:[^"'>]+|"[^"]*"|'[^']*')*>?"""
_HOLD_NO_LAYERS = {*TEXT_TAGS, "svg"}
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});")
# Line breaks, controls and the marks that reorder text are escaped, so that a layer's line cannot pass for others.
_UNSAFE = r"<>\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff"
_UNSAFE_IN_TEXT = re.compile(rf'[{_UNSAFE}]|&(?=#?\w{{1,32}};)|(?<==)"')
_UNSAFE_IN_VALUE = re.compile(rf'[{_UNSAFE}"]|&(?=#?\w{{1,32}};)')
# Quotes cost about a tenth of a read's tokens, so a plain word goes without. Ids, names and free text never do.
_WORD = re.compile(r"[\w$#%().,:/-]*[\w%)]", re.ASCII)
_ALWAYS_QUOTED = frozenset(
    {"id", "name", "of", "prop", "visible-prop", "text", "link", "description", "annotation", "omitted"}
    | {"style", "fill-style", "stroke-style", "effect-style", "grid-style"}
)
_ESCAPES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;"}

_Tree = TypeVar("_Tree")


@dataclass(eq=False)
class Tag:
    name: str
    attributes: dict[str, str]
    children: list[Tag] = field(default_factory=list)
    content: str | None = None  # of a text tag, still escaped; of <svg>, its whole source
    line: int = 0
    position: int = 0  # among its parent's children, hidden ones counted
    is_garbled: bool = False  # a mistake made the parser drop attributes, so missing ones are not reported
    placed_in: tuple[float, float] | None = None  # the size of the parent in which its box was measured

    def place_in(self, outer: str) -> str:
        """The id or path of its layer, given its parent's. It is empty for a new layer."""
        step = self.attributes.get("at")
        return self.attributes.get("id") or (f"{outer}/{step}" if outer and step else "")


def walk(trees: Iterable[_Tree]) -> Iterator[_Tree]:
    """Tags or elements, each before those inside it."""
    pending: list[Any] = list(trees)[::-1]
    while pending:
        tree = pending.pop()
        yield tree
        pending.extend(reversed(tree.children))


def markup_error(line: int, message: str, hint: str = HELP) -> ToolError:
    return on_line(ToolError("BAD_MARKUP", message, hint), line)


def too_many_layers() -> ToolError:
    return ToolError("TOO_LARGE", f"The markup makes more than {MAX_LAYERS:,} layers.", "Send it in parts.")


def refuse_large_svg(svg: bytes) -> None:
    if len(svg) > MAX_SVG_BYTES:
        message = f"The SVG is over {MAX_SVG_BYTES / 1e6:g} MB, which would freeze the editor."
        raise ToolError("TOO_LARGE", message, "Simplify it, or place it as a PNG.")


def escape(text: str, in_value: bool = False) -> str:
    unsafe = _UNSAFE_IN_VALUE if in_value else _UNSAFE_IN_TEXT
    return unsafe.sub(lambda found: _ESCAPES.get(found[0]) or f"&#{ord(found[0])};", text)


def unescape(text: str) -> str:
    # Not html.unescape, which drops control characters and spoils a link such as ?a=1&copy=2.
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name[0] != "#":
        from html.entities import html5

        return html5.get(name + ";", entity[0])
    code = int(name[2:], 16) if name[1] in "xX" else int(name[1:])
    return chr(code) if code <= 0x10FFFF else entity[0]


def scan_tag(source: str, start: int, line: int) -> tuple[Tag, bool, int]:
    """The opening tag at `start`, whether it closes itself, and where it ends."""
    opening = _OPEN.match(source, start)
    assert opening
    tag, at = Tag(opening[1], {}, line=line), opening.end()
    while not (end := _END.match(source, at)):
        found = _ATTRIBUTE.match(source, at)
        if not found:
            rest = source[at : at + 30]
            hint = 'Write attributes as name="value", with &quot; for a quote inside, and end the tag with > or />.'
            note(markup_error(line, f"<{tag.name[:40]}> is broken at {rest!r}.", hint))
            # After a lost quote, even the attributes that were read are wrong.
            stop = source.find(">", start) + 1 or len(source)
            return Tag(tag.name, {}, line=line, is_garbled=True), source[stop - 2] == "/", stop
        quoted, bare, double, single, plain = found.groups()
        name = bare or QUOTED + unescape(quoted)
        if name in tag.attributes:
            note(markup_error(line, f"<{tag.name[:40]}> has {name.lstrip(QUOTED)[:80]} twice.", "Keep one."))
        value = double if double is not None else single if single is not None else plain or "true"
        tag.attributes[name], at = unescape(value), found.end()
    return tag, bool(end[1]), end.end()


def scan(source: str) -> list[Tag]:
    if len(source) > MAX_CHARACTERS:
        raise ToolError("TOO_LARGE", f"The markup is over {MAX_CHARACTERS:,} characters.", "Send it in parts.")
    if _has_too_many_tags(source):
        raise too_many_layers()
    source = re.sub(r"\r\n?", "\n", source)
    top = Tag("", {})
    nesting, text_tags, known_tags = _OpenTags(top), set(TEXT_TAGS), set(TYPE_OF_TAG)
    open_tags = nesting.open_tags
    at = counted = tags = 0
    line = 1
    while (at := _skip_space(source, at)) < len(source):
        line, counted = line + source.count("\n", counted, at), at
        if source.startswith(("<!--", "<?", "```"), at):
            at = _skip_aside(source, at, line)
        elif closing := _CLOSE.match(source, at):
            nesting.close(closing[1], line)
            at = closing.end()
        elif not _OPEN.match(source, at):
            _refuse_words(source[at : at + 30], line, open_tags[-1], known_tags)
            at = _next_tag(source, at)
        else:
            if (tags := tags + 1) > MAX_LAYERS:
                raise too_many_layers()
            tag, is_closed, end = scan_tag(source, at, line)
            open_tags[-1].children.append(tag)
            # An edit may have taken out the original of a copy, and then only the copy's content shows its kind.
            is_orphan = tag.name[0].isupper() and tag.name not in known_tags
            is_text = tag.name in text_tags or (is_orphan and not is_closed and _holds_words(source, end, tag.name))
            if label := tag.attributes.get("def"):
                (known_tags.discard if is_orphan and not is_text else known_tags.add)(label)
                (text_tags.add if is_text else text_tags.discard)(label)
            at, holds_tags = _read_content(source, tag, at, end, is_closed, is_text)
            if holds_tags:
                open_tags.append(tag)
            if len(open_tags) > MAX_DEPTH + 1:
                raise too_deep(line)
    nesting.end()
    return top.children


def _has_too_many_tags(source: str) -> bool:
    """Counts tags ten times faster than scanning them does. The count may be too low, but never too high."""
    if source.count("<") <= MAX_LAYERS:
        return False
    pieces = re.compile(_COUNTED, re.DOTALL)
    at = count = 0
    while count <= MAX_LAYERS and (found := pieces.search(source, at)):
        at, name = found.end(), found[1]
        count += name is not None
        if name in _HOLD_NO_LAYERS and source[at - 2] != "/":
            depth, edges = 1, re.compile(rf"</?{name}\b[^<>]*>").finditer(source, at)
            while depth and (edge := next(edges, None)):
                depth, at = depth + (-1 if edge[0][1] == "/" else edge[0][-2] != "/"), edge.end()
            if depth:
                return False
    return count > MAX_LAYERS


def _holds_words(source: str, start: int, name: str) -> bool:
    """Whether the only tags in an element are those that style words. Blank lines are no words."""
    content = _WORDS.match(source, start)
    assert content
    return source.startswith(f"</{name}", content.end()) and not (content[0].isspace() and "\n" in content[0])


def _read_content(source: str, tag: Tag, start: int, end: int, is_closed: bool, is_text: bool) -> tuple[int, bool]:
    """Reads what follows an opening tag, unless that is more tags. Returns where to go on, and whether tags follow."""
    if tag.name == "svg":
        end = end if is_closed else _end_of_svg(source, end, tag.line)
        tag.content = source[start:end]
        refuse_large_svg(tag.content.encode("utf-8", "replace"))
    elif tag.name == "img":  # which HTML never closes
        closing = _IMG_CLOSE.match(source, end)
        end = closing.end() if closing else end
    elif is_text and not is_closed:
        tag.content, end = _content(source, end, tag)
    else:
        return end, not is_closed
    return end, False


class _OpenTags:
    """Only the first wrong closing tag is reported, since it makes the later ones look wrong too."""

    def __init__(self, top: Tag) -> None:
        self.open_tags = [top]
        self._has_reported = False

    def close(self, name: str, line: int) -> None:
        self._close_leaves(name)
        last = self.open_tags[-1]
        if name != last.name:
            hint = f"Close <{last.name[:40]}> of line {last.line} first." if last.name else "Remove it."
            self._report_once(markup_error(line, f"</{name[:40]}> closes nothing that is open here.", hint))
        if last.name:
            self.open_tags.pop()

    def end(self) -> None:
        self._close_leaves("")
        if len(self.open_tags) > 1:
            self._report_once(_never_closed(self.open_tags[-1]))

    def _close_leaves(self, closing: str) -> None:
        """An open tag that cannot hold layers lacks its "/", so its apparent children become its siblings."""
        while (last := self.open_tags[-1]).name != closing and TYPE_OF_TAG.get(last.name, "FRAME") not in CONTAINERS:
            note(_never_closed(self.open_tags.pop()))
            self.open_tags[-1].children += last.children
            last.children = []

    def _report_once(self, error: ToolError) -> None:
        if not self._has_reported:
            note(error)
        self._has_reported = self.open_tags[-1].is_garbled = True


def _refuse_words(words: str, line: int, holder: Tag, known_tags: set[str]) -> None:
    if words[0] == "<" or not holder.name:
        hint = "Text goes between <text> and </text>; write &lt; for a literal <."
        note(markup_error(line, f"expected a tag, and found {words!r}.", hint))
    elif holder.name in known_tags:
        hint = "Put the words in a <text> inside it."
        note(markup_error(line, f"<{holder.name[:40]}> cannot hold the words {words!r}.", hint))
    else:
        holder.content = ""  # the mistake is the tag, which expansion reports


def _never_closed(tag: Tag) -> ToolError:
    return markup_error(tag.line, f"<{tag.name[:40]}> is never closed.", f"End it with </{tag.name[:40]}> or />.")


def too_deep(line: int) -> ToolError:
    return markup_error(line, f"layers are nested more than {MAX_DEPTH} deep.", "Use fewer wrappers.")


def _next_tag(source: str, after: int) -> int:
    at = source.find("<", after + 1)
    return at if at >= 0 else len(source)


def _skip_space(source: str, at: int) -> int:
    space = _SPACE.match(source, at)
    return space.end() if space else at


def _skip_aside(source: str, at: int, line: int) -> int:
    """A comment, an XML declaration, or the fence that a chat puts around code."""
    if source[at] == "`":
        return at + 3 + len(re.split(r"\W", source[at + 3 : at + 23], maxsplit=1)[0])
    ending = "-->" if source[at + 1] == "!" else "?>"
    end = source.find(ending, at)
    if end < 0:
        raise markup_error(line, "a comment is never closed.", f"End it with {ending}.")
    return end + len(ending)


def _content(source: str, start: int, tag: Tag) -> tuple[str, int]:
    """What a text tag holds, and where its closing tag ends."""
    # A <text> that lacks its closing tag must not take that of the next one.
    edge = re.compile(rf"</{tag.name}\s*>" + (r"|<text\b" if tag.name == "text" else "")).search(source, start)
    if edge and edge[0][1] == "/":
        return source[start : edge.start()], edge.end()
    error = markup_error(tag.line, f"<{tag.name}> is never closed.", f"End it with </{tag.name}>.")
    if not edge:
        raise error
    note(error)
    return "", (_LAYER_EDGE.search(source, start) or edge).start()


def _end_of_svg(source: str, at: int, line: int) -> int:
    depth = 1
    for edge in _SVG_EDGE.finditer(source, at):
        depth += -1 if edge[0][1] == "/" else not edge[0].endswith("/>")
        if not depth:
            return edge.end()
    raise markup_error(line, "<svg> is never closed.", "End it with </svg>.")


def write_attributes(attributes: dict[str, str]) -> str:
    parts = []
    for name, value in attributes.items():
        is_word = name not in _ALWAYS_QUOTED and bool(_WORD.fullmatch(value))
        if name[0] == QUOTED:
            # Ours are in lower case, so a capital is enough to tell a component's property.
            name = name[1:] if re.fullmatch(r'"[A-Z][A-Za-z\d_-]*', name) else f'"{escape(name[1:], True)}"'
            is_word = value in ("true", "false")
        elif value == "true" and is_word:
            parts.append(name)
            continue
        elif name == "layout" and value in DIRECTIONS:
            parts.append(value)
            continue
        parts.append(f"{name}={value}" if is_word else f'{name}="{escape(value, True)}"')
    return " " + " ".join(parts) if parts else ""


def write(tags: list[Tag]) -> str:
    lines: list[str] = []

    def add(tag: Tag, indent: str) -> None:
        start = f"{indent}<{tag.name}{write_attributes(tag.attributes)}"
        if tag.content is not None:
            lines.append(f"{start}>{tag.content}</{tag.name}>")
        elif not tag.children:
            lines.append(start + "/>")
        elif len(tag.children) == 1 and not tag.children[0].children and "id" not in tag.children[0].attributes:
            lines.append(f"{start}>{write(tag.children)}</{tag.name}>")  # an icon or a label
        else:
            lines.append(start + ">")
            for child in tag.children:
                add(child, indent + " ")
            lines.append(f"{indent}</{tag.name}>")

    for tag in tags:
        add(tag, "")
    return "\n".join(lines)
