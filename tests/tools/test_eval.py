"""figma_eval and figma_status, with the real plugin in the rig."""

import random

import pytest

from figloop.scripts.source import with_watched_functions
from figloop.tools.table import COMMANDS, HELPERS


@pytest.mark.parametrize(
    ("code", "result"),
    [
        ("1 + 1", 2),
        ("1 + 1;\n", 2),
        ("{ a: 1 } // an object", {"a": 1}),
        ("await Promise.resolve(3)", 3),
        ("const helpers = 4; return helpers // mine", 4),
        ("let nothing = 1", None),
        ("const n = 2; n * 3; // six", 6),
        ("async function main() {\n  await 1;\n  return 7;\n}\nmain();\n", 7),
        ("let n = 1;\n(async () => {\n  await 1;\n  return ++n;\n})();", 2),
        ("globalThis.seen = [];\nfor (const n of [1, 2])\nseen.push(n)", None),
        ("const s = 'a; b'; if (!s) { s.x }", None),
        ("const f = g; return f();\nfunction g() { return 8 }", 8),
        ("({ a: null })?.a ?? 5", 5),
        ("utils === helpers", True),
        ("[eval('const n = 2; n * 3'), eval(4), new Function('a', 'b', 'return a + b')(1, 2)]", [6, 4, 3]),
        ("const o = { eval: 1, f: { eval() { return 2 } } }; [o.eval, o.f.eval(), 'eval']", [1, 2, "eval"]),
        ("[Symbol('s'), figma.mixed, 10n, NaN, undefined]", ["Symbol(s)", "mixed", "10", "NaN", None]),
        ("const a = { n: 1 }; a.self = a; return [a, a]", [{"n": 1, "self": "[circular]"}] * 2),
        ("({ get bad() { throw new Error('no') }, good: 1 })", {"bad": "[threw: no]", "good": 1}),
        ("[new Map([['k', 1]]), new Set([2]), new Date(0)]", [[["k", 1]], [2], "1970-01-01T00:00:00.000Z"]),
        ("'😀'.slice(0, 1)", "?"),
    ],
)
def test_what_a_script_returns(live, code, result):
    assert live.eval(code) == result


def test_layers_collapse_and_logs_come_back(live):
    answer = live.call(
        "figma_eval", code="const f = figma.createFrame(); console.log('made', [f], 2); return { f }"
    ).json
    frame = answer["result"]["f"]
    assert frame == {"id": frame["id"], "name": "Frame", "type": "FRAME"}
    assert answer["logs"] == [f'made [{{"id":"{frame["id"]}","name":"Frame","type":"FRAME"}}] 2']


def test_logs_beyond_the_limit_are_counted(live):
    answer = live.call("figma_eval", code="for (let i = 0; i < 1200; i++) console.warn(i)").json
    assert (len(answer["logs"]), answer["logsLeftOut"]) == (1000, 200)


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("console.log('a');\nconst n = null;\nreturn n.x", 3, "TypeError"),
        ("const a = 1;\nconst = 2;", 2, "SyntaxError"),
        ("await 1;\nfigma.createFrame().fills = 3", 2, "fills"),
        ("\nundeclared = 1", 2, "undeclared"),
        ("throw 'bare'", None, "bare"),
        ("throw Object.assign(new Error('mine'), { report: 1 })", 1, "mine"),
        ("async function main() {\n  await 1;\n  null.x;\n}\nmain();", 3, "TypeError"),
        ("const a = {}; a.a = a; throw a", None, "without a message"),
    ],
)
def test_an_error_gives_the_line(live, code, line, message):
    error = live.error("figma_eval", code=code)
    assert (error["code"], error.get("line")) == ("SCRIPT_ERROR", line)
    assert message in error["message"]
    assert error["hint"]


def test_a_result_that_cannot_be_serialised_is_an_error(live):
    error = live.error("figma_eval", code="let a = []; for (let i = 0; i < 500; i++) a = [a]; return a")
    assert error["code"] == "UNSERIALISABLE"
    assert live.eval("1") == 1


@pytest.mark.parametrize(
    ("code", "helper"),
    [
        ("figma.createAutoLayout()", "helpers.createAutoLayout"),
        ("figma.currentPage.query('TEXT')", "helpers.query"),
        ("figma.createFrame().set({ name: 'a' })", "helpers.set"),
    ],
)
def test_the_hosted_runners_names_point_to_a_helper(live, code, helper):
    assert helper in live.error("figma_eval", code=code)["hint"]


