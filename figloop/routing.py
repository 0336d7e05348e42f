"""Decides which connected file a call is for. An agent is never moved to another file silently."""

from __future__ import annotations

from figloop import ids
from figloop.errors import ToolError
from figloop.paths import home_folder
from figloop.relay import LinkLost, Message, Relay

# For how long after an owner's start a missing file may still be on its way back.
TAKEOVER_WAIT = 5.0
FIRST_WAIT = 1.5
# By then every running plugin has retried, so a file that is alone really is alone.
SETTLE_WAIT = 0.7

_REMEMBERED_NAMES = 256


def current_files(roster: Message) -> list[Message]:
    """One entry a file: where the plugin was started twice, the later run."""
    return list({file["key"]: file for file in sorted(roster["files"], key=lambda file: file["opened"])}.values())


class Router:
    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        self._picked: dict[str | None, Message] = {}  # by what `file` said; None is the agent's own file
        self.roster: Message | None = None  # the hub refuses a call that was aimed by a stale one

    @property
    def chosen_key(self) -> str | None:
        return self._picked[None]["key"] if None in self._picked else None

    def refresh(self, wait: float = 0) -> Message:
        """The roster now or, given `wait`, as soon as it differs from the last one."""
        while True:
            try:
                roster, _ = self._relay.ask({"seen": self.roster and self.roster["tick"], "wait": wait})
            except LinkLost:
                continue
            self.roster = roster
            return roster

    def settled(self) -> Message:
        roster = self.refresh()
        while roster["age"] < SETTLE_WAIT:
            roster = self.refresh(SETTLE_WAIT - roster["age"])
        return roster

    def route(self, wanted: str | None, moves_agent: bool = False) -> tuple[Message, str]:
        """The file, and the version of the roster that it was picked from."""
        # A choice that will be remembered is never made from an old roster.
        roster, fresh = (self.roster, False) if self.roster and wanted in self._picked else (self.refresh(), True)
        while True:
            try:
                file = self._pick(current_files(roster), wanted)
                if not fresh and file["build"] != self._relay.build():
                    raise _outdated(file)
            except ToolError as error:
                patience = TAKEOVER_WAIT if self._picked else FIRST_WAIT
                if fresh and (roster["age"] >= patience or error.code == "AMBIGUOUS_FILE"):
                    raise
            else:
                patience = SETTLE_WAIT
                certain = file["key"] in (self._picked.get(wanted, {}).get("key"), _key_in(wanted))
                if certain or roster["age"] >= patience:
                    break
            roster, fresh = self.refresh(patience - roster["age"] if fresh else 0), True
        if file["build"] != self._relay.build():
            raise _outdated(file)
        if len(self._picked) > _REMEMBERED_NAMES:
            self._picked = {name: picked for name, picked in self._picked.items() if name is None}
        self._picked[wanted] = file
        if moves_agent:
            self._picked[None] = file
        return file, roster["version"]

    def _pick(self, files: list[Message], wanted: str | None) -> Message:
        earlier = self._picked.get(wanted)
        if earlier and all(file["key"] != earlier["key"] for file in files):
            raise _not_connected(f'"{earlier["name"]}", the file that you were working in, is not connected.', files)
        matches = _matching(files, wanted or (earlier["key"] if earlier else None))
        if len(matches) > 1:
            message = f'Several files match "{wanted[:200]}".' if wanted else "Several files are connected."
            hint = "Pass `file` with a name or a key. It is remembered for later calls."
            raise ToolError("AMBIGUOUS_FILE", message, hint, files=_listed(matches))
        if not matches:
            raise _not_connected(f'No connected file matches "{wanted[:200]}".' if wanted else "", files)
        return matches[0]


def _key_in(wanted: str | None) -> str | None:
    return wanted and (ids.linked_file(wanted) or wanted)


def _matching(files: list[Message], wanted: str | None) -> list[Message]:
    if not wanted:
        return files
    by_key = [file for file in files if file["key"] == _key_in(wanted)]
    if by_key or ids.linked_file(wanted):
        return by_key
    return (
        [file for file in files if file["name"] == wanted]
        or [file for file in files if _folded(file["name"]) == _folded(wanted)]
        or [file for file in files if _folded(wanted) in _folded(file["name"])]
    )


def _folded(name: str) -> str:
    import unicodedata

    return unicodedata.normalize("NFKC", name).casefold().strip()


def _listed(files: list[Message]) -> list[Message]:
    return [{"name": file["name"], "key": file["key"]} for file in files]


def _not_connected(message: str, files: list[Message]) -> ToolError:
    hint = (
        "Ask the person to open the file in the Figma desktop app and run Plugins > Development > figloop. "
        f"The first time, they import {home_folder() / 'plugin' / 'manifest.json'} from that menu. "
        "A view-only file cannot run plugins: use a copy in their drafts."
    )
    if not files:
        return ToolError("NO_PLUGIN", message or "No Figma file is connected.", hint, files=[])
    hint += " To work in another file, pass its key as `file`."
    return ToolError("FILE_NOT_CONNECTED", message, hint, files=_listed(files))


def _outdated(file: Message) -> ToolError:
    message = f'The plugin running in "{file["name"]}" is of another build than this server.'
    hint = "Run the figloop plugin again in Figma. If this stays, restart your MCP clients, then run it again."
    return ToolError("PLUGIN_OUTDATED", message, hint)
