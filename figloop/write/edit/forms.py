"""An edit by markup, in its three forms: `replace`, a whole read with its `rev`, and a short element.

No read is remembered. The layers are printed as they are now, and the plan is the difference from that text.
It carries the states of the layers that it relies on, which plugin/main/ops/edit-guard.js compares before it writes.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from figloop.core import ids
from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError
from figloop.core.mistakes import quoting
from figloop.design.document import read_design
from figloop.design.model import Design
from figloop.markup.parser import Element
from figloop.markup.printer import View
from figloop.markup.reading import ROOM, Options, Printout, options_of, print_read, revs_of, with_revs
from figloop.markup.revs import is_unseen
from figloop.markup.shorthand import has_cut_text
from figloop.markup.syntax import Tag, markup_error, scan, walk
from figloop.markup.tags import LEGEND_TAGS
from figloop.markup.values import Values
from figloop.write.create.repeats import with_repeats
from figloop.write.edit.copies import parse_edited, placed
from figloop.write.edit.diff import EditPlanner
from figloop.write.edit.new_rev import with_new_rev
from figloop.write.edit.replace import Miss, Pair, apply_pairs, excerpt, read_pairs, refusal_of
from figloop.write.plan import Plan, written_fields

_SHOWN_WHOLE = 6000  # characters
# Text that a read with a depth limit may print differently: its markers, its copies, and instances' properties.
_SIGN_OF_DEPTH = re.compile(r'\b(?:more|omitted|def)=|</?[A-Z]|(?:\b[A-Z][\w-]*|")=')
_LEFT_OUT = frozenset({"more", "drawing", "hidden-children", "omitted"})
_USE_REPLACE = 'Use replace: [{"old": …, "new": …}] with nodeId'


class _Loaded(NamedTuple):
    design: Design
    read: Values  # as the plugin was asked
    states: dict[str, str]


def plan_edit(context: Context, arguments: Arguments) -> Step:
    if "replace" in arguments:
        return _plan_replace(context, arguments.get("nodeId", []), read_pairs(arguments["replace"]))
    markup = arguments["markup"]
    tops = _tops(markup)
    addresses = _addresses(tops, arguments.get("nodeId", []))
    revs = [top.attributes.get("rev") for top in tops]
    if not any(revs):
        _refuse_trees_of_ids(tops)
    options = options_of(revs[0] or "") if any(revs) else Options(_view_of(tops[0]), whole=True)
    loaded = _load(context, addresses, options, [top.line for top in tops])
    for top, address, layer, node_id in zip(tops, addresses, loaded.design.roots, arguments.get("nodeId", [])):
        if node_id not in (address, layer.id):
            raise markup_error(top.line, f"this is layer {layer.id}, but nodeId is {node_id}.", "Leave nodeId out.")
    if not any(revs):
        return _plan(context, loaded, options.view, "", markup)
    return _plan_whole_read(context, loaded, options, markup, tops)


def _plan_whole_read(context: Context, loaded: _Loaded, options: Options, markup: str, tops: list[Tag]) -> Step:
    printout = print_read(loaded.design, options)
    text, present = printout.text, revs_of(printout, loaded.design, options)
    for layer, top in zip(loaded.design.roots, tops):
        if present.get(layer.id) != top.attributes.get("rev"):
            cause = f"{layer.id} is no longer as the read with that rev showed it."
            raise _outdated(context, cause, printout, loaded.design, options, markup)
        if is_unseen(present[layer.id], context.agent_id):
            cause = f"That rev is from an edit's reply, and {layer.id} has changes that no read of it has shown you."
            raise _outdated(context, cause, printout, loaded.design, options, markup)
    _refuse_narrower_read(text, markup)
    for top, before in zip(tops, _tops(text)):
        if before.children and not top.children and f"</{top.name}" not in markup:
            message = "with rev this is a whole read, so all the layers that it lacks would be deleted."
            raise markup_error(top.line, message, f"Leave rev out to set only what it says. {_USE_REPLACE} to delete.")
    return _plan(context, loaded, options.view, text, markup, whole_read=options)


def _plan_replace(context: Context, addresses: list[str], pairs: list[Pair]) -> Step:
    if not addresses:
        raise ToolError("BAD_ARGUMENT", "replace needs nodeId.", "Give the layer that you read, or one inside it.")
    best: list[Miss] = []
    for loaded, view, text in _likely_reads(context, addresses, pairs):
        edited, misses = apply_pairs(text, pairs)
        if not misses:
            with _quoting_lines(edited):
                _refuse_other_tops(loaded.design, edited)
                return _plan(context, loaded, view, text, edited)._replace(unseen_markup=edited)
        best = min(best or misses, misses, key=_mismatch)
        if all(miss.starts for miss in misses):
            break  # a narrower read might have just one of the matches, and not the one that was meant
    raise refusal_of(best)


def _mismatch(misses: list[Miss]) -> tuple[int, int]:
    """How many pairs are not in a read, then how many of their ids are not. The refusal shows the best read."""
    absent = [miss for miss in misses if not miss.starts]
    return len(absent), sum(f'id="{layer_id}"' not in miss.text for miss in absent for layer_id in miss.pair.ids)


def _likely_reads(context: Context, addresses: list[str], pairs: list[Pair]) -> Iterator[tuple[_Loaded, View, str]]:
    """The reads that `old` may have been copied from. An unusual read is tried only if `old` hints at it."""

    def printed(options: Options, loaded: _Loaded | None = None) -> tuple[_Loaded, View, str]:
        loaded = loaded or _load(context, addresses, options)
        return loaded, options.view, print_read(loaded.design, options).text

    for rev in {pair.rev for pair in pairs if pair.rev[8:]}:  # after its 8-digit hash, a rev spells options
        yield printed(options_of(rev))
    whole = _load(context, addresses, Options(whole=True))
    olds = "\n".join(pair.old for pair in pairs)
    has_hidden = not all(layer.visible for layer in whole.design.walk()) and all(pair.ids for pair in pairs)
    has_hidden = has_hidden or bool(re.search(r'visible=false| hidden[,"]', olds))
    views = [View(), View(hidden=True, hidden_paints=True)] if has_hidden else [View()]
    for view in views:
        yield printed(Options(view, whole=True), whole)
        yield printed(Options(view._replace(repeats=False), whole=True), whole)
    bare = [View(frozenset({"bounds", "visible"}), repeats=False)] if 'bounds="' in olds else []
    for view in bare:
        yield printed(Options(view, whole=True), whole)
    if _SIGN_OF_DEPTH.search(olds):
        yield printed(Options(views[-1]))
        for depth in range(max(len(list(layer.ancestors())) for layer in whole.design.walk())):
            loaded, view, text = printed(Options(views[-1], depth))
            yield loaded, view, text
            for other in dict.fromkeys([*views[:-1], *(each._replace(repeats=False) for each in views), *bare]):
                yield printed(Options(other, depth), loaded)
            if len(text) > ROOM * 0.9 or not any(layer.omitted for layer in loaded.design.walk()):
                break


@contextlib.contextmanager
def _quoting_lines(edited: str) -> Iterator[None]:
    """Adds the line's text to an error, since the agent has never seen the edited text that its number refers to."""
    try:
        yield
    except ToolError as error:
        raise quoting(error, edited.split("\n")) from None


