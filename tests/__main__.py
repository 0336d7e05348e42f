"""`python -m tests [PYTEST ARGUMENTS]` installs the development tools, then runs every check and test."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts" if os.name == "nt" else "bin") / "python"
# These run a second time, with the rig playing the answers of rig/opposite.json.
UNDER_OPPOSITE_ANSWERS = (
    "tests/design/test_read_live.py",
    "tests/plugin/test_reported.py",
    *(f"tests/tools/test_{name}.py" for name in ("batch", "structure")),
    *(
        f"tests/write/test_{name}.py"
        for name in ("build", "edit_layout", "edit_markup", "edit_set", "recent_layout", "round_trip")
    ),
)
# These run once more, with Figma behind another window.
IN_THE_BACKGROUND = (
    "tests/design/test_read_live.py",
    *(f"tests/plugin/undo/test_{name}.py" for name in ("history", "no_opposite")),
    "tests/tools/test_batch.py",
    *(f"tests/write/test_{name}.py" for name in ("build", "edit_markup", "edit_set")),
)


def run(*command, cwd=ROOT, **options):
    print("$", *command, flush=True)
    return subprocess.run([str(part) for part in command], cwd=cwd, **options).returncode


def install(manifest, into, *command):
    """Only when the list of packages has changed."""
    stamp, digest = into / ".installed", hashlib.sha256(manifest.read_bytes()).hexdigest()
    if not (stamp.exists() and stamp.read_text(encoding="utf-8") == digest):
        run(*command, cwd=manifest.parent, check=True)
        stamp.write_text(digest, encoding="utf-8")


def oldest_python():
    """Python 3.9, which macOS ships."""
    for candidate in [shutil.which("python3.9"), *Path.home().glob(".pyenv/versions/3.9.*/bin/python")]:
        if candidate and subprocess.run([candidate, "--version"], capture_output=True).returncode == 0:
            return candidate
    return None


def test_on_oldest_python():
    python, packages = oldest_python(), VENV / "python3.9-packages"
    if python is None:
        print("Python 3.9 is not installed, so test_e2e.py is not run on it.")
        return 0
    if not packages.exists():
        run(python, "-m", "pip", "install", "--quiet", "--target", packages, "pytest==8.4.2", check=True)
    return run(python, "-m", "pytest", "-q", "test_e2e.py", env={**os.environ, "PYTHONPATH": str(packages)})


def run_tests(*selection, **options):
    return run(PYTHON, "-m", "pytest", "-q", *selection, "--numprocesses=3", "--dist=loadfile", **options)


def main(arguments):
    npm = shutil.which("npm")
    if sys.version_info < (3, 11) or npm is None:
        return "The development tools need Python 3.11 and Node 20, or newer. Plain `pytest` runs without them."
    if not VENV.exists():
        run(sys.executable, "-m", "venv", VENV, check=True)
    install(TESTS / "requirements.txt", VENV, PYTHON, "-m", "pip", "install", "--quiet", "-r", "requirements.txt")
    for folder in (TESTS, TESTS / "support" / "render"):
        install(folder / "package-lock.json", folder / "node_modules", npm, "ci")
    if arguments:
        return run(PYTHON, "-m", "pytest", *arguments)
    failures = [
        run(PYTHON, "-m", "tests.lint"),
        test_on_oldest_python(),
        run_tests(),
        run_tests(*UNDER_OPPOSITE_ANSWERS, env={**os.environ, "RIG_ANSWERS": "opposite"}),
        run_tests(*IN_THE_BACKGROUND, env={**os.environ, "RIG_WINDOW": "background"}),
    ]
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