def test_a_script_cannot_close_or_take_over_the_plugin(live):
    assert "ignored" in live.call("figma_eval", code="figma.closePlugin()").json["logs"][0]
    for code in (
        "figma.showUI('<p>')",
        "figma.ui.onmessage = null",
        "figma.on('close', f => f)",
        "figma.triggerUndo()",
    ):
        assert "not available" in live.error("figma_eval", code=code)["message"]
    assert live.eval("typeof runOp") == "undefined"


def test_a_call_is_one_undo_step_and_one_that_changes_nothing_is_none(open_live):
    live = open_live()
    empty = live.rig.dump()
    live.eval("figma.createFrame(); figma.commitUndo(); await helpers.createText('Hi'); figma.createEllipse()")
    live.eval("figma.currentPage.children.length")
    live.call("figma_status")
    assert live.rig.undo_depth() == 1
    live.rig.undo()
    assert live.rig.dump() == empty


def test_the_table_and_the_plugin_agree(live):
    assert sorted(live.eval("Object.keys(helpers)")) == sorted(HELPERS)
    code = (live.home.path / "plugin" / "code.js").read_text(encoding="utf-8")
    assert [name for name, command in COMMANDS.items() if not command.prepare and name not in code] == []


def test_status_describes_the_file(open_live):
    live = open_live(name="Shop")
    layer = live.rig.person("const f = figma.createFrame(); figma.currentPage.selection = [f]; return f.id")
    status = live.call("figma_status").json
    assert (status["file"], status["editor"], status["mode"], status["scripts"]) == ("Shop", "figma", "allow", True)
    assert status["selection"] == [{"id": layer, "name": "Frame", "type": "FRAME"}]
    assert status["pages"] == [status["page"]]
    assert status["user"] and status["viewport"]["zoom"] > 0 and status["roundTripMs"] > 0


def test_scripts_run_whichever_way_figma_allows(open_live):
    live = open_live(options={"eval": False, "function_constructor": True})
    assert live.eval("await 6 * 7") == 42
    assert live.error("figma_eval", code="1;\nnull.x")["line"] == 2
    blocked = open_live(options={"eval": False, "function_constructor": False})
    assert blocked.error("figma_eval", code="1")["code"] == "NO_SCRIPTS"
    assert blocked.call("figma_status").json["scripts"] is False


@pytest.fixture
def card(live):
    """The start of a script in which `card`, `title` and `dot` are the person's layers."""
    ids = live.rig.person("""
        const card = Object.assign(figma.createFrame(), {name: "Card", layoutMode: "VERTICAL"});
        const [title, dot] = [figma.createText(), figma.createEllipse()];
        title.characters = "Hello world";
        title.setRangeFontSize(0, 5, 20);
        card.appendChild(title);
        card.appendChild(dot);
        return [card.id, title.id, dot.id];
    """)
    live.rig.configure(hold_events=True, font_delay=20)
    yield f"""const [card, title, dot] = await Promise.all({ids}.map(id => figma.getNodeByIdAsync(id)));
        const font = () => figma.loadFontAsync({{family: "Inter", style: "Regular"}});
        const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));\n"""
    live.rig.configure(hold_events=False, font_delay=0)


@pytest.mark.parametrize(
    "code",
    [
        "start(); async function start() { dot.name = 'x'; await font(); dot.opacity = 0.5; throw Error('boom') }",
        "start(); return 1; async function start() { dot.name = 'x'; throw Error('boom') }",
        "const go = async () => { dot.name = 'x'; await sleep(30); throw Error('boom') }\nconst p = go(); return 1",
        "[dot, card].forEach(async n => { n.name = 'x'; await font(); if (n === card) throw Error('boom') }); 1",
        "const o = { async go() { dot.name = 'x'; await 1; throw Error('boom') } }; o.go(); return 1",
        "dot.name = 'x'; font().then(() => { card.name = 'y' }).then(() => { throw Error('boom') }); return 1",
        "dot.name = 'x'; Promise.all([font(), Promise.reject(Error('boom'))]); return 1",
        "dot.name = 'x'; setTimeout(() => { throw Error('boom') }, 1); await sleep(30)",
        "await Promise.all([sleep(9).then(font).then(() => title.characters = 'late'), Promise.reject('boom')])",
        "dot.name = 'x'; await Promise.all([helpers.setText(title, 'late'), Promise.reject('boom')])",
        "await Promise.all([(async () => { for (;;) dot.name = await 'x' })(), Promise.reject('boom')])",
        "globalThis.figma.createFrame(); (await globalThis.figma.getNodeByIdAsync(dot.id)).name = 'x'; throw 'boom'",
    ],
)
def test_a_failure_in_any_branch_fails_the_call_and_leaves_nothing(live, card, code):
    before = live.rig.dump()
    assert "boom" in live.error("figma_eval", code=card + code)["message"]
    live.eval(card + "await font(); await sleep(40)")
    assert live.rig.dump() == before