def _refuse_other_tops(design: Design, edited: str) -> None:
    tops = [tag.attributes.get("id") for tag in scan(edited) if tag.name not in LEGEND_TAGS]
    if tops != [root.id for root in design.roots]:
        parent = design.root.parent.id if design.root.parent else "its parent"
        message = f"replace changes {design.root.id} and what is in it, and cannot remove it, wrap it or add beside it."
        raise ToolError("BAD_MARKUP", message, f"Pass {parent} as nodeId.")


def _plan(
    context: Context, loaded: _Loaded, view: View, before: str, after: str, whole_read: Options | None = None
) -> Step:
    """`before` is empty for a short element, which takes nothing out. A `whole_read` relies on every layer."""
    plan = Plan()
    _refuse_edits_of_cut_texts(before, after)
    shown, roots = parse_edited(before, after, plan)
    loads = [loaded, *_load_moved_in(context, loaded.design, roots, after)]
    planner = EditPlanner(context, plan, [each.design for each in loads], view, shown)
    planner.run(roots)
    written = planner.relied_on()
    relied_on = loaded.states.keys() | written if whole_read else written
    # Styled ranges are written with the words that were read, which would undo an earlier command's.
    is_strict = bool(whole_read) or any("ranges" in step.get("props", ()) for step in plan.steps)
    writes: dict[str, list[str]] = {}
    for step in plan.steps:
        if isinstance(step.get("target"), str) and "props" in step:
            writes.setdefault(step["target"], []).extend(written_fields(step["props"]))
    rearranges = any(step.keys() - {"line", "target", "props", "passing"} for step in plan.steps)
    expected = []
    for each in loads if plan.steps else ():
        states = {key: state for key, state in each.states.items() if key in relied_on}
        own = {key: fields for key, fields in writes.items() if key in each.states}
        flags = {"isStrict": is_strict, "rearranges": rearranges}
        expected.append({"read": each.read, "states": states, "writes": own, **flags})
    params = {"edited": [root.id for root in loaded.design.roots], "expected": expected}
    present = partial(with_new_rev, context, whole_read or Options(), loaded.design, written if plan.steps else set())
    return plan.as_step("build", with_repeats(plan.steps), params)._replace(present=present)


