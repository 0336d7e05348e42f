"""Drawings of several shapes, such as charts, against a page."""

from tests.support.harness import require_browser

require_browser()


def chart(color):
    shapes = f"<circle cx=100 cy=100 r=100 fill={color} /><path d='M100 100V0L190 56z' fill=#eeeeee />"
    svg = f"<svg width=232 height=200 viewBox='0 0 200 200' style='display:block'><g opacity=.9>{shapes}</g></svg>"
    return f"<body style='margin:0'><div style='padding:16px;background:#ddd'>{svg}</div>"


def test_a_chart_differs_only_in_the_colour_that_was_changed(live):
    root = live.call("figma_import", html=chart("#00bbd6"), width="400").json["id"]
    assert live.call("figma_compare", nodeId=root, html=chart("#00bbd6")).json["differences"] == []
    found = live.call("figma_compare", nodeId=root, html=chart("#acec00")).json["differences"]
    assert [(one["property"], one["design"], one["page"]) for one in found] == [("color", "#00bbd6", "#acec00")]


def rule(fill, edge="#0000001a", height=1):
    line = f"<hr style='width:60px;height:{height}px;margin:0;border:0;border-top:1px solid {edge};background:{fill}'>"
    return f"<body style='margin:0'><div style='padding:16px;background:#ddd'>{line}</div>"


def test_a_rule_with_a_border_is_compared_by_its_fill_too(live):
    def found(root, html):
        differences = live.call("figma_compare", nodeId=root, html=html).json["differences"]
        return [(one["property"], one["design"], one["page"]) for one in differences]

    root = live.call("figma_import", html=rule("#e14eca"), width="400").json["id"]
    assert found(root, rule("#e14eca")) == []
    assert found(root, rule("#ff6b00")) == [("color", "#e14eca", "#ff6b00")]
    assert found(root, rule("#e14eca", "#0000ff")) == [("border-color", "#0000001a", "#0000ff")]
    covered = live.call("figma_import", html=rule("#e14eca", "#000", 0), width="400").json["id"]
    assert found(covered, rule("#ff6b00", "#000", 0)) == []
