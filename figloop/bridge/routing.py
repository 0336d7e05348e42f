"""Decides which connected file a call is for. An agent is never moved to another file silently."""

from __future__ import annotations

from figloop.bridge.home import manifest_path
from figloop.bridge.relay import LinkLost, Message, Relay
from figloop.core import ids
from figloop.core.errors import ToolError

# Seconds from an owner's start, while plugins are still registering with it.
TAKEOVER_WAIT = 5.0  # a file that the agent has used may still come back
FIRST_WAIT = 1.5  # the agent's first file may still appear
SETTLE_WAIT = 0.7  # every running plugin has retried by then, so a single connected file is the only one

_REMEMBERED_NAMES = 256


def current_files(roster: Message) -> list[Message]:
    """One entry for each file. Where the plugin was started twice in a file, the later run counts."""
    return list({file["key"]: file for file in sorted(roster["files"], key=lambda file: file["opened"])}.values())


class Choice:
    """A file, as an agent named it or left it implied. Once the file is found, the choice never changes."""

    def __init__(self, name: str = "", former_key: str | None = None, was_refused: bool = False) -> None:
        self.name = name
        self.file: Message | None = None
        self.former_key = former_key  # of the file that the agent worked in before this choice
        self.was_refused = was_refused  # the agent has been told that the name finds nothing


class Router:
    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        self._named: dict[str, Message] = {}  # the file that each name was last found to mean
        self.choice = Choice()  # for calls that name no file
        self.roster: Message | None = None  # the hub refuses a call that was routed by an outdated roster

    @property
    def chosen_key(self) -> str | None:
        return self.choice.file["key"] if self.choice.file else None

    def choose(self, name: str) -> Choice:
        """Makes `name` the agent's file for later calls, even if the call that names it fails."""
        self.choice = Choice(name, self.chosen_key or self.choice.former_key)
        return self.choice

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

    def route(self, choice: Choice) -> tuple[Message, str]:
        """The file, and the version of the roster that it was picked from."""
        try:
            file, version = self._await_file(choice)
        except ToolError:
            if self.choice is choice and not choice.file:
                self.choice = Choice(choice.name, choice.former_key, was_refused=True)
            raise
        choice.file = file
        if len(self._named) > _REMEMBERED_NAMES:
            self._named = {}
        self._named[file["key"] if choice.was_refused else choice.name] = file
        if file["build"] != self._relay.build():
            from figloop.bridge.versions import matching_run

            return matching_run(self, self._relay.port, file)
        return file, version

    def _await_file(self, choice: Choice) -> tuple[Message, str]:
        earlier = choice.file or self._named.get(choice.name)
        # A choice that will be remembered is never made from an old roster.
        roster, fresh = (self.roster, False) if self.roster and choice.file else (self.refresh(), True)
        while True:
            try:
                file = _pick(current_files(roster), choice, earlier)
            except ToolError as error:
                patience = TAKEOVER_WAIT if self._named else FIRST_WAIT
                if fresh and (roster["age"] >= patience or error.code == "AMBIGUOUS_FILE"):
                    raise
            else:
                patience = SETTLE_WAIT
                certain = earlier or file["key"] == _key_in(choice.name) or roster["age"] >= patience
                if certain and (fresh or file["build"] == self._relay.build()):
                    return file, roster["version"]
            roster, fresh = self.refresh(patience - roster["age"] if fresh else 0), True


def _pick(files: list[Message], choice: Choice, earlier: Message | None) -> Message:
    """`earlier` is the file that this choice, or its name, meant before. It is never swapped for another."""
    name = choice.name
    stays = choice.file or (choice.was_refused and earlier and earlier["key"] == choice.former_key)
    matches = [] if stays else _matching(files, name)
    if earlier:
        same = [file for file in files if file["key"] == earlier["key"]]
        if not same:
            raise _not_connected(f'"{earlier["name"]}", the file that you were working in, is not connected.', files)
        matches = same + [file for file in matches if file not in same]
    elif not matches and choice.was_refused and len(files) == 1 and choice.former_key in (None, files[0]["key"]):
        return files[0]  # with only one file connected, a misspelt name is forgotten after its error
    if len(matches) > 1:
        message = f'Several files match "{name[:200]}".' if name else "Several files are connected."
        hint = "Pass `file` with a name or a key. It is remembered for later calls."
        raise ToolError("AMBIGUOUS_FILE", message, hint, files=_listed(matches))
    if not matches:
        raise _not_connected(f'No connected file matches "{name[:200]}".' if name else "", files)
    return matches[0]


def _key_in(wanted: str) -> str:
    return ids.linked_file(wanted) or wanted


def _matching(files: list[Message], wanted: str) -> list[Message]:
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
        f"The first time, they import {manifest_path()} from that menu. "
        "A view-only file cannot run plugins: use a copy in their drafts."
    )
    if not files:
        return ToolError("NO_PLUGIN", message or "No Figma file is connected.", hint, files=[])
    hint += " To work in another file, pass its key as `file`."
    return ToolError("FILE_NOT_CONNECTED", message, hint, files=_listed(files))
