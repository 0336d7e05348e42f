"""A small file that the person has made, for the tests of batches, rollback and undo."""

import contextlib
from types import SimpleNamespace

from tests.support.harness import wait_until

USUAL_FIGMA = {
    "event_delay": None,
    "hold_events": False,
    "drop_events": False,
    "shuffle_events": None,
    "commit_undo": True,
    "undo_skips": "unchanged",
    "plugin_data": True,
    "hang": [],
    "delay": {},
    "font_delay": 0,
    "person_edit": "split",
    "trigger_undo": "live",
    "undo_delay": 0,
    "own_origin": "LOCAL",
    "selection_step": False,
    "same_value_step": False,
    "layout_events": True,
    "insert_index": "before",
    "unknown_id": "reject",
    "clone_parent": "source",
    "moves_need_fonts": True,
    "deleted_components": True,
    "version_result": "id",
}
PAUSE = """
do await new Promise((go) => setTimeout(go, 1)); while ((globalThis.paused = !globalThis.resume));
globalThis.resume = false;
"""
# Time jumps at seeded moments, so that a call stops to let the editor draw wherever it may.
SLOW_MACHINE = """
const now = Date.now;
let [chance, lost] = [%d + 1, 0];
Date.now = () => now() + (lost += (chance = (chance * 48271) %% 2147483647) %% 3 ? 0 : 41);
"""

_SCENE = """
const page = figma.currentPage;
page.selection = [];
for (const other of figma.root.children) if (other !== page) other.remove();
for (const layer of page.children) layer.remove();
const made = {page: page.id};
const add = (layer, name, parent, x, y) => {
  parent.appendChild(layer);
  Object.assign(layer, {name, x, y});
  made[name] = layer.id;
  return layer;
};
const board = add(figma.createFrame(), "board", page, 1000, 500);
board.resize(400, 300);
["a", "b", "c", "d"].forEach((name, at) => {
  add(figma.createRectangle(), name, board, 10 + 60 * at, 20).fills = [{type: "SOLID", color: {r: at / 4, g: 0, b: 1}}];
});
const row = add(figma.createFrame(), "row", page, 0, 0);
row.layoutMode = "HORIZONTAL";
row.counterAxisSizingMode = "AUTO";
add(figma.createRectangle(), "first", row, 0, 0);
add(figma.createText(), "label", row, 0, 0).characters = "Hello";
add(figma.createEllipse(), "last", row, 0, 0).layoutSizingVertical = "FILL";
add(figma.createRectangle(), "loose", page, 0, 400);
return made;
"""


def draw_scene(live):
    """Replaces the file's layers, and gives their ids by name."""
    ids = live.rig.person(_SCENE)
    live.rig.flush_events()
    return SimpleNamespace(**ids)


def entry(command, **params):
    return {"command": command, "params": params}


# A command with a wrong path fails after the earlier writes. An unknown id would stop the batch from starting.
MISSING = entry("delete", nodeId="0:0/No such page")


@contextlib.contextmanager
def paused(live, code):
    """Holds a script at its PAUSE, and gives the request to pass to `live.answer` afterwards."""
    request = live.begin("figma_eval", code=code)
    wait_until(lambda: live.rig.plugin("return globalThis.paused"))
    try:
        yield request
    finally:
        live.rig.plugin("globalThis.resume = true")


def look(live, layer_id, expression):
    """The value of an expression about `node`, as the person sees it."""
    return live.rig.person(f"const node = await figma.getNodeByIdAsync('{layer_id}'); return {expression};")


def child_names(live, layer_id):
    return look(live, layer_id, "node.children.map((child) => child.name)")


@contextlib.contextmanager
def counted_clock(live, step):
    """The plugin's clock gains `step` ms at each reading, so that a call pauses at the same places under any load."""
    live.rig.plugin(f"let time = (globalThis.realNow = Date.now)(); Date.now = () => (time += {step})")
    try:
        yield
    finally:
        live.rig.plugin("Date.now = realNow")


def outcome_of(live, request):
    """The answer to a large call, which on a busy machine outlasts its time-out and is fetched by its handle."""
    answer = live.answer(request)
    while answer.is_error and "handle" in answer.json["error"]:
        answer = live.attempt("figma_history", action="result", handle=answer.json["error"]["handle"])
    return answer


@contextlib.contextmanager
def held_once(live, condition, tool, **arguments):
    """Holds a call at the first of its pauses where a JavaScript condition is true."""
    live.rig.plugin(f"""const answer = figma.ui.onmessage;
        figma.ui.onmessage = (message) => {{
            if (message.type !== "answer" || !({condition})) return answer(message);
            figma.ui.onmessage = answer;
            globalThis.goOn = () => answer(message);
        }}""")
    request = live.start("tools/call", {"name": tool, "arguments": arguments, "_meta": {"progressToken": "long"}})
    wait_until(lambda: live.rig.plugin("return Boolean(globalThis.goOn)"))
    try:
        yield request
    finally:
        live.rig.plugin("void goOn()")
