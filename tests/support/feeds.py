"""Reading the change feed around some steps."""


def listed_after(live, *steps):
    live.rig.flush_events()
    seq = live.call("figma_changes").json["seq"]
    for step in steps:
        step()
    live.rig.flush_events()
    return live.call("figma_changes", since=seq).json["changes"]