@pytest.mark.parametrize(
    "code",
    [
        "start(); async function start() { await font(); await sleep(20); dot.name = 'Done' }",
        "sleep(20).then(font).then(() => { dot.name = 'Done' }); return 1",
        "const p = (async () => { throw 1 })(); await font(); try { await p } catch (_) { dot.name = 'Done' }",
        "(async () => { throw 1 })().catch(() => { dot.name = 'Done' }); return 1",
        "await Promise.race([font(), sleep(100000)]); dot.name = 'Done'",
        "(async () => { await new Promise(() => {}) })(); dot.name = 'Done'",
        "helpers.set(dot, {name: 'Done'}); return 1",
        "if (dot) /[(']/.test(''); go(); async function go() { await font(); dot.name = 'Done' }",
    ],
)
def test_the_call_ends_when_the_work_that_it_began_has_settled(live, card, code):
    live.eval(card + code)
    assert live.rig.person(card + "return dot.name") == "Done"


def test_nothing_of_a_script_runs_after_its_call(live, card):
    before = live.rig.dump()
    late = "setInterval(() => dot.name = 'x', 20); figma.currentPage.on('nodechange', () => dot.name = 'y'); return 1"
    assert "cancelled" in live.call("figma_eval", code=card + late).json["logs"][0]
    live.rig.person("figma.createFrame().remove()")
    live.rig.flush_events()
    live.eval(card + "await sleep(60)")
    assert live.rig.dump() == before


def test_what_a_script_kept_works_for_the_next_one(live, card):
    live.eval(card + "globalThis.rename = async name => { await font(); dot.name = name; figma.createFrame() }")
    before = live.rig.dump()
    assert live.error("figma_eval", code="await rename('x'); throw 1")["rolledBack"]
    assert live.rig.dump() == before


@pytest.mark.parametrize(
    ("code", "result"),
    [
        ("Object.keys(figma.viewport.center)", ["x", "y"]),
        ("figma.viewport.scrollAndZoomIntoView([figma.createFrame()]); figma.viewport.zoom > 0", True),
        ("[String(figma.currentPage), `${figma.root}`]", ["[Node 0:1]", "[Node 0:0]"]),
        ("console.clear(); console.assert(true); figma.currentPage.hasOwnProperty('id')", True),
        ("globalThis.figma === figma && figma.viewport === figma.viewport", True),
        ("class Later extends Promise {}; new Later(go => go()) instanceof Later", True),
        ("let n = 0; for await (const one of [figma.loadAllPagesAsync(), 2]) n++; return n", 2),
        ("figma.notify('Hi').cancel(); typeof {...figma.currentUser}.name", "string"),
        ("figma.loadAllPagesAsync() instanceof Promise", True),
        ("const { rgb } = figma.util; rgb('#f00')", {"r": 1, "g": 0, "b": 0}),
        (
            "const o = { n: 2, async f(a, b = a) { var a; return [this.n, a, b, arguments.length] } }; o.f(1)",
            [2, 1, 1, 1],
        ),
        ("class A { static async ['f']() { return 1 } async *g() { yield 2 } }; [await A.f()]", [1]),
        (
            "const f = true ? async x => x ? 1 : 2 : null\nconst g = async a => async b => a / b\n"
            "return (await g(6))(await f(0))",
            3,
        ),
        (
            "const async = x => x; return [async(1), 'async x => y', `${await (async () => `}`)()} async () => 1`]",
            [1, "async x => y", "} async () => 1"],
        ),
        ("const f = async () => {}\n[1].map(f); return [f.name, /async x => y/.source]", ["f", "async x => y"]),
    ],
)
def test_the_wrapping_does_not_show(live, code, result):
    assert live.eval(code) == result


def test_a_failed_assertion_is_logged(live):
    assert live.call("figma_eval", code="console.assert(0, 'no', 1)").json["logs"] == ["assertion failed: no 1"]


def test_rewriting_any_text_keeps_its_lines():
    pieces = ["async", "async", "function", "=>", "${", "/*", "*/", "//", *"(){}[]`'\"/\\x?:,;*.\n"]
    chance = random.Random(1)
    for _ in range(3000):
        code = " ".join(chance.choices(pieces, k=chance.randrange(16)))
        assert with_watched_functions(code).count("\n") == code.count("\n")
