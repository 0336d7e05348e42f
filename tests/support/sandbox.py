"""A person's home folder for set-up to work in, far from this machine's own clients and their files."""

import os
import sys

from tests.support.harness import Home

KEPT = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # what Python itself may need to start


class Sandbox(Home):
    """A home whose environment is built from nothing, and whose PATH holds only stand-ins."""

    def __init__(self, folder):
        self.user = folder / "Zoë K"
        super().__init__(self.user)
        self.programs = folder / "bin"
        for made in (self.user, self.programs):
            made.mkdir()
        self.env = {name: value for name, value in self.env.items() if name in KEPT or name.startswith("FIGLOOP_")}
        # Set-up would register these settings, and it fetches nothing.
        del self.env["FIGLOOP_ICON_API"], self.env["FIGLOOP_TAILWIND_URL"]
        self.env.update(HOME=str(self.user), USERPROFILE=str(self.user), PATH=str(self.programs))

    def enter(self, monkeypatch):
        """Gives this process the sandbox's environment."""
        for name in os.environ.keys() - {"PYTEST_CURRENT_TEST"}:
            monkeypatch.delenv(name)
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        return self

    def write(self, name, content):
        path = self.user / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def stand_in(self, name, python=""):
        program = self.programs / name
        program.write_text(f"#!{sys.executable}\n{python}", encoding="utf-8")
        program.chmod(0o755)

    def files(self):
        """The content of each file in the home folder, except figloop's own files."""
        paths = (path for path in self.user.rglob("*") if path.is_file() and self.path not in path.parents)
        return {path.relative_to(self.user).as_posix(): path.read_bytes() for path in paths}
