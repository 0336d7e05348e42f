"""The help topic on the design system."""

from __future__ import annotations

_DESIGN_SYSTEM = """\
Read: figma_tokens (variables, styles, token files), figma_library (components, the team library).
Name a variable, style or component by name, name#id, id or library key; a variable also as Collection::name.

Define, with commands of figma_batch. Each set_ command creates what is new, and takes rename and delete: true.
set_collection {collection:"Theme", modes:["Light","Dark"]}
set_variable {collection:"Theme", variable:"color/bg", values:{Light:"#fff", Dark:"{gray/900}"}}
set_style {style:"Heading", set:{font:"Inter", size:24, weight:700}}; or set:{fill}, {effects}, {layout-grids}
import_tokens {path: a file or a folder of them, dryRun?, skipInvalid?, deleteMissing?}, first in its batch
create_component, combine_variants, set_component_property, detach_instance, reset_instance, import_by_key

Use, in markup or in the set of figma_edit:
bind: fill="$color/bg" gap="$space/4" text="${label}" effects="0 2 $blur $shadow" layout-grids="columns($count)"
unbind: give a plain value
a layer's mode: modes="Theme: Dark"; "Theme: auto" inherits
styles: style, fill-style, stroke-style, effect-style, grid-style; none clears
instances: <instance of="Button" Size="Large" Label="Buy"/>; setting of swaps
inside a component: prop="Label" and visible-prop="Show icon" wire a layer to a property"""


def topics() -> dict[str, str]:
    return {"design-system": _DESIGN_SYSTEM}
