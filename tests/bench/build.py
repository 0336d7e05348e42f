"""figma_build against a hand-written Plugin API script for the same tree, in the same rig.

The script is timed three ways: through figma_eval, as an agent would send it in place of figma_build; straight in the
sandbox, with no bridge, rollback or undo; and there with one export after it, which undo and the layout warnings
both need. figma_build clones the items of a list where it can, so there is also a tree in which it cannot.
An argument gives the number of rounds at 1,000 layers; a seventh as many run at 10,000.
"""

import contextlib
import random
import re
import statistics
import sys
import tempfile
import time

from tests.support.harness import Live

CARD = (
    '<frame name="Card" layout=column width=fill padding=16 gap=8 radius={radius} fill=#ff{tint:04x}>'
    "<text size=18 weight=700 color=#00{tint:04x}>Title {at}</text>"
    "<text size=14 color=#66{tint:04x}>A line about item {at}</text>"
    '<frame name="Tags" layout=row gap={gap}><rect name="Dot" width=8 height=8 fill=#00{tint:04x}/></frame>'
    "</frame>\n"
)
LAYERS_IN_CARD = 5
VARIETIES = ("words", "colours", "shapes")  # how far the cards differ; each includes those before
SCRIPT = """
const bold = {family: "Inter", style: "Bold"};
await Promise.all([figma.loadFontAsync({family: "Inter", style: "Regular"}), figma.loadFontAsync(bold)]);
const solid = (red, tint) => [{type: "SOLID", color: {r: red / 255, g: (tint >> 8) / 255, b: (tint & 255) / 255}}];
const frame = (parent, name, mode, gap, fills) => {
    const made = figma.createFrame();
    parent.appendChild(made);
    Object.assign(made, {name, layoutMode: mode, itemSpacing: gap, fills, clipsContent: false});
    return made;
};
const text = (parent, characters, look) => {
    const made = figma.createText();
    parent.appendChild(made);
    Object.assign(made, look, {characters, textAutoResize: "HEIGHT", layoutSizingHorizontal: "FILL"});
};
const list = frame(figma.currentPage, "List", "VERTICAL", 8, []);
list.resize(400, 100);
list.layoutSizingVertical = "HUG";
for (let at = 0; at < cards; at++) {
    const [tint, cornerRadius] = [variety > 0 ? at : 0, variety > 1 ? at : 8];
    const card = frame(list, "Card", "VERTICAL", 8, solid(0xff, tint));
    Object.assign(card, {paddingTop: 16, paddingRight: 16, paddingBottom: 16, paddingLeft: 16, cornerRadius});
    card.layoutSizingHorizontal = "FILL";
    text(card, "Title " + at, {fontName: bold, fontSize: 18, fills: solid(0, tint)});
    text(card, "A line about item " + at, {fontSize: 14, fills: solid(0x66, tint)});
    const tags = frame(card, "Tags", "HORIZONTAL", 4 + tint, []);
    tags.counterAxisSizingMode = "AUTO";
    const dot = figma.createRectangle();
    tags.appendChild(dot);
    Object.assign(dot, {name: "Dot", fills: solid(0, tint)});
    dot.resize(8, 8);
}
"""
EXPORT = 'await list.exportAsync({format: "JSON_REST_V1"});'
CLEAR = "for (const layer of figma.currentPage.children) layer.remove()"
LOOKS = """return figma.currentPage.findAll().map((layer) =>
    [layer.name, layer.x, layer.y, layer.width, layer.height, layer.fills, layer.itemSpacing, layer.cornerRadius])"""
# A timer fires only when the plugin lets the editor run.
START_TICKING = """let last = Date.now();
globalThis.longestFreeze = 0;
globalThis.ticker = setInterval(() => {
    longestFreeze = Math.max(longestFreeze, Date.now() - last);
    last = Date.now();
}, 1)"""
STOP_TICKING = "clearInterval(ticker); return longestFreeze"


def markup(cards, variety=0):
    tints = [at if variety > 0 else 0 for at in range(cards)]
    rows = (
        CARD.format(at=at, tint=tint, gap=4 + tint, radius=at if variety > 1 else 8) for at, tint in enumerate(tints)
    )
    return f'<frame name="List" layout=column width=400 gap=8>\n{"".join(rows)}</frame>'


def script(cards, variety=0, then=""):
    return f"const [cards, variety] = [{cards}, {variety}];{SCRIPT}{then}return list.height;"


def by_tool(live, *tree):
    arguments = {"name": "figma_build", "arguments": {"markup": markup(*tree)}, "_meta": {"progressToken": "build"}}
    answer = live.answer(live.start("tools/call", arguments))
    assert not answer.is_error, answer.text


