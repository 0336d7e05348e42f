"""Rewrites a script's async functions so that each hands its promise to the plugin.

Figma's sandbox tells nobody of a promise that rejects unheard. Without this, a function that a script starts and does
not await could fail half-way in a call that reports success. Every line keeps its number.
"""

from __future__ import annotations

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<space>\s+|//[^\r\n]*|/\*[\s\S]*?(?:\*/|\Z))
    |(?P<value>[\w$#]+|"(?:\\\r\n|\\[\s\S]|[^"\\\n])*"?|'(?:\\\r\n|\\[\s\S]|[^'\\\n])*'?)
    |=>|\+\+|--|!=|\?\?|\?\.(?!\d)|\.\.\.|\S""",
    re.VERBOSE,
)
_REGEX = re.compile(r"/(?:\\.?|\[(?:\\.?|[^\]\\\n])*\]?|[^/\\\[\n])*/?")
_TEMPLATE_TEXT = re.compile(r"(?:\\[\s\S]|\$(?!\{)|[^`\\$])*(`|\$\{)?")
_OPERATOR_WORD = re.compile(r"await|case|delete|do|else|in|instanceof|new|of|return|throw|typeof|void|yield")
_OPENERS = ("(", "[", "{", "${")
_CLOSERS = (")", "]", "}")


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    is_value: bool  # a name, a literal or a piece of a template
    starts_line: bool


def with_watched_functions(code: str) -> str:
    """`async (a) => b` becomes `(...$args) => {return $watch((async (a) => b)(...$args))}`, and so for every kind.

    The plugin runs the original if the result does not compile.
    """
    tokens, closers = _tokenize(code)
    edits = [edit for at, token in enumerate(tokens) if token.text == "async" for edit in _edits(tokens, closers, at)]
    pieces, done = [], 0
    for start, end, text in sorted(edits):
        pieces += [code[done:start], text]
        done = end
    return "".join(pieces) + code[done:]


def _tokenize(code: str) -> tuple[list[_Token], dict[int, int]]:
    """The tokens, and for the index of each opening bracket that of its closing one."""
    tokens: list[_Token] = []
    closers: dict[int, int] = {}
    open_brackets: list[int] = []
    at, starts_line, condition_end = 0, False, -1
    while match := _TOKEN.match(code, at):
        text, at = match[0], match.end()
        if match["space"]:
            starts_line = starts_line or "\n" in text
            continue
        is_value = bool(match["value"])
        may_be_regex = text == "/" and (len(tokens) == condition_end or not _ends_value(tokens, len(tokens) - 1))
        if may_be_regex and (regex := _REGEX.match(code, match.start())):
            text, at, is_value = regex[0], regex.end(), True
        in_template = text == "`"
        if text in _CLOSERS and open_brackets:
            opener = open_brackets.pop()
            closers[opener] = len(tokens)
            in_template = tokens[opener].text == "${"
            if _text(tokens, opener - 1) in ("if", "for", "while"):
                condition_end = len(tokens) + 1
        tokens.append(_Token(text, match.start(), at, is_value, starts_line))
        starts_line = False
        if in_template and (piece := _TEMPLATE_TEXT.match(code, at)):
            at = piece.end()
            tokens.append(_Token(piece[1] or "", piece.start(), at, piece[1] != "${", starts_line=False))
        if tokens[-1].text in _OPENERS:
            open_brackets.append(len(tokens) - 1)
    return tokens, closers


def _text(tokens: list[_Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def _ends_value(tokens: list[_Token], at: int) -> bool:
    if at < 0 or not tokens[at].is_value:
        return _text(tokens, at) in (*_CLOSERS, "++", "--")
    return _text(tokens, at - 1) in (".", "?.") or not _OPERATOR_WORD.fullmatch(tokens[at].text)


def _edits(tokens: list[_Token], closers: dict[int, int], at: int) -> list[tuple[int, int, str]]:
    """The replacements for the function that begins with the `async` at that index; none if it begins none."""
    keyword, head = tokens[at], at + 1
    if _text(tokens, at - 1) in (".", "?.") or head == len(tokens) or tokens[head].starts_line:
        return []
    tail = ")(...$args))}"
    after_head = closers.get(head, head) + 1
    if _text(tokens, after_head) == "=>":
        body = after_head + 1
        if _is_empty(tokens, body):
            return []
        last = closers.get(body, body) if _text(tokens, body) == "{" else _expression_end(tokens, closers, body)
        end = tokens[last].end
        return [(keyword.start, keyword.start, "(...$args) => {return $watch(("), (end, end, tail)]
    is_named = tokens[head].text == "function" and _text(tokens, after_head) not in ("(", "*")
    parameters = after_head + is_named
    body = closers.get(parameters, -2) + 1
    is_function = tokens[head].is_value or tokens[head].text == "["
    if not is_function or _text(tokens, parameters) != "(" or _text(tokens, body) != "{" or body not in closers:
        return []
    if _is_empty(tokens, body):
        return []
    start, arrow, end = tokens[parameters].start, tokens[body - 1].end, tokens[closers[body]].end
    # The arrow keeps the function's `this`, `arguments` and `super`.
    opening = "(...$args) {return $watch((async "
    return [(keyword.start, keyword.end, ""), (start, start, opening), (arrow, arrow, " =>"), (end, end, tail)]


def _is_empty(tokens: list[_Token], body: int) -> bool:
    """A script writes an empty async function to reach its constructor, which the rewriting would change."""
    return _text(tokens, body) + _text(tokens, body + 1) == "{}"


def _expression_end(tokens: list[_Token], closers: dict[int, int], first: int) -> int:
    """The index of the last token of an arrow function's body."""
    at, open_conditions = first, 0
    while at < len(tokens):
        token = tokens[at]
        open_conditions += (token.text == "?") - (token.text == ":")
        may_begin = token.text in ("!", "~", "++", "--") or (token.is_value and token.text not in ("in", "instanceof"))
        is_next_statement = at > first and token.starts_line and may_begin and _ends_value(tokens, at - 1)
        if token.text in (*_CLOSERS, ",", ";") or open_conditions < 0 or is_next_statement:
            break
        at = closers.get(at, at) + 1
    return at - 1
