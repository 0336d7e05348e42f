"""figma_changes. The plugin keeps the feed; this says what an answer leaves out."""

from __future__ import annotations

from figloop.core.context import Arguments, Context
from figloop.core.results import LIST_BUDGET, Result, fitting, some_of

_DEFAULT_LIMIT = 50
_LATEST = 5  # a call without `since` mostly wants a seq to go on from
_PAGES_NAMED = 3


def changes(context: Context, arguments: Arguments) -> Result:
    query = {name: value for name, value in arguments.items() if name != "file"}
    feed = context.run("changes", {"limit": _DEFAULT_LIMIT if "since" in query else _LATEST, **query}).value
    shown = fitting(feed["changes"], LIST_BUDGET)
    more = feed["total"] - len(shown)
    answer = {"seq": feed["seq"], "changes": shown if "since" in query else shown[::-1]}
    notes = _lost_history(feed)
    if notes:
        answer["dropped"] = True
    if more and "since" in query:
        answer["seq"] = feed["firsts"][len(shown)] - 1
        notes.append(f"{more} more layers changed: call again with since: {answer['seq']}.")
    elif more:
        notes.append(f"{more} layers changed before these: since: 0 lists them from the start.")
    notes += _unwatched(feed, with_pages=not (shown and query.get("since")))
    if not (more and "since" in query):
        notes.append("The last minute's edits may be missing: Figma reports late while it is in the background.")
    extras = {"more": more, "ownHidden": feed["own"], "note": " ".join(notes)}
    return Result({**answer, **{name: value for name, value in extras.items() if value}})


def _lost_history(feed: Arguments) -> list[str]:
    notes = []
    if feed["isForeign"]:
        notes.append(
            "That seq is from another file or an earlier run of the plugin, whose history was dropped. These are the "
            "changes since the plugin started; read again what you rely on."
        )
    if feed["dropped"]:
        notes.append("Older history was dropped, so this list is incomplete; read again what you rely on.")
    return notes


def _unwatched(feed: Arguments, with_pages: bool) -> list[str]:
    notes = []
    if feed["variablesUnread"]:
        notes.append("Variables' names and values are followed from now on; earlier edits of them are not listed.")
    if feed["unopened"] and with_pages:
        pages = some_of([f'"{name}"' for name in feed["unopened"]], _PAGES_NAMED)
        notes.append(f"Collaborators' edits may be missing for pages not opened since the plugin started: {pages}.")
    return notes