WAYS = {
    "script, bare sandbox": lambda live, *tree: live.rig.plugin(script(*tree)),
    "the same, then an export": lambda live, *tree: live.rig.plugin(script(*tree, then=EXPORT)),
    "script, figma_eval": lambda live, *tree: live.eval(script(*tree), timeoutMs=120_000),
    "figma_build": by_tool,
}


def clear(live):
    live.rig.person(CLEAR)
    live.rig.flush_events()
    live.rig.stats(reset=True)


def seconds_of(live, work, *tree):
    clear(live)
    started = time.perf_counter()
    work(live, *tree)
    return time.perf_counter() - started


def calls_and_looks(live, work, *tree):
    """The calls into Figma, without those that handle change events, and what was made."""
    clear(live)
    live.rig.configure(hold_events=True)
    work(live, *tree)
    calls = live.rig.stats()["calls"]
    live.rig.configure(hold_events=False)
    return calls, live.rig.person(LOOKS)


def compare_ways(live, layers, variety, repeats):
    tree = (layers // LAYERS_IN_CARD, variety)
    checked = {name: calls_and_looks(live, work, *tree) for name, work in WAYS.items()}
    assert all(looks == checked["figma_build"][1] for _, looks in checked.values()), "the trees differ"
    # In changing order, so that a busy spell of the machine, or another way's garbage, hits them alike.
    turns = random.Random(layers)
    rounds = [
        {name: seconds_of(live, WAYS[name], *tree) for name in turns.sample(list(WAYS), len(WAYS))}
        for _ in range(repeats)
    ]
    seconds = {name: statistics.median(times[name] for times in rounds) for name in WAYS}
    for name in WAYS:
        ratios = "".join(
            f"{seconds[name] / seconds[way]:8.2f}" for way in ("script, figma_eval", "script, bare sandbox")
        )
        print(f"{name:26}{layers:7}{VARIETIES[variety]:>9}{seconds[name]:9.3f}{ratios}{checked[name][0]:11}")


def watch_editor(live, layers):
    clear(live)
    live.rig.plugin(START_TICKING)
    before = live.notifications.qsize()
    by_tool(live, layers // LAYERS_IN_CARD)
    messages = [live.notifications.get() for _ in range(live.notifications.qsize())][before:]
    progress = sum(message.get("method") == "notifications/progress" for message in messages)
    print(f"{layers:7}{live.rig.stats()['yields']:8}{progress:10}{live.rig.plugin(STOP_TICKING):21}")


def edits(live):
    clear(live)
    by_tool(live, 200)
    yield "colour", 400, {"selector": "TEXT", "set": {"color": "#f00"}}
    yield "text", 400, {"selector": "TEXT", "set": {"text": "Hi"}}
    yield "width", 200, {"selector": "RECTANGLE", "set": {"width": 12}}
    for count in (200, 600, 2000):
        clear(live)
        row = live.call("figma_build", markup=f"<row>{'<rect size=9/>' * count}</row>").json["id"]
        ids = live.rig.person("return figma.currentPage.children[0].children.map((child) => child.id)")
        children = "".join(f'<rect id="{layer}"/>' for layer in reversed(ids))
        rev = re.search(r" rev=\w+", live.call("figma_metadata", nodeId=row).text)[0]
        yield "reverse by markup", count, {"markup": f'<frame id="{row}" row{rev}>{children}</frame>'}


@contextlib.contextmanager
def new_file():
    """The rig keeps every layer that it has ever made, which slows what comes later."""
    with tempfile.TemporaryDirectory() as folder, Live(folder) as live:
        yield live


def main(rounds=21):
    print(f"{'':26}{'layers':>7}{'differ':>9}{'seconds':>9}{'x eval':>8}{'x bare':>8}{'API calls':>11}")
    for layers, variety in ((1000, 0), (1000, 1), (1000, 2), (10_000, 0), (10_000, 2)):
        with new_file() as live:
            compare_ways(live, layers, variety, rounds if layers == 1000 else max(1, rounds // 7))
    print(f"\n{'layers':>7}{'yields':>8}{'progress':>10}{'longest freeze, ms':>21}")
    for layers in (1000, 10_000):
        with new_file() as live:
            watch_editor(live, layers)
    with new_file() as live:
        print(f"\n{'edit':22}{'layers':>7}{'seconds':>9}{'API calls a layer':>19}")
        for name, count, edit in edits(live):
            live.rig.flush_events()
            live.rig.stats(reset=True)
            started = time.perf_counter()
            live.call("figma_edit", **edit)
            print(f"{name:22}{count:7}{time.perf_counter() - started:9.2f}{live.rig.stats()['calls'] / count:19.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