def _load_moved_in(context: Context, design: Design, roots: list[Element], markup: str) -> list[_Loaded]:
    """One read of the layers that the markup names by id and `design` lacks, if there are any."""
    below = walk(child for root in roots for child in root.children)
    lines = {each.id: each.line for each in below if each.id and each.id not in design.by_id}
    if not lines:
        return []
    _refuse_trees_of_ids([tag for place, tag in placed(scan(markup)) if place in lines])
    return [_load(context, list(lines), Options(whole=True), list(lines.values()))]


def _tops(markup: str) -> list[Tag]:
    tops = [tag for tag in scan(markup) if tag.name not in LEGEND_TAGS]
    if not tops:
        raise markup_error(1, "the markup holds no layers.", "Pass what figma_metadata printed, with your changes.")
    return tops


def _addresses(tops: list[Tag], node_ids: list[str]) -> list[str]:
    if node_ids and (len(node_ids) != len(tops)):
        message = f"nodeId names {len(node_ids)} layers, and the markup has {len(tops)} at its top."
        raise ToolError("BAD_ARGUMENT", message, "Leave nodeId out: the ids in the markup say what to change.")
    for top in tops:
        if not top.attributes.get("id") and not node_ids:
            hint = "Keep the id from the read, or use figma_build."
            raise markup_error(top.line, f"this <{top.name[:40]}> has no id.", hint)
    given = [top.attributes.get("id") for top in tops]
    return [ids.layer_id(layer_id) if layer_id else node_ids[at] for at, layer_id in enumerate(given)]


def _view_of(top: Tag) -> View:
    """The live layers are printed the way that the element was, or every variable would look like a change."""
    narrowed = top.attributes.get("omitted", "").split()
    return View(raw="bindings" in narrowed, expand="components" in narrowed)


def _load(context: Context, addresses: list[str], options: Options, lines: list[int] | None = None) -> _Loaded:
    """`lines` are those of the markup that name the addresses."""
    read = {"nodeId": addresses, **options.for_plugin()}
    try:
        value = context.run("readWithStates", read).value
    except ToolError as error:
        for address, line in zip(addresses, lines or ()) if error.code == "NOT_FOUND" else ():
            if f" {address} " in error.message:
                message = f"Line {line}: there is no layer {address} in this file; it may have been deleted."
                raise ToolError("NOT_FOUND", message, error.hint, line=line) from None
        raise
    return _Loaded(read_design(value["entries"]), read, value["states"])


def _outdated(
    context: Context, cause: str, printout: Printout, design: Design, options: Options, markup: str
) -> ToolError:
    message = f"{cause} Nothing was changed."
    if len(printout.text) <= _SHOWN_WHOLE:
        hint = f'Make your edit in "now", which is how it is. Or: {_USE_REPLACE}.'
        return ToolError("CHANGED", message, hint, now=with_revs(printout, design, options, context.agent_id))
    # The new rev stays out of an excerpt: on the old markup it would overwrite all that the excerpt lacks.
    lines = printout.text.split("\n")
    sent = {line.strip() for line in re.sub(r" rev=\w+(?=/?>)", "", markup).split("\n")}
    differing = [at for at, line in enumerate(lines) if line.strip() not in sent]
    hint = f'"now" has the present lines that differ from yours. {_USE_REPLACE}, which keeps changes made elsewhere.'
    return ToolError("CHANGED", message, hint, now=excerpt(lines, differing or [0], _SHOWN_WHOLE))


def _refuse_narrower_read(text: str, markup: str) -> None:
    """With the rev of a fuller read, all that this one left out would count as taken out."""
    printed = dict(placed(scan(text)))
    for place, tag in placed(scan(markup)):
        before = printed.get(place) if place else None
        if before and before.name == tag.name and _LEFT_OUT & (tag.attributes.keys() - before.attributes.keys()):
            message = "this read leaves out more than the one that its rev is from, and that would be lost."
            raise markup_error(tag.line, message, f"{_USE_REPLACE}; or read again, and keep that read's rev.")


def _refuse_trees_of_ids(tags: list[Tag]) -> None:
    for tag in tags:
        if any("id" in below.attributes for _, below in placed(tag.children)):
            message = "a tree of ids that has no rev may be out of date, and would overwrite newer work."
            hint = f"{_USE_REPLACE}; or keep the rev of the read; or give each element alone, without those inside it."
            raise markup_error(tag.line, message, hint)


def _refuse_edits_of_cut_texts(before: str, after: str) -> None:
    cut = {place: tag for place, tag in placed(scan(before)) if has_cut_text(tag)} if "…" in before else {}
    for place, tag in placed(scan(after)) if cut else ():
        is_edited = place in cut and (tag.content != cut[place].content or not has_cut_text(tag))
        if is_edited and (has_cut_text(tag) or (tag.content or "").endswith("…")):
            raise markup_error(tag.line, "the read cut this text, so its end would be lost.", f"{_USE_REPLACE}.")
