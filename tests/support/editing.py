"""Helpers for the tests of editing by markup."""

import re

from tests.support.building import value
from tests.support.harness import wait_until

THEIRS = "Object.assign(figma.createText(), {name: 'Theirs', characters: 'theirs'})"


def apply(live, markup):
    return live.call("figma_edit", markup=markup).json


def replace(live, node_id, *pairs):
    return live.call("figma_edit", nodeId=node_id, replace=[{"old": old, "new": new} for old, new in pairs]).json


def refused(live, **arguments):
    before = live.rig.dump()
    error = live.error("figma_edit", **arguments)
    assert live.rig.dump() == before
    return error


def replaced(markup, old, new):
    assert old in markup, markup
    return markup.replace(old, new)


def line_of(markup, name):
    return next(line for line in markup.splitlines(keepends=True) if f'name="{name}"' in line)


def rev_of(markup):
    return re.search(r" rev=(\w+)", markup)[1]


def person(live, node_id, script):
    loads = "".join(f"await figma.loadFontAsync({{family: 'Inter', style: '{s}'}});" for s in ("Regular", "Italic"))
    live.rig.person(f"{loads} const n = await figma.getNodeByIdAsync('{node_id}'); {script}")


def children(live, node_id):
    return value(live, node_id, "n.children.map((child) => child.name)")


def words(live, node_id):
    return value(live, node_id, "n.findAll((each) => each.type === 'TEXT').map((text) => text.characters)")


def call_while_consent_is_awaited(own, script, node_id, tool="figma_edit", **arguments):
    own.rig.configure(allow=False)
    own.rig.click("#mode-ask")
    request = own.begin(tool, **arguments)
    wait_until(lambda: own.rig.panel("state.requests.size"))
    person(own, node_id, script)
    own.rig.click("#mode-allow")
    return own.answer(request)
