"""The commands list_text and replace_text: a subtree's distinct strings, and new words for them."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from figloop.check.findings import Finding, excerpt
from figloop.check.new_faults import layout_faults, new_faults
from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError, nearest
from figloop.core.results import TEXT_BUDGET, capped, fitting
from figloop.design.document import read_design
from figloop.design.model import Design, Layer, Run
from figloop.design.source import load
from figloop.design.typography import utf16_length
from figloop.markup.values import Values
from figloop.write.figures import has_words
from figloop.write.plan import NO_LINE, Plan
from figloop.write.styled_words import Piece, restyled, tagged, without_tags

_LIST_BUDGET = TEXT_BUDGET * 4 // 5  # characters
_PART_BUDGET = TEXT_BUDGET // 6  # for each list of a report
_SUGGESTIONS = 20
_NEEDS_TAGS = "the new words need its tags"


class Use(NamedTuple):
    """One place that holds a string."""

    layer: Layer  # the text, or else the owner of a property that no layer shows
    words: str
    runs: tuple[Run, ...] = ()  # if they differ in style
    owner: Layer | None = None  # the instance or component whose property supplies the words
    key: str = ""  # of that property
    obstacle: str = ""  # why the words cannot be replaced

    @property
    def listed(self) -> str:
        return tagged(self.runs) if self.runs else self.words


def _uses(design: Design) -> list[Use]:
    layers = list(dict.fromkeys(design.walk()))
    properties = {(layer, each.key): each for layer in layers for each in layer.properties if each.type == "TEXT"}
    uses, shown = [], set()
    for layer in layers:
        if not layer.text or layer.type == "CODE_BLOCK":
            continue
        key = layer.references.get("characters", "")
        owner = next((outer for outer in layer.ancestors() if (outer, key) in properties), None) if key else None
        shown.add((owner, key))
        is_bound = "characters" in layer.variables or (owner and properties[owner, key].variable)
        obstacle = (
            "a variable supplies it" if is_bound else "its font is missing; set another first" * layer.text.missing_font
        )
        runs = layer.text.runs if len({repr(run.font) for run in layer.text.runs}) > 1 else ()
        uses.append(Use(layer, layer.text.characters, runs, owner, key, obstacle))
    for (owner, key), each in properties.items():
        if (owner, key) not in shown:
            uses.append(Use(owner, str(each.value), (), owner, key, "a variable supplies it" * bool(each.variable)))
    return [use for use in uses if use.words.strip()]


def prepare_list(_context: Context, arguments: Arguments) -> Step:
    return Step("read", {"nodeId": arguments["nodeId"], "ancestors": False})


def present_list(_context: Context, params: Arguments, value: Any, _blobs: list[bytes]) -> Values:
    counts = list(Counter(use.listed.strip() for use in _uses(read_design(value))).items())
    offset = params.get("offset", 0)
    shown = fitting(counts[offset:], _LIST_BUDGET) or counts[offset : offset + 1]
    end = offset + len(shown)
    return {"strings": dict(shown), **({"more": len(counts) - end, "offset": end} if end < len(counts) else {})}


def _normalized(text: str) -> str:
    """Nobody can see, or retype, which kind of space, line break or accent a text has."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _any_of(strings: Iterable[str]) -> re.Pattern[str] | None:
    """Matches them as whole words, the longest first."""
    choices = "|".join(map(re.escape, sorted(filter(None, strings), key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)") if choices else None


class _Translator:
    def __init__(self, given: Mapping[str, Any], within: bool) -> None:
        for old, new in given.items():
            if not isinstance(new, str) or not old.strip():
                message = f'map needs old words as each key and text as each value, unlike "{excerpt(old)}".'
                raise ToolError("BAD_ARGUMENT", message, 'Such as {"Sign in": "Anmelden"}.')
        self.map, self.within = given, within
        self.used: set[str] = set()
        self._keys = {
            spelt(old): old for spelt in (lambda old: _normalized(without_tags(old)), _normalized) for old in given
        }
        self._results = {_normalized(without_tags(new)) for new in given.values()}
        self._inside = _any_of(given) if within else None
        self._results_inside = _any_of(self._results) if within else None

    def new_words(self, use: Use) -> str | None:
        """Perhaps with tags. Each string is replaced once, so a map may swap two."""
        exact = [old for old in (use.listed, use.words, use.listed.strip(), use.words.strip()) if old in self.map]
        old = (
            next(iter(exact), None) or self._keys.get(_normalized(use.listed)) or self._keys.get(_normalized(use.words))
        )
        if old is None:
            return self._within(use)
        self.used.add(old)
        new: str = self.map[old]
        if not use.runs and without_tags(use.words) == use.words:
            new = without_tags(new)
        if old != old.strip() or not new:
            return new
        start = len(use.words) - len(use.words.lstrip())
        return use.words[:start] + new + use.words[len(use.words.rstrip()) :]

    def is_result(self, use: Use) -> bool:
        """Whether the string is one of the map's new ones, or made of them, as after an earlier call."""
        words = _normalized(use.words)
        return words in self._results or bool(
            self._results_inside and not has_words(self._results_inside.sub("", words))
        )

    def _within(self, use: Use) -> str | None:
        if not self._inside or not self._inside.search(use.words):
            return None
        new = self._inside.sub(self._part, use.words)
        pieces = [Piece(self._inside.sub(self._part, run.text), at) for at, run in enumerate(use.runs)]
        return tagged(use.runs, pieces) if pieces and "".join(piece.text for piece in pieces) == new else new

    def _part(self, found: re.Match[str]) -> str:
        self.used.add(found[0])
        return str(self.map[found[0]])


def prepare_replace(context: Context, arguments: Arguments) -> Step:
    translator = _Translator(arguments["map"], arguments.get("within", False))
    design = load(context, arguments)
    uses = _uses(design)
    planner = _ReplacePlanner(translator)
    for use in sorted(uses, key=lambda use: _write_order(use.layer)):
        planner.add(use)
    plan = planner.finished()
    roots = [root.id for root in design.roots]
    faults = layout_faults(design) if plan.steps else None
    heights = {root.id: root.height for root in design.roots if root.min_height}
    report = partial(_report, context, planner.report(uses), faults, heights)
    return plan.as_step("build", plan.steps, {"edited": roots})._replace(present=report)


def _write_order(layer: Layer) -> tuple[bool, int]:
    """Main components come first, so that their instances follow them and get no overrides."""
    types = [outer.type for outer in (layer, *layer.ancestors())]
    return "COMPONENT" not in types and "COMPONENT_SET" not in types, types.count("INSTANCE")


class _ReplacePlanner:
    def __init__(self, translator: _Translator) -> None:
        self._translator = translator
        self._plan = Plan()
        self._properties: dict[Layer, dict[str, tuple[str, str]]] = {}  # the old and new words, by owner and key
        self._supplied: list[tuple[Layer, Values]] = []
        self._order = (False, 0)
        self._count = 0
        self._untranslated: Counter[str] = Counter()
        self._skipped: list[Values] = []
        self._restyled: dict[str, str] = {}  # the old tagged words, by layer id

    def add(self, use: Use) -> None:
        new = self._translator.new_words(use)
        if new is None:
            if has_words(use.words) and not self._translator.is_result(use):
                self._untranslated[use.listed.strip()] += 1
            return
        if new in (use.words, use.listed):
            return
        if use.obstacle:
            self._skipped.append({"id": use.layer.id, "text": excerpt(use.words), "why": use.obstacle})
            return
        pieces = restyled(use.runs, new, self._translator.map) if use.runs and new else []
        if pieces is None:
            self._skipped.append({"id": use.layer.id, "text": use.listed.strip(), "why": _NEEDS_TAGS})
            return
        if _write_order(use.layer) != self._order:
            self._order = _write_order(use.layer)
            self._write_properties()
        self._count += 1
        props: Values = {"characters": new}
        if use.runs and new:
            props = {"characters": without_tags(new), "runStyles": _run_styles(use.runs, pieces)}
            if props["characters"] == use.words and self._restyled.get(use.layer.id.rpartition(";")[2]) == use.listed:
                return  # only its tags move, and they do so in its main component
            self._restyled[use.layer.id] = use.listed
        if use.owner:
            self._properties.setdefault(use.owner, {})[use.key] = (use.words, props["characters"])
        if use.layer is use.owner:
            return
        props["oldWords"] = {"characters": [use.words, props["characters"]]}
        # Setting a property may flatten the styles of its text, so styled text is written before the property.
        if use.owner and not use.runs:
            self._supplied.append((use.layer, props))
        else:
            self._plan.add(NO_LINE, props, **_address(use.layer))

    def _write_properties(self) -> None:
        """Plans the waiting properties, then the texts that they supply, in case a text does not follow."""
        for owner, changes in self._properties.items():
            props: Values = {"properties": {key: new for key, (_, new) in changes.items()}}
            if owner.type != "INSTANCE":
                defaults = {key: {"type": "TEXT", "defaultValue": new} for key, new in props["properties"].items()}
                props = {"propertyDefinitions": defaults}
            props["oldWords"] = {key: list(pair) for key, pair in changes.items()}
            self._plan.add(NO_LINE, props, **_address(owner))
        for layer, props in self._supplied:
            self._plan.add(NO_LINE, props, **_address(layer))
        self._properties, self._supplied = {}, []

    def finished(self) -> Plan:
        self._write_properties()
        return self._plan

    def report(self, uses: list[Use]) -> Values:
        unmatched = [old for old in self._translator.map if old not in self._translator.used]
        report = {"replaced": self._count, **_cut("unmatched", unmatched), **self._left_alone(uses)}
        notes = list(_near_misses(unmatched[:_SUGGESTIONS], {use.words for use in uses}, self._untranslated))
        if any(item["why"] == _NEEDS_TAGS for item in self._skipped):
            notes.append(
                'Styled text under "skipped" was not replaced. Send it again, with each of its tags around the '
                "matching new words. An empty <1></1> drops that style."
            )
        return {**report, **(_cut("skipped", self._skipped) if self._skipped else {}), "notes": notes}

    def _left_alone(self, uses: list[Use]) -> Values:
        """A change of single words that leaves most strings alone is no translation, so those are only counted."""
        count = sum(self._untranslated.values())
        if self._translator.within and 2 * count > sum(has_words(use.words) for use in uses):
            return {"unchanged": count}
        listed = fitting(self._untranslated.items(), _PART_BUDGET)
        more = len(self._untranslated) - len(listed)
        return {"untranslated": dict(listed), **({"moreUntranslated": more} if more else {})}


def _near_misses(unmatched: list[str], strings: set[str], untranslated: Iterable[str]) -> Iterator[str]:
    parts = []
    for old in unmatched:
        if any(re.search(rf"(?<!\w){re.escape(old)}(?!\w)", words) for words in strings if old in words):
            parts.append(f'"{excerpt(old)}"')
        elif near := nearest(old, untranslated):
            yield f'"{excerpt(old)}" matched nothing; the nearest string is "{excerpt(near[0], 80)}".'
    if parts:
        yield f"Only part of a string: {', '.join(parts)}. Give the whole string, or within: true."


def _address(layer: Layer) -> Values:
    """A step's target. A layer in an instance goes by its path, since its id would cost a search of the instance."""
    path = []
    while layer.parent and (layer.id.startswith("I") or layer.type == "TABLE_CELL"):
        path.append(str(layer.index))
        layer = layer.parent
    return {"target": layer.id, **({"path": path[::-1]} if path else {})}


def _run_styles(runs: tuple[Run, ...], pieces: list[Piece]) -> list[list[int]]:
    """Each piece's start and end, and where its old run began, in the UTF-16 units that Figma counts."""

    def offsets(texts: Iterable[str]) -> list[int]:
        return [0, *accumulate(map(utf16_length, texts))]

    old, new = offsets(run.text for run in runs), offsets(piece.text for piece in pieces)
    return [[new[at], new[at + 1], old[piece.run]] for at, piece in enumerate(pieces)]


def _overflow(fault: Finding) -> Values:
    texts = [inner.text.characters for inner in fault.layer.walk(hidden=False) if inner.text]
    known_by = {"text": excerpt(texts[0])} if len(texts) == 1 else {"name": excerpt(fault.layer.name)}
    return {"id": fault.layer.id, **known_by, "problem": f"{fault.message} {fault.measured}".strip()}


def _growth_notes(design: Design, heights: Mapping[str, float]) -> Iterator[str]:
    """A screen with a min-height grows instead of overflowing, so no layout fault shows that it no longer fits."""
    for root in design.roots:
        old = heights.get(root.id, root.height)
        if root.height > old + 1:
            yield f'"{excerpt(root.name)}" ({root.id}) grew from {old:g} to {root.height:g} px high.'


def _report(
    context: Context, planned: Values, before: list[Finding] | None, heights: Mapping[str, float], value: Values
) -> Values:
    """Adds the layout faults that are new, or no longer measure the same. It must not fail a write that has landed."""
    roots, copies = value["ids"], value.get("copies", {})
    for item in planned.get("skipped", ()):
        item["id"] = copies.get(item["id"], item["id"])
    notes = planned.pop("notes") + value["warnings"][:_SUGGESTIONS]
    overflows: list[Values] = []
    try:
        if before is not None:
            design = load(context, {"nodeId": roots}, lean=True)
            overflows += map(_overflow, new_faults(layout_faults(design), before, copies))
            notes += _growth_notes(design, {copies.get(old, old): height for old, height in heights.items()})
    except ToolError as error:
        notes.append(f"The layout was not checked: {error.message}")
    return {"id": roots[0], **planned, **_cut("overflows", overflows), **({"notes": notes} if notes else {})}


def _cut(key: str, items: list[Any]) -> Values:
    return capped(key, items, max(1, len(fitting(items, _PART_BUDGET))))
