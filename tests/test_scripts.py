"""figma_eval and figma_status, with the real plugin in the rig."""

import pytest

from figloop.table import COMMANDS, HELPERS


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
    live = open_live(options={"eval": False})
    assert live.eval("await 6 * 7") == 42
    assert live.error("figma_eval", code="1;\nnull.x")["line"] == 2
    blocked = open_live(options={"eval": False, "function_constructor": False})
    assert blocked.error("figma_eval", code="1")["code"] == "NO_SCRIPTS"
    assert blocked.call("figma_status").json["scripts"] is False
